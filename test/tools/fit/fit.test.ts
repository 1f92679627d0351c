// A seeded sample of the benchmark's cases, and what lies around them.

import { compare, createScene, render, type SceneInput } from 'gridcast';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { orient } from '../../../src/base/orientation.ts';
import { expectRefusal, fault, worded } from '../../faults.ts';
import { sweep } from '../../sweep.ts';
import { BUGS, isFound, makeCase } from './cases.ts';

const SIZE = { width: 320, height: 240 };
const BARE = { minimap: false, weapon: false };
const PLAIN = { ...BARE, plane: 0.66, focal: 240, equalAngles: false, fade: false };

/** For searches that go through every pass. They take seconds, even in a small frame. */
const slowTest = test.runIf(sweep(false, true));

async function setUp(seed, options = {}) {
  const made = await makeCase(seed, { ...SIZE, ...options });
  const scene = await createScene(made.data);
  const diff = async (more, screenshot = made.screenshot) => {
    const verdict = await compare(scene, screenshot, more);
    if (verdict.status !== 'same' && verdict.status !== 'changed' && verdict.status !== 'inconclusive')
      throw new Error(verdict.status);
    return { ...verdict, kinds: (verdict.faults ?? []).map(({ kind }) => kind), told: String(verdict.notes) };
  };
  return { ...made, scene, diff, guessed: { fit: true, view: { pose: made.guess } } };
}

test.each(sweep([7], [4, 5, 7, 9, 45]))(
  'a correct caster is found from a guess, and matches (seed %i)',
  async (seed) => {
    const { scene, diff, guessed, ...truth } = await setUp(seed, { style: BARE });
    // Seed 4 has a camera plane of 1 with the usual wall height, so its pixels have another shape than the scene's.
    const camera = seed === 4 ? { fov: truth.camera.fov } : {};
    const { status, fit, kinds, told } = await diff({ fit: true, view: { ...guessed.view, camera } });
    expect(await isFound(scene, truth, fit)).toBe(true);
    expect({ status, kinds }).toEqual({ status: 'same', kinds: [] });
    expect(told).toContain('it matches');
  },
);

slowTest(
  'with no guess it is found under overlays, the same each time, and matches once they are ignored',
  async () => {
    const { scene, diff, guessed, ...truth } = await setUp(3, { style: { minimap: true, weapon: true } });
    const verdict = await diff({ fit: true });
    expect(await isFound(scene, truth, verdict.fit)).toBe(true);
    expect(verdict).toMatchObject({ status: 'changed', kinds: [] });
    expect(await diff({ fit: true })).toEqual(verdict);
    const ignore = [...verdict.told.matchAll(/--ignore (\S+)/g)].map(([, numbers]) => {
      const [x, y, width, height] = numbers.split(',').map(Number);
      return { x, y, width, height };
    });
    expect(ignore).toHaveLength(2);
    expect((await diff({ ...guessed, ignore })).status).toBe('same');
  },
);

test('a JPEG matches, and so does a picture whose alpha is 0', async () => {
  const { diff, guessed, screenshot } = await setUp(18, { style: BARE });
  const jpeg = await sharp(screenshot.data, { raw: { ...SIZE, channels: 4 } })
    .jpeg({ quality: 85 })
    .toBuffer();
  const lossy = { ...SIZE, data: new Uint8Array(await sharp(jpeg).ensureAlpha().raw().toBuffer()) };
  expect(await diff(guessed, lossy)).toMatchObject({ status: 'same', kinds: [] });
  const clear = { ...SIZE, data: screenshot.data.map((level, at) => (at % 4 === 3 ? 0 : level)) };
  expect(await diff(guessed, clear)).toMatchObject({
    status: 'same',
    told: expect.stringContaining('alpha'),
  });
});

/** The true view, and a fit from a guess. A fit takes a second or two, so the quick form has one for only two bugs. */
function viewsFor(bug, known, guessed) {
  return sweep(['fisheye', 'corner-start'].includes(bug), true) ? [known, guessed] : [known];
}

test.each(Object.keys(BUGS))('%s is named, at the true pose and with a fit', async (bug) => {
  const { diff, guessed, pose } = await setUp(106, { bug, style: PLAIN });
  for (const options of viewsFor(bug, bug === 'corner-start' ? {} : { view: { pose } }, guessed)) {
    const { status, kinds, faults } = await diff(options);
    expect({ status, kinds }).toEqual({ status: 'changed', kinds: [bug] });
    expect(faults?.[0].share).toBeGreaterThan(0.85);
  }
});

