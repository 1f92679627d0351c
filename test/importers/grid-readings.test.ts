// Every reading of a bare grid goes through one test of whether it looks like a level.

import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { render } from '../../src/api/index.ts';
import { createScene, loadScene } from '../../src/loading/load.ts';
import { fault, faultsOf, worded } from '../faults.ts';
import { expectSceneFaults, failure, rowsOf, tileOf, write, yaml } from '../scene/helpers.ts';

const ROOM = ['1111111', '1000001', '1002001', '1000001', '1111111'];
const FIELD = ['0000000', '0010000', '0000100', '0000000', '0100000'];
/** Like the glyphs of a font: many values, and zeros only around them. */
const TABLE = ['00000000', '03556350', '07525270', '06537750', '05773330', '02626750'];

const open = (name, text, options = {}) => loadScene(write({ [name]: text }), options);
const guess = (name, text) => open(name, text, { guess: true });
const text = (rows) => rows.join('\n');
const array = (name, rows, cell = (symbol) => symbol) =>
  `${name} = [\n${rows.map((row) => `  [${[...row].map(cell).join(', ')}],\n`).join('')}];\n`;
const kindOf = (scene, symbol) => {
  const { wall, panel } = tileOf(scene, symbol);
  return wall ? 'wall' : panel ? 'door' : 'open';
};

/** An error that --guess does not get past. */
async function expectNoGuess(name, content, expected) {
  await expectSceneFaults(open(name, content), expected);
  await expectSceneFaults(guess(name, content), fault(expected.code, ...expected.facts));
}

describe('which array is the map', () => {
  test('the only one that looks like a level is, and the summary says so', async () => {
    const scene = await open('a.js', array('font', TABLE) + array('cells', ROOM) + array('floors', FIELD));
    expect(rowsOf(scene)).toEqual(ROOM);
    expect(scene.summary).toBe(
      'the grid on line 9: cells, 7×5, the only one of 3 that looks like a level; floor "0"; wall "1", "2"',
    );
  });

  test.each([
    ['two levels', array('a', ROOM) + array('b', ROOM), fault('ambiguous-level', '2 grids', '--level 1:')],
    [
      'an open map and a tile with a border',
      array('map', FIELD) + array('brick', ROOM),
      fault('ambiguous-level', '2 grids'),
    ],
    ['a table', array('font', TABLE), worded('doubtful-grid', /\.\w+: /, 'nothing', '--level 1:')],
    [
      'a table with a pocket of zeros',
      array('a', ['34567', '30077', '34588', '99566']),
      fault('doubtful-grid', 'nothing'),
    ],
    ['two open fields', array('a', FIELD) + array('b', FIELD), fault('doubtful-grid', 'nothing')],
  ])('the user is asked about %s', (_, source, expected) => expectNoGuess('a.js', source, expected));

  test('a blank line in a map drops none of its rows', () =>
    expectNoGuess(
      'a.txt',
      '11111\n10001\n10001\n10001\n\n00000\n00000\n11111',
      fault('ambiguous-level', '2 grids'),
    ));

  test.each([
    ['--level', (file) => open('a.js', file, { level: 'font' })],
    ['--treat', (file) => open('a.js', file, { treat: { 0: 'floor' } })],
    ['a scene', (file) => yaml('map: a.js', { 'a.js': file })],
  ])('%s draws a grid that fails the test', async (_, load) => {
    expect(rowsOf(await load(array('font', TABLE)))).toEqual(TABLE);
  });

  test.each([
    ['an open field', FIELD],
    ['an open field with several walls', FIELD.with(3, '0020300')],
    ['an open field with a block', ['0000000', '0000000', '0011000', '0011000', '0000000', '0000000']],
    ['sealed rooms', ['1111111', '1010101', '1010101', '1111111']],
    ['a building in a margin', ['0000000', '0121210', '0100020', '0100010', '0212120', '0000000']],
    ['a gap in the outer wall', ROOM.with(2, '0002001')],
    ['a small sealed box', ['111111111', '100000001', '100222001', '100202001', '100222001', '111111111']],
  ])('%s needs no flag', async (_, rows) => {
    const scene = await open('a.txt', text(rows));
    expect([rowsOf(scene), kindOf(scene, '0'), kindOf(scene, '1')]).toEqual([rows, 'open', 'wall']);
  });

  test('grids on one line, and with one name, can each be chosen', async () => {
    const levels = JSON.stringify([ROOM, ROOM.with(1, '1300001')].map((rows) => ({ rows })));
    await expectSceneFaults(
      open('a.json', levels, { level: 'rows' }),
      worded('ambiguous-level', /--level 1\.1:\n.*\n +line 1\.2: rows, 7×5$/),
    );
    expect(rowsOf(await open('a.json', levels, { level: '1.2' }))[1]).toBe('1300001');
  });

  test.each([
    'std::vector<int> cells = {',
    'const std::array<game::Tile, 35> cells{',
    'int Level::cells[] = {',
    'public: int cells[35] = {',
    'const uint8_t cells[35] PROGMEM = {',
  ])('%s is called cells', async (lead) => {
    const source = `${lead}\n${ROOM.map((row) => `${[...row]},\n`).join('')}};`;
    expect(rowsOf(await open('a.cpp', source, { level: 'cells' }))).toEqual(ROOM);
  });
});

