import { execFileSync } from 'node:child_process';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFileStart, readRegularFile } from '../../src/io/read.ts';
import { explainingFailure } from '../../src/io/system-error.ts';
import { expectFaults, fault, thrownBy, worded } from '../faults.ts';
import { scratchFolder } from './scratch.ts';

const refusal = (file, limit = 9) => thrownBy(() => readRegularFile(file, limit));

function fileOf(text) {
  const file = join(scratchFolder(), 'стена 1.txt');
  writeFileSync(file, text);
  return file;
}

test('reads a file up to the limit, and no further', () => {
  const file = fileOf('12345');
  expect(readRegularFile(file, 5).toString()).toBe('12345');
  expectFaults(refusal(file, 4), fault('over-limit', file, '5 bytes', 4));
  expect(readRegularFile(fileOf(''), 5)).toHaveLength(0);
});

test('a size just past the limit does not read as the limit', () => {
  const file = fileOf('');
  truncateSync(file, 2 ** 21 + 1);
  expectFaults(refusal(file, 2 ** 21), fault('over-limit', '2.1 MiB', '2 MiB'));
});

test('reads the start of a file', () => {
  expect(readFileStart(fileOf('12345'), 2).toString()).toBe('12');
  expect(readFileStart(fileOf('12345'), 9).toString()).toBe('12345');
});

test('says why a path is no file', () => {
  const folder = scratchFolder();
  expectFaults(refusal(folder), fault('not-a-file', 'folder'));
  expectFaults(refusal(join(folder, 'gone')), worded('file-not-found', 'gone'));
  expectFaults(refusal('art\0.png'), worded('bad-file-name', 'art\\0.png', 'null'));
});

test.skipIf(process.platform === 'win32')('refuses pipes, devices and impossible paths at once', () => {
  const pipe = join(scratchFolder(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  expectFaults(refusal(pipe), fault('not-a-file', 'a pipe'));
  expectFaults(refusal('/dev/zero'), fault('not-a-file', 'device'));
  expectFaults(refusal(join(fileOf(''), 'a')), fault('not-a-folder'));
  expectFaults(refusal('a'.repeat(300)), fault('bad-file-name', 'long'));
});

test.each([
  ['EACCES', 'read', worded('no-permission', 'a.png', 'read')],
  ['EACCES', 'write', worded('no-permission', 'a.png', 'write')],
  ['ENOSPC', 'write', worded('disk-full', 'a.png')],
  ['EROFS', 'write', worded('no-permission', 'a.png', 'read-only')],
  ['ESTALE', 'read', worded('system-failure', 'a.png', 'ESTALE')],

  ['ENAMETOOLONG', 'read', worded('bad-file-name', 'a.png')],
  ['ELOOP', 'read', worded('not-a-file', 'a.png')],
  ['EBUSY', 'write', worded('system-failure', 'a.png')],
  ['EEXIST', 'write', worded('file-exists', 'a.png')],
  ['EFBIG', 'write', worded('disk-full', 'a.png')],
])('explains %s on %s', (code, action, expected) => {
  const fail = () => {
    throw Object.assign(new Error(code), { code, syscall: action });
  };
  expectFaults(
    thrownBy(() => explainingFailure('a.png', action, fail)),
    expected,
  );
});
