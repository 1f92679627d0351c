// Memory must not grow with an animation's length. ffmpeg's own is not counted.

import { join } from 'node:path';
import { inScratchFolder, peakMegabytes, type Row, ratio, type Workload } from './measure.ts';

const OUTPUTS: Record<string, (folder: string) => string[]> = {
  GIF: (folder) => [join(folder, 'film.gif')],
  APNG: (folder) => [join(folder, 'film.apng')],
  MP4: (folder) => [join(folder, 'film.mp4')],
  WebM: (folder) => [join(folder, 'film.webm')],
  'PNG stream': () => ['-'],
  'raw stream': () => ['-', '--raw'],
};

export async function* videos({ scene }: Workload): AsyncGenerator<Row> {
  for (const [name, output] of Object.entries(OUTPUTS)) {
    const peak = (frames: number): Promise<number> =>
      inScratchFolder((folder) =>
        peakMegabytes([
          'turntable',
          scene,
          '--size',
          '64x64',
          '--frames',
          `${frames}`,
          '--jobs',
          '2',
          '-o',
          ...output(folder),
        ]),
      );
    yield ratio(
      `${name}: peak memory at 20,000 frames ÷ at 2,000`,
      await peak(20_000),
      await peak(2000),
      'MB',
      { atMost: 1.25 },
    );
  }
}
