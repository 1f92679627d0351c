// Other people's cub3D scenes.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadScene, render } from '../../src/api/index.ts';
import { ROOT, sandbox } from '../cli/sandbox.ts';

const FOLDER = join(ROOT, '../shared/inputs/cub');
const names = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.cub'),
);
const treat = { B: 'ignore', F: 'ignore', L: 'floor', P: 'wall' } as const;
const flag = Object.entries(treat)
  .map((pair) => pair.join('='))
  .join();

test('there are scenes', () => expect(names.length).toBeGreaterThanOrEqual(8));

test.each(names)('%s is closed, shows its textures, and is the same once imported', async (name) => {
  const file = join(FOLDER, name);
  const level = await loadScene(file, { treat });
  expect(level.notes?.join()).not.toContain('open');
  expect(new Set(new Uint32Array(render(level).data.slice().buffer)).size).toBeGreaterThan(3);

  const box = sandbox({});
  for (const output of ['scene.yaml', 'in/here/scene.json']) {
    expect(box.run(['import', file, '-o', output, '--treat', flag]).status).toBe(0);
    const scene = await loadScene(box.path(output));
    for (const pose of [{}, { angle: 20 }, { angle: 140 }, { angle: 260 }]) {
      expect(Buffer.compare(render(scene, { pose }).data, render(level, { pose }).data)).toBe(0);
    }
  }
});
