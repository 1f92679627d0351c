import { readFileSync } from 'node:fs';
import { compare, createScene, render } from 'gridcast';
import { expect, test } from 'vitest';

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

test.each([false, true])('one cause is one line (from pixels: %s)', async (fromPixels) => {
  const after = (edit) => changesAfter(edit, { fromPixels });
  expect(await after(withRow('#...#...#'))).toEqual(['wall (4, 3), west face, texture brick']);
  expect(await after({ textures: { brick: { pattern: 'bricks', seed: 5 } } })).toEqual([
    expect.stringMatching(/^texture brick, on \d+ surfaces$/),
  ]);
  expect(await after({ player: { x: 1.5, y: 3.5, angle: 3 } })).toEqual(['the whole frame']);
  expect(await after({ fog: { end: 9 } })).toEqual(['the whole frame']);
});

test('a wall that is gone is named where both sides are scenes', async () => {
  const gone = withRow('#.......#');
  expect(await changesAfter(gone)).toEqual(['formerly wall (4, 3), west face, texture metal']);
  expect((await changesAfter(gone, { fromPixels: true })).length).toBeLessThanOrEqual(8);
});

test('a bad allowance is refused', async () => {
  const frame = render(await createScene(HALL));
  await expect(compare(frame, frame, { maxPixels: -1 })).rejects.toThrow('maxPixels cannot be -1');
});

test('the vitest example in the docs is the test that guards the snapshots', () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
  expect(read('../../docs/comparing.md')).toContain(read('../snapshots.test.ts'));
});
