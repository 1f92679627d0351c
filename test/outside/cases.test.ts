// Scenes whose right pictures come from a ray tracer outside this project.

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { loadScene } from '../../src/loading/load.ts';
import { drawColors } from '../../src/render/draw.ts';
import { resolveState } from '../../src/scene/view/view.ts';
import { expectRight, PAINTERS } from '../render/painters.ts';

const CASES = [
  'core-fog',
  'core-lens-angular',
  'core-lens-panorama',
  'core-open-edges',
  'core-opposite-faces',
  'core-pitch-and-eye',
  'core-room',
  'core-vertical-fov',
  'core-walls-only',
  'world-door',
  'world-from-above',
  'world-heights',
  'world-panels-and-sprites',
  'world-samples',
  'world-sky',
];
const LEVELS = 2;
/** A pixel on a texel's edge may show either side. */
const SHARE_ON_EDGES = 0.002;

const caseFile = (name) => fileURLToPath(new URL(`../../../shared/cases/${name}`, import.meta.url));

function shareThatDiffers(frame, expected) {
  let count = 0;
  for (let at = 0; at < expected.data.length; at += 4) {
    const differs = (channel) => Math.abs(frame.data[at + channel] - expected.data[at + channel]) > LEVELS;
    if ([0, 1, 2, 3].some(differs)) count++;
  }
  return count / (expected.width * expected.height);
}

describe.each(CASES)('%s', { timeout: 60_000 }, (name) => {
  async function load() {
    const scene = await loadScene(caseFile(`${name}.json`));
    return { scene, view: resolveState(scene, {}) };
  }

  test.each(PAINTERS)('%s draws the given picture', async (_, render) => {
    const { scene, view } = await load();
    const expected = PNG.sync.read(readFileSync(caseFile(`${name}.png`)));
    const frame = render(scene, view);
    expect([frame.width, frame.height]).toEqual([expected.width, expected.height]);
    expect(shareThatDiffers(frame, expected)).toBeLessThan(SHARE_ON_EDGES);
  });

  test('every pixel and label from the renderer is right', async () => {
    const { scene, view } = await load();
    expectRight(scene, [view]);
  });
});

test.each([
  [1, 34],
  [2, 40],
])(
  'with %i samples a side, the smooth filter is within %i dB of 1,024 rays a pixel',
  async (samples, decibels) => {
    const scene = await loadScene(caseFile('smooth/photo-hall.json'));
    const view = resolveState(scene, {});
    const { data } = drawColors(scene, { ...view, camera: { ...view.camera, filter: 'smooth', samples } });
    const expected = PNG.sync.read(readFileSync(caseFile('smooth/photo-hall.png'))).data;
    expect(data.length).toBe(expected.length);
    const squares = data.reduce(
      (sum, level, at) => (at % 4 === 3 ? sum : sum + (level - expected[at]) ** 2),
      0,
    );
    expect(10 * Math.log10(255 ** 2 / (squares / (data.length * 0.75)))).toBeGreaterThanOrEqual(decibels);
  },
);
