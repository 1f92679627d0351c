// Reads a map from an image with one pixel per cell. Each colour is a symbol.

import { GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import { parseColor } from '../../../core/scene/color.ts';
import type { Entries } from '../../../core/scene/entries.ts';
import { dimensions, hex } from '../../../core/words.ts';
import { openImage } from '../../image/decode.ts';
import type { ImportLog } from '../log.ts';
import { countEnclosed, findFloor } from '../symbols.ts';
import { type GridLevel, tileOfKind } from './level.ts';

const CLEAR = 'transparent';
/** Black walls would not show against the usual black. */
const BACKGROUND = '#8fa3b8';
const CLEAR_FLOOR = '#707070';

/** `ownTiles` are the tiles of the scene that refers to the image. Their keys may be colours in any notation. */
export async function readImageGrid(file: string, log: ImportLog, ownTiles: Entries): Promise<GridLevel> {
  const image = openImage(file);
  const { width, height } = image;
  if (Math.max(width, height) > LIMITS.mapSide) {
    const remedy = `Each pixel is a cell, so keep it within ${LIMITS.mapSide}×${LIMITS.mapSide}.`;
    throw new GridcastError({ cause: `the image is ${dimensions(image)}`, remedy });
  }
  const { data } = await image.decode((cause) => log.warnings.push(cause));
  const spellings = new Map(
    [...Object.keys(ownTiles), ...log.treatments.keys()].map((name) => [hexOf(parseColor(name)), name]),
  );
  const ids = new Map<number, number>();
  const colors = [''];
  const cells = new Uint16Array(width * height);
  for (let cell = 0, at = 0; cell < cells.length; cell++, at += 4) {
    const key = data[at + 3] < 128 ? -1 : (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
    if (!ids.has(key)) ids.set(key, colors.push(key < 0 ? CLEAR : hexOf(data.subarray(at, at + 3))) - 1);
    cells[cell] = ids.get(key) as number;
    if (ids.size <= LIMITS.mapColors) continue;
    throw new GridcastError({
      cause: `the image has more than ${LIMITS.mapColors} colours, which is too many for a map`,
      remedy: 'Draw the map with one pixel per cell and no smoothing, and save it as a PNG.',
    });
  }
  const symbols = colors.map((color) => spellings.get(color) ?? color);
  const grid = { width, height, cells };
  const isOpen = (symbol: string): boolean =>
    log.treatments.get(symbol) === 'floor' ||
    (Object.hasOwn(ownTiles, symbol) &&
      Object.keys(ownTiles[symbol] ?? {}).every((key) => key === 'floor' || key === 'ceiling'));
  const clear = colors.indexOf(CLEAR);
  const map = { grid, symbols: symbols.map((symbol) => ({ symbol, firstUse: { path: [] } })) };
  const floor =
    clear > 0 && countEnclosed(grid, clear) > 0 ? clear : symbols.slice(1).some(isOpen) ? 0 : findFloor(map);
  if (floor > 0) log.notes.push(`${symbols[floor]} is the floor, and the other colours are walls`);

  const tiles: Record<string, Entries> = {};
  let start: string | undefined;
  for (const [id, symbol] of [...symbols.entries()].slice(1)) {
    const kind = log.treat(symbol) ?? (id === floor || id === clear ? 'floor' : 'wall');
    const color = id === clear ? CLEAR_FLOOR : colors[id];
    if (kind === 'player') start = symbol;
    tiles[symbol] = kind === 'wall' || kind === 'floor' ? { [kind]: color } : tileOfKind(kind);
  }
  const rows = Array.from({ length: height }, (_, j) =>
    Array.from(cells.subarray(j * width, (j + 1) * width), (id) => symbols[id]),
  );
  const ground = floor > 0 ? tiles[symbols[floor]].floor : undefined;
  // The floor colour becomes the default floor, so that a scene's `floor` can override it.
  if (ground) tiles[symbols[floor]] = {};
  return { map: rows, tiles, start, settings: { floor: ground ?? CLEAR_FLOOR, background: BACKGROUND } };
}

function hexOf(color: ArrayLike<number> | undefined): string {
  return color ? hex(Array.from(color)) : 'none';
}
