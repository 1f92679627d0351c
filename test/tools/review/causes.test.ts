// What `test` names as the cause of a failure, over seeded edits whose causes are known.

import { expect, test } from 'vitest';
import { checkGolden, drawGolden } from '../../../src/compare/golden-files.ts';
import { createScene } from '../../../src/loading/load.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { GOLDEN_RECORDS } from '../../../src/tools/review/golden-record.ts';
import { sandbox } from '../../cli/sandbox.ts';
import { Dice, seeds } from '../../reference/dice.ts';
import { sweep } from '../../sweep.ts';
import { cutout } from './levels.ts';

const STAMP = { role: 'golden', scene: '../level.json' };
const FILES = { 'cutout.png': cutout(), 'darker.png': cutout({ red: 90 }) };

/** A hall with a door, and a closet behind its west wall that the camera cannot see. */
function hall(dice, filter) {
  const lighting = dice.pick([{}, { sun: {} }, { lights: [{ x: 6.5, y: 3.5, color: 'orange' }] }]);
  return {
    map: [
      '############',
      '#.#......#.#',
      '#.#...o..#.#',
      '#.#......D.#',
      '#.#..s...#.#',
      '#.#......#.#',
      '############',
    ],
    textures: {
      brick: { pattern: 'bricks' },
      ground: { pattern: 'flagstones', colors: ['#707070'] },
      leaf: { pattern: 'gate' },
      pot: { pattern: 'urn' },
      flag: { file: 'cutout.png' },
      fire: { frames: ['red', 'gold', 'blue'], rate: 1.5 },
      spare: { pattern: 'metal' },
    },
    tiles: {
      '#': { wall: 'brick' },
      o: { wall: 'fire', height: 0.4 },
      s: { floor: 'marble', height: 0.1 },
      D: {
        panel: {
          texture: 'leaf',
          open: [
            { time: 0, open: 0 },
            { time: 3, open: 1 },
          ],
        },
      },
      x: { wall: 'spare' },
    },
    floor: 'ground',
    ...(dice.chance(0.5) && !lighting.sun ? { ceiling: 'planks' } : { sky: 'cutout.png' }),
    sprites: [
      { texture: 'pot', x: 5.5, y: 4.5, height: 0.5, shadow: true },
      {
        texture: 'flag',
        height: 0.4,
        keys: [
          { time: 0, x: 6.5, y: 3.2 },
          { time: 2, x: 7.5 },
        ],
      },
      { texture: 'spare', x: 1.5, y: 1.5 },
    ],
    ...lighting,
    ...(dice.chance(0.3) && { fog: { color: 'gray', end: 14 } }),
    player: { x: 3.5, y: 3.5, angle: dice.between(-8, 8) },
    camera: { width: 96, height: 60, fov: 75, filter },
    shots: { view: { time: 1 } },
  };
}

const colour = (dice) => `#${dice.whole(0x101010, 0xf0f0f0).toString(16)}`;
const paint = (level, i, j, symbol) => level.map.splice(j, 1, [...level.map[j]].with(i, symbol).join(''));
const set = Object.assign;