describe('the size of a cell', () => {
  const inPairs = (pairs) => text(ROOM.map((row) => row.replace(/./g, (symbol) => pairs[symbol])));

  test.each([
    [['  ', '01', '20'], '1', ' '],
    [['..', '##', '22'], '#', '.'],
    [['00', '11', '22'], '11', '0'],
  ])(
    'pairs such as %j are asked about, if single characters make a level too',
    async (pairs, wall, floor) => {
      const content = inPairs(pairs);
      await expectNoGuess('a.txt', content, fault('ambiguous-level', '14×5', '7×5', '--level 1:7x5'));
      expect((await open('a.txt', content, { level: '14x5' })).grid.width).toBe(14);
      for (const scene of [
        await open('a.txt', content, { level: '1:7x5' }),
        await yaml('map: a.txt#7x5', { 'a.txt': content }),
      ]) {
        expect(rowsOf(scene, ',')[1]).toBe([wall, ...Array(5).fill(floor), wall].join());
      }
      expect((await yaml('map: a.txt', { 'a.txt': content })).grid.width).toBe(14);
    },
  );

  test('pairs are taken where only they close the walls', async () => {
    const scene = await open('a.txt', inPairs(['00', '01', '02']));
    expect(rowsOf(scene)).toEqual(ROOM);
    expect(scene.summary).toContain('7×5, with two characters for each cell');
  });

  test('a space after every cell is no separator where spaces are the floor', async () => {
    const scene = await open('a.txt', inPairs(['  ', '# ', '2 ']));
    expect(rowsOf(scene)).toEqual(ROOM.map((row) => row.replaceAll('0', ' ').replaceAll('1', '#')));
  });

  test('a maze keeps its size and its pixels, at any width and in any form', async () => {
    for (let seed = 0; seed < 24; seed++) {
      const maze = await createScene({ map: { maze: { width: 7 + 2 * (seed % 6), height: 9, seed } } });
      const rows = rowsOf(maze).map((row) =>
        [...row].map((symbol) => Number(kindOf(maze, symbol) === 'wall')).join(''),
      );
      const widened = rows.map((row) => row.slice(0, 2) + row.slice(2 - (seed % 2)));
      const scenes = [await open('a.txt', text(widened)), await open('a.py', array('a', widened))];
      expect(scenes.map((scene) => rowsOf(scene))).toEqual([widened, widened]);
      expect(Buffer.compare(render(scenes[0]).data, render(scenes[1]).data)).toBe(0);
    }
  });

  const WORDS = ['floor', 'wall', 'lamp'];
  const asWords = ROOM.map((row) => [...row].map((symbol) => WORDS[symbol]));
  test.each([
    ['a.js', array('level', ROOM, (symbol) => `'${WORDS[symbol]}'`)],
    ['a.json', JSON.stringify(asWords, undefined, 2)],
    ['a.py', `level = [\n${asWords.map((row) => `"${row.join('", "')}",\n`).join('')}]`],
    ['a.csv', text(asWords)],
  ])('words are cells in %s', async (name, content) => {
    const scene = await guess(name, content);
    expect(rowsOf(scene, ',')).toEqual(asWords.map(String));
    expect(WORDS.map((word) => kindOf(scene, word))).toEqual(['open', 'wall', 'open']);
  });

  test('strings of one character and of several may share a row', async () => {
    const scene = await open(
      'a.js',
      array('level', ROOM, (symbol) => `'${symbol.replace('2', '20')}'`),
    );
    expect(rowsOf(scene, ',')[2]).toBe('1,0,0,20,0,0,1');
  });

  test('lists of rows are levels, and not words', () =>
    expectNoGuess(
      'a.json',
      JSON.stringify([ROOM, ROOM, ROOM], undefined, 1),
      fault('ambiguous-level', '3 grids'),
    ));

  test('a flat array is cut where its walls close, whatever its lines', async () => {
    const source = `a = [\n${ROOM.join('').replace(/./g, '$&,').replace(/.{10}/g, '$&\n')}]`;
    expect(rowsOf(await open('a.js', source))).toEqual(ROOM);
    expect((await open('a.js', source, { level: '5x7' })).grid).toMatchObject({ width: 5, height: 7 });
  });

  test('a missing separator is an error on its line', () =>
    expectNoGuess(
      'a.txt',
      '1, 1, 1, 1\n1, 0, 0, 1\n1, 0, 0, 1\n1, 1  1, 1',
      worded('ragged-map', /:4:\d+: /, '"1  1"'),
    ));
});

