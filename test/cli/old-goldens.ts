// Goldens as earlier releases wrote them, and as optimisers leave them.

import { crc32 } from 'node:zlib';

/** A PNG with this chunk, or none, in place of its stamp. */
export function withChunk(png, type, data) {
  const rest = png.subarray(png.toString('latin1', 37, 41) === 'grID' ? 45 + png.readUInt32BE(33) : 33);
  if (!type) return Buffer.concat([png.subarray(0, 33), rest]);
  const chunk = Buffer.from(`....${type}${data}....`, 'latin1');
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([png.subarray(0, 33), chunk, rest]);
}

export const stripped = (png) => withChunk(png);
/** As the first release wrote its goldens. */
export const marked = (png) => withChunk(png, 'grID', 'gridcast golden');
/** As the second did. `scene` is the path from the golden's folder. */
export const named = (png, scene) => withChunk(png, 'grID', `gridcast golden\0${scene}`);
