import { rmSync } from 'node:fs';
import { describeFailures, testScenes } from 'gridcast';
import { expect, test } from 'vitest';
import { expectFaults, expectRefusal, fault, worded } from '../faults.ts';
import { expectFailure, foreignPng, ROOM, sandbox } from './sandbox.ts';

/** Two cells and a door between them, and a walled-up cell with an urn. The eye sees only the west wall. */
const CELLS = {
  map: ['#######', '#.D.#.#', '#######'],
  tiles: { D: { panel: { texture: 'door' } } },
  floor: 'cobbles',
  sprites: [
    { texture: 'barrel', x: 3.5, y: 1.5, height: 0.4 },
    { texture: 'urn', x: 5.5, y: 1.5 },
  ],
  player: { x: 1.5, y: 1.5, angle: 180 },
  camera: { width: 32, height: 20 },
};
const json = ({ stdout }) => JSON.parse(stdout);
/** Each shot has a line of its own. */
const yamlOf = (data, indent = '') =>
  Object.entries(data)
    .map(
      ([key, value]) =>
        `${indent}${key}:${key === 'shots' ? `\n${yamlOf(value, '  ')}` : ` ${JSON.stringify(value)}\n`}`,
    )
    .join('');
const measure = (box, options) =>
  testScenes({ scenes: box.path('scenes'), snapshots: box.path('snapshots'), coverage: true, ...options });

test('the parts are those that a walker could see, and only a golden that matches covers them', async () => {
  const box = sandbox({ 'scenes/cells.json': CELLS });
  expect((await measure(box)).coverage).toMatchObject({ covered: 0, total: 13 });
  const [scene] = (await measure(box, { update: true })).coverage.scenes;
  // Three floors and eight walls.
  expect(scene).toMatchObject({
    surfaces: { covered: 1, total: 11 },
    sprites: { covered: 0, total: 1 },
    doors: { covered: 0, total: 1 },
  });
  expect(scene.unseen).toHaveLength(12);
  expect(scene.unseen).not.toContainEqual(expect.objectContaining({ cell: [0, 1] }));
  expect(Object.keys(scene.shots).length).toBeLessThanOrEqual(4);
  box.write('scenes/cells.json', { ...CELLS, sideShade: 0.5 });
  expect((await measure(box)).coverage.covered).toBe(0);
});

test('fog hides a part from a golden, and a door that shuts later counts', async () => {
  const panel = {
    texture: 'door',
    open: [
      { time: 0, open: 1 },
      { time: 2, open: 0 },
    ],
  };
  const hall = {
    ...CELLS,
    map: ['########', '#.D....#', '########'],
    tiles: { D: { panel } },
    player: { x: 1.5, y: 1.5 },
  };
  const box = sandbox({ 'scenes/clear.json': hall, 'scenes/foggy.json': { ...hall, fog: { end: 3 } } });
  const { scenes } = (await measure(box, { update: true })).coverage;
  expect(scenes.map(({ unseen }) => unseen.some(({ cell }) => cell?.[0] === 7))).toEqual([false, true]);
  expect(scenes[0].doors).toEqual({ covered: 0, total: 1 });
});

test.each([
  [1, 'yaml', {}],
  [2, 'json', { fog: { end: 2 }, player: { z: 0.3, pitch: 10 } }],
  [
    3,
    'yaml',
    {
      wallHeight: 4,
      shots: { 'Around-1-1': {} },
      camera: { width: 4, height: 4, verticalFov: 5, samples: 2 },
    },
  ],
  [4, 'json', { shots: { back: { player: { angle: 180 } } } }],
  [5, 'yaml', { extends: '../common.json' }],
  [6, 'yaml', { extends: '../common.json', shots: { left: { player: { angle: 90 } } } }],
])('in maze %d, pasting the printed shots into the %s and updating covers all', (seed, syntax, keys) => {
  const file = `scenes/maze.${syntax}`;
  const level = {
    map: { maze: { width: 11, height: 9, rooms: 1, roomSize: 3, loops: 0.2, seed } },
    floor: 'cobbles',
    ceiling: 'planks',
    sprites: [{ texture: 'urn', x: 9.5, y: 7.5, height: 0.3 }],
    camera: { width: 32, height: 20 },
    ...keys,
  };
  const text = syntax === 'json' ? JSON.stringify(level, null, 1) : yamlOf(level);
  const box = sandbox({ [file]: text, 'common.json': { shots: { back: { player: { angle: 180 } } } } });
  const first = box.run('test --update --coverage 100');
  expect(first.status).toBe(1);
  const [, shots] = /--update:\n(.*\n)\d goldens? now/s.exec(first.stdout.toString());
  const place = 'shots' in level ? /shots"?:.*\n/ : /^(\{\n)?/;
  box.write(file, text.replace(place, `$&${shots}`));
  const second = box.run('test --update --coverage 100');
  expect([second.status, second.stdout.toString()]).toEqual([0, expect.stringContaining('coverage: 100%')]);
  // There are about 50 places to stand.
  expect(box.list('snapshots/maze').length).toBeLessThan(keys.fog || keys.wallHeight ? 40 : 16);
});

