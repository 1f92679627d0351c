// What a fit concludes about cub3D programs: right, wrong, or that it cannot tell.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compare, createScene, encodePng, render } from 'gridcast';
import { afterAll, expect, test } from 'vitest';
import { expectRefusal, worded } from '../../faults.ts';
import { sweep } from '../../sweep.ts';
import { makeCase, OTHER_BUGS } from './cases.ts';
import { castTextbook } from './textbook.ts';

const ROOM = [
  '1111111111',
  '1E00000001',
  '1000100001',
  '1000000001',
  '1000001001',
  '1100000001',
  '1111111111',
];
const HALL = ['111111111111', ...Array(3).fill('100000000001'), '1E0000000001', '111111111111'];
const STYLE = { width: 320, height: 240, plane: 0.66, focal: 240, shades: [1, 1] };
const OPPOSITE = { north: 'south', south: 'north', east: 'west', west: 'east' };
/** It sees north, south and west faces, at several distances. */
const POSE = { x: 2.35, y: 3.6, angle: 22 };
/** In the hall, it sees only the north wall. */
const AT_WALL = { x: 5.3, y: 2.8, angle: 80 };

const { walls } = await makeCase(1, { width: 8, height: 6 });
const folder = mkdtempSync(join(tmpdir(), 'gridcast-fit-'));
afterAll(() => rmSync(folder, { recursive: true }));
for (const [face, image] of Object.entries(walls))
  writeFileSync(join(folder, `${face}.png`), encodePng(image));

function shoot({ map = ROOM, pose = POSE, style = {}, bug = {} } = {}) {
  const level = { map, walls, floor: [90, 80, 70], ceiling: [40, 60, 120] };
  return castTextbook(level, pose, { ...STYLE, ...style }, bug);
}

/** Fits a screenshot to the .cub level, from a guess that is a little off. `told` is all that the verdict says. */
async function judge({ screenshot = undefined, view = {}, ignore = undefined, ...shot } = {}) {
  const { map = ROOM, pose = POSE } = shot;
  const file = join(folder, 'level.cub');
  const settings = 'NO south.png\nSO north.png\nWE east.png\nEA west.png\nF 90,80,70\nC 40,60,120';
  writeFileSync(file, `${settings}\n\n${map.join('\n')}\n`);
  const guess = { x: pose.x + 0.15, y: pose.y - 0.1, angle: pose.angle - 5 };
  const options = { fit: true, view: { pose: guess, ...view }, ignore };
  const verdict = await compare(file, screenshot ?? shoot(shot), options);
  const { fit, faults = [], doubts = [], notes = [] } = verdict;
  return {
    ...verdict,
    kinds: faults.map(({ kind }) => kind),
    told: [...doubts, ...notes].join('\n'),
    away: fit && Math.hypot(fit.x - pose.x, fit.y - pose.y),
  };
}

/** For searches that go through every pass. They take seconds, even in a small frame. */
const slowTest = test.runIf(sweep(false, true));

/** A fit takes a second or so, so the quick form of a table is its first row. */
const few = (cases) => sweep(cases.slice(0, 1), cases);

/** Changes the pixels of a rectangle. */
function repaint(image, [left, top, width, height], change) {
  for (let y = top; y < top + height; y++)
    for (let at = (y * image.width + left) * 4; at < (y * image.width + left + width) * 4; at++)
      if (at % 4 < 3) image.data[at] = change(image.data[at], at % 4);
  return image;
}

test.each(
  few([
    [{ south: 0.5, north: 0.5 }, 'south (NO) faces are 0.5 times'],
    [{ south: 0.5, west: 0.5 }, 'south (NO) faces are 0.5 and west (EA) faces are 0.5 times'],
    [{ south: 0.8, west: 0.3 }, 'west (EA) faces are 0.3 times'],
  ]),
)('shading by %o matches, and is mentioned', async (faceShades, note) => {
  const { status, told, away } = await judge({ style: { faceShades } });
  expect(status).toBe('same');
  expect(told).toContain('it matches, on the north (SO), south (NO) and west (EA) faces');
  expect(told).toContain(note);
  expect(away).toBeLessThan(0.02);
});

test.each(few(['linear', 'steps']))(
  'a fade by distance (%s) matches, on top of a side shade',
  async (fade) => {
    const { status, told } = await judge({ style: { fade, shades: [0.7, 1] } });
    expect({ status, told }).toEqual({ status: 'same', told: expect.stringContaining('shades by distance') });
  },
);

