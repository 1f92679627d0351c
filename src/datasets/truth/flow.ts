// Optical flow. Each pixel's point is carried along with its surface, and then projected into the next frame.

import { columnAndRow } from '../../base/math/cells.ts';
import { length } from '../../base/math/trig.ts';
import { columnTowards, NUDGE_RIGHT } from '../../render/frame/lens.ts';
import { runsAlongY } from '../../render/level/blocks.ts';
import { leavesOf, openingOf, panelIn } from '../../render/level/leaves.ts';
import { levelOf } from '../../render/level/level.ts';
import { BACKGROUND, PANEL, readSurfaceId, SKY, SPRITE } from '../../render/level/surface-id.ts';
import type { Sprite } from '../../render/model/scene.ts';
import type { Geometry } from './geometry.ts';

export interface Flow {
  /** Two for each pixel: how many pixels right, and how many down, its point lies in the next frame. */
  readonly flow: Float32Array;
  /** For each pixel, 0 if its point is seen in the next frame, 1 if it is hidden there, and 2 if it is out of frame. */
  readonly mask: Uint8Array;
}

const SEEN = 0;
const HIDDEN = 1;
export const OUT_OF_FRAME = 2;

/** A point is on a plane if it is off it by less than this share of its depth, which is only a float. */
const ON_PLANE = 1e-5;
/** A point that is less far ahead has no place in the picture. */
const LEAST_DEPTH = 1e-9;
/** Adding this and taking it away rounds to 2⁻¹² of a pixel, so that what stands still has a flow of exactly 0. */
const ROUNDER = 1.5 * 0x100_0000_0000;

/** Takes the points of one surface, measured from the eye, to where they are from the next frame's eye. */
class Movement {
  kind = BACKGROUND;
  place = 0;
  /** A sprite turns about its upright axis, by the angle that has this cosine and sine. */
  cosine = Number.NaN;
  sine = Number.NaN;
  /** Then every surface shifts. */
  x = Number.NaN;
  y = Number.NaN;
  z = Number.NaN;
  /**
   * A moved point is gone if its distance along the direction (`outX`, `outY`, `outZ`) is `end` or more: a leaf slides out
   * of sight at the edge of its doorway.
   */
  outX = Number.NaN;
  outY = Number.NaN;
  outZ = Number.NaN;
  end = Number.NaN;
  /** For a double door: whether a point is on the other leaf, which moves in another way. */
  isOnOtherLeaf: ((east: number, south: number) => boolean) | undefined;

  /** `east` and `south` lead from the eye to a point of the surface. */
  find(id: number, from: Geometry, to: Geometry, east: number, south: number): void {
    const { kind, place } = readSurfaceId(id);
    const isFar = kind === SKY || kind === BACKGROUND;
    this.kind = isFar ? BACKGROUND : kind;
    this.place = place;
    this.cosine = 1;
    this.sine = 0;
    this.x = isFar ? 0 : from.ray.eyeX - to.ray.eyeX;
    this.y = isFar ? 0 : from.ray.eyeY - to.ray.eyeY;
    this.z = isFar ? 0 : from.ray.eyeZ - to.ray.eyeZ;
    this.outX = this.outY = this.outZ = 0;
    this.end = Infinity;
    this.isOnOtherLeaf = undefined;
    if (kind === PANEL) this.slide(place, from, to, east, south);
    else if (kind === SPRITE) this.turn(place, from, to);
  }

  private slide(cell: number, from: Geometry, to: Geometry, east: number, south: number): void {
    const level = levelOf(from.scene);
    const [i, j] = columnAndRow(cell, level.grid.width);
    const alongY = runsAlongY(level, panelIn(level, cell), i, j);
    const [before, after] = [from, to].map(({ state }) =>
      leavesOf(level, cell, openingOf(level, cell, state)),
    );
    const middle = before.length > 1 ? (before[0].to + before[1].from) / 2 : Infinity;
    const leafAt = (x: number, y: number): number =>
      Number((alongY ? from.ray.eyeY + y - j : from.ray.eyeX + x - i) >= middle);
    const index = leafAt(east, south);
    if (before.length > 1) this.isOnOtherLeaf = (x, y) => leafAt(x, y) !== index;

    const leaf = after[index];
    const [slid, risen] = [leaf.slid - before[index].slid, leaf.risen - before[index].risen];
    if (risen !== 0) {
      this.z += risen;
      this.outZ = Math.sign(risen);
      this.end = this.outZ * ((risen > 0 ? leaf.top : leaf.bottom) - to.ray.eyeZ);
    } else if (slid !== 0) {
      const edge = slid > 0 ? leaf.to : leaf.from;
      this[alongY ? 'y' : 'x'] += slid;
      this[alongY ? 'outY' : 'outX'] = Math.sign(slid);
      this.end = Math.sign(slid) * (alongY ? j + edge - to.ray.eyeY : i + edge - to.ray.eyeX);
    }
  }

