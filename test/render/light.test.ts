// Each expected value here is worked out from docs/light.md, with no tracer.

import { describe, expect, test } from 'vitest';
import { drawColors } from '../../src/render/draw.ts';
import { pixelAt } from '../reference/judge.ts';
import { graph, paint, plain, sceneOf, spriteOf, viewOf, wallOf } from '../reference/sketch.ts';
import { PAINTERS } from './painters.ts';
import { expectNear } from './pixels.ts';

const DARK = [0, 0, 0];
const GREY = plain([200, 200, 200]);
const ONE_RAY = { width: 1, height: 1 };
const ALL_AROUND = { width: 96, height: 48, fov: 360, lens: 'panorama' };

const lightAt = (x, y, more = {}) => ({ x, y, z: 0.5, brightness: [1, 1, 1], radius: 4, ...more });

function indoors(map, ambient, more = {}) {
  const tiles = {
    ' ': { ambient },
    '#': { wall: wallOf(0), ambient },
    '.': { floor: 0, ceiling: 0, ambient },
  };
  return sceneOf({ map, textures: [GREY], ...more, tiles: { ...tiles, ...more.tiles } });
}

describe.each(PAINTERS)('%s', (_, render) => {
  const seen = (scene, pose) => pixelAt(render(scene, viewOf(pose, ONE_RAY)), 0, 0);
  const brightest = (scene, pose) =>
    Math.max(...render(scene, viewOf(pose, ALL_AROUND)).data.filter((_, at) => at % 4 < 3));

  test('a wall takes the ambient of the cell that it looks into', () => {
    const scene = indoors(['#', '.'], DARK, { tiles: { '.': { ambient: [0.5, 1, 0.1] } } });
    expectNear(seen(scene, { y: 5, angle: 90 }), [100, 200, 20]);
    expectNear(seen(scene, { y: -5, angle: 270 }), DARK);
  });

  test('a light half its radius from a wall adds 9/16 of itself, before the shade', () => {
    const scene = indoors(['..#'], [0.1, 0.1, 0.1], {
      lights: [lightAt(0, 0.5, { brightness: [1, 0.5, 0] })],
    });
    expectNear(seen(scene, {}), [99.4, 57.2, 15]);
  });

  test('a pool of light ends where it should, seen from far off across a dark floor', () => {
    const lights = [lightAt(12.5, 0.5, { radius: 2 })];
    const scene = indoors(['.'.repeat(24)], DARK, { lights });
    const frame = render(scene, viewOf({ x: 0.5, y: 0.5, angle: 0 }, { width: 1, height: 400, fov: 0.1 }));
    const litRows = Array.from({ length: 200 }, (_, row) => row).filter(
      (row) => pixelAt(frame, 0, 200 + row)[0] > 0,
    );
    // The floor is half a tile below the eye, and the light reaches it from 10 to 14 tiles away.
    const depthOf = (row) => 0.5 / Math.tan((0.05 * Math.PI) / 180) / 2 / (row + 0.5);
    expect(depthOf(litRows.at(-1))).toBeCloseTo(10.2, 0);
    expect(depthOf(litRows[0])).toBeCloseTo(13.8, 0);
  });

  test('light multiplies a texel by 4 at most', () => {
    const lights = [lightAt(0.5, 1.5, { brightness: [9, 9, 9] })];
    expectNear(
      seen(indoors(['#', '.'], DARK, { lights, textures: [plain([10, 50, 90])] }), { y: 1.5, angle: 90 }),
      [40, 200, 255],
    );
  });

  test('a translucent texel is laid over black, as a whole number, before it is lit', () => {
    const lights = [lightAt(0.5, 1.5, { brightness: [3.9 / (1 - 0.25 / 16) ** 2, 0, 0] })];
    const scene = indoors(['#', '.'], DARK, { lights, textures: [plain([3, 0, 0, 128])] });
    expectNear(seen(scene, { y: 1.5, angle: 90 }), [2 * 3.9, 0, 0]);
  });

  test('a panel is lit only on the side that the light is on', () => {
    const door = {
      floor: 0,
      ambient: DARK,
      panel: { texture: 0, offset: 0.5, along: 'y', open: [{ time: 0, open: 0 }] },
    };
    const scene = indoors(['..D..'], DARK, { tiles: { D: door }, sideShade: 1, lights: [lightAt(0.5, 0.5)] });
    expectNear(seen(scene, {}), [112.5, 112.5, 112.5]);
    expectNear(seen(scene, { x: 4.5, angle: 180 }), DARK);
  });

  test('a sprite is lit from behind as from the front', () => {
    const scene = indoors(['....'], DARK, {
      lights: [lightAt(3.5, 0.5)],
      sprites: [spriteOf(0, { x: 1.5 })],
    });
    expectNear(seen(scene, {}), [112.5, 112.5, 112.5]);
  });

  test('a moved sprite is lit by where it is, and a hidden one is gone', () => {
    const sprite = spriteOf(0, { x: 1.5 });
    const scene = indoors(['........'], DARK, {
      lights: [lightAt(7.5, 0.5)],
      sprites: [sprite],
      background: [1, 2, 3],
    });
    const seenWith = (changed) =>
      pixelAt(render(scene, { ...viewOf({}, ONE_RAY), sprites: new Map([[0, changed]]) }), 0, 0);
    expectNear(seenWith({ ...sprite, x: 5.5 }), [112.5, 112.5, 112.5]);
    expect(seenWith(sprite)).toEqual([0, 0, 0, 255]);
    expect(seenWith(undefined)).toEqual([1, 2, 3, 255]);
  });

  test('a glowing texture takes fog, but neither light nor shade', () => {
    const more = { textures: [{ ...GREY, glows: true }], lights: [lightAt(1, 0.5)] };
    expect(seen(indoors(['..#'], DARK, more), {})).toEqual([200, 200, 200, 255]);
    const fog = { color: DARK, start: 0, end: 3 };
    expectNear(seen(indoors(['..#'], DARK, { ...more, fog }), {}), [100, 100, 100]);
  });

  describe.each([
    ['a wall', ['#####', '#.#.#', '#.#.#', '#####'], { x: 3.5, y: 1.5 }],
    ['the corner between two walls', ['#####', '#.###', '##..#', '##..#', '#####'], { x: 2.7, y: 2.6 }],
  ])('no light passes %s', (_, map, beyond) => {
    test.each([
      [1.5, 1.5],
      [1.99, 1.99],
      [1.01, 1.01],
      [1.5 - 0.171, 1.5 - 0.073],
    ])('from %d, %d', (x, y) => {
      const lights = [lightAt(x, y, { brightness: [4, 4, 4], radius: 10 })];
      const scene = indoors(map, DARK, { lights, sprites: [spriteOf(0, { x: 3.5, y: 2.5 })] });
      expect(brightest(scene, { x: 1.4, y: 1.6 })).toBe(255);
      expect(brightest(scene, beyond)).toBe(0);
    });
  });

  test('no light passes a ceiling of no thickness', () => {
    const scene = indoors(['####', '#..#', '####'], DARK, { lights: [lightAt(1.5, 1.5, { z: 1.2 })] });
    expect(brightest(scene, { x: 2.5, y: 1.5, z: 1.5 })).toBeGreaterThan(100);
    expect(brightest(scene, { x: 2.5, y: 1.5 })).toBe(0);
  });

  test.each([
    ['along a wall', { x: 3, y: 4, angle: 90 }, { width: 600, height: 1, fov: 80 }],
    ['across a floor', { x: 3, y: 4, angle: 90, pitch: -14 }, { width: 600, height: 1, fov: 100 }],
    [
      'into the distance',
      { x: 2.6, y: 4.9, z: 0.9, angle: 90, pitch: -35 },
      { width: 1, height: 900, verticalFov: 48 },
    ],
  ])('light has no step at the borders of cells %s', (_, pose, camera) => {
    const scene = indoors(['######', ...Array(4).fill('......')], DARK, { lights: [lightAt(2.8, 2.2)] });
    const reds = render(scene, viewOf(pose, camera)).data.filter((_, at) => at % 4 === 0);
    expect(Math.max(...reds) - Math.min(...reds)).toBeGreaterThan(50);
    expect(Math.max(...reds.subarray(1).map((red, at) => Math.abs(red - reds[at])))).toBeLessThanOrEqual(2);
  });

  test('a light out of reach, or a glow where nothing is shaded, changes no pixel', () => {
    const textures = [graph(16, 16, 77)];
    const frameWith = (more) =>
      render(
        indoors(['####', '#..#', '####'], undefined, { textures, sideShade: 1, ...more }),
        viewOf({ x: 1.7, y: 1.4 }, ALL_AROUND),
      );
    const unlit = frameWith({});
    expect(frameWith({ lights: [] })).toEqual(unlit);
    expect(frameWith({ lights: [lightAt(9, 9)] })).toEqual(unlit);
    expect(frameWith({ textures: [{ ...textures[0], glows: true }] })).toEqual(unlit);
  });
});

