// Changes to a maze that do not affect this seed's cells, but would affect those of other seeds.

import { given } from '../../base/entries.ts';
import { sum } from '../../base/math/lists.ts';
import { quote } from '../../base/words.ts';
import { parseColor } from '../../render/model/color.ts';
import { PARTS } from '../../scene/map/carve.ts';
import type { Maze } from '../../scene/map/maze.ts';
import { LIGHT_DEFAULTS, SPRITE_DEFAULTS } from '../../scene/schema/entities.ts';
import type { Path } from '../../scene/source.ts';
import type { MapChanges } from './cells.ts';
import type { Change } from './change.ts';
import {
  areAlike,
  describeMismatches,
  type Mismatch,
  mismatches,
  type NormalForm,
  NormalValue,
} from './normal-form.ts';
import { type TilePair, tileMismatches } from './tiles.ts';
import { type Both, both, type World } from './world.ts';

const PATH = ['map', 'maze'];

export function mazeChanges(
  worlds: Both<World>,
  { patches, isWholesale, shareCell }: MapChanges,
): { changes: Change[]; redefined: TilePair[] } {
  const [old, fresh] = both(worlds, ({ origins }) =>
    origins && 'design' in origins.map ? origins.map : undefined,
  );
  const unseen = (kind: Change['kind'], what: string, paths: Both<Path>): Change => ({
    kind,
    what,
    spots: both(worlds, (world, side) => world.spot(paths[side])),
    // This seed's scene has nothing of it to undo.
    undo() {},
  });
  if (!worlds.every(({ origins }) => origins?.everyChoice) || !(old || fresh))
    return { changes: [], redefined: [] };
  if (!old || !fresh) {
    const what = `map: ${old ? 'a maze → rows' : 'rows → a maze'}`;
    return { changes: patches.length > 0 ? [] : [unseen('cells', what, [['map'], ['map']])], redefined: [] };
  }

  const mazes = [old, fresh] as const;
  const symbolsOf = (indices: Both<number>): Both<string> =>
    both(mazes, ({ symbols }, side) => symbols[indices[side]].symbol);
  const entityMismatches = (indices: Both<number>): Mismatch[] =>
    mismatches(...both(worlds, (world, side) => readEntities(world, indices[side])));
  const found = mismatches(...both(mazes, readDesign));
  /** The tiles that keep their symbol and share no cell, by their indices in the newer scene. */
  const unplaced = new Map<number, Both<number>>();
  for (const [part, key] of PARTS.entries()) {
    if ((key === 'room' || key === 'door') && mazes.some(({ design }) => design.rooms === 0)) continue;
    const lists = both(mazes, ({ choices }) => choices[part]);
    const shares = both(lists, (list) => {
      const total = sum(list.map(({ weight }) => weight));
      return list.map(({ weight }) => weight / total);
    });
    const isKept = ({ index }: { index: number }, at: number): boolean => {
      const indices = [lists[0][at].index, index] as const;
      if (shareCell(indices)) return true;
      if (!areAlike(...symbolsOf(indices)))
        return tileMismatches(worlds, indices, true).length + entityMismatches(indices).length === 0;
      unplaced.set(index, indices);
      return true;
    };
    if (areAlike(...shares) && lists[1].every(isKept)) continue;
    const [before, after] = both(worlds, (world) => world.written([...PATH, key]));
    // Rooms and doors default to `open`, whose change is already reported.
    if (before !== undefined || after !== undefined || key === 'wall' || key === 'open')
      found.push({ path: [key], before: before ?? 'default', after: after ?? 'default' });
  }

  const changes = [...unplaced.values()].flatMap((indices) => {
    const edits = entityMismatches(indices);
    const [symbol] = symbolsOf(indices);
    const path = ['tiles', symbol];
    return edits.length > 0
      ? unseen('tile', `tile ${quote(symbol)}: ${describeMismatches(edits)}`, [path, path])
      : [];
  });
  if (found.length > 0 && !isWholesale) {
    const path = [...PATH, ...found[0].path];
    changes.push(unseen('cells', `maze: ${describeMismatches(found)}`, [path, path]));
  }
  const pairs = Array.from(unplaced.values(), (indices) => ({
    indices,
    found: tileMismatches(worlds, indices, true),
  }));
  return { changes, redefined: pairs.filter((pair) => pair.found.length > 0) };
}

function readDesign({ design: { width, height, seed, rooms, roomSize, loops } }: Maze): NormalForm {
  return { width, height, seed, rooms, roomSize: rooms > 0 ? roomSize : undefined, loops };
}

/** The sprites and lights that a tile would place. */
function readEntities(world: World, index: number): NormalForm {
  const groups = world.origins?.tiling.entities[index].groups ?? [];
  const placed = groups.map(({ sprite, light, offset, thing }) => {
    const group = { offset, z: thing?.z, angle: thing?.angle ?? 0 };
    return {
      sprite: sprite.map(({ path, plans, name, texture, views, glow, ...keys }) => ({
        ...SPRITE_DEFAULTS,
        offset: [0, 0],
        shadow: false,
        ...given(keys),
        views: plans.map((plan) => world.plannedLook(plan)),
        group,
      })),
      light: light.map(({ path, ...keys }) => {
        const color = keys.color ?? LIGHT_DEFAULTS.color;
        return {
          ...LIGHT_DEFAULTS,
          offset: [0, 0],
          ...given(keys),
          color: new NormalValue(String(parseColor(color)), color),
          group,
        };
      }),
    };
  });
  return {
    sprite: placed.flatMap(({ sprite }) => sprite),
    light: placed.flatMap(({ light }) => light),
  } as NormalForm;
}
