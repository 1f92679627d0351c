// Each expected value here is worked out from the geometry, with no tracer.

import { describe, expect, test } from 'vitest';
import { pixelAt } from '../reference/judge.ts';
import { graph, plain, sceneOf, spriteOf, viewOf } from '../reference/sketch.ts';
import { PAINTERS } from './painters.ts';
import { BLACK, expectNear, WHITE } from './pixels.ts';

describe.each(PAINTERS)('%s', (_, render) => {
  describe('the sky', () => {
    const fog = { color: [255, 255, 255], start: 0, end: 1 };
    const open = sceneOf({ map: [' '], tiles: {}, textures: [graph(16, 4, 7)], sky: 0, fog });

    test.each([180, 90, 0, -45, 720])('wraps once around a panorama at %i°, a pixel to a texel', (angle) => {
      const frame = render(open, viewOf({ angle }, { width: 16, height: 12, fov: 360, lens: 'panorama' }));
      for (let x = 0; x < 16; x++) {
        const column = (x + 40 - angle / 22.5) % 16;
        const rows = [0, 0, 0, 1, 2, 3].map((row) => [column * 16, row * 16, 7, 255]);
        expect([0, 1, 2, 3, 4, 5, 6].map((y) => pixelAt(frame, x, y))).toEqual([...rows, BLACK]);
      }
    });

    test('keeps its texels square in a frame of another shape than the first', () => {
      const frames = [graph(2, 8, 0).picture, open.textures[0].picture];
      const textures = [{ name: 'clouds', picture: frames[0], animation: { frames, rate: 1 } }];
      const view = { ...viewOf({}, { width: 16, height: 12, fov: 360, lens: 'panorama' }), time: 1 };
      expect(render({ ...open, textures }, view)).toEqual(render(open, view));
    });

    test('holds its top row overhead', () => {
      const frame = render(open, viewOf({ angle: -30, pitch: 89.9 }, { width: 1, height: 1 }));
      expect(pixelAt(frame, 0, 0)).toEqual([16, 0, 7, 255]);
    });
  });

  test.each([
    [1, 0],
    [2, 1 / 4],
    [3, 1 / 9],
    [4, 4 / 16],
    [5, 4 / 25],
    [6, 4 / 36],
    [7, 9 / 49],
    [8, 9 / 64],
  ])('with %i samples, a corner that covers 0.4 of a pixel each way counts for %d', (samples, share) => {
    const square = sceneOf({ map: [' '], tiles: {}, textures: [plain(WHITE)], sprites: [spriteOf(0, {})] });
    const view = viewOf({ x: 1.1, y: 1, z: 1.1, angle: 90 }, { width: 1, height: 1, fov: 90, samples });
    expectNear(pixelAt(render(square, view), 0, 0), [255 * share, 255 * share, 255 * share, 255]);
  });
});
