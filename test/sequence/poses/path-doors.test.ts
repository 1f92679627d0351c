import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createScene } from '../../../src/loading/load.ts';
import { namedDoors } from '../../../src/scene/view/doors.ts';
import { pathStateAt } from '../../../src/scene/view/path-tracks.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { followPath } from '../../../src/sequence/poses/path.ts';
import { panelWarnings } from '../../../src/sequence/poses/path-panels.ts';
import { sweep } from '../../sweep.ts';
import { viewsOf } from './helpers.ts';

const GATE = { texture: 'gate', along: 'y' };
/** At a tile a second, from x 0.5 to the east, so that x 4.5 is reached after 4 seconds. */
const eastwards = (y = 1.5, z = undefined) => [
  { time: 0, x: 0.5, y, z },
  { time: 8, x: 8.5 },
];

/** `column` is the cells at x 4, from north to south. */
async function follow({ column = '#D#', panel = {}, tile = {}, keys = eastwards(), ...path } = {}) {
  const scene = await createScene({
    map: [...column].map((symbol) => `....${symbol}....`),
    tiles: { D: { panel: { ...GATE, ...panel }, ...tile }, E: { panel: { ...GATE, offset: 0.9 } } },
    player: { x: 0.5, y: 1.5 },
    path: { keys, ...path },
  });
  const source = followPath(scene, resolveState(scene), { fps: 50 });
  const doorsAt = (seconds) => namedDoors(scene.grid, pathStateAt(source, seconds).doors ?? new Map());
  return { source, doorsAt, warnings: panelWarnings(scene).map(({ cause }) => cause) };
}

test('a door opens ahead of the camera and closes behind it, at the distances of a walk', async () => {
  const { doorsAt, warnings } = await follow();
  const openings = [0, 1.3, 2.15, 3, 4, 5, 5.85, 6.7].map((seconds) => doorsAt(seconds)['4,1']);
  const half = expect.closeTo(0.5);
  expect(openings).toEqual([undefined, undefined, half, 1, 1, 1, half, undefined]);
  expect(warnings).toEqual([]);
});

test('a door near the start is shut until the camera moves, unless the camera starts in it', async () => {
  const from = (x) => follow({ keys: [{ time: 0, x }, { time: 1 }, { time: 2, x: x + 1 }] });
  const { doorsAt } = await from(3.5);
  expect([0, 1, 1.6].map(doorsAt)).toEqual([{}, {}, { '4,1': 1 }]);
  expect((await from(4.5)).doorsAt(0)).toEqual({ '4,1': 1 });
});

test('a door is never less open than its tile says, and is not listed until it is more', async () => {
  const { doorsAt } = await follow({ panel: { open: 0.6 } });
  expect([2.15, 4].map(doorsAt)).toEqual([{}, { '4,1': 1 }]);
});

test.each([
  ['either leaf of a gate', '#DD#', 1.5, ['4,1', '4,2']],
  ['the line between two leaves', '#DD#', 2, ['4,1', '4,2']],
  ['a gate of four', 'DDDD', 0.5, ['4,0', '4,1', '4,2', '4,3']],
  ['a wall of doors', 'DDDDD', 1.5, ['4,1']],
  ['a wall of doors, near a seam', 'DDDDD', 1.9, ['4,1', '4,2']],
  ['one of two doors with a post between them', 'D#D', 0.5, ['4,0']],
  ['a door beside one in another plane', '#DE#', 1.5, ['4,1']],
  ['the opening beside a door', '#D.#', 2.5, []],
])('through %s', async (_, column, y, opened) => {
  const { doorsAt, warnings } = await follow({ column, keys: eastwards(y) });
  expect(doorsAt(4)).toEqual(Object.fromEntries(opened.map((cell) => [cell, 1])));
  expect(warnings).toEqual([]);
});

const keyed = (time) => ({
  open: [
    { time, open: 0 },
    { time: time + 1, open: 1 },
  ],
});

