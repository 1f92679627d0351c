// Where the goldens of scenes in folders lie.

import { renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectFaults, fault, worded } from '../faults.ts';
import { marked, named, stripped } from './old-goldens.ts';
import { expectFailure, ROOM, roomWith, sandbox } from './sandbox.ts';

const BACK = { back: { player: { angle: 180 } } };
const goldensIn = (box) => Object.keys(box.digests('snapshots')).sort();
const statuses = (result) =>
  JSON.parse(result.stdout).outcomes.map(({ name, status }) => `${name} ${status}`);

test.each(['scenes/', 'levels/', ''])('goldens mirror the folders of "%s", whatever a run names', (top) => {
  const [one, two] = [`${top}act1/a.json`, `${top}act2/deep/a.json`];
  const box = sandbox({ [one]: { ...ROOM, shots: BACK }, [two]: roomWith('red') });
  const names = ['act1/a.png', 'act1/a/back.png', 'act2/deep/a.png'];
  const results = new Set();
  for (const runs of [
    [`${top}act1 ${top}act2`],
    [two, one],
    [`${top}act*`],
    [box.path(one), `${top}act2/deep`],
  ]) {
    rmSync(box.path('snapshots'), { recursive: true, force: true });
    for (const scenes of runs) expect(box.run(`test ${scenes} --update --prune`).status).toBe(0);
    expect(goldensIn(box)).toEqual(names.map((name) => top.replace('scenes/', '') + name));
    results.add(JSON.stringify(box.digests('snapshots')));
  }
  expect(results.size).toBe(1);
});

test('a deleted level is obsolete in spite of its namesake, and its empty folders go with it', () => {
  const box = sandbox({ 'scenes/act1/a.json': ROOM, 'scenes/act2/a.json': { ...ROOM, shots: BACK } });
  box.run('test --update');
  box.write('scenes/act2/notes.md', '');
  rmSync(box.path('scenes/act2/a.json'));
  expect(statuses(box.run('test scenes/act1 --json'))).toEqual(['act1/a.png same']);
  expect(statuses(box.run('test --json')).slice(1)).toEqual([
    'act2/a.png removed',
    'act2/a/back.png removed',
  ]);
  expect([box.run('test --update').status, box.list('snapshots')]).toEqual([0, ['act1']]);
});

test('coverage counts each namesake by its own golden', () => {
  const box = sandbox({ 'scenes/act1/a.json': ROOM, 'scenes/act2/a.json': ROOM });
  box.run('test scenes/act2 --update');
  const { scenes } = JSON.parse(box.run('test --coverage --json').stdout).coverage;
  expect(scenes.map(({ covered }) => covered > 0)).toEqual([false, true]);
});

test("a scene does not take the golden of another's shot", () => {
  const box = sandbox({ 'scenes/a.json': { ...ROOM, shots: BACK }, 'scenes/a/back.json': roomWith('red') });
  expectFailure(box.run('test --update'), worded('replaces-golden', 'back.png', /scenes.a\.json/));
  expect(box.run('test scenes/a.json').status).toBe(0);
});

test.each([
  ['same', { ...ROOM, player: { ...ROOM.player, angle: 180 } }],
  ['changed', roomWith('red')],
])('a shot that becomes a level hands over its golden, which is %s', (status, level) => {
  const box = sandbox({ 'scenes/a.json': { ...ROOM, shots: BACK } });
  box.run('test --update');
  box.write('scenes/a.json', ROOM);
  box.write('scenes/a/back.json', level);
  expect(statuses(box.run('test --json')).sort()).toEqual(['a.png same', `a/back.png ${status}`]);
  expect(box.run('test --update').status).toBe(0);
  // It is no longer an obsolete golden of the first scene.
  box.run('test scenes/a.json --update');
  expect(box.run('test')).toMatchObject({ status: 0, stderr: '' });
});

