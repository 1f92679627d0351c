// Other people's Tiled maps.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadScene, render } from '../../src/index.ts';
import { ROOT, sandbox } from '../cli/sandbox.ts';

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
