// Finds a good view of part of a level, by rendering thumbnails from nearby positions and keeping the best.

import { GridcastError } from '../../base/errors.ts';
import { clamp } from '../../base/math/clamp.ts';
import { atan2, length, tan } from '../../base/math/trig.ts';
import { drawDepths, drawSurfaceIds } from '../../render/draw.ts';
import { verticalFocalLength } from '../../render/frame/lens.ts';
import { runsAlongY } from '../../render/level/blocks.ts';
import { levelOf } from '../../render/level/level.ts';
import { groundAt, hasCeiling, isOnMap, tileAt } from '../../render/model/layout.ts';
import { movedSprites } from '../../render/model/motion.ts';
import type { Camera, Face, FrameState, Player, Pose, Scene } from '../../render/model/scene.ts';
import { OUTWARD } from '../../render/model/scene.ts';
import { type Surface, surfaceOf } from '../../render/surface.ts';
import { EYE_ABOVE_GROUND, eyeHeight, eyeProblem } from '../../scene/view/eye.ts';
import { footingAt, type Ground, isFencedOff, surveyGround } from '../../scene/view/ground.ts';
import { flood } from '../../sequence/poses/walk/flood.ts';

/** Some surfaces of a cell (all that have the given `kind` and `face`), a sprite by its index, or a place in the air. */
export type Target =
  | ({ readonly cell: readonly [i: number, j: number] } & Partial<Pick<Surface, 'kind' | 'face'>>)
  | { readonly sprite: number }
  | Standpoint;

/** Without `z`, it is half a tile above its cell's ground. */
export type Standpoint = Pick<Player, 'x' | 'y' | 'z'>;

export interface Viewpoint {
  /** Rounded, for use in a shot or `--pose`. It has `z` only if the default would be wrong. */
  readonly player: Player;
  readonly state: FrameState;
  /** Whether a walker can get there from the start. */
  readonly isReachable: boolean;
}

/** Search radii in cells. A larger one is tried only if no nearer position shows the target. */
const RADII = [3, 8, 20];
const THUMBNAIL_WIDTH = 63;
/** The search stops once the target fills this fraction of the frame, which leaves room for its surroundings. */
const ENOUGH = 0.12;
const BEST_DISTANCE = 2.2;
const STEEPEST_PITCH = 75;
/** A point still counts as visible this far behind a surface, as a light is behind its lamp. */
const SLACK = 0.1;

/** Where a walker who starts from a pose can stand. */
export class WalkableArea {
  private readonly ground: Ground | undefined;
  private readonly marks: Uint8Array | undefined;

  /** If `start` is in the air or in a wall, nothing is reachable. */
  constructor(
    private readonly scene: Scene,
    start: Pose,
  ) {
    try {
      this.ground = surveyGround(scene, start);
      this.marks = flood(this.ground, start);
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
    }
  }

  standpointsIn(i: number, j: number): Standpoint[] {
    const { scene, ground, marks } = this;
    if (!ground || !isOnMap(scene, i, j) || !marks?.[j * scene.grid.width + i]) return [];
    const isUsualHeight = Math.abs(ground.eye - EYE_ABOVE_GROUND) < 1e-9;
    const z = tidy(footingAt(ground, i, j).floor + ground.eye);
    return placesIn(scene, i, j)
      .map((place) => (isUsualHeight ? place : { ...place, z }))
      .filter((place) => !isFencedOff(ground, place) && !eyeProblem(scene, place));
  }
}

function tidy(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}

/** A cell's middle, or the middle of the room on each side of its panel. */
function placesIn(scene: Scene, i: number, j: number): Standpoint[] {
  const { panel } = tileAt(scene, i, j);
  if (!panel) return [{ x: i + 0.5, y: j + 0.5 }];
  const alongY = runsAlongY(levelOf(scene), panel, i, j);
  return [panel.offset / 2, (1 + panel.offset) / 2]
    .filter((across) => Math.abs(across - panel.offset) > SLACK)
    .map((across) => (alongY ? { x: tidy(i + across), y: j + 0.5 } : { x: i + 0.5, y: tidy(j + across) }));
}

