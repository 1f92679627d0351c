import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOM, ROOT, roomWith, sandbox } from '../cli/sandbox.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8').replaceAll('\r', '').trim();

test("an exported viewer carries gridcast's licence and its libraries'", () => {
  const box = sandbox();
  expect(box.run('view room.json -o room.html').status).toBe(0);
  const page = box.read('room.html').toString();
  for (const file of ['LICENSE', 'node_modules/zod/LICENSE', 'node_modules/assemblyscript/NOTICE'])
    expect(page.includes(read(file)), file).toBe(true);
});

test("a report's script carries gridcast's licence", () => {
  const box = sandbox({ 'a.json': ROOM, 'b.json': roomWith('red') });
  expect(box.run('diff a.json b.json --report report.html').status).toBe(1);
  expect(box.read('report.html').includes(read('LICENSE'))).toBe(true);
});

test('the package names the libraries in the command, in its late scripts, in the codecs and in the kernels', () => {
  const names = read('dist/THIRD-PARTY-NOTICES.txt').match(/(?<=-\n\n)\S+(?= \d)/g);
  expect(names).toEqual(
    expect.arrayContaining(['commander', 'fflate', 'string-width', '@jsquash/jpeg', 'assemblyscript']),
  );
});
