import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { loadScene } from '../../src/loading/load.ts';
import { write, YAML_ROOM } from '../scene/helpers.ts';
import { FLOOR, PLAYER, sheet, tmx, WALLS } from './tiled-maps.ts';

const GRID = '1111\n1P01\n1111\n';
const CUB = 'NO a.png\nSO a.png\nWE a.png\nEA a.png\nF 1,1,1\nC 2,2,2\nGUN a.png\n\n1111\n1NB1\n1111\n';
const TILED = { 'a.tmx': tmx(FLOOR + WALLS + PLAYER), 'a.png': sheet(2, 2) };

function redDot() {
  const image = new PNG({ width: 3, height: 3 });
  for (let at = 0; at < 9; at++) image.data.set([at === 4 ? 255 : 0, 0, 0, 255], 4 * at);
  return PNG.sync.write(image);
}

async function unused(files, options) {
  const { warnings = [] } = await loadScene(write(files), options);
  return warnings.filter((warning) => warning.includes('has no effect'));
}

test.each([
  ['a grid', { 'a.txt': GRID }, { P: 'player', 0: 'floor' }, /no such symbol/],
  ['an image', { 'a.png': redDot() }, { red: 'player' }, /no such symbol/],
  ['a cub3D level', { 'a.cub': CUB, 'a.png': redDot() }, { B: 'wall', GUN: 'ignore' }, /no such symbol/],
  ['a Tiled map', TILED, {}, /Tiled map's layers/],
  ["a scene's Tiled map", { 'a.yaml': 'map: a.tmx', ...TILED }, {}, /Tiled map's layers/],
  ['a scene', { 'a.yaml': YAML_ROOM }, {}, /under tiles/],
])('--treat warns only of the names that change nothing in %s', async (_, files, treat, reason) => {
  expect(await unused(files, { treat })).toEqual([]);
  const warnings = await unused(files, { treat: { ...treat, Q: 'wall', R: 'door' } });
  expect(warnings).toEqual([expect.stringContaining('--treat has no effect on "Q", "R", since')]);
  expect(warnings[0]).toMatch(reason);
});

test("--treat warns when a scene's tile overrides it", async () => {
  const files = { 'a.yaml': 'map: a.txt\ntiles: { P: {} }', 'a.txt': GRID };
  expect(await unused(files, { treat: { P: 'wall' } })).toEqual([expect.stringContaining('already defines')]);
});

test.each([
  ['a grid', { 'a.txt': GRID }, 0],
  ["a scene's grid", { 'a.yaml': 'map: a.txt', 'a.txt': GRID }, 0],
  ['an image', { 'a.png': redDot() }, 1],
  ['a cub3D level', { 'a.cub': CUB, 'a.png': redDot() }, 1],
  ['a Tiled map', TILED, 1],
  ['a scene', { 'a.yaml': YAML_ROOM }, 1],
])('--level warns unless it can choose in %s', async (_, files, count) => {
  expect(await unused(files, { level: '1', guess: true })).toEqual(
    Array(count).fill('--level "1" has no effect, since the file holds only one level'),
  );
});
