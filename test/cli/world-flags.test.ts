import { expect, test } from 'vitest';
import { fault, worded } from '../faults.ts';
import { expectFailure, foreignPng, ROOM, roomWith, sandbox } from './sandbox.ts';

const maze = (seed) => ({
  map: { maze: { width: 9, height: 9, seed } },
  player: { x: 4.5, y: 14, z: 8, angle: 90, pitch: -40 },
  camera: ROOM.camera,
});

test.each([
  ['--seed 2', maze(1), maze(2)],
  ['--no-ceiling', { ...ROOM, ceiling: 'red' }, ROOM],
  ['--samples 3', ROOM, { ...ROOM, camera: { ...ROOM.camera, samples: 3 } }],
  [
    '--filter smooth',
    roomWith('bricks'),
    { ...roomWith('bricks'), camera: { ...ROOM.camera, filter: 'smooth' } },
  ],
  [
    '--filter nearest',
    { ...roomWith('bricks'), camera: { ...ROOM.camera, filter: 'smooth' } },
    roomWith('bricks'),
  ],
  ['--pitch -20', ROOM, { ...ROOM, player: { ...ROOM.player, pitch: -20 } }],
  ['--pose 1.5,1.5', ROOM, { ...ROOM, player: { ...ROOM.player, x: 1.5, y: 1.5 } }],
  [
    '--pose 1.5,2.5 --look-at 1.5,1.5,1.5',
    ROOM,
    { ...ROOM, player: { x: 1.5, y: 2.5, angle: 90, pitch: 45 } },
  ],
  ['--time 1.5', roomWith({ frames: ['red', 'blue'], rate: 1 }), roomWith('blue')],
])('%s changes one scene into the other, in every rendering command', (flag, from, to) => {
  const box = sandbox({ 'from.json': from, 'to.json': to });
  box.run('render to.json');
  expect(box.run('diff to.png from.json').status).toBe(1);
  expect(box.run(`diff to.png from.json ${flag}`).status).toBe(0);
  box.run(`render from.json ${flag}`);
  box.run(`turntable from.json -o t#.png --frames 1 ${flag}`);
  for (const name of ['from.png', 't0.png'])
    expect(box.picture(name).data.equals(box.picture('to.png').data)).toBe(true);
});

test.each([
  ['--fps 2 --time 1', 2, [2, 3, 0]],
  ['--around 4.5,3.5 --time 0.11', 30, [3, 0, 1]],
])('with %s, frame i is at time + i / fps', (flags, rate, reds) => {
  const frames = ['#000', '#100', '#200', '#300'];
  const box = sandbox({ 'room.json': { ...roomWith({ frames, rate }), sideShade: 1 } });
  box.run(`turntable room.json -o t#.png --frames 3 ${flags}`);
  expect(reds.map((_, index) => box.picture(`t${index}.png`).data[4 * (20 * 64 + 32)] / 17)).toEqual(reds);
});

test.each([
  ['render room.json --samples 9', fault('bad-value', '--samples', 1, 8)],
  ['render room.json --filter linear', fault('bad-value', '--filter', 'nearest', 'smooth')],
  ['render room.json --pitch 90', fault('bad-value', 'pitch', 90)],
  ['render room.json --look-at 1', fault('bad-value', '--look-at', 'x,y,z')],
  ['render room.json --look-at 1,1,1 --pitch 5', fault('conflicting-options', 'pitch', 'z')],
  ['map room.json --look-at 1,1,1 --pitch 5', fault('conflicting-options', 'pitch', 'z')],
  ['render room.json --pose 1.5,1.5 --look-at 1.5,1.5,2', fault('out-of-range', 'x 1.5, y 1.5', 'look')],
  ['render room.json --all-shots --shot a', fault('conflicting-options', '--all-shots', '--shot')],
  ['render room.json --all-shots -o a.png', fault('many-images-one-file', 'a.png')],
  ['render room.json --all-shots -o -', fault('many-images-one-file', 'standard output')],
  ['render room.json --all-shots --depth d.png', fault('many-images-one-file', '--depth', '--all-shots')],
  ['render room.json --time 1s', fault('bad-value', '--time', '1s')],
  ['turntable room.json -o frames --fps 0', fault('bad-value', '--fps', '"0"')],
  ['diff a.png a.png --no-ceiling', worded('needless-option', 'camera')],
  ['diff a.png a.png --time 0', fault('needless-option', 'camera')],
])('%s is refused', (command, expected) => {
  const box = sandbox({ 'room.json': ROOM, 'a.png': foreignPng() });
  expectFailure(box.run(command), expected);
  expect(box.list()).toEqual(['a.png', 'room.json']);
});

const SHOTS = {
  near: { player: { x: 1.5, y: 1.25, z: 0.8 } },
  wide: { camera: { lens: 'panorama', fov: 300 } },
};

test.each(['', '--shot near', '--shot wide --vertical-fov 50', '--shot near --pose 1.5,2.5,10'])(
  '--look-at puts its point at the centre of the picture, with "%s"',
  (flags) => {
    const box = sandbox({ 'room.json': { ...ROOM, shots: SHOTS } });
    const { stdout } = box.run(
      `probe room.json 16,10 --json --size 33x21 --look-at 3.25,1,0.3 ${flags}`.trim(),
    );
    const { point } = JSON.parse(stdout).ray.hit;
    expect(point).toEqual([3.25, 1, 0.3].map((value) => expect.closeTo(value, 4)));
  },
);

test('--all-shots renders the own view and each shot of each scene', () => {
  const box = sandbox({ 'room.json': { ...ROOM, shots: SHOTS }, 'bare.json': ROOM });
  const { status, stderr } = box.run('render room.json bare.json --all-shots -o all');
  expect([status, stderr.match(/\w+(-\w+)?\.png/g)]).toEqual([
    0,
    ['room.png', 'room-near.png', 'room-wide.png', 'bare.png'],
  ]);
  for (const shot of Object.keys(SHOTS))
    expect(box.run(`diff all/room-${shot}.png room.json --shot ${shot}`).status).toBe(0);
});

test.each([
  ['map', 'out/door-map.png'],
  ['turntable --frames 2', 'out/frame_0000.png'],
])('%s --door draws what a scene with that door open does', (command, file) => {
  const withDoor = (open) => ({
    ...ROOM,
    map: ROOM.map.with(3, '#...D...#'),
    tiles: { ...ROOM.tiles, D: { panel: { texture: 'gate', along: 'y', open } } },
  });
  const draw = (open, flags = '') => {
    const box = sandbox({ 'door.json': withDoor(open) });
    expect(box.run(`${command} door.json -o out${flags}`).status).toBe(0);
    return box.picture(file).data;
  };
  const held = draw(0, ' --door 4,3,0.5');
  expect([held.equals(draw(0.5)), held.equals(draw(0))]).toEqual([true, false]);
});
