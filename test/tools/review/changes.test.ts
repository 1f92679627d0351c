import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare, createScene, render } from 'gridcast';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { foreignPng, ROOT, sandbox } from '../../cli/sandbox.ts';
import { cutout } from './levels.ts';

/** A yard with a tree, and a back room that the player does not see. */
const LEVEL = {
  map: [
    '###########',
    '#.....#...#',
    '#...t.#.s.#',
    '#.....#...#',
    '#.....A...#',
    '#.....#...#',
    '###########',
  ],
  textures: { brick: { pattern: 'bricks', seed: 1 }, oak: 'tree', statue: 'column' },
  tiles: {
    '#': { wall: 'brick' },
    t: { sprite: { texture: 'oak', height: 2 } },
    s: { sprite: 'statue' },
    A: { panel: { texture: 'arch' } },
  },
  floor: 'stone',
  sky: 'day',
  lights: [{ x: 2.5, y: 1.5, color: 'orange', radius: 4 }],
  player: { x: 1.5, y: 3.5, angle: 50 },
  camera: { width: 64, height: 40 },
};

function edit(level, change) {
  const copy = structuredClone(level);
  change(copy);
  return copy;
}

function paint(level, i, j, symbols) {
  level.map[j] = level.map[j].slice(0, i) + symbols + level.map[j].slice(i + symbols.length);
}

function review(before, after, options) {
  const box = sandbox({
    'old.json': JSON.stringify(before, null, 1),
    'new.json': JSON.stringify(after, null, 1),
  });
  return compare(box.path('old.json'), box.path('new.json'), options);
}

const words = async (before, change) =>
  ((await review(before, edit(before, change))).changes ?? []).map(({ what }) => what);
const causes = ({ difference }) => difference.changes.map(({ what }) => what);

const RECOLOURED = 'light at (2.5, 1.5): color orange → blue';
const FELLED = 'sprite oak at (4.5, 2.5) removed';
const recolour = (level) => Object.assign(level.lights[0], { color: 'blue' });
const fell = (level) => paint(level, 4, 2, '.');

test('a recoloured light is blamed on the light, and a deleted tree on the tree', async () => {
  const [light, tree] = [await review(LEVEL, edit(LEVEL, recolour)), await review(LEVEL, edit(LEVEL, fell))];
  expect(light.difference.changes).toEqual([
    { kind: 'light', what: RECOLOURED, pixels: light.difference.pixels },
  ]);
  expect(tree.difference.changes).toEqual([{ kind: 'sprite', what: FELLED, pixels: tree.difference.pixels }]);

  const all = edit(LEVEL, (level) => [recolour(level), fell(level), paint(level, 8, 2, '.')]);
  const { difference } = await review(LEVEL, all);
  const pixels = Object.fromEntries(difference.changes.map(({ what, pixels }) => [what, pixels]));
  expect(Object.keys(pixels).sort()).toEqual([RECOLOURED, FELLED]);
  expect(pixels[RECOLOURED] + pixels[FELLED]).toBe(difference.pixels);
  expect(Math.abs(pixels[FELLED] - tree.difference.pixels)).toBeLessThan(5);
});

test('what stands in front takes the pixels, and a shadow goes to what casts it', async () => {
  const screen = { texture: 'red', x: 2, y: 2.9, width: 9, height: 9 };
  const hiding = edit(LEVEL, (level) => [
    paint(level, 3, 1, '#'),
    Object.assign(level, { sprites: [screen] }),
  ]);
  for (const pair of [
    [LEVEL, hiding],
    [hiding, LEVEL],
  ])
    expect(causes(await review(...pair))).toEqual([expect.stringContaining('sprite red')]);

  const sunny = {
    ...LEVEL,
    sun: { angle: 230, elevation: 10 },
    tiles: { ...LEVEL.tiles, T: { wall: 'brick', height: 5 } },
  };
  const tower = edit(sunny, (level) => [paint(level, 0, 4, 'T'), paint(level, 8, 2, '.')]);
  expect(causes(await review(sunny, tower))).toEqual([expect.stringContaining('cell (0, 4)')]);
});

