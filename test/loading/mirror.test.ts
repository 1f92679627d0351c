import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findScenes } from '../../src/loading/find.ts';
import { mirroredName } from '../../src/loading/mirror.ts';
import { scratchFolder } from '../io/scratch.ts';

test.each([
  ['scenes/cave.yaml', 'snapshots', 'cave'],
  ['scenes/act1/level01.yaml', 'snapshots', 'act1/level01'],
  ['scenes/act1/level01.yaml', 'test/goldens', 'act1/level01'],
  ['scenes/scenes/a.b.yaml', '.', 'scenes/a.b'],
  ['game/scenes/act1/level01.yaml', 'game/snapshots', 'act1/level01'],
  ['act1/level01.yaml', 'snapshots', 'act1/level01'],
  ['levels/act1/level01.yaml', 'snapshots', 'levels/act1/level01'],
  ['levels/act1/level01.yaml', 'levels', 'act1/level01'],
  ['scenes.yaml', 'snapshots', 'scenes'],
  ['../cave.yaml', 'snapshots', 'cave'],
])('%s, seen from %s, is %s', (scene, anchor, name) => {
  expect(mirroredName(scene, anchor)).toBe(name);
});

test('a link counts where it lies, and a project is the same through a link', () => {
  const root = scratchFolder();
  for (const folder of ['game', 'store/levels/act1', 'store/images'])
    mkdirSync(join(root, folder), { recursive: true });
  const links = { 'game/scenes': 'store/levels', 'game/snapshots': 'store/images', alias: 'game' };
  for (const [link, target] of Object.entries(links))
    symlinkSync(join(root, target), join(root, link), 'dir');
  for (const project of ['game', 'alias'])
    expect(mirroredName(join(root, 'game/scenes/act1/a.yaml'), join(root, project, 'snapshots'))).toBe(
      'act1/a',
    );
});

test.each([
  [['levels'], 'levels'],
  [['levels/*/*.yaml'], 'levels'],
  [['levels/act1/a.yaml'], 'levels/act1'],
  [['levels/act1/a.yaml', 'levels/act2/missing.yaml'], 'levels'],
])('the folder of a search for %s is %s', async (paths, folder) => {
  const root = scratchFolder();
  mkdirSync(join(root, 'levels/act1'), { recursive: true });
  writeFileSync(join(root, 'levels/act1/a.yaml'), '');
  expect((await findScenes(paths.map((path) => join(root, path)))).folder).toBe(join(root, folder));
});
