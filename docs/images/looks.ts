// Draws the pairs of pictures in looks.md. In a built checkout: npx tsx docs/images/looks.ts

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { type Bitmap, loadScene, render, type Scene } from '../../src/api/index.ts';
import { pathStateAt, trackPath } from '../../src/scene/view/path-tracks.ts';
import { resolveState } from '../../src/scene/view/view.ts';

const GAP = 4;
const FPS = 8;

const blocksOf = (text: string): string[] =>
  Array.from(text.matchAll(/```yaml\n(.*?)```/gs), ([, yaml]) => yaml);

function frameOf(scene: Scene, time: number): Bitmap {
  const path = scene.path && trackPath(scene, resolveState(scene, {}), scene.path);
  return render(scene, { time, pose: path && pathStateAt(path, time).pose });
}

function sideBySide(left: Bitmap, right: Bitmap): Buffer {
  const rowOf = ({ width, data }: Bitmap, y: number): Uint8Array =>
    new Uint8Array(data.slice(4 * y * width, 4 * (y + 1) * width));
  const rows = Array.from({ length: left.height }, (_, y) => [
    rowOf(left, y),
    Buffer.alloc(4 * GAP, 255),
    rowOf(right, y),
  ]);
  return Buffer.concat(rows.flat());
}

const folder = mkdtempSync(join(tmpdir(), 'gridcast-'));
const [opening, ...sections] = readFileSync(new URL('../looks.md', import.meta.url), 'utf8').split('\n## ');
const [hall] = blocksOf(opening);
writeFileSync(join(folder, 'hall.yaml'), hall);
mkdirSync(join(import.meta.dirname, 'looks'), { recursive: true });
for (const section of sections) {
  const image = /\(images\/(.*)\)/.exec(section)?.[1];
  if (!image) continue;
  const scenes: Scene[] = [];
  for (const yaml of [hall, ...blocksOf(section)].slice(-2)) {
    writeFileSync(join(folder, 'example.yaml'), yaml);
    scenes.push(await loadScene(join(folder, 'example.yaml')));
  }
  const seconds =
    scenes[1].path?.keys.at(-1)?.time ?? (scenes[1].lights?.some(({ flicker }) => flicker) ? 2 : 0);
  const frames = Array.from({ length: Math.max(1, seconds * FPS) }, (_, index) =>
    sideBySide(frameOf(scenes[0], index / FPS), frameOf(scenes[1], index / FPS)),
  );
  const { width, height } = scenes[0].camera;
  const raw = {
    width: 2 * width + GAP,
    height: height * frames.length,
    channels: 4,
    pageHeight: height,
  } as const;
  await sharp(Buffer.concat(frames), { raw })
    .webp({ quality: frames.length > 1 ? 80 : 90, effort: 6, delay: frames.map(() => 1000 / FPS) })
    .toFile(join(import.meta.dirname, image));
}
rmSync(folder, { recursive: true });
