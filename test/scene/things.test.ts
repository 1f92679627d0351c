// Sprites with keys, tiles that carry several things, and props.

import { expect, test } from 'vitest';
import { render, renderDepth, renderLabels } from '../../src/api/frames.ts';
import { findRoute } from '../../src/api/moving.ts';
import { createScene } from '../../src/loading/load.ts';
import { movedSprites } from '../../src/render/model/motion.ts';
import { describeSurface } from '../../src/render/surface.ts';
import { resolveState, withView } from '../../src/scene/view/view.ts';
import { drawMap } from '../../src/tools/inspect/map/map.ts';
import { probePixel } from '../../src/tools/inspect/probe.ts';
import { fault, worded } from '../faults.ts';
import { expectSceneFaults, room, YAML_ROOM, yaml } from './helpers.ts';

const HALL = {
  map: ['#######', '#...s.#', '#.....#', '#.....#', '#######'],
  tiles: { s: { wall: 'stone', height: 0.25 } },
  floor: 'cobbles',
  lights: [{ x: 2.5, y: 2.5, color: 'orange', radius: 3 }],
  player: { x: 1.25, y: 2.5 },
  camera: { width: 96, height: 48, fov: 100 },
};
const hall = (keys) => createScene({ ...HALL, ...keys });
const GUARD = { name: 'guard', views: ['urn', 'barrel', 'tree', 'bush'], height: 0.6 };
const KEYS = [
  { time: 1, x: 2.5, y: 1.5, angle: 350 },
  { time: 3, x: 5.5 },
  { time: 5, y: 3.5, angle: 130 },
];
const layers = (scene, view = {}) => [render, renderDepth, renderLabels].map((draw) => draw(scene, view));
const mapOf = (scene, view = {}, changes = {}) => {
  const { data } = drawMap(scene, { ...resolveState(scene, view), ...changes });
  return Buffer.from(data);
};
const places = (items) => items.map(({ x, y, z }) => [x, y, z]);

test.each([
  [-4, { x: 2.5, y: 1.5, angle: 350 }],
  [1.5, { x: 3.25, y: 1.5, angle: 350 }],
  [2.5, { x: 4.75, y: 1.5, z: 0.25, angle: 350 }],
  [4, { x: 5.5, y: 2.5, angle: 60 }],
  [9, { x: 5.5, y: 3.5, angle: 130 }],
])('at time %d, a keyed sprite is drawn and mapped as one written at %j', async (time, place) => {
  for (const look of [{}, { sun: {} }]) {
    const keyed = await hall({ ...look, sprites: [{ ...GUARD, keys: KEYS }] });
    const written = await hall({ ...look, sprites: [{ ...GUARD, ...place }] });
    // Light that was baked for another time must not show.
    render(keyed);
    expect(layers(keyed, { time })).toEqual(layers(written));
    expect(mapOf(keyed, { time }).equals(mapOf(written))).toBe(true);
  }
});

test('with a z in any key, a sprite leaves the ground', async () => {
  const keys = [{ time: 0 }, { time: 2, x: 2.5, z: 0.75 }, { time: 4, x: 4.5 }];
  const scene = await hall({ sprites: [{ texture: 'urn', x: 4.5, y: 1.5, keys }] });
  expect(places([1, 3, 4].map((time) => movedSprites(scene, { time }).get(0)))).toEqual([
    [3.5, 1.5, 0.5],
    [3.5, 1.5, 0.75],
    [4.5, 1.5, 0.75],
  ]);
});

test('only sprites with keys are worked out for a frame', async () => {
  const bob = { texture: 'urn', keys: [{ time: 0 }, { time: 1, z: 0.5 }] };
  const scene = await hall({ tiles: { '.': { sprite: 'urn' }, s: { sprite: bob } } });
  expect([...movedSprites(scene, { time: 0.5 })]).toMatchObject([[3, { x: 4.5, y: 1.5, z: 0.25 }]]);
});

test('a change starts from where the keys have the sprite', async () => {
  const keyed = await hall({ sprites: [{ ...GUARD, keys: KEYS }] });
  const written = await hall({ sprites: [{ ...GUARD, x: 4.75, y: 2.5, angle: 350 }] });
  expect(layers(keyed, { time: 2.5, sprites: { guard: { y: 2.5 } } })).toEqual(layers(written));
  expect(render(keyed, { time: 2.5, sprites: { guard: { hidden: true } } })).toEqual(render(await hall({})));
});

test("a probe tells a keyed sprite's place and view at the frame's time", async () => {
  const scene = await hall({ sprites: [{ views: ['red', 'lime', 'blue', 'tan'], keys: KEYS }] });
  const { surface } = probePixel(scene, resolveState(scene, { time: 4 }), 48, 24).ray.hit;
  expect(describeSurface(surface)).toBe('sprites[0] at (5.5, 2.5), texture lime');
});

