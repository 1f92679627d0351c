import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { refuseBadPoses } from '../../../src/core/poses/source.ts';
import { resolveState } from '../../../src/core/scene/view/view.ts';
import { surplusCsvLine, surplusJsonLine } from '../../../src/node/pose-files/count.ts';
import { listPoses, readPoseFile } from '../../../src/node/pose-files/read.ts';
import { room, write } from '../../scene/helpers.ts';
import { indicesOf, viewsOf } from './helpers.ts';

async function read(text) {
  const scene = await room({});
  const { table } = await readPoseFile(write({ 'poses.txt': text }));
  const list = listPoses(scene, resolveState(scene), table, 10);
  refuseBadPoses(scene, list, indicesOf(list));
  return viewsOf(list).map(({ pose, camera, time }) => ({ ...pose, fov: camera.fov, time }));
}

const formatsOf = (pose) => [
  `${Object.keys(pose).join(';')}\n${Object.values(pose).join(';')}`,
  JSON.stringify([pose]),
  JSON.stringify(pose),
];

const TWO = [
  { x: 1.5, y: 2.25, z: 0.5, angle: 90, pitch: 0, fov: 60, time: 0 },
  { x: 2, y: 1.5, z: 0.5, angle: -45, pitch: 0, fov: 60, time: 0.1 },
];

test.each([
  'x,y,angle\n1.5,2.25,90\n2,1.5,-45',
  '\uFEFF"X", Y ,"Angle (deg)"\r\n1.5, 2.25, 90\r\n\r\n,,\r\n2,1.5,−45\r\n',
  'sep=;\nx;y;angle\n1,5;2,25;90\n2;1,5;-45\n',
  'My poses,,\n\nx,y,angle\n"1,5","2,25",90\n2,"1,5",-45\n',
  'frame\tangle\ty\tx\tz\ra, 5" b\t90\t2.25\t1.5\t\rb\t-45\t1.5\t2\t0.5\r',
  '\t"x"\ty\tangle\n\t1.5\t2.25\t90\n\t2\t1.5\t-45\n',
  'name,x,y,angle,\n"two\nlines",1.5,2.25,90,\nb,2,1.5,-4.5E+01,\n',
  '// poses\n[{"x":1.5,"y":2.25,"angle":90,"meta":{"x":9}},\n{"X":"2","y":1.5,"z":null,"angle":-45},]',
  '{"x":1.5,"y":2.25,"angle":90,"tags":[1]}\r\n\r\n{"x":2,"y":1.5,"angle":-45}',
])('reads %j', async (text) => {
  expect(await read(text)).toEqual(TWO);
});

test('reads every field', async () => {
  const pose = { x: 1.5, y: 1.25, z: 0.7, angle: 5, pitch: -10, fov: 90, time: 4 };
  expect(await read(`${Object.keys(pose)}\n${Object.values(pose)}`)).toEqual([pose]);
});

test.each([
  ['Time (sec)', 1.5, { time: 1.5 }],
  ['time (ms)', 1500, { time: 1.5 }],
  ['time（ms）', 1500, { time: 1.5 }],
  ['time_s', 1.5, { time: 1.5 }],
  ['timeMs', 1500, { time: 1.5 }],
  ['Time in seconds', 1.5, { time: 1.5 }],
  ['t', 1.5, { time: 1.5 }],
  ['seconds', 1.5, { time: 1.5 }],
  ['timestamp [ns]', 1.5e9, { time: 1.5 }],
  ['angle (rad)', Math.PI / 2, { angle: 90 }],
  ['pitch_deg', 10, { pitch: 10 }],
  ['camera.fov', 75, { fov: 75 }],
  ['roll', 0, { angle: 0, pitch: 0, time: 0 }],
])('reads the column %s in every format', async (name, value, expected) => {
  for (const text of formatsOf({ x: 1.5, y: 1.5, [name]: value }))
    expect(await read(text)).toMatchObject([expected]);
});

test.each([
  ['timestamp', /"timestamp" may or may not be the time\n.*time \(ms\)/],
  ['time (frames)', /may or may not be the time/],
  ['facing', /"facing" may or may not be the angle/],
  ['Azimuth', /may or may not be the angle/],
  ['dirX', /may or may not be the angle/],
  ['qw', /may or may not be the angle/],
  ['elevation', /may or may not be the pitch/],
  ['height', /may or may not be the z/],
  ['z (m)', /may or may not be the z/],
  ['doors', /may or may not be the doors/],
  ['roll', /roll cannot be "1"\n.*always level/],
  ['door 1,1', /there is no door at 1,1/],
])('refuses the column %s in every format', async (name, message) => {
  for (const text of formatsOf({ x: 1.5, y: 1.5, [name]: 1 }))
    await expect(read(text)).rejects.toThrow(message);
});

test("names the unused columns, and reads a field's own name before another", async () => {
  const pose = { name: 'a', t: 9, x: 1.5, y: 1.5, time: 2, angle: 5, yaw: 7, width: 3, height: 4 };
  for (const text of formatsOf(pose)) {
    const { table } = await readPoseFile(write({ 'poses.txt': text }));
    expect([...table.unused]).toEqual(['name', 't', 'yaw', 'width', 'height']);
    expect(await read(text)).toMatchObject([{ time: 2, angle: 5, z: 0.5 }]);
  }
  const { table } = await readPoseFile(write({ 'poses.txt': ',x,y,\n0,1.5,1.5,' }));
  expect([...table.unused]).toEqual(['column 1']);
});

