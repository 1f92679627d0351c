// How a light's brightness varies with time. docs/light.md has the rule.

import { sin } from '../../base/math/trig.ts';
import type { Light } from '../model/scene.ts';

/** In seconds. Every wave fits into it whole, so a video of a multiple of this length loops. */
const PERIOD = 4;

/** How often each wave repeats in that time, and its share of the sum. */
const WAVES = [
  { cycles: 5, share: 0.4 },
  { cycles: 13, share: 0.35 },
  { cycles: 29, share: 0.25 },
];

const latest = new WeakMap<Light, { readonly time: number; readonly gain: number }>();

/** What a light's brightness is multiplied by, from 0 to 2. Every patch that it reaches asks, so the answer is kept. */
export function flickerOf(light: Light, time: number): number {
  const known = latest.get(light);
  if (known?.time === time) return known.gain;
  const gain = gainOf(light, time);
  latest.set(light, { time, gain });
  return gain;
}

/** A light's position sets it out of step with the others. */
function gainOf({ x, y, z, flicker = 0 }: Light, time: number): number {
  const phase = ((time / PERIOD) % 1) + ((0.618 * x + 0.414 * y + 0.732 * z) % 1);
  let wave = 0;
  for (const { cycles, share } of WAVES) wave += share * sin(360 * cycles * phase);
  return 1 + flicker * wave;
}