test.each([
  ['a window', { panel: { texture: 'window' } }, true],
  ['a grate', { panel: { texture: 'grate' } }, true],
  ['a solid panel that is no door', { panel: { door: false } }, true],
  ['a solid panel above a sill', { tile: { wall: 'red', height: 0.6 }, keys: eastwards(1.5, 0.8) }, true],
  ['a door that opens too late', { panel: keyed(4) }, true],
  ['a grate that opens too late', { panel: { texture: 'grate', ...keyed(4) } }, true],
  ["an archway's post", { panel: { texture: 'arch' }, keys: eastwards(1.02) }, true],
  ['a door that opens in time', { panel: keyed(2) }, false],
  ['the gap beside a panel', { panel: { door: false, open: 0.8 } }, false],
  ['an archway', { panel: { texture: 'arch' } }, false],
  ['the air above a door', { keys: eastwards(1.5, 1.5) }, false],
  ['the air above a fence', { panel: { texture: 'fence' }, keys: eastwards(1.5, 0.98) }, false],
])('a path through %s opens nothing', async (_, level, isTold) => {
  const { doorsAt, warnings } = await follow(level);
  expect(doorsAt(4)).toEqual({});
  const warning = expect.stringMatching(/\(4, 1\).* at 4 s, between path.keys\[0\] and path.keys\[1\]/);
  expect(warnings).toEqual(isTold ? [warning] : []);
});

test('a grate is told of wherever the camera meets it, and opens with door: true', async () => {
  for (let y = 1.2; y < 1.8; y += 0.03)
    expect((await follow({ panel: { texture: 'grate' }, keys: eastwards(y) })).warnings).toHaveLength(1);
  expect((await follow({ panel: { texture: 'grate', door: true } })).doorsAt(4)).toEqual({ '4,1': 1 });
});

test('the doors of a loop end as they began', async () => {
  const keys = [
    { time: 0, x: 2.5 },
    { time: 6, x: 8.5 },
  ];
  const { doorsAt } = await follow({ keys, loop: true });
  expect(doorsAt(0)['4,1']).toBeCloseTo(0.352);
  expect(doorsAt(12)['4,1']).toBeCloseTo(0.352);
});

test('a cut over a door neither opens it nor is told of, and leaves no door open', async () => {
  const over = [
    { time: 0, x: 3.5 },
    { time: 1, x: 5.5, cut: true },
    { time: 2, x: 6.5 },
  ];
  expect(viewsOf((await follow({ keys: over })).source).filter(({ doors }) => doors)).toEqual([]);
  expect((await follow({ keys: over, panel: { door: false } })).warnings).toEqual([]);
  const { doorsAt } = await follow({ keys: [{ time: 0 }, { time: 1, x: 5 }, { time: 2, cut: true }] });
  expect([1.9, 2].map(doorsAt)).toEqual([{ '4,1': 1 }, {}]);
});

test('on any path, a door is wide open whenever the camera passes it', async () => {
  const within = (max) => fc.integer({ min: 1, max: max * 8 - 1 }).map((eighths) => eighths / 8);
  const places = fc.array(fc.record({ x: within(9), y: within(7) }), { minLength: 2, maxLength: 5 });
  let passes = 0;
  const property = fc.asyncProperty(places, fc.boolean(), fc.boolean(), async (list, smooth, loop) => {
    const keys = list.map((place, index) => ({ time: 4 * index, z: 0.5, ...place }));
    const { source, warnings } = await follow({ column: 'DDDDDDD', keys, smooth, loop });
    const views = viewsOf(source);
    for (const [index, { pose, doors }] of views.slice(1).entries()) {
      const before = views[index].pose;
      if ((before.x - 4.5) * (pose.x - 4.5) >= 0 || pose.y < 0.1 || pose.y > 6.9) continue;
      passes++;
      expect(doors.get(Math.floor(pose.y) * 9 + 4)).toBe(1);
    }
    expect(warnings).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: sweep(40, 1000) });
  expect(passes).toBeGreaterThan(10);
});
