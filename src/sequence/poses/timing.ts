// The times that the frames of a path or a walk show.

import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { named } from '../../options/names.ts';

export interface Pace {
  readonly fps: number;
  /** Spreads this many frames over the whole duration, regardless of `fps`. */
  readonly frames?: number;
}

export interface Timing {
  readonly count: number;
  /** The duration. */
  readonly seconds: number;
  /** Frames per second of that duration. */
  readonly rate: number;
}

/** So that 0.1 + 0.2 seconds at 10 frames a second gain no frame. */
const ROUNDING = 1e-6;

/**
 * An open path ends on its last pose. A loop stops one frame short of its first, and is stretched to a whole number
 * of frames.
 */
export function timingOf(seconds: number, isLoop: boolean, { fps, frames }: Pace): Timing {
  const natural = isLoop ? Math.max(1, Math.round(seconds * fps)) : Math.ceil(seconds * fps - ROUNDING) + 1;
  const count = frames ?? natural;
  if (!(count <= LIMITS.sequenceFrames)) {
    throw new GridcastError({
      code: 'over-limit',
      cause: `${Number(seconds.toPrecision(6))} seconds at ${fps} frames a second are more than ${LIMITS.sequenceFrames} frames`,
      remedy: `Lower ${named('fps')}, or give ${named('frames')}.`,
    });
  }
  const steps = isLoop ? count : count - 1;
  const isSpread = (isLoop || frames !== undefined) && steps > 0 && seconds > 0;
  return { count, seconds, rate: isSpread ? steps / seconds : fps };
}

export function secondsAt({ seconds, rate }: Timing, index: number): number {
  return index >= seconds * rate - ROUNDING && index > 0 ? seconds : index / rate;
}
