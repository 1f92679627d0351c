// What a map's layers, objects, classes and properties are taken to mean.

import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { loadScene } from '../../src/api/index.ts';
import { expectFaults, fault, worded } from '../faults.ts';
import { expectSceneFaults, failure, write } from '../scene/helpers.ts';
import {
  FLOOR,
  fromAbove,
  group,
  HIDDEN,
  layer,
  objects,
  PLAYER,
  point,
  properties,
  rectangle,
  ring,
  SEEN_FROM_ABOVE,
  SIDE,
  sheet,
  spot,
  tileObject,
  tmx,
  WALLS,
} from './tiled-maps.ts';

const ROOM = FLOOR + WALLS + PLAYER;
const ART = { 'a.png': sheet(2, 2) };
const open = (body, more = {}, files = {}, options = {}) =>
  loadScene(write({ 'level.tmx': tmx(body, more), ...ART, ...files }), options);
const around = (scene, body, options = {}) =>
  loadScene(write({ 'scene.json': JSON.stringify(scene), 'level.tmx': tmx(body), ...ART }), options);
const cell = ({ tiles, grid }, i, j) => tiles[grid.cells[j * grid.width + i]];
const nameOf = (scene, texture) => scene.textures[texture]?.name;

test.each(SEEN_FROM_ABOVE)('$name', async ({ files, rows }) => {
  const data = fromAbove(await loadScene(write(files)));
  const tileAt = (i, j) => data[4 * SIDE * (j * 5 * SIDE + i)] / 10;
  expect([0, 1, 2, 3].map((j) => [0, 1, 2, 3, 4].map((i) => tileAt(i, j)).join('')).join(' ')).toBe(rows);
});

test('a rectangle adds its properties to the tile beneath it, and its own texture replaces that', async () => {
  const low = rectangle([0, 0, 1, 1], '', properties({ height: 0.5 }));
  const red = rectangle([1, 0, 1, 1], '', properties({ wall: 'red' }));
  const body = ROOM + objects('boxes', low + red + rectangle([2, 0, 1, 2]));
  const scene = await around({ map: { tiled: 'level.tmx', walls: 'boxes', wall: 'stone' } }, body);
  const walls = [cell(scene, 0, 0), cell(scene, 1, 0), cell(scene, 2, 0), cell(scene, 2, 1)];
  expect(walls.map(({ wall, height }) => `${nameOf(scene, wall.north)} ${height}`)).toEqual([
    'a-0 0.5',
    'red 1',
    'a-0 1',
    'stone 1',
  ]);
});

test("a floor rectangle with no tile has the scene's floor", async () => {
  const step = objects('floor', rectangle([3, 1, 1, 1], '', properties({ height: 0.1 })));
  const scene = await around({ map: 'level.tmx', floor: 'red' }, WALLS + PLAYER + step);
  expect([nameOf(scene, cell(scene, 3, 1).floor), cell(scene, 3, 1).height]).toEqual(['red', 0.1]);
});

test.each([
  ['no other has its role', layer('ceiling', spot(3), HIDDEN)],
  ['the visible one is empty', layer('ceiling', spot(3), HIDDEN) + layer('roof', spot('.'))],
  [
    'the visible one has only shapes',
    layer('ceiling', spot(3), HIDDEN) + objects('roof', rectangle([3, 1, 1, 1])),
  ],
  ['the other is hidden twice', group('roof', layer('new', spot(3)) + layer('old', spot(4), HIDDEN), HIDDEN)],
])('a hidden layer counts where %s', async (_, body) => {
  const scene = await open(ROOM + body);
  expect(nameOf(scene, cell(scene, 3, 1).ceiling)).toBe('a-2');
  expect(scene.warnings).toEqual([]);
});

