// Each expected value here is worked out from the geometry, with no tracer.

import { describe, expect, test } from 'vitest';
import { pixelAt } from '../reference/judge.ts';
import { paint, panelOf, plain, sceneOf, spriteOf, viewOf, wallOf } from '../reference/sketch.ts';
import { PAINTERS } from './painters.ts';
import { expectNear, redsIn } from './pixels.ts';

const DARK = [0, 0, 0];
/** On level ground, from a sun at 45°. */
const SUNLIT = 200 * Math.SQRT1_2;
const TEXTURES = [
  plain([200, 200, 200]),
  // Clear in its north half, and half clear in the rest.
  { name: 'window', picture: paint(2, 1, (x) => [0, 0, 0, x * 128]) },
];
const OPENING = [
  { time: 0, open: 0 },
  { time: 1, open: 1 },
];

/** The sun stands in the west, unless `sun` says otherwise. */
function yard(map, sun = {}, more = {}) {
  const ground = { floor: 0, ambient: DARK };
  const roofed = { ...ground, ceiling: 0 };
  const tiles = {
    ' ': { ambient: DARK },
    '#': { wall: wallOf(0), ambient: DARK },
    '.': ground,
    r: roofed,
    W: { ...roofed, height: 0.25, ceilingHeight: 0.75, panel: panelOf(1, { along: 'y' }) },
    D: { ...ground, panel: panelOf(0, { along: 'y', open: OPENING }) },
  };
  return sceneOf({
    map,
    tiles,
    textures: TEXTURES,
    sun: { angle: 180, elevation: 45, brightness: [1, 1, 1], ...sun },
    ...more,
  });
}

describe.each(PAINTERS)('%s', (_, render) => {
  const seen = (scene, pose, time = 0) =>
    pixelAt(render(scene, { ...viewOf(pose, { width: 1, height: 1 }), time }), 0, 0);
  const floorAt = (scene, x, y, time = 0) => seen(scene, { x: x - 0.01, y, z: 0.01, pitch: -45 }, time)[0];
  const expectShare = (level, share, full = SUNLIT) => expectNear([level], [full * share]);

  test('a sprite casts a shadow only if it is asked to, and the shadow goes where it does', () => {
    const tree = spriteOf(0, { x: 1.5, y: 1.5, height: 2 });
    const map = ['......', '......', '......'];
    expectShare(floorAt(yard(map, {}, { sprites: [tree] }), 2.5, 1.5), 1);
    const casting = { ...tree, castsShadow: true };
    const scene = yard(map, {}, { sprites: [casting] });
    expect(edgeAt(scene, 1.5, 2.5, 5)).toBeCloseTo(3.5, 1);
    const under = (y, sprite) => {
      const view = viewOf({ x: 2.49, y, z: 0.01, pitch: -45 }, { width: 1, height: 1 });
      return pixelAt(render(scene, { ...view, sprites: new Map([[0, sprite]]) }), 0, 0)[0];
    };
    expectShare(under(1.5, { ...casting, y: 0.5 }), 1);
    expect(under(0.5, { ...casting, y: 0.5 })).toBe(0);
    expectShare(under(0.5, undefined), 1);
    expect(floorAt(scene, 2.5, 1.5)).toBe(0);
  });

  /** The x, between two others, at which the ground is half lit. */
  function edgeAt(scene, y, dark, lit, full = SUNLIT) {
    expect(floorAt(scene, dark, y)).toBe(0);
    expectShare(floorAt(scene, lit, y), 1, full);
    for (let halvings = 0; halvings < 12; halvings++) {
      const middle = (dark + lit) / 2;
      if (floorAt(scene, middle, y) < full / 2) dark = middle;
      else lit = middle;
    }
    return dark;
  }

  test.each([
    [45, 1],
    [45, 1.7],
    [30, 1],
  ])('at %i°, a wall %d high throws a shadow of its height over the tangent', (elevation, wallHeight) => {
    const radians = (elevation * Math.PI) / 180;
    const edge = edgeAt(
      yard(['#....'], { elevation }, { wallHeight }),
      0.5,
      1.1,
      4.5,
      200 * Math.sin(radians),
    );
    expect(Math.abs(edge - 1 - wallHeight / Math.tan(radians))).toBeLessThan(1 / 100);
  });

  test.each([100, 117, 135])('from %i°, the edge of a shadow is straight across cells', (angle) => {
    const map = ['#.......', ...Array(6).fill('........')];
    const scene = yard(map, { angle }, { wallHeight: 9 });
    const radians = (angle * Math.PI) / 180;
    // It starts at the tower's north-east corner.
    for (let y = 1.3; y < 5; y += 0.137) {
      const x = 1 - y / Math.tan(radians);
      expect(Math.abs(edgeAt(scene, y, x - 0.3, x + 0.41) - x), `at y = ${y}`).toBeLessThan(1 / 50);
    }
  });

  test('a face takes the cosine, a face turned away nothing, and a sprite three quarters', () => {
    const scene = yard(
      ['..#.'],
      { elevation: 60 },
      { sideShade: 0.5, sprites: [spriteOf(0, { x: 0.5, y: 3 })] },
    );
    expectNear(seen(scene, {}), [200 * 0.5 * 0.5]);
    expect(seen(scene, { x: 3.5, angle: 180 })[0]).toBe(0);
    expectNear(seen(scene, { y: 2, angle: 270 }), [150]);
  });

  test.each([
    [180, 45],
    [135, 10],
    [0, 90],
    [33, 71],
  ])('from %i° and %i° up, none reaches under a roof', (angle, elevation) => {
    const scene = yard(
      ['####', '#rr#', '#rr#', '####'],
      { angle, elevation },
      { sprites: [spriteOf(0, { x: 2.5, y: 2.5 })] },
    );
    const brightest = (z) =>
      Math.max(
        ...redsIn(
          render(scene, viewOf({ x: 1.6, y: 1.7, z }, { width: 32, height: 16, fov: 360, lens: 'panorama' })),
        ),
      );
    expect(brightest(0.5)).toBe(0);
    expect(brightest(1.5)).toBeGreaterThan(30);
  });

  test('it falls through a doorway as far as the doorway is high', () => {
    const scene = yard(['.####', '.rrr#', '.####'], { elevation: 30 });
    expect(Math.abs(edgeAt(scene, 1.5, 3.9, 1.1, 100) - 1 - Math.sqrt(3))).toBeLessThan(1 / 100);
  });

  test('it falls through a window, with the pattern of its glass', () => {
    const scene = yard(['#####', 'Wrrr#', '#####'], { elevation: (Math.atan(0.25) * 180) / Math.PI });
    const full = 200 / Math.sqrt(17);
    // Over the sill's inner edge and under the lintel's outer one: from 1 + 4 · 0.25 to 0 + 4 · 0.75.
    for (const [x, share] of [
      [1.95, 0],
      [2.05, 1],
      [2.95, 1],
      [3.05, 0],
    ]) {
      expectShare(floorAt(scene, x, 1.25), share, full);
      expectShare(floorAt(scene, x, 1.75), share * (127 / 255), full);
    }
  });

  test("a door's shadow slides with it, forth and back", () => {
    const scene = yard(['D..']);
    for (const time of [0.2, 0.5, 0.8, 0.5, 0.2]) {
      expectShare(floorAt(scene, 1.2, time - 0.04, time), 1);
      expect(floorAt(scene, 1.2, time + 0.04, time)).toBe(0);
    }
  });
});
