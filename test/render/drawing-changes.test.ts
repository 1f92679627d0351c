// Which scenes each release's changes to the drawing is told of.

import { PNG } from 'pngjs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { loadScene } from '../../src/loading/load.ts';
import { drawingChangesSince, drawingVersion } from '../../src/render/revisions.ts';
import { foreignPng, ROOM, sandbox } from '../cli/sandbox.ts';
import { FILES } from '../tools/review/levels.ts';

const doored = (tile) => ({ ...ROOM, map: ROOM.map.with(1, '#..D....#'), tiles: { ...ROOM.tiles, D: tile } });
const lights = [{ x: 1.5, y: 1.5 }];
const panel = { texture: 'red' };
const passing = (moment) => ({
  ...doored({ panel: { ...panel, along: 'y' } }),
  path: {
    keys: [
      { time: 0, x: 1.5, y: 1.5 },
      { time: 6, x: 7.5 },
    ],
  },
  shots: { a: { path: moment } },
});
const cub = (sprite) =>
  `NO w.png\nSO w.png\nWE w.png\nEA w.png\nS ${sprite}\nF 1,2,3\nC 4,5,6\n\n11111\n1E021\n11111\n`;

function blackCorners() {
  const image = new PNG({ width: 3, height: 1 });
  image.data.set([0, 0, 0, 255, 200, 0, 0, 255, 0, 0, 0, 255]);
  return PNG.sync.write(image, { colorType: 2 });
}

const GRID = '1111\n1001\n1111\n';
const walls = {
  __identifier: 'Walls',
  __type: 'IntGrid',
  __cWid: 3,
  __cHei: 1,
  __gridSize: 8,
  intGridCsv: [1, 0, 1],
};
const LDTK = { jsonVersion: '1.5.3', levels: [{ identifier: 'A', layerInstances: [walls] }] };

// Each has words of the changes in 0.2.0, and then of those in 0.3.0.
test.each([
  ['a.json', { ...ROOM, lights, floor: 'cutout.png' }, [], []],
  ['a.json', doored({ panel }), [], []],
  ['a.json', { ...doored({ panel }), lights }, ['blocks light'], []],
  ['a.json', doored({ panel, height: 0.2 }), ['bottom edge'], []],
  ['a.json', doored({ panel: { texture: 'cutout.png' } }), ['blended'], []],
  ['a.json', doored({ sprite: { frames: ['red', 'cutout.png'] } }), ['blended'], []],
  ['a.json', { map: { tiled: 'one.tmx' } }, ['Tiled'], ['Tiled']],
  ['a.cub', cub('w.png'), [], ['misread']],
  ['a.cub', cub('black.png'), ['black is transparent'], ['misread']],
  ['a.json', { ...ROOM, floor: 'photo.JPG' }, [], ['JPEG']],
  ['a.json', passing(2), [], ['a path opens']],
  ['a.json', passing(6), [], []],
  ['a.ldtk', JSON.stringify(LDTK), [], ['LDtk']],
  ['a.json', { map: 'grid.txt' }, [], ['misread']],
  ['a.json', JSON.stringify(GRID.trim().split('\n')), [], ['misread']],
])('%s %j', async (name, level, earlier, later) => {
  const photo = await sharp(foreignPng()).jpeg().toBuffer();
  const files = { 'w.png': foreignPng(), 'black.png': blackCorners(), 'photo.JPG': photo, 'grid.txt': GRID };
  const scene = await loadScene(sandbox({ ...FILES, ...files, [name]: level }).path(name));
  const naming = (words) => words.map((each) => expect.stringContaining(each));
  expect(drawingChangesSince('0.1.0', scene)).toEqual(naming([...earlier, ...later]));
  expect(drawingChangesSince('0.2.0', scene)).toEqual(naming(later));
  expect(drawingChangesSince('0.3.0', scene)).toEqual([]);
  // Only the reading of files has changed since 0.2.0, so the frames of a scene that is read as before stay fresh.
  expect(drawingVersion(scene)).toBe('526113ba');
});

test.each([
  [{ sky: 'dusk', sun: { angle: 315 } }, 'turns with the sun'],
  [{ sprites: [{ x: 2, y: 2, texture: { frames: ['flame', 'blaze'] } }] }, 'different sizes'],
  [{ sprites: [{ x: 2, y: 2, views: ['urn', 'urn', 'tree', 'urn'] }] }, 'different sizes'],
  [{ sky: 'dusk', sun: { angle: 495 } }, undefined],
  [{ sky: 'bricks', sun: { angle: 315 } }, undefined],
  [{ sky: 'dusk' }, undefined],
  [{ sprites: [{ x: 2, y: 2, texture: { frames: ['urn', 'barrel', 'red'] } }] }, undefined],
])('%j is drawn otherwise than by 0.2.0: %s', async (keys, words) => {
  const scene = await loadScene(sandbox({ 'a.json': { ...ROOM, ...keys } }).path('a.json'));
  expect(drawingChangesSince('0.2.0', scene)).toEqual(words ? [expect.stringContaining(words)] : []);
  expect(drawingVersion(scene)).toBe(words ? '8f41c7d2' : '526113ba');
});