test('a hidden layer counts where the scene names it', async () => {
  const scene = await around(
    { map: { tiled: 'level.tmx', walls: 'secret' } },
    ROOM + layer('secret', spot(3), HIDDEN),
  );
  expect(nameOf(scene, cell(scene, 3, 1).wall.north)).toBe('a-2');
});

test('a group that is no storey gives its layers its role, and two storeys are told of', async () => {
  const scene = await open(group('Floor', layer('base', spot(2))) + WALLS + PLAYER);
  expect(nameOf(scene, cell(scene, 3, 1).floor)).toBe('a-1');
  const { warnings } = await open(group('Floor 1', ROOM) + group('2nd floor', WALLS));
  expect(warnings).toEqual([expect.stringContaining('"Floor 1", "2nd floor" are drawn as one')]);
});

const GOBLIN = { tiles: '<tile id="3" type="goblin"/><tile id="2" type="player"/>' };
test.each([
  ['a goblin alone', objects('Spawns', tileObject(4, 3, 1)), undefined, 1],
  ["a goblin's tile alone", layer('Spawns', spot(4)), undefined, 1],
  ["a goblin's point alone", objects('Spawns', point('goblin', 3.5, 1.5)), undefined, 0],
  ['a point alone', objects('Spawn', point('entry', 3.5, 1.5)), 3.5, 0],
  ['a hero alone', objects('Player', tileObject(1, 3, 1, 'name="hero"')), 3.5, 0],
  [
    'hidden objects beside visible ones',
    objects('objects', point('player', 3.5, 1.5), HIDDEN) + layer('items', spot(1)),
    3.5,
    1,
  ],
  ['a player among goblins', layer('Spawns', '..... .443. ..... .....'), 3.5, 2],
  [
    'a hidden old player',
    objects('old', point('player', 1.5, 1.5), HIDDEN) + objects('new', point('start', 3.5, 1.5)),
    3.5,
    0,
  ],
  [
    'a hidden player and a spawn',
    objects('a', point('spawn', 1.5, 1.5)) + objects('b', point('player', 3.5, 1.5), HIDDEN),
    3.5,
    0,
  ],
])('the start, with %s', async (_, body, x, sprites) => {
  const scene = await open(FLOOR + WALLS + body, GOBLIN);
  expect(scene.guessedStart ? undefined : scene.player.x).toBe(x);
  expect(scene.sprites ?? []).toHaveLength(sprites);
});

const IMAGE_LAYER = '<imagelayer name="L"><image source="a.png"/></imagelayer>';
test.each([
  [
    objects('L', rectangle([3, 1, 1, 1])),
    /^rectangle 5 of layer "L" is left out, since a shape .* gridcast: /,
  ],
  [
    group('Things', objects('L', point('exit', 3, 1).repeat(7))),
    /^point "exit" and 6 more of layer "Things\/L" are/,
  ],
  [objects('L', rectangle([3, 1, 1, 1], '', '<text>Hi</text>')), /^text 5 of layer "L" .* no text/],
  [layer('L', spot(3)), /^layer "L" is left out, since its name/],
  [IMAGE_LAYER, /^layer "L" is left out, since .* image layers; hide it/],
  [group('walls', objects('L', rectangle([3, 1, 1, 1]))), /no tile or texture .* property wall/],
  [group('walls', objects('L', tileObject(1, 7, 1))), /the map ends there/],
  [group('doors', objects('L', point('exit', 3, 1))).replace('doors', 'door triggers'), /a shape/],
  [objects('L', tileObject(4, 3, 1, 'name="spawn" rotation="90"')), /rotation of 90°.*; set it to 0/],
])('what is left out is named, until its layer is ignored or hidden: %#', async (body, pattern) => {
  const { leftOut, warnings } = await open(ROOM + body);
  expect(leftOut).toEqual([expect.stringMatching(pattern)]);
  expect(warnings).toEqual(leftOut);
  const ignored = body.replace(/name="L"[^>]*>/, `$&${properties({ gridcast: 'ignore' })}`);
  for (const scene of [
    await open(ROOM + ignored),
    await open(ROOM + body.replace('name="L"', `$& ${HIDDEN}`)),
    await around({ map: { tiled: 'level.tmx', layers: { L: 'ignore' } } }, ROOM + body),
  ])
    expect([scene.leftOut, scene.warnings]).toEqual([[], []]);
});

