// What `toMatchGolden` does, in projects that run a vitest of their own.

import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bareEnvironment, foreignPng, ROOM, roomWith, sandbox } from '../cli/sandbox.ts';
import { expectFaults, fault } from '../faults.ts';

const HALL = { ...ROOM, shots: { back: { player: { angle: 180 } } } };
const FOLDER = '__snapshots__/a.test.js.goldens';

const HEADER = `import { createScene, loadScene, render } from 'gridcast';
import { describe, expect, test } from 'vitest';
const [room, red] = [await loadScene('room.json'), await createScene(${JSON.stringify(roomWith('red'))})];\n`;

/** Writes the summary of the snapshots, and the errors of each test that failed. */
const REPORTER = `import { writeFileSync } from 'node:fs';
export default class {
  onInit(vitest) { this.vitest = vitest; }
  onTestRunEnd(files, unhandled) {
    const failures = [...files[0].children.allTests('failed')].map((test) => [test.name, test.result().errors[0].message]);
    const errors = [...files[0].errors(), ...unhandled].map(({ message }) => message);
    writeFileSync('result.json', JSON.stringify({ summary: this.vitest.snapshot.summary, failures, errors }));
  }
}`;

/** `install` gives a sandbox its node_modules. `node` runs vitest, with this `pool`. */
export function testMatcher({ install, node = process.execPath, pool }) {
  function project(tests, files = {}) {
    const config = {
      pool,
      setupFiles: ['gridcast/vitest'],
      reporters: ['./reporter.js'],
      server: { deps: { external: ['/dist/'] } },
    };
    const box = sandbox({
      'package.json': { type: 'module' },
      'vitest.config.js': `export default ${JSON.stringify({ test: config })};`,
      'reporter.js': REPORTER,
      'room.json': ROOM,
      ...files,
    });
    install(box);
    const setTests = (source) => box.write('a.test.js', HEADER + source);
    setTests(tests);
    function vitest(flags = '', CI = undefined) {
      const args = ['node_modules/vitest/vitest.mjs', 'run', '--no-cache', ...(flags.match(/\S+/g) ?? [])];
      const options = { cwd: box.path('.'), env: { ...bareEnvironment(), CI }, encoding: 'utf8' };
      rmSync(box.path('result.json'), { force: true });
      const { status, stderr } = spawnSync(node, args, options);
      expect(existsSync(box.path('result.json')), stderr).toBe(true);
      const { summary, failures, errors } = JSON.parse(box.read('result.json'));
      const kinds = ['added', 'matched', 'unmatched', 'updated', 'unchecked'].filter((kind) => summary[kind]);
      const counts = kinds.map((kind) => `${summary[kind]} ${kind}`).join(', ');
      return { status, counts, failures: Object.fromEntries(failures), errors };
    }
    const goldens = () => box.list(FOLDER).filter((name) => name.endsWith('.png'));
    return { ...box, setTests, vitest, goldens };
  }

  const passed = (counts) => ({ status: 0, counts, failures: {}, errors: [] });
  const titles = (box) => box.goldens().map((name) => name.replace(/-\w{8}\.png$/, ''));

  test('CI writes nothing, a first run writes, a change fails, and -u accepts it', () => {
    const box = project(
      `
      test('views', async () => {
        await expect(room).toMatchGolden();
        await expect('room.json').toMatchGolden('west', { pose: { angle: 180 } });
        await expect(render(red)).toMatchGolden();
        await expect(new URL('dot.png', import.meta.url)).toMatchGolden('dot');
        expect('text').toMatchSnapshot();
      });
      test('resized', () => expect(room).toMatchGolden({ camera: { width: room.textures.some((each) => each.name === 'bricks') ? 8 : 9 } }));
      test('allowed', () => expect(room).toMatchGolden({ maxPixels: '100%' }));`,
      { 'dot.png': foreignPng() },
    );
    const inCi = box.vitest('', 'true');
    expect(inCi).toMatchObject({ status: 1, counts: '3 unmatched' });
    expect(inCi.failures.views).toMatch(/missing.*vitest -u/s);
    expect(box.list()).not.toContain('__snapshots__');

    expect(box.vitest()).toEqual(passed('7 added'));
    expect(titles(box)).toEqual([
      'allowed-1',
      'resized-1',
      'views-1',
      'views-2',
      'views-dot-1',
      'views-west-1',
    ]);
    expect(box.vitest('', 'true')).toEqual(passed('7 matched'));

    const before = box.digests(FOLDER);
    box.write('room.json', roomWith('red'));
    const { status, counts, failures } = box.vitest();
    expect([status, counts]).toEqual([1, '1 matched, 2 unmatched']);
    expect(failures.views).toMatch(
      /views-1-\w+\.png: changed: .*scene: room.json\s+tile "#": wall bricks → /s,
    );
    expect(failures.resized).toMatch(/resized: expected 8×40, actual 9×40.*actual image: /s);
    const [diff, actual] = ['diff', 'actual'].map(
      (kind) => new RegExp(`${kind} image: (.*)`).exec(failures.views)[1],
    );
    expect(box.picture(actual).data).toEqual(box.picture(`${FOLDER}/${box.goldens()[3]}`).data);
    expect(box.picture(diff).width).toBe(64);
    expect(box.digests(FOLDER)).toMatchObject(before);

    expect(box.vitest('-u')).toEqual(passed('4 matched, 3 updated'));
    expect(box.list(`${FOLDER}/.gridcast/failures`)).toEqual(['.gitignore']);
    expect(box.vitest('', 'true')).toEqual(passed('7 matched'));
  });

  test('retried, concurrent and oddly named tests each have their own goldens', () => {
    const box = project(`
      let tries = 0;
      test('retried', { retry: 1 }, async () => {
        await expect(tries++ === 0 ? red : room).toMatchGolden();
        expect(tries).toBe(2);
      });
      test('repeated', { repeats: 1 }, () => expect(room).toMatchGolden());
      const names = ['a/b', 'a b', 'A B', '../../up', 'nul', '?', 'é"\\0\\n', '𠀀'.repeat(300), '𠀀'.repeat(301)];
      describe.concurrent('', () => names.forEach((name, at) => test(name, async ({ expect }) => {
        await new Promise((resolve) => setTimeout(resolve, Math.random() * 20));
        await Promise.all([0, 180].map((turn) => expect(room).toMatchGolden({ pose: { angle: at * 9 + turn } })));
      })));`);
    expect(box.vitest()).toEqual(passed('20 added'));
    expect(new Set(box.goldens().map((name) => name.toLowerCase())).size).toBe(20);
    // The first try fails against the golden, which is that of the second.
    expect(box.vitest('', 'true')).toEqual(passed('20 matched'));
    const before = box.digests(FOLDER);
    expect(box.vitest('-u')).toEqual(passed('20 matched'));
    expect(box.digests(FOLDER)).toEqual(before);
  });

  test('an obsolete golden is reported, and -u removes it, but not that of a skipped test', () => {
    const tests = (...names) =>
      names.map((name) => `test('${name}', () => expect(room).toMatchGolden());`).join('');
    const box = project(tests('one', 'two', 'three'));
    box.vitest();
    expect(box.vitest('-u -t one')).toEqual(passed('1 matched'));
    box.setTests(tests('one', 'two'));
    expect(box.vitest()).toEqual(passed('2 matched, 1 unchecked'));
    expect(titles(box)).toEqual(['one-1', 'three-1', 'two-1']);
    box.vitest('-u');
    expect(titles(box)).toEqual(['one-1', 'two-1']);
    box.setTests(`test('none', () => {});`);
    box.vitest('-u');
    expect(titles(box)).toEqual([]);
  });

  test('while a scene is broken, no golden is obsolete, and -u removes none', () => {
    const tests = `test('one', async () => expect(await loadScene('hall.json')).toMatchGolden());`;
    const box = project(tests, { 'hall.json': HALL });
    box.vitest();
    const before = box.digests('__snapshots__');
    box.write('hall.json', { ...HALL, flor: 'red' });
    expect(box.vitest('', 'true')).toMatchObject({ status: 1, counts: '', errors: [] });
    for (const source of [tests, `await loadScene('hall.json');${tests}`]) {
      box.setTests(source);
      expect(box.vitest('-u').status).toBe(1);
      expect(box.digests('__snapshots__')).toEqual(before);
    }
  });

  test('a golden without its entry is still compared, and a damaged one is mended by -u', () => {
    const box = project(`test('one', () => expect(room).toMatchGolden());`);
    box.vitest();
    const [file, original] = [`${FOLDER}/${box.goldens()[0]}`, box.digests('__snapshots__')];
    rmSync(box.path('__snapshots__/a.test.js.snap'));
    box.write(file, box.read(file).subarray(0, 200));
    expectFaults(box.vitest().failures.one, fault('damaged-image'));
    expect(box.vitest('-u')).toEqual(passed('1 updated'));
    expect(box.digests('__snapshots__')).toEqual(original);
  });

  test('with snapshots, it uses the very goldens of gridcast test, and spares what that spares', () => {
    const box = project(
      `test.each([undefined, 'back'])('%s', (shot) => expect('scenes/act/hall.json').toMatchGolden({ snapshots: 'snapshots', shot }));`,
      { 'scenes/act/hall.json': HALL },
    );
    expect(box.vitest()).toEqual(passed('2 added'));
    expect(box.list()).not.toContain('__snapshots__');
    expect(box.run('test --update')).toMatchObject({ status: 0, stderr: '' });
    const pointer = 'version https://git-lfs.github.com/spec/v1\n';
    box.write('snapshots/act/hall.png', pointer);
    const { counts, failures } = box.vitest('-u');
    expect([counts, failures.undefined]).toEqual([
      '1 matched, 1 unmatched',
      expect.stringContaining('git lfs pull'),
    ]);
    expect(String(box.read('snapshots/act/hall.png'))).toBe(pointer);
  });

  test('with snapshots, a renamed scene is compared with its old goldens, and gets no fresh ones', () => {
    const box = project(
      `test.each([undefined, 'back'])('%s', (shot) => expect('scenes/nave.json').toMatchGolden({ snapshots: 'snapshots', shot }));`,
      // An untested copy of the hall could be its new file too.
      { 'scenes/hall.json': HALL, 'room.json': { map: ['...'], player: { x: 0.5, y: 0.5 } } },
    );
    box.run('test --update');
    rmSync(box.path('scenes/hall.json'));
    box.write('scenes/nave.json', HALL);
    expect(box.vitest('', 'true')).toEqual(passed('2 matched'));

    box.write('scenes/nave.json', { ...HALL, floor: 'grass' });
    for (const flags of ['', '-u']) {
      const { counts, failures } = box.vitest(flags);
      expect(counts).toBe('2 unmatched');
      expect(failures.back).toMatch(/floor stone → grass.*hall.back\.png: .*orphan-golden.*--update/s);
    }
    expect(box.list('snapshots')).not.toContain('nave.png');
    expect(box.run('test --update').status).toBe(0);
    expect(box.vitest('', 'true')).toEqual(passed('2 matched'));
  });

  test('a misuse is an error, and writes nothing', () => {
    const misuses = {
      'expect(room).not.toMatchGolden()': fault('wrong-argument', 'not'),
      'expect(5).toMatchGolden()': fault('wrong-argument', 'a picture'),
      'expect({ map: [] }).toMatchGolden()': fault('wrong-argument', 'createScene'),
      'expect(loadScene(`room.json`)).toMatchGolden()': fault('wrong-argument', 'await'),
      'expect(room).toMatchGolden(5)': fault('wrong-argument', 'options'),
      'expect(room).toMatchGolden({}, `name`)': fault('wrong-argument', 'name'),
      'expect(room).toMatchGolden({ tolerence: 1 })': fault('unknown-option', 'tolerance'),
      'expect(room).toMatchGolden({ seed: 1 })': fault('unknown-option', 'loadScene'),
      'expect(render(room)).toMatchGolden({ time: 1 })': fault('unknown-option', 'time'),
      'expect({ width: 1, height: 1, data: new Uint8Array(4) }).toMatchGolden()': fault(
        'bad-bitmap',
        'transparent',
      ),
      'expect(`gone.yaml`).toMatchGolden()': fault('file-not-found', 'gone.yaml'),
      'expect(room).toMatchGolden({ snapshots: `s` })': fault('wrong-argument', 'a path'),
      'expect(`room.json`).toMatchGolden({ snapshots: `s`, time: 1 })': fault('unknown-option', 'time'),
      'expect(`room.json`).toMatchGolden(`a`, { snapshots: `s` })': fault('wrong-argument', 'name'),
    };
    const box = project(
      Object.keys(misuses)
        .map((call) => `test('${call}', () => ${call});`)
        .join('\n'),
    );
    const { failures } = box.vitest('-u');
    for (const [call, expected] of Object.entries(misuses)) expectFaults(failures[call] ?? call, expected);
    expect(box.list()).not.toContain('__snapshots__');
  });

  test('a failure that is soft or not awaited still fails the run', () => {
    const box = project(`
      test('soft', async () => {
        await expect.soft(room).toMatchGolden({ sprites: {}, doors: {} });
        await expect(red).toMatchGolden();
      });
      test('not awaited', () => { expect('room.json').toMatchGolden(); });`);
    expect(box.vitest()).toEqual(passed('3 added'));
    box.write('room.json', roomWith('red'));
    const { status, counts, failures, errors } = box.vitest();
    expect([status, counts]).toEqual([1, '1 matched, 2 unmatched']);
    expect(failures.soft).toMatch(/changed.*walls/s);
    expect(errors).toEqual([expect.stringMatching(/not-awaited.*changed/)]);
  });
}