describe('the rows', () => {
  const csv = text(ROOM.map((row) => [...row]));
  test.each([
    ['a.csv', `Level one,,,,,,\n,,,,,,\n${csv}`],
    ['a.csv', `E1M1,,,,,,\n${csv}\nby me,,,,,,`],
    ['a.csv', `7,5,,,,,\n${csv}`],
    ['a.csv', `0,1,2,3,4,5,6\n${csv}`],
    ['a.txt', `7x5\n${text(ROOM)}\n1:art/one.png\n2:art/two.png:art/two.png:art/two.png\nsky:day`],
    ['a.txt', `7\n5\n1=Wall\n0=Air\n${text(ROOM)}`],
  ])('headings are skipped in %s: %j', async (name, content) => {
    const scene = await guess(name, content);
    expect(rowsOf(scene)).toEqual(ROOM);
    expect(scene.warnings[0]).toMatch(/^line 1 .*not part of a grid/);
  });

  test.each([
    ['a.csv', ROOM.with(0, '1234567').with(4, '7654321'), ','],
    ['a.txt', ROOM.with(0, 'abcdefg'), ''],
  ])('a row like a heading is kept if it closes the walls: %s', async (name, rows, between) => {
    const scene = await guess(name, text(rows.map((row) => [...row].join(between))));
    expect(rowsOf(scene)).toEqual(rows);
    expect(scene.warnings.join()).not.toContain('not part');
  });

  test.each(['DUNGEON\n', 'DUNGEON\n\n'])(
    'the title %j is skipped above a wall with a gap',
    async (title) => {
      const rows = ROOM.with(0, '1110111');
      expect(rowsOf(await guess('a.txt', title + text(rows)))).toEqual(rows);
    },
  );

  test('strings of other lengths, and comments between them, end no map', async () => {
    const source =
      'm += "11111";\nm += "10001";\nm += "10001";\n// the hall\nm += "1000111";\nm += "1111111";';
    expect(rowsOf(await open('a.cpp', source))).toEqual([
      '11111  ',
      '10001  ',
      '10001  ',
      '1000111',
      '1111111',
    ]);
  });

  test('spaces that fill up every string are cells', async () => {
    const scene = await open('a.c', 'char *a[] = {"##    ", "#   # ", "##    ", "##    "};');
    expect(scene.grid).toMatchObject({ width: 6, height: 4 });
  });
});