test.each([
  { ambient: 0.5 },
  { floor: 'grass' },
  { ceiling: 'marble' },
  { ceiling: undefined },
  { wallHeight: 1.5 },
  { textures: { ...LEVEL.textures, brick: 'metal' } },
])('a cell is not credited with the pixels of %j', async (settings) => {
  // No view shows a class, or a face that lies against another wall.
  const wall = { north: 'brick', east: 'red', south: 'brick', west: 'brick' };
  const tiles = { ...LEVEL.tiles, W: { wall }, c: { class: 'path' } };
  const plain = { ...LEVEL, tiles, ceiling: 'planks' };
  const painted = edit(plain, (level) => [paint(level, 3, 0, 'W'), paint(level, 2, 2, 'c')]);
  for (const [before, after] of [
    [plain, painted],
    [painted, plain],
  ]) {
    const { changes } = await review(before, { ...after, ...settings });
    const cells = changes.filter(({ kind }) => kind === 'cells');
    expect(cells.map(({ seenIn, view }) => [seenIn, view])).toEqual(Array(2).fill([[], undefined]));
  }
});

test('a statue and an archway that no shot sees are found, each with a view that shows it', async () => {
  for (const [change, what] of [
    [(level) => paint(level, 8, 2, '.'), 'sprite statue at (8.5, 2.5) removed'],
    [(level) => paint(level, 6, 4, '#'), 'cell (6, 4): "A" (panel arch) → "#" (wall brick)'],
    [
      (level) =>
        Object.assign(level.tiles.A.panel, {
          open: [
            { time: 5, open: 0 },
            { time: 6, open: 1 },
          ],
        }),
      expect.stringContaining('door "A": panel.open 0 → '),
    ],
  ]) {
    const after = edit(LEVEL, change);
    const verdict = await review(LEVEL, after);
    expect(verdict).toMatchObject({ status: 'edited', changes: [{ what, seenIn: [] }] });
    const { view } = verdict.changes[0];
    expect((await review(LEVEL, after, { view })).difference.pixels).toBeGreaterThan(0.01 * 64 * 40);
    expect(await review(LEVEL, after, { view: { pose: LEVEL.player } })).toEqual({ status: 'same' });
  }
});

test('a change is still seen where another takes its pixels', async () => {
  const turn = (level) => Object.assign(level.player, { angle: 45 });
  const verdict = await review(
    LEVEL,
    edit(LEVEL, (level) => [fell(level), turn(level)]),
  );
  expect(causes(verdict)).toEqual(['player: angle 50 → 45']);
  expect(verdict.changes[0]).toMatchObject({ what: FELLED, seenIn: [{ pixels: expect.any(Number) }] });
  expect(verdict.changes[0].view).toBeUndefined();
});

test.each(['nearest', 'smooth'])(
  'colour under clear texels is no change, and no %s pixel shows it',
  async (filter) => {
    const image = { file: 'a.png' };
    const level = {
      ...LEVEL,
      textures: {
        brick: { ...image, size: 0.7 },
        oak: { ...image, tint: 'gold' },
        statue: { layers: [image, image] },
      },
      tiles: { ...LEVEL.tiles, A: { panel: { texture: image } } },
      sprites: [{ x: 3.5, y: 3.5, texture: image, shadow: true }],
      floor: image,
      sky: image,
      sun: {},
      player: { x: 2.5, y: 4.5, z: 1.6 },
      camera: { width: 240, height: 120, fov: 360, lens: 'panorama', samples: 2, filter },
    };
    const images = { a: cutout(), b: cutout({ hidden: 200 }), c: cutout({ red: 199 }) };
    const box = sandbox({});
    for (const [folder, png] of Object.entries(images)) {
      box.write(`${folder}/a.png`, png);
      box.write(`${folder}/level.json`, level);
    }
    const [a, b, c] = Object.keys(images).map((folder) => box.path(`${folder}/level.json`));
    // This compares the frames too.
    expect(await compare(a, b)).toEqual({ status: 'same' });
    expect((await compare(a, c)).status).toBe('changed');
  },
);

