import { describe, expect, test } from 'vitest';
import { createScene } from '../../../src/loading/load.ts';
import { drawColors, drawSurfaceIds } from '../../../src/render/draw.ts';
import { surfaceOf } from '../../../src/render/surface.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { explain } from '../../../src/tools/inspect/explain.ts';
import { probePixel } from '../../../src/tools/inspect/probe.ts';
import { Dice, seeds } from '../../reference/dice.ts';
import {
  ambient,
  animation,
  EVERYTHING,
  exposure,
  FINISHES,
  lights,
  panels,
  sky,
  smooth,
  sprites,
} from '../../reference/random-features.ts';
import { randomScene } from '../../reference/random-scene.ts';
import { randomState, VIEWS } from '../../reference/random-view.ts';
import { panelOf, plain, sceneOf, viewOf, wallOf } from '../../reference/sketch.ts';
import { sweep } from '../../sweep.ts';

/** The wall ahead is two tiles away. */
const HALL = {
  map: ['#####', '#...#', '#...#', '#...#', '#####'],
  tiles: { '#': { wall: '#c86432' }, '.': {} },
  floor: 'stone',
  player: { x: 2, y: 2.5, angle: 0 },
};

async function probeOf(data, x, y) {
  const scene = await createScene(data);
  return probePixel(scene, resolveState(scene), x, y);
}

test('a wall two tiles ahead is 138.56 pixels tall, even at the side of the frame', async () => {
  const probe = await probeOf(HALL, 0, 100);
  const { direction, crossings, hit } = probe.ray;
  expect(direction.angle).toBeCloseTo(29.922, 3);
  expect(crossings.map(({ axis, line }) => axis + line)).toEqual(['y2', 'x3', 'x4']);
  expect(hit.surface).toMatchObject({ kind: 'wall', cell: [4, 1], face: 'west' });
  expect(hit.depth).toBeCloseTo(2, 9);
  expect(hit.distance).toBeCloseTo(2 / Math.cos((29.9224 * Math.PI) / 180), 4);
  expect(explain(probe)).toContain('138.56 pixels = 1 × 277.13 / 2');
  expect(explain(probe)).toContain('31 to 168, between edges at 30.72 and 169.28');
});

test('a wall reaches down into a pit only beside it', async () => {
  const tiles = { ...HALL.tiles, '~': { height: -0.25 } };
  const sizeWith = async (row) =>
    (await probeOf({ ...HALL, tiles, map: HALL.map.with(2, row) }, 160, 100)).ray.hit.projection.size;
  expect([await sizeWith('#~..#'), await sizeWith('#..~#')]).toEqual([1, 1.25]);
});

test('the middle ray shows none of its nudge', async () => {
  const text = explain(await probeOf({ ...HALL, camera: { width: 321, height: 201 } }, 160, 100));
  expect(text).toMatch(/angle +0°, straight ahead\n +direction +\(1, 0\) on the map and 0 up/);
});

