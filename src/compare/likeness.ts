// How alike a view and a golden are. Each is summed up once, so that many can be held against each other.

import { hash } from 'node:crypto';
import type { Raster } from '../base/bitmap.ts';
import { dimensions } from '../base/words.ts';
import { toBitmap } from '../formats/depth.ts';
import type { Outline } from './explainers.ts';

/** The samples across and down an image. */
const SAMPLES = 32;
/** As git judges a renamed file. */
const MOSTLY = 0.5;

/** A golden without a record has no outline. */
export interface Summary extends Partial<Outline> {
  readonly checksum: string;
  readonly samples: Uint32Array;
}

export interface Likeness {
  /** The higher, the more alike. */
  readonly score: number;
  readonly isSameLevel: boolean;
  readonly isSameView: boolean;
}

export function summaryOf(raster: Raster, outline?: Outline): Summary {
  const { width, height, data } = toBitmap(raster);
  const bytes = new DataView(data.buffer, data.byteOffset, data.length);
  const samples = Uint32Array.from({ length: SAMPLES * SAMPLES }, (_, index) => {
    const x = Math.floor((((index % SAMPLES) + 0.5) * width) / SAMPLES);
    const y = Math.floor(((Math.floor(index / SAMPLES) + 0.5) * height) / SAMPLES);
    return bytes.getUint32(4 * (y * width + x));
  });
  return { ...outline, checksum: `${dimensions(raster)} ${hash('sha1', data)}`, samples };
}

/** A new light changes every pixel and no row of the map, and new symbols change every row and no pixel. */
export function likenessOf(a?: Summary, b?: Summary): Likeness {
  if (!a || !b) return { score: 0, isSameLevel: false, isSameView: false };
  const pixels = a.checksum === b.checksum ? 3 : sharedSamples(a.samples, b.samples);
  const rows = a.rows && b.rows ? sharedRows(a.rows, b.rows) : 0;
  const isSamePose = a.pose !== undefined && a.pose === b.pose;
  return {
    score: pixels + rows + Number(isSamePose) / 2,
    isSameLevel: pixels > MOSTLY || rows > MOSTLY,
    isSameView: pixels > MOSTLY || (rows > MOSTLY && isSamePose),
  };
}

/** Areas that are flat in both images do not count, since any two levels may share a plain floor and ceiling. */
function sharedSamples(a: Uint32Array, b: Uint32Array): number {
  let [shared, counted] = [0, 0];
  for (let at = 1; at < a.length; at++) {
    if (a[at] === a[at - 1] && b[at] === b[at - 1]) continue;
    counted++;
    if (a[at] === b[at]) shared++;
  }
  return shared / Math.max(counted, 1);
}

function sharedRows(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((row) => b.has(row)).length / Math.max(a.size, b.size, 1);
}
