import { expect, test } from 'vitest';
import { createScene, loadScene } from '../../src/loading/load.ts';
import { resolveState } from '../../src/scene/view/view.ts';
import { expectFaults, fault, thrownBy, worded } from '../faults.ts';
import { colorOf, expectSceneFaults, png, ROOM, room, tileOf, write, YAML_ROOM, yaml } from './helpers.ts';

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
  ['tiles: { .: { panel: { texture: red, open: 2 } } }', worded('bad-value', '3:44', 'open', 2)],
  [
    'tiles: { .: { panel: { texture: red, open: [{ time: 0, opn: 1 }] } } }',
    fault('unknown-key', '3:56', '"open"'),
  ],
  [
    'tiles: { .: { panel: { texture: red, open: [{ time: 1, open: 0 }, { time: 1, open: 1 }] } } }',
    fault('bad-order', '3:75', 1),
  ],
  ['tiles: { x: { wall: red, panel: { texture: red } } }', worded('no-room', '3:26', 'panel')],
  ['tiles: { .: { sprite: { texture: red, x: 1 } } }', fault('unknown-key', '3:39', '"x"')],
  ['sprites: [{ x: 1, y: 1 }]', worded('bad-sprite', '3:11', 'sprites[0]', '"texture"')],
  ['sprites: [{ x: 1, y: 1, texture: red, views: [red, red, red, red] }]', fault('bad-sprite', 'both')],
  ['sprites: [{ x: 1, y: 1, views: [red, red, red, red, red] }]', worded('bad-value', '3:32', 5, '4 or 8')],
  ['sprites: [{ x: 1, y: 1, views: [red, red, red, bleu] }]', fault('unknown-texture', '3:48', '"bleu"')],
  ['sprites: [{ x: 1, y: 1, texture: red, width: 0 }]', fault('bad-value', '3:46', 'above 0')],
  ['lights: [{ x: 0.5, y: 0.5 }]', fault('in-wall', '3:10', 'inside', 'wall', '(0, 0)', 'lights nothing')],
  ['lights: [{ x: 1, y: 1.5 }]', worded('in-wall', 'surface', 'wall', '(0, 1)')],
  ['lights: [{ x: 1.5, y: 1.5, z: 1 }]\nceiling: red', worded('in-wall', 'ceiling', '(1, 1)', 'z under 1')],
  ['tiles: { "#": { wall: red, light: {} } }', fault('in-wall', '3:35', 'inside', 'wall', 'offset')],
  ['lights: [{ x: 1.5, y: 1.5, radius: 33 }]', fault('bad-value', 'radius', 33)],
  ['lights: [{ x: 1.5, y: 1.5, color: oragne }]', worded('bad-value', 'color', '"oragne"')],
  ['ambient: 2', worded('bad-value', '3:10', 'ambient', 2)],
  ['camera: { samples: 9 }', fault('bad-value', '1 to 8')],
  ['shots: { a: { time: .inf } }', worded('bad-value', 'time', 'finite')],
  ['sky: { frames: [] }', worded('bad-value', 'sky.frames')],
  ['sky: { frames: [red], rate: 0 }', fault('bad-value', 'rate', 0)],
  ['sky: { frames: [checker] }', worded('bad-texture', '"checker"')],
  ['sky: { frames: [red, { texture: red, glow: true }] }', worded('bad-texture', 'sky.frames', 'glow')],
  ['textures: { a: { frames: [red, a] } }', worded('bad-texture', '3:32', '"a"', 'frames')],
  ['textures: { a: { texture: b, glow: true }, b: a }', worded('texture-loop', '"b"', '"a"')],
])('%s is refused', (text, expected) => expectSceneFaults(yaml(YAML_ROOM + text), expected));

test('sprites, lights and frames past their limits are refused', async () => {
  await expectSceneFaults(
    withTile({ sprite: 'red' }, { map: field(708) }),
    fault('over-limit', 'tiles["."].sprite', 501264, 'sprites'),
  );
  await expectSceneFaults(
    withTile({ light: { radius: 1 } }, { map: field(100), lights: [{ x: 1, y: 1 }] }),
    fault('over-limit', 10001, 'lights'),
  );
  expect((await withTile({ light: { radius: 10 } }, { map: field(50).slice(0, 20) })).lights).toHaveLength(
    1000,
  );
  await expectSceneFaults(
    room({ lights: Array(98).fill({ x: 2, y: 2, radius: 32 }) }),
    fault('over-limit', 100352),
  );
  await expectSceneFaults(room({ sky: { frames: Array(1025).fill('red') } }), fault('over-limit', 1025));
  const seeds = (from) => ({
    frames: Array.from({ length: 1024 }, (_, n) => ({ pattern: 'dirt', seed: from * 1024 + n })),
  });
  const sprites = [0, 1, 2, 3].map((from) => ({ x: 2, y: 2, texture: seeds(from) }));
  await expectSceneFaults(room({ sprites }), worded('over-limit', 4096, 'patterns'));
});

test('patterns count by their bytes, once each', async () => {
  const skies = (count, seedOf) => ({
    sky: { frames: Array.from({ length: count }, (_, n) => ({ pattern: 'day', seed: seedOf(n) })) },
  });
  await expectSceneFaults(room(skies(65, (n) => n)), worded('over-limit', '128 MiB', 'sky', '2 MiB'));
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
  expectFaults(
    thrownBy(() => resolveState(scene, { time: Number.NaN })),
    fault('bad-value', 'time', 'finite'),
  );
  await expectSceneFaults(loadScene(file, { time: 1e300 }), fault('bad-value', 's.json: time'));
});

test('ceilings are taken away before the eye is checked, and move no light', async () => {
  const data = { ...ROOM, tiles: { '.': { ceiling: 'red', ceilingHeight: 0.4 } }, lights: [{ x: 2, y: 2 }] };
  await expectSceneFaults(createScene(data), fault('in-wall', 'camera', 'ceiling'));
  const scene = await createScene(data, { ceiling: false });
  expect([tileOf(scene, '.').ceiling, tileOf(scene, '.').ceilingHeight, scene.lights[0].z]).toEqual([
    undefined,
    0.4,
    0.2,
  ]);
});