test('a sprite that rose with its floor is blamed on the floor, and not on an unseen change', async () => {
  const before = { ...LEVEL, tiles: { ...LEVEL.tiles, t: { ...LEVEL.tiles.t, height: 0.1 } } };
  const after = edit(before, (level) => [
    Object.assign(level.tiles.t, { height: 0.3 }),
    paint(level, 9, 5, '#'),
  ]);
  expect(causes(await review(before, after))).toEqual(['tile "t": height 0.1 → 0.3']);
});

test('no view is claimed of a change that only another filter would show', async () => {
  // The stripes are so fine that the smooth filter makes one grey of them.
  const stripes = (shades) =>
    PNG.sync.write({
      width: 2,
      height: 1,
      data: Buffer.from(shades.flatMap((shade) => [shade, shade, shade, 255])),
    });
  const level = (file) => ({
    ...LEVEL,
    floor: { file, size: 0.01 },
    camera: { width: 32, height: 20, filter: 'smooth' },
  });
  const box = sandbox({
    'a.png': stripes([0, 200]),
    'b.png': stripes([200, 0]),
    'a.json': level('a.png'),
    'b.json': level('b.png'),
  });
  const files = [box.path('a.json'), box.path('b.json')];
  const { status, changes } = await compare(...files);
  expect([status, changes.length]).toEqual(['edited', 1]);
  const [{ view }] = changes;
  expect(view && (await compare(...files, { view })).status).not.toBe('same');
});

test('a buried face is a change, of which no view is claimed', async () => {
  const faces = (north) => ({ wall: { north, east: 'red', south: 'red', west: 'red' } });
  const level = edit(LEVEL, (each) => [
    paint(each, 6, 2, 'F'),
    Object.assign(each.tiles, { F: faces('red') }),
  ]);
  const { changes } = await review(
    level,
    edit(level, (each) => Object.assign(each.tiles, { F: { ...faces('blue') } })),
  );
  expect(changes.map(({ what, view }) => [what, view])).toEqual([
    ['tile "F": wall.north red → blue', undefined],
  ]);
});

const row = (count) =>
  Array.from({ length: count }, (_, at) => ({ texture: 'urn', x: 1.25 + at / 8, y: 5.5 }));
const FURNISHED = {
  ...LEVEL,
  sprites: row(8),
  props: { lamp: { sprite: ['column', { texture: 'flame', offset: [0.2, 0] }], light: { radius: 1 } } },
  things: [
    { prop: 'lamp', x: 7.5, y: 5.5 },
    { prop: 'lamp', x: 9.5, y: 5.5 },
  ],
  shots: { a: {}, b: { player: { angle: 0 } } },
  path: { keys: [{ time: 0 }, { time: 2, x: 3.5 }, { time: 4, y: 4.5 }] },
};

