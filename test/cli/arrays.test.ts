// `diff` compares NumPy's files by what they hold. The files here are written by the format's description.

import { zipSync } from 'fflate';
import { compare } from 'gridcast';
import { expect, test } from 'vitest';
import { sweep } from '../sweep.ts';
import { ROOM, sandbox } from './sandbox.ts';

const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
const VALUES = floats(1, 2, 3, 4, 5, 6);

function npy({
  data = VALUES,
  descr = "'<f4'",
  shape = '2, 3',
  fortran = 'False',
  version = 1,
  comment = '',
} = {}) {
  const header = `{'descr': ${descr}, 'fortran_order': ${fortran}, 'shape': (${shape}), }${comment}\n`;
  const length = Buffer.alloc(version === 1 ? 2 : 4);
  length.writeUInt16LE(header.length);
  return Buffer.concat([
    Buffer.from('\x93NUMPY', 'latin1'),
    Buffer.of(version, 0),
    length,
    Buffer.from(header),
    data,
  ]);
}

function verdictOf(expected, actual, extension = 'npy') {
  const box = sandbox({ [`a.${extension}`]: expected, [`b.${extension}`]: actual });
  return compare(box.path(`a.${extension}`), box.path(`b.${extension}`));
}

const RECORD = { descr: "[('x', '<f4'), ('y', '<f4')]", shape: '3,' };

test.each([
  ['a comment after the header', {}, { comment: ' # gridcast frame #1f, crc32 7' }],
  ['version 2', {}, { version: 2 }],
  ['version 3', {}, { version: 3 }],
  ['the sides of Python 2', {}, { shape: '2L, 3L' }],
  ['big-endian bytes', {}, { descr: "'>f4'", data: Buffer.from(VALUES).swap32() }],
  ['Fortran order', {}, { fortran: 'True', data: floats(1, 4, 2, 5, 3, 6) }],
  [
    'another zero and another NaN',
    { shape: '2,', data: floats(0, Number.NaN) },
    { shape: '2,', data: Buffer.from('000000800100c0ff', 'hex') },
  ],
  ['records', RECORD, { ...RECORD, version: 2 }],
  ['no values', { shape: '0, 3', data: floats() }, { shape: '0, 3', data: floats(), version: 2 }],
])('an array is the same with %s', async (_, expected, actual) => {
  expect(await verdictOf(npy(expected), npy(actual))).toEqual({ status: 'same' });
  expect(await verdictOf(npy(actual), npy(expected))).toEqual({ status: 'same' });
});

test.each([
  [{ descr: "'<i4'" }, 'the types differ: expected "f4", actual "i4"'],
  [{ shape: '3, 2' }, 'the shapes differ: expected (2, 3), actual (3, 2)'],
  [{ data: floats(1, 2, 3, 4, 5, 6.5) }, 'first at [1, 2]: expected 6, actual 6.5'],
  [{ fortran: 'True' }, 'first at [0, 1]: expected 2, actual 3'],
  [{ descr: "'>f4'" }, 'first at [0, 0]'],
  [{ data: VALUES.subarray(0, 20) }, 'b.npy cannot be read as an array: it is cut short'],
  [{ data: Buffer.concat([VALUES, VALUES]) }, 'more data than its header says'],
  [{ version: 4 }, 'no NumPy header'],
])('the difference %# is told', async (actual, reason) => {
  expect(await verdictOf(npy(), npy(actual))).toMatchObject({
    status: 'unequal',
    reason: expect.stringContaining(reason),
  });
});

test('a difference is found far into a compressed array', async () => {
  const values = new Float32Array(600_000);
  const archive = () => zipSync({ 'z.npy': npy({ shape: '600, 1000', data: Buffer.from(values.buffer) }) });
  const before = archive();
  values[599_998] = 1;
  expect((await verdictOf(before, archive(), 'npz')).reason).toBe(
    '"z": the values differ, first at [599, 998]: expected 0, actual 1',
  );
});

test('an archive is the same in any order and compression, and not without an array', async () => {
  const [x, y] = [npy(), npy({ shape: '6,' })];
  const stored = zipSync({ 'x.npy': x, 'y.npy': y }, { level: 0 });
  const verdictWith = (members) => verdictOf(stored, zipSync(members), 'npz');
  expect(await verdictWith({ 'y.npy': y, 'x.npy': npy({ version: 2 }) })).toEqual({ status: 'same' });
  expect((await verdictWith({ 'x.npy': x })).reason).toBe('"y": only on the expected side');
  expect((await verdictWith({ 'x.npy': x, 'y.npy': y, notes: x })).reason).toBe(
    '"notes": only on the actual side',
  );
});

test('an archive with any byte changed or cut off gives a verdict', async () => {
  const whole = zipSync({ 'x.npy': npy() });
  const box = sandbox({ 'a.npz': zipSync({ 'x.npy': npy() }, { level: 0 }) });
  const statusOf = async (bytes) => {
    box.write('b.npz', bytes);
    return (await compare(box.path('a.npz'), box.path('b.npz'))).status;
  };
  for (let at = 0; at < whole.length; at += sweep(5, 1)) {
    // The last two bytes are the length of a comment.
    if (at < whole.length - 2) expect(await statusOf(whole.subarray(0, at))).toBe('unequal');
    expect(['same', 'unequal']).toContain(await statusOf(whole.with(at, 0xff)));
  }
});

test("two folders' arrays are compared so too, and gridcast's own are read", () => {
  const box = sandbox({ 'room.json': ROOM, 'a/same.npy': npy(), 'b/same.npy': npy({ version: 2 }) });
  for (const [folder, angle] of Object.entries({ a: 0, b: 180 })) {
    box.write('room.json', { ...ROOM, floor: 'red', player: { ...ROOM.player, angle } });
    box.run(`render room.json -o ${folder}.png --depth ${folder}/depth.npy`);
  }
  const { status, stdout } = box.run('diff a b');
  expect([status, stdout.toString()]).toEqual([
    1,
    expect.stringMatching(
      /^depth.npy: unequal: the values differ, first at \[.*\n2 files: 1 unequal, 1 same\n$/,
    ),
  ]);
});
