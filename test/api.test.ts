// The built package, imported by its own name as a dependent would.

import { readFileSync } from 'node:fs';
import { createScene, encodePng, GridcastError, loadScene, render } from 'gridcast';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { foreignPng, ROOM, roomWith, sandbox } from './cli/sandbox.ts';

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
  expect(error.faults[0].remedy).toContain('floor');
  const scene = await createScene(ROOM);
  expect(() => render(scene, { pose: { x: 4.5 } })).toThrow(GridcastError);
  expect(() => render(scene, { camera: { width: 0 } })).toThrow(GridcastError);
});

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

test('the manual names every export', () => {
  const lists = [
    ...read('dist/types/node/index.d.ts').matchAll(
      /^export (?:(?:type )?\{(.*)\}|(?:declare function|interface) (\w+))/gm,
    ),
  ];
  const names = lists.flatMap(([, list, name]) => name ?? list.replaceAll('type ', '').match(/\w+/g));
  expect(names).toEqual(expect.arrayContaining(['render', 'loadScene', 'Scene']));
  expect(names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(read('docs/api.md')))).toEqual([]);
});

test("the types leave out the options that are only the commands'", () => {
  const types = read('dist/types/core/scene/options.d.ts') + read('dist/types/node/scene-files/load.d.ts');
  expect(types).toContain('ceiling?');
  expect(types).not.toMatch(/seedNeedsMaze|allowsAnyEye/);
});
