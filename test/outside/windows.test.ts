// Runs the commands with Windows' Node under Wine. .ci/run installs both, and sets WINDOWS_NODE to node.exe's path.

import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, cpSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BIN, foreignPng, ROOM, ROOT, roomWith, sandbox } from '../cli/sandbox.ts';

const { WINDOWS_NODE } = process.env;
const WINEPREFIX = mkdtempSync(join(tmpdir(), 'gridcast-wine-'));
const env = { ...process.env, WINEPREFIX, WINEDEBUG: '-all', LC_ALL: 'C.UTF-8', BIN };

beforeAll(() => {
  expect(WINDOWS_NODE, 'WINDOWS_NODE must name a node.exe').toBeDefined();
  // Node refuses to start on the Windows 7 that Wine may pose as.
  execFileSync('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
});
afterAll(() => {
  execFileSync('wineserver', ['--wait'], { env });
  rmSync(WINEPREFIX, { recursive: true });
});

/** Under Wine, Node cannot open a Unix pipe as a stream, so what it prints goes to files. */
function runOnWindows(box, args) {
  const logs = sandbox({});
  const outputs = ['stdout', 'stderr'].map((name) => openSync(logs.path(name), 'w'));
  const options = { cwd: box.path('.'), env, stdio: ['ignore', ...outputs] };
  const { status } = spawnSync('wine', [WINDOWS_NODE, BIN, ...args], options);
  outputs.forEach((descriptor) => void closeSync(descriptor));
  return { status, stdout: logs.read('stdout'), stderr: logs.read('stderr').toString() };
}

function project() {
  const box = sandbox({
    'levels/room.json': roomWith('art\\wall.png'),
    'levels/salle à manger.json': { ...ROOM, shots: { a: {}, b: { player: { angle: 200 } } } },
    'levels/art/wall.png': foreignPng(),
    'bad.yaml': 'map: ["#.#"]\r\nflor: red\r\n',
    'poses.csv': 'x,y,angle\r\n2.5,2.5,0\r\n3.5,1.5,90\r\n',
    'level.cub': `${['NO', 'SO', 'WE', 'EA'].map((face) => `${face} levels/art/wall.png\n`).join('')}F 1,2,3\nC 4,5,6\n\n111\n1N1\n111\n`,
  });
  for (const name of ['scenes', 'snapshots']) cpSync(join(ROOT, name), box.path(name), { recursive: true });
  return box;
}

const TURN = 'turntable scenes/crypt.yaml -o frames --frames 300 --jobs 2';

// Each command follows the exit code that it should have. Windows is given backslashes.
test.each([
  ['goldens', [0, 'test'], [0, 'test scenes/*.yaml --snapshots fresh --update']],
  ['patterns and folders', [0, 'render scenes/*.yaml levels -o out/a'], [2, 'check scenes/*.tmx']],
  ['shots and stdout', [0, 'render levels/s*.json --shot a --shot b'], [0, 'render levels/room.json -o -']],
  [
    '300 frames',
    [0, TURN],
    [0, `${TURN} --resume`],
    [0, `${TURN} --verify`],
    [0, `${TURN.replace('300', '20')} --clean`],
  ],
  [
    'a dataset and a film',
    [
      0,
      'animate scenes/crypt.yaml --frames 9 -o data/rgb --depth data/depth --labels data/ids --transforms data/t.json',
    ],
    [0, 'animate levels/room.json --poses poses.csv -o film.gif'],
  ],
  [
    'diff',
    [0, 'diff snapshots snapshots'],
    [1, 'diff scenes/minimal.json levels/room.json --size 64x40 -o diff.png'],
  ],
  ['map and probe', [0, 'map scenes/crypt.yaml'], [0, 'probe scenes/crypt.yaml 100,100']],
  [
    'init, import and check',
    [0, 'init new'],
    [0, 'init new --samples'],
    [0, 'import level.cub -o new/cub.yaml'],
    [0, 'check new'],
    [2, 'check bad.yaml'],
  ],
  ['refusals', [2, 'render levels/room.json -o levels/art/WALL.png'], [2, 'render absent.yaml']],
])('%s: Windows gives the same files, output and exit codes', (_, ...steps) => {
  const [here, windows] = [project(), project()];
  const withoutRates = (text) => text.replace(/in [\d.]+ s, [\d.]+ frames\/s/g, '');
  const summary = ({ status, stdout, stderr }) => ({
    status,
    stdout: stdout.toString('latin1').replaceAll('\\', '/'),
    stderr: withoutRates(stderr)
      .replaceAll('\\', '/')
      .replace(/(Z:)?\/\S*gridcast-test-\w+/g, ''),
  });
  for (const [status, command] of steps) {
    const expected = summary(here.run(command));
    expect(expected.status, `${command}: ${expected.stderr}`).toBe(status);
    expect(summary(runOnWindows(windows, command.replaceAll('/', '\\').split(' '))), command).toEqual(
      expected,
    );
    expect(windows.digests('.'), command).toEqual(here.digests('.'));
  }
});

test('a console shows × and °', () => {
  const line = 'stty cols 200 rows 60; wine "$WINDOWS_NODE" "$BIN" probe room.json 30,20';
  const { status, stdout } = spawnSync('script', ['-qec', line, '/dev/null'], {
    cwd: sandbox().path('.'),
    env: { ...env, SHELL: '/bin/sh' },
    encoding: 'utf8',
  });
  expect(stripVTControlCharacters(stdout)).toMatch(/64×40.*20°/s);
  expect(status).toBe(0);
});
