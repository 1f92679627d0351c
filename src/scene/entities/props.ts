// Reads what tiles and props carry into groups, ready to be placed.

import { didYouMean } from '../../base/nearest.ts';
import { quote } from '../../base/words.ts';
import type { Problems } from '../problems.ts';
import { type PropInput, THING_DEFAULTS, type TileThingInput } from '../schema/entities.ts';
import type { TileInput } from '../schema/scene.ts';
import type { SceneData, Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import type { TextureTable } from '../textures/table.ts';
import type { Group, Parts } from './placing.ts';
import { planSpritePart } from './sprites.ts';

const NO_PARTS: Parts = { sprite: [], light: [] };

/** Checks every prop, whether or not it is placed. */
export class PropTable {
  private readonly props = new Map<string, Parts>();
  private readonly namesAreKnown: boolean;

  constructor(
    definitions: SceneData['props'],
    private readonly textures: TextureTable,
    private readonly report: Problems,
  ) {
    this.namesAreKnown = definitions !== null;
    for (const [name, prop] of Object.entries(definitions ?? {})) {
      this.props.set(name, prop ? this.partsOf(prop, ['props', name]) : NO_PARTS);
    }
  }

  /** The tile's own parts, and then its things. */
  groupsOf(tile: NonNullable<Sifted<TileInput>>, path: Path): Group[] {
    const things = oneOrMany(tile.thing, [...path, 'thing']).flatMap(([thing, at]) => this.place(thing, at));
    return [{ ...this.partsOf(tile, path), offset: [0, 0] }, ...things];
  }

  listedGroups(things: SceneData['things']): Group[] {
    return (things ?? []).flatMap(({ x, y, ...thing }, index) =>
      this.place({ ...thing, offset: x === null || y === null ? null : [x, y] }, ['things', index], index),
    );
  }

  private partsOf({ sprite, light }: NonNullable<Sifted<PropInput>>, path: Path): Parts {
    return {
      sprite: oneOrMany(sprite, [...path, 'sprite']).map(([input, at]) =>
        planSpritePart(input, at, this.textures, this.report),
      ),
      light: oneOrMany(light, [...path, 'light']).map(([input, at]) => ({ ...input, path: at })),
    };
  }

  /** Returns no group for an invalid thing, since the positions of its parts are unknown. */
  private place(input: NonNullable<Sifted<TileThingInput>>, path: Path, index?: number): Group[] {
    const written: Exclude<typeof input, string> = typeof input === 'string' ? { prop: input } : input;
    const { prop, name, z, angle = THING_DEFAULTS.angle, offset = [0, 0] } = written;
    if (prop === null) return [];
    const parts = this.props.get(prop);
    if (!parts && this.namesAreKnown) {
      const remedy = (): string =>
        didYouMean(prop, this.props.keys()) ??
        `Define it under props, as ${quote(prop)}: { sprite: flame, light: {} }.`;
      const at = typeof input === 'string' ? path : [...path, 'prop'];
      this.report.add({
        path: at,
        kind: 'prop',
        code: 'unknown-prop',
        cause: `unknown prop ${quote(prop)}`,
        remedy,
      });
    }
    if (!parts || z === null || angle === null || offset === null) return [];
    const owner = { prop, ...(index !== undefined && { thing: index }) };
    return [{ ...parts, offset, thing: { owner, path, name: name ?? undefined, z, angle } }];
  }
}

/** The items of a key that takes one or a list, each with its path. */
function oneOrMany<Item>(value: Item | Item[] | null | undefined, path: Path): [Item, Path][] {
  if (Array.isArray(value)) return value.map((item, index) => [item, [...path, index]]);
  return value === null || value === undefined ? [] : [[value, path]];
}
