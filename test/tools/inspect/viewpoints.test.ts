import { expect, test } from 'vitest';
import { createScene } from '../../../src/loading/load.ts';
import { drawSurfaceIds } from '../../../src/render/draw.ts';
import { surfaceOf } from '../../../src/render/surface.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { drawMap } from '../../../src/tools/inspect/map/map.ts';
import { Viewpoints } from '../../../src/tools/inspect/viewpoints.ts';

// The room on the right is walled up.
const scene = await createScene({
  map: ['############', '#...#...#..#', '#.s.D...#..#', '#...#.l.#..#', '############'],
  tiles: { D: { panel: { texture: 'door' } }, s: { height: 0.2 }, l: { ceilingHeight: 0.8 } },
  floor: 'cobbles',
  ceiling: 'planks',
  sprites: [
    { texture: 'barrel', x: 7.5, y: 1.5, height: 0.4 },
    { texture: 'urn', x: 10.5, y: 1.5 },
  ],
  player: { x: 1.5, y: 1.5 },
  camera: { width: 96, height: 60 },
});
const start = resolveState(scene);
const viewpoints = new Viewpoints(scene, start);

test.each([
  [{ cell: [8, 2], face: 'west' }, true],
  [{ cell: [8, 2], face: 'east' }, false],
  [{ cell: [0, 2], face: 'west' }, false],
  [{ cell: [2, 2], face: 'north' }, true],
  [{ cell: [6, 3], face: 'north' }, true],
  [{ cell: [4, 2], kind: 'panel' }, true],
  [{ cell: [6, 1], kind: 'floor' }, true],
  [{ cell: [6, 1], kind: 'ceiling' }, true],
  [{ cell: [6, 0] }, true],
  [{ sprite: 0 }, true],
  [{ sprite: 1 }, false],
] as const)('%j is shown well, from a valid pose', (target, isReachable) => {
  const found = viewpoints.find(target);
  expect(found).toMatchObject({ isReachable, state: resolveState(scene, { pose: found?.player }) });
  const ids = [...drawSurfaceIds(scene, resolveState(scene, { pose: found?.player }))];
  const matches = (id) =>
    Object.entries(target).every(([key, value]) => String(surfaceOf(scene, id)[key]) === String(value));
  expect(ids.filter(matches).length / ids.length).toBeGreaterThan(0.05);
});

test('a place is seen from its own room, and a face between two walls from nowhere', () => {
  expect(viewpoints.find({ x: 5.2, y: 1.5, z: 0.9 })?.player.x).toBeGreaterThan(4.5);
  expect(viewpoints.find({ x: 9.5, y: 2.5 })).toMatchObject({ isReachable: false });
  expect(viewpoints.find({ cell: [3, 0], face: 'east' })).toBeUndefined();
});

test.each([
  [{ cell: [6, 1] }, [6, 1, 7, 2]],
  [{ cell: [8, 2], face: 'west' }, [8, 2, 8, 3]],
  [{ x: 7.5, y: 1.5 }, [7, 1, 8, 2]],
] as const)('a map marks %j there and nowhere else', (highlight, [left, top, right, bottom]) => {
  const changed = (highlights) => {
    const [plain, marked] = [[], highlights].map((each) =>
      drawMap(scene, start, { cell: 20, highlights: each }),
    );
    const pixels = [...plain.data.keys()]
      .filter((at) => plain.data[at] !== marked.data[at])
      .map((at) => at >> 2);
    const [xs, ys] = [pixels.map((at) => at % plain.width), pixels.map((at) => Math.floor(at / plain.width))];
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  };
  const origin = changed([{ cell: [0, 0] }]);
  const box = changed([highlight]).map((pixel, at) => Math.abs(Math.round((pixel - origin[at % 2]) / 20)));
  expect(box).toEqual([left, top, right, bottom]);
});
