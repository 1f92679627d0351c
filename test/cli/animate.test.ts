import { expect, test } from 'vitest';
import { fault, worded } from '../faults.ts';
import { expectFailure, ROOM, sandbox } from './sandbox.ts';

const FILES = {
  'room.json': {
    ...ROOM,
    shots: { own: {} },
    path: { keys: [{ time: 0 }, { time: 1, y: 1.5, angle: 0, fov: 90 }] },
  },
  'maze.json': { map: { maze: { width: 9, height: 9 } }, camera: ROOM.camera },
  'poses.csv': 'x,y,angle,fov\n2.5,3.5,20,\n2.5,1.5,0,90\n4.5,3.5,0,\n',
};

function pixels(box, command, name) {
  expect(box.run(command)).toMatchObject({ status: 0 });
  return box.picture(name).data;
}

test("a path's and a list's frames are the stills of their poses", () => {
  const box = sandbox(FILES);
  const still = pixels(box, 'render room.json --pose 2.5,1.5,0 --fov 90', 'room.png');
  expect(pixels(box, 'animate room.json --fps 4 -o path', 'path/frame_0004.png')).toEqual(still);
  expect(box.list('path')).toHaveLength(5);
  expect(
    pixels(box, 'animate room.json --poses poses.csv --range 0-1 -o list', 'list/frame_0001.png'),
  ).toEqual(still);
});

test('a walk starts with the still, and takes --frames', () => {
  const box = sandbox(FILES);
  const first = pixels(box, 'animate room.json --walk-to 6.5,3.5 --frames 6 -o walk', 'walk/frame_0000.png');
  expect(first).toEqual(pixels(box, 'render room.json', 'room.png'));
  expect(box.list('walk')).toHaveLength(6);
});

test('with --random, --seed needs no maze, and varies one', () => {
  const box = sandbox(FILES);
  const draw = (words) => pixels(box, `animate ${words} --random 1 -o out`, 'out/frame_0000.png');
  expect(draw('room.json --seed 1 --shot own')).not.toEqual(draw('room.json --seed 2'));
  box.write('five.json', { ...FILES['maze.json'], map: { maze: { width: 9, height: 9, seed: 5 } } });
  expect(draw('maze.json --seed 5')).toEqual(draw('five.json --seed 5'));
});

test('a seed is warned of where it varies neither the scene nor the poses', () => {
  const box = sandbox(FILES);
  expect(box.run('animate room.json --seed 1 -o path').stderr).toMatch(
    /^room.json: the seed has no effect.*\nwrote/,
  );
  expect(box.run('animate room.json --seed 1 --random 1 -o random').stderr).toMatch(/^wrote/);
});

test.each([
  ['room.json --poses poses.csv', fault('in-wall', 'poses.csv: line 4', 'frame 2')],
  ['maze.json', worded('no-path', 'maze.json')],
  ['room.json --walk-to 4.5,3.5', fault('no-route', '4.5,3.5')],
  ['room.json --speed 1', worded('needless-option', '--speed', '--walk-to')],
  ['room.json --random 2 --frames 3', fault('conflicting-options', '--random', '--frames')],
  ['room.json --random 2 --walk-to 1.5,1.5', fault('conflicting-options', '--random', '--walk-to')],
])('animate %s writes nothing', (words, expected) => {
  const box = sandbox(FILES);
  expectFailure(box.run(`animate ${words} -o out`), expected);
  expect(box.list()).toEqual(Object.keys(FILES).sort());
});

test('no output replaces the pose file', () => {
  const box = sandbox({ ...FILES, 'poses.json': '[{"x":2.5,"y":2.5}]' });
  expectFailure(
    box.run('animate room.json --poses poses.json --transforms poses.json -o out'),
    fault('replaces-input', 'poses.json'),
  );
  expect(box.read('poses.json').toString()).toBe('[{"x":2.5,"y":2.5}]');
});

test('a repeated --walk-to goes by way of each goal', () => {
  const box = sandbox(FILES);
  box.run('animate room.json --walk-to 1.5,1.5 --walk-to 7.5,5.5 --size 8x8 -o out --transforms t.json');
  const poses = JSON.parse(box.read('t.json')).frames.map(({ pose }) => pose);
  expect(Math.min(...poses.map(({ x, y }) => Math.hypot(x - 1.5, y - 1.5)))).toBeLessThan(0.01);
  expect(poses.at(-1)).toMatchObject({ x: 7.5, y: 5.5 });
});

test("a pose file's unused columns are named", () => {
  const box = sandbox({ ...FILES, 'named.csv': 'name,x,y,score\nhall,2.5,2.5,7' });
  const { status, stderr } = box.run('animate room.json --poses named.csv -o out');
  expect([status, stderr.split('\n')[0]]).toEqual([0, 'named.csv: columns not used: "name", "score"']);
});