test.each([
  'x,y,"door 2,1",door_2_2\n1.5,1.5,0.5,1\n1.5,1.5,,\n1.5,1.5,,0',
  '{"pose":{"x":1.5,"y":1.5},"doors":{"2,1":0.5,"2,2":1}}\n{"x":1.5,"y":1.5,"doors":null}\n{"doors":{"2,2":0},"x":1.5,"y":1.5}',
])('reads the doors of %j', async (text) => {
  const scene = await room({
    map: ['####', '#.D#', '#.D#', '####'],
    tiles: { D: { panel: { texture: 'gate' } } },
  });
  const { table } = await readPoseFile(write({ 'poses.txt': text }));
  const views = viewsOf(listPoses(scene, resolveState(scene), table, 10));
  expect(views.map(({ doors }) => doors && Object.fromEntries(doors))).toEqual([
    { 6: 0.5, 10: 1 },
    undefined,
    { 10: 0 },
  ]);
});

test.each([
  ['x,y,"door 1,1"\n1.5,1.5,2', /line 2: door 1,1 cannot be "2"/],
  ['x,y,t,seconds\n1.5,1.5,1,1', /time is given twice/],
  ['', /holds no poses/],
  ['x,y\n', /holds no poses/],
  ['n,x,y\na,1.25,1.25\nb,1.25,1.25\nTotal,2.5,2.5', /line 4: .* a summary/],
  ['[]', /holds no poses/],
  ['1.5,1.5,0\nx,y,angle\n1.5,1.5,0', /line 1: there is no header/],
  ['x,y,X\n1,1,1', /line 1: x is given twice/],
  ['x,y,yaw\n1.5,1.5,1', /"yaw" may or may not be the angle/],
  ['x,y,angle (turns)\n1.5,1.5,1', /may or may not be the angle/],
  ['x,y\n1,5,2,5', /line 2: the row has 4 values under 2 headings/],
  ['x,y,angle\n1.5,1.5', /line 2: the row has 2 values/],
  ['x,y\n1.5', /line 2: the row has 1 value under/],
  ['```csv\nx,y\n1.5,1.5\n```', /line 1: this Markdown fence/],
  ['```json\n{"x":1.5,"y":1.5}\n```', /line 1: this Markdown fence/],
  ['x;y\n1,5;1,5\n1.500;2', /line 2: "1,5" has a decimal comma, but "1.500" on line 3/],
  ['x,y\n"1,500",2', /line 2: .* decimals or thousands/],
  ['n,x,y\n"a\nb",1.5,1.5\n\nc,1.5,', /line 5: the pose has no y/],
  ['x,y\n1.5,1.5\n"1.5,1.5\n1,1', /line 3: the quotes/],
  ['x,y,angle\n1.5,1.5,1e999', /line 2: angle cannot be "1e999"/],
  ['x,y,pitch\n1.5,1.5,90', /line 2: pitch cannot be "90"/],
  ['x,y,fov\n1.5,1.5,180', /line 2, frame 0: fov cannot be 180 with the flat lens/],
  ['x,y\n1.5,1.5\n\n0.5,0.5', /poses.txt: line 4, frame 1: .* inside the wall/],
  ['[{"x":1.5,"y":1.5},\n{"x":96,"y":96}]', /line 2, frame 1: .* off the 4×4 map/],
  ['[\n[1.5,1.5]]', /line 2: this is not a pose/],
  ['[{"x":[1],"y":1}]', /x cannot be/],
  ['{"x":1.5,"y":1.5}\n{"x":1.5,"x":2,"y":1}', /line 2: x is given twice/],
  ['{"x":1.5,"y":1.5}\n{"x":1.5,', /line 2: this is not valid JSON/],
  [`{"a":${'['.repeat(50)}`, /nested more than 32/],
  [Buffer.from('\uFEFFx,y', 'utf16le'), /not UTF-8/],
])('refuses %j', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('refuses a row past the limit', async () => {
  await expect(read(`x,y\n${'1'.repeat(2 * LIMITS.poseRecordBytes)}`)).rejects.toThrow(
    /line 2: the row is longer/,
  );
});

// The first pose has no y, which reading it would find.
test.each([
  ['CSV', 'Poses\nx,y\n1,\n', '1,1\n', '', 3],
  ['JSON Lines', '{"x":1}\n', '{}\n', '', 1],
  ['a JSON list', '[\n{"x":1},\n', '{},\n', ']', 2],
])('refuses too many poses in %s before it reads any', async (_, start, pose, end, firstLine) => {
  await expect(read(start + pose.repeat(LIMITS.poses) + end)).rejects.toThrow(
    `line ${firstLine + LIMITS.poses}: there are more than 2000000 poses`,
  );
});

test('only poses count towards the limit', () => {
  const csv = `n,x,y\n\n , ,""\n"a ""\n1,1"",\nb",1,1\n5" c,1,1\n${',1,1\n'.repeat(LIMITS.poses - 2)}`;
  expect(surplusCsvLine(csv, ',')).toBeUndefined();
  expect(surplusCsvLine(`${csv},1,1`, ',')).toBe(LIMITS.poses + 5);
  const json = `// {}\n/* {} */{"a":{},"b":"\\"}{"}\n${'{}\n'.repeat(LIMITS.poses - 1)}`;
  expect(surplusJsonLine(json)).toBeUndefined();
  expect(surplusJsonLine(`${json}{}`)).toBe(LIMITS.poses + 1);
});