test('shade and fog are steps with their weights', async () => {
  const scene = { ...HALL, sideShade: 0.5, fog: { color: '#fff', start: 1, end: 5 } };
  const text = explain(await probeOf(scene, 160, 100));
  expect(text).toMatch(/light +#643219 +100 +50 +25 +× 0.5,/);
  expect(text).toMatch(/fog +#8b6553 .* 0.25 of #ffffff/);
});

test('a long list of crossings is whole in the data and short in the text', async () => {
  const map = ['#'.repeat(62), `#${'.'.repeat(60)}#`, '#'.repeat(62)];
  const probe = await probeOf({ ...HALL, map, player: { x: 1.5, y: 1.5, angle: 0 } }, 160, 100);
  expect(probe.ray.crossings).toHaveLength(60);
  expect(explain(probe)).toMatch(/6 +x = 7.*\n.*48 more.*\n +55 +x = 56/);
});

test('a ray passes between bars, and tells of it', async () => {
  const scene = await createScene({
    ...HALL,
    map: ['#####', '#...#', '#..g#', '#...#', '#####'],
    tiles: { ...HALL.tiles, g: { panel: { texture: 'grate', along: 'y' } } },
  });
  const probe = (...args) => probePixel(scene, ...args);
  const row = Array.from({ length: 100 }, (_, x) => probe(resolveState(scene), 110 + x, 80));
  expect(new Set(row.map(({ ray }) => `${ray.passed.length} ${ray.hit.surface.kind}`))).toEqual(
    new Set(['0 panel', '1 wall']),
  );
  expect(explain(row.find(({ ray }) => ray.passed.length > 0))).toMatch(
    /panel \(3, 2\).*depth 1.5 .*alpha 0/,
  );
});

test('a probe lists the layers that are blended, farthest first', () => {
  const tiles = { '#': { wall: wallOf(0) }, g: { panel: panelOf(1) } };
  const textures = [plain([0, 0, 255]), plain([255, 0, 0, 51])];
  const scene = sceneOf({ map: ['#', 'g'], tiles, textures });
  const { ray, color } = probePixel(scene, viewOf({ y: 3, angle: 90 }), 160, 100);
  expect(ray.blended.map(({ surface, cover }) => `${surface.kind} ${cover}`)).toEqual([
    'wall 255',
    'panel 51',
  ]);
  expect(ray.hit.surface.kind).toBe('wall');
  expect(color).toEqual([51, 0, 204]);
});

describe.each([
  ['level maps', false, []],
  ['all but lights', true, [panels, sprites, sky, animation, ambient]],
  ['all but the sun', true, [panels, sprites, sky, animation, ambient, lights]],
  ['everything', true, EVERYTHING],
  ['everything, smooth', true, [...EVERYTHING, smooth]],
  ['everything, finished', true, [...EVERYTHING, ...FINISHES]],
  ['everything, finished and exposed', true, [...EVERYTHING, ...FINISHES, exposure]],
])('on %s, a probe agrees with the frame', (_, heights, features) => {
  test.each(Object.keys(VIEWS).map((name, kind) => [name, kind]))('%s', (name, kind) => {
    for (const seed of seeds(sweep(1, 3))) {
      const dice = new Dice(kind, seed);
      const scene = features.reduce((made, add) => add(dice, made), randomScene(dice, { heights }));
      const view = randomState(dice, scene, VIEWS[name]);
      const [{ width, height, data }, labels] = [drawColors(scene, view), drawSurfaceIds(scene, view)];
      for (let tries = 0; tries < 40; tries++) {
        const [x, y] = [dice.whole(0, width - 1), dice.whole(0, height - 1)];
        const [probe, at, where] = [
          probePixel(scene, view, x, y),
          y * width + x,
          `seed ${seed}, pixel ${x},${y}`,
        ];
        expect(probe.color, where).toEqual([...data.subarray(at * 4, at * 4 + 3)]);
        const { surface, colors, light, fog, projection } = probe.ray.hit;
        const { texture: _texture, ...place } = surfaceOf(scene, labels[at], view);
        expect(surface, where).toMatchObject(place);
        expect(explain(probe), where).not.toMatch(/NaN|undefined|Infinity/);
        if (projection) expect(projection.rows[0] <= y && y <= projection.rows[1], where).toBe(true);
        // The factors that it states give the colours that it states.
        const products = colors.texel.map((level, channel) => level * light.factor[channel]);
        const gain = (Math.max(...products) ** 2 - Math.max(...colors.texel) ** 2) / 255 ** 2;
        const errors = products.flatMap((product, channel) => [
          (scene.exposure ? product / Math.sqrt(1 + Math.max(0, gain)) : Math.min(product, 255)) -
            colors.lit[channel],
          colors.lit[channel] +
            (fog ? (fog.color[channel] - colors.lit[channel]) * fog.weight : 0) -
            colors.final[channel],
        ]);
        expect(Math.max(...errors.map(Math.abs)), where).toBeLessThan(3);
      }
    }
  });
});
