import { PNG } from 'pngjs';

/** The levels of a 16-bit grey PNG, by a decoder that is not ours. */
export function readGrey(bytes) {
  const { width, height, depth, colorType, data } = PNG.sync.read(bytes, { skipRescale: true });
  if (depth !== 16 || colorType !== 0) throw new Error(`not 16-bit grey: ${depth} bits, type ${colorType}`);
  return { width, height, levels: Array.from({ length: width * height }, (_, at) => data[at * 4]) };
}
