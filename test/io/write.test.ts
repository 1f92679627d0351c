import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { writeToStdout } from '../../src/io/descriptor.ts';
import { Executor } from '../../src/outputs/executor.ts';
import { temporaryFor } from '../../src/outputs/temporary.ts';
import { createExclusively, writeAtomically } from '../../src/outputs/write.ts';
import { expectFaults, fault, thrownBy, worded } from '../faults.ts';
import { scratchFolder } from './scratch.ts';

vi.mock('node:fs', async (original) => {
  const real = await original();
  return {
    ...real,
    writeSync: vi.fn(real.writeSync),
    linkSync: vi.fn(real.linkSync),
    renameSync: vi.fn(real.renameSync),
  };
});
afterEach(() => vi.resetAllMocks());

const writeText = (file, content) => writeAtomically(file, (write) => write(Buffer.from(content)));
const createText = (file, content) => createExclusively(file, (write) => write(Buffer.from(content)));
const contents = (folder) =>
  Object.fromEntries(
    fs.readdirSync(folder).map((name) => [name, fs.readFileSync(join(folder, name), 'utf8')]),
  );
const failWith = (code) => () => {
  throw Object.assign(new Error(code), { code, syscall: 'write' });
};

describe('writeAtomically', () => {
  test('the old file stands until the new one is whole', () => {
    const folder = scratchFolder();
    const file = join(folder, 'a.png');
    writeText(file, 'old');
    writeAtomically(file, (write) => {
      write(Buffer.from('ne'));
      expect(fs.readdirSync(folder).sort()).toEqual([expect.stringMatching(/^\.gridcast-.*\.tmp$/), 'a.png']);
      expect(fs.readFileSync(file, 'utf8')).toBe('old');
      write(Buffer.from('w'));
    });
    expect(contents(folder)).toEqual({ 'a.png': 'new' });
  });

  test('a full disk or a failing producer loses nothing and leaves nothing', () => {
    const folder = scratchFolder();
    const file = join(folder, 'a.png');
    writeText(file, 'old');
    fs.writeSync.mockImplementationOnce(failWith('ENOSPC'));
    expectFaults(
      thrownBy(() => writeText(file, 'new')),
      fault('disk-full', file),
    );
    expect(() => writeAtomically(file, () => JSON.parse('{'))).toThrow(SyntaxError);
    expect(contents(folder)).toEqual({ 'a.png': 'old' });
  });

  test('carries on after a full pipe and a short write', () => {
    const folder = scratchFolder();
    fs.writeSync
      .mockImplementationOnce(failWith('EAGAIN'))
      .mockImplementationOnce((descriptor, bytes, offset) => fs.writeSync(descriptor, bytes, offset, 2));
    writeText(join(folder, 'a'), 'abcdef');
    expect(contents(folder)).toEqual({ a: 'abcdef' });
  });

  test('waits for a file that another program holds, but not for ever', () => {
    const folder = scratchFolder();
    for (const code of ['EPERM', 'EBUSY', 'EACCES']) fs.renameSync.mockImplementationOnce(failWith(code));
    writeText(join(folder, 'a'), 'old');
    fs.renameSync.mockImplementation(failWith('EBUSY'));
    expectFaults(
      thrownBy(() => writeText(join(folder, 'a'), 'new')),
      fault('system-failure', 'in use'),
    );
    expect(contents(folder)).toEqual({ a: 'old' });
  });

  test('takes the longest name there is', () => {
    const folder = scratchFolder();
    const name = `${'é'.repeat(125)}a.png`;
    writeText(join(folder, name), 'x');
    expect(contents(folder)).toEqual({ [name]: 'x' });
  });

  test('says what is wrong with the path', () => {
    const folder = scratchFolder();
    expectFaults(
      thrownBy(() => writeText(folder, 'x')),
      fault('not-a-file', 'folder'),
    );
    expectFaults(
      thrownBy(() => writeText(join(folder, 'no', 'a.png'), 'x')),
      worded('file-not-found', 'a.png', 'folder'),
    );
  });
});

