import { symlinkSync } from 'node:fs';
import { createScene, renderDepth, renderLabels } from 'gridcast';
import { expect, test } from 'vitest';
import { readGrey } from '../datasets/grey-png.ts';
import { expectFaults, fault, worded } from '../faults.ts';
import { expectFailure, foreignPng, ROOM, roomWith, sandbox } from './sandbox.ts';

const OK = { status: 0 };
const HALL = {
  map: ['#'.repeat(90), `#${'.'.repeat(88)}#`, '#'.repeat(90)],
  player: { x: 1.5, y: 1.5, angle: 180 },
  camera: { width: 33, height: 21 },
};

const jsonIn = (box, name) => JSON.parse(box.read(name).toString());

test("a still's depth, labels and legend are the API's", async () => {
  const data = { ...ROOM, sprites: [{ texture: 'red', x: 3.5, y: 2.8, height: 0.6 }] };
  const box = sandbox({ 'room.json': data });
  expect(box.run('render room.json --depth d.png --labels out/ids.png')).toMatchObject(OK);
  const scene = await createScene(data);
  const { data: labels, legend } = renderLabels(scene);
  expect(readGrey(box.read('out/ids.png')).levels).toEqual([...labels]);
  expect(jsonIn(box, 'out/ids.legend.json').labels).toEqual(legend);
  expect(new Set(Array.from(labels, (label) => legend[label].kind))).toEqual(
    new Set(['background', 'wall', 'floor', 'sprite']),
  );
  const depths = renderDepth(scene).data;
  const errors = readGrey(box.read('d.png')).levels.map((level, at) => Math.abs(level - depths[at] * 1000));
  expect(Math.max(...errors)).toBeLessThan(0.501);
});

test('frame 0 is the still, and shards write the same bytes as one run', () => {
  const box = sandbox();
  const into = (folder) =>
    `turntable room.json --frames 5 -o ${folder}/rgb --depth ${folder}/d/##.npy --labels ${folder}/ids --transforms ${folder}/t.json`;
  expect(box.run(into('whole'))).toMatchObject(OK);
  for (const shard of ['2/2', '1/2']) {
    expect(box.run(`${into('parts')} --shard ${shard}`)).toMatchObject(OK);
    for (const name of ['t.json', 'ids/legend.json'])
      expect(box.read(`parts/${name}`)).toEqual(box.read(`whole/${name}`));
  }
  for (const name of ['d/00.npy', 'd/04.npy', 'ids/frame_0000.png', 'ids/frame_0004.png'])
    expect(box.read(`parts/${name}`)).toEqual(box.read(`whole/${name}`));
  expect(jsonIn(box, 'whole/t.json').frames[4]).toMatchObject({
    file_path: 'rgb/frame_0004.png',
    depth_file_path: 'd/04.npy',
    label_file_path: 'ids/frame_0004.png',
  });
  box.run('render room.json --labels ids.png');
  expect(readGrey(box.read('whole/ids/frame_0000.png'))).toEqual(readGrey(box.read('ids.png')));
});

test('a depth that does not fit stops a sequence before its first frame, and the advice works', () => {
  const box = sandbox({ 'hall.json': HALL });
  const command = 'turntable hall.json --frames 4 -o rgb --depth d';
  expectFailure(box.run(command), worded('depth-overflow', 'frame 2', 87.5, '--depth-scale 730'));
  expect(box.list()).toEqual(['hall.json']);
  expect(box.run(`${command} --depth-scale 730`)).toMatchObject(OK);
  expect(Math.max(...readGrey(box.read('d/frame_0002.png')).levels)).toBe(87.5 * 730);
});

test("a part's advice counts the other parts' frames, but not those that cannot be drawn", () => {
  const poses = ['x,y,angle,fov', '10,1.5,0,60', '2,1.5,0,60', '1.1,1.5,0,180', '0.5,1.5,0,60'].join('\n');
  const result = sandbox({ 'hall.json': HALL, 'poses.csv': poses }).run(
    'animate hall.json --poses poses.csv --range 0-0 -o rgb --depth d',
  );
  expectFailure(result, worded('depth-overflow', 'frame 0', 79, '--depth-scale 740', 'every part'));
});