test('a route goes around a keyed sprite where it is', async () => {
  const keys = [
    { time: 0, x: 5.5, y: 1.5 },
    { time: 1, x: 3.5, y: 2.5 },
  ];
  const route = async (time) =>
    findRoute(
      withView(await hall({ sprites: [{ texture: 'urn', keys }] }), { time }),
      { x: 1.5, y: 2.5 },
      { x: 5.5, y: 3.5 },
    );
  expect(await route(0)).toHaveLength(2);
  expect((await route(1)).length).toBeGreaterThan(2);
});

test("a map shows a frame's own doors", async () => {
  const [shut, open] = await Promise.all(
    [0, 0.75].map((share) => hall({ tiles: { s: { panel: { texture: 'door', open: share } } } })),
  );
  expect(mapOf(shut).equals(mapOf(open))).toBe(false);
  expect(mapOf(shut, {}, { doors: new Map([[11, 0.75]]) }).equals(mapOf(open))).toBe(true);
});

const TORCH = {
  sprite: [
    { texture: 'brown', offset: [0.625, 0], height: 0.5, width: 0.1 },
    { texture: 'yellow', offset: [0.625, 0.125], z: 0.5, height: 0.25, angle: 10, name: 'flame' },
  ],
  light: { offset: [0.75, 0], z: 0.625 },
};
const TORCHLIT = {
  map: ['####t##', ...HALL.map.slice(1)],
  props: { torch: TORCH, spare: { sprite: 'tree', light: {} } },
  tiles: { ...HALL.tiles, t: { wall: 'bricks', thing: { prop: 'torch', angle: 270 } } },
  things: [{ prop: 'torch', x: 5.5, y: 2.5, z: 0.125, angle: 180, name: 'gate' }],
  sprites: [{ texture: 'urn', x: 2.5, y: 3.5 }],
};

test("a prop's parts are turned, and stand on the ground under each or on the thing's z", async () => {
  const scene = await hall(TORCHLIT);
  expect(places(scene.sprites)).toEqual([
    [4.5, 1.125, 0.25],
    [4.375, 1.125, 0.75],
    [4.875, 2.5, 0.125],
    [4.875, 2.375, 0.625],
    [2.5, 3.5, 0],
  ]);
  expect(scene.sprites.map(({ angle }) => angle)).toEqual([270, 280, 180, 190, 0]);
  expect(places(scene.lights)).toEqual([
    [4.5, 1.25, 0.875],
    [4.75, 2.5, 0.75],
    [2.5, 2.5, 0.5],
  ]);
  expect(scene.mistakes).toBeUndefined();
  expect(scene.textures.map(({ name }) => name)).not.toContain('tree');
});

test('a tile carries lists, its own sprites first, and only a placed light dims the ambient', async () => {
  const props = { lamp: { sprite: 'blue', light: {} } };
  const tile = {
    thing: ['lamp', { prop: 'lamp', offset: [0.25, 0], angle: 90 }],
    sprite: ['red', { texture: 'lime', z: 0.5 }],
    light: [{ z: 0.25 }, { z: 0.75 }],
  };
  const scene = await room({ map: ['...', '.aa'], props, tiles: { a: tile } });
  expect(scene.sprites.map(({ views, x }) => `${scene.textures[views[0]].name} ${x}`).join()).toBe(
    'red 1.5,lime 1.5,blue 1.5,blue 1.75,red 2.5,lime 2.5,blue 2.5,blue 2.75',
  );
  expect(scene.lights.map(({ z }) => z)).toEqual([0.25, 0.75, 0.5, 0.5, 0.25, 0.75, 0.5, 0.5]);
  expect((await room({ props })).tiles[0].ambient).toBeUndefined();
  expect((await room({ props, things: [{ prop: 'lamp', x: 2, y: 2 }] })).tiles[0].ambient[0]).toBe(0.25);
});

test("programs and probes name a prop's sprites", async () => {
  const scene = await hall(TORCHLIT);
  const raised = (key) =>
    renderLabels(scene, { sprites: { [key]: { z: 9 } } })
      .legend.filter(({ z }) => z === 9)
      .map(({ sprite }) => sprite);
  expect(['gate', 'flame', 'gate.flame', '0'].map(raised)).toEqual([[2, 3], [1, 3], [3], [4]]);
  const { surface } = probePixel(scene, resolveState(scene, { camera: { fov: 20 } }), 48, 30).ray.hit;
  expect(describeSurface(surface)).toBe('sprite of things[0] at (4.875, 2.5), prop torch, texture brown');
});

