// Sets of episodes, beside drawing as many frames in one maze and keeping none.

import { join } from 'node:path';
import { loadScene, randomPoses, render } from '../src/api/index.ts';
import { inScratchFolder, peakMegabytes, type Row, race, ratio, timed, timeInto } from './measure.ts';

const MAZE = join(import.meta.dirname, '../scenes/maze.yaml');
const camera = { width: 64, height: 64 };
const EXTRAS = ['--with', 'depth,labels,classes,normals,flow'];
const ROUNDS = 3;

function set(
  count: number,
  steps: number,
  jobs = 1,
  more: readonly string[] = [],
): (folder: string) => string[] {
  const sizes = [
    '--count',
    count,
    '--steps',
    steps,
    '--jobs',
    jobs,
    '--size',
    `${camera.width}x${camera.height}`,
  ];
  return (folder) => ['episodes', MAZE, '-o', folder, ...sizes.map(String), ...more];
}

export async function* episodes(): AsyncGenerator<Row> {
  const maze = await loadScene(MAZE, { camera });
  const poses = randomPoses(maze, 20 * 1001, { keepClear: true });
  const [calls, long, short, twoJobs, withExtras] = await race(
    ROUNDS,
    () =>
      timed(() => {
        for (const pose of poses) render(maze, { pose });
      }),
    () => timeInto(set(20, 1000)),
    () => timeInto(set(200, 100)),
    () => timeInto(set(20, 1000, 2)),
    () => timeInto(set(20, 1000, 1, EXTRAS)),
  );
  const peer = 'as many calls of render in one maze';
  yield {
    what: '20 episodes of 1,000 steps at 64x64, one job',
    value: (1000 * poses.length) / long,
    detail: 'frames a second',
  };
  yield ratio(`those ÷ ${peer}`, long, calls, 'ms', { atMost: 1.2 });
  yield ratio(`200 episodes of 100 steps ÷ ${peer}`, short, (calls * 200 * 101) / poses.length, 'ms', {
    atMost: 2.5,
  });
  yield ratio('20 episodes, two jobs ÷ one, in frames a second', long, twoJobs, 'ms', { atLeast: 1.7 });
  yield ratio('20 episodes with all five extra arrays ÷ images alone', withExtras, long, 'ms', { atMost: 4 });

  const peakOf = (count: number): Promise<number> =>
    inScratchFolder((folder) => peakMegabytes(set(count, 1)(folder)));
  yield ratio('peak memory, 5,000 episodes of one step ÷ 500', await peakOf(5000), await peakOf(500), 'MB');
}
