// Normals, flow and objects, held against the tracer in seeded scenes, and classes. GRIDCAST_SEED_FACTOR tries more seeds.

import { describe, expect, test } from 'vitest';
import { createScene, render, renderClasses, renderFlow, renderNormals } from '../../src/api/core.ts';
import { drawFlow, drawNormals } from '../../src/datasets/truth/draw.ts';
import { findObjects } from '../../src/datasets/truth/objects.ts';
import { surfaceOf } from '../../src/render/surface.ts';
import { expectFaults, thrownBy, worded } from '../faults.ts';
import { Boxes } from '../reference/boxes.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { fromEye, normalAt, pointAfter, project } from '../reference/motion.ts';
import { hitPanel } from '../reference/panels.ts';
import { added, mirrors, panels, sky, slides, sprites } from '../reference/random-features.ts';
import { randomScene } from '../reference/random-scene.ts';
import { nextState, randomState } from '../reference/random-view.ts';
import { rayThrough } from '../reference/rays.ts';
import { hitSprite, spriteIn } from '../reference/sprites.ts';
import { Tracer } from '../reference/tracer.ts';
import { sweep } from '../sweep.ts';

const NUDGE = [0.618034 / 16_384, 1 / 16_384];
const [WIDTH, HEIGHT] = [32, 24];

function twoFrames(dice, scene, lens) {
  const fov = lens === 'panorama' ? dice.pick([360, 200]) : dice.between(50, 110);
  const view = randomState(dice, scene, () => ({
    camera: { width: WIDTH, height: HEIGHT, fov, lens, verticalFov: dice.pick([undefined, 70]) },
    pose: {
      x: dice.between(0, scene.grid.width),
      y: dice.between(0, scene.grid.height),
      z: dice.between(0.2, 1.2),
      angle: dice.between(0, 360),
      pitch: dice.between(-15, 15),
    },
  }));
  for (;;) {
    const reach = { x: 0.4, y: 0.4, z: 0.1, angle: 20, pitch: 5 };
    const pose = Object.fromEntries(
      Object.entries(reach).map(([key, most]) => [key, view.pose[key] + dice.between(-most, most)]),
    );
    if (new Boxes(scene).touch(pose.x, pose.y, pose.z)) continue;
    const next = nextState(dice, scene, { camera: { ...view.camera, fov: fov - dice.pick([0, 7]) }, pose });
    const stirred = (scene.sprites ?? []).map((each, index) => {
      const sprite = view.sprites?.get(index) ?? each;
      return [index, { ...sprite, x: sprite.x + dice.between(-0.2, 0.2), z: sprite.z + 0.05 }];
    });
    return [view, dice.chance(0.5) ? next : { ...next, sprites: new Map(stirred) }];
  }
}

const furnished = (dice, more = []) =>
  [panels, sprites, sky, ...more].reduce(
    (made, add) => add(dice, made),
    randomScene(dice, { heights: true }),
  );
const centreOf = (pixel) => [(pixel % WIDTH) + 0.5 + NUDGE[0], Math.floor(pixel / WIDTH) + 0.5 + NUDGE[1]];
const surface = ({ hit }) =>
  hit ? [hit.part, hit.part !== 'panel' && hit.face, hit.sprite ?? [hit.i, hit.j]].join() : 'far';

