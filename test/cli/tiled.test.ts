// Tiled maps, held against the pixels of native scenes that say the same.

import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { createScene, loadScene, render } from '../../src/api/index.ts';
import { fault, worded } from '../faults.ts';
import { expectFailure, foreignPng, sandbox, until } from './sandbox.ts';

const strip = new PNG({ width: 2, height: 1 });
strip.data.set([10, 0, 0, 255, 20, 0, 0, 255]);
const ART = {
  'art/100.png': foreignPng(100),
  'art/200.png': foreignPng(200),
  'art/strip.png': PNG.sync.write(strip),
};
const ROWS = ['#####', '#...#', '#####'];
const gidsOf = (rows, gid = 1) => [...rows.join('')].map((symbol) => (symbol === '#' ? gid : 0));
const PLAYER = { x: 1.5, y: 1.5 };
const VIEW = { camera: { width: 48, height: 30 } };

/** One image a tile, with gaps in the ids. */
const tsx = (first = '100.png', more = '') => `<tileset name="set" tilecount="4" columns="0" ${more}>
<tile id="0"><image source="${first}"/></tile>
<tile id="3"><image source="200.png"/>
  <animation><frame tileid="3" duration="100"/><frame tileid="0" duration="300"/></animation></tile>
<tile id="5" x="1" y="0" width="1" height="1"><image source="strip.png" width="2" height="1"/></tile>
<tile id="6"><image source="strip.png"/></tile></tileset>`;
const frames = [
  { tileid: 3, duration: 100 },
  { tileid: 0, duration: 300 },
];
const TSJ = {
  type: 'tileset',
  name: 'set',
  tiles: [
    { id: 0, image: '100.png' },
    { id: 3, image: '200.png', animation: frames },
    { id: 5, image: 'strip.png', imagewidth: 2, imageheight: 1, x: 1, y: 0, width: 1, height: 1 },
  ],
};
const layer = (name, gids) =>
  `<layer name="${name}" width="5" height="3"><data encoding="csv">${gids}</data></layer>`;
const tmx = ({ source = 'art/set.tsx', gid = 1, body = '' } = {}) =>
  `<map width="5" height="3" tilewidth="8" tileheight="8"><tileset firstgid="1" source="${source}"/>
${layer('walls', gidsOf(ROWS, gid))}<objectgroup><object name="player" x="12" y="12"/></objectgroup>${body}</map>`;
const tmj = ({ source = 'art/set.tsx', gid = 1, rows = ROWS, ...more } = {}) => {
  const size = { width: rows[0].length, height: rows.length };
  const layers = [{ type: 'tilelayer', name: 'walls', ...size, data: gidsOf(rows, gid) }];
  return { ...size, tilewidth: 8, tileheight: 8, tilesets: [{ firstgid: 1, source }], layers, ...more };
};
const properties = (all) =>
  `<properties>${Object.entries(all)
    .map(([name, value]) => `<property name="${name}" value="${value}"/>`)
    .join('')}</properties>`;
const objects = (name, body) => `<objectgroup name="${name}">${body}</objectgroup>`;
const project = (files) => sandbox({ ...ART, 'art/set.tsx': tsx(), 'art/set.tsj': TSJ, ...files });
/** The red of the wall straight ahead to the east, before its side shade. */
const middleRed = ({ width, height, data }) => data[4 * ((height / 2) * width + width / 2)] / 0.75;

/** The level must show what the plain room does with these changes, and not what it does without. */
async function expectLike(files, { tiles, ...changes }) {
  const box = project(files);
  const native = async (more, legend) => {
    const data = {
      map: ROWS,
      player: PLAYER,
      tiles: { '#': { wall: 'art/100.png' }, '.': {}, ...legend },
      ...more,
    };
    return render(await createScene(data, { folder: box.path('.') }), VIEW).data;
  };
  const { data } = render(await loadScene(box.path(Object.keys(files)[0])), VIEW);
  expect(Buffer.compare(data, await native(changes, tiles))).toBe(0);
  expect(Buffer.compare(data, await native())).not.toBe(0);
}

test.each([
  ['level.tmx', 'art/set.tsx', tmx],
  ['level.tmx', 'art/set.tsj', tmx],
  ['level.tmj', 'art/set.tsx', tmj],
  ['level.tmj', 'art/set.tsj', tmj],
])('%s takes whole images, parts of them and animations from %s', async (name, source, write) => {
  const reds = async (gid, times) => {
    const scene = await loadScene(project({ [name]: write({ source, gid }) }).path(name));
    return times.map((time) => middleRed(render(scene, { ...VIEW, time, pose: { angle: 0 } })));
  };
  expect(await reds(1, [0])).toEqual([100]);
  expect(await reds(6, [0])).toEqual([20]);
  expect(await reds(4, [0, 0.09, 0.11, 0.39, 0.41])).toEqual([200, 200, 100, 100, 200]);
});

test('a door takes its properties, and lies along its rectangle', () => {
  const keys = properties({ 'panel.open': 0.4, 'panel.texture.file': 'art/200.png' });
  const body = objects('doors', `<object x="19" y="8" width="2" height="8">${keys}</object>`);
  const panel = { texture: 'art/200.png', open: 0.4, along: 'y' };
  return expectLike(
    { 'level.tmx': tmx({ body }) },
    { map: ['#####', '#.D.#', '#####'], tiles: { D: { panel } } },
  );
});

