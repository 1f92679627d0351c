// The type declarations that the package ships.

import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { beforeAll, expect, test } from 'vitest';
import { buildIfStale } from '../../src/build/freshness.ts';
import { ROOT, sandbox } from '../cli/sandbox.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const allTypes = () => globSync('dist/types/**', { cwd: ROOT }).map(read).join('');

beforeAll(() => expect(buildIfStale(ROOT, ['types'])).toBe(true), 120_000);

/** Type-checks `source` in a project that has gridcast's types and no other package. */
function typeErrors(source, options) {
  const box = sandbox({
    'use.mts': source,
    'tsconfig.json': {
      compilerOptions: {
        strict: true,
        noEmit: true,
        module: 'nodenext',
        target: 'es2023',
        types: [],
        ...options,
      },
      files: ['use.mts'],
    },
  });
  for (const name of ['package.json', 'dist/types'])
    cpSync(join(ROOT, name), box.path(`node_modules/gridcast/${name}`), { recursive: true });
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '-p', box.path('.')], { encoding: 'utf8' });
  return { status, stdout };
}

test('the types stand alone, and are small', () => {
  const source = `
    import { createScene, GridcastError, render, type SceneInput } from 'gridcast';
    import * as core from 'gridcast/core';
    const data: SceneInput = { map: ['.'], tiles: { '#': { wall: { pattern: 'bricks', size: [1, 2] } } } };
    const error: core.GridcastError = new GridcastError([]);
    core.render(await createScene({ ...data, sky: render(await core.createScene(data)) }));
    // @ts-expect-error: a misspelt key, deep down.
    const misspelt: SceneInput = { ...data, tiles: { '#': { panel: { texture: 'gate', opn: 1 } } } };
    // @ts-expect-error: no such lens.
    const lens: SceneInput = { ...data, camera: { lens: 'wide' } };`;
  expect(typeErrors(source, { exactOptionalPropertyTypes: true })).toEqual({ status: 0, stdout: '' });
  expect(allTypes().length).toBeLessThan(150_000);
});

test("the shipped SceneInput is the sources' own, key for key", () => {
  // Assignability would overlook a missing optional key, so every key is made a required one first.
  const source = `
    import type { SceneInput as Shipped } from 'gridcast/core';
    import type { SceneInput as Source } from ${JSON.stringify(join(ROOT, 'src/api/core.ts').replaceAll('\\', '/'))};
    type Filled<T> = T extends URL | { data: unknown } ? T : T extends object ? { [Key in keyof T]-?: Filled<T[Key]> } : T;
    declare const shipped: [Shipped, Filled<Shipped>];
    declare const source: [Source, Filled<Source>];
    export const pair: [typeof shipped, typeof source] = [source, shipped];
    // @ts-expect-error: the sources' type is real, not any.
    export const wrong: Source = { map: 1 };`;
  const options = { allowImportingTsExtensions: true, skipLibCheck: true };
  expect(typeErrors(source, options)).toEqual({ status: 0, stdout: '' });
});

test('the manual names every export', () => {
  const types = read('dist/types/index.d.ts') + read('dist/types/core.d.ts');
  const names = [...types.matchAll(/^export \{([^}]*)\}/gm)].flatMap(([, list]) =>
    list.replace(/type |[\w$]+ as /g, '').match(/\w+/g),
  );
  expect(names).toEqual(expect.arrayContaining(['render', 'loadScene', 'Scene', 'SceneInput']));
  expect(names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(read('docs/api.md')))).toEqual([]);
});

test("the types leave out the options that are only the commands'", () => {
  expect(allTypes()).toContain('ceiling?');
  expect(allTypes()).not.toMatch(/seedHasOtherUse|allowsAnyEye/);
});

test("an option's comment is on the line above it, where an editor finds it", () => {
  expect(allTypes()).toMatch(/^ +\/\*\* .*\*\/\n +fps:/m);
});
