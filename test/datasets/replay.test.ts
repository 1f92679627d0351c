import { expect, test } from 'vitest';
import { expectFailure, isRecord, ROOM, sandbox } from '../cli/sandbox.ts';
import { worded } from '../faults.ts';

const open = [
  { time: 1, open: 0 },
  { time: 9, open: 1 },
];
const FILES = {
  'room.json': ROOM,
  'doors.json': {
    ...ROOM,
    map: ['#########', '#...T...#', '#...D...#', '#...#...#', '#########'],
    tiles: { D: { panel: { texture: 'gate' } }, T: { panel: { texture: 'gate', open } } },
    ceiling: 'planks',
    player: { x: 1.5, y: 2.5 },
    shots: { late: { time: 4, camera: { fov: 85, width: 30 } } },
  },
  'maze.json': { map: { maze: { width: 9, height: 9 } }, ceiling: 'planks', camera: ROOM.camera },
};
const into = (folder) => `-o ${folder}/rgb --depth ${folder}/d --transforms ${folder}/t.json`;
const WALK = 'doors.json --walk-to 7.5,2.5 --frames 20';

test.each([
  [WALK, ''],
  [`${WALK} --shot late`, ''],
  [`${WALK} --shot late`, ' --shot late'],
  [`${WALK} --time 2.3 --size 31x17 --vertical-fov 40 --depth-scale 700`, ''],
  [`${WALK} --time 2.3 --scale 2`, ' --time 2.3 --scale 2'],
  ['maze.json --random 4 --seed 8 --no-ceiling --fov 100', ''],
])('animate %s is replayed byte for byte%s', (run, flags) => {
  const box = sandbox(FILES);
  expect(box.run(`animate ${run} ${into('a')}`).status).toBe(0);
  const { stderr } = box.run(`animate ${run.split(' ')[0]} --poses a/t.json ${into('b')}${flags}`);
  expect(stderr).toMatch(/^wrote/);
  // A record says how its run was asked for, which differs.
  const files = (folder) => Object.entries(box.digests(folder)).filter(([name]) => !isRecord(name));
  expect(files('b')).toEqual(files('a'));
});

test("a still's transforms give its picture", () => {
  const box = sandbox(FILES);
  box.run('render doors.json --shot late --pose 2.5,1.5,10 -o a.png --transforms t.json');
  box.run('animate doors.json --poses t.json -o out');
  expect(box.picture('out/frame_0000.png').data).toEqual(box.picture('a.png').data);
});

test('doors are recorded by column and row, and a file that was filtered and saved again is read', () => {
  const box = sandbox(FILES);
  box.run(`animate ${WALK} ${into('a')}`);
  const { frames, ...top } = JSON.parse(box.read('a/t.json'));
  expect([frames[0].doors, frames[10].doors]).toEqual([undefined, { '4,2': 1 }]);
  box.write('some.json', JSON.stringify({ frames: [frames[6]], ...top }, null, 4));
  box.run('animate doors.json --poses some.json -o b');
  expect(box.picture('b/frame_0000.png').data).toEqual(box.picture('a/rgb/frame_0006.png').data);
});

test('a flag replaces a setting, and another scene is told of', () => {
  const box = sandbox(FILES);
  box.run(`animate room.json --random 2 --scale 2 ${into('a')}`);
  box.write('room.json', { ...ROOM, floor: 'planks' });
  const { stderr } = box.run('animate room.json --poses a/t.json --size 9x7 --scale 1 -o b');
  expect(stderr).toMatch(/made from another scene.*\nwrote 2 frames.*9×7/);
});

test.each([
  ['a cut-off file', (text) => text.slice(0, -20), worded('bad-transforms', 't.json', 'truncated')],
  [
    'a pose that left its matrix',
    (text) => text.replace('"pose":{"x":2.5', '"pose":{"x":2.6'),
    worded('bad-pose', 't.json: line 13', 'transform_matrix'),
  ],
  [
    'a bad setting',
    (text) => text.replace('"scale":1', '"scale":0'),
    worded('bad-transforms', 'settings.scale'),
  ],
])('%s is refused', (_, edit, expected) => {
  const box = sandbox(FILES);
  box.run('turntable room.json --frames 2 -o a --transforms t.json');
  box.write('t.json', edit(box.read('t.json').toString()));
  expectFailure(box.run('animate room.json --poses t.json -o b'), expected);
  expect(box.list()).not.toContain('b');
});
