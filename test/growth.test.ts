// Work that must not grow with the job. It is counted, since times vary from run to run.

import { beforeEach, expect, test, vi } from 'vitest';
import { compare, createScene, loadScene } from '../src/api/index.ts';
import { renderStills } from '../src/commands/render.ts';
import { loadWorlds, worldMaker } from '../src/datasets/episodes/worlds.ts';
import { readSceneFile } from '../src/loading/read.ts';
import { Renderer } from '../src/render/renderer.ts';
import { parseYaml } from '../src/scene/text/yaml.ts';
import { eyeProblem } from '../src/scene/view/eye.ts';
import { resolveState } from '../src/scene/view/view.ts';
import { refuseBadPoses } from '../src/sequence/poses/source.ts';
import { poseSourceOf } from '../src/sequence/poses.ts';
import { Draft } from '../src/tools/review/change.ts';
import { excerptOf } from '../src/tools/review/excerpt.ts';
import { readRecord, writeRecord } from '../src/tools/review/record.ts';
import { COUNT_WORKERS, ROOM, sandbox, until } from './cli/sandbox.ts';
import { expectRefusal, fault } from './faults.ts';

vi.mock('../src/loading/read.ts', { spy: true });
vi.mock('../src/scene/view/eye.ts', { spy: true });
vi.mock('../src/tools/review/excerpt.ts', { spy: true });
vi.mock('../src/scene/text/yaml.ts', { spy: true });
beforeEach(() => {
  vi.clearAllMocks();
});

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const HOST = { guard: (work) => work(), say() {}, warn() {}, fail: expect.unreachable };

// Options that change the view give the scene's own view a load of its own.
test.each([
  [{}, 1],
  [{ fov: 50 }, 2],
])('all the shots of a scene share one load and one level, with %o', async (view, loads) => {
  const shots = Object.fromEntries(times(20, (angle) => [`shot${angle}`, { player: { angle } }]));
  const box = sandbox({ 'room.json': { ...ROOM, shots } });
  const draw = vi.spyOn(Renderer.prototype, 'draw');
  await renderStills(
    [box.path('room.json')],
    { ...view, allShots: true, output: box.path('all'), jobs: 1 },
    HOST,
  );
  expect(box.list('all')).toHaveLength(21);
  expect(readSceneFile).toHaveBeenCalledTimes(loads);
  expect(new Set(draw.mock.calls.map(([scene]) => scene)).size).toBe(loads);
});

test.each([
  ['on the spot', undefined, 1],
  ['around a point', { x: 2.5, y: 3 }, 50],
])('a turn %s is checked once at each of its positions', async (_, around, positions) => {
  const scene = await createScene(ROOM);
  const turn = poseSourceOf(scene, { kind: 'turntable', frames: 50, around });
  eyeProblem.mockClear();
  refuseBadPoses(scene, turn, times(50, Number));
  expect(eyeProblem).toHaveBeenCalledTimes(positions);
});

test('a review undoes its changes once for all the shots', async () => {
  const finish = vi.spyOn(Draft.prototype, 'finish');
  const scenesMade = async (count) => {
    const shots = Object.fromEntries(times(count, (angle) => [`shot${angle}`, { player: { angle } }]));
    const edited = { ...ROOM, shots, floor: 'grass', fog: { end: 9 }, sky: 'day' };
    finish.mockClear();
    const { changes } = await compare(await createScene({ ...ROOM, shots }), await createScene(edited));
    expect(changes).toHaveLength(3);
    return finish.mock.calls.length;
  };
  expect(await scenesMade(12)).toBe(await scenesMade(1));
});

