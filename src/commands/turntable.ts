// The work of `turntable`.

import { type CommandHost, loadAndWarn } from '../loading/host.ts';
import type { CommandOptions } from '../options/commands.ts';
import { toLoadOptions } from '../scene/flat-options.ts';
import { withChanges } from '../scene/view/changes.ts';
import { poseSourceOf } from '../sequence/poses.ts';
import type { SequenceResult } from '../sequence/series/run.ts';
import { type OutputOptions, runSequence } from './sequence.ts';

export async function writeTurntable(
  file: string,
  options: CommandOptions<'turntable'> & OutputOptions,
  host: CommandHost,
): Promise<SequenceResult> {
  const scene = await loadAndWarn(file, toLoadOptions(options), host);
  const turn = poseSourceOf(scene, { ...options, kind: 'turntable' }, options.fps);
  const start = withChanges(scene, turn.start, { doors: options.door });
  return runSequence(scene, { ...turn, start }, { ...options, loadedWith: options }, host);
}