test.each([
  ['sprite barrel at (2, 2) added', (level) => level.sprites.unshift({ texture: 'barrel', x: 2, y: 2 })],
  [
    'sprite urn moved from (1.5, 5.5) to (1.5, 4)',
    (level) => level.sprites.push({ ...level.sprites.splice(2, 1)[0], y: 4 }),
  ],
  ['sprite urn at (1.25, 5.5): height 1 → 2', (level) => Object.assign(level.sprites[0], { height: 2 })],
  [
    'sprite urn at (1.25, 5.5): texture urn → barrel',
    (level) => Object.assign(level.sprites[0], { texture: 'barrel' }),
  ],
  ['8 sprites urn removed', (level) => delete level.sprites],
  ['light white at (3, 3) added', (level) => level.lights.unshift({ x: 3, y: 3 })],
  ['light at (2.5, 1.5): intensity 1 → 2', (level) => Object.assign(level.lights[0], { intensity: 2 })],
  ['thing lamp at (7.5, 5.5) removed', (level) => level.things.shift()],
  [
    'thing lamp moved from (7.5, 5.5) to (7.5, 1.5): angle 0 → 90',
    (level) => Object.assign(level.things[0], { y: 1.5, angle: 90 }),
  ],
  [
    'props.lamp.light, in 2 places, changed: radius 1 → 2',
    (level) => Object.assign(level.props.lamp.light, { radius: 2 }),
  ],
  ['texture brick: seed 1 → 2', (level) => Object.assign(level.textures.brick, { seed: 2 })],
  ['texture oak: tree → cypress', (level) => Object.assign(level.textures, { oak: 'cypress' })],
  ['tile "#": wall brick → metal', (level) => Object.assign(level.tiles['#'], { wall: 'metal' })],
  ['tile "t": height 0 → 0.2', (level) => Object.assign(level.tiles.t, { height: 0.2 })],
  ['floor stone → grass', (level) => Object.assign(level, { floor: 'grass' })],
  ['ceiling none → planks', (level) => Object.assign(level, { ceiling: 'planks' })],
  ['wallHeight 1 → 2', (level) => Object.assign(level, { wallHeight: 2 })],
  ['ambient default → 0.5', (level) => Object.assign(level, { ambient: 0.5 })],
  [
    '3 cells from (7, 3) to (9, 4): "." (floor stone) → "#" (wall brick)',
    (level) => [paint(level, 7, 3, '##'), paint(level, 9, 4, '#')],
  ],
  ['player: angle 50 → 60', (level) => Object.assign(level.player, { angle: 60 })],
  ['camera: filter nearest → smooth', (level) => Object.assign(level.camera, { filter: 'smooth' })],
  ['shot "b": player.angle 0 → 10', (level) => Object.assign(level.shots.b.player, { angle: 10 })],
  ['path: keys[1] none → { time: 1, y: 3 }', (level) => level.path.keys.splice(1, 0, { time: 1, y: 3 })],
])('one edit is one change: %s', async (what, change) => {
  expect(await words(FURNISHED, change)).toEqual([what]);
});

test('names, symbols, order, defaults and other ways to place a sprite are no change', async () => {
  const reworded = edit(FURNISHED, (level) => {
    level.map = level.map.map((line) => line.replaceAll('#', 'W').replace('t', '0'));
    level.textures = { masonry: level.textures.brick, statue: 'column', unused: 'red' };
    level.tiles = {
      W: { wall: 'masonry', height: 1 },
      s: level.tiles.s,
      A: { panel: { texture: 'arch', along: 'y', offset: 0.5 } },
    };
    level.sprites = [{ texture: 'tree', x: 4.5, y: 2.5, height: 2, name: 'oak' }, ...level.sprites.reverse()];
    level.props = { lantern: level.props.lamp };
    level.things = level.things.reverse().map((thing) => ({ ...thing, prop: 'lantern' }));
    level.lights[0].color = '#ffa500';
    level.player = { ...level.player, z: 0.5, angle: 410 };
    level.path.keys[2].x = 3.5;
  });
  expect(await review(FURNISHED, reworded)).toEqual({ status: 'same' });
});

test('the pixels of a shot on the path go to the path', async () => {
  const level = { ...FURNISHED, shots: { along: { path: 1 } } };
  const verdict = await review(
    level,
    edit(level, ({ path }) => Object.assign(path.keys[1], { x: 2.5 })),
  );
  expect([verdict.changes.map(({ what }) => what), causes(verdict)]).toEqual(
    Array(2).fill(['path: keys[1].x 3.5 → 2.5']),
  );
});

test('two sprites in one place change when they swap', async () => {
  const level = { ...LEVEL, sprites: ['red', 'blue'].map((texture) => ({ texture, x: 8.5, y: 4.5 })) };
  expect(await words(level, ({ sprites }) => sprites.reverse())).toEqual([
    'sprite red at (8.5, 4.5) is now in front of another there',
  ]);
});

