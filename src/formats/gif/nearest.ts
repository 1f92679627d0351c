import type { Color } from '../../base/bitmap.ts';
import { lastAtMost } from '../../base/math/lists.ts';
import { CHANNEL_WEIGHTS } from './palette.ts';

const [RED, GREEN, BLUE] = CHANNEL_WEIGHTS;
const TOTAL_WEIGHT = RED + GREEN + BLUE;

function brightnessOf([red, green, blue]: Color): number {
  return RED * red + GREEN * green + BLUE * blue;
}

/**
 * Makes a function that gives the index of the entry that looks most like a colour, by `distanceBetween`.
 *
 * Two colours are at least (their difference in brightness)² / TOTAL_WEIGHT apart. So the search starts at the colour's
 * brightness, goes up and then down, and stops where no entry can be nearer than the best so far.
 */
export function nearestEntryIn(palette: readonly Color[]): (color: Color) => number {
  const order = [...palette.keys()].sort((a, b) => brightnessOf(palette[a]) - brightnessOf(palette[b]));
  const channels = Int32Array.from(order.flatMap((index) => palette[index]));
  const brightnesses = Int32Array.from(order, (index) => brightnessOf(palette[index]));
  return (color) => {
    const [red, green, blue] = color;
    const brightness = brightnessOf(color);
    const start = lastAtMost(brightnesses, brightness);
    let nearest = 0;
    let least = Number.POSITIVE_INFINITY;
    for (let step = 1; step >= -1; step -= 2) {
      for (let at = step > 0 ? start + 1 : start; at >= 0 && at < order.length; at += step) {
        const gap = brightnesses[at] - brightness;
        if (gap * gap >= TOTAL_WEIGHT * least) break;
        const r = channels[3 * at] - red;
        const g = channels[3 * at + 1] - green;
        const b = channels[3 * at + 2] - blue;
        const distance = RED * r * r + GREEN * g * g + BLUE * b * b;
        if (distance < least) {
          least = distance;
          nearest = at;
        }
      }
    }
    return order[nearest];
  };
}
