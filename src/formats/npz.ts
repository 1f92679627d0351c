// NumPy's .npz format: a ZIP archive with a .npy file for each array. Nothing is compressed and every date is the same,
// so the bytes depend on no zlib and no clock. Every size and offset is in ZIP64's form, so there is no limit of 4 GiB.
// All sizes are known beforehand, so the arrays are written side by side, each at its own place in the file.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { MIB } from '../base/limits.ts';
import type { FileSink } from '../io/descriptor.ts';
import { attempt } from '../io/identity.ts';
import { peekFile } from '../io/read.ts';
import { npyHeader } from './npy.ts';
import { decodeStamp, encodeStamp, type Stamp } from './png/stamp.ts';

export interface ArrayShape {
  readonly name: string;
  /** As NumPy spells it, ending in the bytes of one value: `<f4`. */
  readonly type: string;
  readonly shape: readonly number[];
}

interface Member {
  readonly name: string;
  /** Of its local header. */
  readonly offset: number;
  readonly size: number;
  checksum: number;
  /** The first member's local header carries the file's stamp, in an extra field. */
  readonly stamp?: Uint8Array;
}

export const ZIP_SIGNATURE = 'PK\x03\x04';
const ZIP64_VERSION = 45;
const ZIP64_FIELD = 1;
const STAMP_FIELD = 0x6367;
/** Stands for a number that is in the ZIP64 field. */
const SEE_ZIP64 = 0xffff_ffff;
/** 1 January 1980, the earliest that ZIP has. */
const DATE = 0x21;
/** Where a local header has these, and the length of its ZIP64 field. */
const [CHECKSUM_AT, NAME_LENGTH_AT, EXTRA_LENGTH_AT, NAME_AT, ZIP64_BYTES] = [14, 26, 28, 30, 20];
const LONGEST_LOCAL_HEADER = 256;

type Field = readonly [bytes: 2 | 4 | 8, value: number] | string | Uint8Array;

/** Numbers are little-endian. */
function pack(...fields: Field[]): Buffer {
  return Buffer.concat(
    fields.map((field) => {
      if (typeof field === 'string') return Buffer.from(field, 'latin1');
      if (field instanceof Uint8Array) return field;
      const bytes = Buffer.allocUnsafe(8);
      bytes.writeBigUInt64LE(BigInt(field[1]));
      return bytes.subarray(0, field[0]);
    }),
  );
}

/** What a member's two headers have in common. It has no flags, no compression and no time of day. */
function commonFields({ name, checksum }: Member, extra: Buffer): Buffer {
  const sizes = pack([4, SEE_ZIP64], [4, SEE_ZIP64], [2, name.length], [2, extra.length]);
  return pack([2, ZIP64_VERSION], [2, 0], [2, 0], [2, 0], [2, DATE], [4, checksum], sizes);
}

function localHeader(member: Member): Buffer {
  const { name, size, stamp } = member;
  const mark: Field[] = stamp ? [[2, STAMP_FIELD], [2, stamp.length], stamp] : [];
  const extra = pack([2, ZIP64_FIELD], [2, 16], [8, size], [8, size], ...mark);
  return pack(ZIP_SIGNATURE, commonFields(member, extra), name, extra);
}

/** The central directory, which starts at `offset`, and the three records that end an archive. */
function directory(members: readonly Member[], offset: number): Buffer {
  const entries = pack(
    ...members.map((member) => {
      const extra = pack([2, ZIP64_FIELD], [2, 24], [8, member.size], [8, member.size], [8, member.offset]);
      // No comment, the first disk, and no attributes.
      const rest = pack([2, 0], [2, 0], [2, 0], [4, 0], [4, SEE_ZIP64]);
      return pack('PK\x01\x02', [2, ZIP64_VERSION], commonFields(member, extra), rest, member.name, extra);
    }),
  );
  const [count, size] = [members.length, entries.length];
  const versions = pack([2, ZIP64_VERSION], [2, ZIP64_VERSION]);
  return pack(
    entries,
    pack('PK\x06\x06', [8, 44], versions, [4, 0], [4, 0], [8, count], [8, count], [8, size], [8, offset]),
    pack('PK\x06\x07', [4, 0], [8, offset + size], [4, 1]),
    pack('PK\x05\x06', [2, 0], [2, 0], [2, count], [2, count], [4, size], [4, SEE_ZIP64], [2, 0]),
  );
}

function bytesOfArray({ type, shape }: Omit<ArrayShape, 'name'>): number {
  return shape.reduce((bytes, side) => bytes * side, Number(type.slice(2)));
}

