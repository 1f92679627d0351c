// What `test` does after scenes and shots are renamed.

import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectFaults, fault } from '../faults.ts';
import { marked, named } from './old-goldens.ts';
import { ROOM, roomWith, sandbox } from './sandbox.ts';

/** Levels with nothing in common. */
function level(seed, more = {}) {
  const [wall, floor] = ['bricks', 'stone'].map((pattern) => ({ pattern, seed }));
  const map = { maze: { width: 15, height: 15, seed } };
  return { map, tiles: { '#': { wall } }, floor, ceiling: floor, camera: ROOM.camera, ...more };
}

/** Changes every pixel. */
const DIM = { ambient: 0.4 };
const [WEST, NORTH, SOUTH] = [180, 90, 270].map((angle) => ({ player: { angle } }));
const withShots = (shots, more) => ({ ...ROOM, shots, ...more });

/** Accepts the scenes `before`, and puts those `after` in their place. */
function edited(before, after) {
  const box = sandbox({});
  for (const [name, scene] of Object.entries(before)) box.write(`scenes/${name}.json`, scene);
  expect(box.run('test --update').status).toBe(0);
  for (const name of Object.keys(before)) rmSync(box.path(`scenes/${name}.json`));
  for (const [name, scene] of Object.entries(after)) box.write(`scenes/${name}.json`, scene);
  return box;
}

function found(box, scenes = 'scenes') {
  return JSON.parse(box.run(`test ${scenes} --json`).stdout).outcomes.map(
    ({ name, status, renamedFrom, resembles }) =>
      [
        name,
        status,
        renamedFrom && `from ${renamedFrom}`,
        resembles && `like ${resembles.name} ${resembles.status}`,
      ]
        .filter(Boolean)
        .join(' ')
        .replaceAll('.png', ''),
  );
}

const goldensIn = (box) => Object.keys(box.digests('snapshots')).sort();

test.each([
  ['a scene is renamed', { a: ROOM }, { b: ROOM }, ['b same from a']],
  ['a scene is moved and edited', { a: ROOM }, { 'act/a': level(1) }, ['act/a changed from a']],
  ['a scene is renamed and relit', { a: level(1) }, { b: level(1, DIM) }, ['b changed from a']],
  ['a scene is renamed and resized', { a: ROOM }, { b: { ...ROOM, camera: {} } }, ['b resized from a']],
  ['one scene goes and another comes', { a: level(1) }, { b: level(2) }, ['b added', 'a removed']],
  [
    'several are renamed, and some edited',
    { a: level(1), b: level(2), c: level(3), d: level(4) },
    { w: level(5), x: level(3, DIM), y: level(2), z: level(1, DIM) },
    ['w added', 'x changed from c', 'y same from b', 'z changed from a', 'd removed'],
  ],
  [
    'two folders of namesakes are renamed',
    { 'a/one': level(1), 'b/one': level(2) },
    { 'x/one': level(2, DIM), 'y/one': level(1) },
    ['x/one changed from b/one', 'y/one same from a/one'],
  ],
  [
    'a scene is renamed with an edit, and copied without',
    { a: level(1) },
    { b: level(1, DIM), c: level(1) },
    ['b added like a changed', 'c same from a'],
  ],
  [
    'levels are renumbered, and one is edited',
    { 1: level(1), 2: level(2) },
    { 1: level(9), 2: level(1, DIM), 3: level(2) },
    ['1 changed', '2 changed like 1 changed', '3 added like 2 same'],
  ],
  [
    'shots are renamed, and the light is edited',
    { a: withShots({ n: NORTH, w: WEST }) },
    { a: withShots({ x: WEST, y: NORTH }, DIM) },
    ['a changed', 'a/x changed from a/w', 'a/y changed from a/n'],
  ],
  [
    'a shot is renamed and turned',
    { a: withShots({ n: NORTH }) },
    { a: withShots({ x: SOUTH }) },
    ['a same', 'a/x changed from a/n'],
  ],
  [
    'the shot of the start view is renamed',
    { a: withShots({ start: {} }) },
    { a: withShots({ begin: {} }) },
    ['a/begin same from a/start'],
  ],
  [
    'two shots are swapped',
    { a: withShots({ n: NORTH, w: WEST }) },
    { a: withShots({ n: WEST, w: NORTH }) },
    ['a same', 'a/n changed like a/w same', 'a/w changed like a/n same'],
  ],
  [
    'a scene is renamed, and its shots are swapped',
    { a: withShots({ n: NORTH, w: WEST }) },
    { b: withShots({ n: WEST, w: NORTH }) },
    ['b/n changed from a/n', 'b/w changed from a/w', 'b same from a'],
  ],
  [
    'a scene is renamed, loses a shot and has its start turned',
    { a: withShots({ n: NORTH, w: WEST }) },
    { b: withShots({ n: NORTH }, { player: { ...ROOM.player, angle: 0 } }) },
    ['b/n same from a/n', 'b changed from a', 'a/w removed'],
  ],
])('when %s', (_, before, after, expected) => {
  const box = edited(before, after);
  expect(found(box)).toEqual(expected);
  expect(box.run('test').status).toBe(expected.every((line) => /^\S+ same/.test(line)) ? 0 : 1);
  expect(box.run('test --update').status).toBe(0);
  expect(box.run('test --snapshots fresh --update').status).toBe(0);
  expect(box.digests('snapshots')).toEqual(box.digests('fresh'));
});