/** Each edit, after the words that are right for it. */
const EDITS = [
  [/^texture ground: its pixels/, ({ textures }, dice) => set(textures.ground, { colors: [colour(dice)] })],
  [/^texture brick: its pixels/, ({ textures }, dice) => set(textures.brick, { seed: dice.whole(1, 99) })],
  [
    /^texture brick: placing.size/,
    ({ textures }, dice) => set(textures.brick, { size: dice.between(1.2, 3) }),
  ],
  [
    /^texture leaf: its pixels/,
    ({ textures }, dice) => set(textures.leaf, { pattern: dice.pick(['grate', 'arch']) }),
  ],
  [
    /^texture pot: /,
    ({ textures }, dice) => set(textures.pot, { pattern: dice.pick(['barrel', 'tree', 'column']) }),
  ],
  [/^texture flag: its pixels/, ({ textures }) => set(textures.flag, { file: 'darker.png' })],
  [
    /^texture fire: animation.rate/,
    ({ textures }, dice) => set(textures.fire, { rate: dice.pick([0.5, 2.5]) }),
  ],
  [/^texture fire: its pixels/, ({ textures }, dice) => textures.fire.frames.splice(1, 1, colour(dice))],
  [
    /^tile "#": wall brick → /,
    ({ tiles }, dice) => set(tiles['#'], { wall: dice.pick(['stone', 'ground']) }),
  ],
  [/^tile "s": floor marble → /, ({ tiles }, dice) => set(tiles.s, { floor: colour(dice) })],
  [/^tile "s": height 0.1 → /, ({ tiles }, dice) => set(tiles.s, { height: dice.between(0.15, 0.3) })],
  [/^tile "\.": height 0 → /, ({ tiles }, dice) => set(tiles, { '.': { height: dice.between(0.1, 0.2) } })],
  [/^tile "D": panel.offset/, ({ tiles }, dice) => set(tiles.D.panel, { offset: dice.between(0, 0.2) })],
  [/: floor ground → /, (level, dice) => set(level, { floor: dice.pick(['grass', 'brick']) })],
  [/^cell \(8, \d\): "\." .* → "#"/, (level, dice) => paint(level, 8, dice.whole(1, 5), '#')],
  [/^cell \(6, 2\): "o" .* → "\."/, (level) => paint(level, 6, 2, '.')],
  [
    /^door "D": panel.open\[1\].time/,
    ({ tiles }, dice) => set(tiles.D.panel.open[1], { time: dice.between(1, 2) }),
  ],
  [/^sprite pot moved/, ({ sprites }, dice) => set(sprites[0], { x: dice.between(6, 8) })],
  [/^sprite pot at .* removed/, ({ sprites }) => sprites.shift()],
  [/^sprite pot at .*: height/, ({ sprites }, dice) => set(sprites[0], { height: dice.between(0.6, 0.8) })],
  [
    /^sprite tree at .* added/,
    ({ sprites }, dice) => sprites.push({ texture: 'tree', x: 8.5, y: dice.between(2, 5) }),
  ],
  [
    /^sprite flag at .*: keys\[1\]/,
    ({ sprites }, dice) => set(sprites.find(({ keys }) => keys).keys[1], { y: dice.between(3.6, 4) }),
  ],
  [/^light at .*: color/, ({ lights }, dice) => lights && set(lights[0], { color: colour(dice) })],
  [/^light \S+ moved/, ({ lights }, dice) => lights && set(lights[0], { y: dice.between(4, 5) })],
  [/^light \S+ at .* added/, ({ lights }, dice) => lights?.push({ x: 4.5, y: dice.between(2, 5) })],
  [/^sun.angle/, ({ sun }, dice) => sun && set(sun, { angle: dice.whole(150, 300) })],
  [/^sun.intensity/, ({ sun }, dice) => sun && set(sun, { intensity: dice.between(1, 2) })],
  [/^fog/, (level, dice) => set(level, { fog: { color: 'gray', end: dice.between(8, 12) } })],
  [/: ambient /, (level, dice) => set(level, { ambient: dice.between(0.6, 0.9) })],
  [/^sideShade/, (level, dice) => set(level, { sideShade: dice.between(0.3, 0.6) })],
  [/^wallHeight/, (level, dice) => set(level, { wallHeight: dice.between(1.2, 2) })],
  [/^sky/, (level) => level.sky && set(level, { sky: 'darker.png' })],
  [/^player: angle/, ({ player }, dice) => set(player, { angle: player.angle + dice.between(0.1, 9) })],
  [/^player: x/, ({ player }, dice) => set(player, { x: dice.between(3.6, 4) })],
  [/^camera: fov/, ({ camera }, dice) => set(camera, { fov: dice.between(60, 74) })],
  [/^camera: samples/, ({ camera }) => set(camera, { samples: 2 })],
  [/^time: 1 → /, ({ shots }, dice) => set(shots.view, { time: dice.between(1.5, 3) })],
];

