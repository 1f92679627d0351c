// Compares NumPy's .npy and .npz files by what `numpy.load` would give: names, types, shapes and values.

import { GridcastError } from '../../base/errors.ts';
import { MIB } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import { statOf } from '../../io/identity.ts';
import { isNpy, isNpz } from '../../outputs/ownership.ts';
import { type Contents, type Extent, Malformed, partOf, withContents } from './contents.ts';
import { type ArrayHeader, readHeader } from './header.ts';
import { numberText, toLittleEndian } from './values.ts';
import { listMembers } from './zip.ts';

/** An array in Fortran order is held whole, if the other is in C order. All others are read in pieces. */
const MOST_HELD_BYTES = 1024 * MIB;

/** Gives the bytes of the next `count` values. */
type Values = (count: number) => Promise<Buffer>;

/** The first difference between two .npy files or two .npz files, in words. Nothing if they are equal. */
export async function arrayDifference(expected: string, actual: string): Promise<string | undefined> {
  const [before, after] = [expected, actual].map((file) => partOf(file, 0, Number(statOf(file)?.size)));
  try {
    return await (isNpz(expected) ? archiveDifference(before, after) : reading(before, after, npyDifference));
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const [{ file, cause }] = error.faults;
    return `the bytes differ, and ${file} cannot be read as an array: ${cause}`;
  }
}

function reading(
  expected: Extent,
  actual: Extent,
  difference: (expected: Contents, actual: Contents) => Promise<string | undefined>,
): Promise<string | undefined> {
  return withContents(expected, (before) => withContents(actual, (after) => difference(before, after)));
}

async function archiveDifference(expected: Extent, actual: Extent): Promise<string | undefined> {
  const before = await listMembers(expected.file, expected.bytes);
  const after = await listMembers(actual.file, actual.bytes);
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    const [old, fresh] = [before.get(name), after.get(name)];
    const difference =
      old && fresh
        ? await reading(old, fresh, isNpy(name) ? npyDifference : byteDifference)
        : `only on the ${old ? 'expected' : 'actual'} side`;
    if (difference) return `${quote(name.replace(/\.npy$/, ''))}: ${difference}`;
  }
  return undefined;
}

async function byteDifference(expected: Contents, actual: Contents): Promise<string | undefined> {
  let isSame = expected.left === actual.left;
  while (isSame && expected.left > 0) {
    const length = Math.min(MIB, expected.left);
    isSame = (await expected.read(length)).equals(await actual.read(length));
  }
  return isSame ? undefined : 'the bytes differ';
}

async function npyDifference(expected: Contents, actual: Contents): Promise<string | undefined> {
  const [before, after] = [await readHeader(expected), await readHeader(actual)];
  if (before.type !== after.type)
    return `the types differ: expected ${quote(before.type)}, actual ${quote(after.type)}`;
  const [oldShape, newShape] = [before, after].map(({ shape }) => `(${shape.join(', ')})`);
  if (oldShape !== newShape) return `the shapes differ: expected ${oldShape}, actual ${newShape}`;
  const { type, shape, itemBytes } = before;
  if (!itemBytes || itemBytes !== after.itemBytes) return byteDifference(expected, actual);

  const isFortran = before.isFortran && after.isFortran;
  const total = expected.left / itemBytes;
  const sides = [await valuesOf(expected, before, isFortran), await valuesOf(actual, after, isFortran)];
  const step = Math.ceil(MIB / itemBytes);
  for (let done = 0; done < total; done += step) {
    const [old, fresh] = await Promise.all(sides.map((values) => values(Math.min(step, total - done))));
    for (let at = old.equals(fresh) ? old.length : 0; at < old.length; at++) {
      if (old[at] === fresh[at]) continue;
      const item = Math.floor(at / itemBytes);
      const [was, is] = [old, fresh].map((values) => numberText(values.subarray(item * itemBytes), type));
      if (was !== undefined && was === is) continue;
      const numbers = was === undefined ? '' : `: expected ${was}, actual ${is}`;
      return `the values differ, first at [${indexOf(done + item, shape, isFortran).join(', ')}]${numbers}`;
    }
  }
  return undefined;
}

/** An array's values, little-endian and in the order that is asked for. */
async function valuesOf(contents: Contents, header: ArrayHeader, isFortran: boolean): Promise<Values> {
  const { shape, itemBytes = 1 } = header;
  if (header.isFortran === isFortran)
    return async (count) => toLittleEndian(await contents.read(count * itemBytes), header);
  if (contents.left > MOST_HELD_BYTES) {
    throw new GridcastError({
      file: contents.file,
      code: 'over-limit',
      cause: `this array is in Fortran order and the other is not, and it is over ${MOST_HELD_BYTES / MIB} MiB`,
      remedy: 'Save both in the same order, as numpy.ascontiguousarray gives.',
    });
  }
  const whole = toLittleEndian(await contents.read(contents.left), header);
  let next = 0;
  return async (count) => {
    const values = Buffer.allocUnsafe(count * itemBytes);
    for (let to = 0; to < values.length; next++) {
      // The last index varies fastest in C order, and slowest in Fortran order.
      let from = 0;
      for (let axis = shape.length - 1, rest = next; axis >= 0; rest = Math.floor(rest / shape[axis--]))
        from = from * shape[axis] + (rest % shape[axis]);
      for (let byte = 0; byte < itemBytes; byte++) values[to++] = whole[from * itemBytes + byte];
    }
    return values;
  };
}

/** The index along each axis of the value at this position. */
function indexOf(position: number, shape: readonly number[], isFortran: boolean): number[] {
  if (!isFortran) return indexOf(position, shape.toReversed(), true).reverse();
  let rest = position;
  return shape.map((side) => {
    const index = rest % side;
    rest = Math.floor(rest / side);
    return index;
  });
}
