import { execFileSync } from 'node:child_process';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFileStart, readRegularFile } from '../../src/node/files/read.ts';
import { explainingFailure } from '../../src/node/files/system-error.ts';
import { scratchFolder } from './scratch.ts';

function fileOf(text) {
  const file = join(scratchFolder(), 'стена 1.txt');
  writeFileSync(file, text);
  return file;
}

test('reads a file up to the limit, and no further', () => {
  const file = fileOf('12345');
  expect(readRegularFile(file, 5).toString()).toBe('12345');
  expect(() => readRegularFile(file, 4)).toThrow(`${file}: the file is too big: 5 bytes, and the limit is 4`);
  expect(readRegularFile(fileOf(''), 5)).toHaveLength(0);
});

test('a size just past the limit does not read as the limit', () => {
  const file = fileOf('');
  truncateSync(file, 2 ** 21 + 1);
  expect(() => readRegularFile(file, 2 ** 21)).toThrow('2.1 MiB, and the limit is 2 MiB');
});

test('reads the start of a file', () => {
  expect(readFileStart(fileOf('12345'), 2).toString()).toBe('12');
  expect(readFileStart(fileOf('12345'), 9).toString()).toBe('12345');
});

test('says why a path is no file', () => {
  const folder = scratchFolder();
  expect(() => readRegularFile(folder, 9)).toThrow('this is a folder');
  expect(() => readRegularFile(join(folder, 'gone'), 9)).toThrow('gone: no such file');
  expect(() => readRegularFile('art\0.png', 9)).toThrow('art\\0.png: the name has a null character');
});

test.skipIf(process.platform === 'win32')('refuses pipes, devices and impossible paths at once', () => {
  const pipe = join(scratchFolder(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  expect(() => readRegularFile(pipe, 9)).toThrow('this is a pipe');
  expect(() => readRegularFile('/dev/zero', 9)).toThrow('this is a device');
  expect(() => readRegularFile(join(fileOf(''), 'a'), 9)).toThrow('part of this path is a file');
  expect(() => readRegularFile('a'.repeat(300), 9)).toThrow('the name is too long');
});

test.each([
  ['EACCES', 'read', 'no permission to read'],
  ['EACCES', 'write', 'no permission to write'],
  ['ENOSPC', 'write', 'the disk is full'],
  ['EROFS', 'write', 'the disk is read-only'],
  ['ESTALE', 'read', 'the system could not read it (ESTALE)'],
])('explains %s on %s', (code, action, cause) => {
  const fail = () => {
    throw Object.assign(new Error(code), { code, syscall: action });
  };
  expect(() => explainingFailure('a.png', action, fail)).toThrow(`a.png: ${cause}`);
});