describe('a second floor', () => {
  const TWO_ROOMS = ['1111111111', '1000014441', '1000044441', '1000014441', '1111111111'];
  const DOORS = ['1111111111111', '1000100010001', '1000400040001', '1000100010001', '1111111111111'];

  test.each([
    ['a room of it', TWO_ROOMS, 'open'],
    ['a corridor of it', ['1111111111', '1000111001', '1000444001', '1000111001', '1111111111'], 'open'],
    ['scattered cells of it', ['111111', '104001', '101141', '140001', '111111'], 'open'],
    ['doors', DOORS, 'door'],
    ['a partition', ['111111111111111', ...Array(5).fill('100000040000001'), '111111111111111'], 'wall'],
    ['the only floor', ['2222222', '2444442', '2422242', '2444442', '2222222'], 'open'],
  ])('%s is asked about', async (_, rows, kind) => {
    await expectSceneFaults(
      open('a.txt', text(rows)),
      fault('unknown-symbol', /:\d+:\d+: /, '"4"', 'shape', '--treat 4='),
    );
    const guessed = await guess('a.txt', text(rows));
    expect(guessed.warnings[0]).toMatch(/^guess: line \d: .* "4"/);
    expect(kindOf(guessed, '4')).toBe(kind);
  });

  test('--treat settles it either way, and a scene is not asked', async () => {
    const scenes = [
      await open('a.txt', text(TWO_ROOMS), { treat: { 4: 'floor' } }),
      await open('a.txt', text(TWO_ROOMS), { treat: { 4: 'wall' } }),
      await yaml('map: a.txt', { 'a.txt': text(TWO_ROOMS) }),
    ];
    expect(scenes.map((scene) => kindOf(scene, '4'))).toEqual(['open', 'wall', 'wall']);
  });

  test('doors that the user calls walls raise no other question', async () => {
    expect(kindOf(await open('a.txt', text(DOORS), { treat: { 4: 'wall' } }), '4')).toBe('wall');
  });

  test('two kinds of door are both found', async () => {
    const scene = await guess('a.txt', text(DOORS.with(2, '1000400050001')));
    expect([kindOf(scene, '4'), kindOf(scene, '5')]).toEqual(['door', 'door']);
  });

  test('1 may be the floor and 0 the walls', async () => {
    const rows = ROOM.map((row) => row.replace(/\d/g, (symbol) => (symbol === '0' ? '1' : '0')));
    expect(faultsOf(await failure(open('a.txt', text(rows))))[0].text).toMatch(/--treat 0=wall,1=floor$/);
    const scene = await guess('a.txt', text(rows));
    expect([kindOf(scene, '0'), kindOf(scene, '1')]).toEqual(['wall', 'open']);
  });

  test('several floors may be cut out of solid zeros', async () => {
    const rock = '0'.repeat(20);
    const rows = [rock, ...Array(3).fill('00033334444000000000'), ...Array(8).fill(rock)];
    expect(faultsOf(await failure(open('a.txt', text(rows))))[0].text).toMatch(
      /--treat 0=wall,3=floor,4=floor$/,
    );
    const apart = await open('a.txt', text(rows.map((row) => row.replace('34', '00'))));
    expect([kindOf(apart, '0'), kindOf(apart, '3')]).toEqual(['open', 'wall']);
  });

  function image(rows) {
    const picture = new PNG({ width: rows[0].length, height: rows.length });
    picture.data.set([...rows.join('')].flatMap((digit) => [16 * Number(digit), 0, 0, 255]));
    return PNG.sync.write(picture);
  }

  test('a colour is asked about too, and with it the other colours in the rooms', async () => {
    const file = image(TWO_ROOMS.with(2, '1070044441'));
    await expectSceneFaults(
      open('a.png', file),
      worded('unknown-symbol', '"#400000"', 'shape'),
      worded('unknown-symbol', '"#700000"', 'shape'),
      worded('unknown-symbol', /--treat '#400000=floor,#700000=sprite,#000000=floor'$/),
    );
    const scene = await guess('a.png', file);
    expect(['#000000', '#400000', '#100000'].map((color) => kindOf(scene, color))).toEqual([
      'open',
      'open',
      'wall',
    ]);
  });

  test('an image that is no level is refused until its floor is named', async () => {
    const file = image(['12345678', '23456781', '34567812', '45678123', '56781234']);
    await expectNoGuess('a.png', file, worded('doubtful-grid', /--treat '#\w+=floor'/));
    expect(kindOf(await open('a.png', file, { treat: { '#200000': 'floor' } }), '#200000')).toBe('open');
  });
});

