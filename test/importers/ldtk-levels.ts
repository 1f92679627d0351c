// Small LDtk projects with the cells and the sheet of the Tiled maps in tiled-maps.ts.

import { SIDE } from './tiled-maps.ts';

/** `grid` is in pixels. The level is 5 × 4 cells. */
const instance = (name, type, { grid = SIDE, ...keys }) => ({
  __identifier: name,
  __type: type,
  __cWid: Math.ceil((5 * SIDE) / grid),
  __cHei: Math.ceil((4 * SIDE) / grid),
  __gridSize: grid,
  __tilesetDefUid: 1,
  __tilesetRelPath: 'a.png',
  layerDefUid: 1,
  ...keys,
});

/** `rows` are parted by spaces, and hold a digit for each tile of the 2 × 2 sheet and a dot for none. */
export const tilesOf = (rows) =>
  rows
    .split(' ')
    .flatMap((row, j) =>
      [...row].flatMap((digit, i) =>
        digit === '.'
          ? []
          : { px: [i * SIDE, j * SIDE], src: [((digit - 1) % 2) * SIDE, Math.floor((digit - 1) / 2) * SIDE] },
      ),
    );

export const tileLayer = (name, tiles, keys = {}) =>
  instance(name, 'Tiles', { gridTiles: typeof tiles === 'string' ? tilesOf(tiles) : tiles, ...keys });

export const intGrid = (name, rows, keys = {}) =>
  instance(name, 'IntGrid', {
    intGridCsv: [...rows.replaceAll(' ', '').replaceAll('.', '0')].map(Number),
    ...keys,
  });

/** Its place and size are in cells. `tile` counts from 1. */
export function entity(name, [x, y, width = 1, height = 1], tile?) {
  const [left, top] = tile ? tilesOf(String(tile))[0].src : [];
  return {
    __identifier: name,
    px: [x * SIDE, y * SIDE],
    width: width * SIDE,
    height: height * SIDE,
    __tile: tile && { tilesetUid: 1, x: left, y: top, w: SIDE, h: SIDE },
  };
}

export const entityLayer = (entityInstances, keys = {}) =>
  instance('Entities', 'Entities', { entityInstances, ...keys });

/** `layers` go from the bottom up. Tileset 1 has tiles of one cell, 2 of two cells, and 3 of half a cell. */
export const ldtk = (layers, { definition = {}, level = {} } = {}) =>
  JSON.stringify({
    jsonVersion: '1.5.3',
    defs: {
      layers: [{ uid: 1, ...definition }],
      tilesets: [1, 2, 0.5].map((cells, at) => ({
        uid: at + 1,
        relPath: 'a.png',
        tileGridSize: cells * SIDE,
      })),
    },
    levels: [{ identifier: 'Hall', layerInstances: layers.toReversed(), ...level }],
  });