test('spawn tiles, of which any may be the player, are named as left out', async () => {
  const { leftOut } = await open(FLOOR + WALLS + layer('Spawns', '..... ..12. ..... .....'));
  expect(leftOut).toEqual([
    expect.stringMatching(/"Spawns" is left out, since it has 2 tiles.* class "player"/),
  ]);
});

test.each([
  [properties({ gridcast: 'sprites' }), ''],
  ['', properties({ gridcast: 'ignore' })],
])('a layer of sprites may keep its triggers: %#', async (ofLayer, ofObject) => {
  const scene = await open(
    ROOM + objects('mixed', ofLayer + tileObject(4, 3, 1) + point('exit', 1, 1, ofObject)),
  );
  expect([scene.leftOut, scene.sprites?.length]).toEqual([[], 1]);
});

test('a tile that a sheet no longer has is refused, and the sheet is among the inputs', async () => {
  const error = await failure(open(layer('walls', ring(3)), {}, { 'a.png': sheet(2, 1) }));
  expectFaults(error, worded('unknown-tile', 'tile 3'));
  expect(error.inputs).toContainEqual(expect.stringMatching(/a\.png$/));
});

test("a tile's own image decides its size", async () => {
  const set =
    '<tileset firstgid="9" name="b"><tile id="0"><image source="b.png" width="8" height="8"/></tile></tileset>';
  const { sprites } = await open(set + ROOM + layer('items', spot(9)), {}, { 'b.png': sheet(1, 2) });
  expect(sprites).toMatchObject([{ width: 1, height: 2 }]);
});

test.each([WALLS, WALLS + WALLS])('a damaged XPM keeps its line: %#', (body) => {
  const xpm = `/* XPM */\nstatic char *a[] = {\n"8 8 1 1",\n"a c red",\n${'"aaaaaaaa",\n'.repeat(7)}"aaaaaaa?"};`;
  return expectSceneFaults(
    open(body + PLAYER, {}, { 'a.png': xpm }),
    fault('damaged-image', /:3:\d+: /, '"a.png"', 'line 12'),
  );
});

const classOf = (name, members, useAs?) => ({
  type: 'class',
  name,
  useAs,
  members: Object.entries(members).map(([name, value]) => ({
    name,
    ...(typeof value === 'object' ? value : { value }),
  })),
});
const project = (...propertyTypes) => JSON.stringify({ propertyTypes });
const LOW = { tiles: '<tile id="0" type="Low"/>' };
const low = (height) => project(classOf('Low', { height }, ['tile']));

test.each([
  ['beside the map', { 'maps/game.tiled-project': low(0.25) }, 0.25],
  ['above the map', { 'game.tiled-project': low(0.25) }, 0.25],
  ['that is nearest', { 'game.tiled-project': low(0.5), 'maps/game.tiled-project': low(0.25) }, 0.25],
  ['of the same name', { 'a.tiled-project': low(0.5), 'level.tiled-project': low(0.25) }, 0.25],
  [
    'that lists its folder',
    { 'a.tiled-project': low(0.5), 'b.tiled-project': low(0.25).replace('{', '{"folders":["maps"],') },
    0.25,
  ],
  ['not outside the repository', { 'game.tiled-project': low(0.25), 'maps/.git': '' }, 1],
  ['not for another use', { 'game.tiled-project': low(0.25).replace('"tile"', '"layer"') }, 1],
  [
    'with object types in XML',
    {
      'game.tiled-project': '{"objectTypesFile":"t.xml"}',
      't.xml':
        '<objecttypes><objecttype name="Low"><property name="height" type="float" default="0.25"/></objecttype></objecttypes>',
    },
    0.25,
  ],
  [
    'with object types in JSON',
    {
      'game.tiled-project': '{"objectTypesFile":"t.json"}',
      't.json': '[{"name":"Low","properties":[{"name":"height","value":0.25}]}]',
    },
    0.25,
  ],
])('defaults come from the project %s', async (_, files, height) => {
  const file = write({ 'maps/level.tmx': tmx(ROOM, LOW), 'maps/a.png': ART['a.png'], ...files });
  expect(cell(await loadScene(file), 0, 0).height).toBe(height);
});

