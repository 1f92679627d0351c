import { expect, test } from 'vitest';
import { resolveState } from '../../src/core/scene/view/view.ts';
import { createScene, loadScene } from '../../src/node/scene-files/load.ts';
import { colorOf, expectFaults, png, ROOM, room, tileOf, write, YAML_ROOM, yaml } from './helpers.ts';

const withTile = (tile, others = {}) => room({ tiles: { '.': tile }, ...others });
const field = (side) => Array.from({ length: side }, () => '.'.repeat(side));

test('a panel has defaults, and its open becomes keys', async () => {
  const shut = await withTile({ panel: { texture: 'red' } });
  expect(tileOf(shut, '.').panel).toEqual({
    texture: expect.any(Number),
    offset: 0.5,
    open: [{ time: 0, open: 0 }],
  });
  const panel = {
    along: 'y',
    offset: 0,
    open: [
      { time: -1, open: 1 },
      { time: 2, open: 0.5 },
    ],
  };
  expect(tileOf(await withTile({ panel: { texture: 'red', ...panel } }), '.').panel).toMatchObject(panel);
});

test("tiles' sprites come row by row before the listed ones, on their cells' ground", async () => {
  const scene = await yaml(
    `map: [ab, b.]
player: { x: 1.5, y: 1.5 }
tiles: { a: { sprite: wide.png, height: 0.25 }, b: { sprite: { texture: red, height: 2, offset: [0.25, -0.5] } } }
sprites:
  - { x: 0.5, y: 0.75, views: [wide.png, red, blue, tan], angle: 90, height: 0.5 }
  - { x: -3, y: 0, z: 1, texture: red, width: 4 }`,
    { 'wide.png': png(6, 2) },
  );
  expect(scene.sprites.map(({ x, y, z, width, height, angle }) => [x, y, z, width, height, angle])).toEqual([
    [0.5, 0.5, 0.25, 3, 1, 0],
    [1.75, 0, 0, 2, 2, 0],
    [0.75, 1, 0, 2, 2, 0],
    [0.5, 0.75, 0.25, 1.5, 0.5, 90],
    [-3, 0, 1, 4, 1, 0],
  ]);
  expect(scene.sprites[3].views.map((id) => scene.textures[id].name)).toEqual([
    'wide.png',
    'red',
    'blue',
    'tan',
  ]);
});

test('lights have defaults, and stay under a low ceiling', async () => {
  const scene = await room({
    map: ['#t##', '#..#', '#l.#', '####'],
    tiles: {
      t: { wall: 'red', light: { offset: [0, 0.75], color: '#f00', intensity: 2, radius: 3 } },
      l: { height: 0.25, ceilingHeight: 0.75, ceiling: 'red', light: {} },
    },
    lights: [{ x: 2.5, y: 2.5, z: 0.1 }],
  });
  expect(scene.lights).toEqual([
    { x: 1.5, y: 1.25, z: 0.5, brightness: [2, 0, 0], radius: 3 },
    { x: 1.5, y: 2.5, z: 0.5, brightness: [1, 1, 1], radius: 5 },
    { x: 2.5, y: 2.5, z: 0.1, brightness: [1, 1, 1], radius: 5 },
  ]);
});

