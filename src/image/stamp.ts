/**
 * The private PNG chunk, right after the header, that marks a file as gridcast's. The case of its letters
 * says ancillary, private and unsafe to copy, so an image editor drops it when someone changes the picture.
 */
export const STAMP_CHUNK = 'grID';

/** What a file was written as. It decides whether gridcast may replace or remove the file. */
export interface Stamp {
  readonly role: 'still' | 'frame' | 'golden';
}

/** The chunk's data. */
export function encodeStamp({ role }: Stamp): Uint8Array {
  return Buffer.from(`gridcast ${role}`, 'latin1');
}
