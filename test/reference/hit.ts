import type { Sprite, TextureId } from '../../src/render/model/scene.ts';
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
  /** That sprite, with the size of the picture that it shows. */
  readonly shown?: Sprite;
  readonly texture: TextureId;
  readonly u: number;
  readonly v: number;
  /** For a panel: where this point of it is when it is shut. */
  readonly shut?: { readonly along: number; readonly z: number };
}

export const isOnBox = ({ part }: Hit): boolean => part === 'ground' || part === 'ceiling';

/** Depths that agree to this share differ only by rounding. */
const TIE = 1e-12;

/** Of two panels on one grid line, that of the eye's side is at the far edge of its cell. */
function rank({ part, sprite, face, point }: Hit): number {
  if (part === 'sprite') return 3 + sprite;
  if (part !== 'panel') return 0;
  return 1 + Math.round({ north: point.y, south: 1 - point.y, west: point.x, east: 1 - point.x }[face]);
}

export function isInFront(hit: Hit, other: Hit | undefined): boolean {
  if (!other) return true;
  const isTie = Math.abs(hit.depth - other.depth) <= TIE * hit.depth && rank(hit) !== rank(other);
  return isTie ? rank(hit) > rank(other) : hit.depth < other.depth;
}
