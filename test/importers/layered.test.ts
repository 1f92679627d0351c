// The rules that Tiled maps and LDtk levels share.

import { writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { loadScene, render } from '../../src/api/index.ts';
import { sandbox } from '../cli/sandbox.ts';
import { worded } from '../faults.ts';
import { expectPictureOrClearError, mutate } from '../mutate.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { expectSceneFaults, write } from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';
import { entity, entityLayer, intGrid, ldtk, tileLayer, tilesOf } from './ldtk-levels.ts';
import {
  FLOOR,
  fromAbove,
  HIDDEN,
  layer,
  objects,
  PLAYER,
  point,
  rectangle,
  ring,
  SIDE,
  sheet,
  spot,
  tileObject,
  tmx,
  WALLS,
} from './tiled-maps.ts';
import { CROSSING, LARGE_TILESETS } from './tiled-overlaps.ts';

const ART = { 'a.png': sheet(2, 2) };
const openLdtk = (layers, more = {}, options = {}) =>
  loadScene(write({ 'a.ldtk': ldtk(layers, more), ...ART }), options);
const openTiled = (body, more = {}) =>
  loadScene(write({ 'a.tmx': tmx(LARGE_TILESETS + body, more), ...ART }));

const START = entity('Player', [1, 2]);
const RING = intGrid('Walls', ring(1));
const EVERYWHERE = '22222 22222 22222 22222';
const room = (...entities) => [RING, entityLayer([START, ...entities])];
const cell = ({ tiles, grid }, i, j) => tiles[grid.cells[j * grid.width + i]];
const rowsBy = (scene, symbolOf) =>
  [0, 1, 2, 3].map((j) => [0, 1, 2, 3, 4].map((i) => symbolOf(cell(scene, i, j))).join('')).join(' ');
/** A door is the axis that it was given, or D. */
const shapeOf = (scene) =>
  rowsBy(scene, ({ wall, panel }) => (panel ? (panel.along ?? 'D') : wall ? '#' : '.'));

/** Which tile of the sheet each cell has on a surface, or a dot for any other texture. */
const tilesOn = (scene, surface) =>
  rowsBy(scene, (tile) => {
    const { name, picture } = scene.textures[surface === 'wall' ? tile.wall?.north : tile[surface]] ?? {};
    if (!/^(a\.png|a-|large|tiles\.)/.test(name)) return '.';
    return picture.bitmap.data[4 * (picture.y * picture.bitmap.width + picture.x)] / 10;
  });

test.each(seeds(sweep(5, 20)))(
  'the same level in both editors has the same pixels, seed %i',
  async (seed) => {
    const dice = new Dice(seed);
    const strew = (rows) => rows.replaceAll('?', () => dice.pick([...'1234..']));
    const layers = [
      ['Floor', EVERYWHERE, true],
      ...['Ground', 'Ceiling', 'Roof'].map((name) => [
        name,
        strew('????? ????? ????? ?????'),
        dice.pick([true, false]),
      ]),
      ['Walls', strew('11?11 1...1 1...? 11111'), dice.pick([true, false])],
      ['Doors', strew('..... ...?. ..... .....'), dice.pick([true, false])],
      ['Items', strew('..... ..... ...?. .....'), dice.pick([true, false])],
    ];
    const [x, y, tile] = [dice.whole(1, 2), 1, dice.whole(1, 4)];
    const files = {
      'a.tmx': tmx(
        layers.map(([name, rows, visible]) => layer(name, rows, visible ? '' : HIDDEN)).join('') +
          objects('Entities', tileObject(tile, x, y) + point('Player', 1.5, 2.5)),
      ),
      'a.ldtk': ldtk([
        ...layers.map(([name, rows, visible]) => tileLayer(name, rows, { visible })),
        entityLayer([entity('Barrel', [x, y], tile), START]),
      ]),
      ...ART,
    };
    const [tiled, other] = await Promise.all(
      ['a.tmx', 'a.ldtk'].map((name) => loadScene(write({ 'scene.yaml': `map: ${name}`, ...files }))),
    );
    for (const angle of [10, 70, 200]) {
      const view = { pose: { angle }, camera: { width: 48, height: 30 } };
      expect(Buffer.compare(render(tiled, view).data, render(other, view).data)).toBe(0);
    }
    expect([tiled.warnings, other.warnings]).toEqual([[], []]);
  },
);

describe('tiles that are not exactly one cell', () => {
  test.each(seeds(sweep(8, 30)))("LDtk's lie where the editor draws them, seed %i", async (seed) => {
    const dice = new Dice(seed);
    const [grid, tileset, side] = dice.pick([
      [SIDE, 1, SIDE],
      [SIDE, 2, 2 * SIDE],
      [2 * SIDE, 2, 2 * SIDE],
      [SIDE / 2, 3, SIDE / 2],
      [SIDE / 2, 1, SIDE],
    ]);
    const tiles = Array.from({ length: 8 }, () => ({
      px: [dice.whole(-3, 5 * SIDE), dice.whole(-3, 4 * SIDE)],
      src: [0, 0].map(() => side * dice.whole(0, (2 * SIDE) / side - 1)),
      f: dice.whole(0, 3),
    }));
    const ground = tilesOf(EVERYWHERE);
    const scene = await openLdtk([
      tileLayer('Floor', ground),
      intGrid('Walls', ring(1), { autoLayerTiles: tilesOf(ring(2)) }),
      tileLayer('Details', tiles, { grid, __tilesetDefUid: tileset }),
    ]);

    // A flipped tile is mirrored about the far edge of its slot.
    const image = PNG.sync.read(ART['a.png']);
    const expected = new PNG({ width: 5 * SIDE, height: 4 * SIDE });
    for (const { px, src, f = 0, size = side } of [
      ...ground.map((tile) => ({ ...tile, size: SIDE })),
      ...tiles,
    ]) {
      for (let at = 0; at < size * size; at++) {
        const [u, v] = [at % size, Math.floor(at / size)];
        const [x, y] = [px[0] + (f & 1 ? grid - 1 - u : u), px[1] + (f & 2 ? grid - 1 - v : v)];
        if (x >= 0 && y >= 0 && x < expected.width && y < expected.height)
          PNG.bitblt(image, expected, src[0] + u, src[1] + v, 1, 1, x, y);
      }
    }
    expect(Buffer.compare(fromAbove(scene), expected.data)).toBe(0);
    expect(shapeOf(scene)).toBe(ring('#'));
  });

  const LARGE = [{ px: [2 * SIDE, SIDE], src: [0, 0] }];
  const QUARTERS = '..... ..12. ..34. .....';

  test.each([
    ['a tile in Tiled', () => openTiled(layer('floor', '..... ..... ..5.. .....') + WALLS + PLAYER)],
    [
      'an object in Tiled',
      () => openTiled(objects('floor', rectangle([2, 3, 2, 2], 'gid="5"')) + WALLS + PLAYER),
    ],
    ['a tile in LDtk', () => openLdtk([tileLayer('Floor', LARGE, { __tilesetDefUid: 2 }), ...room()])],
    [
      'a tile in LDtk with a pivot',
      () =>
        openLdtk(
          [
            tileLayer('Floor', [{ px: [3 * SIDE, 2 * SIDE], src: [0, 0] }], { __tilesetDefUid: 2 }),
            ...room(),
          ],
          {
            definition: { tilePivotX: 1, tilePivotY: 1 },
          },
        ),
    ],
  ])('%s gives a quarter to each of four cells', async (_, open) => {
    expect(tilesOn(await open(), 'floor')).toBe(QUARTERS);
  });

  test('a large wall tile makes walls of the cells whose centres it covers', async () => {
    expect(shapeOf(await openTiled(FLOOR + layer('walls', '..... ..5.. ..... ..8..') + PLAYER))).toBe(
      '..##. ..##. ..... ..##.',
    );
  });

  test('an overhang alone gives a cell no floor', async () => {
    const scene = await openLdtk([
      tileLayer('Floor', [{ px: [2 * SIDE + 2, SIDE], src: [0, 0] }]),
      ...room(),
    ]);
    expect([2, 3].map((i) => scene.textures[cell(scene, i, 1).floor].name)).toEqual(['a.png', 'flagstones']);
  });

  test("a small tile is cut at its tileset's size, and fills its slot", async () => {
    const tiles = [{ px: [SIDE, SIDE], src: [1.5 * SIDE, 1.5 * SIDE] }];
    const scene = await openLdtk([tileLayer('Floor', tiles, { __tilesetDefUid: 3 }), ...room()]);
    expect(scene.textures[cell(scene, 1, 1).floor].picture).toMatchObject({
      x: 12,
      y: 12,
      width: 4,
      height: 4,
    });
  });

  test('doors and sprites stay whole', async () => {
    const tiled = await openTiled(FLOOR + WALLS + layer('doors', '..... ..... ...6. .....') + PLAYER);
    expect(shapeOf(tiled)).toBe('##### #...# #..D# #####');
    expect(tiled.textures[cell(tiled, 3, 2).panel.texture].picture.height).toBe(2 * SIDE);
    const { sprites } = await openLdtk([tileLayer('Items', LARGE, { __tilesetDefUid: 2 }), ...room()]);
    expect(sprites).toMatchObject([{ x: 3, y: 2, width: 2, height: 2 }]);
  });

  test('an import keeps the parts', async () => {
    const tiles = [{ px: [2 * SIDE + 3, SIDE + 2], src: [0, 0], f: 1 }];
    const box = sandbox({
      'a.ldtk': ldtk([tileLayer('Floor', [...tilesOf(EVERYWHERE), ...tiles]), ...room()]),
      ...ART,
    });
    expect(box.run('import a.ldtk -o out/scene.yaml').status).toBe(0);
    const [level, scene] = await Promise.all(
      ['a.ldtk', 'out/scene.yaml'].map((name) => loadScene(box.path(name))),
    );
    expect(Buffer.compare(render(level).data, render(scene).data)).toBe(0);
  });

  test('a tile that would cover too many cells is refused', () => {
    const text = ldtk([tileLayer('Floor', LARGE), ...room()]).replace(
      '"tileGridSize":8',
      '"tileGridSize":8000',
    );
    return expectSceneFaults(
      loadScene(write({ 'a.ldtk': text })),
      worded('over-limit', /:1:\d+: /, '"Floor"', 'cells'),
    );
  });
});

test.each([
  ['', '..12. ..14. ..3.. .....'],
  ['draworder="index"', '..12. ..34. ..3.. .....'],
])("Tiled's tile objects overlap in its order: %s", async (order, rows) => {
  const scene = await openTiled(
    objects('floor', CROSSING, order) + layer('walls', '1.... ..... ..... .....') + PLAYER,
  );
  expect(tilesOn(scene, 'floor')).toBe(rows);
});

// Stored episodes and legends hold the symbols, which equally common tiles get in the order in which they are laid.
test('where no tiles overlap, the drawing order does not change their symbols', async () => {
  const rowsIn = async (renderorder, draworder) => {
    const doors = objects('doors', tileObject(3, 3, 2) + tileObject(4, 3, 1), `draworder="${draworder}"`);
    const body = layer('walls', '1...2 ..... ..... 3...4') + doors + PLAYER;
    const scene = await openTiled(body, { map: `renderorder="${renderorder}"` });
    return rowsBy(scene, ({ symbol }) => symbol);
  };
  expect(await rowsIn('left-up', 'topdown')).toBe('#...A ...1. ...D. B...C');
  expect(await rowsIn('right-down', 'index')).toBe('#...A ...1. ...D. B...C');
});

describe('a frame with a duration of 0', () => {
  const animated = (id, ...frames) =>
    `<tile id="${id}"><animation>${frames.map(([tile, duration]) => `<frame tileid="${tile}" duration="${duration}"/>`).join('')}</animation></tile>`;

  test.each([
    [
      [
        [2, 100],
        [3, 0],
        [1, 100],
      ],
      [3, 4, 4, 4],
    ],
    [
      [
        [3, 0],
        [2, 100],
      ],
      [4, 4, 4, 4],
    ],
  ])('stops the animation %j', async (frames, shown) => {
    const scene = await openTiled(FLOOR + WALLS + PLAYER, { tiles: animated(1, ...frames) });
    const view = { pose: { pitch: -80 }, camera: { width: 1, height: 1 } };
    expect([0.05, 0.15, 0.25, 500].map((time) => render(scene, { ...view, time }).data[0] / 10)).toEqual(
      shown,
    );
  });

  test('is refused in a blend with one that repeats', () => {
    const tiles = animated(1, [1, 100], [2, 0]) + animated(3, [3, 100], [2, 100]);
    const body = FLOOR + layer('floor 2', spot(4), 'opacity="0.5"') + WALLS + PLAYER;
    return expectSceneFaults(openTiled(body, { tiles }), worded('unsupported-level', 'stops', 'repeats'));
  });
});

test.each([
  ['thin, at the west of its cell', [3, 1, 0.25, 1], '##### #..y# #...# #####'],
  ['thin, at the east', [3.75, 1, 0.25, 1], '##### #..y# #...# #####'],
  ['thin, from west to east', [2, 0.25, 2, 0.25], '##xx# #...# #...# #####'],
  ['two cells long', [3, 1, 1, 2], '##### #..y# #..y# #####'],
  ['a little larger than a cell', [2.75, 0.75, 1.5, 1.5], '##### #..D# #...# #####'],
  ['half off the map', [4, 1, 2, 1], '##### #...x #...# #####'],
])('a door that is %s is the same in both editors', async (_, box, shape) => {
  const [x, y, width, height] = box;
  for (const scene of [
    await openTiled(FLOOR + WALLS + objects('doors', rectangle(box)) + PLAYER),
    await openTiled(
      FLOOR + WALLS + objects('doors', rectangle([x, y + height, width, height], 'gid="3"')) + PLAYER,
    ),
    await openLdtk(room(entity('Gate', box))),
    await openLdtk(room(entity('Door', box, 3))),
  ])
    expect([shapeOf(scene), scene.warnings]).toEqual([shape, []]);
});

describe("LDtk's names", () => {
  test.each([
    ...['Door', 'RedDoor', 'Door_locked', 'DoorNorth2', 'Door_A', 'DoorToCellar', 'KeyGate'].map((name) => [
      name,
      'D',
      0,
    ]),
    ...['Wall', 'WallBreakable', 'Stone_block'].map((name) => [name, '#', 0]),
    ...[
      'DoorKey',
      'WallTorch',
      'Gate_switch',
      'WallPainting',
      'KeyToDoor',
      'ShadowBeast',
      'PlayerHouse',
      'Ladder',
    ].map((name) => [name, '.', 1]),
    ...['DoorTrigger', 'TriggerArea', 'Wall_top'].map((name) => [name, '.', 0]),
  ])('an entity %s makes its cell "%s", with %i sprites', async (name, symbol, sprites) => {
    const scene = await openLdtk([RING, entityLayer([entity(name, [3, 1], 3), START])]);
    expect([shapeOf(scene)[9], scene.sprites?.length ?? 0, scene.player.x]).toEqual([symbol, sprites, 1.5]);
  });

  test('a sprite that is named after a door is told of once, until --treat says what it is', async () => {
    const layers = room(entity('DoorKey', [3, 1], 3), entity('DoorKey', [3, 2], 3));
    expect((await openLdtk(layers)).warnings).toEqual([expect.stringContaining('--treat DoorKey=door')]);
    expect((await openLdtk(layers, {}, { treat: { DoorKey: 'sprite' } })).warnings).toEqual([]);
    expect(shapeOf(await openLdtk(layers, {}, { treat: { DoorKey: 'door' } }))).toBe(
      '##### #..D# #..D# #####',
    );
  });

  test.each([
    [['Spawn', 'Player'], {}, 3.5],
    [['PlayerShip', 'Start'], {}, 3.5],
    [['Spawn', 'Hero'], {}, 3.5],
    [['Barrel', 'PlayerShip'], {}, 3.5],
    [['Player', 'Knight'], { Knight: 'player' }, 3.5],
    [['Player', 'Player'], {}, 2.5],
  ])('the start among %j', async (names, treat, x) => {
    const layers = [RING, entityLayer(names.map((name, at) => entity(name, [2 + at, 1], 3)))];
    const { player, sprites, warnings } = await openLdtk(layers, {}, { treat });
    expect([player.x, sprites.length]).toEqual([x, 1]);
    expect(warnings).toEqual(names[0] === names[1] ? [expect.stringContaining('several things')] : []);
  });

  test.each([
    ['a tile', tileLayer('Player', spot(3)), {}],
    ['a value', intGrid('Marks', spot(2)), { intGridValues: [{ value: 2, identifier: 'start' }] }],
  ])('%s can be the start', async (_, marks, definition) => {
    expect(await openLdtk([RING, marks], { definition })).toMatchObject({
      guessedStart: false,
      player: { x: 3.5, y: 1.5 },
    });
  });

  test.each([
    ['sand', 'floors', {}, '.'],
    ['grass', 'walls', {}, '#'],
    ['door', 'walls', {}, 'D'],
    ['water', 'things that hurt', {}, '.'],
    ['sand', 'soft', {}, '#'],
    ['sand', 'soft', { soft: 'floor' }, '.'],
  ])('the value "%s" in the group "%s"', async (identifier, group, treat, symbol) => {
    const definition = {
      intGridValues: [{ value: 2, identifier, groupUid: 7 }],
      intGridValuesGroups: [{ uid: 7, identifier: group }],
    };
    const scene = await openLdtk([intGrid('IntGrid', '11111 1..21 1...1 11111')], { definition }, { treat });
    expect(shapeOf(scene)[9]).toBe(symbol);
  });

  test('an IntGrid named like a floor draws its walls too', async () => {
    const definition = { intGridValues: [{ value: 1, identifier: 'wall' }] };
    const scene = await openLdtk([intGrid('Background', ring(1), { autoLayerTiles: tilesOf(ring(3)) })], {
      definition,
    });
    expect(tilesOn(scene, 'wall')).toBe(ring(3));
  });

  test('a layer that only mentions the player is drawn', async () => {
    expect(tilesOn(await openLdtk([tileLayer('Below_player', spot(3)), ...room()]), 'floor')).toBe(spot(3));
  });

  test('entities alone make a level, but do not speak for tiles without a role', async () => {
    const walls = entityLayer([entity('Wall', [0, 0, 5, 1]), START]);
    const layers = [tileLayer('Art', EVERYWHERE), walls];
    for (const scene of [await openLdtk([walls]), await openLdtk(layers, {}, { treat: { Art: 'floor' } })])
      expect(shapeOf(scene)).toBe('##### ..... ..... .....');
    await expectSceneFaults(openLdtk(layers), worded('no-walls', '--treat Art=wall', 'Art=floor'));
  });
});

test('any slip in an LDtk level with odd tiles gives a picture or a clear error', async () => {
  const large = tileLayer('Details', [{ px: [11, 9], src: [0, 0], f: 3 }], {
    __tilesetDefUid: 2,
    __pxTotalOffsetX: 8,
  });
  const text = ldtk([large, ...room(entity('Door', [3, 1, 0.5, 2], 3), entity('Wall', [2, 1], 2))], {
    definition: { tilePivotX: 0.5, intGridValues: [{ value: 1, groupUid: 2 }] },
  });
  const file = write({ 'a.ldtk': '', ...ART });
  const outcomes = new Set();
  for (const seed of seeds(sweep(50, 300))) {
    writeFileSync(file, mutate(text, seed, ['1e30', '-1', '4000', '0.5']));
    const options = { camera: { width: 16, height: 10 } };
    outcomes.add(await expectPictureOrClearError(async () => render(await loadScene(file, options))));
  }
  expect(outcomes.size).toBe(2);
});

describe("LDtk's hidden layers", () => {
  const hidden = (name, tile) => tileLayer(name, spot(tile), { visible: false });

  test.each([
    ['count where no visible one has the role', [hidden('Ceiling', 3)], {}, spot(3)],
    ['give way to a visible one', [tileLayer('Roof', spot(4)), hidden('Ceiling', 3)], {}, spot(4)],
    [
      'count where --treat names them',
      [tileLayer('Roof', spot(4)), hidden('Lid', 3)],
      { Lid: 'ceiling' },
      spot(3),
    ],
  ])('%s', async (_, layers, treat, rows) => {
    expect(tilesOn(await openLdtk([...room(), ...layers], {}, { treat }), 'ceiling')).toBe(rows);
  });

  test('keep their values and doors, and lose their other tiles and sprites', async () => {
    const scene = await openLdtk([
      intGrid('Collisions', ring(1), { visible: false, autoLayerTiles: tilesOf(ring(4)) }),
      hidden('Sketch', 3),
      entityLayer([START, entity('Door', [3, 1]), entity('Barrel', [3, 2], 3)], { visible: false }),
    ]);
    expect([shapeOf(scene), scene.sprites ?? [], scene.warnings]).toEqual([
      '##### #..D# #...# #####',
      [],
      [],
    ]);
    expect(tilesOn(scene, 'wall') + tilesOn(scene, 'floor')).not.toMatch(/\d/);
  });
});

describe('what LDtk shows and gridcast cannot', () => {
  const fine = intGrid('Rubble', `${'.'.repeat(24)}1${'.'.repeat(55)}`, { grid: SIDE / 2 });

  test.each([
    [
      [tileLayer('Items', spot(1), { __tilesetRelPath: null })],
      {},
      /"Items" is left out.* built-in icons/,
      { Items: 'ignore' },
    ],
    [[], { bgRelPath: 'a.png' }, /"bgImage" is left out.* background images/, { bgImage: 'ignore' }],
    [
      [tileLayer('Wall_faces', spot(1))],
      {},
      /"Wall_faces" is left out.* no wall under 1 tile/,
      { Wall_faces: 'wall' },
    ],
    [[fine], {}, /finer detail of layer "Rubble" is left out/, { Rubble: 'ignore' }],
    [[entityLayer([entity('Door', [7, 1])])], {}, /entity "Door" .* the map ends there/, { Door: 'ignore' }],
  ])('is named, and test refuses it until --treat settles it: %#', async (layers, level, pattern, treat) => {
    const box = sandbox({ 'a.ldtk': ldtk([...room(), ...layers], { level }), ...ART });
    expect(box.run('test a.ldtk --update')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(pattern),
    });
    const scene = await loadScene(box.path('a.ldtk'), { treat });
    expect([scene.warnings, shapeOf(scene)]).toEqual([[], ring('#')]);
  });

  test.each([
    [
      tileLayer('Floor', spot(1), { __pxTotalOffsetX: 4 }),
      {},
      /"Floor" has an offset of 4, 0 .*--treat Floor=ignore/,
    ],
    [intGrid('Rock', spot(1), { __pxTotalOffsetY: 3 }), {}, /"Rock" has an offset of 0, 3/],
    [tileLayer('Floor', spot(1)), { parallaxFactorY: 0.5 }, /a parallax factor of 0.5/],
    [
      entityLayer([entity('Wall', [2.5, 1])]),
      {},
      /entity "Wall" .* does not cover whole cells.*--treat Wall=sprite/,
    ],
  ])('still opens where it is misplaced, and test refuses it: %#', (odd, definition, pattern) => {
    const box = sandbox({
      'a.ldtk': ldtk([odd, ...room()], { definition }),
      'a.yaml': 'map: a.ldtk',
      ...ART,
    });
    const stderr = expect.stringMatching(pattern);
    expect(box.run('render a.yaml -o view.png')).toMatchObject({ status: 0, stderr });
    expect(box.run('test a.yaml --update')).toMatchObject({ status: 2, stderr });
  });

  test('a layer may be offset by whole cells', async () => {
    const scene = await openLdtk([tileLayer('Floor', spot(3), { __pxTotalOffsetX: -SIDE }), ...room()]);
    expect(tilesOn(scene, 'floor')).toBe('..... ..3.. ..... .....');
  });
});
