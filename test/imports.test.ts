// The folders of src/ form layers, which docs/code.md describes.

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { expect, test } from 'vitest';

const SRC = join(import.meta.dirname, '../src');

/** Each part may import only from the layers before its own. */
const LAYERS = [
  ['core/errors.ts', 'core/limits.ts', 'core/words.ts', 'core/math', 'core/kernels'],
  ['core/wasm'],
  ['core/image'],
  ['core/patterns'],
  ['core/scene'],
  ['core/options'],
  ['core/level', 'core/text'],
  ['core/cast'],
  ['core/render', 'core/poses'],
  ['core/inspect', 'core/fit', 'core/api'],
  ['core/review'],
  ['core/index.ts'],
  ['node/built-files.ts', 'node/files'],
  ['node/image', 'node/threads'],
  ['node/importers', 'node/outputs'],
  ['node/scene-files'],
  ['node/pose-files'],
  ['node/sequence', 'node/compare'],
  ['node/episodes', 'node/view', 'node/inspect.ts'],
  ['cli', 'node/index.ts', 'node/worker.ts'],
  ['build'],
];

const partOf = (file) => /^((core|node)\/)?[^/]+/.exec(file)[0];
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
  expect(crossings).toContainEqual({ file: 'cli/diff.ts', imported: 'node/compare/diff.ts' });
  expect(crossings.filter(({ file, imported }) => layerOf(imported) >= layerOf(file))).toEqual([]);
});

test('no file imports itself in a circle, even for a type', () => {
  const imports = new Map(FILES.map((file) => [file, importsOf(file).map(({ imported }) => imported)]));
  const done = new Set();
  const circles = [];
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
    if (trail.includes(file) || done.has(file)) return;
    for (const imported of imports.get(file) ?? []) visit(imported, [...trail, file]);
    done.add(file);
  }
  for (const file of FILES) visit(file, []);
  expect(circles).toEqual([]);
});

test('comparing two images does not load the scene schemas, which are slow to build', () => {
  const loaded = new Set(['cli/main.ts', 'cli/comparison.ts', 'node/compare/diff.ts']);
  for (const file of loaded) {
    const source = readFileSync(join(SRC, file), 'utf8');
    for (const [, path] of source.matchAll(/^import (?!type )[^;]*'(\.[^']*)';/gm))
      loaded.add(posix.join(posix.dirname(file), path));
  }
  expect(loaded).toContain('node/image/decoders/png.ts');
  expect([...loaded].filter((file) => file.startsWith('core/scene/schema/'))).toEqual([]);
});
