// A frame with moved sprites and doors is that of a scene written so.

import { createScene, render, renderDepth, renderLabels } from 'gridcast';
import { expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { expectRefusal, fault, worded } from '../faults.ts';

const HALL = {
  map: ['#########', '#..s#..b#', '#.p.D.s.#', '#b..#.u.#', '#.s.E...#', '#########'],
  tiles: {
    s: { wall: 'stone', height: 0.25 },
    p: { height: -0.3 },
    b: { sprite: { name: 'barrels', texture: 'barrel', height: 0.5 } },
    u: { sprite: { name: 'urn', texture: 'urn', offset: [0.25, 0] } },
    D: { panel: { texture: 'door' } },
    E: {
      panel: {
        texture: 'gate',
        open: [
          { time: 0, open: 0.2 },
          { time: 1, open: 1 },
        ],
      },
    },
  },
  floor: 'cobbles',
  ceiling: 'planks',
  sprites: [
    { name: 'guard', views: ['red', 'urn', 'tree', 'bush'], x: 3.5, y: 2.5, height: 0.6 },
    { texture: 'flame', x: 2.5, y: 1.5, z: 0.4, height: 0.3 },
    { texture: 'column', x: 3.5, y: 1.5, height: 0.4 },
  ],
  player: { x: 1.5, y: 2.5 },
  camera: { width: 96, height: 48, fov: 100 },
};
const LIGHTS = [
  { x: 2.5, y: 2.5, color: 'orange', radius: 2 },
  { x: 6.5, y: 1.5 },
];

test.each([
  ['unlit', HALL],
  ['lit', { ...HALL, lights: LIGHTS }],
])('in any %s frame', async (_, data) => {
  const scene = await createScene(data);
  const plain = render(scene).data;
  let differing = 0;
  for (let seed = 0; seed < 60; seed++) {
    const random = randomStream(seed);
    const some = (values) => Object.fromEntries(Object.entries(values).filter(() => random() < 0.6));
    const change = () => ({
      ...some({ x: random() * 10 - 0.5, y: random() * 6, angle: random() * 360 }),
      ...(random() < 0.3 && { z: random() / 2 }),
    });
    const changes = data.sprites.map(change);
    const hidden = changes.map(() => random() < 0.2);
    const [barrels, doors] = [some({ z: random() / 2 }), some({ '4,2': random(), '4,4': random() })];
    const view = { pose: seed % 2 ? { x: 7.5, y: 4.5, angle: 150 } : {}, time: random() };
    const sprites = Object.fromEntries(
      changes.map((each, at) => [at || 'guard', { ...each, hidden: hidden[at] }]),
    );
    const options = { ...view, sprites: { ...sprites, barrels }, doors };

    const edited = structuredClone(data);
    edited.sprites = data.sprites
      .map((each, at) => ({ ...each, ...changes[at] }))
      .filter((_, at) => !hidden[at]);
    Object.assign(edited.tiles.b.sprite, barrels);
    if ('4,2' in doors) edited.tiles.D.panel.open = doors['4,2'];
    if ('4,4' in doors) edited.tiles.E.panel.open = doors['4,4'];
    const written = await createScene(edited);

    const bytes = ({ data }) => Buffer.from(data.buffer);
    for (const draw of [render, renderDepth])
      expect(bytes(draw(scene, options)).equals(bytes(draw(written, view))), `seed ${seed}`).toBe(true);
    const shown = ({ data, legend }) =>
      Array.from(data, (label) => ['kind', 'texture', 'x', 'y', 'z'].map((key) => legend[label][key])).join();
    expect(shown(renderLabels(scene, options)) === shown(renderLabels(written, view)), `seed ${seed}`).toBe(
      true,
    );
    differing += Number(!bytes(render(scene, options)).equals(bytes(render(scene, view))));
  }
  expect(differing).toBeGreaterThan(50);
  expect(render(scene).data).toEqual(plain);
});

test("a tile's only sprite may move, a name may hide many, and a list goes by place", async () => {
  const scene = await createScene(HALL);
  const urn = { texture: 'urn', x: 2.5, y: 2.25 };
  const written = await createScene({
    ...HALL,
    tiles: { ...HALL.tiles, u: {}, b: {} },
    sprites: [urn, ...HALL.sprites],
  });
  const view = { camera: { lens: 'panorama', fov: 360 } };
  const sprites = { urn: { x: 2.5, y: 2.25 }, barrels: { hidden: true } };
  expect(render(scene, { ...view, sprites })).toEqual(render(written, view));
  expect(render(scene, { sprites: [undefined, { y: 2.5 }] })).toEqual(
    render(scene, { sprites: { 1: { y: 2.5 } } }),
  );
});

test.each([
  [{ sprites: { gaurd: {} } }, worded('unknown-sprite', '"gaurd"', '"guard"')],
  [{ sprites: { constructor: {} } }, worded('unknown-sprite', '"barrels"')],
  [{ sprites: { 3: {} } }, worded('out-of-range', 'sprites[3]', 3)],
  [{ sprites: { '-1': {} } }, fault('out-of-range', 'sprites[-1]')],
  [{ sprites: { barrels: { x: 0 } } }, worded('conflicting-options', 2)],
  [{ sprites: { guard: { x: 2 }, 0: { y: 2 } } }, worded('duplicate-name', 'guard')],
  [{ sprites: { guard: { x: NaN } } }, fault('bad-value', 'sprites.guard.x', 'NaN')],
  [{ sprites: { guard: { height: 2 } } }, fault('unknown-key', '"height"')],
  [{ sprites: { guard: { hidden: 'false' } } }, fault('bad-value', 'hidden', 'true', 'false')],
  [{ sprites: { guard: null } }, fault('bad-value', 'sprites.guard')],
  [{ sprites: new Map([['guard', {}]]) }, fault('bad-value', 'sprites', 'Map')],
  [{ doors: { '2,4': 1 } }, worded('no-door', '"s"')],
  [{ doors: { '13,1': 1 } }, worded('no-door', '9×6')],
  [{ doors: { D: 1 } }, worded('no-door', 'D')],
  [{ doors: { '4,2': 50 } }, fault('bad-value', 50, 0, 1)],
  [{ doors: { '4,2': 0, '4, 2': 1 } }, worded('no-door', '4, 2')],
  [{ doors: 0.5 }, fault('bad-value', 'doors', 0.5)],
])('%j is refused', async (options, expected) => {
  const scene = await createScene(HALL);
  await expectRefusal(() => render(scene, options), expected);
});

test.each([
  ['guard', worded('duplicate-name', 'sprites[3]', '"guard"', 'sprites[0]')],
  ['urn', fault('duplicate-name', 'tiles.u.sprite')],
  ['12', worded('bad-value', 12)],
  [12, fault('bad-value', 'name', 12)],
])('a further sprite cannot be named %j', async (name, expected) => {
  const sprites = [...HALL.sprites, { name, texture: 'red', x: 1.5, y: 1.5 }];
  await expectRefusal(createScene({ ...HALL, sprites }), expected);
});

test('a sprite that is moved takes its shadow with it', async () => {
  const yard = (x) => ({
    map: ['.....', '.....', '.....'],
    floor: 'white',
    sun: { angle: 180 },
    sprites: [{ texture: 'tree', x, y: 1.5, shadow: true }],
    player: { x: 2.5, y: 2.9, z: 1.5, angle: 90, pitch: -40 },
    camera: { width: 48, height: 32, fov: 110 },
  });
  const scene = await createScene(yard(0.5));
  render(scene);
  expect(render(scene, { sprites: { 0: { x: 2 } } })).toEqual(render(await createScene(yard(2))));
});
