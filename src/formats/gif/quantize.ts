// Chooses a palette with exactly rounded arithmetic alone, so that every engine chooses the same one.

import type { Color } from '../../base/bitmap.ts';
import { BINS, PALETTE_SIZE } from '../kernels/gif-layout.ts';
import { binOf, CHANNEL_WEIGHTS, colorOf, distanceBetween, nearestEntries } from './palette.ts';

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
const REFINEMENTS = 8;
/** A colour this far from every entry looks wrong, and gets an entry of its own however rare it is. */
const OUTLIER_DISTANCE = distanceBetween([0, 0, 0], [24, 24, 24]);
const MOST_OUTLIERS = 32;

/** Counts pixels in bins. Sums are whole numbers, so the order of adding does not matter. */
export class Histogram {
  /** For each bin: the sums of red, green and blue, and the count. */
  private readonly sums = new Float64Array(BINS * 4);

  add(pixels: Int32Array): void {
    const { sums } = this;
    for (let index = 0; index < pixels.length; index++) {
      const pixel = pixels[index];
      const at = 4 * binOf(pixel);
      sums[at] += pixel & 255;
      sums[at + 1] += (pixel >> 8) & 255;
      sums[at + 2] += (pixel >> 16) & 255;
      sums[at + 3]++;
    }
  }

  /**
   * Splits the colours into clusters, and refines their means with a few rounds of k-means. That serves the common
   * colours, so the last entries go to the outliers among `present`, which are pixels that need not have been counted.
   */
  palette(present: Int32Array): Color[] {
    const shades = this.shades();
    const clusters = splitInto(ENTRIES - MOST_OUTLIERS, [clusterOf(shades)]);
    const outliers = findOutliers(Array.from(present, colorOf), clusters.map(colorOfCluster));
    let palette = splitInto(ENTRIES - outliers.length, clusters).map(colorOfCluster);
    for (let round = 0; round < REFINEMENTS; round++)
      palette = refine([...palette, ...outliers], shades).slice(0, palette.length);
    return [...palette, ...outliers];
  }

  private shades(): Shade[] {
    const { sums } = this;
    const shades: Shade[] = [];
    for (let at = 0; at < sums.length; at += 4) {
      const count = sums[at + 3];
      if (count === 0) continue;
      const color = rounded([sums[at] / count, sums[at + 1] / count, sums[at + 2] / count]);
      shades.push({ color, weight: weightOf(count) });
    }
    return shades;
  }
}

/** It grows more slowly than the count, so that a small flame keeps its colours beside a large wall. */
function weightOf(count: number): number {
  return Math.sqrt(count * Math.sqrt(count)) + count / 32;
}

function rounded([red, green, blue]: readonly number[]): Color {
  return [Math.round(red), Math.round(green), Math.round(blue)];
}

function meanOf(shades: readonly Shade[]): Color {
  let [red, green, blue, total] = [0, 0, 0, 0];
  for (const { color, weight } of shades) {
    red += weight * color[0];
    green += weight * color[1];
    blue += weight * color[2];
    total += weight;
  }
  return [red / total, green / total, blue / total];
}

function clusterOf(shades: readonly Shade[]): Cluster {
  const errors = meanOf(shades).map((mean, channel) => {
    let sum = 0;
    for (const { color, weight } of shades) sum += weight * (color[channel] - mean) * (color[channel] - mean);
    return CHANNEL_WEIGHTS[channel] * sum;
  });
  return { shades, errors, error: shades.length > 1 ? errors[0] + errors[1] + errors[2] : 0 };
}

function colorOfCluster({ shades }: Cluster): Color {
  return rounded(meanOf(shades));
}

/** Splits the cluster with the largest error until there are `count`, or each is one shade. */
function splitInto(count: number, first: readonly Cluster[]): Cluster[] {
  const clusters = [...first];
  while (clusters.length < count) {
    const worst = clusters.reduce((a, b) => (b.error > a.error ? b : a));
    if (worst.shades.length === 1) break;
    clusters.splice(clusters.indexOf(worst), 1, ...split(worst));
  }
  return clusters;
}

function split({ shades, errors }: Cluster): Cluster[] {
  const channel = errors.indexOf(Math.max(...errors));
  const mean = meanOf(shades)[channel];
  const halves: Shade[][] = [[], []];
  for (const shade of shades) halves[shade.color[channel] < mean ? 0 : 1].push(shade);
  return halves.map(clusterOf);
}

/** Picks the colour that is farthest from the palette and from the earlier picks, until none is far. */
function findOutliers(colors: readonly Color[], palette: readonly Color[]): Color[] {
  let far = nearestEntries(palette, colors).map((entry, at) => ({
    color: colors[at],
    distance: distanceBetween(colors[at], palette[entry]),
  }));
  const outliers: Color[] = [];
  while (outliers.length < MOST_OUTLIERS) {
    far = far.filter(({ distance }) => distance > OUTLIER_DISTANCE);
    if (far.length === 0) break;
    const { color } = far.reduce((a, b) => (b.distance > a.distance ? b : a));
    outliers.push(color);
    for (const other of far) other.distance = Math.min(other.distance, distanceBetween(other.color, color));
  }
  return outliers;
}

function refine(palette: readonly Color[], shades: readonly Shade[]): Color[] {
  const entries = nearestEntries(
    palette,
    shades.map(({ color }) => color),
  );
  const served = palette.map((): Shade[] => []);
  for (let at = 0; at < shades.length; at++) served[entries[at]].push(shades[at]);
  return served.map((group, index) => (group.length > 0 ? rounded(meanOf(group)) : palette[index]));
}
