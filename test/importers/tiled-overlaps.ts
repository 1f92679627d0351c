// Maps whose tiles are larger than a cell, or lie over one another.

import { Dice } from '../reference/dice.ts';
import { FLOOR, layer, objects, PLAYER, rectangle, SIDE, sheet, tmx } from './tiled-maps.ts';

/** From the same sheet, tile 5 is 2 × 2 cells, tiles 6 and 7 are 1 × 2, and tile 8 is 1.5 × 1.25. */
export const LARGE_TILESETS = [
  [5, 2, 2],
  [6, 1, 2],
  [8, 1.5, 1.25],
]
  .map(
    ([gid, width, height]) =>
      `<tileset firstgid="${gid}" name="large${gid}" tilewidth="${width * SIDE}" tileheight="${height * SIDE}"><image source="a.png"/></tileset>`,
  )
  .join('');

const CORNER = layer('walls', '..... ..... ..... 1....');
const level = (name, body, map = '') => ({
  name,
  files: { 'level.tmx': tmx(LARGE_TILESETS + FLOOR + body + CORNER + PLAYER, { map }), 'a.png': sheet(2, 2) },
});

/** From seed 4, the tiles are stored in chunks, out of order. */
function strewn(seed) {
  const dice = new Dice(seed);
  const gids = Array.from({ length: 20 }, () =>
    dice.whole(0, 1) ? ((dice.whole(0, 7) << 29) | dice.whole(1, 8)) >>> 0 : 0,
  );
  const order = ['right-down', 'left-down', 'right-up', 'left-up'][seed % 4];
  const chunk = (x, y, width) => {
    const own = gids.filter((_, at) => at % 5 >= x && at % 5 < x + width && at >= 5 * y && at < 5 * (y + 2));
    return `<chunk x="${x}" y="${y}" width="${width}" height="2">${own}</chunk>`;
  };
  const data = seed < 4 ? gids : chunk(3, 2, 2) + chunk(0, 0, 3) + chunk(0, 2, 3) + chunk(3, 0, 2);
  const body = `<layer name="floor 2" width="5" height="4"><data encoding="csv">${data}</data></layer>`;
  return level(`large and turned tiles drawn ${order}, seed ${seed}`, body, `renderorder="${order}"`);
}

/** The first lies lower on the map, so Tiled draws it last unless the layer keeps the file's order. */
export const CROSSING = rectangle([2, 3, 1, 2], 'gid="6"') + rectangle([2, 2, 2, 2], 'gid="5"');

export const OVERLAPPING = [
  ...Array.from({ length: 8 }, (_, seed) => strewn(seed)),
  level('tile objects from the top down', objects('floor marks', CROSSING)),
  level("tile objects in the file's order", objects('floor marks', CROSSING, 'draworder="index"')),
  level('a large wall tile', layer('walls 2', '..... ...5. ..... .....')),
];