test('slips name the key or the thing, and its line', async () => {
  const { mistakes } =
    await yaml(`${YAML_ROOM}props: { post: { sprite: [urn, { texture: urn, offset: [1, 0] }] } }
things: [{ prop: post, x: 1.5, y: 1.5 }]
sprites:
  - { texture: urn, x: 1.25, keys: [{ time: 0, x: 1.5, y: 1.5 },
      { time: 1, x: 9 }] }`);
  expect(mistakes).toEqual([
    expect.stringMatching(
      /line 4: props.post.sprite\[1\], placed by things\[0\], at x 2.5, y 1.5 is inside the wall/,
    ),
    expect.stringMatching(/line 6: sprites\[0\].x has no effect/),
    expect.stringMatching(/line 7: sprites\[0\].keys\[1\] at x 9, y 1.5 is off/),
  ]);
});

const LAMP = 'props: { lamp: { sprite: urn, light: {} } }\n';
test.each([
  ['sprites: [{ texture: urn, y: 1 }]', fault('missing-key', '3:11', 'sprites[0]', '"x"')],
  [
    'sprites: [{ texture: urn, keys: [{ time: 0, x: 1 }, { time: 1, y: 1 }] }]',
    worded('missing-key', '"y"', 'first key'),
  ],
  ['sprites: [{ texture: urn, x: 1, y: 1, keys: [] }]', worded('bad-value', 'keys', 'one or more')],
  ['sprites: [{ texture: urn, x: 1, y: 1, keys: [{ z: 1 }] }]', fault('missing-key', '3:46', '"time"')],
  [
    'sprites: [{ texture: urn, x: 1, y: 1, keys: [{ time: 1 }, { time: 1 }] }]',
    worded('bad-order', '3:67', 1),
  ],
  ['tiles: { .: { sprite: { texture: urn, keys: [{ time: 1 }, { time: 0 }] } } }', fault('bad-order', 1)],
  ['tiles: { .: { sprite: { texture: urn, keys: [{ time: 1, x: 2 }] } } }', fault('unknown-key', '"x"')],
  ['tiles: { .: { sprite: [urn, barel] } }', fault('unknown-texture', '3:29', '"barel"')],
  ['tiles: { .: { light: [{}, { radius: 0 }] } }', worded('bad-value', 'light[1].radius', 0)],
  ['tiles: { .: { light: { power: 2 } } }', fault('unknown-key', '3:24', '"power"')],
  ['props: { spare: { sprite: barel } }', fault('unknown-texture', '3:27', '"barel"')],
  ['props: { spare: { sprites: [urn] } }', fault('unknown-key', '"sprite"')],
  [`${LAMP}tiles: { .: { thing: lmap } }`, worded('unknown-prop', '4:22', '"lmap"', '"lamp"')],
  ['things: [{ prop: constructor, x: 1, y: 1 }]', worded('unknown-prop', '3:18', 'under props')],
  [`${LAMP}things: [{ prop: lamp, x: 1.5 }]`, fault('missing-key', 'things[0]', '"y"')],
  [
    `${LAMP}things: [{ prop: lamp, x: 0.5, y: 0.5 }]`,
    worded('in-wall', '4:10', 'props.lamp.light', 'things[0]'),
  ],
  [
    `${LAMP}things: [&a { prop: lamp, x: 1.5, y: 1.5, name: a }, *a]`,
    worded('duplicate-name', 'things[1]', '"a"'),
  ],
])('%s is refused', (text, expected) => expectSceneFaults(yaml(YAML_ROOM + text), expected));

test('limits count what is placed', async () => {
  const map = Array(100).fill('.'.repeat(100));
  const keys = Array.from({ length: 101 }, (_, time) => ({ time }));
  const props = {
    crowd: { sprite: Array(1000).fill('red') },
    pair: { light: [{ radius: 1 }, { radius: 1 }] },
    dancer: { sprite: { texture: 'red', keys } },
    beacon: { light: { radius: 32 } },
  };
  const everywhere = (thing) => room({ map, props, tiles: { '.': { thing } } });
  const listed = (prop, count) => room({ props, things: Array(count).fill({ prop, x: 2, y: 2 }) });
  await expectSceneFaults(
    everywhere('crowd'),
    fault('over-limit', /^tiles\["."\].thing:/, 10000000, 'sprites'),
  );
  await expectSceneFaults(everywhere('pair'), fault('over-limit', 20000, 'lights'));
  await expectSceneFaults(everywhere('dancer'), worded('over-limit', 1010000, 'sprite keys'));
  await expectSceneFaults(listed('crowd', 501), fault('over-limit', /^things:/, 501000, 'sprites'));
  await expectSceneFaults(listed('beacon', 98), worded('over-limit', 100352));
});
