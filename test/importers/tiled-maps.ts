// Small Tiled maps, written as their authors would save them.

import { PNG } from 'pngjs';

export const SIDE = 8;

/** Tile n of the sheet is red 10 × n, counted from 1. Green and blue tell the places within a tile apart. */
export function sheet(columns, rows, margin = 0, spacing = 0) {
  const [width, height] = [columns, rows].map((count) => 2 * margin + count * (SIDE + spacing) - spacing);
  const image = new PNG({ width, height });
  for (let tile = 0; tile < columns * rows; tile++) {
    const [left, top] = [tile % columns, Math.floor(tile / columns)].map(
      (at) => margin + at * (SIDE + spacing),
    );
    for (let at = 0; at < SIDE * SIDE; at++) {
      const [x, y] = [at % SIDE, Math.floor(at / SIDE)];
      image.data.set([10 * (tile + 1), 30 * x, 30 * y, 255], 4 * ((top + y) * width + left + x));
    }
  }
  return PNG.sync.write(image);
}

export const properties = (all) =>
  `<properties>${Object.entries(all)
    .map(([name, value]) => `<property name="${name}" value="${value}"/>`)
    .join('')}</properties>`;

/** `rows` are parted by spaces, and hold a digit for each tile and a dot for none. */
export function layer(name, rows, more = '', inside = '') {
  const lines = rows.split(' ');
  const gids = [...lines.join('').replaceAll('.', '0')];
  return `<layer name="${name}" width="${lines[0].length}" height="${lines.length}" ${more}>${inside}<data encoding="csv">${gids}</data></layer>`;
}

/** Its place and size are in cells. */
export const rectangle = ([x, y, width, height], more = '', inside = '') =>
  `<object id="5" x="${x * SIDE}" y="${y * SIDE}" width="${width * SIDE}" height="${height * SIDE}" ${more}>${inside}</object>`;
export const tileObject = (gid, i, j, more = '', inside = '') =>
  rectangle([i, j + 1, 1, 1], `gid="${gid}" ${more}`, inside);
export const point = (name, x, y, inside = '') =>
  rectangle([x, y, 0, 0], `name="${name}"`, `${inside}<point/>`);
export const objects = (name, body, more = '') => `<objectgroup name="${name}" ${more}>${body}</objectgroup>`;
export const group = (name, body, more = '') => `<group name="${name}" ${more}>${body}</group>`;

/** The tileset says that its sheet, `a.png`, has 2 × 2 tiles. */
export const tmx = (body, { width = 5, height = 4, tiles = '', map = '', set = '' } = {}) =>
  `<map version="1.8" orientation="orthogonal" width="${width}" height="${height}" tilewidth="${SIDE}" tileheight="${SIDE}" ${map}>
<tileset firstgid="1" name="a" tilewidth="${SIDE}" tileheight="${SIDE}" tilecount="4" columns="2" ${set}>
<image source="a.png" width="${2 * SIDE}" height="${2 * SIDE}"/>${tiles}</tileset>
${body}
</map>`;

export const HIDDEN = 'visible="0"';
export const ring = (tile) => '##### #...# #...# #####'.replaceAll('#', tile);
export const spot = (tile) => `..... ...${tile}. ..... .....`;
export const FLOOR = layer('floor', '22222 22222 22222 22222');
export const WALLS = layer('walls', ring(1));
export const PLAYER = objects('things', point('player', 1.5, 2.5));

/** The scene from above, in tiles of SIDE pixels: each cell's door, wall or floor, and then the sprites. */
export function fromAbove({ grid, tiles, textures, sprites = [] }) {
  const width = grid.width * SIDE;
  const data = Buffer.alloc(4 * width * grid.height * SIDE);
  const draw = (texture, i, j) => {
    const { bitmap, x, y } = textures[texture].picture;
    for (let row = 0; row < SIDE; row++) {
      const from = 4 * ((y + row) * bitmap.width + x);
      data.set(bitmap.data.subarray(from, from + 4 * SIDE), 4 * ((j * SIDE + row) * width + i * SIDE));
    }
  };
  for (const [index, cell] of grid.cells.entries()) {
    const { panel, wall, floor } = tiles[cell];
    const texture = panel?.texture ?? wall?.north ?? floor;
    if (texture !== undefined) draw(texture, index % grid.width, Math.floor(index / grid.width));
  }
  for (const { views, x, y } of sprites) draw(views[0], x - 0.5, y - 0.5);
  return data;
}

const ROOM = FLOOR + WALLS;
const PLAIN = '11111 12221 12221 11111';
const FURNISHED = '11111 12241 12221 11111';
const TURNED = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => ((bits << 29) | 3) >>> 0);

