// Imports an LDtk level. project.ts reads it, cells.ts merges its layers, and this file gives each cell a tile.

import { relative, sep } from 'node:path';
import { GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import { parseColor } from '../../../core/scene/color.ts';
import { type Entries, given } from '../../../core/scene/entries.ts';
import type { Treatment } from '../../../core/scene/options.ts';
import { quote } from '../../../core/scene/report.ts';
import { resolveTyped } from '../../files/read.ts';
import { type GridLevel, tileOfKind } from '../grid/level.ts';
import type { ImportLog } from '../log.ts';
import { STAND_INS } from '../stand-ins.ts';
import { type Cut, findWalls, kindOfName, type LdtkGrid, layCells } from './cells.ts';
import { type Entity, type OpenLevel, openLevel } from './project.ts';

interface Context {
  readonly log: ImportLog;
  /** Every file that is tried is added here. */
  readonly inputs: string[];
  /** The tiles of the scene that refers to the level, keyed by IntGrid value or name. */
  readonly ownTiles: Entries;
  /** The scene's folder, which image paths are made relative to. */
  readonly folder: string;
  readonly wanted?: string;
}

interface Things {
  start?: Exclude<GridLevel['start'], string>;
  readonly sprites: Entries[];
  /** The cells covered by door and wall entities. */
  readonly built: Map<number, { kind: Treatment; cut?: Cut }>;
  readonly leftOut: string[];
}

/** By the bits of a tile's `f`. */
const FLIPS = [{}, { flip: 'x' }, { flip: 'y' }, { rotate: 180 }];
const ANGLES: Readonly<Record<string, number>> = {
  east: 0,
  right: 0,
  north: 90,
  up: 90,
  west: 180,
  left: 180,
  south: 270,
  down: 270,
};

export function readLdtk(file: string, { log, inputs, ownTiles, folder, wanted }: Context): GridLevel {
  const project = openLevel(file, log, inputs, wanted);
  const cells = layCells(project, log);
  const textureOf = ({ file, rect, flips = 0, opacity = 1 }: Cut): Entries => ({
    file: relative(folder, resolveTyped(project.folder, file)).replaceAll(sep, '/'),
    rect,
    ...FLIPS[flips],
    ...(opacity < 1 && { opacity }),
  });
  const things = placeEntities(project, cells, log, textureOf);
  findWalls(cells, log, things.start);
  const blend = (cuts: readonly Cut[]): Entries | undefined =>
    cuts.length > 1 ? { layers: cuts.map(textureOf) } : cuts[0] && textureOf(cuts[0]);

  const tiles: Record<string, Entries> = Object.create(null);
  const symbols = new Map<string, string>();
  const symbolOf = (cell: number): string => {
    const value = cells.values[cells.ids[cell]];
    const own = [value.name, String(value.number)].find(
      (name) => name !== undefined && Object.hasOwn(ownTiles, name),
    );
    const built = things.built.get(cell);
    if (own !== undefined && !built && (value.number > 0 || value.kind === 'floor')) return own;
    const pile = cells.tiles.get(cell) ?? [];
    const cutsOf = (...kinds: (Treatment | undefined)[]): Cut[] =>
      pile.filter(({ kind }) => kinds.includes(kind)).map(({ cut }) => cut);
    const kind = built?.kind ?? (cutsOf('door').length > 0 ? 'door' : value.kind);
    if (kind === 'player')
      things.start ??= { x: (cell % cells.width) + 0.5, y: Math.floor(cell / cells.width) + 0.5 };
    // Black is LDtk's default for a value, so it counts as no colour.
    const color = parseColor(value.color ?? '')?.some((level) => level > 0) ? value.color : undefined;
    const picture = built?.cut && textureOf(built.cut);
    const sprite = blend(cutsOf('sprite'));
    const door = kind === 'door' && (picture ?? blend(cutsOf('door')) ?? STAND_INS.panel);
    const tile: Entries = given(
      kind === 'wall'
        ? {
            wall:
              picture ??
              blend(cutsOf('wall', undefined)) ??
              color ??
              (value.number > 0 && !built ? undefined : STAND_INS.wall),
          }
        : {
            ...tileOfKind(kind),
            ...(door && { panel: { texture: door, door: true } }),
            ...(sprite && { sprite }),
            floor: blend(cutsOf('floor', undefined)) ?? (value.kind === 'floor' ? color : undefined),
            ceiling: blend(cutsOf('ceiling')) ?? (value.kind === 'ceiling' ? color : undefined),
          },
    );
    // A scene already reads 0 as floor and other numbers as walls, so these need no tile.
    if (Object.keys(tile).length === 0) return kind === 'wall' ? String(value.number) : '0';
    const key = JSON.stringify(tile);
    const symbol = symbols.get(key) ?? `${kind}${symbols.size + 1}`;
    symbols.set(key, symbol);
    tiles[symbol] = tile;
    return symbol;
  };
  // Cells with only an IntGrid value share one symbol, which is cached.
  const bare = new Map<number, string>();
  const map = Array.from({ length: cells.height }, (_, j) =>
    Array.from({ length: cells.width }, (_, i) => {
      const cell = j * cells.width + i;
      if (cells.tiles.has(cell) || things.built.has(cell)) return symbolOf(cell);
      const id = cells.ids[cell];
      if (!bare.has(id)) bare.set(id, symbolOf(cell));
      return bare.get(id);
    }),
  );
  const { start, sprites, leftOut } = things;
  if (project.level.bgRelPath) log.notes.push('the background image is not drawn');
  const background = parseColor(project.level.__bgColor ?? '') && project.level.__bgColor;
  return { map, tiles, start, sprites, leftOut, settings: given({ background }) };
}

function placeEntities(
  { level, defs }: OpenLevel,
  { size, width, height }: LdtkGrid,
  log: ImportLog,
  textureOf: (cut: Cut) => Entries,
): Things {
  const things: Things = { sprites: [], built: new Map(), leftOut: [] };
  const tilesets = new Map(defs?.tilesets.map(({ uid, relPath }) => [uid, relPath]));
  const cutOf = ({ __tile: tile }: Entity): Cut | undefined => {
    const file = tile && tilesets.get(tile.tilesetUid);
    return file
      ? { file, rect: 'srcRect' in tile ? tile.srcRect : [tile.x, tile.y, tile.w, tile.h] }
      : undefined;
  };
  const unseen = new Set<string>();
  let covered = 0;
  for (const layer of level.layerInstances ?? []) {
    if (kindOfName(layer.__identifier, log) === 'ignore') continue;
    for (const entity of layer.entityInstances) {
      const { __identifier: name, px, __pivot: pivot = [0, 0] } = entity;
      const [w, h] = [(entity.width ?? size) / size, (entity.height ?? size) / size];
      const x = (px[0] + (layer.__pxTotalOffsetX ?? 0)) / size + (0.5 - pivot[0]) * w;
      const y = (px[1] + (layer.__pxTotalOffsetY ?? 0)) / size + (0.5 - pivot[1]) * h;
      const [kind, cut] = [kindOfName(name, log), cutOf(entity)];
      if (kind === 'player') {
        // Use the centre of the cell, because a large entity's centre may lie on a wall's face.
        things.start ??= { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5, angle: angleOf(entity) };
      } else if (kind === 'ignore' || layer.visible === false) continue;
      else if (kind === 'door' || kind === 'wall') {
        for (let j = Math.max(0, Math.round(y - h / 2)); j < Math.min(height, Math.round(y + h / 2)); j++) {
          for (let i = Math.max(0, Math.round(x - w / 2)); i < Math.min(width, Math.round(x + w / 2)); i++) {
            things.built.set(j * width + i, { kind, cut });
            if (++covered <= LIMITS.ldtkEntityCells) continue;
            const cause = `the level's door and wall entities cover more than ${LIMITS.ldtkEntityCells} cells`;
            throw new GridcastError({ cause, remedy: 'Paint them on an IntGrid layer.' });
          }
        }
      } else if (cut) things.sprites.push({ x, y, texture: textureOf(cut), height: Math.min(1, h || 1) });
      else if (log.mayGuess || log.treatments.has(name)) {
        things.sprites.push({ x, y, ...(tileOfKind('sprite').sprite as Entries) });
        if (!log.treatments.has(name)) unseen.add(name);
      } else unseen.add(name);
    }
  }
  for (const name of unseen) {
    const cause = `the entity ${quote(name)} has no tile`;
    if (log.mayGuess) log.guessed({ cause }, 'a pattern is used instead');
    else things.leftOut.push(`${cause}, and is left out; use --treat to make it a sprite or to ignore it`);
  }
  return things;
}

/** From a field such as `angle` or `facing`: degrees, or a side. */
function angleOf({ fieldInstances }: Entity): number | undefined {
  const { __value: value } =
    fieldInstances.find((field) => /^(angle|facing|dir|direction)$/i.test(field.__identifier)) ?? {};
  const side = String(typeof value === 'string' && value).toLowerCase();
  return typeof value === 'number' ? value : Object.hasOwn(ANGLES, side) ? ANGLES[side] : undefined;
}