/** Edits that leave the view's pixels as they are. */
const UNSEEN = [
  (level) => paint(level, 1, 5, 'x'),
  ({ sprites }) => set(sprites[2], { y: 3.5 }),
  ({ textures }) => set(textures.spare, { seed: 7 }),
  ({ sprites }) => sprites.push({ texture: 'pot', x: 1.5, y: 4.5 }),
  ({ lights }) => lights?.push({ x: 1.5, y: 2.5, color: 'blue' }),
  ({ tiles }) => set(tiles.s, { class: 'step' }),
  // The frame that is not on show, and the face of the walls that looks away from the camera.
  ({ textures }) => textures.fire.frames.splice(0, 1, 'green'),
  ({ tiles }) => set(tiles.o, { wall: { north: 'fire', east: 'red', south: 'fire', west: 'fire' } }),
];

/** Writes a level's golden. The result checks a level against it. */
async function goldenOf(level, box = sandbox(FILES)) {
  const viewOf = async (data) => {
    const scene = await createScene(data, { folder: box.path('.') });
    return [scene, resolveState(scene, { shot: data.shots && 'view' })];
  };
  box.write('golden.png', drawGolden(...(await viewOf(level)), STAMP, GOLDEN_RECORDS));
  return async (edited) => {
    const { status, difference } = (
      await checkGolden(box.path('golden.png'), ...(await viewOf(edited)), GOLDEN_RECORDS)
    ).verdict;
    const groups = difference?.changes ?? [];
    expect(groups.reduce((sum, { pixels }) => sum + pixels, 0)).toBe(difference?.pixels ?? 0);
    const [causes, places] = [true, false].map((isCause) =>
      groups.filter(({ kind }) => Boolean(kind) === isCause).map(({ what }) => what),
    );
    return { status, causes, places };
  };
}

/** Makes many failures, half under each filter. `edit` returns the words that are right for what it did. */
async function tally(series, edit) {
  const box = sandbox(FILES);
  const [wrong, unnamed] = [[], []];
  const wanted = seeds(sweep(EDITS.length, 200)).length;
  let failures = 0;
  for (let seed = 0; failures < wanted; seed++) {
    const dice = new Dice(series, seed);
    const level = hall(dice, failures % 2 ? 'smooth' : 'nearest');
    const check = await goldenOf(level, box);
    const rights = await edit(level, dice, seed, check);
    const { status, causes } = await check(level);
    if (status === 'same') continue;
    failures++;
    wrong.push(
      ...causes
        .filter((what) => !rights.some((right) => right.test(what)))
        .map((what) => `${rights}: ${what}`),
    );
    if (causes.length === 0) unnamed.push(String(rights));
  }
  return { wrong, named: 1 - unnamed.length / failures };
}

function applied([right, edit], level, dice) {
  edit(level, dice);
  return right;
}

test('no edit is blamed on the wrong cause, and at least nine in ten are named', async () => {
  const { wrong, named } = await tally(0, (level, dice, seed) => [
    applied(EDITS[seed % EDITS.length], level, dice),
  ]);
  expect(wrong).toEqual([]);
  expect(named).toBeGreaterThanOrEqual(0.9);
});

test('nor is an earlier edit blamed, which the golden passed', async () => {
  const { wrong, named } = await tally(1, async (level, dice, seed, check) => {
    dice.pick(UNSEEN)(level);
    expect((await check(level)).status).toBe('same');
    const right = applied(EDITS[seed % EDITS.length], level, dice);
    // Two edits of one texture are one change, whose words cover both.
    return [/fire/.test(right.source) ? /^texture fire: / : right];
  });
  expect(wrong).toEqual([]);
  expect(named).toBeGreaterThanOrEqual(0.9);
});