test('textures are their pixels, and not their paths', async () => {
  const level = (floor) => ({ ...LEVEL, floor });
  const box = sandbox({
    'a/level.json': level('x.png'),
    'a/x.png': foreignPng(1),
    'b/level.json': level('y.png'),
    'b/y.png': foreignPng(1),
    'c/level.json': level('x.png'),
    'c/x.png': foreignPng(2),
  });
  const against = (folder) => compare(box.path('a/level.json'), box.path(`${folder}/level.json`));
  expect(await against('b')).toEqual({ status: 'same' });
  expect((await against('c')).changes.map(({ what }) => what)).toEqual(['texture x.png: its pixels differ']);
});

const SEEDED = {
  map: { maze: { width: 5, height: 5, open: { '.': 1000, u: 0.001 } } },
  textures: { inner: { oneOf: ['red', 'green', 'blue'] } },
  tiles: {
    '#': { wall: { pattern: 'bricks', seed: 'scene' } },
    u: { floor: 'tan', sprite: 'urn', light: { radius: 2 } },
  },
  floor: { oneOf: ['red', 'green', 'blue'] },
  ceiling: { layers: ['inner', 'gray'] },
  camera: { width: 16, height: 10 },
};

test.each([
  ['texture floor: oneOf[2] blue → white', ({ floor }) => floor.oneOf.splice(2, 1, 'white')],
  ['texture floor: oneOf[3] none → red', ({ floor }) => floor.oneOf.push('red')],
  ['texture floor: oneOf[0] red → none', ({ floor }) => floor.oneOf.shift()],
  ['texture floor: oneOf[0] red → blue, oneOf[2] blue → red', ({ floor }) => floor.oneOf.reverse()],
  ['texture ceiling: it differs with other seeds', ({ textures }) => textures.inner.oneOf.push('white')],
  ['texture bricks: seed scene → 0', ({ tiles }) => Object.assign(tiles['#'].wall, { seed: 0 })],
  ['maze: loops 0 → 0.001', ({ map }) => Object.assign(map.maze, { loops: 0.001 })],
  [
    'maze: open { .: 1000, u: 0.001 } → { .: 1000, u: 0.002 }',
    ({ map }) => Object.assign(map.maze.open, { u: 0.002 }),
  ],
  ['tile "u": floor tan → pink', ({ tiles }) => Object.assign(tiles.u, { floor: 'pink' })],
  ['tile "u": sprite[0].views[0] urn → barrel', ({ tiles }) => Object.assign(tiles.u, { sprite: 'barrel' })],
  ['tile "u": light[0].radius 2 → 3', ({ tiles }) => Object.assign(tiles.u.light, { radius: 3 })],
])('what only other seeds show is a change: %s', async (what, change) => {
  const after = edit(SEEDED, change);
  expect(await review(SEEDED, after, { view: { seed: 0 } })).toMatchObject({
    status: 'edited',
    changes: [{ what, actual: { line: expect.any(Number) }, seenIn: [] }],
  });
  expect(await review(SEEDED, after, { view: { pose: { x: 1.5, y: 1.5 } } })).toEqual({ status: 'same' });
});

test('a seeded scene in other words is the same, and a given seed hides only the seed', async () => {
  const reworded = edit(SEEDED, (level) => {
    Object.assign(level.map.maze, { seed: 7, loops: 0, open: { '.': 2000, v: 0.002 } });
    level.tiles = { '#': level.tiles['#'], v: { ...level.tiles.u, sprite: { texture: 'urn', height: 1 } } };
    level.floor = { oneOf: ['#f00', 'green', '#00f'], glow: false };
    level.ceiling.layers[1] = { texture: 'gray' };
  });
  expect(await review(SEEDED, reworded, { view: { seed: 3 } })).toEqual({ status: 'same' });
  expect(await review(LEVEL, { ...LEVEL, floor: { oneOf: ['stone'] } })).toEqual({ status: 'same' });
});

test('an image that this seed does not pick is compared by its pixels', async () => {
  const level = { ...LEVEL, floor: { oneOf: ['red', 'green', 'x.png'] } };
  const box = sandbox({
    'a/level.json': level,
    'a/x.png': foreignPng(1),
    'b/level.json': level,
    'b/x.png': foreignPng(2),
  });
  expect(await compare(box.path('a/level.json'), box.path('b/level.json'))).toMatchObject({
    status: 'edited',
    changes: [{ what: 'texture floor: it differs with other seeds' }],
  });
});

