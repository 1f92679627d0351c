import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/base/limits.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { surplusCsvLine, surplusJsonLine } from '../../../src/sequence/pose-files/count.ts';
import { listPoses, readPoseFile } from '../../../src/sequence/pose-files/read.ts';
import { refuseBadPoses } from '../../../src/sequence/poses/source.ts';
import { expectRefusal, fault, worded } from '../../faults.ts';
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
  ['timestamp', worded('ambiguous-column', '"timestamp"', 'time (ms)')],
  ['time (frames)', fault('ambiguous-column', 'the time')],
  ['facing', worded('ambiguous-column', '"facing"', 'the angle')],
  ['Azimuth', fault('ambiguous-column', 'the angle')],
  ['dirX', fault('ambiguous-column', 'the angle')],
  ['qw', fault('ambiguous-column', 'the angle')],
  ['elevation', fault('ambiguous-column', 'the pitch')],
  ['height', fault('ambiguous-column', 'the z')],
  ['z (m)', fault('ambiguous-column', 'the z')],
  ['doors', fault('ambiguous-column', 'the doors')],
  ['roll', worded('bad-value', 'roll', '"1"', 'level')],
  ['door 1,1', worded('no-door', '1,1')],
])('refuses the column %s in every format', async (name, expected) => {
  const [csv, ...others] = formatsOf({ x: 1.5, y: 1.5, [name]: 1 });
  await expectRefusal(read(csv), expected);
  for (const text of others) await expectRefusal(read(text), fault(expected.code, ...expected.facts));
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
  ['x,y,"door 1,1"\n1.5,1.5,2', worded('bad-value', 'line 2', 'door 1,1', '"2"')],
  ['x,y,t,seconds\n1.5,1.5,1,1', fault('duplicate-key', 'time')],
  ['', worded('empty-file')],
  ['x,y\n', fault('empty-file')],
  ['n,x,y\na,1.25,1.25\nb,1.25,1.25\nTotal,2.5,2.5', worded('bad-pose', 'line 4', '"Total"')],
  ['[]', fault('empty-file')],
  ['1.5,1.5,0\nx,y,angle\n1.5,1.5,0', worded('no-header', 'line 1')],
  ['x,y,X\n1,1,1', worded('duplicate-key', 'line 1: x')],
  ['x,y,yaw\n1.5,1.5,1', fault('ambiguous-column', '"yaw"', 'the angle')],
  ['x,y,angle (turns)\n1.5,1.5,1', fault('ambiguous-column', 'the angle')],
  ['x,y\n1,5,2,5', worded('bad-pose', 'line 2', '4 values', '2 headings')],
  ['x,y,angle\n1.5,1.5', fault('bad-pose', 'line 2', '2 values')],
  ['x,y\n1.5', fault('bad-pose', 'line 2', '1 value')],
  ['```csv\nx,y\n1.5,1.5\n```', worded('syntax-error', 'line 1', 'Markdown')],
  ['```json\n{"x":1.5,"y":1.5}\n```', fault('syntax-error', 'line 1', 'Markdown')],
  ['x;y\n1,5;1,5\n1.500;2', worded('ambiguous-number', 'line 2: "1,5"', '"1.500"', 'line 3')],
  ['x,y\n"1,500",2', worded('ambiguous-number', 'line 2', '"1,500"')],
  ['n,x,y\n"a\nb",1.5,1.5\n\nc,1.5,', worded('missing-key', 'line 5', 'no y')],
  ['x,y\n1.5,1.5\n"1.5,1.5\n1,1', worded('syntax-error', 'line 3', 'quotes')],
  ['x,y,angle\n1.5,1.5,1e999', fault('bad-value', 'line 2', 'angle', '"1e999"')],
  ['x,y,pitch\n1.5,1.5,90', fault('bad-value', 'line 2', 'pitch', '"90"')],
  ['x,y,fov\n1.5,1.5,180', fault('bad-value', 'line 2', 'frame 0', 'fov', 180, 'flat')],
  ['x,y\n1.5,1.5\n\n0.5,0.5', fault('in-wall', 'poses.txt: line 4', 'frame 1')],
  ['[{"x":1.5,"y":1.5},\n{"x":96,"y":96}]', fault('off-map', 'line 2', 'frame 1', '4×4')],
  ['[\n[1.5,1.5]]', worded('bad-pose', 'line 2')],
  ['[{"x":[1],"y":1}]', fault('bad-value', ': x')],
  ['{"x":1.5,"y":1.5}\n{"x":1.5,"x":2,"y":1}', fault('duplicate-key', 'line 2: x')],
  ['{"x":1.5,"y":1.5}\n{"x":1.5,', worded('syntax-error', 'line 2', 'JSON')],
  [`{"a":${'['.repeat(50)}`, worded('over-limit', 32)],
  [Buffer.from('\uFEFFx,y', 'utf16le'), worded('not-utf8')],
])('refuses %j', async (text, expected) => {
  await expectRefusal(read(text), expected);
});

test('refuses a row past the limit', async () => {
  await expectRefusal(
    read(`x,y\n${'1'.repeat(2 * LIMITS.poseRecordBytes)}`),
    worded('over-limit', 'line 2', 'row'),
  );
});

// The first pose has no y, which reading it would find.
test.each([
  ['CSV', 'Poses\nx,y\n1,\n', '1,1\n', '', 3, worded],
  ['JSON Lines', '{"x":1}\n', '{}\n', '', 1],
  ['a JSON list', '[\n{"x":1},\n', '{},\n', ']', 2],
])(
  'refuses too many poses in %s before it reads any',
  async (_, start, pose, end, firstLine, kind = fault) => {
    await expectRefusal(
      read(start + pose.repeat(LIMITS.poses) + end),
      kind('over-limit', `line ${firstLine + LIMITS.poses}`, 2_000_000),
    );
  },
);

test('only poses count towards the limit', () => {
  const csv = `n,x,y\n\n , ,""\n"a ""\n1,1"",\nb",1,1\n5" c,1,1\n${',1,1\n'.repeat(LIMITS.poses - 2)}`;
  expect(surplusCsvLine(csv, ',')).toBeUndefined();
  expect(surplusCsvLine(`${csv},1,1`, ',')).toBe(LIMITS.poses + 5);
  const json = `// {}\n/* {} */{"a":{},"b":"\\"}{"}\n${'{}\n'.repeat(LIMITS.poses - 1)}`;
  expect(surplusJsonLine(json)).toBeUndefined();
  expect(surplusJsonLine(`${json}{}`)).toBe(LIMITS.poses + 1);
});
