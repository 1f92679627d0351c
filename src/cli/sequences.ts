import { availableParallelism } from 'node:os';
import { makeFolder } from '../files/folder.ts';
import { scaledSize } from '../render/renderer.ts';
import type { Scene } from '../scene/scene.ts';
import { refuseFrameClashes } from '../sequence/clashes.ts';
import { frameFile, frameNames } from '../sequence/frame-names.ts';
import { writeFrames } from '../sequence/frames.ts';
import type { PoseSource } from '../sequence/poses/source.ts';
import { buildWorld } from '../world/world.ts';
import { interruptibly } from './interrupt.ts';
import { say } from './messages.ts';
import { formatRate, startProgress } from './progress.ts';

interface SequenceFlags {
  readonly output: string;
  readonly scale: number;
  readonly fps: number;
  readonly jobs?: number;
}

/** Writes the frames of any pose source, with progress and a closing line. */
export async function writeSequence(scene: Scene, poses: PoseSource, flags: SequenceFlags): Promise<void> {
  const { count } = poses;
  const { width, height } = scaledSize(poses.start.camera, flags.scale);
  const names = frameNames(flags.output, count);
  const frames = {
    world: buildWorld(scene),
    poses: { ...poses, fps: flags.fps },
    scale: flags.scale,
    output: names,
  };
  makeFolder(names.folder);
  refuseFrameClashes(names, count, scene.inputs);

  const start = process.uptime();
  let bytes = 0;
  await interruptibly(async (signal) => {
    const progress = await startProgress(count);
    await writeFrames(frames, {
      threads: flags.jobs ?? availableParallelism(),
      signal,
      onResult(size) {
        bytes += size;
        progress?.tick();
      },
    }).finally(() => progress?.stop());
  });

  const seconds = process.uptime() - start;
  const first = frameFile(names, 0);
  const files =
    count === 1 ? `1 frame, ${first}` : `${count} frames, ${first} to ${frameFile(names, count - 1)}`;
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  say(
    `wrote ${files} (${width}x${height}, ${size} in ${seconds.toFixed(2)} s, ${formatRate(count / seconds)} frames/s)`,
  );
}