test('a missed percentage fails the command, the API and every report', async () => {
  const box = sandbox({ 'scenes/a&b.json': CELLS });
  const result = box.run(
    'test --update --coverage 7.7% --json --report r.html --junit r.xml --markdown r.md',
  );
  expect([result.status, json(result)]).toMatchObject([1, { passed: false, coverage: { minimum: 7.7 } }]);
  expect(json(result).coverage).toEqual(
    JSON.parse(JSON.stringify(json(box.run('test --coverage 7.7 --json')).coverage)),
  );
  const summary = 'coverage: 7.69% (1 of 13 parts), under the 7.7% asked for';
  const [html, junit, markdown] = ['r.html', 'r.xml', 'r.md'].map((file) => box.read(file).toString());
  for (const report of [html, junit, markdown])
    for (const words of [summary, 'around-']) expect(report).toContain(words);
  expect(html).toMatch(/"error">failed.*a&amp;b.*texture barrel.*<img alt="A map/s);
  expect(junit).toContain('tests="2" failures="1"');
  expect(markdown).toContain('test failed');
  expect(describeFailures(await measure(box, { coverage: 7.7 }))).toBe(summary);
  expect(describeFailures(await measure(box, { coverage: 7.6 }))).toBe('');
  await expectRefusal(measure(box, { coverage: 101 }), fault('bad-value', 'coverage', 0, 100));
});

test('the word after --coverage is a percentage or a scene', () => {
  const box = sandbox({ 'scenes/room.json': ROOM, 'levels/cells.json': CELLS });
  const { passed, coverage } = json(box.run('test --coverage levels --update --json'));
  expect([passed, coverage.total]).toEqual([true, 13]);
  expectFailure(box.run('test --coverage 101'), worded('bad-value', '"101"', 0, 100));
  for (const word of ['ninety', '9,5'])
    expectFailure(box.run(`test --coverage ${word}`), fault('bad-value', word, 0, 100));
});

test('a scene that cannot be measured is told of, and meets no percentage', async () => {
  const box = sandbox({ 'scenes/above.json': { ...ROOM, player: { x: -1, y: -1, z: 3 } } });
  expect(await measure(box, { update: true, coverage: 1 })).toMatchObject({
    coverage: { passed: false },
    warnings: [expect.stringMatching(/above\.json: .*walk nowhere/)],
  });
  rmSync(box.path('scenes/above.json'));
  box.write('scenes/vast.json', { map: { maze: { width: 301, height: 301 } } });
  expectFaults(
    describeFailures(await measure(box, { update: true })),
    worded('over-limit', 'vast.json', '32,768'),
  );
});

test('a level with no place for shots is to be imported first', () => {
  const cub = `${['NO', 'SO', 'WE', 'EA'].map((side) => `${side} wall.png\n`).join('')}F 9,9,9\nC 1,1,1\n\n1111\n1N01\n1111\n`;
  const box = sandbox({ 'level.cub': cub, 'wall.png': foreignPng(), 'room.json': ROOM });
  const { coverage } = json(box.run('test level.cub room.json --coverage --json'));
  expect(coverage.scenes.map(({ needsImport }) => needsImport)).toEqual([true, undefined]);
  expect(box.run('test level.cub --coverage').stdout.toString()).toContain('gridcast import');
});
