import type { TextureId } from '../../src/scene/scene.ts';
import type { Box, BoxFace } from './boxes.ts';
import type { Vector } from './rays.ts';

/** Where a ray meets a surface, whether or not the texel there is see-through. */
export interface Hit {
  readonly part: Box['part'] | 'panel' | 'sprite';
  readonly depth: number;
  /** The cell; for a sprite, that of its centre. */
  readonly i: number;
  readonly j: number;
  /** Measured from the cell's north-west corner, at height 0. */
  readonly point: Vector;
  /** A sprite has none. */
  readonly face?: BoxFace;
  /** An index into `Scene.sprites`. */
  readonly sprite?: number;
  readonly texture: TextureId;
  readonly u: number;
  readonly v: number;
}

/** Depths that agree to this share differ only by rounding. */
const TIE = 1e-12;

function rank({ part, sprite }: Hit): number {
  return sprite === undefined ? Number(part === 'panel') : 2 + sprite;
}

export function isInFront(hit: Hit, other: Hit | undefined): boolean {
  if (!other) return true;
  const isTie = Math.abs(hit.depth - other.depth) <= TIE * hit.depth && rank(hit) !== rank(other);
  return isTie ? rank(hit) > rank(other) : hit.depth < other.depth;
}