test.each([
  ['sprites', { sprites: times(10_000, (n) => ({ texture: 'urn', x: n % 100, y: Math.floor(n / 100) })) }],
  [
    'tiles',
    {
      map: times(100, (j) => times(100, (i) => `${i} ${j}`)),
      tiles: Object.fromEntries(times(10_000, (n) => [`${n % 100} ${Math.floor(n / 100)}`, {}])),
    },
  ],
])("a golden's record copies no area whose %s could never fit", async (_, parts) => {
  const map = times(100, () => '.'.repeat(100));
  const scene = await createScene({ ...ROOM, map, tiles: {}, player: { x: 50.5, y: 50.5 }, ...parts });
  const { area } = readRecord(new TextDecoder().decode(writeRecord(scene, resolveState(scene))));
  expect(area.width).toBe(17);
  expect(excerptOf).toHaveBeenCalledTimes(1);
});

test('episodes are collected with no incremental marking, which would keep old worlds', () => {
  const box = sandbox({ 'maze.json': { map: { maze: { width: 401, height: 401 } } } });
  box.preload(`const { constants, PerformanceObserver } = require('node:perf_hooks');
    const names = { [constants.NODE_PERFORMANCE_GC_MAJOR]: 'full ', [constants.NODE_PERFORMANCE_GC_INCREMENTAL]: 'incremental ' };
    new PerformanceObserver((list) => {
      for (const { detail } of list.getEntries()) require('node:fs').appendFileSync('collections', names[detail.kind] ?? '');
    }).observe({ entryTypes: ['gc'] });`);
  expect(box.run('episodes maze.json -o set --count 100 --steps 1 --size 8x8 --jobs 1').status).toBe(0);
  expect(String(box.read('collections'))).toMatch(/^(full )+$/);
});

test('a scene is parsed once for all its seeds, and again when it is edited', async () => {
  const box = sandbox({ 'maze.yaml': 'map: { maze: { width: 9, height: 9 } }' });
  const load = (seed) => loadScene(box.path('maze.yaml'), { seed });
  expect((await load(1)).grid).not.toEqual((await load(2)).grid);
  expect(parseYaml).toHaveBeenCalledTimes(1);
  box.write('maze.yaml', 'map: { maze: { width: 9, height: 9, height: 9 } }');
  for (const seed of [1, 2]) await expectRefusal(load(seed), fault('duplicate-key', 'maze.yaml:1:37'));
});

test('a file that forty scenes extend is parsed once, and so is each scene', async () => {
  const levels = times(40, (seed) => [
    `${seed}.yaml`,
    `extends: common.yaml\nmap: { maze: { width: 5, height: 5, seed: ${seed} } }`,
  ]);
  const box = sandbox({ 'common.yaml': 'camera: { width: 8, height: 8 }', ...Object.fromEntries(levels) });
  await renderStills([box.path('.')], { output: box.path('out'), jobs: 1 }, HOST);
  expect(box.list('out')).toHaveLength(40);
  expect(parseYaml).toHaveBeenCalledTimes(41);
});

test("worlds share the patterns that they have in common, and those of a world's seed are not kept", async () => {
  const box = sandbox({ 'room.json': { ...ROOM, floor: { pattern: 'planks', seed: 'scene' } } });
  const worldOf = worldMaker(await loadWorlds(box.path('room.json'), { seed: 1 }));
  const worlds = [await worldOf(2), await worldOf(2)];
  const copiesOf = (name) =>
    new Set(worlds.map(({ textures }) => textures.find((each) => each.name === name).picture.bitmap)).size;
  expect([copiesOf('bricks'), copiesOf('planks')]).toEqual([1, 2]);
});

test('a long set of episodes has all its workers from the start, and none takes over later', async () => {
  const box = sandbox({ 'maze.json': { map: { maze: { width: 5, height: 5 } } } });
  box.preload(COUNT_WORKERS);
  box.start('episodes maze.json -o set --count 1000000 --steps 1 --size 8x8 --jobs 2');
  await until(() => expect(String(box.read('workers'))).toBe('..'));
  // The main thread's store would be full after some 50,000 of these.
  expect(box.list('set').length).toBeLessThan(5000);
});
