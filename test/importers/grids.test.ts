import { writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { render } from '../../src/api/index.ts';
import { createScene, loadScene } from '../../src/loading/load.ts';
import { expectFaults, fault, worded } from '../faults.ts';
import { expectPictureOrClearError, mutate, mutateBytes } from '../mutate.ts';
import {
  colorOf,
  expectSceneFaults,
  failure,
  PLAYER,
  rowsOf,
  tileOf,
  write,
  yaml,
} from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';

const ROWS = ['11111', '10001', '10021', '11111'];
const lines = (make, between = ',') => ROWS.map((row) => make([...row].join(between))).join('\n');
const plain = (between) => `${lines((row) => row, between)}\n`;
const BRACES = `{\n${lines((row) => `\t{${row}}, // a row`)}\n}`;
const BRACKETS = `[\n${lines((row) => `  [${row}],  # a row`, ', ')}\n]`;
const open = (name, text, options = {}) => loadScene(write({ [name]: text }), options);
const kindOf = ({ wall, panel }) => (wall ? 'wall' : panel ? 'door' : 'open');

describe("an array pasted as a scene's map", () => {
  test.each([
    ` ${BRACKETS}`,
    ` ${BRACES};`,
    `\n${BRACES}`,
    ` int world[4][5] = /* y, x */ ${BRACES}; // the end`,
    ` new int[,] ${BRACES};`,
    ` np.array(${BRACKETS})`,
    ` [\n${lines((row) => ` {${row}},`)}\n ]`,
    ` [\n${lines((row) => ` [${row}], /* a, b */`)}\n ]`,
    ` [\n${lines((row) => ` ${row},`)}\n ]`,
    ` {\n${lines((row) => `"${row}",`, '')}\n};`,
    ` {\n${lines((row) => `new int[] {${row}},`)}\n}`,
    ` |\n${lines((row) => `  ${row}`)}`,
    ` |\n${lines((row) => `  ${row}, // a row`, ', ')}`,
    ` |\n${lines((row) => `  {${row}},`)}`,
    ` |\n${`int[][] map = ${BRACES};`.replace(/^/gm, '  ')}`,
    `\n${lines((row) => `  - ${row}`)}`,
  ])('%j', async (map) => {
    expect(rowsOf(await yaml(`map:${map}\n${PLAYER}`))).toEqual(ROWS);
  });

  test('works in JSON, and with _ for open cells', async () => {
    const scene = await open(
      'a.json',
      `{ "map": ${BRACES.replaceAll('0', '_')}, "player": { "x": 1.5, "y": 1.5 } }`,
    );
    expect(rowsOf(scene)[1]).toBe('1___1');
    expect(kindOf(tileOf(scene, '_'))).toBe('open');
  });

  test('keeps the lines of faults in it and after it', () =>
    expectSceneFaults(
      yaml(`map: ${BRACES.replace('2', 'x')};\n${PLAYER}sideShade: 7`),
      worded('unknown-symbol', '4:9', '"x"'),
      fault('bad-value', '8:12', 'sideShade'),
    ));

  test('leaves alone what scenes already meant', async () => {
    expect(rowsOf(await yaml(`map: [111, 101,\n  101, 111]\n${PLAYER}`))).toEqual([
      '111',
      '101',
      '101',
      '111',
    ]);
    expect(rowsOf(await yaml(`map: |\n  1,1,1\n  1,0,1\ntiles: { ",": {} }\n${PLAYER}`))[1]).toBe('1,0,1');
    for (const name of ['scene.txt', 'scene.js'])
      expect(rowsOf(await open(name, `map: ["111", "101"]\n${PLAYER}`))).toEqual(['111', '101']);
    expect(rowsOf(await yaml('map: a.c\ntiles: { a: {}, c: {} }\nplayer: { x: 0.5, y: 0.5 }'))).toEqual([
      'a.c',
    ]);
  });
});

describe('a grid in a file', () => {
  test.each([
    ['a.txt', plain('')],
    ['a.txt', plain(' ')],
    ['a.lvl', plain('   ')],
    ['level1', plain('')],
    ['a.txt', `5 4\n${plain('')}`],
    ['a.txt', `[MAP]\n5 4\n${plain(' ')}\nwall.png\n`],
    ['a.txt', `# The first level\n\n${plain('')}player: 1, 1\n`],
    ['a.txt', BRACES],
    ['a.map', `5 4 1\n1.5 1.5\n${[...ROWS.join('')].join('\n')}\n2 2 1`],
    ['a.txt', lines((row) => `{${row}},`)],
    ['a.csv', `\ufeff${plain(',').replaceAll('\n', '\r\n')}`],
    ['a.csv', plain(',').replaceAll('\n', '\r\r\n')],
    ['a.csv', `sep=;\n${plain(';')};;;;\n`],
    ['a.csv', lines((row) => `${row},`)],
    ['a.csv', lines((row) => `"${row}"`, '","')],
    ['a.csv', `A,B,C,D,E\n${plain(',')}`],
    ['a.csv', `,0,1,2,3,4\n${ROWS.map((row, j) => [j, ...row]).join('\n')}`],
    ['a.txt', plain(' ').replace(/\d/g, '$&.000e+00')],
    ['a.csv', `\`\`\`csv\n${plain(',')}\`\`\``],
    ['a.tsv', plain('\t')],
    ['a.json', JSON.stringify(ROWS.map((row) => [...row].map(Number)))],
    [
      'a.c',
      `#define W 5\n/* int old[] = {{1,1,1},{1,0,1},{1,1,1}}; */\nint rgb[][3] = {{255,0,9},{3,200,1},{7,8,90}};\nint map[][5] = ${BRACES};\nint main() { return map[0][0]; }`,
    ],
    ['a.c', Buffer.from(`// caf\xe9\nint map[] = {\n${lines((row) => `${row},`)}\n};`, 'latin1')],
    ['a.c', `char map[] = {${[...ROWS.join('')].map((cell) => `0x0${cell}`)}};`],
    ['a.cpp', lines((row) => `map += L"${row}"; // it's a row`, '')],
    ['a.cs', `var map = (${lines((row) => `"${row}" +`, '')} "").ToCharArray();`],
    ['a.java', `char[][] map = {\n${lines((row) => `{'${row}'},`, "','")}\n};`],
    ['a.js', `const map = \`\n${lines((row) => `  ${row}`, '')}\n\`;`],
    ['a.py', `half = (a // 2,\n b)\nmap = ${BRACKETS}`],
    ['a.py', `map = [\n${lines((row) => `list('${row}'),`, '')}\n]`],
    ['a.rs', `let map = vec![\n${lines((row) => `vec![${row}],`)}\n];`],
  ])('%s: %j', async (name, text) => {
    const scene = await open(name, text);
    expect(rowsOf(scene)).toEqual(ROWS);
    expect(
      kindOf(scene.tiles[scene.grid.cells[Math.floor(scene.player.y) * 5 + Math.floor(scene.player.x)]]),
    ).toBe('open');
    expect(scene.guessedStart).toBe(true);
  });

  test.each([
    ['a.txt', plain('')],
    ['a.c', `int a[] = ${BRACES};`],
  ])('%s is a room, unless a scene is around it', async (name, text) => {
    const scene = await open(name, text);
    const { floor, ceiling } = tileOf(scene, '0');
    expect([floor, ceiling].map((id) => scene.textures[id].name)).toEqual(['flagstones', 'planks']);
    expect(tileOf(await yaml(`map: ${name}\nsky: day`, { [name]: text }), '0').ceiling).toBeUndefined();
  });

  test('lines that are left out are named', async () => {
    expect((await open('a.txt', `Level one\n5 4\n${plain('')}`)).warnings[0]).toMatch(
      /^line 1 and 1 other are not part/,
    );
  });

  test.each([
    ['a.txt', '00000\n0   1\n0 2 0\n0   0\n00000', ' '],
    ['a.csv', '0,0,4,4,4,4\n4,-1,-1,-1,-1,4\n4,-1,-1,-1,-1,4\n4,4,4,4,4,4', '-1'],
  ])('0 is a wall where another symbol is the empty one: %s', async (name, text, empty) => {
    const scene = await open(name, text);
    expect([
      kindOf(tileOf(scene, '0')),
      kindOf(scene.tiles.findLast(({ symbol }) => symbol === empty)),
    ]).toEqual(['wall', 'open']);
  });

  test('a scene around it has the pixels of the same rows written in place', async () => {
    const rest = `floor: red\ntiles: { 2: { wall: lime } }\n${PLAYER}`;
    const [named, inline] = [
      await yaml(`map: maps/a.csv\n${rest}`, { 'maps/a.csv': plain(',') }),
      await yaml(`map: [${ROWS}]\n${rest}`),
    ];
    expect(Buffer.compare(render(named).data, render(inline).data)).toBe(0);
    expect([named.warnings, named.inputs.length]).toEqual([[], 2]);
  });

  test('a fault is shown in the file that has it, and a missing file is watched for', async () => {
    const { faults } = await failure(yaml('map: a.txt', { 'a.txt': '11111\n10K01\n10001\n11111' }));
    expect(faults).toMatchObject([{ file: expect.stringMatching(/a\.txt$/), place: { line: 2, column: 3 } }]);
    const missing = await failure(yaml('map: a.txt'));
    expectFaults(missing, fault('file-not-found', 'scene.yaml:1:6', '"a.txt"'));
    expect(missing.inputs[1]).toMatch(/a\.txt$/);
  });

  const SEVERAL = `int floors[] = {\n0,0,0,\n0,2,2,\n0,0,0\n};\nint walls[4][5] =\n${BRACES};`;
  test('of several grids, one is chosen by name, by line or by its shape', async () => {
    for (const options of [{ level: 'walls' }, { level: '8' }, { guess: true }, {}])
      expect(rowsOf(await open('a.c', SEVERAL, options))).toEqual(ROWS);
    expect(rowsOf(await yaml('map: a.c#floors', { 'a.c': SEVERAL }))[1]).toBe('022');
    await expectSceneFaults(
      open('a.c', SEVERAL, { level: 'roof' }),
      fault('unknown-level', '"roof"', /\n +line 1: floors, 3×3\n +line 7: walls, 5×4$/),
    );
    await expectSceneFaults(
      open('a.js', `levels = [${BRACES}, ${BRACES}]`),
      fault('ambiguous-level', '2 grids'),
    );
  });

  test.each([
    ['notes.txt', 'These are notes.\nThey hold no level,\nand never will.', worded('no-map')],
    ['poses.csv', 'x,y,angle\n1.5,1.5,0\n2.5,1.5,0\n3.5,1.5,0', fault('no-map')],
    ['a.c', 'int main() { return 0; }', worded('no-map')],
    ['a.csv', '1,1,1,1\n1,0,1\n1,1,1,1', worded('ragged-map', '2:1', 'row 1', '3 of 4')],
    ['a.csv', '1,1,1,oops\n1,0,0,1\n1,1,1,1', worded('unknown-symbol', '1:7', '"oops"')],
    ['a.txt', '111\n111\n111', worded('no-open-cell')],
    ['a.txt', `${'1'.repeat(4097)}\n`.repeat(3), fault('over-limit', 4096, 'cells')],
    ['a.txt', '101\n'.repeat(4097), fault('over-limit', 4096, 'rows')],
    ['a.txt', '111\n'.repeat(40_000), fault('over-limit', 32768, 'lines')],
    ['a.c', `a = ${BRACES};\n`.repeat(1001), worded('over-limit', 1000, 'arrays')],
  ])('refuses %s, %#', (name, text, expected) => expectSceneFaults(open(name, text), expected));
});

describe('unknown symbols', () => {
  const MAZE = ['XXXXXXXXX', 'X---X---X', 'X-p-+-k-X', 'X---X---X', 'XXXXXXXXX'];
  const ADVICE = { X: 'wall', '-': 'floor', p: 'player', '+': 'door', k: 'sprite' };

  test('are refused with advice, which --guess takes and tells', async () => {
    const { faults } = await failure(open('a.txt', MAZE.join('\n')));
    expect(faults).toHaveLength(5);
    expect(faults[0].remedy).toMatch(/--treat 'X=wall,-=floor,p=player,\+=door,k=sprite'$/);
    const guessed = await open('a.txt', MAZE.join('\n'), { guess: true });
    const treated = await open('a.txt', MAZE.join('\n'), { treat: ADVICE });
    expect(guessed).toMatchObject({
      player: { x: 2.5, y: 2.5 },
      sprites: [{ x: 6.5, y: 2.5 }],
      guessedStart: false,
    });
    expect(guessed.warnings).toHaveLength(5);
    expect(guessed.warnings[3]).toMatch(/^guess: line 3: unknown symbol "\+", so it is taken to be a door/);
    expect(treated.warnings).toEqual([]);
    expect(Buffer.compare(render(guessed).data, render(treated).data)).toBe(0);
  });

  test('a gap between walls that are themselves guessed is a door', async () => {
    const rows = [
      '1111111111',
      '1000000001',
      '10BB+BBB01',
      '10B0000B01',
      '10BBBBBB01',
      '1000000001',
      '1111111111',
    ];
    const scene = await open('a.txt', rows.join('\n'), { guess: true });
    expect(['B', '+'].map((symbol) => kindOf(tileOf(scene, symbol)))).toEqual(['wall', 'door']);
  });

  test('a cub3D map with no settings gets a floor and a ceiling', async () => {
    const scene = await open('a.cub', '11111\n10N01\n11111', { guess: true });
    const { floor, ceiling } = tileOf(scene, '0');
    expect([floor, ceiling].map((id) => scene.textures[id].name)).toEqual(['flagstones', 'planks']);
    expect(scene.warnings.at(-1)).toMatch(/^guess: the file has no C line/);
  });

  test('a name speaks for itself', async () => {
    const scene = await open('a.c', `int a[] = ${BRACES.replace('2', 'SECRET_DOOR')};`, { guess: true });
    expect(kindOf(tileOf(scene, 'SECRET_DOOR'))).toBe('door');
  });

  test('a scene of our own takes guesses too, for symbols, textures and the player', async () => {
    const data = {
      map: ['XXXX', 'X..1', 'XXXX'],
      tiles: { 1: { wall: { file: 'gone.png', rect: [0, 0, 8, 8] } } },
      floor: 'lino',
    };
    await failure(createScene(data));
    const scene = await createScene(data, { guess: true });
    expect(scene.warnings).toEqual(
      [/symbol "X".* a wall/, /marks no start/, /texture "lino"/, /texture "gone.png"/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
    expect(scene.textures[tileOf(scene, '.').floor].name).toBe('flagstones');
  });

  test('a sound scene is the same with --guess', async () => {
    const data = {
      map: [
        [1, 1, 1, 1],
        [1, 0, ' ', -1],
        [1, 1, 1, 1],
      ],
      floor: 'red',
      player: { x: 1.5, y: 1.5 },
    };
    const scene = await createScene(data, { guess: true });
    expect(scene.warnings).toEqual([]);
    expect(Buffer.compare(render(scene).data, render(await createScene(data)).data)).toBe(0);
  });
});

describe('an image', () => {
  const COLORS = { k: [0, 0, 0, 255], w: [255, 255, 255, 255], r: [255, 0, 0, 255], ' ': [9, 9, 9, 0] };
  function image(rows, colorAt = (symbol, _at) => COLORS[symbol]) {
    const picture = new PNG({ width: rows[0].length, height: rows.length });
    picture.data.set([...rows.join('')].flatMap(colorAt));
    return PNG.sync.write(picture);
  }
  const ROOM = ['kkkkk', 'kwwwr', 'kwwwk', 'kkkkk'];
  const swapped = ROOM.map((row) => row.replace(/[kw]/g, (symbol) => (symbol === 'k' ? 'w' : 'k')));
  const inMargin = ['wwwwwwwww', 'wkkkkkkkw', ...Array(5).fill('wkwwwwwkw'), 'wkkkkrkkw', 'wwwwwwwww'];

  test.each([
    [ROOM, '#ffffff'],
    [swapped, '#000000'],
    [inMargin, '#ffffff'],
    [ROOM.map((row) => row.replaceAll('w', ' ')), 'transparent'],
  ])('%j is open where it is %s, and has walls of its other colours', async (rows, ground) => {
    const scene = await open('a.png', image(rows));
    expect(
      scene.tiles
        .slice(1)
        .filter(({ wall }) => !wall)
        .map(({ symbol }) => symbol),
    ).toEqual([ground]);
    expect(colorOf(scene, tileOf(scene, '#ff0000').wall.north)).toEqual([255, 0, 0, 255]);
  });

  test("a scene's tiles name its colours in any spelling", async () => {
    const scene = await yaml('map: a.png\ntiles: { red: { wall: lime }, "#000": { wall: blue } }', {
      'a.png': image(ROOM),
    });
    expect(['red', '#000'].map((symbol) => scene.textures[tileOf(scene, symbol).wall.north].name)).toEqual([
      'lime',
      'blue',
    ]);
  });

  test('a colour may mark the start', async () => {
    const scene = await open('a.png', image(['kkkkk', 'kwwrk', 'kkkkk']), { treat: { red: 'player' } });
    expect(scene.player).toMatchObject({ x: 3.5, y: 1.5 });
  });

  test('an animated PNG gives its still image and a warning, as a map or as a texture', async () => {
    const chunk = (type, data) => {
      const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
      bytes.writeUInt32BE(data.length);
      bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
      return bytes;
    };
    const still = image(ROOM);
    const control = chunk('acTL', Buffer.from([0, 0, 0, 2, 0, 0, 0, 0]));
    const [start, pixels, end] = [still.subarray(0, 33), still.subarray(33, -12), still.subarray(-12)];
    const moving = Buffer.concat([start, control, pixels, chunk('fdAT', Buffer.alloc(8)), end]);
    const textured = (bytes) => yaml(`map: [${ROWS}]\nfloor: a.png\n${PLAYER}`, { 'a.png': bytes });
    const [scene, same] = [await textured(moving), await textured(still)];
    expect(scene.warnings).toEqual([expect.stringMatching(/^image "a.png": this PNG is an animation/)]);
    expect(same.warnings).toBeUndefined();
    expect(Buffer.compare(render(scene).data, render(same).data)).toBe(0);
    expect((await open('a.png', moving)).warnings[0]).toMatch(/^this PNG is an animation/);
  });

  test('a photograph and a huge image are refused', async () => {
    await expectSceneFaults(
      open(
        'a.png',
        image(['k'.repeat(300)], (_, at) => [at & 255, at >> 8, 0, 255]),
      ),
      worded('over-limit', 256, 'colours'),
    );
    await expectSceneFaults(open('a.png', image(['k'.repeat(4097)])), worded('over-limit', '4097×1'));
  });

  test('any slip gives a picture or a clear error', () =>
    expectNoCrash('a.ppm', (seed) =>
      mutateBytes(Buffer.from(`P3 5 4 9\n${plain(' ').replace(/\d/g, '$& $& $&')}`), seed),
    ));
});

async function expectNoCrash(name, make) {
  const file = write({ [name]: '' });
  const counts = { picture: 0, error: 0 };
  for (let seed = 0; seed < sweep(60, 400); seed++) {
    writeFileSync(file, make(seed));
    const options = { guess: seed % 3 === 0, camera: { width: 16, height: 10 } };
    counts[await expectPictureOrClearError(async () => render(await loadScene(file, options)))]++;
  }
  expect(Math.min(counts.picture, counts.error)).toBeGreaterThan(sweep(3, 20));
}

test.each([
  ['a.txt', [`5 4\n${plain('')}`, plain(' ').replace('2', 'P')]],
  ['a.csv', [plain(','), `,a,b,c,d\n${plain(';')}`]],
  ['a.c', [`int a[][5] = ${BRACES};`, lines((row) => `a += "${row}";`, '')]],
  ['a.yaml', [`map: ${BRACES};\n${PLAYER}`, `map: |\n${lines((row) => `  ${row}`)}\n${PLAYER}`]],
])('any slip in %s gives a picture or a clear error', (name, texts) =>
  expectNoCrash(name, (seed) => mutate(texts[seed % 2], seed, ['(', ')', '"""', '`', '//', '😀', 'P'])),
);