/** The same view, at most `width` pixels wide. */
export function thumbnailOf(camera: Camera, width: number): Camera {
  const { fov, lens } = camera;
  const shrink = Math.min(width / camera.width, (2 * width) / camera.height, 1);
  const [columns, rows] = [camera.width, camera.height].map((side) => Math.max(Math.round(side * shrink), 1));
  const verticalFov = 2 * atan2(camera.height / 2, verticalFocalLength(camera));
  return { width: columns, height: rows, fov, verticalFov, lens };
}

/** Faces a point, and pitches up or down only if the point would otherwise be near or past the frame's edge. */
export function lookAt(scene: Scene, from: Standpoint, point: Required<Standpoint>, camera: Camera): Player {
  const [east, north, up] = [point.x - from.x, from.y - point.y, point.z - eyeHeight(scene, from)];
  const distance = length(east, north);
  const isInside = Math.abs(up) * verticalFocalLength(camera) <= 0.35 * camera.height * distance;
  const pitch = clamp(Math.round(atan2(up, distance)), -STEEPEST_PITCH, STEEPEST_PITCH);
  return { ...from, angle: (Math.round(atan2(north, east)) + 360) % 360, pitch: isInside ? 0 : pitch };
}

/** Views of one scene, with the camera, time, doors and sprites of `start`. The walker sets out from its pose. */
export class Viewpoints {
  private readonly walkable: WalkableArea;
  private readonly thumbnail: Camera;

  constructor(
    private readonly scene: Scene,
    private readonly start: FrameState,
  ) {
    this.walkable = new WalkableArea(scene, start.pose);
    this.thumbnail = thumbnailOf(start.camera, THUMBNAIL_WIDTH);
  }

  /** Prefers a position that the player can walkable. Returns undefined for a hidden target, such as a face between two walls. */
  find(target: Target): Viewpoint | undefined {
    const point = this.middleOf(target);
    if (!point) return undefined;
    for (const isReachable of [true, false]) {
      let searched = -1;
      for (const radius of RADII) {
        const player = this.bestAmong(this.around(point, searched, radius, isReachable), target, point);
        if (player) return { player, state: this.stateFor(player, this.start.camera), isReachable };
        searched = radius;
      }
    }
    return undefined;
  }

  private stateFor(player: Player, camera: Camera): FrameState {
    return { ...this.start, camera, pose: { ...player, z: eyeHeight(this.scene, player) } };
  }

  /** The standpoints more than `inner` and at most `outer` cells from a point, those at the best distance first. */
  private around(point: Standpoint, inner: number, outer: number, isReachable: boolean): Standpoint[] {
    const { scene } = this;
    const [column, row] = [Math.floor(point.x), Math.floor(point.y)];
    const found: Standpoint[] = [];
    for (let j = row - outer; j <= row + outer; j++) {
      for (let i = column - outer; i <= column + outer; i++) {
        if (Math.max(Math.abs(i - column), Math.abs(j - row)) <= inner) continue;
        if (isReachable) found.push(...this.walkable.standpointsIn(i, j));
        else found.push(...placesIn(scene, i, j).flatMap((place) => anyEyeAt(scene, place, inner < 0)));
      }
    }
    const awkwardness = ({ x, y }: Standpoint): number =>
      Math.abs(length(x - point.x, y - point.y) - BEST_DISTANCE);
    const isRaised = ({ z }: Standpoint): number => Number(z !== undefined);
    return found.sort((a, b) => isRaised(a) - isRaised(b) || awkwardness(a) - awkwardness(b));
  }

  private bestAmong(places: Standpoint[], target: Target, point: Required<Standpoint>): Player | undefined {
    let best: Player | undefined;
    let most = 0;
    for (const place of places) {
      if (isBehind(place, target, point)) continue;
      const player = lookAt(this.scene, place, point, this.start.camera);
      const share = this.shareOf(target, point, this.stateFor(player, this.thumbnail));
      if (share > most) [best, most] = [player, share];
      if (most >= ENOUGH) break;
    }
    return best;
  }