test('projects that disagree are refused, until the map names its own', async () => {
  const files = { 'a.tiled-project': low(0.5), 'b.tiled-project': low(0.25) };
  await expectSceneFaults(
    open(ROOM, LOW, files),
    worded('ambiguous-level', '"Low"', '"a.tiled-project"', 'gridcast.project'),
  );
  const scene = await open(properties({ 'gridcast.project': 'b.tiled-project' }) + ROOM, LOW, files);
  expect(cell(scene, 0, 0).height).toBe(0.25);
  expect(scene.inputs).toContain(join(dirname(scene.file as string), 'b.tiled-project'));
});

test('a damaged project stops only a map that has classes', async () => {
  const files = { 'game.tiled-project': '{ "propertyTypes": [' };
  await expectSceneFaults(open(ROOM, LOW, files), worded('syntax-error', 'game.tiled-project:1:'));
  expect((await open(ROOM, {}, files)).warnings).toEqual([]);
});

test('maps, layers, objects and properties have classes, and their own values win', async () => {
  const inner = (propertyType, value = {}) => ({ type: 'class', propertyType, value });
  const classes = project(
    classOf('Cave', { wallHeight: 2, sideShade: 0.5 }),
    classOf('Lid', { gridcast: 'ceiling' }),
    classOf('Glow', { radius: 3, intensity: 2, color: '', flicker: true, self: inner('Glow') }),
    classOf('Dim', { radius: 0 }),
    classOf('Lamp', { light: inner('Glow', { radius: 4 }), z: 0.25, height: 0, width: 0 }),
  );
  const light = (name, members) =>
    `<properties><property name="light" type="class" propertytype="${name}">${properties(members)}</property></properties>`;
  const lamps =
    tileObject(4, 3, 1) +
    point('', 2, 2, light('Glow', { intensity: 1 })) +
    point('', 2, 2, light('Dim', {}));
  const body = properties({ sideShade: 1 }) + ROOM + layer('x', spot(3), 'class="Lid"') + objects('y', lamps);
  const scene = await open(
    body,
    { map: 'class="Cave"', tiles: '<tile id="3" class="Lamp"/>' },
    { 'game.tiled-project': classes },
  );
  expect(scene).toMatchObject({ wallHeight: 2, sideShade: 1, sprites: [{ z: 0.25, height: 1, width: 1 }] });
  expect(scene.lights?.map(({ radius, brightness }) => [radius, brightness[0]])).toEqual([
    [4, 2],
    [3, 1],
    [5, 1],
  ]);
  expect(nameOf(scene, cell(scene, 3, 1).ceiling)).toBe('a-2');
});

test('classes that multiply are refused', () => {
  const holder = (depth) => ({ type: 'class', propertyType: `c${depth + 1}`, value: {} });
  const classes = Array.from({ length: 25 }, (_, depth) =>
    classOf(`c${depth}`, { a: holder(depth), b: holder(depth) }),
  );
  const files = { 'game.tiled-project': project(...classes) };
  return expectSceneFaults(open(ROOM, { map: 'class="c0"' }, files), worded('over-limit', 10000, 'members'));
});

