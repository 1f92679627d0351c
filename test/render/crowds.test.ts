// Panels and sprites in great numbers, and far from the eye.

import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.ts';
import { drawSurfaceIds } from '../../src/render/draw.ts';
import { BAND_ROWS } from '../../src/render/kernels/layout.ts';
import { LENSES } from '../../src/render/model/scene.ts';
import { Dice } from '../reference/dice.ts';
import { graph, inFarCorner, paint, sceneOf, spriteOf, viewOf, wallOf } from '../reference/sketch.ts';
import { sweep } from '../sweep.ts';
import { expectRight } from './painters.ts';

const SLOW = { timeout: 60_000 };

/** Textures with so few solid texels that a ray passes hundreds of them. */
function gauzes(dice, count, solidShare) {
  return Array.from({ length: count }, (_, index) => ({
    name: `gauze ${index}`,
    picture: paint(128, 128, (x, y) => [x * 2, y * 2, index * 16, dice.chance(solidShare) ? 255 : 0]),
  }));
}

describe('more layers than the renderer stores at once', SLOW, () => {
  const symbols = [...'abcdefghijklmnop'];
  const textures = gauzes(new Dice(1), symbols.length, 0.002);
  const camera = { width: 300, height: 1, fov: 0.027 };

  test('2,000 grates in a row', () => {
    const grate = (texture) => ({
      panel: { texture, along: 'y', offset: 0.5, open: [{ time: 0, open: 0 }] },
    });
    const tiles = Object.fromEntries(symbols.map((symbol, index) => [symbol, grate(index)]));
    const scene = sceneOf({ map: [symbols.join('').repeat(125)], tiles, textures });
    const view = viewOf({ x: -1 }, camera);
    expect(new Set(drawSurfaceIds(scene, view)).size).toBeGreaterThan(20);
    expectRight(scene, [view]);

    // More rows than one band. Denser grates spare the tracer its long walks.
    const tall = viewOf(
      { x: -2000 },
      {
        ...sweep({ width: 27, fov: 0.0026 }, { width: 135, fov: 0.013 }),
        height: BAND_ROWS / 2 + 1,
        samples: 2,
      },
    );
    expectRight({ ...scene, textures: gauzes(new Dice(1), symbols.length, 0.4) }, [tall]);
  });

  test('2,000 sprites in a row', () => {
    const sprites = Array.from({ length: 2000 }, (_, index) =>
      spriteOf(index % 16, { x: (index * 7) % 2000 }),
    );
    const scene = sceneOf({ map: [' '.repeat(2000)], tiles: {}, textures, sprites });
    const view = viewOf({ x: -1 }, camera);
    expect(new Set(drawSurfaceIds(scene, view)).size).toBeGreaterThan(20);
    expectRight(scene, [view]);
  });
});

describe('sprites far from the eye', SLOW, () => {
  const tiles = { '#': { wall: wallOf(0) }, '.': { floor: 0 } };
  const textures = [graph(4, 4, 0), graph(16, 16, 100), ...gauzes(new Dice(2), 1, 0.5)];

  test('across the largest map', () => {
    const sprites = [
      spriteOf(1, { x: 0.6, y: 1.2 }),
      spriteOf(2, { x: -900, y: -700, width: 300, height: 9 }),
    ];
    const scene = inFarCorner(sceneOf({ map: ['..', '.#'], tiles, textures, sprites }), LIMITS.mapSide, ' ');
    const camera = { width: 16, height: 12 };
    expectRight(scene, [
      viewOf({ x: 0.7, y: 0.7, angle: -45 }, { ...camera, fov: 0.03 }),
      viewOf({ x: 3000, y: 3500, angle: 20 }, { ...camera, fov: 120, verticalFov: 5 }),
    ]);
  });

  test.each(LENSES)('wide enough to reach in from cells that no ray crosses, with the %s lens', (lens) => {
    const dice = new Dice(3);
    const sprites = Array.from({ length: 120 }, () => {
      const width = dice.pick([1, 3, 10, 40, 150]);
      const [x, y] = [dice.between(-40, 140), dice.between(-40, 140)];
      return spriteOf(dice.whole(1, 2), {
        x,
        y,
        z: dice.between(-2, 12),
        width,
        height: dice.between(0.2, 2),
      });
    });
    const map = Array.from({ length: 100 }, () =>
      Array.from({ length: 100 }, () => (dice.chance(0.03) ? '#' : '.')).join(''),
    );
    const views = [5, 40, 100, 170].map((fov) => {
      const pose = {
        x: dice.between(-20, 120),
        y: dice.between(-20, 120),
        z: 1.2,
        angle: dice.between(0, 360),
      };
      return viewOf(pose, { width: 24, height: 24, lens, fov, verticalFov: 30 });
    });
    expectRight(sceneOf({ map, tiles, textures, sprites }), views);
  });
});
