import { closeSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { MIB } from '../base/limits.ts';
import { attempt, statOf } from './identity.ts';

let scratch: Buffer | undefined;

/** The CRC-32 of a regular file of any size, or undefined if it cannot be read. */
export function checksumOf(file: string): number | undefined {
  if (!statOf(file)?.isFile()) return undefined;
  return attempt(() => {
    const descriptor = openSync(file, 'r');
    try {
      scratch ??= Buffer.allocUnsafeSlow(MIB);
      let checksum = 0;
      for (let length = readSync(descriptor, scratch); length > 0; length = readSync(descriptor, scratch))
        checksum = crc32(scratch.subarray(0, length), checksum);
      return checksum;
    } finally {
      closeSync(descriptor);
    }
  });
}
