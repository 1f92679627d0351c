// Sorts sprites into square bins on the map, so that a frame looks only at those near its rays.

import { atan2 } from '../../base/math/trig.ts';
import type { Scene, Sprite, TextureId } from '../model/scene.ts';
import { greatestWidthOf } from './sprite-sizes.ts';

const BIN_SIDE = 8;
/** A sprite is in every bin this near to it. So a ray finds it by looking once in twice this distance. */
export const BIN_MARGIN = 2;
/** Wider sprites would be in too many bins. */
const WIDEST_BINNED = 32;

export interface SpriteBins {
  /** How many bins make a row. */
  readonly across: number;
  /** Bin `b` holds the sprites whose numbers are `members[starts[b]]` up to `members[starts[b + 1]]`. */
  readonly starts: Uint32Array;
  readonly members: Uint32Array;
  /** The bin, after all others, of sprites that are very wide or reach off the map. Every frame looks in it. */
  readonly strays: number;
}

/** The column or row of the bin nearest to a coordinate, on a map of this many cells a side. */
export function binAlong(coordinate: number, cells: number): number {
  return (Math.max(0, Math.min(coordinate, cells - 1)) / BIN_SIDE) | 0;
}

export function binSprites({ sprites = [], textures, grid: { width, height } }: Scene): SpriteBins {
  const across = Math.ceil(width / BIN_SIDE);
  const strays = across * Math.ceil(height / BIN_SIDE);

  function forEachBin(sprite: Sprite, visit: (bin: number) => void): void {
    const { x, y } = sprite;
    const size = greatestWidthOf(textures, sprite);
    const isOnMap = Math.min(x, y, width - x, height - y) >= size / 2;
    if (!isOnMap || size > WIDEST_BINNED) {
      visit(strays);
      return;
    }
    const radius = size / 2 + BIN_MARGIN;
    for (let row = binAlong(y - radius, height); row <= binAlong(y + radius, height); row++) {
      for (let column = binAlong(x - radius, width); column <= binAlong(x + radius, width); column++) {
        visit(row * across + column);
      }
    }
  }

  // A counting sort: each bin is filled backwards from its end, which leaves its start behind.
  const starts = new Uint32Array(strays + 2);
  for (const sprite of sprites) forEachBin(sprite, (bin) => starts[bin]++);
  for (let bin = 1; bin < starts.length; bin++) starts[bin] += starts[bin - 1];
  const members = new Uint32Array(starts[strays]);
  sprites.forEach((sprite, index) => {
    forEachBin(sprite, (bin) => {
      members[--starts[bin]] = index;
    });
  });
  return { across, starts, members, strays };
}

/** The view of a sprite that faces the eye. */
export function viewFacing(sprite: Sprite, eyeX: number, eyeY: number): TextureId {
  const { views, x, y } = sprite;
  return views.length === 1 ? views[0] : viewTowards(sprite, atan2(y - eyeY, eyeX - x));
}

/** The view of a sprite that faces a direction on the map, in degrees. */
export function viewTowards({ views, angle }: Sprite, direction: number): TextureId {
  const turns = (direction - (angle % 360)) / 360;
  return views.at(Math.round(turns * views.length) % views.length) as TextureId;
}