test('loaded scenes are reviewed too, without lines', async () => {
  const scenes = [await createScene(LEVEL), await createScene(edit(LEVEL, recolour))];
  const { changes } = await compare(...scenes);
  expect(changes).toEqual([
    {
      kind: 'light',
      what: 'light at (2.5, 1.5): color #ffa500 → #0000ff',
      area: { x: 2, y: 1, width: 1, height: 1 },
      seenIn: [{ pixels: expect.any(Number) }],
    },
  ]);
  expect(await compare(render(scenes[0]), scenes[0])).toEqual({ status: 'same' });
});

test('the list stays short', async () => {
  const maze = {
    map: { maze: { width: 301, height: 301, open: { '.': 60, L: 1 } } },
    tiles: { L: { sprite: 'urn' } },
    camera: LEVEL.camera,
  };
  expect(await words(maze, ({ map }) => Object.assign(map.maze, { seed: 1 }))).toEqual([
    expect.stringMatching(/^maze: seed none → 1, which changes [\d,]+ cells$/),
  ]);
  const field = {
    map: Array(40).fill('.'.repeat(40)),
    floor: 'red',
    player: { x: 1.5, y: 1.5 },
    camera: LEVEL.camera,
  };
  const dot = (level) =>
    Object.assign(level, { map: level.map.map((line, j) => (j % 2 ? line : '#.'.repeat(20))) });
  expect(await words(field, dot)).toEqual([expect.stringMatching(/^400 cells in more than 30 places/)]);
  const grow = ({ sprites }) =>
    sprites.forEach((sprite, at) => void Object.assign(sprite, { height: 2 + at }));
  const told = await words({ ...field, sprites: row(100) }, grow);
  expect([told.length, told.at(-1)]).toEqual([30, '71 more changes to sprites']);
});

const place = { x: 1.5, y: 1.5, z: 0.25, angle: 10 };
const view = () => ({
  player: { ...place, pitch: 1 },
  camera: { width: 8, height: 6, fov: 60, verticalFov: 40, lens: 'flat', samples: 1, filter: 'nearest' },
});
const EVERYTHING = {
  map: {
    maze: {
      width: 11,
      height: 11,
      seed: 1,
      loops: 0.5,
      rooms: 2,
      roomSize: 3,
      wall: '#',
      open: '.',
      room: 'r',
      door: 'D',
    },
  },
  textures: {
    cut: {
      file: 'sheet.png',
      rect: [0, 0, 4, 4],
      flip: 'x',
      rotate: 90,
      pad: [1, 0, 0, 1],
      transparent: 'red',
      glow: true,
      size: 2,
      offset: [0.25, 0.25],
      fit: true,
    },
    lit: { frames: ['red', { pattern: 'bricks', seed: 1, colors: ['red'] }], rate: 4, loop: true },
  },
  tiles: {
    '#': {
      wall: {
        north: 'cut',
        east: 'lit',
        south: { layers: ['gray', { file: 'sheet.png', tint: 'red', opacity: 0.5 }] },
        west: { oneOf: ['red', 'red', 'gray'] },
      },
    },
    r: {
      floor: 'red',
      ceiling: 'red',
      lintel: 'red',
      class: 'red',
      height: 0.1,
      ceilingHeight: 0.8,
      ambient: 0.5,
      reflect: 0.5,
      sprite: 'red',
      thing: 'lamp',
    },
    D: {
      panel: {
        texture: 'red',
        along: 'x',
        offset: 0.5,
        door: true,
        slide: 'up',
        open: [
          { time: 0, open: 0 },
          { time: 2, open: 0.5 },
        ],
      },
    },
  },
  props: { lamp: { sprite: { texture: 'red', offset: [0.1, 0.1] }, light: { z: 0.3, radius: 1 } } },
  things: [{ prop: 'lamp', ...place }],
  sprites: [
    { ...place, texture: 'red', width: 1, height: 1, glow: true, shadow: true, blend: 'add', class: 'red' },
    {
      views: Array(4).fill('red'),
      keys: [
        { time: 0, ...place },
        { time: 2, ...place, x: 2.5 },
      ],
    },
  ],
  lights: [{ x: 1.5, y: 1.5, z: 0.5, color: 'red', intensity: 1, radius: 1, flicker: 0.5 }],
  sun: { angle: 10, elevation: 30, color: 'red', intensity: 1, indoors: 0.5 },
  fog: { color: 'red', start: 1, end: 5 },
  ...{
    floor: 'red',
    ceiling: 'red',
    sky: { texture: 'red', offset: 10, repeat: 2 },
    occlusion: 0.5,
    exposure: 1,
    background: 'red',
    wallHeight: 1,
    sideShade: 0.5,
    ambient: 0.5,
  },
  ...view(),
  shots: { a: { ...view(), time: 1 }, b: { path: 1 } },
  path: {
    smooth: true,
    loop: true,
    look: 'keys',
    keys: [{ time: 0 }, { time: 2, ...place, pitch: 1, fov: 50, turn: 'left' }],
  },
};
/** Keys that say how a scene is written or read, and not what it is. */
const WORDING = ['$schema', 'version', 'extends', 'name'];
const OTHER_WORDS = {
  up: 'down',
  add: 'over',
  red: 'blue',
  x: 'y',
  flat: 'angular',
  nearest: 'smooth',
  left: 'right',
  bricks: 'planks',
  cut: 'red',
  lit: 'red',
  r: '.',
  D: '.',
  '#': '1',
  '.': 'r',
};

