import {
  cameraMatrices,
  canStand,
  createAgent,
  createScene,
  findRoute,
  mapCells,
  randomPoses,
  render,
} from 'gridcast/core';
import { expect, test } from 'vitest';
import { ROOM, sandbox } from '../cli/sandbox.ts';
import { expectRefusal, fault, thrownBy, worded } from '../faults.ts';

const CELLS = {
  map: ['#######', '#.sD.B.', '### ###'],
  tiles: {
    s: { wall: 'stone', height: 0.2, ceiling: 'red', ceilingHeight: 0.9 },
    D: { panel: { texture: 'door' } },
    B: { panel: { texture: 'bars', door: false } },
  },
  player: { x: 1.5, y: 1.5 },
  camera: { width: 4, height: 4 },
};

test("the map's cells", async () => {
  const cells = mapCells(await createScene(CELLS));
  expect(cells.map((row) => row.map(({ symbol }) => symbol).join(''))).toEqual(CELLS.map);
  expect([...cells[1].slice(0, 4), cells[1][5], cells[2][3]]).toEqual([
    { symbol: '#', kind: 'wall', height: 1 },
    { symbol: '.', kind: 'open', height: 0 },
    { symbol: 's', kind: 'open', height: 0.2, ceilingHeight: 0.9 },
    { symbol: 'D', kind: 'open', height: 0, panel: 'door' },
    { symbol: 'B', kind: 'open', height: 0, panel: 'barrier' },
    { symbol: ' ', kind: 'void', height: 0 },
  ]);
});

test.each([undefined, 0.1])(
  'an eye can stand just where it can be drawn from, with a player at z %s',
  async (height) => {
    const scene = await createScene({ ...CELLS, player: { ...CELLS.player, z: height } });
    const answers = new Set();
    for (let at = 0; at < 17 * 8; at++) {
      for (const z of [undefined, 0.95, 2]) {
        const pose = { x: (at % 17) / 2 - 0.5, y: Math.floor(at / 17) / 2 - 0.5, z };
        answers.add(canStand(scene, pose));
        if (canStand(scene, pose)) render(scene, { pose });
        else expect(['in-wall', 'off-map']).toContain(thrownBy(() => render(scene, { pose })).code);
      }
    }
    expect(answers.size).toBe(2);
  },
);

test('a route passes steps and doors, and there is none through a barrier or into a wall', async () => {
  const scene = await createScene(CELLS);
  const to = (x, y = 1.5) => findRoute(scene, scene.player, { x, y });
  expect(to(4.5)).toEqual([1.5, 2.5, 3.5, 4.5].map((x) => ({ x, y: 1.5 })));
  expect(to(1.5)).toEqual([{ x: 1.5, y: 1.5 }]);
  expect([to(6.5), to(0.5), to(30)]).toEqual([undefined, undefined, undefined]);
  await expectRefusal(() => findRoute(scene, { x: 0.5, y: 0.5 }, scene.player), fault('in-wall'));
  await expectRefusal(
    () => findRoute(scene, { x: 0.5, y: 0.5, z: 3 }, scene.player),
    worded('no-open-cell', 3),
  );
});

test('in a maze, a route keeps to open cells all the way', async () => {
  const maze = await createScene({ map: { maze: { width: 21, height: 15, rooms: 2 } } }, { seed: 3 });
  const cells = mapCells(maze);
  for (const goal of randomPoses(maze, 10)) {
    const route = findRoute(maze, maze.player, goal);
    expect([route.at(-1).x, route.at(-1).y].map(Math.floor)).toEqual([goal.x, goal.y].map(Math.floor));
    for (let along = 0; along < route.length - 1; along += 1 / 64) {
      const [from, to] = route.slice(Math.floor(along));
      const [i, j] = ['x', 'y'].map((axis) => Math.floor(from[axis] + (to[axis] - from[axis]) * (along % 1)));
      expect(cells[j][i].kind).toBe('open');
    }
  }
});

test("random poses and matrices are the command's", async () => {
  const data = { ...ROOM, player: { ...ROOM.player, pitch: 10 } };
  const box = sandbox({ 'room.json': data });
  expect(box.run('animate room.json --random 5 --seed 9 -o rgb --transforms t.json').status).toBe(0);
  const { frames, w, h, fl_x, fl_y, cx, cy } = JSON.parse(box.read('t.json'));
  const scene = await createScene(data);
  const poses = randomPoses(scene, 5, { seed: 9 });
  expect(poses).toEqual(frames.map(({ pose }) => pose));
  expect(poses.map((pose) => cameraMatrices(scene, { pose }))).toEqual(
    frames.map(({ transform_matrix }) => ({
      width: w,
      height: h,
      intrinsics: [
        [fl_x, 0, cx],
        [0, fl_y, cy],
        [0, 0, 1],
      ],
      cameraToWorld: transform_matrix,
    })),
  );
  await expectRefusal(
    () => cameraMatrices(scene, { camera: { lens: 'panorama' } }),
    worded('no-camera-matrix', 'panorama'),
  );
});

test("an agent's view gives matrices, as it gives a frame", async () => {
  const scene = await createScene(CELLS);
  const view = createAgent(scene).step('forward');
  expect(view.doors).toHaveProperty(['3,1']);
  expect(cameraMatrices(scene, view)).toEqual(cameraMatrices(scene, { pose: view.pose }));
});
