// Other people's Tiled maps, and our own as Tiled itself draws them.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadScene, render } from '../../src/api/index.ts';
import { ROOT, sandbox } from '../cli/sandbox.ts';
import { BLENDED } from '../importers/tiled-blends.ts';
import { fromAbove, SEEN_FROM_ABOVE, sheet, tmx } from '../importers/tiled-maps.ts';
import { OVERLAPPING } from '../importers/tiled-overlaps.ts';

const FOLDER = join(ROOT, '../shared/inputs/tiled');
const FOX = 'PilzHere_Foxenstein3D/core/assets/maps';

test.each([
  ['morgan3d_quadplay/examples/warlock3D/dungeon.tmx', undefined],
  [`${FOX}/map01.tmx`, 'floorless'],
  [`${FOX}/mapTitle.tmx`, 'rects'],
])('%s shows its textures, and is the same once imported', async (name, walls) => {
  const tiled = join(FOLDER, name);
  const box = sandbox({ 'level.json': { map: { tiled, walls, wall: 'stone' } } });
  const file = walls ? box.path('level.json') : tiled;
  expect(box.run(['import', file, '-o', 'out/scene.yaml']).status).toBe(0);
  const [level, scene] = [await loadScene(file), await loadScene(box.path('out/scene.yaml'))];
  for (const angle of [20, 140, 260]) {
    const { data } = render(level, { pose: { angle } });
    expect(new Set(data).size).toBeGreaterThan(8);
    expect(Buffer.compare(data, render(scene, { pose: { angle } }).data)).toBe(0);
  }
});

/** The map from above, as we draw it and as Tiled does. */
async function bothPictures(files, unseen = []) {
  const box = sandbox(files);
  const hidden = [...unseen, 'things'].flatMap((name) => ['--hide-layer', name]);
  execFileSync('tmxrasterizer', ['--no-smoothing', ...hidden, 'level.tmx', 'tiled.png'], {
    cwd: box.path('.'),
    env: { ...process.env, QT_QPA_PLATFORM: 'offscreen' },
    stdio: 'pipe',
  });
  return [fromAbove(await loadScene(box.path('level.tmx'))), box.picture('tiled.png').data];
}

test.each([...SEEN_FROM_ABOVE, ...OVERLAPPING])(
  "$name has the pixels of Tiled's tmxrasterizer",
  async ({ files, unseen }) => {
    const [ours, theirs] = await bothPictures(files, unseen);
    expect(Buffer.compare(ours, theirs)).toBe(0);
  },
);

// Qt keeps colours multiplied by their alpha, and rounds them at each step.
test.each(BLENDED)("$name is within 3 levels of Tiled's tmxrasterizer", async ({ files }) => {
  const [ours, theirs] = await bothPictures(files);
  const shown = (data, at) => (at % 4 === 3 ? data[at] : Math.round((data[at] * data[at | 3]) / 255));
  expect(
    Math.max(...Array.from(ours, (_, at) => Math.abs(shown(ours, at) - shown(theirs, at)))),
  ).toBeLessThanOrEqual(3);
});

test('a large layer that zstd has packed has the same cells', async () => {
  const gids = Array.from({ length: 300 * 300 }, (_, at) => Math.floor((at * at) / 128) % 5);
  const level = (data) =>
    tmx(`<layer name="walls" width="300" height="300">${data}</layer>`, { width: 300, height: 300 });
  const bytes = Buffer.from(Uint32Array.from(gids).buffer);
  const box = sandbox({
    'a.png': sheet(2, 2),
    'plain.tmx': level(`<data encoding="csv">${gids}</data>`),
    'zstd.tmx': level(
      `<data encoding="base64" compression="zstd">${execFileSync('zstd', { input: bytes }).toString('base64')}</data>`,
    ),
  });
  const [plain, packed] = [await loadScene(box.path('plain.tmx')), await loadScene(box.path('zstd.tmx'))];
  expect(packed.grid).toEqual(plain.grid);
});