test('texel rows that are rounded to the nearest match close to a wall, and are mentioned', async () => {
  const pose = { x: 1.9, y: 1.85, angle: 130 };
  const [rounded, plain] = await Promise.all(
    [true, false].map((roundsRows) => judge({ pose, style: { roundsRows } })),
  );
  expect([rounded.status, plain.status]).toEqual(['same', 'same']);
  expect(rounded.told).toContain('rounds texY');
  expect(plain.told).not.toContain('rounds texY');
});

test('a wide camera plane is not blamed on the wall height, and --fov settles it', async () => {
  const style = { plane: 1.1 };
  expect(await judge({ style })).toMatchObject({
    status: 'inconclusive',
    told: expect.stringContaining('check the length of your camera plane'),
  });
  expect((await judge({ style, view: { camera: { fov: 95.45 } } })).status).toBe('same');
});

slowTest('a black face is not shading, and nor is a face that is dark only in part', async () => {
  expect((await judge({ style: { faceShades: { west: 0 } } })).status).toBe('changed');
  const screenshot = shoot({ style: { faceShades: { south: 0.5 } } });
  screenshot.data.set(shoot().data.subarray(0, 320 * 112 * 4));
  expect((await judge({ screenshot })).status).toBe('changed');
});

test('a black floor is not a fade, even where the walls have one', async () => {
  const { status, told } = await judge({ style: { fade: 'linear' }, bug: { floor: [0, 0, 0] } });
  expect({ status, told }).toEqual({
    status: 'changed',
    told: expect.stringContaining('the floor does not'),
  });
});

test('NO may be the face that looks north, if WE and EA are read in the same way', async () => {
  const { status, told } = await judge({ bug: { swapped: OPPOSITE }, style: { shades: [0.5, 0.5] } });
  expect(status).toBe('same');
  expect(told).toContain('reads NO as the face that looks north');
});

slowTest('that reading excuses neither half a swap nor a mirrored face', async () => {
  const halfway = await judge({ bug: { swapped: { east: 'west', west: 'east' } } });
  expect(halfway).toMatchObject({ status: 'changed', kinds: ['swapped-textures'] });
  const mirrored = await judge({ bug: { swapped: OPPOSITE, mirroredFaces: ['west'] } });
  expect(mirrored.faults).toMatchObject([{ what: 'textures are mirrored on west (WE) faces' }]);
});

test.each(few(OTHER_BUGS.stretch))('walls with %o do not match until the camera is given', async (bug) => {
  const { status, told, away } = await judge({ bug });
  expect(status).toBe('inconclusive');
  expect(Number(/([\d.]+) times as tall/.exec(told)?.[1])).toBeCloseTo(bug.stretch, 1);
  expect(told).not.toContain('it matches');
  expect(away).toBeLessThan(0.05);
  const verticalFov = (Math.atan(0.5 / bug.stretch) * 360) / Math.PI;
  expect((await judge({ bug, view: { camera: { verticalFov } } })).status).toBe('same');
});

test('square pixels match a .cub level, unless another vertical field of view was given', async () => {
  const style = { width: 400, height: 200, focal: 200 / 0.66 };
  expect((await judge({ style })).status).toBe('same');
  expect((await judge({ style, view: { camera: { verticalFov: 53.13 } } })).status).toBe('inconclusive');
});

test.each(few(OTHER_BUGS.planes))('the walls are found and judged apart from %o', async (bug) => {
  const { status, told, away, difference } = await judge({ bug });
  expect(status).toBe('changed');
  expect(away).toBeLessThan(0.02);
  expect(told).toContain('the walls match, but');
  expect([/your floor/.test(told), /your ceiling/.test(told)]).toEqual(['floor' in bug, 'ceiling' in bug]);
  expect(told).not.toContain('--ignore');
  // Only the rounded edges of the walls differ.
  for (const { what, pixels } of difference.changes)
    if (/wall/.test(what)) expect(pixels).toBeLessThan(STYLE.width);
});

slowTest.each([...OTHER_BUGS.slide, ...OTHER_BUGS.skew])(
  "%o is shown near the guess, with the level's camera",
  async (bug) => {
    const { status, fit, away, kinds, told } = await judge({ bug });
    expect({ status, kinds }).toEqual({ status: 'changed', kinds: [] });
    expect(fit).toMatchObject({ fov: 66.85, verticalFov: 53.13 });
    expect(away).toBeLessThan(0.5);
    expect(told).not.toMatch(/--ignore|--pose/);
  },
);