describe.skipIf(process.platform === 'win32')('special targets', () => {
  test('a private file stays private', () => {
    const file = join(scratchFolder(), 'a.png');
    fs.writeFileSync(file, 'old', { mode: 0o600 });
    writeText(file, 'new');
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  });

  test('links are followed as the system follows them, whether or not the file exists', () => {
    const folder = scratchFolder();
    fs.mkdirSync(join(folder, 'deep/inner'), { recursive: true });
    fs.symlinkSync('deep/inner', join(folder, 'shortcut'));
    fs.symlinkSync('../real.png', join(folder, 'deep/inner/link.png'));
    for (const content of ['first', 'second']) {
      writeText(join(folder, 'shortcut/link.png'), content);
      expect(fs.readFileSync(join(folder, 'deep/real.png'), 'utf8')).toBe(content);
    }
    fs.symlinkSync('loop', join(folder, 'loop'));
    expectFaults(
      thrownBy(() => writeText(join(folder, 'loop'), 'x')),
      fault('not-a-file', 'links'),
    );
  });

  test('a named pipe is written to, not replaced', async () => {
    const pipe = join(scratchFolder(), 'pipe');
    await once(spawn('mkfifo', [pipe]), 'exit');
    const received = text(spawn('cat', [pipe], { timeout: 5000 }).stdout);
    writeText(pipe, 'through');
    expect(await received).toBe('through');
    expect(fs.statSync(pipe).isFIFO()).toBe(true);
  });

  test('a file that the shell opened for appending is appended to', () => {
    const folder = scratchFolder();
    fs.writeFileSync(join(folder, 'log'), 'old ');
    const descriptor = fs.openSync(join(folder, 'log'), 'a');
    writeText(`/dev/fd/${descriptor}`, 'new');
    fs.closeSync(descriptor);
    expect(contents(folder)).toEqual({ log: 'old new' });
  });
});

test.each([true, false])('createExclusively never replaces (hard links: %s)', (hasLinks) => {
  if (!hasLinks) fs.linkSync.mockImplementation(failWith('EPERM'));
  const folder = scratchFolder();
  createText(join(folder, 'a'), 'première');
  expectFaults(
    thrownBy(() => createText(join(folder, 'a'), 'second')),
    fault('file-exists'),
  );
  fs.writeSync.mockImplementationOnce(failWith('ENOSPC'));
  expectFaults(
    thrownBy(() => createText(join(folder, 'b'), 'third')),
    fault('disk-full'),
  );
  expect(contents(folder)).toEqual({ a: 'première' });
});

describe('the executor', () => {
  /** The name of a temporary of a process that lives. */
  const foreign = (name, isRetry) =>
    basename(temporaryFor(name, undefined, isRetry)).replace(`.${process.pid}-`, `.${process.ppid}-`);
  function folderWith(names) {
    const folder = scratchFolder();
    for (const name of names) fs.writeFileSync(join(folder, name), '');
    return folder;
  }
  const run = (folder, name, role, work = async () => {}) =>
    new Executor().run([{ file: join(folder, name), role, namedBy: 'user' }], work);

  test("after a failure, takes only this process's temporaries, and only of its outputs", async () => {
    const spared = [foreign('1.png'), basename(temporaryFor('2.png')), '.gridcast-notes.tmp'];
    const folder = folderWith([...spared, basename(temporaryFor('1.png'))]);
    await expect(run(folder, '1.png', 'still', () => Promise.reject('died'))).rejects.toBe('died');
    expect(fs.readdirSync(folder).sort()).toEqual(spared.sort());
  });

  test("takes a live run's temporary only for a sidecar that it writes too, and never a retry's", async () => {
    const spared = [foreign('other.json'), foreign('t.json', true)];
    const folder = folderWith([...spared, foreign('t.json')]);
    await run(folder, 't.json', 'transforms');
    expect(fs.readdirSync(folder).sort()).toEqual(spared.sort());
  });

  test("tells this process's temporary from that of an earlier one with its number", async () => {
    const [live, dead] = [0, 1].map(() => basename(temporaryFor('a.gif')));
    const folder = folderWith([live, dead]);
    const before = Date.now() / 1000 - process.uptime() - 5;
    fs.utimesSync(join(folder, dead), before, before);
    await run(folder, 'a.gif', 'video');
    expect(fs.readdirSync(folder)).toEqual([live]);
  });
});

describe('writeToStdout', () => {
  const SIZE = 4_000_000;
  const module = new URL('../../src/io/descriptor.ts', import.meta.url).href;
  // Touching process.stdout makes its pipe non-blocking.
  const script = `import { writeToStdout } from ${JSON.stringify(module)};
    process.stdout; process.exitCode = writeToStdout(Buffer.alloc(${SIZE}, 7)) ? 0 : 9;`;
  const start = () => spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script]);

  test('delivers more than a pipe holds', { timeout: 30_000 }, async () => {
    const child = start();
    const [bytes, [code]] = await Promise.all([buffer(child.stdout), once(child, 'exit')]);
    expect([code, bytes.equals(Buffer.alloc(SIZE, 7))]).toEqual([0, true]);
  });

  test('tells a closed pipe', { timeout: 30_000 }, async () => {
    const child = start();
    child.stdout.destroy();
    expect((await once(child, 'exit'))[0]).toBe(9);
  });

  test('reports other trouble', () => {
    fs.writeSync.mockImplementationOnce(failWith('ENOSPC'));
    expectFaults(
      thrownBy(() => writeToStdout(Buffer.from('x'))),
      fault('disk-full', 'standard output'),
    );
  });
});
