import { peekFile } from '../../io/read.ts';
import { chunkAt, PNG_HEADER_BYTES } from './chunks.ts';
import { PNG_SIGNATURE, STAMP_CHUNK } from './encoder.ts';

const ROLES = ['still', 'frame', 'episode', 'golden', 'diff', 'folder diff'] as const;
/** Room for a golden's path to its scene, and the name of its shot. */
const LONGEST_CHUNK = 8192;

/** What a file was written as. It decides whether gridcast may replace or remove the file. */
export interface Stamp {
  readonly role: (typeof ROLES)[number];
  /** Of all that a sequence's frame was made from, in hexadecimal. */
  readonly fingerprint?: string;
  /** The CRC-32 of what the file was made with: for a still's other layers its picture, and else for a mask its flow. */
  readonly checksum?: number;
  /** Of a golden: the path from its folder to its scene, with forward slashes, and the shot that it shows. */
  readonly scene?: string;
  readonly shot?: string;
  /** Of a golden: its path within the folder of goldens, unless that follows from its scene's file name and its shot. */
  readonly name?: string;
}

/** The chunk's data: UTF-8, with a zero byte before the scene, the shot and the name. */
export function encodeStamp({ role, fingerprint, checksum, scene, shot, name }: Stamp): Uint8Array {
  const mark = `gridcast ${role}${fingerprint ? ` #${fingerprint}` : ''}${checksum === undefined ? '' : ` +${checksum}`}`;
  return Buffer.from([mark, scene, shot, name].join('\0').replace(/\0+$/, ''));
}

/** The reverse of `encodeStamp`. */
export function decodeStamp(text: string): Stamp | undefined {
  const [mark, scene, shot, name] = text.split('\0');
  const [, word, fingerprint, checksum] =
    /^gridcast ([a-z ]+?)(?: #([\da-f]+))?(?: \+(\d+))?$/.exec(mark) ?? [];
  const role = ROLES.find((known) => known === word);
  return (
    role && {
      role,
      ...(fingerprint && { fingerprint }),
      ...(checksum && { checksum: Number(checksum) }),
      ...(scene && { scene }),
      ...(shot && { shot }),
      ...(name && { name }),
    }
  );
}

/** The stamp of a PNG that gridcast wrote. Anything else, missing or unreadable files included, has none. */
export function readStamp(file: string): Stamp | undefined {
  const start = peekFile(file, PNG_HEADER_BYTES + LONGEST_CHUNK);
  if (start?.toString('latin1', 0, PNG_SIGNATURE.length) !== PNG_SIGNATURE) return undefined;
  const chunk = chunkAt(start, PNG_HEADER_BYTES);
  if (chunk?.type !== STAMP_CHUNK || !chunk.intact) return undefined;
  return decodeStamp(chunk.data.toString());
}
