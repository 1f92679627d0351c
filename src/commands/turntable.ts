// The work of `turntable`.

import type { CommandHost } from '../loading/host.ts';
import { loadScene } from '../loading/load.ts';
import type { CommandOptions } from '../options/commands.ts';
import { toLoadOptions } from '../scene/flat-options.ts';
import { withChanges } from '../scene/view/changes.ts';
import { poseSourceOf } from '../sequence/poses.ts';
import type { SequenceResult } from '../sequence/series/run.ts';
import { runSequences } from './batch/sequences.ts';
import type { OutputOptions } from './sequence.ts';

export function writeTurntables(
  paths: readonly string[],
  options: CommandOptions<'turntable'> & OutputOptions,
  host: CommandHost,
): Promise<SequenceResult[]> {
  return runSequences(paths, options, host, async (file, own) => {
    const scene = await loadScene(file, toLoadOptions(own));
    return {
      scene,
      poses() {
        const turn = poseSourceOf(scene, { ...own, kind: 'turntable' }, own.fps);
        return { ...turn, start: withChanges(scene, turn.start, { doors: own.door }) };
      },
    };
  });
}
