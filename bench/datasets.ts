import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  gridcast,
  inScratchFolder,
  peakMegabytes,
  type Row,
  race,
  ratio,
  timed,
  timeInto,
  type Workload,
} from './measure.ts';

const FRAMES = 20_000;
const SIZE = ['--size', '128x128'];
const LAYERS = ['color', 'depth', 'labels'];

/** `ending` turns the name of each layer's folder into that of a still's file. */
function outputs(folder: string, ending = ''): string[] {
  const [color, depth, labels] = LAYERS.map((layer) => join(folder, layer + ending));
  return ['-o', color, '--depth', depth, '--labels', labels];
}

function dataset(scene: string, folder: string, count: number): string[] {
  return ['animate', scene, '--random', String(count), ...SIZE, ...outputs(folder)];
}

function sizesIn(folder: string): Map<string, number> {
  const files = LAYERS.flatMap((layer) => readdirSync(join(folder, layer)).map((name) => join(layer, name)));
  return new Map(files.map((file) => [file, statSync(join(folder, file)).size]));
}

/** One thread, and no temporary names. */
function merelyWrite(folder: string, sizes: ReadonlyMap<string, number>): void {
  const bytes = Buffer.alloc(
    [...sizes.values()].reduce((a, b) => Math.max(a, b)),
    'gridcast',
  );
  for (const layer of LAYERS) mkdirSync(join(folder, layer));
  for (const [file, size] of sizes) writeFileSync(join(folder, file), bytes.subarray(0, size));
}

async function* speed(scene: string): AsyncGenerator<Row> {
  const { ours, sizes } = await inScratchFolder(async (folder) => ({
    ours: await timed(() => gridcast(dataset(scene, folder, FRAMES))),
    sizes: sizesIn(folder),
  }));
  const bare = await inScratchFolder((folder) => timed(() => merelyWrite(folder, sizes)));
  const what = `${FRAMES} frames at 128x128 with depth and labels`;
  yield { what, value: (1000 * FRAMES) / ours, detail: 'frames a second' };
  yield ratio(`those ÷ merely writing ${sizes.size} files of their sizes`, ours / 1000, bare / 1000, 's');
}

function peakOf(scene: string, count: number): Promise<number> {
  return inScratchFolder((folder) =>
    peakMegabytes([...dataset(scene, folder, count), '--transforms', join(folder, 'transforms.json')]),
  );
}

/** It has sprites and doors. */
const FURNISHED = join(import.meta.dirname, '../scenes/crypt.yaml');

function peakWithObjects(count: number): Promise<number> {
  return inScratchFolder((folder) =>
    peakMegabytes([
      'animate',
      FURNISHED,
      '--random',
      String(count),
      ...SIZE,
      '-o',
      folder,
      '--coco',
      join(folder, 'coco.json'),
    ]),
  );
}

export async function* datasets({ scene }: Workload): AsyncGenerator<Row> {
  yield* speed(scene);
  const few = FRAMES / 10;
  const [long, short] = [await peakOf(scene, FRAMES), await peakOf(scene, few)];
  yield ratio(`peak memory with transforms too, ${FRAMES} frames ÷ ${few}`, long, short, 'MB');
  yield ratio(
    `peak memory with --coco, ${FRAMES} frames ÷ ${few}`,
    await peakWithObjects(FRAMES),
    await peakWithObjects(few),
    'MB',
  );

  const [middle, still] = await race(
    15,
    () => timeInto((folder) => [...dataset(scene, folder, 1_000_000), '--range', '500000-500000']),
    () => timeInto((folder) => ['render', scene, ...SIZE, ...outputs(folder, '.png')]),
  );
  yield ratio('one frame from the middle of a million ÷ a still', middle, still, 'ms', { atMost: 2 });
}
