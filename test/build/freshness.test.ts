// In a clone, commands and tests run today's sources.

import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLONE, copyOf } from './copies.ts';

const VERSION = 'bin/gridcast.cjs --version';

test('with u mirrored in the walls, vitest and gridcast test both fail, and share one build', async () => {
  const box = copyOf([
    ...CLONE,
    ...['vitest.config.ts', 'test/global-setup.ts', 'test/file-setup.ts', 'test/render/goldens.test.ts'],
    ...['scenes/classic-walls.yaml', 'snapshots/classic-walls.png'],
  ]);
  expect(await box.node('bin/gridcast.cjs test')).toMatchObject({ status: 0 });

  box.edit('src/render/casters/walls.ts', '? along : 1 - along', '? 1 - along : along');
  const [command, vitest] = await Promise.all([
    box.node('bin/gridcast.cjs test --json'),
    box.node('node_modules/vitest/vitest.mjs run test/render/goldens'),
  ]);
  expect([command.status, vitest.status]).toEqual([1, 1]);
  expect(JSON.stringify(JSON.parse(command.stdout))).toContain('"changed"');
  expect(vitest.stderr).toContain('classic-walls');
  expect(`${command.stderr}${vitest.stderr}`.match(/(?<=^building gridcast's ).*/gm).sort()).toEqual([
    'code',
    'kernels',
  ]);
}, 180_000);

test('a copied clone is not rebuilt, a broken one does not run, and a mended one rebuilds only its code', async () => {
  const box = copyOf(CLONE);
  expect(await box.node(VERSION)).toMatchObject({ status: 0, stderr: '' });

  box.edit('src/cli/main.ts', '.version(PACKAGE_VERSION)', '.version(');
  const broken = await box.node(VERSION);
  expect(broken).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining('src/cli/main.ts') });
  expect(broken.stderr).not.toMatch(/^\s+at /m);
  expect(await box.node(VERSION, { GRIDCAST_BUILT: '1' })).toMatchObject({ status: 0, stderr: '' });

  box.edit('src/cli/main.ts', '.version(', ".version('edited')");
  box.write('dist/left-over.js', '');
  // The build must need nothing that its last run left.
  for (const name of box.list('dist')) if (name.endsWith('-codec.cjs')) rmSync(box.path(`dist/${name}`));
  expect(await box.node(VERSION)).toEqual({
    status: 0,
    stdout: 'edited\n',
    stderr: "building gridcast's code\n",
  });
  expect(box.list('dist')).not.toContain('left-over.js');
  expect(await box.node(VERSION)).toEqual({ status: 0, stdout: 'edited\n', stderr: '' });
}, 180_000);
