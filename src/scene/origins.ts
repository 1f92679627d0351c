// Where the parts of a scene were written. A scene does not keep this, since it holds on to the whole file.

import { tileIndexAt } from '../render/model/layout.ts';
import { type Parts, Placer, type Thing, type Tiling } from './entities/placing.ts';
import type { TypedMap } from './map/map.ts';
import type { Maze } from './map/maze.ts';
import type { FullSource, Path, Spot } from './source.ts';
import type { ImageUse } from './textures/images.ts';
import type { EveryChoice } from './textures/table.ts';

/** Where a sprite or a light was written, and which thing and which cell's tile placed it, if any. */
export interface EntityOrigin {
  readonly path: Path;
  readonly thing?: Thing;
  readonly cell?: number;
}

export class Origins {
  constructor(
    readonly source: FullSource,
    readonly map: TypedMap | Maze,
    readonly tiling: Tiling,
    readonly images: readonly ImageUse[],
    /** Whether another seed may give another scene. */
    readonly followsSeed: boolean,
    /** Only with `decodesEveryChoice`. */
    readonly everyChoice?: EveryChoice,
  ) {}

  ofCell(i: number, j: number): Spot {
    const { map } = this;
    const { symbol, title } = this.tiling.tiles[tileIndexAt(map.grid, i, j)];
    // An importer that makes up the symbols knows where each came from, and has no rows.
    if (title !== undefined) return { path: ['tiles', symbol], at: 'key' };
    return 'spotOf' in map ? map.spotOf(i, j) : { path: ['map'], at: 'key' };
  }

  /** Of the sprites or lights that tiles and things place, by their indices in the scene. The listed ones follow these. */
  ofPlaced(kind: keyof Parts): EntityOrigin[] {
    const placed: EntityOrigin[] = [];
    new Placer(kind, this.map.grid, this.tiling).visit(({ path }, _x, _y, thing, cell) =>
      placed.push({ path, thing, cell }),
    );
    return placed;
  }
}
