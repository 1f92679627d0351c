import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../cli/sandbox.ts';
import { copyOf, INSTALLED } from './copies.ts';

test.each([
  ['npm ci', []],
  ['npm run build', ['node_modules']],
])('an unbuilt clone says to run %s', async (command, more) => {
  const box = copyOf(['bin', 'src/build', ...more]);
  const { status, stdout, stderr } = await box.node('bin/gridcast.cjs --version');
  expect([status, stdout, stderr.trim().split('\n')]).toEqual([
    2,
    '',
    [expect.stringContaining(`\`${command}\``)],
  ]);
});

/** To preload: says on stderr whether V8 took the bytecode. */
const WATCH_BYTECODE = `const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(...args) { super(...args); process.stderr.write(this.cachedDataRejected === false ? 'used' : 'unused'); }
};`;

function installed() {
  const box = copyOf(INSTALLED);
  box.write('watch.cjs', WATCH_BYTECODE);
  return { ...box, help: () => box.node('--require ./watch.cjs bin/gridcast.cjs --help') };
}

test('the bytecode is used for its own bundle, and not for another of the same length', async () => {
  const box = installed();
  expect(await box.help()).toMatchObject({ status: 0, stderr: 'used' });
  box.edit('dist/cli.cjs', 'Render Wolfenstein-style', 'RENDER Wolfenstein-style');
  expect(await box.help()).toEqual({
    status: 0,
    stdout: expect.stringContaining('RENDER'),
    stderr: 'unused',
  });
});

test('damaged or missing bytecode is ignored', async () => {
  const box = installed();
  const [good, bytecode] = [await box.help(), box.read('dist/cli.bytecode')];
  const damaged = [
    Buffer.alloc(0),
    bytecode.subarray(0, bytecode.length / 2),
    Buffer.from(bytecode).fill(0xff, 2000, 200_000),
    Buffer.from(bytecode).fill(bytecode[5000] ^ 1, 5000, 5001),
  ];
  for (const bytes of damaged) {
    box.write('dist/cli.bytecode', bytes);
    expect(await box.help()).toEqual({ ...good, stderr: 'unused' });
  }
  rmSync(box.path('dist/cli.bytecode'));
  expect(await box.help()).toEqual({ ...good, stderr: 'unused' });
});

test('npm start renders a sample and says where, or runs a command from where it was typed', async () => {
  const box = copyOf([...INSTALLED, 'scenes']);
  const { status, stderr } = await box.node('bin/start.cjs', { INIT_CWD: box.path('scenes') });
  expect([status, stderr]).toEqual([0, expect.stringContaining(box.path('courtyard.png'))]);
  expect(box.picture('courtyard.png').width).toBeGreaterThan(300);
  await box.node('bin/start.cjs render minimal.json', { INIT_CWD: box.path('scenes') });
  expect(box.list('scenes')).toContain('minimal.png');
});

test("no built file holds the builder's path", () => {
  const files = readdirSync(join(ROOT, 'dist'), { recursive: true })
    .map((name) => join(ROOT, 'dist', name))
    .filter((file) => statSync(file).isFile());
  expect(files).toContain(join(ROOT, 'dist/cli.bytecode'));
  expect(files.filter((file) => readFileSync(file).includes(ROOT))).toEqual([]);
});