function* leavesOf(value, path = []) {
  if (typeof value !== 'object') yield [path, value];
  else for (const [key, inner] of Object.entries(value)) yield* leavesOf(inner, [...path, key]);
}

test('every key of the schema is in the scene whose values are all changed below', () => {
  const schema = JSON.parse(readFileSync(join(ROOT, 'dist/scene.schema.json'), 'utf8'), (_, value) =>
    // A Tiled map's options are spent by the time that it is a scene.
    value?.properties?.tiled ? {} : value,
  );
  const keys = [...leavesOf(schema)].flatMap(([path]) =>
    path.filter((_, at) => path[at - 1] === 'properties'),
  );
  const used = new Set([...WORDING, ...[...leavesOf(EVERYTHING)].flatMap(([path]) => path)]);
  expect(keys).toContain('sideShade');
  expect([...new Set(keys)].filter((key) => !used.has(key))).toEqual([]);
});

test('a change to any value is found', async () => {
  const box = sandbox({ 'old.json': EVERYTHING });

  const sheet = new PNG({ width: 8, height: 8 });
  for (let at = 0; at < 64; at++) sheet.data.set([255, at * 2, 0, 255], at * 4);
  box.write('sheet.png', PNG.sync.write(sheet));
  const steps = {
    repeat: 1,
    seed: 1,
    rooms: 2,
    roomSize: 4,
    width: 2,
    height: 2,
    samples: 1,
    rotate: 90,
    loops: 0.4,
  };
  const missed = [];
  for (const [path, value] of leavesOf(EVERYTHING)) {
    const key = path.at(-1);
    const step =
      path.includes('rect') || path.includes('pad') ? 1 : path[0] === 'tiles' ? 0.05 : (steps[key] ?? 0.05);
    const other =
      typeof value === 'string' ? OTHER_WORDS[value] : typeof value === 'boolean' ? !value : value + step;
    if (other === undefined) continue;
    box.write(
      'new.json',
      edit(EVERYTHING, (level) =>
        Object.assign(
          path.slice(0, -1).reduce((part, each) => part[each], level),
          { [key]: other },
        ),
      ),
    );
    const { changes } = await compare(box.path('old.json'), box.path('new.json'));
    if (!changes?.length) missed.push(path.join('.'));
  }
  expect(missed).toEqual([]);
});
