import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createScene } from '../../../src/loading/load.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { planRandomPoses } from '../../../src/sequence/poses/random.ts';
import { refuseBadPoses, stateAt } from '../../../src/sequence/poses/source.ts';
import { planWalk } from '../../../src/sequence/poses/walk/walk.ts';
import { expectFaults, expectRefusal, fault, thrownBy, worded } from '../../faults.ts';
import { clearance, greatest, indicesOf, level, posesOf, sharpestTurn, TILES, viewsOf } from './helpers.ts';

function walk(scene, x, y) {
  const source = planWalk(scene, resolveState(scene), [{ x, y }], 2, { fps: 30 });
  refuseBadPoses(scene, source, indicesOf(source));
  return source;
}

const corridor = async (row, player = {}) => walk(await level([row], player), row.length + 0.5, 1.5);

test.each(['.aba.', '.l.', '.D.', '.A.', '.P.', '.K.', '.RR.', '.d.', '.I.'])(
  'walks along %s',
  async (row) => {
    const poses = posesOf(await corridor(row));
    expect(poses[0]).toEqual({ x: 1.5, y: 1.5, z: 0.5, angle: 0, pitch: 0 });
    expect(poses.at(-1)).toMatchObject({ x: row.length + 0.5, y: 1.5, z: 0.5 });
    expect(greatest(poses, (a, b) => Math.abs(a.z - b.z))).toBeLessThan(0.021);
  },
);

test.each(['.b.', '.L.', '.al.', '.F.', '.G.', '.W.', '.S.', '.E.', '.#.'])(
  'finds no way along %s',
  async (row) => {
    await expectRefusal(corridor(row), fault('no-route', /\d\.5,1\.5.*nearest.* [12]\.5,1\.5/));
  },
);

test('says what is wrong with a goal or a start', async () => {
  const scene = await level(['.FL.']);
  expectFaults(
    thrownBy(() => walk(scene, 0.5, 0.5)),
    worded('no-route', '(0, 0)', '"#"', 'wall'),
  );
  expectFaults(
    thrownBy(() => walk(scene, 9, 1)),
    worded('no-route', '6×3'),
  );
  expectFaults(
    thrownBy(() => walk(scene, 2.5, 1.5)),
    worded('no-route', 'door'),
  );
  expectFaults(
    thrownBy(() => walk(scene, 3.5, 1.5)),
    worded('no-route', 'ceiling'),
  );
  expectFaults(
    thrownBy(() => walk(scene, 1.5, 1.5)),
    worded('no-route', 'already'),
  );
  await expectRefusal(corridor('...', { z: 5 }), fault('no-open-cell', 'z 5'));
});

test("a player in a fence's cell leaves it on the near side only", async () => {
  await expectRefusal(corridor('.F.', { x: 2.3 }), worded('no-route'));
  expect(posesOf(await corridor('.F.', { x: 2.7 })).at(-1).x).toBe(3.5);
});

test('each door is fully open before it is reached, and an archway stays put', async () => {
  const views = viewsOf(await corridor('.D..A..D.'));
  expect(views[0].doors.get(13)).toBe(0);
  for (const column of [2, 8]) {
    const near = views.filter(({ pose }) => Math.abs(pose.x - column - 0.5) < 0.9);
    expect(new Set(near.map(({ doors }) => doors.get(11 + column)))).toEqual(new Set([1]));
  }
  expect(views.some(({ doors }) => doors?.has(16))).toBe(false);
});

test.each([
  ['up', '#...#', '#...#'],
  ['down', '#...#', '#...#'],
  ['up', '#.###', '##..#'],
  ['east', '#...#', '#...#'],
  ['apart', '#...#', '#...#'],
])('a gate that slides %s moves smoothly and as one, from %s to %s', async (slide, north, south) => {
  const scene = await createScene({
    map: ['#####', '#...#', '#...#', north, '#PPP#', south, '#...#', '#...#', '#####'],
    tiles: { P: { panel: { texture: 'grate', along: 'x', slide } } },
    player: { x: 1.5, y: 1.5 },
  });
  const views = viewsOf(walk(scene, 3.5, 7.5));
  const [west, middle, east] = [21, 22, 23].map((cell) => views.map(({ doors }) => doors?.get(cell) ?? 0));
  expect([middle, east]).toEqual([west, west]);
  expect(Math.max(...west)).toBe(1);
  expect(greatest(west, (a, b) => Math.abs(a - b))).toBeLessThan(0.1);
});