test('several edits at once are each named', async () => {
  const dice = new Dice(2);
  const level = { ...hall(dice, 'smooth'), sun: undefined, lights: [{ x: 6.5, y: 3.5 }] };
  const check = await goldenOf(level);
  const rights = [/ground: its/, /leaf: its/, /pot at .* removed/, /cell \(6, 2/, /light at/].map((words) =>
    applied(
      EDITS.find(([right]) => right.source.includes(words.source)),
      level,
      dice,
    ),
  );
  const { causes } = await check(level);
  expect(rights.map((right) => causes.filter((what) => right.test(what)).length)).toEqual([1, 1, 1, 1, 1]);
  expect(causes).toHaveLength(5);
});

const PLAIN = {
  map: ['#######', '#.....#', '#.....#', '#.....#', '#######'],
  tiles: { '#': { wall: 'gray' } },
  floor: 'green',
  player: { x: 1.5, y: 2.5 },
  camera: { width: 64, height: 40 },
};
const FLAG = { texture: 'cutout.png', x: 2.5, y: 3.4, z: -0.6, height: 1.2 };

test.each([
  ['a filter that has only colours to filter', {}, { camera: { ...PLAIN.camera, filter: 'smooth' } }],
  [
    'a colour that became a checker of that colour',
    {},
    { floor: { pattern: 'checker', colors: ['green', 'green'] } },
  ],
  ['a sprite of which only a clear corner was in view', { sprites: [FLAG] }, { sprites: [] }],
  [
    'a sprite that was moved in front of a wall of its own colour',
    ...[2.3, 2.7].map((y) => ({
      sideShade: 1,
      sprites: [{ texture: 'gray', x: 5.5, y, z: 0.3, height: 0.3 }],
    })),
  ],
])('%s is not blamed for a later fog', async (_, before, after) => {
  const check = await goldenOf({ ...PLAIN, ...before });
  expect((await check({ ...PLAIN, ...after })).status).toBe('same');
  expect((await check({ ...PLAIN, ...after, fog: { end: 9 } })).causes).toEqual([
    expect.stringMatching(/^fog/),
  ]);
});

test('an earlier edit is not blamed even where a later one brings it to light', async () => {
  const glowing = (glow) => ({ ...PLAIN, floor: { pattern: 'stone', glow } });
  const check = await goldenOf(glowing(true));
  expect((await check(glowing(false))).status).toBe('same');
  expect((await check({ ...glowing(false), ambient: 0.5 })).causes).toEqual([
    expect.stringMatching(/: ambient 1 → 0.5$/),
  ]);
});

test('a camera is blamed for its move, even if a wall now stands where it was', async () => {
  const check = await goldenOf(PLAIN);
  const { causes } = await check({ ...PLAIN, map: PLAIN.map.with(2, '##....#'), player: { x: 3.5, y: 1.5 } });
  expect(causes[0]).toBe('player: x 1.5 → 3.5, y 2.5 → 1.5');
});

test('a shadow is blamed on the wall that casts it from out of view', async () => {
  const level = { ...PLAIN, tiles: { ...PLAIN.tiles, T: { wall: 'gray', height: 4 } }, sun: { angle: 180 } };
  const check = await goldenOf(level);
  const { causes } = await check({ ...level, map: level.map.with(2, 'T.....#') });
  expect(causes).toEqual([expect.stringMatching(/^cell \(0, 2\)/)]);
});

test('a large level has a small record, and what lies beyond that is not blamed on anything', async () => {
  const box = sandbox(FILES);
  const tower = { texture: 'red', x: 200, y: 150, height: 40 };
  const level = {
    map: Array(300).fill('.t'.repeat(150)),
    tiles: { t: { sprite: { texture: 'urn', height: 0.1 } } },
    textures: { heavens: { frames: ['blue', 'gold'] } },
    floor: 'grass',
    sky: 'heavens',
    sprites: [tower],
    player: { x: 100.5, y: 150.5 },
    camera: PLAIN.camera,
  };
  const check = await goldenOf(level, box);
  expect(box.read('golden.png').length).toBeLessThan(40_000);
  expect((await check({ ...level, floor: 'stone' })).causes).toEqual([
    expect.stringMatching(/floor grass → stone$/),
  ]);
  expect((await check({ ...level, floor: 'stone', sprites: [] })).places).toContain(
    'not traced to an edit: sky, texture heavens',
  );
  // The sky was edited too, but only in a frame that is not on show.
  expect(
    await check({ ...level, textures: { heavens: { frames: ['blue', 'red'] } }, sprites: [] }),
  ).toMatchObject({
    causes: [],
    places: expect.arrayContaining(['sky, texture heavens']),
  });
});
