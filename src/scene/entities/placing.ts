// Sprites and lights come in groups: a tile's own, or a prop's. A tile places its groups in every one of its cells.

import { indexOfGreatest, sum } from '../../base/math/lists.ts';
import { cos, sin } from '../../base/math/trig.ts';
import type { Grid, Owner, Tile } from '../../render/model/scene.ts';
import { pathName } from '../problems.ts';
import type { TileLightInput, TileSpriteInput } from '../schema/entities.ts';
import type { Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import type { TexturePlan } from '../textures/plan.ts';

type Offset = readonly [dx: number, dy: number];

interface Part {
  /** Where it was written. */
  readonly path: Path;
  readonly offset?: Offset | null;
}

/** Its textures get ids only if it is placed. */
export type SpritePart = NonNullable<Sifted<TileSpriteInput>> &
  Part & { readonly plans: readonly TexturePlan[] };
export type LightPart = NonNullable<Sifted<TileLightInput>> & Part;

export interface Parts {
  readonly sprite: readonly SpritePart[];
  readonly light: readonly LightPart[];
}

/** A prop as it is placed. */
export interface Thing {
  readonly owner: Owner;
  readonly path: Path;
  readonly name?: string;
  /** What its parts' heights are measured from. Absent for the ground under each. */
  readonly z?: number;
  readonly angle: number;
}

export interface Group extends Parts {
  /** From the centre of its cell, or for a listed thing from the map's corner. */
  readonly offset: Offset;
  /** Absent for a tile's own parts. */
  readonly thing?: Thing;
}

export interface TileEntities {
  readonly groups?: readonly Group[];
  /** Where the tile was written, unless it is built in. */
  readonly path?: Path;
}

export interface Tiling {
  /** By symbol index. */
  readonly tiles: Tile[];
  /** Tiles that only stand in for invalid ones. */
  readonly invalidTiles: ReadonlySet<Tile>;
  /** What each tile places in its cells, by symbol index. */
  readonly entities: readonly TileEntities[];
  /** The scene's list of things. */
  readonly things: readonly Group[];
}

/** The groups that place parts of one kind. */
export class Placer<Kind extends keyof Parts> {
  private readonly byTile: readonly (readonly Group[])[];
  private readonly things: readonly Group[];
  /** How many cells have each tile. */
  private readonly counts: Uint32Array;
  /** Where no tile places anything, the map is not read. */
  private readonly cells: ArrayLike<number>;

  constructor(
    private readonly kind: Kind,
    private readonly grid: Grid | undefined,
    private readonly tiling: Tiling,
  ) {
    const hasParts = (group: Group): boolean => group[kind].length > 0;
    this.byTile = tiling.entities.map(({ groups = [] }) => groups.filter(hasParts));
    this.things = tiling.things.filter(hasParts);
    const cells = grid && this.byTile.some((groups) => groups.length > 0) ? grid.cells : [];
    const counts = new Uint32Array(this.byTile.length);
    for (let cell = 0; cell < cells.length; cell++) counts[cells[cell]]++;
    this.cells = cells;
    this.counts = counts;
  }

  /** Each once, however many cells it is in. */
  get groups(): Group[] {
    return [...this.byTile.flat(), ...this.things];
  }

  /** Adds up over all that is placed, and over the scene's own list. `path` leads to whatever adds the most. */
  total(weigh: (parts: Parts[Kind]) => number, listed: number): { total: number; path: Path } {
    const shares: [number, Path][] = [
      [listed, [`${this.kind}s`]],
      [sum(this.things.map((group) => weigh(group[this.kind]))), ['things']],
    ];
    for (const [tile, groups] of this.byTile.entries()) {
      const { path = [] } = this.tiling.entities[tile];
      for (const group of groups) {
        shares.push([
          this.counts[tile] * weigh(group[this.kind]),
          [...path, group.thing ? 'thing' : this.kind],
        ]);
      }
    }
    const amounts = shares.map(([amount]) => amount);
    return { total: sum(amounts), path: shares[indexOfGreatest(amounts)][1] };
  }

  /** Visits what the tiles place, row by row, and then the parts of the listed things, which have no `cell`. */
  visit(take: (part: Parts[Kind][number], x: number, y: number, thing?: Thing, cell?: number) => void): void {
    const place = (group: Group, x: number, y: number, cell?: number): void => {
      const { offset, thing } = group;
      const [cosine, sine] = thing ? [cos(thing.angle), sin(thing.angle)] : [1, 0];
      for (const part of group[this.kind]) {
        const [dx, dy] = part.offset ?? [0, 0];
        take(
          part,
          x + offset[0] + (dx * cosine + dy * sine),
          y + offset[1] + (dy * cosine - dx * sine),
          thing,
          cell,
        );
      }
    };
    const { cells, byTile } = this;
    const { width = 0 } = this.grid ?? {};
    for (let cell = 0; cell < cells.length; cell++) {
      for (const group of byTile[cells[cell]]) {
        place(group, (cell % width) + 0.5, Math.floor(cell / width) + 0.5, cell);
      }
    }
    for (const group of this.things) place(group, 0, 0);
  }
}

/** As in "props.torch.light, placed by things[2],". */
export function partName(path: Path, thing: Thing | undefined): string {
  return thing ? `${pathName(path)}, placed by ${pathName(thing.path)},` : pathName(path);
}