describe('fine textures are lit a texel at a time up to 2²⁶ lit texels', () => {
  const fine = (width, height) => ({
    name: 'fine',
    picture: paint(width, height, () => [200, 200, 200, 255]),
  });
  const textures = [fine(128, 128), fine(1, 32)];
  // 63 × 64 cells of floor and 64 sprites make 2¹² patches of 2¹⁴ texels. The last sprite is the one in view.
  const map = Array(63).fill('.'.repeat(64));
  const crowd = [...Array(63).fill(spriteOf(0, { x: 20.5 })), spriteOf(0, { x: 1.5, z: 0.25 })];
  const lights = [
    lightAt(32, 32, { z: 5, radius: 64, brightness: [0.1, 0.1, 0.1] }),
    lightAt(1.5, 0.5, { z: 0.25, radius: 0.2, brightness: [3, 3, 3] }),
  ];
  const sceneWith = (...more) =>
    indoors(map, DARK, {
      textures,
      lights,
      sprites: [...crowd, ...more],
      tiles: { '.': { floor: 0, ambient: DARK } },
    });
  const lit = spriteOf(1, { x: 30.5 });
  const outOfReach = { ...lit, x: 500 };
  const underTheFloor = { ...lit, z: -3 };

  /** Looks at most of the height of one texel, where the light falls steeply. */
  function isTexelEven(scene, ...changes) {
    const view = viewOf({ z: 0.25 + 28.5 / 128 }, { width: 1, height: 16, verticalFov: 0.4 });
    const reds = drawColors(scene, { ...view, sprites: new Map(changes) }).data.filter(
      (_, at) => at % 4 === 0,
    );
    expect(Math.min(...reds)).toBeGreaterThan(50);
    return new Set(reds).size === 1;
  }

  test('at the bound, and not with 32 more', () => {
    expect(isTexelEven(sceneWith())).toBe(true);
    expect(isTexelEven(sceneWith(lit))).toBe(false);
  });

  test('what no light falls on does not count', () => {
    expect(isTexelEven(sceneWith(outOfReach, underTheFloor))).toBe(true);
  });

  test('a sprite that moves into the light counts, in that frame only', () => {
    const scene = sceneWith(outOfReach);
    expect(isTexelEven(scene, [64, lit])).toBe(false);
    expect(isTexelEven(scene)).toBe(true);
  });

  test('a sprite that leaves the light or hides does not', () => {
    const scene = sceneWith(lit);
    expect(isTexelEven(scene, [64, underTheFloor])).toBe(true);
    expect(isTexelEven(scene, [64, undefined])).toBe(true);
    expect(isTexelEven(scene)).toBe(false);
  });
});
