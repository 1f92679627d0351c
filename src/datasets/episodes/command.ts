// The command that makes a set again.

import { basename } from 'node:path';
import type { LoadOptions } from '../../scene/options.ts';
import { cameraFlags } from '../../scene/view/camera-flags.ts';
import { typedTreatments } from '../provenance.ts';
import type { EpisodeSet, SetOptions } from './set.ts';

/** The flags that make a set, with true for those that take no value. */
export type Flags = Readonly<Record<string, string | number | boolean | readonly unknown[] | undefined>>;

export function flagsToRemake(
  { seed, extras }: EpisodeSet,
  loading: LoadOptions,
  options: SetOptions,
): Flags {
  const { pose = {}, lookAt, camera = {} } = loading;
  const { x, y, angle, z, pitch } = pose;
  const { '--size': size, ...optics } = cameraFlags(camera, '--');
  const numbers = (...values: (number | undefined)[]): number[] =>
    values.filter((each) => each !== undefined);
  return {
    '--steps': options.steps,
    '--seed': seed,
    '--split': options.split,
    '--policy': options.policy,
    '--with': extras,
    '--pitch-range': options.pitchRange,
    '--height-range': options.heightRange,
    '--no-keep-clear': options.keepClear === false,
    '--shot': loading.shot,
    '--size': size,
    '--pose': numbers(x, y, angle, z),
    '--pitch': pitch,
    '--look-at': numbers(lookAt?.x, lookAt?.y, lookAt?.z),
    ...optics,
    '--time': loading.time,
    '--scale': options.scale > 1 && options.scale,
    '--no-ceiling': loading.ceiling === false,
    '--treat': typedTreatments(loading.treat),
    '--guess': loading.guess,
    '--level': loading.level,
  };
}

/** A list of arguments, without `-o`. It has only the scene's name, so that it is the same on every machine. */
export function commandOf(scene: string, count: number, flags: Flags): string[] {
  const given = Object.entries(flags).filter(([, value]) => value !== false && String(value ?? '') !== '');
  return [
    'gridcast',
    'episodes',
    basename(scene).replace(/^-/, './-'),
    `--count=${count}`,
    ...given.map(([flag, value]) => (value === true ? flag : `${flag}=${value}`)),
  ];
}
