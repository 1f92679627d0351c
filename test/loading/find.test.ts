import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findScenes } from '../../src/loading/find.ts';
import { expectRefusal, fault } from '../faults.ts';

const root = mkdtempSync(join(tmpdir(), 'gridcast (x86) [1]-'));
afterAll(() => rmSync(root, { recursive: true }));
for (const name of [
  ...['b.yaml', 'a.yaml', '[a].yaml', 'c (1).json', '!d.json', '.hidden.yaml', 'scene.schema.json'],
  ...['deep/e.yaml', 'deep/f.cub', 'deep/node_modules/g.json', 'art/wall.png'],
]) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), '');
}

async function find(...paths) {
  const { files } = await findScenes(paths.map((path) => join(root, path)));
  return files.map((file) => relative(root, file).replaceAll(sep, '/'));
}

test.each([
  [['*.yaml'], ['[a].yaml', 'a.yaml', 'b.yaml']],
  [['**/e.*'], ['deep/e.yaml']],
  [['*/?.{cub,yaml}'], ['deep/e.yaml', 'deep/f.cub']],
  [['de*'], ['deep/e.yaml', 'deep/f.cub']],
  [['* (1).json'], ['c (1).json']],
  [['!*'], ['!d.json']],
  [['[a].yaml'], ['[a].yaml']],
  [['[!a].yaml'], ['b.yaml']],
  [
    ['b.yaml', '[ab].yaml', 'absent.yaml'],
    ['b.yaml', 'a.yaml', 'absent.yaml'],
  ],
  [['.'], ['!d.json', '[a].yaml', 'a.yaml', 'b.yaml', 'c (1).json', 'deep/e.yaml', 'deep/f.cub']],
])('%j finds %j', async (paths, files) => {
  expect(await find(...paths)).toEqual(files);
});

test('a pattern that matches nothing is an error, even among others', async () => {
  await expectRefusal(find('a.yaml', '*.tmx'), fault('file-not-found', '*.tmx'));
  await expectRefusal(find('absent/*.yaml'), fault('file-not-found', 'absent/*.yaml'));
  await expectRefusal(find('art'), fault('no-inputs', 'art'));
});
