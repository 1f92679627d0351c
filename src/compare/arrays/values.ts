// What the bytes of one value of an array mean. All of them are little-endian.

import type { ArrayHeader } from './header.ts';

/** Reverses the bytes of each number of a big-endian array, in place. */
export function toLittleEndian(values: Buffer, { type, isBigEndian, itemBytes = 1 }: ArrayHeader): Buffer {
  if (!isBigEndian || /^[SV]/.test(type)) return values;
  const size = type[0] === 'U' ? 4 : type[0] === 'c' ? itemBytes / 2 : itemBytes;
  if (size === 2) return values.swap16();
  if (size === 4) return values.swap32();
  if (size === 8) return values.swap64();
  for (let at = 0; size > 1 && at < values.length; at += size) values.subarray(at, at + size).reverse();
  return values;
}

const READERS: Readonly<Record<string, (item: Buffer) => (number | bigint)[]>> = {
  b1: (item) => [item[0]],
  u1: (item) => [item[0]],
  u2: (item) => [item.readUInt16LE()],
  u4: (item) => [item.readUInt32LE()],
  u8: (item) => [item.readBigUInt64LE()],
  i1: (item) => [item.readInt8()],
  i2: (item) => [item.readInt16LE()],
  i4: (item) => [item.readInt32LE()],
  i8: (item) => [item.readBigInt64LE()],
  f2: (item) => [halfFloat(item.readUInt16LE())],
  f4: (item) => [item.readFloatLE()],
  f8: (item) => [item.readDoubleLE()],
  c8: (item) => [item.readFloatLE(), item.readFloatLE(4)],
  c16: (item) => [item.readDoubleLE(), item.readDoubleLE(8)],
};

/**
 * A value as text, or nothing if it is not a number. Equal numbers give the same text, whatever their bits: 0 and -0
 * do, and so does every NaN.
 */
export function numberText(item: Buffer, type: string): string | undefined {
  const [real, imaginary] = READERS[type]?.(item) ?? [];
  return imaginary === undefined ? real?.toString() : `${real} + ${imaginary}j`;
}

/** IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction. */
function halfFloat(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return (sign * (exponent ? (1024 + fraction) * (1 << (exponent - 1)) : fraction)) / (1 << 24);
}
