// The built command at and past its limits.

import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.ts';
import { foreignPng, ROOM, ROOT, sandbox } from '../cli/sandbox.ts';
import { expectAmongFaults, fault } from '../faults.ts';

// In MiB. Not `maxRSS`, which starts from the size of the test runner that made the process.
const PEAK = `/VmHWM:(.*)kB/.exec(process.getBuiltinModule('node:fs').readFileSync('/proc/self/status'))[1] / 1024`;
const REPORT_PEAK = `process.on('exit', () => {
  if (require('node:worker_threads').isMainThread)
    require('node:fs').writeFileSync('peak', String(${PEAK}));
});`;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const square = (side, symbol) => times(side, () => symbol.repeat(side));
const numbers = (side) => times(side, (y) => times(side, (x) => Number(x === side - 1 || y === side - 1)));
const inCorner = (scene) => ({ floor: 'stone', player: { x: 0.7, y: 0.6, angle: -45 }, ...scene });
const listedSprites = (count) =>
  inCorner({
    map: square(1000, '.'),
    sprites: times(count, (n) => ({
      x: 3 + (n % 900),
      y: 3 + Math.floor(n / 900),
      texture: 'red',
      height: 0.4,
    })),
  });
const withText = (key, text) => `${JSON.stringify(ROOM).slice(0, -1)},"${key}":${text}}`;

function render(scene, flags = '') {
  const box = sandbox({ scene });
  box.preload(REPORT_PEAK);
  return { box, ...box.run(`render scene -o out.png ${flags}`.trim()), peak: Number(box.read('peak')) };
}

