// Stacks an LDtk level's layers, and finds its walls where no value or layer is named so.

import { LIMITS } from '../../base/limits.ts';
import { type StackedLevel, stackLayers } from '../layered/build.ts';
import type { Piece, Stack } from '../layered/cells.ts';
import type { LevelBuilder } from '../layered/level-builder.ts';
import { type LayeredMap, layerName } from '../layered/model.ts';
import { NO_PROPERTIES } from '../layered/properties.ts';
import { assignRoles, type LayerUse } from '../layered/roles.ts';
import type { ImportLog } from '../log.ts';
import { findFloor } from '../symbols.ts';
import { statedRole } from './layers.ts';

export async function stackWithWalls(map: LayeredMap, log: ImportLog): Promise<StackedLevel> {
  const uses = assignRoles(map, (layer) => {
    const role = statedRole(layerName(layer), log);
    return role && { role, isNamed: true };
  });
  const [earlierNotes, earlierWarnings] = [log.notes.length, log.warnings.length];
  const stack = (all: LayerUse[]): Promise<StackedLevel> =>
    stackLayers(map, all, log, { hasDefault: () => true });
  let stacked = await stack(uses);
  if (stacked.builder.facts.hasWallValues) return stacked;
  // A wall layer that fills every cell must contain the floor too.
  const isSolid = !stacked.builder.cells.find(({ wall }) => !wall);
  if (isSolid) {
    [log.notes.length, log.warnings.length] = [earlierNotes, earlierWarnings];
    stacked = await stack(uses.map((use) => ({ ...use, isPaint: use.isPaint || use.role === 'walls' })));
  }
  const { cells } = stacked.builder;
  if (cells.stacks.some(({ wall }) => wall?.layer?.type === 'tiles')) return stacked;
  const wall: Piece = { surface: 'wall', properties: NO_PROPERTIES, node: map.node };
  if (cells.stacks.some(({ values }) => values?.some(({ role }) => role === 'floor'))) {
    log.notes.push('walls: every cell without a floor');
    cells.fillWhere(({ values, wall }) => !values && !wall, wall);
  } else if (mayHideWalls(stacked)) {
    const { isWall, guess } = guessWalls(stacked.builder);
    const example = layerName(
      (uses.find(({ isPaint }) => isPaint) ?? uses.find(({ role }) => role === 'floor') ?? uses[0]).layer,
    );
    log.guessOrReject(
      isSolid
        ? {
            code: 'no-open-cell',
            cause: 'the walls fill every cell',
            remedy: 'Paint the floor on a layer of its own.',
          }
        : {
            code: 'no-walls',
            cause: 'no layer or IntGrid value is named as walls',
            remedy: `Say which is, as in --treat ${example}=wall${cells.find(({ wall }) => wall) ? `, or ${example}=floor if the entities are all the walls` : ''}.`,
          },
      guess,
    );
    cells.fillWhere(isWall, wall);
  }
  return stacked;
}

/** Whether some tiles could be walls. Beside wall entities, only those of a layer without a role could. */
function mayHideWalls({ builder: { cells }, inUse }: StackedLevel): boolean {
  if (!cells.stacks.some(({ floor }) => floor)) return false;
  return (
    !cells.stacks.some(({ wall }) => wall) || inUse.some(({ isPaint, holds }) => isPaint && holds('walls'))
  );
}

/** `guess` completes "so …". */
function guessWalls({ cells, start }: LevelBuilder): { isWall: (stack: Stack) => boolean; guess: string } {
  const numbers = new Map<number | undefined, number>();
  const numberOf = ({ floor }: Stack): number => {
    const id = floor?.placed?.id;
    if (!numbers.has(id) && numbers.size < LIMITS.tiles) numbers.set(id, numbers.size + 1);
    return numbers.get(id) ?? 1;
  };
  const grid = { ...cells.area, cells: Uint16Array.from(cells.ids, (id) => numberOf(cells.stacks[id])) };
  const symbols = ['', ...numbers.keys()].map((id) => ({ symbol: String(id), firstUse: { path: [] } }));
  const floor = findFloor({ grid, symbols });
  const isWall = (stack: Stack): boolean => !!stack.floor && numberOf(stack) !== floor;
  if (!start || !isWall(cells.at(Math.floor(start.x), Math.floor(start.y))))
    return { isWall, guess: 'the most common tile inside the border is floor and the rest are walls' };
  const guess = 'the tiles are floor, since the player stands on one, and the other cells are walls';
  return { isWall: (stack) => !stack.floor, guess };
}
