import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, ROOT, sandbox, shippedScenes } from '../cli/sandbox.ts';

const CASES = join(ROOT, '../shared/cases');

/** The names and hashes of the files that one command writes. */
function written(engine, args) {
  const box = sandbox({});
  execFileSync(engine, [BIN, ...args, '-o', box.path('.')], { stdio: 'pipe' });
  return box.list().map((name) => `${name} ${createHash('sha256').update(box.read(name)).digest('hex')}`);
}

test.each([
  ['shipped scenes', shippedScenes],
  [
    'core cases',
    () =>
      readdirSync(CASES)
        .filter((name) => /^core-.*\.json$/.test(name))
        .map((name) => join(CASES, name)),
  ],
])('Bun and Node give the same bytes for the %s', (_, findScenes) => {
  const scenes = findScenes();
  const fromNode = written(process.execPath, ['render', ...scenes]);
  expect(fromNode).toHaveLength(scenes.length);
  expect(written('bun', ['render', ...scenes])).toEqual(fromNode);
});

test('a turntable has the same bytes at 1 and 2 jobs, from both engines', () => {
  const turntable = ['turntable', join(CASES, 'speed/hall.json'), '--size', '1920x1080', '--frames', '77'];
  const expected = written(process.execPath, [...turntable, '--jobs', '1']);
  expect(expected).toHaveLength(77);
  expect(written(process.execPath, [...turntable, '--jobs', '2'])).toEqual(expected);
  expect(written('bun', [...turntable, '--jobs', '2'])).toEqual(expected);
});

test.each(['film.gif', '-'])('-o %s has the same bytes from both engines', (output) => {
  const box = sandbox({});
  const turn = ['turntable', join(ROOT, 'scenes/crypt.yaml'), '--size', '48x32', '--frames', '1100'];
  const [fromNode, fromBun] = [process.execPath, 'bun'].map((engine) => {
    const options = { cwd: box.path('.'), stdio: 'pipe', maxBuffer: 1 << 26 };
    const stdout = execFileSync(engine, [BIN, ...turn, '--jobs', '2', '-o', output], options);
    return output === '-' ? stdout : box.read(output);
  });
  expect(fromNode.length).toBeGreaterThan(100_000);
  expect(fromBun.equals(fromNode)).toBe(true);
});