// In the fisheye's cases a wider field of view, with no fault, looks almost the same.
test.each(
  [
    ['fisheye', 240, 5],
    ['', 240, 5],
    ['fisheye', 240, 3],
    ['fisheye', 320, 3],
    ['mirrored-textures', 240, 5],
    ['swapped-textures', 240, 5],
    ['corner-start', 240, 5],
    ['', 320, 3],
  ].slice(0, sweep(2, Infinity)),
)('a camera neither hides nor invents a bug: "%s", %i pixels wide (seed %i)', async (bug, width, seed) => {
  const height = (width * 3) / 4;
  const style = { ...PLAIN, focal: height };
  const { diff, guessed } = await setUp(seed, { bug, width, height, isCoarse: true, style });
  const { status, kinds, fit } = await diff(guessed);
  expect({ status, kinds }).toEqual(
    bug ? { status: 'changed', kinds: [bug] } : { status: 'same', kinds: [] },
  );
  expect(Math.abs(Number(fit?.verticalFov) - 53.13)).toBeLessThan(1);
});

slowTest('one wall is not taken for another with a swapped texture', async () => {
  const { diff } = await setUp(9, { width: 640, height: 480 });
  expect(await diff({ fit: true })).toMatchObject({ fit: { lens: 'angular' }, kinds: [] });
});

/** Changes the walls of a case's scene, to draw what a raycaster would that reads its textures wrongly. */
function withWalls(data, change) {
  const wall = Object.fromEntries(Object.entries(data.tiles[1].wall).map((entry) => change(...entry)));
  return { ...data, tiles: { ...data.tiles, 1: { wall } } };
}

const turning = (orientation) => (data) =>
  withWalls(data, (face, image) => [face, orient(image, orientation)]);

test.each([
  ['transposed-textures', turning({ swap: true })],
  ['flipped-textures', turning({ mirrorY: true })],
  ['floor-ceiling', (data) => ({ ...data, floor: data.ceiling, ceiling: data.floor })],
])('%s is named, with and without a fit', async (bug, plant) => {
  const { diff, guessed, data, pose } = await setUp(106, { style: PLAIN });
  const screenshot = render(await createScene(plant(data)), { pose });
  for (const options of viewsFor(bug, { view: { pose } }, guessed))
    expect(await diff(options, screenshot)).toMatchObject({ status: 'changed', kinds: [bug] });
});

test('it cannot tell when swapped textures could be behind a match, and a guess settles that', async () => {
  const { data } = await makeCase(106, SIZE);
  const room = {
    ...data,
    map: ['11111', '10001', '10001', '11111'],
    floor: 'gray',
    ceiling: 'navy',
    player: { x: 1.5, y: 1.5 },
  };
  const opposite = { north: 'south', south: 'north', east: 'west', west: 'east' };
  const view = { pose: { x: 2.2, y: 2.4, angle: 35 } };
  const screenshot = render(
    await createScene(withWalls(room, (face, image) => [opposite[face], image])),
    view,
  );
  const scene = await createScene(room);
  expect(await compare(scene, screenshot, { fit: true })).toMatchObject({
    status: 'inconclusive',
    doubts: [expect.stringMatching(/textures on other faces.*give a first guess/)],
  });
  expect(await compare(scene, screenshot, { fit: true, view })).toMatchObject({
    faults: [{ kind: 'swapped-textures' }],
  });
  expect(await compare(scene, render(scene, view), { fit: true, view })).toMatchObject({
    notes: [expect.stringContaining('it matches')],
  });
});

test('the first frame needs no guess, though another corner with swapped textures looks the same', async () => {
  const { data } = await makeCase(106, SIZE);
  const map = ['111111', '100001', '100001', '111111'];
  const scene = await createScene({
    ...data,
    map,
    floor: 'gray',
    ceiling: 'navy',
    player: { x: 1.5, y: 1.5 },
  });
  expect(await compare(scene, render(scene), { fit: true })).toMatchObject({ status: 'same' });
});

