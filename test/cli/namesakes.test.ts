// An output stays where it lies, and a scene of the same name never takes its place.

import { renameSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { isRecord, roomWith, sandbox } from './sandbox.ts';

const filesIn = (box) =>
  Object.keys(box.digests('out'))
    .filter((name) => !isRecord(name))
    .sort();

describe.each([
  ['render', 'one.png'],
  ['map', 'one-map.png'],
])('%s: a still that nothing records, as 0.2.0 wrote them,', (verb, name) => {
  const pictureOf = (box, scene) => box.run(`${verb} ${scene} -o -`).stdout;

  /** The still is out/one.png, of game/act1/one.json. */
  async function withOldStill(files = {}) {
    const box = sandbox({ 'game/act1/one.json': roomWith('red'), ...files });
    box.write(`out/${name}`, pictureOf(box, 'game/act1/one.json'));
    // Files are dated by a clock that only ticks now and then.
    await setTimeout(30);
    return box;
  }

  test('is redrawn where it lies, while new ones mirror the folders', async () => {
    const box = await withOldStill({ 'game/act2/two.json': roomWith('blue') });
    box.write('game/act1/one.json', roomWith('green'));
    box.run(`${verb} game -o out`);
    expect(filesIn(box)).toEqual([`act2/${name.replace('one', 'two')}`, name]);
    expect(box.read(`out/${name}`)).toEqual(pictureOf(box, 'game/act1/one.json'));
  });

  test.each([
    ['game/act0', 'game', 'act0'],
    ['game/act2', 'game/act2/one.json', 'act2'],
    ['game', 'game', 'game'],
    ['game', 'game/one.json', 'game'],
  ])('is not moved or replaced by a namesake in %s, with %s', async (folder, scenes, mirrored) => {
    const box = await withOldStill();
    const old = box.read(`out/${name}`);
    box.write(`${folder}/one.json`, roomWith('blue'));
    expect(box.run(`${verb} ${scenes} -o out -q`)).toMatchObject({ status: 0, stderr: '' });
    expect(box.read(`out/${name}`)).toEqual(old);

    box.run(`${verb} game -o out`);
    box.write('game/act1/one.json', roomWith('green'));
    box.write(`${folder}/one.json`, roomWith('yellow'));
    for (const later of ['game', 'game/act1', `${folder}/one.json`]) {
      box.run(`${verb} ${later} -o out`);
      expect(filesIn(box)).toEqual([`${mirrored}/${name}`, name]);
      expect(box.read(`out/${name}`)).toEqual(pictureOf(box, 'game/act1/one.json'));
      expect(box.read(`out/${mirrored}/${name}`)).toEqual(pictureOf(box, `${folder}/one.json`));
    }
  });

  test.each([
    ['is a copy', 'red', 'red'],
    ['comes with an edit', 'green', 'blue'],
  ])("stays the older scene's when the namesake %s", async (_, older, newer) => {
    const box = await withOldStill();
    box.write('game/act1/one.json', roomWith(older));
    box.write('game/act0/one.json', roomWith(newer));
    box.run(`${verb} game -o out`);
    expect(filesIn(box)).toEqual([`act0/${name}`, name]);
  });

  test('is not taken for that of a shared file with the same name', async () => {
    const level = (wall) => ({ ...roomWith(wall), extends: '../one.json' });
    const box = await withOldStill({ 'game/one.json': { sky: 'day' }, 'game/act1/one.json': level('red') });
    box.write('game/act1/one.json', level('green'));
    expect(box.run(`${verb} game/act1 -o out -q`)).toMatchObject({ status: 0, stderr: '' });
    expect(filesIn(box)).toEqual([name]);
    expect(box.read(`out/${name}`)).toEqual(pictureOf(box, 'game/act1/one.json'));
  });

  test('is left alone, with a warning, if nothing shows whose it is', async () => {
    const box = await withOldStill({ 'game/act2/one.json': roomWith('blue') });
    const old = box.read(`out/${name}`);
    box.write('game/act1/one.json', roomWith('green'));
    expect(box.run(`${verb} game -o out -q`).stderr).toMatch(/^out.one\S*: left .*act1.*act2.*\n$/);
    expect(filesIn(box)).toEqual([`act1/${name}`, `act2/${name}`, name]);
    expect(box.read(`out/${name}`)).toEqual(old);
  });

  test('is replaced, without a word, by a command that gives its full name', async () => {
    const box = await withOldStill({ 'game/act2/one.json': roomWith('blue') });
    expect(box.run(`${verb} game/act2/one.json -o out/${name} --fov 50 -q`).stderr).toBe('');
    expect(box.read(`out/${name}`)).toEqual(pictureOf(box, 'game/act2/one.json --fov 50'));
  });

  test('is not taken by a later backup of its scene', async () => {
    const box = await withOldStill();
    box.write('game/backup/one.json', roomWith('red'));
    box.write('game/act1/one.json', roomWith('green'));
    box.run(`${verb} game/act1/one.json -o out`);
    expect(filesIn(box)).toEqual([name]);
  });
});

test.each([
  ['{scene}.gif', '.gif'],
  ['{scene}', '/frame_0000.png'],
])('with -o out/%s, a run of some scenes finds their outputs', (pattern, end) => {
  const box = sandbox({ 'act1/one.json': roomWith('red'), 'act2/one.json': roomWith('blue') });
  for (const scenes of ['act1', 'act2', 'act1 act2', 'act2/one.json']) {
    expect(box.run(`turntable ${scenes} --frames 1 -o out/${pattern}`).status).toBe(0);
    if (scenes !== 'act1') expect(filesIn(box)).toEqual([`act2/one${end}`, `one${end}`]);
  }
});

test.each([
  ['render', 'out'],
  ['turntable --frames 1', 'out/{scene}.gif'],
])('%s -o %s names a new level or act as a run of the whole game would', (verb, output) => {
  const box = sandbox({
    'game/act1/one.json': roomWith('red'),
    'game/zero.json': roomWith('red'),
    'other/x/four.json': roomWith('red'),
  });
  box.run(`${verb} game -o ${output}`);
  // Redrawing every output by itself loses nothing of what the first run recorded.
  box.run(`${verb} game/act1/one.json -o ${output} --fov 50`);
  box.write('game/act1/two.json', roomWith('blue'));
  box.write('game/act2/three.json', roomWith('blue'));
  for (const scenes of ['game/act1/two.json', 'game/act2', 'other/x'])
    box.run(`${verb} ${scenes} -o ${output}`);
  expect(filesIn(box).map((name) => name.slice(0, -4))).toEqual([
    'act1/one',
    'act1/two',
    'act2/three',
    'four',
    'zero',
  ]);
});

test('without the log, a run of one scene redraws its still where it lies', () => {
  const box = sandbox({ 'game/act1/one.json': roomWith('red'), 'game/act2/one.json': roomWith('blue') });
  box.run('render game -o out/{scene}.png');
  rmSync(box.path(`out/${box.list('out').find(isRecord)}`));
  box.write('game/act2/one.json', roomWith('green'));
  box.run('render game/act2/one.json -o out/{scene}.png --resume');
  expect(filesIn(box)).toEqual(['act1/one.png', 'act2/one.png']);
  expect(box.read('out/act2/one.png')).toEqual(box.run('render game/act2/one.json -o -').stdout);
});

test("a place is free again once its file is removed, and follows its scene's folder when that is renamed", () => {
  const box = sandbox({ 'act1/one.json': roomWith('red'), 'act2/one.json': roomWith('blue') });
  box.run('render act1 act2 -o out');
  rmSync(box.path('out'), { recursive: true });
  box.run('render act2 -o out');
  renameSync(box.path('act2'), box.path('finale'));
  box.run('render act1 finale -o out');
  expect(filesIn(box)).toEqual(['act1/one.png', 'one.png']);
});
