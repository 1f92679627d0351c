import { GridcastError } from '../../errors.ts';
import { readFileStart } from '../../files/read.ts';
import { chunkAt, PNG_HEADER_BYTES, PNG_SIGNATURE } from './chunks.ts';

/**
 * The private PNG chunk, right after the header, that marks a file as gridcast's. The case of its letters
 * says ancillary, private and unsafe to copy, so an image editor drops it when someone changes the picture.
 */
export const STAMP_CHUNK = 'grID';

const ROLES = ['still', 'frame', 'golden', 'diff', 'folder diff'] as const;
const LONGEST_CHUNK = 256;

/** What a file was written as. It decides whether gridcast may replace or remove the file. */
export interface Stamp {
  readonly role: (typeof ROLES)[number];
  /** Of all that a sequence's frame was made from, in hexadecimal. */
  readonly fingerprint?: string;
}

/** The chunk's data. */
export function encodeStamp({ role, fingerprint }: Stamp): Uint8Array {
  return Buffer.from(fingerprint ? `gridcast ${role} #${fingerprint}` : `gridcast ${role}`, 'latin1');
}

/** The reverse of `encodeStamp`. */
export function decodeStamp(text: string): Stamp | undefined {
  const [, name, fingerprint] = /^gridcast ([a-z ]+?)(?: #([\da-f]+))?$/.exec(text) ?? [];
  const role = ROLES.find((known) => known === name);
  return role && (fingerprint ? { role, fingerprint } : { role });
}

/** The stamp of a PNG that gridcast wrote. Anything else, missing or unreadable files included, has none. */
export function readStamp(file: string): Stamp | undefined {
  let start: Buffer;
  try {
    start = readFileStart(file, PNG_HEADER_BYTES + LONGEST_CHUNK);
  } catch (error) {
    if (error instanceof GridcastError) return undefined;
    throw error;
  }
  if (start.toString('latin1', 0, PNG_SIGNATURE.length) !== PNG_SIGNATURE) return undefined;
  const chunk = chunkAt(start, PNG_HEADER_BYTES);
  if (chunk?.type !== STAMP_CHUNK || !chunk.intact) return undefined;
  return decodeStamp(chunk.data.toString('latin1'));
}
