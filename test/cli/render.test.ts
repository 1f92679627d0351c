import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createScene, render } from '../../src/api/index.ts';
import { fault } from '../faults.ts';
import { expectFailure, foreignPng, ROOM, roomWith, sandbox, until } from './sandbox.ts';

async function roomPixels(overrides) {
  return Buffer.from(render(await createScene(ROOM), overrides).data);
}

test("the default output is the scene's name, in the working folder", async () => {
  const box = sandbox({ 'levels/мой уровень.v2.json': ROOM });
  const { status, stdout } = box.run(['render', 'levels/мой уровень.v2.json']);
  expect([status, stdout.length]).toEqual([0, 0]);
  expect(box.picture('мой уровень.v2.png').data).toEqual(await roomPixels());
});

test('a file, a folder and stdout get the same bytes', () => {
  const box = sandbox();
  box.run('render room.json -o a/b/one.PNG');
  box.run('render room.json -o c/d');
  const { stdout } = box.run('render room.json -o -');
  expect(box.read('a/b/one.PNG')).toEqual(stdout);
  expect(box.read('c/d/room.png')).toEqual(stdout);
});

test('camera flags override the scene, negative numbers included', async () => {
  const box = sandbox();
  box.run('render room.json --size 33x21 --pose -1.5,-2,-45,1.5 --fov 80 --vertical-fov 70');
  const pose = { x: -1.5, y: -2, angle: -45, z: 1.5 };
  const camera = { width: 33, height: 21, fov: 80, verticalFov: 70 };
  expect(box.picture('room.png').data).toEqual(await roomPixels({ pose, camera }));
});

test('--scale repeats whole pixels', () => {
  const box = sandbox();
  box.run('render room.json');
  box.run('render room.json --scale 3 -o big.png');
  const [small, big] = [box.picture('room.png'), box.picture('big.png')];
  expect([big.width, big.height]).toEqual([192, 120]);
  const enlarged = big.data.map((_, at) => {
    const [x, y] = [(at >> 2) % 192, Math.floor((at >> 2) / 192)];
    return small.data[(Math.floor(y / 3) * 64 + Math.floor(x / 3)) * 4 + (at & 3)];
  });
  expect(big.data.equals(enlarged)).toBe(true);
});

test('a broken scene does not hold up the others', () => {
  const box = sandbox({ 'a.json': '{', 'b.json': roomWith('red'), 'c.json': roomWith('blue') });
  expect(box.run('render a.json b.json c.json -o out').status).toBe(2);
  expect(box.list('out')).toEqual(['b.png', 'c.png']);
  for (const name of 'bc')
    expect(box.read(`out/${name}.png`)).toEqual(box.run(`render ${name}.json -o -`).stdout);
});

test('a reader that closes the pipe ends the run quietly', async () => {
  const running = sandbox().start('render room.json -o - --size 1920x1080');
  running.child.stdout.destroy();
  expect([await running.ended, running.stderr]).toEqual([[0, null], '']);
});

test('--watch outlives a bad edit, saves by rename, and waits for a missing texture', async () => {
  const box = sandbox({ 'room.json': ROOM, 'other.json': ROOM });
  const running = box.start('render room.json other.json --watch');
  const save = (name, content) => {
    box.write('saving', content);
    renameSync(box.path('saving'), box.path(name));
  };
  const pillarIs = (red) => until(() => expect(box.picture('room.png').data[(20 * 64 + 50) * 4]).toBe(red));

  await until(() => expect(running.stderr).toContain('watching'));
  save('room.json', '{ "map": ');
  await until(() => expect(running.stderr).toContain('room.json:1:'));
  save('room.json', { ...roomWith('art/wall.png'), sideShade: 1 });
  await until(() => expect(running.stderr).toContain('wall.png'));
  box.write('art/wall.png', foreignPng(201));
  await pillarIs(201);
  save('art/wall.png', foreignPng(77));
  await pillarIs(77);
  expect(running.stderr.match(/wrote other/g)).toHaveLength(1);
});

test.skipIf(process.platform === 'win32')(
  '--watch sees a texture that appears during a run, though its time lags the clock',
  async () => {
    const box = sandbox({
      'room.json': { ...roomWith('wall.png'), sideShade: 1 },
      'late.png': foreignPng(201),
    });
    box.preload(`const fs = require('node:fs'), { writeSync } = fs, { stat } = fs.promises, now = Date.now();
    Date.now = () => now;
    fs.promises.stat = async (file) => Object.assign(await stat(file), { ctimeMs: now - 10 });
    fs.writeSync = (...args) => {
      if (String(args[1]).includes('wall.png')) fs.copyFileSync('late.png', 'wall.png');
      return writeSync(...args);
    };`);
    box.start('render room.json --watch');
    await until(() => expect(box.picture('room.png').data[(20 * 64 + 50) * 4]).toBe(201));
  },
);

test('each --shot is rendered, of each scene that a pattern finds', () => {
  const scene = { ...ROOM, shots: { a: {}, b: { player: { angle: 200 } }, c: {} } };
  const box = sandbox({ 'in/one.json': scene, 'in/two.json': scene, 'in/bad.json': { ...scene, flor: 1 } });
  const result = box.run('render in/*.json -o out --shot a --shot b --shot a --size 32x20 --size 32X20');
  expectFailure(result, fault('unknown-key', 'bad.json', '"flor"'));
  expect(box.list('out')).toEqual(['one-a.png', 'one-b.png', 'two-a.png', 'two-b.png']);
  expect(box.read('out/two-b.png')).toEqual(box.run('render in/two.json --shot b --size 32x20 -o -').stdout);
  expect(box.read('out/two-b.png')).not.toEqual(box.read('out/two-a.png'));
});