test.each([
  ['render room.json --depth d.exr', worded('wrong-extension', '--depth', '.png', '.npy', '.exr')],
  ['render room.json --labels ids.npy', fault('wrong-extension', '--labels', '.png')],
  ['render room.json --depth -', fault('wrong-extension', '--depth', 'standard output')],
  ['render room.json --depth d/', worded('not-a-file', 'd/', '--depth')],
  ['render room.json --depth room.png', fault('output-clash', 'room.png')],
  ['render room.json --depth a.png --labels A.png', worded('output-clash', 'A.png', 'a.png')],
  ['render room.json --depth wall.png', fault('replaces-input', 'wall.png')],
  ['render room.json --depth-scale 5', worded('needless-option', '--depth-scale', 'no --depth')],
  ['render room.json --depth d.npy --depth-scale 5', worded('needless-option', '--depth-scale', '.npy')],
  ['render room.json --depth d.png --depth-scale 0', fault('bad-value', '--depth-scale', '"0"')],
  ['render room.json fish.json --depth d.png', fault('many-images-one-file', '--depth', 2)],
  ['render room.json --labels my.png', fault('replaces-foreign-file', 'my.legend.json')],
  ['render room.json --transforms fish.json', fault('replaces-foreign-file', 'fish.json')],
  ['render room.json --transforms t.txt', worded('wrong-extension', 't.txt', '.json')],
  ['render room.json -o - --coco c.json', worded('conflicting-options', '--coco', 'stream')],
  ['render fish.json --transforms t.json', worded('no-camera-matrix', 't.json', 'panorama')],
  ['turntable room.json -o f.gif --coco c.json', fault('conflicting-options', '--coco', 'video')],
  ['turntable room.json -o rgb --labels my.####.png', fault('replaces-foreign-file', 'my.legend.json')],
])('%s is refused, and writes nothing', (command, expected) => {
  const box = sandbox({
    'room.json': roomWith('wall.png'),
    'wall.png': foreignPng(),
    'fish.json': { ...ROOM, camera: { lens: 'panorama' } },
    'my.legend.json': { labels: [] },
  });
  const contents = () => box.list().map((name) => [name, box.read(name)]);
  const before = contents();
  const { status, stdout, stderr } = box.run(command);
  expectFaults(stderr, expected);
  expect([status, stdout.length, contents()]).toEqual([2, 0, before]);
});

test('paths in the transforms lead to the files, also from a linked folder', () => {
  const box = sandbox({ 'room.json': ROOM, 'deep/down/keep': '' });
  symlinkSync(box.path('deep/down'), box.path('link'), 'junction');
  expect(box.run('render room.json --depth d.png --transforms link/t.json')).toMatchObject(OK);
  expect(jsonIn(box, 'link/t.json').frames).toMatchObject([
    { file_path: '../../room.png', depth_file_path: '../../d.png' },
  ]);
});

/** Each pixel of a frame as a point in the world, by nerfstudio's rules. */
function unproject(box, top, frame) {
  const { w, h, fl_x, fl_y, cx, cy } = { ...frame, ...top };
  const { width, height, levels } = readGrey(box.read(frame.depth_file_path));
  expect([w, h]).toEqual([width, height]);
  return levels.map((level, at) => {
    const depth = level * top.depth_unit_scale_factor;
    const ray = [((at % w) + 0.5 - cx) / fl_x, -(Math.floor(at / w) + 0.5 - cy) / fl_y, -1];
    return frame.transform_matrix
      .slice(0, 3)
      .map((row) => row[3] + depth * (row[0] * ray[0] + row[1] * ray[1] + row[2] * ray[2]));
  });
}

/** Each surface has a colour of its own, and lies in one plane: an axis of the right-handed world, and a place on it. */
const PLANES = { red: [1, -1], lime: [0, 7], blue: [1, -4], yellow: [0, 1], gray: [2, 0], white: [2, 1] };
const BOX = {
  map: ['########', '#......#', '#......#', '#......#', '########'],
  tiles: { '#': { wall: { south: 'red', west: 'lime', north: 'blue', east: 'yellow' } }, '.': {} },
  floor: 'gray',
  ceiling: 'white',
  player: { x: 2.3, y: 2.1, angle: 20, pitch: 9 },
  camera: { width: 48, height: 30, fov: 90 },
};
const POSES = [
  { x: 2.2, y: 3.1, angle: 40, pitch: 12, fov: 100 },
  { x: 5.7, y: 1.9, z: 0.3, angle: 200, pitch: -8, fov: 70 },
  { x: 4.1, y: 3.5, angle: 100, pitch: 0, fov: 90 },
];

test.each([
  ['turntable box.json --frames 5', true, 1],
  ['turntable box.json --frames 5 --vertical-fov 40 --samples 2 --depth-scale 5000', true, 1],
  ['turntable box.json --frames 5 --scale 3', true, 3],
  ['animate box.json --poses poses.json', false, 1],
])('%s: points unprojected from every frame land on the same walls', (command, isOneCamera, scale) => {
  const box = sandbox({ 'box.json': BOX, 'poses.json': JSON.stringify(POSES) });
  expect(box.run(`${command} -o rgb --depth d --labels ids --transforms t.json`)).toMatchObject(OK);
  const { frames, ...top } = jsonIn(box, 't.json');
  expect(['fl_x' in top, 'fl_x' in frames[0]]).toEqual([isOneCamera, !isOneCamera]);
  const legend = jsonIn(box, 'ids/legend.json').labels;
  const seen = new Set();
  let worst = 0;
  for (const frame of frames) {
    const [[a, b, c], [d, e, f], [g, h, i]] = frame.transform_matrix;
    expect(a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)).toBeCloseTo(1, 12);
    const { width, levels } = readGrey(box.read(frame.label_file_path));
    for (const [at, point] of unproject(box, top, frame).entries()) {
      // An enlarged pixel's ray passes through the middle of its square.
      if ([at % width, Math.floor(at / width)].some((place) => place % scale !== scale >> 1)) continue;
      const { texture } = legend[levels[at]];
      const [axis, place] = PLANES[texture];
      worst = Math.max(worst, Math.abs(point[axis] - place));
      seen.add(texture);
    }
  }
  expect(worst).toBeLessThan(0.001);
  expect(seen).toEqual(new Set(Object.keys(PLANES)));
});