test('a second cosine is named, and not taken for a taller camera', async () => {
  const { faults, away } = await judge({ bug: { correctsTwice: true } });
  expect(faults).toMatchObject([{ kind: 'fisheye', what: expect.stringContaining('corrected twice') }]);
  expect(away).toBeLessThan(0.02);
});

test('one flat wall matches, but not where the camera could have absorbed a bug', async () => {
  const shot = { map: HALL, pose: AT_WALL };
  expect((await judge(shot)).status).toBe('same');
  for (const bug of few([{ slides: true }, { skew: 0.2 }])) {
    const { status, told } = await judge({ ...shot, bug });
    expect(status).toBe('inconclusive');
    expect(told).toMatch(/with a corner|--vertical-fov/);
  }
});

slowTest('a wrong guess is kept to, and the difference is shown from there', async () => {
  const screenshot = repaint(shoot(), [0, 0, 320, 240], (_, channel) => [200, 0, 200][channel]);
  const here = await judge({ screenshot });
  expect(here).toMatchObject({ status: 'changed', fit: null });
  expect(here.told).toContain('the view from the guess was compared');
  expect(here.told).not.toContain('give a first guess');
  // The start looks east, and this guess north.
  const north = await judge({ screenshot, map: HALL, pose: AT_WALL });
  expect(JSON.stringify(north.difference.changes)).not.toContain('west face');
  const far = await judge({ view: { pose: { x: 8.4, y: 1.6, angle: 200 } } });
  expect(far.status).toBe('changed');
  expect(far.fit === null || far.fit.x > 6.8).toBe(true);
});

test('a guess that is far from any open cell is refused', async () => {
  await expectRefusal(
    judge({ view: { pose: { x: 160, y: 224, angle: 0 } } }),
    worded('no-open-cell', 'near'),
  );
});

test.each(
  few([
    [0, 40, 320, 160],
    [0, 0, 240, 240],
  ]),
)('it cannot tell with %i,%i,%i,%i ignored', async (x, y, width, height) => {
  const { status, told } = await judge({ ignore: [{ x, y, width, height }] });
  expect(status).toBe('inconclusive');
  expect(told).toContain('ignore less');
  expect(told).not.toContain('it matches');
});

test.each(
  few([
    [
      'at the top of a near wall',
      {
        map: HALL,
        pose: { ...AT_WALL, y: 1.8 },
        screenshot: repaint(
          shoot({ map: HALL, pose: { ...AT_WALL, y: 1.8 } }),
          [100, 0, 60, 50],
          (level) => 255 - level,
        ),
      },
    ],
    ['across the horizon', { screenshot: repaint(shoot(), [100, 100, 120, 40], (level) => 255 - level) }],
  ]),
)('a wrong patch of wall %s is not taken for an overlay', async (_, shot) => {
  const { status, told } = await judge(shot);
  expect(status).toBe('changed');
  expect(told).not.toContain('--ignore');
});

test('a frame of one colour is no evidence', async () => {
  const scene = await createScene({
    map: ['###', '#.#', '###'],
    tiles: { '#': { wall: 'teal' }, '.': {} },
    player: { x: 1.6, y: 1.5 },
    camera: { width: 160, height: 120, fov: 50 },
  });
  const verdict = await compare(scene, render(scene), { fit: true, view: { pose: scene.player } });
  expect(verdict).toMatchObject({ status: 'inconclusive', doubts: [expect.stringContaining('too little')] });
});

test.runIf(sweep(false, true))('large textures match', async () => {
  const enlarge = ({ data }) => ({
    width: 1024,
    height: 1024,
    data: Uint8Array.from(
      { length: 4 << 20 },
      (_, at) => data[((at >> 16) * 64 + ((at >> 6) & 63)) * 4 + (at & 3)],
    ),
  });
  const wall = Object.fromEntries(Object.entries(walls).map(([face, image]) => [face, enlarge(image)]));
  const scene = await createScene({
    map: ROOM.map((row) => row.replace('E', '0')),
    tiles: { 1: { wall }, 0: {} },
    floor: '#5a5046',
    ceiling: '#283c78',
    player: { x: 1.5, y: 1.5 },
    camera: { fov: 66.85, verticalFov: 53.13 },
  });
  const screenshot = shoot({ style: { width: 640, height: 480, focal: 480 } });
  const view = { pose: { ...POSE, angle: 26 } };
  expect(await compare(scene, screenshot, { fit: true, view })).toMatchObject({ status: 'same' });
});