test("ambient is the tile's, the scene's, or a quarter where there are lights", async () => {
  const ambients = async (scene) => (await scene).tiles.map((tile) => tile.ambient?.join());
  const lights = [{ x: 2, y: 2 }];
  expect(await ambients(room({ tiles: { unused: { light: {} } } }))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(await ambients(withTile({ ambient: 1 }, { lights }))).toEqual([
    '0.25,0.25,0.25',
    '0.25,0.25,0.25',
    undefined,
  ]);
  expect(await ambients(withTile({ ambient: 0 }, { ambient: '#f30', lights }))).toEqual([
    '1,0.2,0',
    '1,0.2,0',
    '0,0,0',
  ]);
});

test('glow follows names, and leaves the plain texture as it is', async () => {
  const textures = {
    alias: 'hot',
    hot: { texture: 'plain', glow: true },
    plain: 'red',
    lava: { texture: 'lava', glow: true },
    fire: { frames: ['hot', 'alias'] },
  };
  const looks = [
    'alias',
    'plain',
    { texture: 'plain', glow: true },
    { texture: 'hot', glow: false },
    'lava',
    'fire',
    { pattern: 'stone', glow: true },
  ];
  const sprites = [...looks.map((texture) => ({ texture })), { texture: 'plain', glow: true }];
  const scene = await room({ textures, sprites: sprites.map((sprite) => ({ ...sprite, x: 2, y: 2 })) });
  expect(scene.sprites.map(({ views }) => Number(scene.textures[views[0]].glows ?? 0)).join('')).toBe(
    '10101111',
  );
});

test('frames are pictures in order, and may be named before they are defined', async () => {
  const scene = await room({
    textures: { blink: { frames: ['later', '#010203'] }, later: 'red' },
    sky: 'blink',
  });
  const { animation } = scene.textures[scene.sky];
  expect([animation.rate, ...animation.frames.map(({ bitmap }) => bitmap.data[0])]).toEqual([8, 255, 1]);
  expect(colorOf(scene, scene.sky)).toEqual([255, 0, 0, 255]);
});

test.each([
  ['tiles: { .: { panel: { texture: red, open: 2 } } }', /^3:44 .*open cannot be 2/],
  ['tiles: { .: { panel: { texture: red, open: [{ time: 0, opn: 1 }] } } }', /^3:56 .*Did you mean "open"/],
  [
    'tiles: { .: { panel: { texture: red, open: [{ time: 1, open: 0 }, { time: 1, open: 1 }] } } }',
    /^3:75 .*not after the 1/,
  ],
  ['tiles: { x: { wall: red, panel: { texture: red } } }', /^3:26 the panel .* has no room/],
  ['tiles: { .: { sprite: { texture: red, x: 1 } } }', /^3:39 unknown key "x"/],
  ['sprites: [{ x: 1, y: 1 }]', /^3:11 sprites\[0\] has no "texture"/],
  ['sprites: [{ x: 1, y: 1, texture: red, views: [red, red, red, red] }]', /has both/],
  ['sprites: [{ x: 1, y: 1, views: [red, red, red, red, red] }]', /^3:32 .*a list of 5 .*4 or 8/],
  ['sprites: [{ x: 1, y: 1, views: [red, red, red, bleu] }]', /^3:48 unknown texture "bleu"/],
  ['sprites: [{ x: 1, y: 1, texture: red, width: 0 }]', /^3:46 .*above 0/],
  ['lights: [{ x: 0.5, y: 0.5 }]', /^3:10 .*inside the wall of cell \(0, 0\).*lights nothing/],
  ['lights: [{ x: 1, y: 1.5 }]', /on the surface of the wall of cell \(0, 1\)/],
  ['lights: [{ x: 1.5, y: 1.5, z: 1 }]\nceiling: red', /the ceiling of cell \(1, 1\).*z under 1/],
  ['tiles: { "#": { wall: red, light: {} } }', /^3:35 .*inside the wall.*offset/],
  ['lights: [{ x: 1.5, y: 1.5, radius: 33 }]', /radius cannot be 33/],
  ['lights: [{ x: 1.5, y: 1.5, color: oragne }]', /color cannot be "oragne"/],
  ['ambient: 2', /^3:10 ambient cannot be 2/],
  ['camera: { samples: 9 }', /from 1 to 8/],
  ['shots: { a: { time: .inf } }', /time must be a finite number/],
  ['sky: { frames: [] }', /sky.frames cannot be/],
  ['sky: { frames: [red], rate: 0 }', /rate cannot be 0/],
  ['sky: { frames: [checker] }', /changes from cell to cell/],
  ['sky: { frames: [red, { texture: red, glow: true }] }', /only some of sky.frames glow/],
  ['textures: { a: { frames: [red, a] } }', /^3:32 a frame cannot be "a"/],
  ['textures: { a: { texture: b, glow: true }, b: a }', /refer to each other in a loop/],
])('%s is refused', (text, fault) => expectFaults(yaml(YAML_ROOM + text), fault));

test('sprites, lights and frames past their limits are refused', async () => {
  await expectFaults(
    withTile({ sprite: 'red' }, { map: field(708) }),
    /^tiles\["."\].sprite: the scene has 501264 sprites/,
  );
  await expectFaults(
    withTile({ light: { radius: 1 } }, { map: field(100), lights: [{ x: 1, y: 1 }] }),
    /10001 lights/,
  );
  expect((await withTile({ light: { radius: 10 } }, { map: field(50).slice(0, 20) })).lights).toHaveLength(
    1000,
  );
  await expectFaults(room({ lights: Array(98).fill({ x: 2, y: 2, radius: 32 }) }), /add up to 100352/);
  await expectFaults(room({ sky: { frames: Array(1025).fill('red') } }), /a list of 1025/);
  const seeds = (from) => ({
    frames: Array.from({ length: 1024 }, (_, n) => ({ pattern: 'dirt', seed: from * 1024 + n })),
  });
  const sprites = [0, 1, 2, 3].map((from) => ({ x: 2, y: 2, texture: seeds(from) }));
  await expectFaults(room({ sprites }), /more than 4096 different patterns/);
});

test('patterns count by their bytes, once each', async () => {
  const skies = (count, seedOf) => ({
    sky: { frames: Array.from({ length: count }, (_, n) => ({ pattern: 'day', seed: seedOf(n) })) },
  });
  await expectFaults(
    room(skies(65, (n) => n)),
    /patterns come to more than 128 MiB, and each sky takes 2 MiB/,
  );
  await expect(room(skies(1000, (n) => n % 2))).resolves.toHaveProperty('sky');
});

test("time is the override's, or else the shot's", async () => {
  const file = write({
    's.json': JSON.stringify({ ...ROOM, shots: { late: { time: 5, camera: { samples: 2 } } } }),
  });
  const scene = await loadScene(file);
  expect(resolveState(scene).time).toBeUndefined();
  expect(resolveState(scene, { shot: 'late' })).toMatchObject({ time: 5, camera: { samples: 2 } });
  expect(resolveState(scene, { shot: 'late', time: 0 }).time).toBe(0);
  expect(resolveState(await loadScene(file, { time: 2 })).time).toBe(2);
  expect(resolveState(await loadScene(file, { shot: 'late' })).time).toBe(5);
  expect(() => resolveState(scene, { time: Number.NaN })).toThrow(/time must be a finite number/);
  await expectFaults(loadScene(file, { time: 1e300 }), /^time cannot be/);
});

test('ceilings are taken away before the eye is checked, and move no light', async () => {
  const data = { ...ROOM, tiles: { '.': { ceiling: 'red', ceilingHeight: 0.4 } }, lights: [{ x: 2, y: 2 }] };
  await expectFaults(createScene(data), /the camera .* the ceiling/);
  const scene = await createScene(data, { ceiling: false });
  expect([tileOf(scene, '.').ceiling, tileOf(scene, '.').ceilingHeight, scene.lights[0].z]).toEqual([
    undefined,
    0.4,
    0.2,
  ]);
});