  private turn(index: number, from: Geometry, to: Geometry): void {
    const before = from.spriteAt(index) as Sprite;
    const shown = to.spriteAt(index);
    const after = shown ?? before;
    if (!shown) this.end = -Infinity;
    from.findSpriteNormal(before);
    to.findSpriteNormal(after);
    this.cosine = from.normalX * to.normalX + from.normalY * to.normalY;
    this.sine = from.normalX * to.normalY - from.normalY * to.normalX;
    const axisX = before.x - from.ray.eyeX;
    const axisY = before.y - from.ray.eyeY;
    this.x = after.x - to.ray.eyeX - (axisX * this.cosine - axisY * this.sine);
    this.y = after.y - to.ray.eyeY - (axisX * this.sine + axisY * this.cosine);
    this.z += after.z - before.z;
  }
}

const movement = new Movement();

export function fillFlow(from: Geometry, to: Geometry, { flow, mask }: Flow): void {
  const { ids, depths, rayX, rayY, slopes } = from;
  const { ray } = to;
  const { optics, aheadX, aheadY } = ray;
  const isPanorama = optics.lens === 'panorama';
  let id = -1;
  for (let row = 0, pixel = 0; row < slopes.length; row++) {
    for (let column = 0; column < rayX.length; column++, pixel++) {
      const east = depths[pixel] * rayX[column];
      const south = depths[pixel] * rayY[column];
      if (ids[pixel] !== id || movement.isOnOtherLeaf?.(east, south)) {
        id = ids[pixel];
        movement.find(id, from, to, east, south);
      }
      // Of the sky, only the direction counts.
      const depth = movement.kind === BACKGROUND ? 1 : depths[pixel];
      const x = depth * (rayX[column] * movement.cosine - rayY[column] * movement.sine) + movement.x;
      const y = depth * (rayX[column] * movement.sine + rayY[column] * movement.cosine) + movement.y;
      const z = depth * slopes[row] + movement.z;

      const ahead = x * aheadX + y * aheadY;
      const right = y * aheadX - x * aheadY;
      const nextDepth = isPanorama ? length(x, y) : ahead;
      if (nextDepth < LEAST_DEPTH) {
        flow[pixel * 2] = flow[pixel * 2 + 1] = 0;
        mask[pixel] = OUT_OF_FRAME;
        continue;
      }
      const across = columnTowards(optics, ahead, right) - NUDGE_RIGHT;
      const down = ray.rowOfSlope(z / nextDepth) + 0.5;
      flow[pixel * 2] = across - column - 0.5 + ROUNDER - ROUNDER;
      flow[pixel * 2 + 1] = down - row - 0.5 + ROUNDER - ROUNDER;
      if (!(across >= 0 && across < optics.width && down >= 0 && down < optics.height)) {
        mask[pixel] = OUT_OF_FRAME;
        continue;
      }
      const isGone = x * movement.outX + y * movement.outY + z * movement.outZ >= movement.end;
      const isSeen = !isGone && to.ids[(down | 0) * optics.width + (across | 0)] === id;
      mask[pixel] =
        isSeen || !(isGone || isCovered(to, across | 0, down | 0, x, y, z, depth)) ? SEEN : HIDDEN;
    }
  }
}

/**
 * Whether a moved point is behind the other surface that shows in the pixel where it lands. It is held against that
 * surface's plane, since by depth alone a point in a corner, or on a slanting floor, would seem to be hidden.
 */
function isCovered(
  to: Geometry,
  column: number,
  row: number,
  x: number,
  y: number,
  z: number,
  depthBefore: number,
): boolean {
  const pixel = row * to.rayX.length + column;
  const depth = to.depths[pixel];
  if (depth === 0) return false;
  if (movement.kind === BACKGROUND) return true;
  to.findNormal(to.ids[pixel]);
  const inFront =
    (x - depth * to.rayX[column]) * to.normalX +
    (y - depth * to.rayY[column]) * to.normalY +
    (z - depth * to.slopes[row]) * to.normalZ;
  // In one plane, a sprite covers anything. A panel covers a box, and the panel that stands back to back with it.
  const { kind, place } = readSurfaceId(to.ids[pixel]);
  const isBackToBack = Math.abs(place - movement.place) === (to.normalX === 0 ? to.scene.grid.width : 1);
  const winsTie =
    kind === SPRITE ||
    (kind === PANEL && (movement.kind === PANEL ? isBackToBack : movement.kind !== SPRITE));
  return inFront < (winsTie ? ON_PLANE : -ON_PLANE) * (depth + depthBefore);
}
