// `--poses - -o -`: writes each frame as soon as its pose arrives on stdin, so that another program can steer the camera.

import { createInterface } from 'node:readline';
import { GridcastError } from '../base/errors.ts';
import { datasetFlagIn } from '../datasets/plan.ts';
import { pngBytes } from '../formats/png/write.ts';
import { refuseTerminal, writeToStdout } from '../io/descriptor.ts';
import { findScenes } from '../loading/find.ts';
import { type CommandHost, loadAndWarn } from '../loading/host.ts';
import type { CameraOptions } from '../options/commands.ts';
import { named } from '../options/names.ts';
import { SEQUENCE } from '../options/table.ts';
import { drawColors, pngSourceOf, scaledSize } from '../render/draw.ts';
import { toLoadOptions } from '../scene/flat-options.ts';
import { resolveState } from '../scene/view/view.ts';
import { listPoses, readPoseLines } from '../sequence/pose-files/read.ts';
import type { PoseTable } from '../sequence/pose-files/table.ts';
import { refuseBadPoses, stateAt } from '../sequence/poses/source.ts';
import type { OutputOptions } from './sequence.ts';

/** These need the whole sequence, as a dataset does, or make no sense for a stream. */
const UNSUPPORTED = ['range', 'shard', 'resume', 'verify', 'clean', 'quality', 'loop'] as const;

export async function stepFrames(
  paths: readonly string[],
  options: OutputOptions & CameraOptions,
  host: CommandHost,
  onTable: (table: PoseTable) => void,
): Promise<void> {
  const { files } = await findScenes(paths);
  const given = UNSUPPORTED.find((name) => options[name] !== undefined);
  const unsupported = files.length > 1 ? 'a second scene' : given ? named(given) : datasetFlagIn(options);
  if (unsupported) {
    throw new GridcastError({
      code: 'conflicting-options',
      cause: `${unsupported} cannot be used with --poses - -o -, which renders each pose as it arrives`,
      remedy: 'Leave it out, or give the poses in a file.',
    });
  }
  const scene = await loadAndWarn(files[0], toLoadOptions(options), host);
  await refuseTerminal('frames');
  const { scale = 1, raw, fps = SEQUENCE.fps.default } = options;
  const start = resolveState(scene);
  const { width, height } = scaledSize(start.camera, scale);
  const into = new Uint8Array(raw ? width * height * 4 : 0);
  let firstFrame = 0;
  try {
    for await (const table of readPoseLines(createInterface({ input: process.stdin, crlfDelay: Infinity }))) {
      onTable(table);
      const poses = { ...listPoses(scene, start, table, fps), firstFrame };
      for (let index = 0; index < poses.count; index++, firstFrame++) {
        refuseBadPoses(scene, poses, [index]);
        const state = stateAt(poses, index);
        const bytes = raw
          ? drawColors(scene, state, { scale, into }).data
          : pngBytes(pngSourceOf(scene, state, { kind: 'color' }, { scale }));
        if (!writeToStdout(bytes)) return;
      }
    }
  } finally {
    // The other program may keep its end open while it waits for this one to exit.
    process.stdin.destroy();
  }
}