  /** The fraction of the frame that shows the target. For a point, it is 1 if visible and 0 if not. */
  private shareOf(target: Target, point: Required<Standpoint>, state: FrameState): number {
    const { scene } = this;
    const { camera, pose } = state;
    if ('x' in target) {
      const distance = length(point.x - pose.x, point.y - pose.y);
      const slope = (point.z - pose.z) / distance - tan(pose.pitch);
      const row = Math.floor(camera.height / 2 - slope * verticalFocalLength(camera));
      const depth = drawDepths(scene, state)[row * camera.width + (camera.width >> 1)];
      return Number(depth === 0 || depth >= distance - SLACK);
    }
    const ids = drawSurfaceIds(scene, state);
    const verdicts = new Map<number, boolean>();
    let pixels = 0;
    for (const id of ids) {
      if (!verdicts.has(id)) verdicts.set(id, isPartOf(surfaceOf(scene, id, state), target));
      if (verdicts.get(id)) pixels++;
    }
    return pixels / ids.length;
  }

  /** The point to look at. A hidden sprite has none. */
  private middleOf(target: Target): Required<Standpoint> | undefined {
    const { scene } = this;
    if ('x' in target) return { x: target.x, y: target.y, z: eyeHeight(scene, target) };
    if ('sprite' in target) {
      const moved = movedSprites(scene, this.start);
      const sprite = moved?.has(target.sprite) ? moved.get(target.sprite) : scene.sprites?.[target.sprite];
      return sprite && { x: sprite.x, y: sprite.y, z: sprite.z + sprite.height / 2 };
    }
    const { cell, kind, face } = target;
    const tile = tileAt(scene, ...cell);
    const [x, y] = [cell[0] + 0.5, cell[1] + 0.5];
    if (kind === 'ceiling' || face === 'underside') return { x, y, z: tile.ceilingHeight };
    if (kind === 'floor' || face === 'top') return { x, y, z: tile.height };
    if (kind === 'panel' || (!kind && !face && tile.panel))
      return { x, y, z: (tile.height + tile.ceilingHeight) / 2 };
    if (!face) return { x, y, z: tile.wall ? Math.min(tile.height, this.start.pose.z) : tile.height };
    const [east, south] = OUTWARD[face];
    const foot = groundAt(scene, x + east, y + south);
    const isLintel = tile.height <= foot && hasCeiling(tile);
    const z = isLintel
      ? (tile.ceilingHeight + scene.wallHeight) / 2
      : Math.min((foot + tile.height) / 2, foot + EYE_ABOVE_GROUND);
    return { x: x + east / 2, y: y + south / 2, z };
  }
}

/** Camera positions on the ground. Near the target, also beside and above the level, to show outer walls and roofs. */
function anyEyeAt(scene: Scene, place: Standpoint, isClose: boolean): Standpoint[] {
  const above = Math.max(scene.wallHeight, groundAt(scene, place.x, place.y)) + 1;
  const eyes = isClose ? [place, { ...place, z: EYE_ABOVE_GROUND }, { ...place, z: above }] : [place];
  return eyes.filter((eye) => !eyeProblem(scene, eye));
}

function isBehind({ x, y }: Standpoint, target: Target, point: Standpoint): boolean {
  if (!('cell' in target) || !target.face || !(target.face in OUTWARD)) return false;
  const [east, south] = OUTWARD[target.face as Face];
  return (x - point.x) * east + (y - point.y) * south <= 0;
}

function isPartOf(surface: Surface, target: Exclude<Target, Standpoint>): boolean {
  if ('sprite' in target) return surface.sprite === target.sprite;
  const { cell, kind = surface.kind, face = surface.face } = target;
  const isInCell = surface.cell?.[0] === cell[0] && surface.cell[1] === cell[1];
  return isInCell && kind === surface.kind && face === surface.face;
}
