// Chooses a palette with exactly rounded arithmetic alone, so that every engine chooses the same one.

import type { Color } from '../../../core/image/bitmap.ts';
import { CHANNEL_WEIGHTS, nearestEntry, PALETTE_SIZE } from './palette.ts';

interface Shade {
  readonly color: Color;
  readonly weight: number;
}

interface Cluster {
  readonly shades: readonly Shade[];
  /** The squared error in each channel, were all its shades drawn as their mean. */
  readonly errors: readonly number[];
  readonly error: number;
}

/** One index is left for transparent pixels. */
const ENTRIES = PALETTE_SIZE - 1;
const BINS = 1 << 18;
const REFINEMENTS = 4;

/** Counts pixels in bins of six bits a channel. Sums are whole numbers, so the order of adding does not matter. */
export class Histogram {
  /** For each bin: the sums of red, green and blue, and the count. */
  private readonly sums = new Float64Array(BINS * 4);

  add(pixels: Int32Array): void {
    for (const pixel of pixels) {
      const at = 4 * (((pixel >> 2) & 0x3f) | ((pixel >> 4) & 0xfc0) | ((pixel >> 6) & 0x3f000));
      this.sums[at] += pixel & 255;
      this.sums[at + 1] += (pixel >> 8) & 255;
      this.sums[at + 2] += (pixel >> 16) & 255;
      this.sums[at + 3]++;
    }
  }

  /**
   * Splits the cluster with the largest error until there are enough, then refines the palette with a few rounds of
   * k-means.
   */
  palette(): Color[] {
    const shades = this.shades();
    const clusters = [clusterOf(shades)];
    while (clusters.length < Math.min(ENTRIES, shades.length)) {
      const worst = clusters.reduce((a, b) => (b.error > a.error ? b : a));
      clusters.splice(clusters.indexOf(worst), 1, ...split(worst));
    }
    let palette = clusters.map((cluster) => rounded(meanOf(cluster.shades)));
    for (let round = 0; round < REFINEMENTS; round++) palette = refine(palette, shades);
    return palette;
  }

  private shades(): Shade[] {
    const { sums } = this;
    const shades: Shade[] = [];
    for (let at = 0; at < sums.length; at += 4) {
      const count = sums[at + 3];
      if (count === 0) continue;
      const color = rounded([sums[at] / count, sums[at + 1] / count, sums[at + 2] / count]);
      // The weight grows more slowly than the count, so that a small flame keeps its colours beside a large wall.
      shades.push({ color, weight: Math.sqrt(count * Math.sqrt(count)) });
    }
    return shades;
  }
}

function rounded([red, green, blue]: readonly number[]): Color {
  return [Math.round(red), Math.round(green), Math.round(blue)];
}

function weightedSum(shades: readonly Shade[], term: (color: Color) => number): number {
  return shades.reduce((sum, { color, weight }) => sum + weight * term(color), 0);
}

function meanOf(shades: readonly Shade[]): number[] {
  const total = weightedSum(shades, () => 1);
  return [0, 1, 2].map((channel) => weightedSum(shades, (color) => color[channel]) / total);
}

function clusterOf(shades: readonly Shade[]): Cluster {
  const errors = meanOf(shades).map(
    (mean, channel) =>
      CHANNEL_WEIGHTS[channel] *
      weightedSum(shades, (color) => (color[channel] - mean) * (color[channel] - mean)),
  );
  return { shades, errors, error: shades.length > 1 ? errors[0] + errors[1] + errors[2] : 0 };
}

function split({ shades, errors }: Cluster): Cluster[] {
  const channel = errors.indexOf(Math.max(...errors));
  const mean = meanOf(shades)[channel];
  const sorted = shades.toSorted((a, b) => a.color[channel] - b.color[channel]);
  const cut = Math.max(
    1,
    sorted.findIndex(({ color }) => color[channel] >= mean),
  );
  return [sorted.slice(0, cut), sorted.slice(cut)].map(clusterOf);
}

function refine(palette: readonly Color[], shades: readonly Shade[]): Color[] {
  const channels = Int32Array.from(palette.flat());
  const served = palette.map((): Shade[] => []);
  for (const shade of shades) served[nearestEntry(channels, shade.color)].push(shade);
  return served.map((group, index) => (group.length > 0 ? rounded(meanOf(group)) : palette[index]));
}
