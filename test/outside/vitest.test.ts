// gridcast/vitest from the packed tarball, with the oldest vitest that it works with and with the newest.
// .ci/run puts node-newest on the PATH.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testMatcher } from '../api/matcher.ts';
import { ROOM, ROOT, sandbox } from '../cli/sandbox.ts';
import { expectAmongFaults, worded } from '../faults.ts';

const folder = mkdtempSync(join(tmpdir(), 'gridcast-vitest-'));
beforeAll(() => void execFileSync('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: ROOT }));
afterAll(() => rmSync(folder, { recursive: true }));

/** Installs the tarball beside this version of vitest, and returns the function that gives both to a sandbox. */
function installed(version) {
  const prefix = join(folder, version);
  beforeAll(() => {
    const tarball = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.tgz')),
    );
    mkdirSync(prefix);
    writeFileSync(join(prefix, 'package.json'), '{}');
    const flags = ['--prefix', prefix, '--no-audit', '--no-fund', '--prefer-offline', '--ignore-scripts'];
    execFileSync('npm', ['install', ...flags, tarball, `vitest@${version}`], { cwd: prefix, stdio: 'pipe' });
  });
  return (box) => symlinkSync(join(prefix, 'node_modules'), box.path('node_modules'));
}

const CONSUMER = `
import 'gridcast/vitest';
import type { GoldenOptions } from 'gridcast/vitest';
import { expect } from 'vitest';

const options: GoldenOptions = { shot: 'door', tolerance: 1, doors: { '4,2': 1 }, seed: 3 };
export const done: Promise<void> = expect('hall.yaml').toMatchGolden('open', options);
await expect.soft('hall.yaml').toMatchGolden({ snapshots: new URL('snapshots', import.meta.url) });
// @ts-expect-error: no such option.
await expect('hall.yaml').toMatchGolden({ tolerence: 1 });
// @ts-expect-error: no such lens.
await expect('hall.yaml').toMatchGolden('wide', { camera: { lens: 'wide' } });
`;

describe.each([
  ['4.1.4', process.execPath],
  ['5', 'node-newest'],
])('vitest %s', (version, node) => {
  const install = installed(version);
  describe.each(['forks', 'threads'])('in %s', (pool) => testMatcher({ install, node, pool }));

  test('the matcher is typed', () => {
    const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', target: 'es2023', types: [] };
    const box = sandbox({ 'use.mts': CONSUMER, 'tsconfig.json': { compilerOptions, files: ['use.mts'] } });
    install(box);
    const { stdout } = spawnSync(join(ROOT, 'node_modules/.bin/tsc'), {
      cwd: box.path('.'),
      encoding: 'utf8',
    });
    // vitest's own types want libraries that this project lacks.
    expect(stdout.split('\n').filter((line) => /^(\S*gridcast\/dist|use\.mts|error)/.test(line))).toEqual([]);
  });
});

describe('vitest 3', () => {
  const install = installed('3');

  test('gridcast installs beside it, and the matcher says what it needs', () => {
    const box = sandbox({
      'room.json': ROOM,
      'a.test.mjs': `import 'gridcast/vitest'; test('room', () => expect('room.json').toMatchGolden());`,
    });
    install(box);
    const args = ['node_modules/vitest/vitest.mjs', 'run', '--globals', '--reporter', 'json'];
    const { stdout } = spawnSync(process.execPath, args, { cwd: box.path('.'), encoding: 'utf8' });
    const [message] = JSON.parse(stdout).testResults[0].assertionResults[0].failureMessages;
    expectAmongFaults(message.split('\n    at ')[0], worded('wrong-argument', '4.1.4'));
  });
});
