// Each expected value here is worked out from the geometry, with no tracer.

import { describe, expect, test } from 'vitest';
import { pixelAt } from '../reference/judge.ts';
import { graph, paint, plain, sceneOf, viewOf, wallOf } from '../reference/sketch.ts';
import { PAINTERS } from './painters.ts';
import { BLACK, BLUE, expectNear, GREEN, RED, rowsOf, WHITE } from './pixels.ts';

describe.each(PAINTERS)('%s', (_, render) => {
  const longWall = (more = {}) =>
    sceneOf({ map: ['#########'], tiles: { '#': { wall: wallOf(0) } }, textures: [plain(WHITE)], ...more });
  const twoAway = { x: 4.5, y: 3, angle: 90 };

  test.each([
    // 160 / tan 30° = 277.13 pixels a unit at depth 1, so the wall spans 100 ± 69.28.
    ['138.56 pixels tall at the defaults', {}, {}, [31, 168]],
    ['as tall through the angular lens', {}, { lens: 'angular' }, [31, 168]],
    ['50 pixels tall at a vertical fov of 90°', {}, { verticalFov: 90 }, [75, 124]],
    // 277.13 · tan 5° = 24.25.
    ['24.25 pixels lower for looking up by 5°', { pitch: 5 }, {}, [55, 193]],
    ['34.64 pixels lower for an eye a quarter higher', { z: 0.75 }, {}, [65, 199]],
  ])('a wall 2 tiles ahead is %s, from edge to edge', (_, pose, camera, rows) => {
    const frame = render(longWall(), viewOf({ ...twoAway, ...pose }, camera));
    for (const x of [0, 160, 319]) expect(rowsOf(WHITE, frame, x)).toEqual(rows);
  });

  test('the panorama lens bows a straight wall', () => {
    // 320 / (π/3) = 305.58, so ± 76.39 ahead, and ± 76.39 · cos 29.9° = 66.22 at the edge.
    const frame = render(longWall(), viewOf(twoAway, { lens: 'panorama' }));
    expect(rowsOf(WHITE, frame, 160)).toEqual([24, 175]);
    expect(rowsOf(WHITE, frame, 0)).toEqual([34, 165]);
  });

  test('fog goes by distance on the map, and spares the background', () => {
    const scene = longWall({ fog: { color: [0, 0, 255], start: 1, end: 3 } });
    const frame = render(scene, viewOf(twoAway));
    expectNear(pixelAt(frame, 160, 100), [127.5, 127.5, 255]);
    // The edge column meets the wall 2.308 away.
    expectNear(pixelAt(frame, 0, 100), [88.3, 88.3, 255]);
    expect(pixelAt(frame, 160, 0)).toEqual(BLACK);
  });

  test('a translucent texel is laid over black, not over the background', () => {
    const scene = longWall({ textures: [plain([200, 100, 50, 51])], background: [0, 255, 0] });
    expectNear(pixelAt(render(scene, viewOf(twoAway)), 160, 100), [40, 20, 10, 255]);
  });

  test.each([
    ['north', { x: 0.5, y: -1, angle: 270 }, 40, 1],
    ['east', { x: 2, y: 0.5, angle: 180 }, 80, 0.75],
    ['south', { x: 0.5, y: 2, angle: 90 }, 120, 1],
    ['west', { x: -1, y: 0.5, angle: 0 }, 160, 0.75],
  ])('the %s face shows its own texture upright and unmirrored', (_, pose, blue, shade) => {
    const pillar = sceneOf({
      map: ['#'],
      tiles: { '#': { wall: { north: 0, east: 1, south: 2, west: 3 } } },
      textures: [40, 80, 120, 160].map((each) => graph(8, 8, each)),
    });
    // At 90° the face, one tile away, fills the middle half of the frame: a pixel to a texel.
    const frame = render(pillar, viewOf(pose, { width: 16, height: 16, fov: 90 }));
    for (let y = 0; y < 8; y++) {
      for (let x = 0; x < 8; x++) {
        expectNear(pixelAt(frame, 4 + x, 4 + y), [x * 16 * shade, y * 16 * shade, blue * shade]);
      }
    }
  });

  test('floors and ceilings lie as the map is read, and odd cells take the odd picture', () => {
    const scene = sceneOf({
      map: ['..', '..'],
      tiles: { '.': { floor: 0, ceiling: 1 } },
      textures: [{ ...graph(10, 10, 1), oddPicture: paint(1, 1, () => RED) }, graph(10, 10, 2)],
    });
    // The top and bottom rows have slope ± 0.5, and meet ceiling and floor at depth 1.
    const camera = { width: 1, height: 2, verticalFov: 90 };
    const north = render(scene, viewOf({ x: 0.25, y: 1.75, angle: 90 }, camera));
    expect(pixelAt(north, 0, 0)).toEqual([2 * 16, 7 * 16, 2, 255]);
    expect(pixelAt(north, 0, 1)).toEqual([2 * 16, 7 * 16, 1, 255]);
    expect(pixelAt(render(scene, viewOf({ x: 0.25, y: 0.75 }, camera)), 0, 1)).toEqual(RED);
  });

  describe('with heights', () => {
    // Seen from x = 0 with 100 pixels a unit at depth 1, a point (x, z) is on row 100 − 100 · (z − 0.5) / x.
    const column = (tile) => {
      const textures = [plain(RED), plain(GREEN), plain(BLUE)];
      const scene = sceneOf({ map: ['  t'], tiles: { t: tile }, textures, sideShade: 1 });
      return render(scene, viewOf({ x: 0 }, { width: 1, verticalFov: 90 }));
    };

    test('a low wall shows its side, and its floor on top', () => {
      const frame = column({ wall: wallOf(0), floor: 1, height: 0.2 });
      expect(rowsOf(GREEN, frame, 0)).toEqual([110, 114]);
      expect(rowsOf(RED, frame, 0)).toEqual([115, 124]);
    });

    test('the north face stands in for a missing floor, and the floor for a missing wall', () => {
      const wall = { ...wallOf(0), north: 2 };
      expect(rowsOf(BLUE, column({ wall, height: 0.2 }), 0)).toEqual([110, 114]);
      expect(rowsOf(GREEN, column({ floor: 1, height: 0.2 }), 0)).toEqual([110, 124]);
    });

    test('a lowered ceiling shows its lintel, or else itself, on its side', () => {
      const frame = column({ ceiling: 2, lintel: 0, ceilingHeight: 0.8 });
      expect(rowsOf(RED, frame, 0)).toEqual([75, 84]);
      expect(rowsOf(BLUE, frame, 0)).toEqual([85, 89]);
      expect(rowsOf(BLUE, column({ ceiling: 2, ceilingHeight: 0.8 }), 0)).toEqual([75, 89]);
    });

    test('a pit takes the base of every wall down with it', () => {
      const tiles = { '#': { wall: wallOf(0) }, p: { floor: 0, height: -0.5 } };
      const scene = sceneOf({ map: ['  #p'], tiles, textures: [plain(RED)], sideShade: 1 });
      const frame = render(scene, viewOf({ x: 0 }, { width: 1, verticalFov: 90 }));
      expect(rowsOf(RED, frame, 0)).toEqual([75, 149]);
    });
  });
});
