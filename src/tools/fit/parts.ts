// Splits a frame into the parts that are judged apart: each direction of wall face, the floor, the ceiling and sprites.

import { length } from '../../base/math/trig.ts';
import { drawDepths, drawSurfaceIds } from '../../render/draw.ts';
import { opticsOf } from '../../render/frame/lens.ts';
import { CEILING, GROUND, PANEL, readSurfaceId, SKY, SPRITE, TOP } from '../../render/level/surface-id.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { type Quirks, withFisheye } from './quirks.ts';

/** The first four parts are the faces of walls and doors, in the order of `FACES`. */
export const [FLOORS, CEILINGS, SPRITES, PARTS] = [4, 5, 6, 7];
export const WALL_PARTS = [0, 1, 2, 3];
export const PLANE_PARTS = [FLOORS, CEILINGS];

export const isWall = (part: number): boolean => part < FLOORS;

export interface Layout {
  /** The part that each pixel shows. */
  readonly parts: Uint8Array;
  readonly depths: Float32Array;
  /** Each column's distance for one unit of depth. */
  readonly rayLengths: Float64Array;
}

export function drawLayout(scene: Scene, state: FrameState, quirks: Quirks): Layout {
  const { ahead, right } = opticsOf(state.camera);
  return {
    parts: drawParts(scene, state, quirks),
    depths: withFisheye(scene, state, quirks, (each) => drawDepths(scene, each)),
    rayLengths: ahead.map((part, x) => length(part, right[x])),
  };
}

export function drawParts(scene: Scene, state: FrameState, quirks: Quirks): Uint8Array {
  const ids = withFisheye(scene, state, quirks, (each) => drawSurfaceIds(scene, each));
  const { width, height } = state.camera;
  const parts = new Uint8Array(ids.length);
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0, last = -1, part = 0; x < width; x++, pixel++) {
      if (ids[pixel] !== last) {
        last = ids[pixel];
        part = partOf(last, 2 * y < height);
      }
      parts[pixel] = part;
    }
  }
  return parts;
}

/** The background stands in for a missing floor or ceiling. */
function partOf(id: number, isInUpperHalf: boolean): number {
  const { kind, face } = readSurfaceId(id);
  if (kind === SPRITE) return SPRITES;
  if ((kind === GROUND || kind === CEILING || kind === PANEL) && face < TOP) return face;
  if (kind === GROUND) return FLOORS;
  return kind === CEILING || kind === SKY || isInUpperHalf ? CEILINGS : FLOORS;
}

/** Counts the pixels of each part, or only those that `mask` marks. */
export function countByPart(parts: Uint8Array, mask?: Uint8Array): number[] {
  const counts = new Uint32Array(PARTS);
  for (let pixel = 0; pixel < parts.length; pixel++) if (!mask || mask[pixel]) counts[parts[pixel]]++;
  return [...counts];
}

/** Adds up the counts of the four directions of face. */
export function wallTotal(counts: readonly number[]): number {
  return counts[0] + counts[1] + counts[2] + counts[3];
}