test('every form of the result names the scene, the old golden and the edit', () => {
  const box = edited({ a: ROOM }, { 'act/b': roomWith('red') });
  const { stdout } = box.run('test --report r.html --junit r.xml --markdown r.md');
  for (const output of [stdout, ...['r.html', 'r.xml', 'r.md'].map(box.read)])
    expect(String(output)).toMatch(
      /act\/b\.png.*scene: scenes.act.b\.json\s+renamed.* a\.png\s+tile .*bricks → /s,
    );
  expect(String(box.read('r.xml'))).toMatch(/ file="scenes.act.b\.json"/);
  expect(JSON.parse(box.run('test --json').stdout).outcomes[0].scene).toMatch(/^scenes.act.b\.json$/);
  expect(box.run('test --update').stderr).toMatch(
    /^moved snapshots.a.png to snapshots.act.b.png, changed.*bricks → /s,
  );
});

test('a run of one renamed scene moves its golden, and no other', () => {
  const box = edited({ a: level(1), b: level(2) }, { x: level(1, DIM), y: level(2) });
  expect(found(box, 'scenes/x.json')).toEqual(['x changed from a']);
  expect([box.run('test scenes/x.json --update').status, goldensIn(box)]).toEqual([0, ['b.png', 'x.png']]);
});

test('a new scene does not take the golden of a renamed one that is not tested', () => {
  const box = edited({ a: ROOM }, { b: ROOM, similar: roomWith('red') });
  expect(box.run('test scenes/similar.json --update').status).toBe(0);
  expect(found(box)).toEqual(['b same from a', 'similar same']);
});

test('a run of the folder that a scene has left keeps its golden', () => {
  const box = edited({ 'one/a': level(1), 'one/z': ROOM }, { 'two/b': level(1, DIM), 'one/z': ROOM });
  expectFaults(box.run('test scenes/one --update --prune').stderr, fault('orphan-golden', /two.b\.json/));
  expect(found(box)).toEqual(['one/z same', 'two/b changed from one/a']);
});

test('an old golden is kept while a scene is broken, or its new place cannot be written', () => {
  const box = edited({ a: ROOM }, { b: { ...ROOM, flor: 1 }, c: roomWith('red') });
  expect([box.run('test --update').status, goldensIn(box)]).toEqual([2, ['a.png', 'c.png']]);

  const blocked = edited({ a: ROOM }, { 'act/a': ROOM });
  blocked.write('snapshots/act', 'a file');
  expect([blocked.run('test --update').status, goldensIn(blocked)]).toEqual([2, ['a.png', 'act']]);
});

test.each([
  ['of 0.2.0 is paired by its pixels', named, ['b changed from a']],
  ['that names no scene is compared, but not taken', marked, ['b added like a changed', 'a removed']],
])('a golden %s', (_, alter, expected) => {
  const box = edited({ a: ROOM }, { b: { ...ROOM, sprites: [{ x: 5.5, y: 2.5, texture: 'red' }] } });
  box.write('old.json', ROOM);
  box.run('render old.json -o still.png');
  rmSync(box.path('old.json'));
  box.write('snapshots/a.png', alter(box.read('still.png'), '../scenes/a.json'));
  expect(found(box, '--prune')).toEqual(expected);
});
