import { expect, onTestFinished, test, vi } from 'vitest';
import { refuseDeepFrames } from '../../src/datasets/depth-fit.ts';
import { pngBytes } from '../../src/formats/png/write.ts';
import { drawDepths, pngSourceOf } from '../../src/render/draw.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { expectFaults, fault } from '../faults.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { panels, sky, sprites } from '../reference/random-features.ts';
import { randomScene } from '../reference/random-scene.ts';
import { randomView, VIEWS } from '../reference/random-view.ts';
import { plain, sceneOf, viewOf, wallOf } from '../reference/sketch.ts';

function errorOf(work) {
  try {
    work();
    return undefined;
  } catch (error) {
    return error.message;
  }
}

function refusal(scene, start, levelsPerTile, { count = 1, part = { first: 0, count } } = {}) {
  return errorOf(() =>
    refuseDeepFrames({ scene, poses: { kind: 'turn', start, count }, part }, levelsPerTile),
  );
}

const adviceIn = (message) => Number(/`depthScale` ([\d.]+)/.exec(message)[1]);

function corridor(length) {
  return sceneOf({
    map: ['#'.repeat(length + 1), `${'.'.repeat(length)}#`, '#'.repeat(length + 1)],
    tiles: { '#': { wall: wallOf(0) } },
    textures: [plain([9, 9, 9])],
  });
}

const eyeAt = (x, camera = {}) => viewOf({ x, y: 1.5 }, { width: 9, height: 9, ...camera });

test.each(Object.keys(VIEWS))('it refuses just what the encoder cannot write, with %s', (kind) => {
  for (const seed of seeds(6)) {
    const dice = new Dice(52, seed);
    const scene = [panels, sprites, sky].reduce(
      (bare, add) => add(dice, bare),
      randomScene(dice, { heights: true }),
    );
    const view = randomView(dice, scene, VIEWS[kind]);
    const deepest = drawDepths(scene, view).reduce((a, b) => Math.max(a, b));
    if (deepest === 0) continue;
    const overflows = (scale) =>
      errorOf(() => pngBytes(pngSourceOf(scene, view, { kind: 'depth', levelsPerTile: scale }))) !==
      undefined;
    for (const level of [65_535.4, 65_535.5, 65_535.6]) {
      const message = refusal(scene, view, level / deepest);
      expect(message !== undefined, `seed ${seed}, level ${level}`).toBe(overflows(level / deepest));
      if (!message) continue;
      expect(overflows(adviceIn(message))).toBe(false);
      expect(overflows(adviceIn(message) * 1.11)).toBe(true);
    }
  }
});

test('65.535 tiles fit at 1,000 a tile, and 65.536 do not', () => {
  expect(refusal(corridor(66), eyeAt(0.465), 1000)).toBeUndefined();
  expectFaults(
    refusal(corridor(66), eyeAt(0.464), 1000),
    fault('depth-overflow', 65.536, '`depthScale` 990'),
  );
});

test.each(['flat', 'panorama'])('a sprite far off the map counts, with the %s lens', (lens) => {
  const far = [{ views: [0], x: -100, y: 1.5, z: 0, width: 1, height: 1, angle: 0 }];
  const view = viewOf({ y: 1.5, angle: 180 }, { width: 9, height: 9, lens });
  expectFaults(refusal({ ...corridor(3), sprites: far }, view, 1000), fault('depth-overflow', 100.5));
});

test('no frame is cast where the size of the map vouches for it', () => {
  const cast = vi.spyOn(Renderer.prototype, 'draw');
  onTestFinished(() => cast.mockRestore());
  expect(refusal(corridor(60), eyeAt(0.5), 1000, { count: 100 })).toBeUndefined();
  expect(cast).not.toHaveBeenCalled();
  expectFaults(refusal(corridor(70), eyeAt(0.5), 1000, { count: 100 }), fault('depth-overflow', 'frame 0'));
  expect(cast).toHaveBeenCalled();
});

test.each([
  ['a short sequence', 2, {}],
  ['a sequence too long to cast', 10_000, { width: 401, height: 201 }],
])('every part of %s is given the one scale that fits all', (_, count, camera) => {
  const scene = sceneOf({
    map: [' '.repeat(301), `#${'.'.repeat(299)}#`, ' '.repeat(301)],
    tiles: { '#': { wall: wallOf(0) } },
    textures: [plain([9, 9, 9])],
  });
  // Frame 0 sees 100 tiles to the east, and the middle frame 199 to the west.
  const messages = [0, count / 2].map((first) =>
    refusal(scene, eyeAt(200, camera), 1000, { count, part: { first, count: 1 } }),
  );
  expect(messages.map(adviceIn)).toEqual([320, 320]);
  expectFaults(messages[0], fault('depth-overflow', 'frame 0', 100, 'every part'));
});
