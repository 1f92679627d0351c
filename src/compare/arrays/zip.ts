// Lists the members of a ZIP archive, such as an .npz file. See PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3.

import { MIB } from '../../base/limits.ts';
import { errorCode } from '../../io/system-error.ts';
import { type Extent, Malformed, partOf, withContents } from './contents.ts';

/** The last two records, and the longest comment. */
const LONGEST_END = 20 + 22 + 0xffff;
const LONGEST_DIRECTORY = 64 * MIB;
/** Stands for a number that is in the ZIP64 field. */
const SEE_ZIP64 = 0xffff_ffff;
const [STORED, DEFLATED] = [0, 8];

/** Where each member's bytes are, by its name. `size` is the file's. */
export async function listMembers(file: string, size: number): Promise<Map<string, Extent>> {
  const damaged = new Malformed(file, 'it is not a whole ZIP archive');
  const read = async (start: number, length: number, signature = ''): Promise<Buffer> => {
    if (start + length > size || length > LONGEST_DIRECTORY) throw damaged;
    const bytes = await withContents(partOf(file, start, length), (contents) => contents.read(length));
    if (bytes.toString('latin1', 0, signature.length) !== signature) throw damaged;
    return bytes;
  };

  async function readDirectory(): Promise<Buffer> {
    const tail = await read(Math.max(0, size - LONGEST_END), Math.min(size, LONGEST_END));
    const end = tail.lastIndexOf('PK\x05\x06');
    if (end < 0) throw damaged;
    if (tail.toString('latin1', end - 20, end - 16) !== 'PK\x06\x07')
      return read(tail.readUInt32LE(end + 16), tail.readUInt32LE(end + 12));
    const end64 = await read(uint64(tail, end - 12), 56, 'PK\x06\x06');
    return read(uint64(end64, 48), uint64(end64, 40));
  }

  try {
    const members = new Map<string, Extent>();
    for (let entry = await readDirectory(); entry.length > 0; ) {
      if (entry.toString('latin1', 0, 4) !== 'PK\x01\x02') throw damaged;
      const extraAt = 46 + entry.readUInt16LE(28);
      const commentAt = extraAt + entry.readUInt16LE(30);
      const large = zip64Numbers(entry.subarray(extraAt, commentAt));
      const [bytes, storedBytes, headerAt] = [24, 20, 42]
        .map((at) => entry.readUInt32LE(at))
        .map((number) => (number === SEE_ZIP64 ? (large.shift() ?? size) : number));
      const [isEncrypted, method] = [entry.readUInt16LE(8) & 1, entry.readUInt16LE(10)];
      if (isEncrypted || (method !== STORED && method !== DEFLATED))
        throw new Malformed(file, 'it is encrypted, or compressed in a way that NumPy does not use');
      const header = await read(headerAt, 30, 'PK\x03\x04');
      const start = headerAt + 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
      if (start + storedBytes > size) throw damaged;
      const name = entry.toString('utf8', 46, extraAt);
      members.set(name, { file, start, storedBytes, bytes, isDeflated: method === DEFLATED });
      entry = entry.subarray(commentAt + entry.readUInt16LE(32));
    }
    return members;
  } catch (error) {
    // A record that is cut short is read past its end.
    throw /^ERR_(BUFFER_)?OUT_OF_/.test(errorCode(error) ?? '') ? damaged : error;
  }
}

/** The numbers in the ZIP64 field, which has the tag 1 among an entry's extra fields. */
function zip64Numbers(extra: Buffer): number[] {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) === 1)
      return Array.from({ length: extra.readUInt16LE(at + 2) >> 3 }, (_, index) =>
        uint64(extra, at + 4 + 8 * index),
      );
  }
  return [];
}

function uint64(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}
