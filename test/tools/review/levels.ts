// Small levels for the seeded edits, and the files that they need.

import { PNG } from 'pngjs';
import { FLOOR, layer, PLAYER, sheet, spot, tmx, WALLS } from '../../importers/tiled-maps.ts';

/** Red, with a clear top left quarter and a translucent bottom row. `hidden` is the colour under the clear part. */
export function cutout({ red = 200, hidden = 0 } = {}) {
  const image = new PNG({ width: 8, height: 8 });
  for (let at = 0; at < 64; at++) {
    const [x, y] = [at % 8, at >> 3];
    const texel =
      x < 4 && y < 4 ? [hidden, hidden, 255 - hidden, 0] : [red, 30 * x, 30 * y, y < 7 ? 255 : 100];
    image.data.set(texel, 4 * at);
  }
  return PNG.sync.write(image);
}

export const FILES = {
  'a.png': sheet(2, 2),
  'cutout.png': cutout(),
  'one.tmx': tmx(FLOOR + WALLS + PLAYER),
  'open.tmx': tmx(layer('floor', '..... .212. .222. .....') + PLAYER),
  'other.tmx': tmx(FLOOR + WALLS + layer('doors', spot(3)) + PLAYER),
};

const camera = { width: 40, height: 24, fov: 80 };
const TURNING = { views: ['urn', 'red', 'figure', 'cutout.png'], height: 0.2 };
const TILES = {
  '#': { wall: 'brick' },
  s: { floor: 'marble', height: 0.1, sprite: { texture: 'figure', height: 0.4 }, thing: 'pot' },
  t: { sprite: TURNING },
  D: {
    ceiling: 'planks',
    ceilingHeight: 0.9,
    panel: {
      texture: 'gate',
      open: [
        { time: 0, open: 0.2 },
        { time: 2, open: 0.8 },
      ],
    },
  },
};
const SHARED = {
  textures: { brick: 'bricks', figure: 'barrel' },
  props: {
    lamp: { light: { color: 'orange', radius: 1 } },
    pot: { sprite: { texture: 'urn', height: 0.3 } },
  },
  floor: 'stone',
  sky: 'cutout.png',
  camera,
};

/** A yard, and a room behind a door. The player has a height and a pitch, which a printed view must not inherit. */
const YARD = {
  ...SHARED,
  map: ['########', '#....#.#', '#..s.D.#', '#..t.#.#', '########'],
  tiles: TILES,
  things: [{ prop: 'lamp', x: 6.5, y: 1.5 }],
  sprites: [
    { texture: 'figure', x: 3.5, y: 1.5, height: 0.5 },
    { ...TURNING, x: 2.5, y: 3.2 },
  ],
  player: { x: 1.5, y: 2.5, z: 0.85, pitch: -12 },
  shots: { later: { time: 1 } },
  path: { keys: [{ time: 0 }, { time: 2, x: 2.5, angle: 30 }] },
};

export const LEVELS = [
  YARD,
  { ...YARD, player: { x: 3.5, y: 2.2, angle: 180, pitch: 50 }, shots: undefined, fog: { end: 9 } },
  {
    ...SHARED,
    map: { maze: { width: 7, height: 7, rooms: 1, open: { '.': 5, s: 1 }, door: 'D' } },
    tiles: TILES,
  },
  { textures: SHARED.textures, props: SHARED.props, map: { tiled: 'other.tmx' }, camera },
  { textures: SHARED.textures, map: { tiled: 'open.tmx', walls: 'floorless', wall: 'brick' }, camera },
];
