// The built package, imported by its own name as a dependent would.

import { pathToFileURL } from 'node:url';
import * as main from 'gridcast';
import { createScene, encodePng, GridcastError, loadScene, render } from 'gridcast';
import * as core from 'gridcast/core';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { foreignPng, ROOM, roomWith, sandbox } from '../cli/sandbox.ts';
import { expectRefusal, fault } from '../faults.ts';
import { FLOOR, PLAYER, sheet, tmx, WALLS } from '../importers/tiled-maps.ts';

test('a file, an object and the command give the same pixels', async () => {
  const data = roomWith('wall.png');
  const box = sandbox({ 'room.json': data, 'wall.png': foreignPng() });
  box.run('render room.json');
  const frame = render(await loadScene(box.path('room.json')));
  expect([frame.width, frame.height]).toEqual([64, 40]);
  expect(box.picture('room.png').data.equals(frame.data)).toBe(true);
  expect(render(await createScene(data, { folder: box.path('.') }))).toEqual(frame);
  expect(PNG.sync.read(Buffer.from(encodePng(frame))).data.equals(frame.data)).toBe(true);
});

test('the main entry has all of the core, and they share one copy of it', async () => {
  const own = Object.entries(core).flatMap(([name, value]) =>
    Reflect.get(main, name) === value ? [] : name,
  );
  expect(own.sort()).toEqual(['createScene', 'encodePng']);
  const box = sandbox();
  box.run('render room.json --size 1280x720');
  const frame = core.render(await core.createScene(ROOM), { camera: { width: 1280, height: 720 } });
  expect(box.read('room.png').equals(core.encodePng(frame))).toBe(true);
  expect(box.read('room.png').equals(encodePng(frame))).toBe(true);
});

test('the libraries that load late work in the built API', async () => {
  const box = sandbox({
    'a.png': sheet(2, 2),
    'level.tmx': tmx(FLOOR + WALLS + PLAYER),
    'room.json': roomWith('a.jpg'),
  });
  box.write('a.jpg', await sharp(sheet(2, 2)).jpeg().toBuffer());
  box.run('test level.tmx room.json --update');
  const { outcomes } = await main.testScenes({
    scenes: box.path('*.{tmx,json}'),
    snapshots: box.path('snapshots'),
  });
  expect(outcomes.map(({ status }) => status)).toEqual(['same', 'same']);
});

test("a sequence is the command's, and its transforms record how the scene was loaded", async () => {
  const box = sandbox({ 'maze.json': { map: { maze: { width: 9, height: 9 } }, camera: ROOM.camera } });
  const flags = '--random 3 --seed 5 --no-ceiling -o right/rgb --transforms right/t.json';
  expect(box.run(`animate maze.json ${flags}`).status).toBe(0);
  await main.writeSequence(await loadScene(box.path('maze.json'), { seed: 5, ceiling: false }), {
    poses: { kind: 'random', frames: 3, seed: 5 },
    output: pathToFileURL(box.path('ours/rgb')),
    transforms: box.path('ours/t.json'),
  });
  expect(box.read('ours/t.json').toString()).toBe(box.read('right/t.json').toString());
  expect(box.digests('ours')).toEqual(box.digests('right'));
});

test('overrides last for one call, and each frame keeps its own pixels', async () => {
  const scene = await createScene(ROOM);
  const first = render(scene);
  const copy = first.data.slice();
  expect(render(scene, { pose: { angle: 200 } }).data).not.toEqual(copy);
  expect(render(scene, { camera: { width: 7 } })).toMatchObject({ width: 7, height: 40 });
  expect(first.data).toEqual(copy);
  expect(render(scene).data).toEqual(copy);
});

test('bad input is a GridcastError with its faults', async () => {
  const error = await createScene({ ...ROOM, flor: 'red' }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(GridcastError);
  expect(error).toMatchObject({
    code: 'unknown-key',
    faults: [{ remedy: expect.stringContaining('floor') }],
  });
  const scene = await createScene(ROOM);
  await expectRefusal(() => render(scene, { pose: { x: 4.5 } }), fault('in-wall'));
  await expectRefusal(() => render(scene, { camera: { width: 0 } }), fault('bad-value', 'width'));
});
