// Rays that run exactly along edges and through corners, and views that strain 32-bit numbers.

import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.ts';
import { drawColors } from '../../src/render/draw.ts';
import { LENSES } from '../../src/render/model/scene.ts';
import { graph, inFarCorner, paint, plain, sceneOf, viewOf, wallOf } from '../reference/sketch.ts';
import { speckleIn } from '../reference/speckle.ts';
import { Tracer } from '../reference/tracer.ts';
import { sweep } from '../sweep.ts';
import { expectRight } from './painters.ts';

const SLOW = { timeout: 60_000 };
const ROUND_ANGLES = [0, 45, 90, 135, 180, 225, 270, 315];
const ROOM = ['#######', '#.....#', '#.....#', '#.....#', '#.....#', '#.....#', '#######'];

function roomWith(textures, map = ROOM) {
  return sceneOf({ map, tiles: { '#': { wall: wallOf(0) }, '.': { floor: 1, ceiling: 2 } }, textures });
}

describe('walls that touch only at a corner', () => {
  const diamond = sceneOf({
    map: ['!!#!!', '!#.#!', '#...#', '!#.#!', '!!#!!'],
    tiles: { '#': { wall: wallOf(0) }, '.': { floor: 0, ceiling: 0 }, '!': { wall: wallOf(1) } },
    textures: [plain([0, 200, 0]), plain([255, 0, 0])],
    background: [255, 0, 0],
  });
  const eyes = [
    [2.5, 2.5],
    [2.25, 2.25],
    [2.5, 1.5],
    [1.5, 2.5],
    [2, 2.5],
    [2.5, 3],
    [2.1, 2.9],
  ];

  test.each(LENSES)('let nothing through with the %s lens', (lens) => {
    for (const [x, y] of eyes) {
      for (const angle of ROUND_ANGLES) {
        const { data } = drawColors(
          diamond,
          viewOf({ x, y, angle }, { width: 45, height: 45, fov: 90, lens }),
        );
        const leaks = data.filter((value, at) => at % 4 === 0 && value > 0);
        expect(leaks, `pose ${x},${y},${angle}`).toHaveLength(0);
      }
    }
  });
});

describe('round poses do not speckle', SLOW, () => {
  const eyes = [
    [3.5, 3.5],
    [2.5, 3],
    [3, 3],
    [1.5, 5.5],
  ].slice(0, sweep(2, 4));

  describe.each([
    ['plain colours', [plain([200, 0, 0]), plain([0, 200, 0]), plain([0, 0, 200])]],
    ['textures of 4×4 texels', [graph(4, 4, 0), graph(4, 4, 100), graph(4, 4, 200)]],
    ['textures of 6×10 texels', [graph(6, 10, 0), graph(6, 10, 100), graph(6, 10, 200)]],
  ])('with %s', (_, textures) => {
    test.each(
      [
        [31, 31],
        [30, 30],
        [40, 25],
      ].slice(0, sweep(1, 3)),
    )('at %i×%i', (width, height) => {
      const scene = roomWith(textures);
      const tracer = new Tracer(scene);
      const views = eyes.flatMap(([x, y]) =>
        [0, 45, 90, 180, 270].map((angle) => viewOf({ x, y, angle }, { width, height, fov: 90 })),
      );
      let pairsOnEdges = 0;
      for (const view of views) {
        const { pairs, faults } = speckleIn(drawColors(scene, view), tracer, view);
        expect(faults, JSON.stringify(view.pose)).toEqual([]);
        pairsOnEdges += pairs;
      }
      expect(pairsOnEdges).toBeGreaterThan(0);
    });
  });
});

describe('nothing slips', SLOW, () => {
  const fine = (width, height) => ({
    name: 'fine',
    picture: paint(width, height, (x, y) => [(x * 37) % 256, (y * 37) % 256, ((x + y) >> 5) % 256]),
  });
  const textures = [fine(64, 64), fine(61, 67), fine(64, 64)];
  const tower = sceneOf({ map: ['#'], tiles: { '#': { wall: wallOf(0), height: 1000 } }, textures });

  test('across the largest map, paved all over', () => {
    const camera = sweep({ width: 8, height: 6 }, { width: 24, height: 16 });
    expectRight(inFarCorner(roomWith(textures, ['...', '..#', '.##']), LIMITS.mapSide, '.'), [
      viewOf({ x: 4092.3, y: 4091.6, angle: -50 }, camera),
      viewOf({ x: 4094.5, y: 4094.5, angle: 135 }, { ...camera, height: camera.height + 1 }),
      viewOf({ x: 0.7, y: 0.7, angle: -45 }, { ...camera, fov: 0.03 }),
      viewOf({ x: 4000.2, y: 3900.9, z: 300, angle: 130, pitch: -20 }, camera),
    ]);
  });

  test('down the tallest frame, or across the widest', () => {
    const pose = { x: 4.3, y: 2.8, z: 0.4, angle: 25 };
    expectRight(roomWith(textures), [
      viewOf(pose, { width: 2, height: LIMITS.frameSide, verticalFov: 70 }),
      viewOf(pose, { width: LIMITS.frameSide, height: 2, verticalFov: 70 }),
    ]);
  });

  test('over the longest textures', () => {
    const [wide, tall] = [fine(LIMITS.textureSide, 3), fine(3, LIMITS.textureSide)];
    const view = viewOf({ x: 4.3, y: 2.8, angle: 25 }, { width: 64, height: 48, fov: 100 });
    expectRight(roomWith([wide, tall, wide]), [view]);
    expectRight(roomWith([tall, wide, tall]), [view]);
  });

  test.each([1e-3, 1e-5, 1e-7, 1e-9])('for an eye %d from where four texels meet', (gap) => {
    const pillar = roomWith([graph(2, 2, 0)], ['#']);
    const view = viewOf({ y: 1 + gap, angle: 90 }, { width: 320, height: 2 });
    expectRight(pillar, [view]);
  });

  test('on the level row, for an eye just over the floor', () => {
    const views = [20, 110, 200, 290].map((angle) => viewOf({ z: 1e-9, angle }, { width: 1, height: 1 }));
    expectRight(roomWith(textures, ['.']), views);
  });

  test("for a ray that grazes a roof and lands on a texel's edge", () => {
    const tiles = { '.': { floor: 0, ceiling: 1 } };
    const porch = sceneOf({
      map: ['.'],
      tiles,
      textures: [graph(1, 2, 0), plain([0, 0, 255])],
      wallHeight: 0.5,
    });
    expectRight(porch, [viewOf({ y: -0.5, z: 1, angle: 270, pitch: -45 }, { width: 1, height: 1 })]);
  });

  test('in a thin bank of fog far away', () => {
    const fog = { color: [255, 255, 255], start: 1000, end: 1000.001 };
    const pillar = sceneOf({ map: ['#'], tiles: { '#': { wall: wallOf(0) } }, textures, fog });
    expectRight(pillar, [viewOf({ y: 1001, angle: 90 }, { width: 100, height: 1, fov: 0.05 })]);
  });

  test('when nearly every pixel is a storey of its own', () => {
    const view = viewOf(
      { x: -1000, z: 500 },
      { width: sweep(60, 600), height: 1000, fov: 0.04, verticalFov: 53 },
    );
    expectRight(tower, [view]);
  });

  test('high up a tower', () => {
    const camera = { width: 16, height: 400, verticalFov: 60 };
    expectRight(tower, [
      viewOf({ x: -0.7, y: 0.4, z: 999.6 }, camera),
      viewOf({ x: -2.7, y: 0.4, pitch: 89.5 }, camera),
    ]);
  });
});
