// Which scenes each release's changes to the drawing is told of.

import { PNG } from 'pngjs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { drawingChangesSince, drawingVersion } from '../../src/core/render/revisions.ts';
import { loadScene } from '../../src/node/scene-files/load.ts';
import { foreignPng, ROOM, sandbox } from '../cli/sandbox.ts';
import { FILES } from '../review/levels.ts';

const doored = (tile) => ({ ...ROOM, map: ROOM.map.with(1, '#..D....#'), tiles: { ...ROOM.tiles, D: tile } });
const lights = [{ x: 1.5, y: 1.5 }];
const panel = { texture: 'red' };
const cub = (sprite) =>
  `NO w.png\nSO w.png\nWE w.png\nEA w.png\nS ${sprite}\nF 1,2,3\nC 4,5,6\n\n11111\n1E021\n11111\n`;

function blackCorners() {
  const image = new PNG({ width: 3, height: 1 });
  image.data.set([0, 0, 0, 255, 200, 0, 0, 255, 0, 0, 0, 255]);
  return PNG.sync.write(image, { colorType: 2 });
}

test.each([
  ['a.json', { ...ROOM, lights, floor: 'cutout.png' }, []],
  ['a.json', doored({ panel }), []],
  ['a.json', { ...doored({ panel }), lights }, ['blocks light']],
  ['a.json', doored({ panel, height: 0.2 }), ['bottom edge']],
  ['a.json', doored({ panel: { texture: 'cutout.png' } }), ['blended']],
  ['a.json', doored({ sprite: { frames: ['red', 'cutout.png'] } }), ['blended']],
  ['a.json', { map: { tiled: 'one.tmx' } }, ['Tiled']],
  ['a.cub', cub('w.png'), []],
  ['a.cub', cub('black.png'), ['cub3D']],
])('%s %j', async (name, level, words) => {
  const box = sandbox({ ...FILES, 'w.png': foreignPng(), 'black.png': blackCorners(), [name]: level });
  const scene = await loadScene(box.path(name));
  expect(drawingChangesSince('0.1.0', scene)).toEqual(words.map((each) => expect.stringContaining(each)));
  expect(drawingChangesSince('0.2.0', scene)).toEqual([]);
  expect(drawingVersion(scene)).toBe('526113ba');
});

test.each([['a.json', { ...ROOM, floor: 'photo.JPG' }, 'JPEG']])(
  'since 0.2.0: %s %j',
  async (name, level, word) => {
    const box = sandbox({
      ...FILES,
      'photo.JPG': await sharp(foreignPng()).jpeg().toBuffer(),
      [name]: level,
    });
    const scene = await loadScene(box.path(name));
    expect(drawingChangesSince('0.2.0', scene)).toEqual([expect.stringContaining(word)]);
    expect(drawingChangesSince('0.3.0', scene)).toEqual([]);
    // The renderer is the same, so the frames of a scene that is read as before stay fresh.
    expect(drawingVersion(scene)).toBe('526113ba');
  },
);
