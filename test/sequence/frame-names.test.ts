import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digitsReader, frameFile, frameNames, namesOverlap } from '../../src/sequence/series/frame-names.ts';
import { expectFaults, fault, thrownBy, worded } from '../faults.ts';

test.each([
  ['out', 10_000, 'out/frame_0007.png'],
  ['out', 10_001, 'out/frame_00007.png'],
  ['take#2', 10, 'take#2/frame_0007.png'],
  ['take-1.5', 10, 'take-1.5/frame_0007.png'],
  ['my.frames/', 10, 'my.frames/frame_0007.png'],
  ['a/%d.png', 10, 'a/7.png'],
  ['a#/b_###.png', 1000, 'a#/b_007.png'],
  ['take#2_%02d.png', 100, 'take#2_07.png'],
])('%s with %i frames gives %s', (output, count, seventh) => {
  expect(frameFile(frameNames(output, count), 7)).toBe(join(seventh));
});

test.each([
  ['%d.png', 11, worded('bad-pattern', '2 digits')],
  ['f####.png', 10_001, fault('bad-pattern', '5 digits')],
  ['f.png', 2, worded('bad-pattern', 'no place')],
  ['%04d/f.png', 2, fault('bad-pattern', 'no place')],
  ['%02d_%02d.png', 2, worded('bad-pattern', 'more than one')],
  ['#_##.png', 2, fault('bad-pattern', 'more than one')],
  ['f_%04d', 2, worded('bad-pattern', '.png')],
  ['f_%04d.jpg', 2, fault('wrong-extension', '.jpg')],
])('%s with %i frames is refused', (output, count, expected) => {
  expectFaults(
    thrownBy(() => frameNames(output, count)),
    expected,
  );
});

test('names sort in order and lead back to their frames', () => {
  const index = fc.nat(99_999_999);
  const property = fc.property(index, index, (a, b) => {
    const names = frameNames('./', Math.max(a, b) + 1);
    expect(frameFile(names, a) < frameFile(names, b)).toBe(a < b);
    expect(Number(digitsReader(names)(frameFile(names, a).toUpperCase()))).toBe(a);
  });
  fc.assert(property, { seed: 1 });
});

test.each(['frame_007.png', 'frame_.png', 'frame_0x07.png', 'frame_0007.png~'])('%s is no frame', (name) => {
  expect(digitsReader(frameNames('out', 10))(name)).toBeUndefined();
});

test.each([
  ['out', 'frame_00007.png', '00007'],
  ['f####.png', 'f10007.png', undefined],
  ['f####.png', 'f00007.png', undefined],
])('under %s, the digits of %s are %s', (output, name, digits) => {
  expect(digitsReader(frameNames(output, 10))(name)).toBe(digits);
});

test.each([
  ['f##.png', 'F%02d.PNG', true],
  ['f##.png', 'f1##.png', false],
  ['f###.png', 'f1##.png', true],
  ['5##.png', '##5.png', true],
  ['cam1_##.png', 'cam2_##.png', false],
  ['f##.png', 'f##_depth.png', false],
])('%s and %s overlap: %s', (one, other, overlap) => {
  expect(namesOverlap(frameNames(one, 100), frameNames(other, 100), 100)).toBe(overlap);
});