/** `fill` gets a function for each array, and must give each all its values, in order. Gives the file's size. */
export function writeNpz(
  arrays: readonly ArrayShape[],
  stamp: Stamp,
  write: FileSink,
  fill: (appenders: ((values: Uint8Array) => void)[]) => void,
): number {
  let end = 0;
  const streams = arrays.map((array, index) => {
    const header = npyHeader(array.type, array.shape);
    const member: Member = {
      name: `${array.name}.npy`,
      offset: end,
      size: header.length + bytesOfArray(array),
      checksum: crc32(header),
      stamp: index === 0 ? encodeStamp(stamp) : undefined,
    };
    const start = end + localHeader(member).length;
    end = start + member.size;
    return { member, header, next: start + header.length, end };
  });
  fill(
    streams.map((stream) => (values) => {
      if (values.length === 0) return;
      write(values, stream.next);
      stream.member.checksum = crc32(values, stream.member.checksum);
      stream.next += values.length;
    }),
  );
  for (const { member, header, next, end } of streams) {
    if (next !== end) throw new Error(`${member.name} is ${next - end} bytes off its size`);
    write(pack(localHeader(member), header), member.offset);
  }
  const ending = directory(
    streams.map(({ member }) => member),
    end,
  );
  write(ending, end);
  return end + ending.length;
}

/** The member that these bytes start with, if its header is one that `writeNpz` writes. */
function readMember(bytes: Buffer, offset: number): Member | undefined {
  if (bytes.length < NAME_AT) return undefined;
  const extraAt = NAME_AT + bytes.readUInt16LE(NAME_LENGTH_AT);
  const end = extraAt + bytes.readUInt16LE(EXTRA_LENGTH_AT);
  if (end > bytes.length || end < extraAt + ZIP64_BYTES) return undefined;
  const member = {
    name: bytes.toString('latin1', NAME_AT, extraAt),
    offset,
    size: Math.min(Number(bytes.readBigUInt64LE(extraAt + 4)), Number.MAX_SAFE_INTEGER),
    checksum: bytes.readUInt32LE(CHECKSUM_AT),
    stamp: offset === 0 ? Buffer.from(bytes.subarray(extraAt + ZIP64_BYTES + 4, end)) : undefined,
  };
  return localHeader(member).equals(bytes.subarray(0, end)) ? member : undefined;
}

export function readNpzStamp(file: string): Stamp | undefined {
  const start = peekFile(file, LONGEST_LOCAL_HEADER);
  const stamp = start && readMember(start, 0)?.stamp;
  return stamp && decodeStamp(stamp.toString());
}

/** The value of an array that holds one uint32, in a file that `writeNpz` wrote. */
export function readNpzNumber(file: string, name: string): number {
  const descriptor = openSync(file, 'r');
  const bytes = Buffer.alloc(LONGEST_LOCAL_HEADER);
  const read = (position: number): Buffer => bytes.subarray(0, readSync(descriptor, bytes, { position }));
  try {
    for (let member = readMember(read(0), 0); member; ) {
      const end = member.offset + localHeader(member).length + member.size;
      if (member.name === `${name}.npy`) return read(end - 4).readUInt32LE();
      member = readMember(read(end), end);
    }
    throw new Error(`${file} has no ${name}`);
  } finally {
    closeSync(descriptor);
  }
}

let scratch: Buffer | undefined;

/** Whether a file that `writeNpz` wrote is all there, with every checksum right. It is read a piece at a time. */
export function isWholeNpz(file: string): boolean {
  const descriptor = attempt(() => openSync(file, 'r'));
  if (descriptor === undefined) return false;
  const read = (position: number, length: number): Buffer => {
    scratch ??= Buffer.allocUnsafeSlow(MIB);
    return scratch.subarray(0, readSync(descriptor, scratch, 0, Math.min(length, MIB), position));
  };
  const check = (): boolean => {
    const { size } = fstatSync(descriptor);
    const members: Member[] = [];
    for (let at = 0; ; ) {
      const member = readMember(read(at, LONGEST_LOCAL_HEADER), at);
      if (!member) return directory(members, at).equals(read(at, size - at));
      members.push(member);
      at += localHeader(member).length;
      const end = at + member.size;
      if (end > size) return false;
      let checksum = 0;
      for (; at < end; at = Math.min(at + MIB, end)) checksum = crc32(read(at, end - at), checksum);
      if (checksum !== member.checksum) return false;
    }
  };
  const isWhole = attempt(check);
  closeSync(descriptor);
  return isWhole === true;
}
