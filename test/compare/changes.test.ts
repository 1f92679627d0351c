import { compare, createScene, render } from 'gridcast';
import { expect, test } from 'vitest';
import { expectRefusal, worded } from '../faults.ts';

const HALL = {
  map: ['#########', '#.......#', '#.......#', '#...o...#', '#.......#', '#.......#', '#########'],
  tiles: { '#': { wall: 'brick' }, o: { wall: 'metal' } },
  textures: { brick: 'bricks' },
  floor: 'stone',
  ceiling: 'gray',
  player: { x: 1.5, y: 3.5 },
};
const withRow = (row) => ({ map: HALL.map.with(3, row) });

async function changesAfter(edit, { fromPixels = false } = {}) {
  const before = await createScene(HALL);
  const { difference } = await compare(
    fromPixels ? render(before) : before,
    await createScene({ ...HALL, ...edit }),
  );
  expect(difference.changes.reduce((sum, { pixels }) => sum + pixels, 0)).toBe(difference.pixels);
  return difference.changes.map(({ what }) => what);
}

const EDITS = [
  withRow('#...#...#'),
  { textures: { brick: { pattern: 'bricks', seed: 5 } } },
  { player: { x: 1.5, y: 3.5, angle: 3 } },
  { fog: { end: 9 } },
];

test('against an image, each line says where pixels differ, and none why', async () => {
  const [pillar, bricks, turn, fog] = await Promise.all(
    EDITS.map((edit) => changesAfter(edit, { fromPixels: true })),
  );
  const places = (lines) => lines.map((line) => line.replace(/, on \d+ surfaces$/, '')).sort();
  const walls = ['north', 'south', 'west'].map((face) => `${face} faces of walls with texture brick`);
  const others = ['floors with texture stone', 'wall (4, 3), west face, texture metal'];
  expect(pillar).toEqual(['wall (4, 3), west face, texture brick']);
  expect(places(bricks)).toEqual(walls);
  expect(places(turn)).toEqual(expect.arrayContaining(others));
  expect(places(fog)).toEqual(['ceilings with texture gray', ...others, ...walls].sort());
});

test('between two scenes, the line is the change itself', async () => {
  expect(await Promise.all(EDITS.map((edit) => changesAfter(edit)))).toEqual([
    ['cell (4, 3): "o" (wall metal) → "#" (wall brick)'],
    ['texture brick: its pixels differ'],
    ['player: angle 0 → 3'],
    ['fog none → { start: 0, end: 9, color: #000000 }'],
  ]);
});

test('a wall that is gone is named where both sides are scenes', async () => {
  const gone = withRow('#.......#');
  expect(await changesAfter(gone)).toEqual(['cell (4, 3): "o" (wall metal) → "." (floor stone)']);
  expect((await changesAfter(gone, { fromPixels: true })).length).toBeLessThanOrEqual(8);
});

test('wall faces of one direction come first when they differ far more than the rest', async () => {
  const open = { ...HALL, ...withRow('#.......#'), player: { x: 4.5, y: 3.5 } };
  const scene = await createScene(open);
  const darker = render(await createScene({ ...open, sideShade: 0.3 }));
  // A sprinkling of wrong pixels touches every other surface too.
  for (let at = 0; at < darker.data.length; at += 4 * 37) darker.data[at] ^= 64;
  const { difference } = await compare(scene, darker);
  expect(difference.changes[0].what).toMatch(/^west faces of walls with texture brick, on \d+ surfaces$/);
});

test('pixels are grouped by surface if a mix of the two scenes would exceed a limit', async () => {
  // Each scene has 6,000 sprites with shadows, inside a wall. Both sets together are past the limit of 10,000.
  const crowd = (texture, y) => ({
    sprites: Array(6000).fill({ texture, x: 0.5, y, height: 0.1, shadow: true }),
  });
  const small = { ...HALL, camera: { width: 32, height: 20 } };
  const before = await createScene({ ...small, ...crowd('red', 0.5) });
  const after = await createScene({ ...small, ...crowd('blue', 6.5), ...withRow('#...#...#') });
  const { difference } = await compare(before, after, { view: { pose: HALL.player } });
  expect(difference.changes.map(({ what }) => what)).toEqual(['wall (4, 3), west face, texture brick']);
});

test('a bad allowance is refused', async () => {
  const frame = render(await createScene(HALL));
  await expectRefusal(compare(frame, frame, { maxPixels: -1 }), worded('bad-value', 'maxPixels', -1));
});

test.each([
  [['#.......#', '#....o..#'], ['#.......#', '#...o...#'], '"o" (wall metal) moved from (5, 3) to (4, 3)'],
  [
    ['#.......#', '#..ooo..#'],
    ['#..ooo..#', '#.......#'],
    '"o" (wall metal), in 3 cells, moved from (3, 3) to (3, 2)',
  ],
  [['#..o....#', '#..o....#'], ['#...oo..#', '#.......#'], expect.stringMatching(/^4 cells from/)],
  [['#.......#', '#....o..#'], ['#.......#', '#...#...#'], expect.stringMatching(/^2 cells from/)],
])('a wall has moved only if it kept its tile and its shape: %j → %j', async (before, after, what) => {
  const [old, fresh] = await Promise.all(
    [before, after].map((rows) => createScene({ ...HALL, map: HALL.map.toSpliced(2, 2, ...rows) })),
  );
  expect((await compare(old, fresh)).changes.map((change) => change.what)).toEqual([what]);
});
