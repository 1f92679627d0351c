import { readFileSync } from 'node:fs';
import { convertPathToPattern, globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';

const TESTS = 'test/**/*.test.ts';
const OUTSIDE = 'test/outside/**/*.test.ts';

/** A file that replaces modules or globals needs a process of its own. */
const ISOLATED = globSync(TESTS, { cwd: import.meta.dirname, ignore: OUTSIDE }).filter((file) =>
  /\bvi\.(mock|doMock|resetModules|stubGlobal)\(/.test(
    readFileSync(`${import.meta.dirname}/${file}`, 'utf8'),
  ),
);

export default defineConfig({
  // A rebuild must not set off a second run.
  server: { watch: { ignored: ['**/dist/**'] } },
  test: {
    globalSetup: 'test/global-setup.ts',
    setupFiles: 'test/file-setup.ts',
    maxWorkers: '100%',
    testTimeout: 60_000,
    // A test of a command imports none of the sources that it depends on.
    forceRerunTriggers: ['src/**', 'bin/**', 'package.json'].map(
      (files) => `${convertPathToPattern(import.meta.dirname)}/${files}`,
    ),
    // Node loads the built API as it is.
    server: { deps: { external: [/\/dist\/[^/]+\.c?js$/] } },
    projects: [
      // These need only Node. They share processes, so that the sources are loaded once for each core.
      {
        extends: true,
        test: { name: 'main', include: [TESTS], exclude: [OUTSIDE, ...ISOLATED], isolate: false },
      },
      { extends: true, test: { name: 'main-isolated', include: ISOLATED } },
      // These need other programs, which .ci/run installs.
      {
        extends: true,
        test: { name: 'outside', include: [OUTSIDE], testTimeout: 600_000, hookTimeout: 600_000 },
      },
    ],
  },
});
