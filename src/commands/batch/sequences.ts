// A batch of sequences, for `turntable` and `animate`.

import { join } from 'node:path';
import { looksLikeFolder } from '../../io/folder.ts';
import { findScenes } from '../../loading/find.ts';
import type { CommandHost } from '../../loading/host.ts';
import { LAYER_KEYS } from '../../options/layers.ts';
import { SCENE_MARK } from '../../outputs/destination.ts';
import type { Scene } from '../../render/model/scene.ts';
import type { PoseSource } from '../../sequence/poses/source.ts';
import type { SequenceResult } from '../../sequence/series/run.ts';
import { videoAt } from '../../sequence/videos/video.ts';
import { type OutputOptions, Sequence } from '../sequence.ts';
import { type BatchOptions, runBatch } from './batch.ts';
import type { BatchCommand } from './subject.ts';

/** A loaded scene, and the function that makes its poses or throws. */
export interface Moving {
  readonly scene: Scene;
  poses(): PoseSource;
}

/** `load` is given the options for one scene. There is a result for each sequence that was run. */
export async function runSequences<Options extends OutputOptions & BatchOptions>(
  paths: readonly string[],
  typed: Options,
  host: CommandHost,
  load: (file: string, options: Options) => Promise<Moving>,
): Promise<SequenceResult[]> {
  const search = await findScenes(paths);
  const isOneFile = paths.length === 1 && search.files[0] === paths[0];
  const options = isOneFile ? typed : withFolderForEach(typed);
  const results: SequenceResult[] = [];
  const command: BatchCommand = {
    outputFor: () => options.output,
    isAlwaysRecorded: videoAt(options.output, 1) !== undefined,
    async load({ file, level = options.level }) {
      const own = { ...options, level };
      const { scene, poses } = await load(file, own);
      return {
        scene,
        plan(destination) {
          const sequence = new Sequence(scene, poses(), { ...own, loadedWith: own }, host, destination);
          const { outputs, kept } = sequence;
          return { outputs, kept, run: async () => void results.push(await sequence.carryOut()) };
        },
      };
    },
  };
  await runBatch(search, () => command, options, host);
  return results;
}

/** Within each folder of frames that the options name, every scene gets a folder of its own. */
function withFolderForEach<Options extends OutputOptions>(options: Options): Options {
  const changed = (['output', ...LAYER_KEYS] as const).flatMap((key) => {
    const path = options[key];
    const isShared =
      path !== undefined && path !== '-' && !path.includes(SCENE_MARK) && looksLikeFolder(path);
    return isShared ? [[key, join(path, SCENE_MARK)]] : [];
  });
  return { ...options, ...Object.fromEntries(changed) };
}
