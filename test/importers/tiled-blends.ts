// Maps whose tiles show through one another.

import { PNG } from 'pngjs';
import { group, layer, objects, PLAYER, ring, SIDE, sheet, tileObject, tmx } from './tiled-maps.ts';

/** Tiles 1 and 2 are solid. Tile 3 has holes in a chequer, and tile 4 fades from clear to solid. */
export function seeThroughSheet() {
  const image = PNG.sync.read(sheet(2, 2));
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      const at = 4 * ((SIDE + y) * image.width + x);
      image.data.set([250, 20 * y, 0, (x + y) % 2 ? 255 : 0], at);
      image.data.set([200, 240, 10 * x, Math.round((255 * y) / (SIDE - 1))], at + 4 * SIDE);
    }
  }
  return PNG.sync.write(image);
}

const inside = (tile) => '..... .###. .###. .....'.replaceAll('#', tile);
export const ROOM = layer('floor', inside(2)) + layer('walls', ring(1));
const TURNED = ((5 << 29) | 4) >>> 0;

export const BLENDED = Object.entries({
  'a tile with holes': ROOM + layer('floor details', inside(3)),
  'a fading tile': ROOM + layer('walls 2', ring(4)),
  'three deep': ROOM + layer('floor 2', inside(3)) + layer('floor 3', '..... .44.. ..4.. .....'),
  'a turned tile': ROOM + layer('walls 2', ring('x')).replaceAll('x,', `${TURNED},`).replace('x<', '4<'),
  'two see-through tiles alone': layer('walls', ring(4)) + layer('walls 2', ring(3), 'opacity="0.7"'),
  'a faded layer alone': layer('walls', ring(1), 'opacity="0.6"'),
  'a faded layer over another': ROOM + layer('floor 2', inside(1), 'opacity="0.35"'),
  'a layer faded to nothing': ROOM + layer('walls 2', inside(2), 'opacity="0"'),
  'a tint': layer('walls', ring(1), 'tintcolor="#ff8040"'),
  'a tint on a fading tile': ROOM + layer('walls 2', ring(4), 'tintcolor="#4080ff"'),
  'a tint with alpha': ROOM + layer('walls 2', ring(3), 'tintcolor="#80ffc000"'),
  "a group's opacity and tint":
    ROOM +
    group(
      'more',
      layer('walls', ring(3), 'opacity="0.8" tintcolor="#c0ffff"'),
      'opacity="0.5" tintcolor="#ff80ff"',
    ),
  'a faded tile object': ROOM + objects('floor marks', tileObject(3, 2, 1), 'opacity="0.5"'),
  'a tinted sprite': ROOM + objects('items', tileObject(1, 2, 1), 'tintcolor="#ff4000"'),
}).map(([name, body]) => ({ name, files: { 'level.tmx': tmx(body + PLAYER), 'a.png': seeThroughSheet() } }));
