// Maps whose floor and walls share a layer.

import { expect, test } from 'vitest';
import { loadScene } from '../../src/loading/load.ts';
import { expectRefusal, fault, worded } from '../faults.ts';
import { expectSceneFaults, write } from '../scene/helpers.ts';
import { FLOOR, fromAbove, layer, objects, PLAYER, point, sheet, tmx } from './tiled-maps.ts';

const ROWS = '11311 12221 12421 11111';
const ART = { 'a.png': sheet(2, 2) };
const open = (body, options = {}) => loadScene(write({ 'level.tmx': tmx(body), ...ART }), options);
const around = (walls, body, options = {}) =>
  loadScene(
    write({
      'scene.json': JSON.stringify({ map: { tiled: 'level.tmx', walls } }),
      'level.tmx': tmx(body),
      ...ART,
    }),
    options,
  );
const wallsOf = ({ grid, tiles }) =>
  [...grid.cells]
    .map((cell) => (tiles[cell].wall ? '#' : '.'))
    .join('')
    .match(/.{5}/g)
    .join(' ');

test.each(['Tile Layer 1', 'walls', 'ground'])(
  'the listed tiles of layer %s are walls, and the others floor',
  async (name) => {
    const scene = await around(['a-0', 'a-2', 'a-3'], layer(name, ROWS) + PLAYER);
    expect(wallsOf(scene)).toBe('##### #...# #.#.# #####');
    expect(scene.warnings).toEqual([]);
    const parted = await open(FLOOR + layer('walls', ROWS.replaceAll('2', '.')) + PLAYER);
    expect(fromAbove(scene).equals(fromAbove(parted))).toBe(true);
  },
);

test('a layer with no role and none of the tiles is still left out', async () => {
  const scene = await around(
    ['a-0', 'a-2'],
    layer('one', ROWS) + layer('two', '..... ...4. ..... .....') + PLAYER,
  );
  expect(scene.leftOut).toEqual([expect.stringContaining('"two" is left out')]);
});

test.each([
  ['named as the walls', (options) => around('one', layer('one', ROWS) + PLAYER, options)],
  ['called walls, with no start', (options) => open(layer('walls', ROWS), options)],
  ['called ground', (options) => open(layer('ground', ROWS) + PLAYER, options)],
  ['with no role', (options) => open(layer('one', ROWS) + PLAYER, options)],
])('a shared layer %s is refused with a list of tiles, which guessing takes', async (_, load) => {
  const { message } = await load({}).catch((error) => error);
  expect(message).toContain('walls: [a-0, a-2]');
  expect(message).not.toContain('symbol');
  const scene = await load({ guess: true });
  expect(wallsOf(scene)).toBe('##### #...# #...# #####');
  expect(scene.warnings[0]).toMatch(/^guess: .*the walls are the tiles on its border: a-0, a-2$/);
  expect(scene.notes.filter((note) => note.includes('20 tiles'))).toHaveLength(1);
});

test('a floor that reaches its own rim is no room: guessing puts walls where there is no floor', async () => {
  const body = layer('floor', '.222. .2223 .222. .....') + PLAYER;
  await expectSceneFaults(open(body), fault('no-walls', 'walls: floorless'));
  const scene = await open(body, { guess: true });
  expect(wallsOf(scene)).toBe('#...# #.... #...# #####');
  expect(scene.warnings[0]).toMatch(/^guess: .*the cells without a floor$/);
});

test.each([
  ['Background', 'Obstacles'],
  ['ground', 'COLLIDABLE'],
  ['Tile Layer 1', 'Tile Layer 2'],
])('layers "%s" and "%s" are guessed to be the floor and the walls', async (lower, upper) => {
  const body = layer(lower, ROWS.replace(/\d/g, '2')) + layer(upper, '11111 1...1 1..11 11111') + PLAYER;
  await expectSceneFaults(open(body), fault('no-walls', 'looks like'));
  const scene = await open(body, { guess: true });
  expect(wallsOf(scene)).toBe('##### #...# #..## #####');
  expect(scene.textures[scene.tiles[scene.grid.cells[6]].floor].name).toBe('a-1');
  expect(scene.warnings.at(-1)).toBe(`guess: layer "${upper}" has no role, so it is taken as walls`);
});

test('guessing gives a floor to a map that has none', async () => {
  const scene = await open(layer('walls', ROWS.replaceAll('2', '.')) + PLAYER, { guess: true });
  expect(scene.textures[scene.tiles[scene.grid.cells[6]].floor].name).toBe('flagstones');
});

test('an eye in a wall is told the tile, and no symbol', () =>
  expectRefusal(
    open(FLOOR + layer('walls', ROWS.replaceAll('2', '.')) + PLAYER, { pose: { x: 2.5, y: 2.5 } }),
    worded('in-wall', '(2, 2), tile a-3 |'),
  ));

test('a map of nothing but walls may be seen from above', async () => {
  const body = layer('walls', ROWS) + objects('things', point('player', 1.5, 2.5));
  expect(wallsOf(await open(body, { pose: { z: 3 } }))).toBe('##### ##### ##### #####');
});

test.each([
  [['b-0'], worded('unknown-tile', '"b-0"', 'a-0')],
  [['a-4'], fault('unknown-tile', '"a-4"')],
  [[1], worded('bad-value', 'atlas-13')],
  [['a-3'], worded('no-walls', 'these tiles')],
])('refuses the walls %j', (walls, expected) => expectSceneFaults(around(walls, FLOOR + PLAYER), expected));