test('other commands spare a golden in a folder, stripped or not', () => {
  const box = sandbox({ 'scenes/a/b/c.json': ROOM, 'room.json': ROOM });
  box.run('test --update');
  for (const alter of [(png) => png, stripped]) {
    box.write('snapshots/a/b/c.png', alter(box.read('snapshots/a/b/c.png')));
    expectFailure(box.run('render room.json -o snapshots/a/b/c.png'), fault('replaces-golden', 'c.png'));
  }
});

/** A project whose one golden has a flat name. */
function withFlatGolden(scene, alter) {
  const box = sandbox({ [scene]: ROOM });
  box.run(`render ${scene} -o still.png`);
  box.write('snapshots/a.png', alter(box.read('still.png'), `../${scene}`));
  return box;
}

describe.each([
  ['of 0.2.0', named],
  ['of 0.1.0', marked],
  ['that was stripped', stripped],
])('a flat golden %s', (_, alter) => {
  test('passes, fails and is updated where it lies', () => {
    const box = withFlatGolden('scenes/act1/a.json', alter);
    expect(box.run('test')).toMatchObject({ status: 0, stderr: '' });
    box.write('scenes/act1/a.json', roomWith('red'));
    expect(statuses(box.run('test --json'))).toEqual(['a.png changed']);
    expect(box.run('test --update --prune').status).toBe(0);
    expect(goldensIn(box).filter((name) => !name.startsWith('.gridcast'))).toEqual(['a.png']);
  });

  test.each([
    ['scenes/act1/a.json', 'scenes/act0/a.json', 'act0/a.png'],
    ['scenes/act1/a.json', 'scenes/a.json', 'a.json.png'],
    ['scenes/a.json', 'scenes/act2/a.json', 'act2/a.png'],
    ['act1/a.json', 'act2/a.json', 'act2/a.png'],
  ])('stays with %s when %s is added', (scene, namesake, name) => {
    const box = withFlatGolden(scene, alter);
    const before = box.picture('snapshots/a.png').data;
    box.write(namesake, roomWith('red'));
    expect(statuses(box.run(`test ${namesake} --json`))).toEqual([`${name} added`]);
    for (const scenes of [namesake, `${namesake} ${scene}`])
      expect(box.run(`test ${scenes} --update --prune`).status).toBe(0);
    expect(goldensIn(box)).toEqual(['a.png', name].sort());
    expect(box.picture('snapshots/a.png').data).toEqual(before);
    box.write(scene, roomWith('blue'));
    expect(statuses(box.run(`test ${scene} ${namesake} --json`))).toEqual(['a.png changed', `${name} same`]);
  });
});

test('a golden that names no scene is not updated while two namesakes have an equal claim', () => {
  const box = withFlatGolden('scenes/act1/a.json', marked);
  const before = box.digests('snapshots');
  const contests = [fault('replaces-golden', 'a.png'), fault('replaces-golden', 'a.png')];
  box.write('scenes/act0/a.json', ROOM);
  const copied = box.run('test --update');
  expectFaults(copied.stderr, worded('replaces-golden', /act0.a\.png/, /act1.a\.png/), contests[0]);
  expect(copied.status).toBe(0);

  box.write('scenes/act0/a.json', roomWith('red'));
  box.write('scenes/act1/a.json', roomWith('blue'));
  expectFailure(box.run('test --update'), ...contests);
  expect(box.digests('snapshots')).toEqual(before);

  box.write('snapshots/act1/.keep', '');
  renameSync(box.path('snapshots/a.png'), box.path('snapshots/act1/a.png'));
  expect(statuses(box.run('test --json'))).toEqual(['act0/a.png added', 'act1/a.png changed']);
});

test("a flat golden stays in use when its scene's mirrored name is that of another's shot", () => {
  const box = withFlatGolden('scenes/hall/a.json', named);
  box.write('scenes/hall.json', { ...roomWith('red'), shots: { a: {} } });
  expect(box.run('test --update').status).toBe(0);
  expect(statuses(box.run('test --json'))).toEqual(['hall/a.png same', 'a.png same']);
});