describe('what is not read is named', () => {
  const joined = (inner, outer) =>
    text(ROOM.map((row) => [...row].map((cell) => `${cell}${inner}0`).join(outer)));
  test.each([
    ['a.js', array('a', ROOM, (cell) => `[${cell}, 0]`)],
    ['a.js', array('a', ROOM, (cell) => `[1, ${cell}, 1]`)],
    ['a.js', array('a', ROOM, (cell) => `{ wall: ${cell}, light: 0 }`)],
    ['a.cs', array('a', ROOM, (cell) => `new Tile(${cell}, 0)`)],
    ['a.js', `a = ${JSON.stringify([...ROOM.join('')].map((wall) => ({ wall })))}`],
    [
      'a.json',
      JSON.stringify(
        ROOM.map((row) => [...row].map((cell) => [Number(cell), 0, 0])),
        undefined,
        1,
      ),
    ],
    ['a.txt', joined(':', ' ')],
    ['a.txt', joined(',', ' ')],
    ['a.csv', joined('|', ',')],
  ])('records in %s, %#', (name, content) =>
    expectNoGuess(
      name,
      content,
      (name === 'a.csv' ? worded : fault)('unsupported-level', /:\d+:\d+: /, 'records'),
    ),
  );

  test.each([
    ['a.c', 'char a[] = { 0xff, 0x81, 0x99, 0x81, 0xff };'],
    ['a.c', `char a[] = { 0xff, 0x81, 0x99, 0x81, 0xff };\n${array('font', TABLE)}`],
    ['a.py', 'a = [65535, 32769, 33153, 65535]'],
    ['a.rs', 'const A: [u8; 4] = [\n0b1111_1111,\n0b1000_0001,\n0b1001_0001,\n0b1111_1111,\n];'],
    [
      'a.h',
      array(
        'a',
        ['22222', '21031', '21031', '21031', '22222'],
        (cell) => ['0x00', '0xF0', '0xFF', '0x0F'][cell],
      ),
    ],
  ])('bits in %s, %#', (name, content) =>
    expectNoGuess(
      name,
      content,
      (name === 'a.py' ? worded : fault)('unsupported-level', /:\d+:\d+: /, 'bits'),
    ),
  );

  test('255 may be an ordinary wall, and a list of monsters is no map', async () => {
    const monsters = JSON.stringify(Array.from({ length: 30 }, (_, x) => ({ x, y: 2 })));
    const scene = await open(
      'a.js',
      `${array('a', ROOM, (cell) => cell.replace('1', '255'))}b = ${monsters}`,
    );
    expect(scene.grid).toMatchObject({ width: 7, height: 5 });
  });

  const ASEPRITE = Buffer.from([128, 0, 0, 0, 0xe0, 0xa5, 1, 0]);
  test.each([
    [
      'GAMEMAPS.WL6',
      Buffer.from('TED5v1.0\x00\x20\xff\xa7', 'latin1'),
      worded('unsupported-level', "Wolfenstein 3D's GAMEMAPS"),
    ],
    [
      'MAPHEAD.WL6',
      Buffer.from([0xcd, 0xab, 0x8a, 8, 0, 0]),
      worded('unsupported-level', "Wolfenstein 3D's MAPHEAD"),
    ],
    ['level.aseprite', ASEPRITE, fault('unsupported-level', 'Aseprite', 'PNG')],
  ])('%s', (name, content, expected) => expectNoGuess(name, content, expected));

  test('an Aseprite tileset', () => {
    const layer = { __identifier: 'Walls', __type: 'Tiles', __cWid: 3, __cHei: 3, __gridSize: 2 };
    const tiles = { __tilesetRelPath: 'set.aseprite', gridTiles: [{ px: [0, 0], src: [0, 0], f: 0 }] };
    const levels = [{ identifier: 'Hall', layerInstances: [{ ...layer, ...tiles }] }];
    return expectSceneFaults(
      loadScene(
        write({ 'a.ldtk': JSON.stringify({ jsonVersion: '1.5.3', levels }), 'set.aseprite': ASEPRITE }),
      ),
      worded('not-an-image', 'Aseprite'),
    );
  });
});