test('crosses open floor in a straight line, and goes round a column', async () => {
  const open = posesOf(walk(await level(['.....', '.....', '.....']), 5.5, 3.5));
  for (const { x, y } of open) expect(y - 1.5).toBeCloseTo((x - 1.5) / 2);
  const round = posesOf(walk(await level(['..I..', '.....']), 5.5, 1.5));
  expect(Math.min(...round.map(({ x, y }) => Math.hypot(x - 3.5, y - 1.5)))).toBeGreaterThan(0.7);
});

test('in any maze it keeps clear of walls, and neither jumps nor jerks', async () => {
  const inCell = fc.double({ min: 1.01, max: 1.99, noNaN: true });
  const property = fc.asyncProperty(fc.nat(), inCell, inCell, fc.nat(359), async (seed, x, y, angle) => {
    const maze = { width: 15, height: 15, seed, rooms: 3, loops: 0.2, door: 'D', open: { '.': 4, a: 1 } };
    const scene = await createScene({ map: { maze }, tiles: TILES, player: { x, y, angle } });
    const poses = posesOf(walk(scene, 13.1, 13.9));
    const under = poses.filter((pose) => Math.hypot(pose.x - x, pose.y - y) > 1);
    expect(Math.min(...under.map((pose) => clearance(scene, pose)))).toBeGreaterThan(0.25);
    expect(greatest(poses, (a, b) => Math.hypot(a.x - b.x, a.y - b.y))).toBeLessThan(2.001 / 30);
    expect(sharpestTurn(poses)).toBeLessThan(8);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('random poses are even over the reachable cells, on the ground and clear of walls and doors', async () => {
  const scene = await level(['.aD.G..', '..#L#..']);
  const poses = posesOf(planRandomPoses(scene, resolveState(scene), 6000, 1));
  const counts = {};
  for (const { x, y, z } of poses) {
    const cell = `${Math.floor(x)},${Math.floor(y)}`;
    counts[cell] = (counts[cell] ?? 0) + 1;
    expect(z).toBe(cell === '2,1' ? 0.8 : 0.5);
    expect(Math.min(clearance(scene, { x, y }), Math.abs(x - 3.5))).toBeGreaterThanOrEqual(0.2);
  }
  expect(Object.keys(counts).sort()).toEqual(['1,1', '1,2', '2,1', '2,2', '3,1', '4,1']);
  for (const count of Object.values(counts)) expect(Math.abs(count - 1000)).toBeLessThan(100);
  expect(Math.abs(poses.filter(({ angle }) => angle < 90).length - 1500)).toBeLessThan(120);
});

test('a random frame depends on its seed and number alone, on any thread', async () => {
  const scene = await level(['....']);
  const draw = (count, seed) => planRandomPoses(scene, resolveState(scene), count, seed);
  expect(stateAt(structuredClone(draw(1e9, 3)), 7)).toEqual(stateAt(draw(8, 3), 7));
  expect(stateAt(draw(8, 4), 7)).not.toEqual(stateAt(draw(8, 3), 7));
});

test('a walk reaches each goal in turn, and neither the eye nor a door jumps between legs', async () => {
  const scene = await level(['..D...', '..#...']);
  const goals = [
    { x: 4.5, y: 1.5 },
    { x: 6.5, y: 2.5 },
    { x: 3.5, y: 1.5 },
    { x: 1.5, y: 2.5 },
  ];
  const source = planWalk(scene, resolveState(scene), goals, 2, { fps: 100 });
  refuseBadPoses(scene, source, indicesOf(source));
  const poses = posesOf(source);
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  let reached = 0;
  for (const goal of goals) {
    reached = poses.findIndex((pose, index) => index > reached && apart(pose, goal) < 0.001);
    expect(reached).toBeGreaterThan(0);
  }
  expect(poses.at(-1)).toMatchObject(goals.at(-1));
  expect(greatest(poses, apart)).toBeLessThan(0.021);
  expect(sharpestTurn(poses)).toBeLessThan(4);
  const openings = viewsOf(source).map(({ doors }) => doors?.get(scene.grid.width + 3) ?? 0);
  expect(Math.max(...openings)).toBe(1);
  expect(greatest(openings, (a, b) => Math.abs(a - b))).toBeLessThan(0.03);
});
