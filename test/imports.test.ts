// The folders of src/ form layers, which docs/code.md describes.

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { expect, test } from 'vitest';

const SRC = join(import.meta.dirname, '../src');

/** Each part may import only from the layers before its own. */
const LAYERS = [
  ['errors.ts', 'limits.ts', 'words.ts', 'built-files.ts', 'math', 'kernels'],
  ['files', 'wasm'],
  ['image'],
  ['patterns', 'outputs'],
  ['scene'],
  ['level'],
  ['cast'],
  ['render'],
  ['threads'],
  ['sequence', 'compare'],
  ['seeing'],
  ['cli', 'index.ts', 'worker.ts'],
  ['build'],
];

const partOf = (file) => file.split('/')[0];
const layerOf = (file) => LAYERS.findIndex((parts) => parts.includes(partOf(file)));

const FILES = readdirSync(SRC, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replaceAll(sep, '/'));

function importsOf(file) {
  const paths = readFileSync(join(SRC, file), 'utf8').match(/(?<=(?:from |import[ (]\s*)')\.[^']*/g) ?? [];
  return paths.map((path) => ({ file, imported: posix.join(posix.dirname(file), path) }));
}

test('every part of src/ has a layer, and a line in the map of the code', () => {
  const parts = [...new Set(FILES.map(partOf))];
  expect(parts.sort()).toEqual(LAYERS.flat().sort());
  const page = readFileSync(join(SRC, '../docs/code.md'), 'utf8');
  expect(parts.filter((part) => !page.includes(`\`${part.endsWith('.ts') ? part : `${part}/`}\``))).toEqual(
    [],
  );
});

test('imports point one way', () => {
  const crossings = FILES.flatMap(importsOf).filter(
    ({ file, imported }) => partOf(file) !== partOf(imported),
  );
  expect(crossings).toContainEqual({ file: 'cli/diff.ts', imported: 'compare/diff-files.ts' });
  expect(crossings.filter(({ file, imported }) => layerOf(imported) >= layerOf(file))).toEqual([]);
});