describe('within the limits', () => {
  test.each([
    ['a 1,024² map of numbers in JSON', 160, () => inCorner({ map: numbers(1024) })],
    [
      'the same in YAML',
      450,
      () => `floor: stone\nplayer: { x: 1, y: 1 }\nmap: ${JSON.stringify(numbers(1024))}`,
    ],
    ['the largest map of numbers', 550, () => inCorner({ map: numbers(LIMITS.mapSide) })],
    ['the largest open map', 200, () => inCorner({ map: square(LIMITS.mapSide, '.'), fog: { end: 4000 } })],
    [
      'the largest maze',
      200,
      () => ({ map: { maze: { width: LIMITS.mapSide, height: LIMITS.mapSide, rooms: LIMITS.mazeRooms } } }),
    ],
    ['the most sprites, listed', 650, () => listedSprites(LIMITS.sprites)],
    [
      'the most tiles',
      450,
      () =>
        inCorner({
          map: times(255, (y) => times(257, (x) => y * 257 + x)),
          tiles: Object.fromEntries(
            times(LIMITS.tiles, (n) => [n, { floor: `#${(n * 251).toString(16).padStart(6, '0')}` }]),
          ),
        }),
    ],
    [
      'the most lights, in one place',
      200,
      () => ({
        ...ROOM,
        lights: times(LIMITS.lights, () => ({ x: 2.5, y: 2.5, radius: 3, intensity: 1e-4 })),
      }),
    ],
    [
      'the tallest walls, lit',
      120,
      () => ({ ...ROOM, wallHeight: 1e6, lights: [{ x: 2, y: 2, radius: 32 }] }),
    ],
    [
      'many doors with many keys',
      250,
      () =>
        inCorner({
          map: square(500, 'D'),
          tiles: {
            D: { panel: { texture: 'gate', open: times(200_000, (n) => ({ time: n - 2e5, open: 0 })) } },
          },
        }),
    ],
  ])('%s takes under %d MiB', (_, cap, make) => {
    const { box, status, stderr, peak } = render(make(), '--size 320x200');
    expect(status, stderr).toBe(0);
    expect(new Set(box.picture('out.png').data).size).toBeGreaterThan(4);
    expect(peak).toBeLessThan(cap);
  });

  test.each(['--size 16384x16384', '--size 16384x64 --samples 8'])('%s is never whole in memory', (flags) => {
    const { box, status, stderr, peak } = render(ROOM, flags);
    expect(status, stderr).toBe(0);
    expect(box.read('out.png').readUInt32BE(16)).toBe(LIMITS.frameSide);
    expect(peak).toBeLessThan(300);
  });

  test("the cells of a Tiled map in JSON are not counted among the file's values", () => {
    const side = Math.ceil(Math.sqrt(LIMITS.jsonValues));
    const size = { width: side, height: side };
    const tile = { tilewidth: 1, tileheight: 1 };
    const box = sandbox({
      'a.png': foreignPng(),
      'level.tmj': {
        ...size,
        ...tile,
        tilesets: [{ firstgid: 1, name: 'a', image: 'a.png', tilecount: 1, ...tile }],
        layers: [{ type: 'tilelayer', name: 'walls', ...size, data: numbers(side).flat() }],
      },
    });
    const { status, stderr } = box.run('check level.tmj');
    expect(status, stderr).toBe(0);
  });

  const walled = (side) =>
    times(side, (y) => (y % (side - 1) ? `1${'0'.repeat(side - 2)}1` : '1'.repeat(side)));
  test.each([
    ['the largest grid in text', 'a.txt', 0, 450, () => walled(LIMITS.mapSide).join('\n')],
    [
      'the largest array',
      'a.c',
      0,
      800,
      () => `int a[][] = {${walled(LIMITS.mapSide).map((row) => `{${[...row]}}\n`)}};`,
    ],
    [
      'the largest image',
      'a.ppm',
      0,
      850,
      () =>
        `P6 4096 4096 255\n${walled(4096)
          .map((row) => row.replace(/./g, '$&$&$&'))
          .join('')}`,
    ],
    ['brackets that never close', 'a.c', 2, 150, () => '{'.repeat(4e6)],
    ['a string that never ends', 'a.c', 2, 150, () => `"${'\\"'.repeat(4e6)}`],
  ])('%s, as %s, exits with %d in under %d MiB', (_, name, exit, cap, make) => {
    const box = sandbox({ [name]: make() });
    box.preload(REPORT_PEAK);
    const { status, stderr } = box.run(`check ${name}`);
    expect(status, stderr).toBe(exit);
    expect(Number(box.read('peak'))).toBeLessThan(cap);
  });

  test('one scene after another leaves no memory behind', () => {
    const script = `import { createScene, render } from '${pathToFileURL(`${ROOT}dist/index.js`)}';
      const data = { map: { maze: { width: 5, height: 5 } }, camera: { width: 2048, height: 128 } };
      for (let count = 0; count < 400; count++) render(await createScene(data));
      console.log(${PEAK});`;
    const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script]);
    expect(status, `${stderr}`).toBe(0);
    expect(Number(stdout)).toBeLessThan(220);
  });
});

describe('past the limits', () => {
  test.each([
    [
      'a sprite too many',
      450,
      fault('over-limit', 500_000, 'sprites'),
      () => listedSprites(LIMITS.sprites + 1),
    ],
    [
      'a row of millions of cells',
      300,
      fault('over-limit', 4096, 'row'),
      () => `{"map":[[${'0,'.repeat(2e7)}0]]}`,
    ],
    [
      'millions of values',
      350,
      fault('over-limit', 5_000_000, 'values'),
      () => withText('lights', `[${'0,'.repeat(6e6)}0]`),
    ],
    [
      'millions of wrong values',
      350,
      fault('more-errors', 10_000),
      () => withText('lights', `[${'0,'.repeat(3e6)}0]`),
    ],
    ['a file too long', 80, fault('over-limit', 'file', 'MiB'), () => ' '.repeat(LIMITS.sceneFileBytes + 1)],
    [
      'a YAML file too long',
      100,
      fault('over-limit', 'YAML'),
      () => `map: ${'a'.repeat(LIMITS.yamlFileBytes)}`,
    ],
  ])('%s is refused in under %d MiB', (_, cap, expected, make) => {
    const { box, status, stderr, peak } = render(make());
    expectAmongFaults(stderr, expected);
    expect(status).toBe(2);
    expect(box.list()).not.toContain('out.png');
    expect(peak).toBeLessThan(cap);
  });
});
