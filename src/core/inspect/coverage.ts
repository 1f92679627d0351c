// What a walker could see of a level, how much of that some views show, and which further shots would show the rest.

import { opticsOf } from '../cast/lens.ts';
import { GridcastError } from '../errors.ts';
import { openingAt } from '../level/blocks.ts';
import { GROUND, PANEL, readSurfaceId, SPRITE, surfaceId } from '../level/surface-id.ts';
import { LIMITS } from '../limits.ts';
import { atan2, length } from '../math/trig.ts';
import { drawDepths, drawSurfaceIds } from '../render/layers.ts';
import { hasCeiling, tileAt } from '../scene/layout.ts';
import type { Camera, FrameState, Player, Scene } from '../scene/scene.ts';
import { eyeHeight } from '../scene/view/eye.ts';
import { resolveState } from '../scene/view/view.ts';
import { grouped } from '../words.ts';
import { Reach, type Standpoint } from './viewpoints.ts';

/** The walker looks all round. So do the shots that are proposed, which makes them few, and sure to show what it saw. */
export const ALL_ROUND = { lens: 'panorama', fov: 360, verticalFov: 105, width: 480, height: 200 } as const;
/** A floor or ceiling further from the eye than this hardly shows in a level view from its own cell. */
const LEVEL_REACH = 0.75;
/** How far from its middle a cell is looked at, where that takes a pitch. */
const UNDERFOOT = 0.35;

/** A shot as a scene file has it. */
export interface ProposedShot {
  readonly player?: Partial<Player>;
  readonly camera?: Partial<Camera>;
  readonly time?: number;
}

/** A part is a surface's id, with one for both sides of a panel. */
type Part = number;

interface Sighting {
  readonly shot: ProposedShot;
  /** Those that it shows and the scene's own views do not. */
  readonly parts: Uint32Array;
}

export interface Survey {
  /** All that a walker could see. */
  readonly visible: ReadonlySet<Part>;
  /** Shots that show all of it that is not `shown`, the most useful first. */
  readonly shots: readonly ProposedShot[];
}

/** The parts that have a pixel in a view, nearer than where the fog hides all. */
export function partsShown(scene: Scene, state: FrameState): Set<Part> {
  const ids = drawSurfaceIds(scene, state);
  if (scene.fog) eraseFogged(ids, scene, state, scene.fog.end);
  const { width } = state.camera;
  const parts = new Set<Part>();
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at];
    if (at > width && (id === ids[at - 1] || id === ids[at - width])) continue;
    const { kind, place } = readSurfaceId(id);
    if (kind >= GROUND && kind <= SPRITE) parts.add(kind === PANEL ? surfaceId(PANEL, 0, place) : id);
  }
  return parts;
}

function eraseFogged(ids: Uint32Array, scene: Scene, state: FrameState, end: number): void {
  const { ahead, right, width } = opticsOf(state.camera);
  const farthest = ahead.map((part, column) => end / length(part, right[column]));
  const depths = drawDepths(scene, state);
  for (let row = 0; row < ids.length; row += width) {
    for (let column = 0; column < width; column++) {
      if (depths[row + column] >= farthest[column]) ids[row + column] = 0;
    }
  }
}

/** Looks round from every place that the player can reach. */
export function surveyLevel(scene: Scene, shown: ReadonlySet<Part>): Survey {
  const visible = new Set<Part>();
  const sightings: Sighting[] = [];
  for (const standpoint of standpointsOf(scene)) {
    for (const shot of shotsFrom(scene, standpoint)) {
      const parts = [...partsShown(scene, resolveState(scene, { ...shot, pose: shot.player }))];
      for (const part of parts) visible.add(part);
      const unseen = parts.filter((part) => !shown.has(part));
      if (unseen.length > 0) sightings.push({ shot, parts: Uint32Array.from(unseen) });
    }
  }
  return { visible, shots: withoutSpares(greedyCover(sightings)).map(({ shot }) => shot) };
}

function standpointsOf(scene: Scene): Standpoint[] {
  const reach = new Reach(scene, resolveState(scene).pose);
  const found: Standpoint[] = [];
  for (let j = 0; j < scene.grid.height; j++) {
    for (let i = 0; i < scene.grid.width; i++) found.push(...reach.standpointsIn(i, j));
    if (found.length <= LIMITS.coveragePlaces) continue;
    throw new GridcastError({
      file: scene.file,
      cause: `a walker can reach more than ${grouped(LIMITS.coveragePlaces)} places, which is the limit for coverage`,
      remedy: 'Test this scene without --coverage.',
    });
  }
  return found;
}

/** One level view, and more for what it would miss in its own cell: a far floor or ceiling, or a door that is open at first. */
function shotsFrom(scene: Scene, standpoint: Standpoint): ProposedShot[] {
  const tile = tileAt(scene, Math.floor(standpoint.x), Math.floor(standpoint.y));
  const z = eyeHeight(scene, standpoint);
  // A shot inherits whatever it leaves out from the scene's player.
  const shotAt = (pitch: number): ProposedShot => ({
    player: {
      ...standpoint,
      ...(scene.player.z !== undefined && { z }),
      angle: 0,
      ...((pitch !== 0 || scene.player.pitch !== 0) && { pitch }),
    },
    camera: ALL_ROUND,
  });
  const rises = [tile.height - z, ...(hasCeiling(tile) ? [tile.ceilingHeight - z] : [])];
  const pitches = rises
    .filter((rise) => Math.abs(rise) > LEVEL_REACH)
    .map((rise) => Math.trunc(atan2(rise, UNDERFOOT)));
  const shots = [0, ...pitches].map(shotAt);
  const keys = tile.panel?.open ?? [];
  const mostShut = keys.length > 0 && keys.reduce((best, key) => (key.open < best.open ? key : best));
  if (mostShut && mostShut.open < openingAt(keys, 0)) shots.push({ ...shotAt(0), time: mostShut.time });
  return shots;
}

/** Again and again, takes the sighting that adds most. Each waits under what it last added, since that can only fall. */
function greedyCover(sightings: readonly Sighting[]): Sighting[] {
  const byGain: Sighting[][] = [];
  const file = (sighting: Sighting, gain: number): void => {
    byGain[gain] ??= [];
    byGain[gain].push(sighting);
  };
  for (const sighting of sightings) file(sighting, sighting.parts.length);
  const covered = new Set<Part>();
  const chosen: Sighting[] = [];
  for (let best = byGain.length - 1; best > 0; best--) {
    for (const sighting of byGain[best] ?? []) {
      let gain = 0;
      for (const part of sighting.parts) if (!covered.has(part)) gain++;
      if (gain < best) file(sighting, gain);
      else {
        chosen.push(sighting);
        for (const part of sighting.parts) covered.add(part);
      }
    }
  }
  return chosen;
}

/** Later choices may between them show all that an earlier one does. */
function withoutSpares(chosen: readonly Sighting[]): Sighting[] {
  const counts = new Map<Part, number>();
  const count = ({ parts }: Sighting, by: number): void => {
    for (const part of parts) counts.set(part, (counts.get(part) ?? 0) + by);
  };
  for (const sighting of chosen) count(sighting, 1);
  return chosen.filter((sighting) => {
    const isNeeded = sighting.parts.some((part) => counts.get(part) === 1);
    if (!isNeeded) count(sighting, -1);
    return isNeeded;
  });
}
