// Reads a map from an image with one pixel per cell. Each colour is a symbol.

import type { Entries } from '../../base/entries.ts';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { dimensions, hex } from '../../base/words.ts';
import { openImage } from '../../formats/decode.ts';
import type { Treatment } from '../../options/importing.ts';
import { parseColor } from '../../render/model/color.ts';
import type { SymbolMap } from '../../scene/map/map.ts';
import type { ImportLog } from '../log.ts';
import { countEnclosed, findFloor } from '../symbols.ts';
import { describeDoubt, judgeGrid } from './doubts.ts';
import { type GridLevel, tileOfKind } from './level.ts';
import { kindOf, tileFor } from './meanings.ts';
import { LOOKS_LIKE_LEVEL } from './shape.ts';

const CLEAR = 'transparent';
/** Black walls would not show against the usual black. */
const BACKGROUND = '#8fa3b8';
const CLEAR_FLOOR = '#707070';

/** `sceneTiles` are the tiles of the scene that names the image, if one does. Their keys may be colours in any notation. */
export async function readImageGrid(file: string, log: ImportLog, sceneTiles?: Entries): Promise<GridLevel> {
  const ownTiles = sceneTiles ?? {};
  const image = openImage(file);
  const { width, height } = image;
  if (Math.max(width, height) > LIMITS.mapSide) {
    const remedy = `Each pixel is a cell, so keep it within ${LIMITS.mapSide}×${LIMITS.mapSide}.`;
    throw new GridcastError({
      code: 'over-limit',
      cause: `the image is ${dimensions(image)}`,
      remedy,
    });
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
      code: 'over-limit',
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
  const given = symbols.map((symbol) => {
    const [treated, tile] = [log.treat(symbol), tileFor(ownTiles, symbol)];
    return tile === undefined ? treated : kindOf(tile);
  });
  const usual = given.map(
    (kind, id) => kind ?? (id === 0 || id === floor || id === clear ? 'floor' : 'wall'),
  );
  const kinds = sceneTiles ? usual : testImage(map, usual, given, log);

  const tiles: Record<string, Entries> = {};
  let start: string | undefined;
  for (const [id, symbol] of [...symbols.entries()].slice(1)) {
    const kind = kinds[id];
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
  const settings = { floor: ground ?? CLEAR_FLOOR, background: BACKGROUND };
  return { map: rows, title: `the image, ${dimensions(image)}`, tiles, start, settings };
}

/** Puts the image through the test of a level. Returns the kinds of its colours, with the suggestions taken. */
function testImage(
  map: SymbolMap,
  kinds: readonly Treatment[],
  given: readonly (Treatment | undefined)[],
  log: ImportLog,
): Treatment[] {
  const { shape, doubts } = judgeGrid(map, kinds, given.map(Boolean));
  if (shape === 'none' && !given.includes('floor')) {
    const { symbol } = map.symbols[kinds.indexOf('floor', 1)] ?? map.symbols[1];
    throw new GridcastError({
      code: 'doubtful-grid',
      cause: `the image does not look like a level, which ${LOOKS_LIKE_LEVEL}`,
      remedy: `If it is one, with a pixel for each cell, name the colours of its floor, as in --treat '${symbol}=floor'.`,
    });
  }
  // Once --treat names a floor, no other colour is taken for it, so the advice has to name them all.
  const hasSecondFloor = [...doubts.values()].some(({ kind }) => kind === 'floor');
  const first = kinds.findIndex((kind, id) => id > 0 && kind === 'floor' && !given[id] && !doubts.has(id));
  const asked = new Map(doubts);
  if (hasSecondFloor && first > 0) asked.set(first, { kind: 'floor', reason: 'it fills the rooms' });
  log.reportUnknowns(
    [...asked].map(([id, suggestion]) => {
      const name = map.symbols[id].symbol;
      return { ...suggestion, name, cause: describeDoubt(name) };
    }),
  );
  return kinds.map((kind, id) => doubts.get(id)?.kind ?? kind);
}

function hexOf(color: ArrayLike<number> | undefined): string {
  return color ? hex(Array.from(color)) : 'none';
}