test.each([
  ...['flat', 'angular', 'panorama'].map((lens) => [lens, 'plain doors', []]),
  ['flat', 'doors that slide any way, mirrors and added sprites', [slides, mirrors, added]],
])('normals and flow are those of the tracer, with the %s lens and %s', (lens, _, more) => {
  const met = new Set();
  const faults = [];
  for (const seed of seeds(sweep(15, 40))) {
    const dice = new Dice(14, seed);
    const scene = furnished(dice, more);
    const tracer = new Tracer(scene);
    const [view, next] = twoFrames(dice, scene, lens);
    const normals = drawNormals(scene, view);
    const { flow, mask } = drawFlow(scene, view, next);
    for (let pixel = 0; pixel < mask.length; pixel++) {
      const [x, y] = centreOf(pixel);
      const { hit } = tracer.stopAt(view, x, y);
      const check = (what, isRight) =>
        isRight || faults.push(`seed ${seed}, pixel ${pixel}: ${what} of ${surface({ hit })}`);
      check(
        'normal',
        normalAt(scene, view, hit).every((part, axis) => Math.abs(part - normals[pixel * 3 + axis]) < 1e-6),
      );

      const point = hit && pointAfter(scene, view, next, hit);
      const place = project(next, point ? fromEye(next, point) : rayThrough(view, x, y).direction);
      const [u, v] = place ? [place.x - x, place.y - y] : [0, 0];
      const error = Math.hypot(flow[pixel * 2] - u, flow[pixel * 2 + 1] - v);
      check('flow', error < 1e-3 * Math.max(1, (u * u + v * v) / 1000));

      let expected = 2;
      if (place && place.x >= 0 && place.x < WIDTH && place.y >= 0 && place.y < HEIGHT) {
        const there = tracer.stopAt(next, place.x, place.y);
        const centre = tracer.stopAt(
          next,
          Math.floor(place.x) + 0.5 + NUDGE[0],
          Math.floor(place.y) + 0.5 + NUDGE[1],
        );
        // Within half a pixel of an edge, either answer is allowed.
        if (surface(there) !== surface(centre)) continue;
        const isBehind =
          there.hit &&
          surface(there) !== surface({ hit }) &&
          (!hit || there.hit.depth < place.depth * (1 + 1e-9));
        expected = Number(Boolean(point?.isGone || isBehind));
      }
      check(`mask ${mask[pixel]}`, mask[pixel] === expected);
      met.add(`${hit?.part ?? 'far'} ${expected}`);
    }
  }
  expect(faults.slice(0, 5)).toEqual([]);
  // Each of five kinds of surface was seen, hidden and out of frame.
  expect(met.size).toBe(15);
});

test('an object alone covers the pixels that the tracer says', () => {
  const kinds = new Set();
  for (const seed of seeds(30)) {
    const dice = new Dice(15, seed);
    const scene = furnished(dice, [slides]);
    const tracer = new Tracer(scene);
    const [view] = twoFrames(dice, scene, dice.pick(['flat', 'angular', 'panorama']));
    for (const { id, wholeArea } of findObjects(scene, view, 1)) {
      const { kind, sprite, cell } = surfaceOf(scene, id);
      let count = 0;
      for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        const ray = rayThrough(view, ...centreOf(pixel));
        const hit = cell
          ? hitPanel(scene, view, ray, ...cell)
          : hitSprite(scene, view, ray, spriteIn(view, scene, sprite), sprite);
        if (hit && tracer.alphaAt(view, hit) >= 128) count++;
      }
      expect(wholeArea, `seed ${seed}, ${kind}`).toBe(count);
      kinds.add(kind);
    }
  }
  expect(kinds.size).toBe(2);
});

