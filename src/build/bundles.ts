import { readFileSync } from 'node:fs';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { hashRenderer } from './renderer-hash.ts';

/** Few runs need these, so they stay out of the bundles, which every run must parse. */
const RARE_LIBRARIES = ['@rgrove/parse-xml', 'cli-progress', 'csv-parse', 'gifenc', 'jpeg-js', 'tinyglobby'];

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

const COMMON = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  external: RARE_LIBRARIES,
  outdir: 'dist',
  legalComments: 'none',
  metafile: true,
} satisfies BuildOptions;

/** Bundles the command, its worker and the API. Returns the paths of the files that went into them. */
export async function buildBundles(): Promise<string[]> {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const results = await Promise.all([
    build({
      ...COMMON,
      entryPoints: { cli: 'src/cli/main.ts', worker: 'src/node/worker.ts' },
      format: 'cjs',
      outExtension: { '.js': '.cjs' },
      minify: true,
      plugins: [lazyChildProcess],
      // `import()` becomes `require()`, which does not start Node's ES module loader.
      supported: { 'dynamic-import': false },
      define: {
        'import.meta.url': 'bundleUrl',
        PACKAGE_VERSION: JSON.stringify(version),
        RENDERER_HASH: JSON.stringify(await hashRenderer()),
      },
      banner: { js: `'use strict';const bundleUrl=require('node:url').pathToFileURL(__filename).href;` },
    }),
    build({
      ...COMMON,
      entryPoints: ['src/node/index.ts'],
      format: 'esm',
      // This writes the records' offsets into the casters' inner loops as numbers.
      minifySyntax: true,
      // The CommonJS libraries inside it call `require`.
      banner: {
        js: `import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);`,
      },
    }),
  ]);
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