test("a game's JSON with its grid under a key names the flag that reads it", async () => {
  for (const [data, told] of [
    [{ name: 'Cellar', rows: ROOM }, worded],
    [[{ rows: ROOM }], fault],
  ]) {
    await expectSceneFaults(open('a.json', JSON.stringify(data)), told('doubtful-grid', '--guess'));
    expect(rowsOf(await guess('a.json', JSON.stringify(data)))).toEqual(ROOM);
  }
});

test("a scene's name for a grid means the first of that name", async () => {
  const files = { 'a.js': array('map', FIELD) + array('map', ROOM) };
  const scene = await yaml('map: a.js#map\nplayer: { x: 0.5, y: 0.5 }', files);
  expect([rowsOf(scene), scene.warnings]).toEqual([
    FIELD,
    [expect.stringMatching(/2 grids match "map".*#1/)],
  ]);
});

test.each(['a.c', 'a.py'])('a row of %s that lacks its comma is still a row', async (name) => {
  const source = array('map', ROOM).replace('0, 1],\n  [1, 0, 0, 2', '0, 1]\n  [1, 0, 0, 2');
  expect(source).not.toBe(array('map', ROOM));
  expect(rowsOf(await open(name, source))).toEqual(ROOM);
});

test('spaces in a room are floor, even where another floor is more common', async () => {
  const rowsWith = (middle) => text(['#######', '#.....#', middle, '#.....#', '#######']);
  const [spaced, dotted] = await Promise.all(
    ['#..  .#', '#.....#'].map((row) => open('a.txt', rowsWith(row))),
  );
  const view = { pose: { x: 1.5, y: 2.5, angle: 0 }, camera: { width: 32, height: 20 } };
  expect(Buffer.compare(render(spaced, view).data, render(dotted, view).data)).toBe(0);
});

test('one field of a list of records is no grid', async () => {
  const items = [1, 2, 3, 4, 5, 6].map((x) => `  { x: ${x}, y: 2, type: 'ammo' },\n`).join('');
  expect(rowsOf(await open('a.ts', `${array('first', ROOM)}items = [\n${items}];`))).toEqual(ROOM);
});

test('a building in a wide margin is not taken for a solid block in a field', async () => {
  const building = ['1111111', '1222221', '1222221', '1222222', '1222221', '1111111'];
  const margin = Array(7).fill('0'.repeat(27));
  const rows = [...margin, ...building.map((row) => row.padStart(17, '0').padEnd(27, '0')), ...margin];
  await expectSceneFaults(open('a.txt', text(rows)), fault('unknown-symbol', '"2"', 'shape'));
  expect(kindOf(await guess('a.txt', text(rows)), '2')).toBe('open');
});

test('cells of two characters are offered where every gap ends at an even column', async () => {
  const wall = (at) => (at * 37 + 16).toString(16).toUpperCase().slice(-2);
  const rows = Array.from({ length: 14 }, (_, j) =>
    Array.from({ length: 9 }, (_, i) =>
      j % 13 === 0 || i % 8 === 0 || i === 2 + (j % 5) ? wall((i + j) % 23) : '  ',
    ).join(''),
  );
  await expectNoGuess('a.txt', text(rows), worded('ambiguous-level', '18×14', '9×14'));
});

test("a game's JSON with several grids lists them at once", () =>
  expectSceneFaults(
    open('a.json', JSON.stringify({ upper: ROOM, lower: ROOM }, undefined, 1)),
    fault('ambiguous-level', '2 grids', '--level'),
  ));

test('an even indent is no sign of cells of two characters', async () => {
  const rows = Array.from({ length: 26 }, (_, j) =>
    Array.from({ length: 30 }, (_, i) =>
      j % 25 === 0 || i % 29 === 0 || (i + 3 * j) % 11 === 0 ? '#' : '.',
    ).join(''),
  );
  const { grid } = await open('a.txt', text(rows.map((row) => `    ${row}`)));
  expect([grid.width, grid.height]).toEqual([34, 26]);
});