test.each([
  ['floor', 2],
  ['ceiling', 10],
  ['wall', 1],
  ['height', 'tall'],
  ['light', 3],
  ['light.flicker', 2],
  ['light.flicker', 0.5],
  ['panel.slide', 'up'],
  ['reflect', 1],
  ['exposure', 2],
  ['sprite', 'goblin.tscn'],
  ['panel', 'shop'],
  ['camera', 'follow'],
  ['camera.zoom', 2],
  ['fog', 0.5],
  ['ambient', 'cave.ogg'],
  ['ambient', 50],
  ['background', 'hills.png'],
  ['angle', 'north'],
  ['z', 'top'],
  ['glow', 2],
])("a game's own %s=%s is left to it, wherever it is", async (name, value) => {
  const load = (own) =>
    open(
      own + FLOOR + WALLS + objects('things', tileObject(4, 3, 1, '', own) + point('player', 1.5, 2.5, own)),
      { tiles: `<tile id="0">${own}</tile>` },
    );
  const content = ({ file, inputs, notes, ...rest }) => rest;
  const scene = await load(properties({ [name]: value }));
  expect(content(scene as never)).toEqual(content((await load('')) as never));
  expect(scene.notes).toContainEqual(expect.stringContaining(`"${name}" is ignored`));
});

test('after the prefix gridcast., the keys that games have too are ours', async () => {
  const tile = { 'gridcast.reflect': 0.5, light: true, 'gridcast.light.flicker': 0.25 };
  const floor = FLOOR.replace('<data', `${properties(tile)}<data`);
  const scene = await open(properties({ 'gridcast.occlusion': 0.75 }) + floor + WALLS + PLAYER);
  expect([scene.occlusion, cell(scene, 1, 1).reflect, scene.lights[0].flicker]).toEqual([0.75, 0.5, 0.25]);
});

test('a slip in a property is still refused, and an unknown texture is told of', async () => {
  for (const slip of [
    { floor: 'brikcs' },
    { floor: 'gone.png' },
    { ambient: '0,5' },
    { 'camera.fow': 70 },
    { 'fog.end': 'far' },
    { sideShade: 75 },
  ])
    await failure(open(properties(slip) + ROOM));
  const { warnings } = await open(properties({ floor: 'basement' }) + ROOM);
  expect(warnings).toEqual([expect.stringMatching(/"floor" is ignored.*"basement"/)]);
});

test.each([
  ['a closed room', '1...1'],
  ['a room with a doorway', '1....'],
])('a guessed eye stands in %s, not in the field around it', async (_, middle) => {
  const rows = ['11111', '1...1', '1...1', '1...1', middle, '11111', ...Array(8).fill('')].map((row) =>
    row.padEnd(14, '.'),
  );
  const field = layer('floor', rows.join(' ').replace(/\S/g, '2'));
  const { player } = await open(field + layer('walls', rows.join(' ')), { width: 14, height: 14 });
  expect(player).toMatchObject({ x: 2.5, y: 2.5 });
});

test('a start is announced only where it is used', async () => {
  const [room, pose] = [FLOOR + WALLS, { x: 1.5, y: 1.5 }];
  const twoStarts = room + objects('a', point('player', 2, 2).repeat(2));
  for (const scene of [
    await open(room, {}, {}, { pose }),
    await open(twoStarts, {}, {}, { pose }),
    await around({ map: { tiled: 'level.tmx' } }, room, { pose }),
    await around({ map: { tiled: 'level.tmx' }, player: pose }, room),
    await around({ map: 'level.tmx', shots: { a: { player: pose } } }, room, { shot: 'a' }),
  ])
    expect(scene).toMatchObject({ warnings: [], guessedStart: false, player: pose });
  const turned = await open(room, {}, {}, { pose: { angle: 90 } });
  expect(turned).toMatchObject({ warnings: [expect.stringContaining('marks no start')], guessedStart: true });
  expect((await open(twoStarts)).warnings).toEqual([expect.stringContaining('several things')]);
});