test('a point with a class property is a light', () => {
  const light = `<property name="light" type="class">${properties({ color: '#ff804020', radius: 2 })}</property>`;
  const body = objects('lamps', `<object x="28" y="12"><properties>${light}</properties><point/></object>`);
  return expectLike(
    { 'level.tmx': tmx({ body }) },
    { lights: [{ x: 3.5, y: 1.5, color: '#804020', radius: 2 }] },
  );
});

test('a list property is a list', () => {
  const items = '<item type="float" value="0.25"/><item type="int" value="0"/>';
  const keys = `<properties><property name="light.offset" type="list">${items}</property></properties>`;
  const body = objects('floor', `<object gid="1" x="24" y="16" width="8" height="8">${keys}</object>`);
  const tiles = { L: { floor: 'art/100.png', light: { offset: [0.25, 0] } } };
  return expectLike({ 'level.tmx': tmx({ body }) }, { map: ['#####', '#..L#', '#####'], tiles });
});

test("a map's properties are the scene's keys, with files relative to the map", () => {
  const level = tmj({
    backgroundcolor: '#ff102030',
    properties: [
      { name: 'fog', type: 'class', value: { end: 6, color: '' } },
      { name: 'wallHeight', type: 'float', value: 1.5 },
      { name: 'floor.file', type: 'file', value: 'art/200.png' },
      { name: 'music', type: 'file', value: 'missing.ogg' },
    ],
  });
  level.layers.push({ type: 'objectgroup', objects: [{ type: 'Player', x: 12, y: 12 }] });
  return expectLike(
    { 'level.tmj': level },
    { background: '#102030', fog: { end: 6 }, wallHeight: 1.5, floor: 'art/200.png' },
  );
});

test.each([
  ['an object', objects('items', '<object gid="7" x="24" y="16" width="8" height="8"/>')],
  [
    'a tile in a group of that class',
    `<group class="sprites">${layer('a', gidsOf(['.....', '...#.', '.....'], 7))}</group>`,
  ],
])('the fill mode keeps the proportions of %s', (_, body) => {
  const set = tsx('100.png', 'tilerendersize="grid" fillmode="preserve-aspect-fit"');
  const sprites = [{ texture: 'art/strip.png', x: 3.5, y: 1.5, width: 1, height: 0.5 }];
  return expectLike({ 'level.tmx': tmx({ body }), 'art/set.tsx': set }, { sprites });
});

test('a guessed start looks through a doorway that is on no axis', async () => {
  const rows = ['########', '#...####', '#...####', '#......#', '#####..#', '########'];
  const { player } = await loadScene(project({ 'level.tmj': tmj({ rows }) }).path('level.tmj'));
  expect(player).toMatchObject({ x: 2.5, y: 2.5, angle: 335 });
});

test('test refuses a guessed start, and writes nothing', () => {
  const box = project({ 'level.tmj': tmj() });
  const before = box.digests('.');
  expectFailure(box.run('test level.tmj --update'), worded('no-start', 'level.tmj'));
  expect(box.digests('.')).toEqual(before);
});

test('import gives a scene with a Tiled map a map of its own', async () => {
  const around = { map: 'level.tmx', fog: { end: 5 }, floor: 'art/200.png' };
  const box = project({ 'level.tmx': tmx({ gid: 6 }), 'around.json': around });
  expect(box.run('import around.json -o out/scene.yaml').status).toBe(0);
  const tiles = { '#': { wall: { file: 'art/strip.png', rect: [1, 0, 1, 1] } }, '.': {} };
  const native = await createScene(
    { ...around, map: ROWS, tiles, player: PLAYER },
    { folder: box.path('.') },
  );
  box.write('level.tmx', 'gone');
  const imported = await loadScene(box.path('out/scene.yaml'));
  expect(Buffer.compare(render(imported).data, render(native).data)).toBe(0);
});

test.each(['import level.tmx -o art/set.json --force', 'render level.tmx -o art/100.png'])(
  '%s loses no input',
  (command) => {
    const box = project({ 'level.tmx': tmx({ source: 'art/set.json' }), 'art/set.json': TSJ });
    const before = box.digests('.');
    expectFailure(box.run(command), fault('replaces-input'));
    expect(box.digests('.')).toEqual(before);
  },
);

test('--watch follows a tileset, through a bad edit', async () => {
  const box = project({ 'level.tmx': tmx() });
  const running = box.start('render level.tmx --watch');
  await until(() => expect(running.stderr).toContain('watching'));
  expect(middleRed(box.picture('level.png'))).toBe(100);
  box.write('art/set.tsx', '<tileset');
  await until(() => expect(running.stderr).toContain('set.tsx:1:'));
  box.write('art/set.tsx', tsx('200.png'));
  await until(() => expect(middleRed(box.picture('level.png'))).toBe(200));
});

test('test refuses a map with something left out, until its layer has a role', () => {
  const pillar = '<object id="5" x="24" y="8" width="8" height="8"/>';
  const box = project({ 'level.tmx': tmx({ body: objects('Pillars', pillar) }) });
  expectFailure(box.run('test level.tmx --update'), fault('incomplete-level', 'rectangle 5', '"Pillars"'));
  box.write(
    'level.tmx',
    tmx({ body: objects('Pillars', properties({ gridcast: 'walls', wall: 'stone' }) + pillar) }),
  );
  expect(box.run('test level.tmx --update').status).toBe(0);
});

test('a guessed eye is not announced when --pose moves it', () => {
  const box = project({ 'level.tmj': tmj() });
  expect(box.run('render level.tmj').stderr).toContain('marks no start');
  expect(box.run('render level.tmj --pose 2.5,1.5,0')).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining('start'),
  });
});
