import { expect, inject } from 'vitest';

if (inject('buildFailed')) throw new Error('gridcast could not be built, so this file was not run');

const bytesOf = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);

/** vitest takes a third of a second to compare two small images. It is left to it only if their bytes differ. */
function haveSameBytes(one, other) {
  const areOfOneType = ArrayBuffer.isView(one) && one.constructor === other?.constructor;
  return areOfOneType && Buffer.compare(bytesOf(one), bytesOf(other)) === 0 ? true : undefined;
}

expect.addEqualityTesters([haveSameBytes]);
