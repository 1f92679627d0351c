// Getting frames onto disk, beside other encoders.

import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { type Bitmap, loadScene, render, type Scene } from '../src/api/index.ts';
import {
  gridcast,
  inScratchFolder,
  peakMegabytes,
  type Row,
  race,
  ratio,
  run,
  timed,
  timeInto,
  type Workload,
} from './measure.ts';

const FRAMES = 120;
/** sharp encodes an even share of the turn. */
const SHARP_FRAMES = 30;
const SAMPLES = ['crypt', 'courtyard'].map((name) => join(import.meta.dirname, `../scenes/${name}.yaml`));

function turntable(scene: string, folder: string, size: string, frames: number, jobs: number): string[] {
  return [
    'turntable',
    scene,
    '-o',
    folder,
    '--size',
    size,
    '--samples',
    '1',
    '--frames',
    `${frames}`,
    '--jobs',
    `${jobs}`,
  ];
}

function frameOf(scene: Scene, size: string, index: number, count: number): Bitmap {
  const [width, height] = size.split('x').map(Number);
  return render(scene, {
    camera: { width, height, samples: 1 },
    pose: { angle: scene.player.angle + (360 * index) / count },
  });
}

function rgbOf({ data }: Bitmap): Uint8Array {
  const rgb = new Uint8Array((data.length / 4) * 3);
  for (let from = 0, to = 0; from < data.length; from++) if ((from & 3) !== 3) rgb[to++] = data[from];
  return rgb;
}

async function timeSharp(scene: Scene, size: string, count: number): Promise<number> {
  sharp.concurrency(1);
  sharp.cache(false);
  let total = 0;
  for (let index = 0; index < count; index++) {
    const frame = frameOf(scene, size, index, count);
    const { width, height } = frame;
    const image = sharp(rgbOf(frame), { raw: { width, height, channels: 3 } });
    total += await timed(() => image.png({ compressionLevel: 1 }).toBuffer());
  }
  return total;
}

/** Our side is the whole process, start-up included. sharp is given the finished frames as RGB, which is what we write. */
async function againstSharp(file: string, size: string, count: number, atMost?: number): Promise<Row> {
  const scene = await loadScene(file);
  const [ours, theirs] = await race(
    3,
    async () => (await timeInto((folder) => turntable(file, folder, size, count, 1))) / count,
    async () => (await timeSharp(scene, size, SHARP_FRAMES)) / SHARP_FRAMES,
  );
  const what = `${basename(file)}, ${count} frames at ${size}: a frame on disk ÷ sharp's encode`;
  return ratio(what, ours, theirs, 'ms', { atMost });
}

async function fileSize(file: string): Promise<Row> {
  const count = 12;
  const scene = await loadScene(file);
  const ours = await inScratchFolder((folder) => {
    gridcast(turntable(file, folder, '1920x1080', count, 1));
    return readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  });
  let theirs = 0;
  for (let index = 0; index < count; index++) {
    const { width, height, data } = frameOf(scene, '1920x1080', index, count);
    theirs += PNG.sync.write(Object.assign(new PNG({ width, height }), { data: Buffer.from(data) })).length;
  }
  return ratio("file size ÷ pngjs's default", ours / count / 1024, theirs / count / 1024, 'KiB', {
    atMost: 0.8,
  });
}

export async function* frames({ scene }: Workload): AsyncGenerator<Row> {
  yield inScratchFolder((folder) => {
    gridcast(['init', folder]);
    return againstSharp(join(folder, 'scene.yaml'), '1920x1080', FRAMES * 2, 0.8);
  });
  for (const sample of SAMPLES) yield againstSharp(sample, '1920x1080', FRAMES * 2, 0.8);
  yield againstSharp(scene, '1920x1080', FRAMES, 0.4);
  yield againstSharp(scene, '1920x1080', FRAMES * 10, 0.4);
  yield fileSize(scene);
}

export async function* sizes({ scene }: Workload): AsyncGenerator<Row> {
  // Enough frames for start-up to be a small part of their time.
  yield againstSharp(scene, '320x200', FRAMES * 20, 0.8);
  yield againstSharp(scene, '3840x2160', FRAMES * 2, 0.8);
}

export async function* threads({ scene }: Workload): AsyncGenerator<Row> {
  const count = FRAMES * 10;
  const longRun = (jobs: number) => () =>
    timeInto((folder) => turntable(scene, folder, '1920x1080', count, jobs));
  const [two, one] = await race(3, longRun(2), longRun(1));
  yield ratio('2 jobs ÷ 1 job', (1000 * count) / two, (1000 * count) / one, 'frames a second', {
    atLeast: 1.7,
  });

  for (const length of [FRAMES, count]) {
    const value = await inScratchFolder((folder) =>
      peakMegabytes(turntable(scene, folder, '1920x1080', length, 2)),
    );
    yield { what: `peak memory, ${length} frames, 2 jobs`, value, detail: 'MB', atMost: 350 };
  }
}

export async function* startup({ scene }: Workload): AsyncGenerator<Row> {
  const [ours, bare] = await race(
    31,
    () => timeInto((folder) => ['render', scene, '--size', '320x200', '-o', folder]),
    () => timed(() => run(process.execPath, ['-e', '0'])),
  );
  yield ratio('a 320x200 still ÷ `node -e 0`', ours, bare, 'ms', { atMost: 3 });
}
