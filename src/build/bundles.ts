import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import type { BuildOptions, Plugin } from 'esbuild';
import { withSharedBinaries } from './codecs.ts';
import type { Bundled } from './dist.ts';
import { bundle } from './esbuild.ts';

/** Few runs need these, so each is a script beside the command's bundle, which every run must parse. */
const RARE_LIBRARIES = ['@rgrove/parse-xml', 'cli-progress', 'csv-parse/sync', 'fflate', 'tinyglobby'];

function libraryFile(name: string): string {
  return `dist/libraries/${name.replace('@', '').replace('/', '-')}.cjs`;
}

const rareLibraries: Plugin = {
  name: 'rare-libraries',
  setup({ onResolve }) {
    onResolve({ filter: new RegExp(`^(${RARE_LIBRARIES.join('|')})$`) }, ({ path }) => ({
      path: `../${libraryFile(path)}`,
      external: true,
    }));
  },
};

/** Commander loads node:child_process, which is slow, for a kind of subcommand that gridcast does not have. */
const lazyChildProcess: Plugin = {
  name: 'lazy-child-process',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /node_modules.commander/.test(importer) ? { path, namespace: 'lazy' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'lazy' }, () => ({
      contents: `exports.spawn = (...args) => require('node:child_process').spawn(...args);`,
    }));
  },
};

/** Loads Node's own modules without `require`, which an ES module lacks. `kinds` selects which imports to rewrite. */
function builtinsWithoutRequire(kinds: RegExp): Plugin {
  return {
    name: 'builtins-without-require',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
        isBuiltin(path) && kinds.test(kind) ? { path, namespace: 'builtin' } : undefined,
      );
      onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
        contents: `module.exports = process.getBuiltinModule('${path}');`,
      }));
    },
  };
}

/** Leaves these scripts out of a bundle, to be loaded when first needed. The path works from both bin/ and dist/. */
function sharedScripts(filter: RegExp): Plugin {
  return {
    name: 'shared-scripts',
    setup({ onResolve }) {
      onResolve({ filter }, ({ path }) => ({ path: `../dist/${path.slice(1)}.cjs`, external: true }));
    },
  };
}

/** esbuild escapes other characters in strings, but leaves those in regular expressions. */
function toAscii(script: string): string {
  return script.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Unminified code names its source files. Where node_modules is a link, those names lead through the builder's folders. */
function withoutBuilderPaths(script: string): string {
  return script.replace(/(?<=\/\/ |")\.\.\/[^\n"]*?(?=node_modules\/)/g, '');
}

/** Bundles the command, its worker and the API. */
export function buildBundles(): Promise<Bundled[]> {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const define = {
    PACKAGE_VERSION: JSON.stringify(version),
    // One library makes a `require` from this, which it never needs. In a user's CommonJS bundle it would be empty.
    'import.meta.url': 'process.execPath',
  };
  const common = {
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    define,
    outdir: 'dist',
  } satisfies BuildOptions;
  return Promise.all([
    bundle(
      {
        ...common,
        entryPoints: { worker: 'src/build/worker-entry.ts' },
        outExtension: { '.js': '.cjs' },
        // It runs as a script or as a module, whichever Node's --input-type says.
        format: 'iife',
        minify: true,
        plugins: [builtinsWithoutRequire(/./), sharedScripts(/^#worker$/)],
        banner: { js: `'use strict';` },
      },
      (script) => `exports.WORKER_SOURCE = ${withSharedBinaries(script)};\n`,
    ),
    bundle(
      {
        ...common,
        entryPoints: { cli: 'src/cli/main.ts' },
        format: 'cjs',
        outExtension: { '.js': '.cjs' },
        minify: true,
        plugins: [lazyChildProcess, rareLibraries, sharedScripts(/^#(worker|report-page|\w+-codec)$/)],
        // `import()` becomes `require()`, which does not start Node's ES module loader.
        supported: { 'dynamic-import': false },
        define: { ...define, 'import.meta.url': 'bundleUrl' },
        // bin/gridcast.cjs calls this function.
        banner: {
          js: `(function(require,__filename){'use strict';const bundleUrl=require('node:url').pathToFileURL(__filename).href;`,
        },
        footer: { js: '})' },
      },
      toAscii,
    ),
    bundle(
      {
        ...common,
        entryPoints: { index: 'src/api/index.ts', core: 'src/api/core.ts', vitest: 'src/api/vitest.ts' },
        external: ['vitest'],
        format: 'esm',
        // The entries share one copy of the core, and what few programs need is loaded late.
        splitting: true,
        chunkNames: 'api-[hash]',
        // This writes the records' offsets into the casters' inner loops as numbers.
        minifySyntax: true,
        // Names are kept, so that a stack trace can still be read.
        minifyWhitespace: true,
        // Node prints the line that threw an uncaught error.
        lineLimit: 400,
        plugins: [
          builtinsWithoutRequire(/^require-call$/),
          sharedScripts(/^#(worker|report-page|\w+-codec)$/),
        ],
      },
      withoutBuilderPaths,
    ),
    ...RARE_LIBRARIES.map((name) =>
      bundle({
        stdin: { contents: `module.exports = require('${name}');`, resolveDir: '.' },
        outfile: libraryFile(name),
        platform: 'node',
        minify: true,
      }),
    ),
    // The launcher runs this in a clone.
    bundle({
      entryPoints: ['src/build/freshness.ts'],
      outfile: 'dist/.build/freshness.cjs',
      platform: 'node',
    }),
  ]);
}
