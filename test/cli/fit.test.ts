import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { fault, worded } from '../faults.ts';
import { sweep } from '../sweep.ts';
import { makeCase } from '../tools/fit/cases.ts';
import { castTextbook } from '../tools/fit/textbook.ts';
import { expectFailure, ROOM, ROOT, sandbox } from './sandbox.ts';

const SIZE = { width: 320, height: 200 };

/** The room, and a screenshot from a pose that it does not have. */
function roomWithScreenshot(flags, camera = sweep({ width: 160, height: 100 }, SIZE)) {
  const box = sandbox({
    'room.json': { ...ROOM, camera },
  });
  box.run(`render room.json --pose 2.2,2.4,335 --fov 72 -o shot.png${flags}`);
  return box;
}

function ppmOf({ width, height, data }) {
  return Buffer.concat([Buffer.from(`P6 ${width} ${height} 255\n`), data.filter((_, at) => at % 4 < 3)]);
}

test("the manual's first example prints what the manual shows", async () => {
  const page = readFileSync(join(ROOT, 'docs/raycasters.md'), 'utf8');
  const [, command, output] = /```sh\ngridcast (.*)\n```\s+```text\n([^`]*)```/.exec(page) ?? [];
  const { walls } = await makeCase(1, { width: 8, height: 6 });
  const map = ['111111111', '1E0000001', '100100001', '100000001', '110001001', '111111111'];
  const level = { map, walls, floor: [90, 80, 70], ceiling: [40, 60, 120] };
  const style = { width: 640, height: 480, plane: 0.66, focal: 480, shades: [1, 1] };
  const frame = castTextbook(level, { x: 6.25, y: 3.7, angle: 162 }, style, { mirroredFaces: ['east'] });
  const settings = 'NO south.ppm\nSO north.ppm\nWE east.ppm\nEA west.ppm\nF 90,80,70\nC 40,60,120';
  const box = sandbox({ 'maps/level.cub': `${settings}\n\n${map.join('\n')}\n`, 'frame.ppm': ppmOf(frame) });
  for (const [face, image] of Object.entries(walls)) box.write(`maps/${face}.ppm`, ppmOf(image));
  const { status, stdout } = box.run(command);
  expect(String(stdout)).toBe(output);
  expect(status).toBe(1);
});

const LENSES = sweep(['angular'], ['flat', 'angular']);

test.each(LENSES)(
  '--fit prints flags that draw a screenshot with the %s lens, from a guess in a wall',
  (lens) => {
    const box = roomWithScreenshot(` --lens ${lens}`, SIZE);
    const { status, stdout } = box.run('diff room.json shot.png --fit --pose 0.9,2,350');
    expect(status).toBe(0);
    const [, flags] = /fit: (.*)/.exec(String(stdout)) ?? [];
    expect(box.run(`diff room.json shot.png ${flags} --shift 1 --max-pixels 2%`).status).toBe(0);
  },
);

test('--fit takes the sides in either order, and an enlarged screenshot', () => {
  const box = roomWithScreenshot(' --scale 2');
  const { stdout } = box.run('diff shot.png room.json --fit --scale 2 --pose 2,2,340 --json');
  const near = (value) => expect.closeTo(value, 0);
  expect(JSON.parse(String(stdout)).outcomes[0].fit).toEqual({
    x: expect.closeTo(2.2, 1),
    y: expect.closeTo(2.4, 1),
    angle: near(335),
    fov: near(72),
    verticalFov: near(48.8),
  });
});

test('a fit that cannot tell fails, and says why in the terminal and in a report', () => {
  const box = roomWithScreenshot(' --vertical-fov 25');
  const { status, stdout } = box.run('diff room.json shot.png --fit --pose 2,2.3,340 --report report.html');
  expect(status).toBe(1);
  expect(String(stdout)).toMatch(/inconclusive\n.*\n +cannot tell: the walls are [\d.]+ times as tall/);
  expect(String(stdout)).toContain('1 image: 1 inconclusive');
  expect(String(box.read('report.html'))).toContain('cannot tell');
});

test('--ignore leaves out just its regions, and probe shows both pixels', () => {
  const box = sandbox();
  box.run('render room.json -o shot.png');
  const picture = box.picture('shot.png');
  for (const [x, y] of [
    [3, 2],
    [40, 30],
  ])
    picture.data.set([255, 0, 255], (y * 64 + x) * 4);
  box.write('marked.png', PNG.sync.write(picture));
  const diff = (flags) => box.run(`diff shot.png marked.png ${flags}`);
  expect(diff('--ignore 3,2,1,1 --ignore 40,30,100,100').status).toBe(0);
  expect(String(diff('--ignore 0,0,4,3 --ignore 41,30,5,5').stdout)).toContain('1 px');
  expectFailure(diff('--ignore 1,2,3'), fault('bad-value', '--ignore', '1,2,3'));
  expectFailure(diff('--fit'), fault('needless-option', '--fit'));

  expect(String(box.run('probe room.json 40,30 --against marked.png').stdout)).toMatch(/screenshot +#ff00ff/);
  const { against } = JSON.parse(String(box.run('probe room.json 41,30 --against marked.png --json').stdout));
  expect(against).toMatchObject({ difference: [0, 0, 0], match: [41, 30] });
  expectFailure(
    box.run('probe room.json 1,1 --against marked.png --size 9x9'),
    worded('size-mismatch', 'marked.png', '64×40', '9×9'),
  );
  expectFailure(
    box.run('probe room.json 1,1 --against marked.png -o marked.png'),
    fault('replaces-input', 'marked.png'),
  );
});