slowTest.each([12, -5])('a pitch of %i° is suggested, and then the screenshot matches', async (pitch) => {
  const scene = await createScene({ ...SQUARE, camera: SIZE });
  const pose = { x: 1.3, y: 2.2, angle: 340 };
  const screenshot = render(scene, { pose: { ...pose, pitch } });
  const verdict = await compare(scene, screenshot, { fit: true, view: { pose } });
  const suggested = Number(/--pitch ([-\d.]+)/.exec(JSON.stringify(verdict))?.[1]);
  expect(suggested).toBeCloseTo(pitch, 0);
  const view = { pose: { ...pose, pitch: suggested } };
  expect((await compare(scene, screenshot, { fit: true, view })).status).toBe('same');
});

test('two bugs at once are both named', async () => {
  const { diff, guessed, pose, screenshot } = await setUp(106, { bug: 'fisheye', style: PLAIN });
  const data = screenshot.data.map((_, at, all) => all[at % 2 === 0 ? at ^ 2 : at]);
  expect((await diff(sweep({ view: { pose } }, guessed), { ...SIZE, data })).kinds.sort()).toEqual([
    'fisheye',
    'red-blue',
  ]);
});

test('without a fit, a correct caster is accused of nothing, from the right pose or a wrong one', async () => {
  for (const seed of sweep([6], [6, 7, 8, 10])) {
    const { diff, pose } = await setUp(seed, { style: PLAIN });
    expect(await diff({ view: { pose } })).toMatchObject({
      kinds: [],
      told: expect.stringContaining('it matches'),
    });
    for (const turn of [0.6, 5, 180]) {
      const { kinds, told } = await diff({ view: { pose: { ...pose, angle: pose.angle + turn } } });
      expect(kinds).toEqual([]);
      expect(told).not.toContain('it matches');
    }
  }
});

const SQUARE = {
  map: ['#####', '#...#', '#...#', '#...#', '#####'],
  tiles: { '#': { wall: 'bricks' }, '.': {} },
  floor: 'gray',
  ceiling: 'navy',
  sideShade: 1,
  player: { x: 1.5, y: 1.5 },
  camera: { width: 160, height: 120 },
};

test('it says when several poses fit', async () => {
  const scene = await createScene(SQUARE);
  const several = await compare(scene, render(scene, { pose: { x: 1.7, y: 2.2, angle: 340 } }), {
    fit: true,
  });
  expect(several).toMatchObject({ status: 'same', equalFits: { length: 3 } });
});

slowTest('it says when no pose fits', async () => {
  const scene = await createScene(SQUARE);
  const other = (await makeCase(7, { width: 160, height: 120 })).screenshot;
  expect(await compare(scene, other, { fit: true })).toMatchObject({
    status: 'changed',
    fit: null,
    notes: expect.arrayContaining([expect.stringContaining('no pose fits')]),
  });
});

test('a fit does not excuse a missing sprite or a floor of another shade', async () => {
  const view = { pose: { x: 1.3, y: 2.2, angle: 340 } };
  const screenshot = render(await createScene(SQUARE), view);
  for (const [change, note] of [
    [{ sprites: [{ texture: 'barrel', x: 3.2, y: 2.8, height: 0.3 }] }, 'no common bug explains it'],
    [{ floor: '#a0a0a0' }, 'the walls match, but the floor does not'],
  ] as const) {
    const verdict = await compare(await createScene({ ...SQUARE, ...change } as SceneInput), screenshot, {
      fit: true,
      view,
    });
    expect(verdict).toMatchObject({ status: 'changed', fit: { x: expect.closeTo(1.3, 1) } });
    expect(verdict).not.toHaveProperty('faults');
    expect(JSON.stringify(verdict)).toContain(note);
  }
});

test('a few faces are named, though all else differs a little', async () => {
  const { diff, pose } = await setUp(7, { style: { ...PLAIN, faceShades: { north: 0.5, south: 0.5 } } });
  const { difference } = await diff({ view: { pose } });
  expect(difference?.changes?.[0].what).toMatch(/^south faces of walls/);
});

test('bad options are refused', async () => {
  const frame = render(await createScene(SQUARE));
  const ignoring = (x, width) => compare(frame, frame, { ignore: [{ x, y: 0, width, height: 120 }] });
  await expectRefusal(compare(frame, frame, { fit: true }), worded('needless-option', 'scene', 'image'));
  await expectRefusal(ignoring(0, 0), fault('bad-value', 'ignore[0].width'));
  await expectRefusal(ignoring(160, 5), worded('out-of-range', '160×120'));
  await expectRefusal(ignoring(0, 160), worded('nothing-to-compare'));
});
