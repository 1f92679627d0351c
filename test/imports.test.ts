// The folders of src/ form layers, which docs/code.md describes.

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { expect, test } from 'vitest';

const SRC = join(import.meta.dirname, '../src');

/** Each may import only from those before it. */
const FOLDERS = [
  'base',
  'render',
  'options',
  'io',
  'formats',
  'outputs',
  'scene',
  'importers',
  'loading',
  'sequence',
  'compare',
  'datasets',
  'tools',
  'commands',
  'api',
  'cli',
  'build',
];

const FILES = readdirSync(SRC, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replaceAll(sep, '/'));

const folderOf = (file) => file.split('/')[0];
const sourceOf = (file) => readFileSync(join(SRC, file), 'utf8');

const ANY_IMPORT = /(?:from |import[ (]\s*)'(\.[^']*)'/g;
/** Types are not loaded, and neither, at first, is what `import()` names. */
const STATIC_IMPORT = /^(?:import|export) (?!type )[^;]* from '(\.[^']*)';/gm;
const VALUE_IMPORT = /(?:^(?:import|export) (?!type )[^;]* from |await import\(\s*)'(\.[^']*)'/gm;

/** The kernels' imports have no extension. */
function importsOf(file, kind = ANY_IMPORT) {
  return Array.from(sourceOf(file).matchAll(kind), ([, path]) =>
    posix.join(posix.dirname(file), path.replace(/(\.ts)?$/, '.ts')),
  );
}

function reachedFrom(files, kind) {
  const reached = new Set(files);
  for (const file of reached) for (const imported of importsOf(file, kind)) reached.add(imported);
  return [...reached];
}

test('the map of the code lists every folder of src/, in order', () => {
  expect([...new Set(FILES.map(folderOf))].sort()).toEqual(FOLDERS.toSorted());
  const page = readFileSync(join(SRC, '../docs/code.md'), 'utf8');
  expect(page.match(/(?<=^\| `)\w+(?=\/` \|)/gm)).toEqual(FOLDERS);
});

test('imports point one way', () => {
  const imports = FILES.flatMap((file) => importsOf(file).map((imported) => [file, imported]));
  expect(imports).toContainEqual(['cli/diff.ts', 'commands/diff.ts']);
  const rank = (file) => FOLDERS.indexOf(folderOf(file));
  expect(imports.filter(([file, imported]) => rank(imported) > rank(file))).toEqual([]);
});

test('no file imports itself in a circle, even for a type', () => {
  const imports = new Map(FILES.map((file) => [file, importsOf(file)]));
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

test('gridcast/core, the renderer and the pages use nothing of Node', () => {
  const roots = FILES.filter((file) => /^(base|render)\/|\/page\/|^api\/core/.test(file));
  const files = reachedFrom(roots, VALUE_IMPORT);
  expect(files).toContain('scene/assemble.ts');
  const ofNode = /['"]node:|\bBuffer\b|\bprocess\b|\brequire\(|\bsetImmediate\b|\bNodeJS\b|import\.meta/;
  const code = (file) => sourceOf(file).replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, '');
  expect(files.filter((file) => ofNode.test(code(file)))).toEqual([]);
});

test('comparing two images does not load the scene schemas, which are slow to build', () => {
  const loaded = reachedFrom(['cli/main.ts', 'cli/comparison.ts', 'commands/diff.ts'], STATIC_IMPORT);
  expect(loaded).toContain('formats/decoders/png.ts');
  expect(loaded.filter((file) => file.startsWith('scene/schema/'))).toEqual([]);
});