describe('in a bare room', async () => {
  const room = await createScene({
    map: ['#####', '#...#', '#...#', '#####'],
    floor: 'stone',
    ceiling: 'planks',
    player: { x: 1.3, y: 1.4, angle: -20 },
    camera: { width: 64, height: 48, fov: 90 },
  });

  test('nothing is hidden, not even in the corners', () => {
    const { mask } = renderFlow(room, { next: { pose: { x: 1.5, y: 1.7, z: 0.6, angle: -10 } } });
    expect(new Set(mask)).toEqual(new Set([0, 2]));
  });

  test('what stands still has no flow at all', () => {
    const { data, mask } = renderFlow(room, { next: {} });
    expect(data).toEqual(new Float32Array(64 * 48 * 2));
    expect(mask).toEqual(new Uint8Array(64 * 48));
  });

  test('a step to the right moves a wall left by the focal length times the step, over its depth', () => {
    const pose = { x: 2, y: 2, angle: 0 };
    const middle = 24 * 64 + 32;
    const { data } = renderFlow(room, { pose, next: { pose: { ...pose, y: 2.25 } } });
    expect([...data.subarray(middle * 2, middle * 2 + 2)]).toEqual([-4, 0]);
    expect([...renderNormals(room, { pose }).data.subarray(middle * 3, middle * 3 + 3)]).toEqual([-1, 0, 0]);
  });

  test('the arrays that are given are filled, and the next colours are not disturbed', () => {
    const [into, maskInto, before] = [new Float32Array(64 * 48 * 2), new Uint8Array(64 * 48), render(room)];
    const { data, mask } = renderFlow(room, { pose: { angle: 0 }, next: {}, into, maskInto });
    expect([data === into, mask === maskInto, into[0] < 0]).toEqual([true, true, true]);
    expect(render(room)).toEqual(before);
    expectFaults(
      thrownBy(() => renderFlow(room, {})),
      worded('wrong-argument', 'next frame'),
    );
  });
});

describe('classes', () => {
  const data = {
    map: { maze: { width: 5, height: 5, open: { '.': 3, u: 1, b: 1, t: 1 } } },
    tiles: { u: { sprite: 'urn' }, b: { sprite: 'barrel', class: 'container' }, t: { thing: 'torch' } },
    props: { torch: { sprite: [{ texture: 'flame', class: 'fire' }, 'urn'] } },
    floor: 'dirt',
    ceiling: 'planks',
  };

  test('are the same in every maze, with or without its ceiling', async () => {
    const names = ['background', 'container', 'fire', 'floor dirt', 'sprite urn', 'wall dirt', 'wall stone'];
    const counts = new Set();
    for (let seed = 0; seed < 12; seed++) {
      const scene = await createScene(data, { seed });
      counts.add(scene.sprites?.length);
      expect(renderClasses(scene).names).toEqual([...names, 'ceiling planks', 'wall planks']);
    }
    expect(counts.size).toBeGreaterThan(2);
    expect(renderClasses(await createScene(data, { ceiling: false })).names).toEqual(names);
  });

  test('leave out a halo, which no pixel belongs to', async () => {
    const tiles = { ...data.tiles, '.': { sprite: { texture: 'halo', blend: 'add' } } };
    const [plain, haloed] = await Promise.all([createScene(data), createScene({ ...data, tiles })]);
    expect(renderClasses(haloed)).toEqual(renderClasses(plain));
  });

  test.each([
    [{ wall: 'bricks', class: 'it' }, 'it', 'floor dirt'],
    [{ panel: { texture: 'door' }, class: 'it' }, 'it', 'floor dirt'],
    [{ sprite: 'red', class: 'it' }, 'it', 'floor dirt'],
    [{ sprite: { texture: 'red', class: 'own' }, class: 'it' }, 'own', 'floor dirt'],
    [{ class: 'it' }, 'wall stone', 'it'],
    [
      { sprite: [{ pattern: 'bricks' }, { pattern: 'bricks', colors: ['red'] }] },
      'sprite bricks (2)',
      'floor dirt',
    ],
  ])('of the tile %j', async (tile, ahead, underfoot) => {
    const scene = await createScene({
      map: ['####', '#.X#', '####'],
      tiles: { X: tile },
      floor: 'dirt',
      player: { x: 1.1, y: 1.5 },
    });
    const classAt = (lookAt) => {
      const { data: classes, names } = renderClasses(scene, { lookAt, camera: { width: 1, height: 1 } });
      return names[classes[0]];
    };
    expect(classAt({ x: 2.5, y: 1.5, z: 0.5 })).toBe(ahead);
    expect(classAt({ x: tile.wall ? 1.9 : 2.2, y: 1.5, z: 0 })).toBe(underfoot);
  });
});
