import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { INKS } from '../../src/tools/inspect/map/marks.ts';
import { expectFaults, fault, worded } from '../faults.ts';
import { expectFailure, foreignPng, ROOM, ROOT, roomWith, sandbox } from './sandbox.ts';

const shows = ({ data }, ink) => data.includes(Uint8Array.of(...ink, 255));

test('map names its picture after the scene, and replaces only its own', () => {
  const box = sandbox();
  expect([box.run('map room.json').status, box.run('map room.json').status]).toEqual([0, 0]);
  expect(box.run('map room.json -o -').stdout.equals(box.read('room-map.png'))).toBe(true);
  expect(shows(box.picture('room-map.png'), INKS.trouble)).toBe(false);
  box.write('room-map.png', foreignPng());
  expectFailure(box.run('map room.json'), fault('replaces-foreign-file', 'room-map.png'));
  expect(box.read('room-map.png')).toEqual(foreignPng());
});

test.each(['map room.json', 'probe room.json 1,1'])('%s never replaces a texture', (command) => {
  const box = sandbox({ 'room.json': roomWith('wall.png'), 'wall.png': foreignPng() });
  expectFailure(box.run(`${command} -o wall.png`), fault('replaces-input', 'wall.png'));
  expect(box.read('wall.png')).toEqual(foreignPng());
});

test.each([
  [{ player: { x: 4.5, y: 3.5 } }, '', fault('in-wall', '(4, 3)')],
  [{ shots: { bad: { player: { x: 0.5 } } } }, ' --shot bad', fault('in-wall', '(0, 3)')],
  [{}, ' --pose -3,2,0', fault('off-map', '9×7')],
  [{}, ' --pose 160,224,0', fault('off-map', 64)],
  [{}, ' --pose 1000000,-1000000,0', fault('off-map', '9×7')],
  [{ map: ['#'], player: { x: 0.5, y: 6.5 } }, '', fault('off-map', '1×1')],
])('map shows an eye that may not be there: %j%s', (changes, flags, expected) => {
  const box = sandbox({ 'room.json': { ...ROOM, ...changes } });
  const { status, stderr } = box.run(`map room.json -o m.png${flags}`);
  expectFaults(stderr, expected);
  expect(status).toBe(0);
  const picture = box.picture('m.png');
  // Down to the seventh row of cells, since the caption below is red too.
  const cells = picture.data.subarray(0, picture.width * 4 * (58 + 7 * 64));
  expect(shows({ data: cells }, INKS.trouble)).toBe(true);
});

test('map draws each light in its colour', () => {
  const box = sandbox({ 'room.json': { ...ROOM, lights: [{ x: 1.5, y: 1.5, color: '#0000ff' }] } });
  box.run('map room.json');
  expect(shows(box.picture('room-map.png'), [64, 64, 255])).toBe(true);
});

test('--cell, --crop and --scale set the size of a map', () => {
  const box = sandbox();
  const heightWith = (flags) => Number(/×(\d+)\)/.exec(box.run(`map room.json ${flags}`).stderr)[1]);
  const whole = heightWith('--cell 20');
  expect([
    heightWith('--cell 10'),
    heightWith('--cell 20 --crop 2,4,50,50'),
    heightWith('--cell 20 --scale 2'),
  ]).toEqual([whole - 70, whole - 80, whole * 2]);
});

test("probe's colour is that of the picture that the same flags render", () => {
  const box = sandbox();
  const flags = '--size 50x30 --pose 1.5,1.5,-30 --samples 3 --scale 2';
  box.run(`render room.json ${flags}`);
  const { color, pixel, samples } = JSON.parse(box.run(`probe room.json 71,45 --json ${flags}`).stdout);
  const at = (45 * 100 + 71) * 4;
  expect(color).toEqual([...box.picture('room.png').data.subarray(at, at + 3)]);
  expect([pixel, samples.length]).toEqual([[35, 22], 9]);
});

test.each([
  ['probe room.json 64,0', fault('out-of-range', '(64, 0)', '64×40')],
  ['probe room.json 0,40 -o ray.png', worded('out-of-range', '(0, 40)', 39)],
  ['probe room.json 1.5,2', fault('bad-value', '1.5,2')],
  ['probe room.json 1,2 -o -', worded('stdout-in-use', '-o')],
  ['probe room.json 1,2 --cell 8', worded('needless-option', '--cell', '-o')],
  ['probe room.json 1,2 --pose 0.5,0.5,0', fault('in-wall', '(0, 0)')],
  ['map room.json --crop 9,0,2,2', worded('out-of-range', '(9, 0)', 8)],
  ['map room.json --crop 0,0,0,2', fault('bad-value', '--crop', 'x,y,width,height')],
  ['map room.json --scale 100', fault('over-limit', 100, 16384)],
  ['map room.json -o map.jpg', fault('wrong-extension', 'map.jpg', '.png')],
])('%s exits 2, says why and writes nothing', (command, expected) => {
  const box = sandbox();
  expectFailure(box.run(command), expected);
  expect(box.list()).toEqual(['room.json']);
});

test('the probe in the docs is what the command prints and draws', () => {
  const page = readFileSync(join(ROOT, 'docs/raycasters.md'), 'utf8');
  const [, scene, rest, text] = /^\$ gridcast probe (\S+) (.*)\n([^`]*)/m.exec(page);
  const box = sandbox({ 'docs.png': readFileSync(join(ROOT, 'docs/images/probe.png')) });
  box.write(scene, readFileSync(join(ROOT, scene)));
  expect(String(box.run(['probe', scene, ...rest.split(' '), '-o', 'ray.png']).stdout)).toBe(text);
  expect(box.picture('ray.png').data.equals(box.picture('docs.png').data)).toBe(true);
});

test('a sprite is named by its place in the list, or by where a tile put it', () => {
  const scene = {
    ...ROOM,
    map: ROOM.map.with(1, '#.tt....#'),
    tiles: { ...ROOM.tiles, t: { sprite: 'red' } },
    sprites: [{ x: 3.25, y: 3.5, texture: 'blue' }],
  };
  const box = sandbox({ 'a.json': scene });
  const hit = (angle) => /^Hit .*/m.exec(box.run(`probe a.json 32,20 --pose 2.5,3.5,${angle}`).stdout)[0];
  expect(hit(0)).toBe('Hit sprites[0] at (3.25, 3.5), texture blue');
  expect(hit(90)).toBe('Hit sprite at (2.5, 1.5), texture red');
});