/**
 * Maps with the tiles that are seen from above. `unseen` are the layers whose shapes only an editor shows, or that are
 * left out by name.
 */
export const SEEN_FROM_ABOVE = [
  [
    'a collision box over the ground',
    ROOM + objects('ground collision', rectangle([1, 1, 3, 2])),
    PLAIN,
    { unseen: ['ground collision'] },
  ],
  [
    'a box with a height',
    ROOM + objects('ground', rectangle([1, 1, 1, 1], '', properties({ height: 0.1 }))),
    PLAIN,
    { unseen: ['ground'] },
  ],
  [
    'hidden collision boxes over the walls',
    ROOM + objects('wall collisions', rectangle([0, 0, 5, 1]), HIDDEN),
    PLAIN,
  ],
  [
    'collision boxes off the grid',
    ROOM + objects('wall boxes', rectangle([0.3, 0.2, 4, 0.6])),
    PLAIN,
    { unseen: ['wall boxes'] },
  ],
  [
    'collision boxes under the walls',
    objects('wall boxes', rectangle([0, 0, 5, 1])) + ROOM,
    PLAIN,
    { unseen: ['wall boxes'] },
  ],
  [
    'a door over a wall tile',
    FLOOR + layer('walls', '11311 1...1 1...1 11111') + objects('doors', rectangle([2, 0, 1, 1])),
    '11311 12221 12221 11111',
    { unseen: ['doors'] },
  ],
  [
    'a door over a door tile',
    ROOM + layer('doors', spot(4)) + objects('door locks', rectangle([3, 1, 1, 1])),
    FURNISHED,
    { unseen: ['door locks'] },
  ],
  ['hidden old walls', ROOM + layer('walls backup', ring(3), HIDDEN), PLAIN],
  [
    'a hidden copy with a role',
    ROOM + layer('copy', ring(3), HIDDEN, properties({ gridcast: 'walls' })),
    PLAIN,
  ],
  ['a hidden group', ROOM + group('old', layer('floor', spot(3)) + layer('walls', spot(3)), HIDDEN), PLAIN],
  [
    'a hidden storey',
    group('Floor 1', ROOM) + group('Floor 2', layer('walls', ring(3)) + layer('doors', spot(3)), HIDDEN),
    PLAIN,
  ],
  [
    'a storey with furniture',
    group('Floor 1', ROOM + layer('Furniture', spot(4))),
    PLAIN,
    { unseen: ['Furniture'] },
  ],
  [
    'a storey with tile objects',
    group('Ground floor', ROOM + objects('Furniture', tileObject(4, 3, 1))),
    FURNISHED,
  ],
  ['a storey by its layers', group('Floor', ROOM + objects('Furniture', tileObject(4, 3, 1))), FURNISHED],
  [
    'a storey in the names',
    layer('floor1_ground', '22222 22222 22222 22222') + layer('Floor 1 Walls', ring(1)),
    PLAIN,
  ],
  ['a goblin on a spawn layer', ROOM + objects('Spawns', tileObject(4, 3, 1, 'name="goblin"')), FURNISHED],
  ['a nameless picture on a spawn layer', ROOM + objects('Spawns', tileObject(4, 3, 1)), FURNISHED],
  ['a picture named spawn', ROOM + objects('more', tileObject(4, 3, 1, 'name="spawn"')), FURNISHED],
  ['tiles on a spawn layer', ROOM + layer('Spawns', '..... ..34. ..... .....'), '11111 12341 12221 11111'],
  [
    'a sheet that grew down',
    FLOOR + layer('walls', ring(5)),
    PLAIN.replaceAll('1', '5'),
    { image: sheet(2, 3) },
  ],
  [
    'a sheet that grew right',
    FLOOR + layer('walls', ring(3)),
    PLAIN.replaceAll('1', '3'),
    { image: sheet(3, 2) },
  ],
  ['a sheet that shrank', FLOOR + WALLS, PLAIN, { image: sheet(1, 2) }],
  [
    'a sheet with margins that grew',
    FLOOR + layer('walls', ring(8)),
    PLAIN.replaceAll('1', '8'),
    { image: sheet(3, 3, 3, 2), set: 'margin="3" spacing="2"' },
  ],
  [
    'turned tiles',
    FLOOR + layer('walls', 'xxxxx xxx.. ..... .....').replace(/(x,){8}/, `${TURNED},`),
    '33333 33322 22222 22222',
  ],
].map((row) => seen(...(row as Parameters<typeof seen>)));

function seen(name, body, rows, { image = sheet(2, 2), set = '', unseen = [] } = {}) {
  return { name, rows, unseen, files: { 'level.tmx': tmx(body + PLAYER, { set }), 'a.png': image } };
}
