// Panels stop light. Each expected value here is worked out from docs/light.md, with no tracer.

import { describe, expect, test } from 'vitest';
import { drawColors } from '../../src/render/draw.ts';
import { levelOf } from '../../src/render/level/level.ts';
import { SceneStore } from '../../src/render/level/scene-store.ts';
import { GROUND, TOP } from '../../src/render/level/surface-id.ts';
import { LightCache } from '../../src/render/light/light-cache.ts';
import { threadMemory } from '../../src/render/wasm/memory.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { pixelAt } from '../reference/judge.ts';
import { EVERYTHING, FINISHES } from '../reference/random-features.ts';
import { randomScene } from '../reference/random-scene.ts';
import { nextState, randomState, VIEWS } from '../reference/random-view.ts';
import { paint, panelOf, plain, sceneOf, spriteOf, viewOf, wallOf } from '../reference/sketch.ts';
import { sweep } from '../sweep.ts';
import { PAINTERS } from './painters.ts';
import { expectNear, redsIn } from './pixels.ts';

const DARK = [0, 0, 0];
const GREY = plain([200, 200, 200]);
const GRATE = { name: 'grate', picture: paint(4, 1, (x) => [200, 200, 200, x === 0 ? 255 : 0]) };
/** From shut to open in one second. */
const OPENING = [
  { time: 0, open: 0 },
  { time: 1, open: 1 },
];
const TORCH = { x: 1.5, y: 1.5, z: 0.5, brightness: [1, 1, 1], radius: 8 };

function hall(row, { panel = {}, ambient = DARK, ...more } = {}) {
  const room = { floor: 0, ceiling: 0, ambient };
  const door = { ...room, panel: panelOf(0, { open: OPENING, ...panel }) };
  return sceneOf({
    map: ['#'.repeat(row.length), row, '#'.repeat(row.length)],
    tiles: { '#': { wall: wallOf(0), ambient }, '.': room, D: door },
    textures: [GREY, GRATE],
    sideShade: 1,
    lights: [TORCH],
    ...more,
  });
}

describe.each(PAINTERS)('%s', (_, render) => {
  /** Of the hall's east end. */
  const endWall = (scene, time) =>
    pixelAt(render(scene, { ...viewOf({ x: 5.2, y: 1.5 }, { width: 1, height: 1 }), time }), 0, 0);
  /** With nothing in the way: the torch is half its radius off. */
  const FULL = 200 * (9 / 16);
  const lights = [{ ...TORCH, x: 2 }];

  test.each([0, 0.1, 0.5, 0.6, 0.99, 1])(
    'a shut door at offset %d leaves the room behind as dark as with no light',
    (offset) => {
      const more = {
        panel: { offset },
        ambient: [0.25, 0.25, 0.25],
        sprites: [spriteOf(0, { x: 5.5, y: 1.5, width: 0.2 })],
      };
      const scene = hall('#..D..#', { ...more, lights: [{ ...TORCH, brightness: [4, 4, 4] }] });
      // From just behind the door, where its floor and jambs are large.
      const view = viewOf(
        { x: 3.2 + offset, y: 1.4, z: 0.3 },
        { width: 96, height: 48, fov: 360, lens: 'panorama' },
      );
      expect(redsIn(render(scene, view))).toEqual(redsIn(render({ ...scene, lights: [] }, view)));
      expect(Math.max(...redsIn(render(scene, { ...view, time: 1 })))).toBe(255);
    },
  );

  test('the light behind a door rises with how far it is open', () => {
    const scene = hall('#..D..#', { lights });
    const times = Array.from({ length: 11 }, (_, step) => step / 10);
    const levels = times.map((time) => endWall(scene, time));
    for (const [step, time] of times.entries()) {
      expectNear(levels[step], [FULL * time]);
      if (step > 0) expect(levels[step][0]).toBeGreaterThan(levels[step - 1][0]);
    }
  });

  test('a grate that is a quarter bars passes three quarters, and two in a row the square of that', () => {
    expectNear(endWall(hall('#..D..#', { lights, panel: { texture: 1 } }), 0), [FULL * 0.75]);
    expectNear(endWall(hall('#.DD..#', { lights, panel: { texture: 1 } }), 0), [FULL * 0.75 ** 2]);
  });

  test('a door shades the wall close behind it under its foot too', () => {
    const tiles = {
      '#': { wall: wallOf(0), height: 3 },
      D: { height: 1, ceilingHeight: 3, ambient: DARK, panel: panelOf(0, { along: 'y', offset: 0.9 }) },
    };
    const scene = sceneOf({
      map: ['D#'],
      tiles,
      textures: [GREY],
      lights: [{ ...TORCH, x: 0.3, y: 0.5, z: 2.5 }],
    });
    const wallAt = (z) => pixelAt(render(scene, viewOf({ x: 0.95, z }, { width: 1, height: 1 })), 0, 0);
    expect(wallAt(0.99)[0]).toBeLessThan(10);
    expect(wallAt(0.25)[0]).toBeGreaterThan(50);
  });
});

test.each([
  ['plain', EVERYTHING],
  ['finished', [...EVERYTHING, ...FINISHES]],
])('a %s frame is the same whatever frames were drawn before it', (_, features) => {
  for (const seed of seeds(sweep(4, 12))) {
    const dice = new Dice(12, seed);
    const scene = features.reduce((made, add) => add(dice, made), randomScene(dice, { heights: true }));
    const first = randomState(dice, scene, VIEWS['any pose']);
    const film = [first, ...[1, 2, 3].map(() => nextState(dice, scene, first))];
    // A copy of a scene has nothing baked.
    const alone = film.map((state) => drawColors({ ...scene }, state).data.join());
    for (const frame of [0, 1, 2, 3, 1, 1, 0, 3, 2]) {
      expect(
        drawColors(scene, film[frame]).data.join() === alone[frame],
        `seed ${seed}, frame ${frame}`,
      ).toBe(true);
    }
  }
});

test('only the patches that a moving door shades are baked again', () => {
  const scene = hall('#..D..D..#', {
    lights: [
      { ...TORCH, radius: 4 },
      { ...TORCH, x: 8.5, radius: 2.2 },
    ],
  });
  const cache = new LightCache(threadMemory(), new SceneStore(threadMemory()));
  const columns = [1, 2, 4, 7, 8];
  /** A patch that is baked again gets a new address. */
  function floorPatches(open) {
    const { lightMap } = cache.of(levelOf(scene), { ...viewOf({}), time: 0.5, doors: new Map([[13, open]]) });
    return columns.map((i) => lightMap.patchOn(10 + i, GROUND, TOP, 0));
  }
  const before = floorPatches(0.3);
  expect(before).not.toContain(0);
  expect(floorPatches(0.3)).toEqual(before);
  const after = floorPatches(0.6);
  expect(columns.filter((_, index) => after[index] !== before[index])).toEqual([4]);
});
