import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { render } from '../../src/api/index.ts';
import { loadScene } from '../../src/loading/load.ts';
import { fault, worded } from '../faults.ts';
import { expectPictureOrClearError, mutate } from '../mutate.ts';
import { colorOf, expectSceneFaults, failure, rowsOf, tileOf, write } from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';

/** An image of one pixel, told by its red. */
const image = (red) => `P3 1 1 255 ${red} 0 0\n`;
const IMAGES = Object.fromEntries(
  ['n', 's', 'w', 'e', 'x', 'y'].map((name, index) => [`art/${name}.ppm`, image(10 * (index + 1))]),
);
const HEAD = 'NO art/n.ppm\nSO art/s.ppm\nWE art/w.ppm\nEA art/e.ppm\nF 1,2,3\nC 4,5,6\n';
const ROOM = '11111\n10001\n10N01\n10001\n11111\n';
const cub = (text, treat = {}, files = {}) =>
  loadScene(write({ 'maps/good/a.cub': text, ...IMAGES, ...files }), { treat });
const redOf = (scene, id) => colorOf(scene, id)[0];

function middleColumn(scene, pose = {}) {
  const { data } = render(scene, { pose, camera: { width: 1, height: 100 } });
  return Array.from({ length: 100 }, (_, y) => [...data.subarray(4 * y, 4 * y + 3)].join());
}

describe('the picture', () => {
  test.each([
    ['N', 10],
    ['S', 20],
    ['W', 30],
    ['E', 40],
  ])('a player who looks %s sees the wall of that name, unshaded', async (letter, red) => {
    const column = middleColumn(await cub(HEAD + ROOM.replace('N', letter)));
    expect([column[0], column[50], column[99]]).toEqual(['4,5,6', `${red},0,0`, '1,2,3']);
  });

  test('a wall fills the height from one tile away, and half of it from two', async () => {
    const scene = await cub(HEAD + ROOM);
    expect(scene.camera).toMatchObject({ fov: 66.85, verticalFov: 53.13 });
    expect(scene.player).toMatchObject({ x: 2.5, y: 2.5 });
    const wallRows = (y) => middleColumn(scene, { y }).filter((color) => color === '10,0,0').length;
    expect([wallRows(2), wallRows(3)]).toEqual([100, 50]);
  });
});

describe('forms', () => {
  test.each([
    ['no final newline', HEAD + ROOM.trimEnd()],
    ['CRLF and a BOM', `\ufeff${(HEAD + ROOM).replaceAll('\n', '\r\n')}`],
    ['another order', `${HEAD.split('\n').reverse().join('\n\n \t\n')}\n${ROOM}\n\n`],
    ['indents and tabs', HEAD.replace(/^(\w+) (.*)/gm, ' \t$1\t \t$2  ') + ROOM],
    ['spaces in colours', HEAD.replaceAll(',', ' ,  ') + ROOM],
    ['values that touch', HEAD.replace('F ', 'F').replace('NO ', 'NO./') + ROOM],
    ['backslashes', HEAD.replaceAll('/', '\\') + ROOM],
    ['spaces between cells', HEAD + ROOM.replace(/\w/g, '$& ')],
    ['tabs between cells', HEAD + ROOM.replace(/\w/g, '$&\t')],
    ['lines that no cell uses', `S gone.xpm\nDO gone.xpm\n${HEAD}${ROOM}`],
  ])('%s', async (_, text) => {
    const [form, clean] = [render(await cub(text)), render(await cub(HEAD + ROOM))];
    expect(Buffer.compare(form.data, clean.data)).toBe(0);
  });

  test('ragged rows, spaces inside and tabs keep their columns', async () => {
    const scene = await cub(`${HEAD}\t111\n  \t1N1\n11  111 1`);
    expect(rowsOf(scene)).toEqual(['    111  ', '    101  ', '11  111 1']);
    expect(scene.notes).toEqual([]);
  });

  test('an indent of a spaced map counts in cells', async () => {
    expect(rowsOf(await cub(`${HEAD}  1 1 1\n1 1 N 1\n1   1 1`))).toEqual([' 111', '1101', '1 11']);
  });

  test('the nearest folder that has a texture wins, and the working folder comes last', async () => {
    const scene = await cub(HEAD + ROOM, {}, { 'maps/art/n.ppm': image(99) });
    expect(redOf(scene, tileOf(scene, '1').wall.south)).toBe(99);
    const far = await cub(HEAD.replace('art/n.ppm', 'snapshots/minimal.png') + ROOM);
    expect(far.inputs).toContain(join(process.cwd(), 'snapshots/minimal.png'));
  });

  test('the older form has a size and sprites', async () => {
    const scene = await cub(`R 100 110\nS art/x.ppm\n${HEAD}${ROOM.replace('10001', '10201')}`);
    expect(scene.camera).toMatchObject({ width: 100, height: 110 });
    expect(scene.sprites).toMatchObject([{ x: 2.5, y: 1.5, width: 1, height: 1 }]);
    expect(middleColumn(scene)[50]).toBe('50,0,0');
  });

  test('F and C may be textures, or missing', async () => {
    const scene = await cub(HEAD.replace('1,2,3', 'art/x.ppm').replace('C 4,5,6', '') + ROOM);
    expect(middleColumn(scene)[99]).toBe('50,0,0');
    expect(scene.warnings).toEqual(['the file has no C line, so there is no ceiling']);
  });

  test.each([
    ['D art/x.ppm\n', 'D'],
    ['DO art/x.ppm\n', 'DO'],
    ['', 'door'],
  ])('doors with %j', async (line, name) => {
    const scene = await cub(`${line}${HEAD}11111\n1ED01\n11111`);
    const { texture, door } = tileOf(scene, 'D').panel;
    expect([scene.textures[texture].name, door]).toEqual([name, true]);
  });

  test('the leaves of a wide door lie across their passage', async () => {
    const scene = await cub(`${HEAD}111111\n1E0D01\n100D01\n1DD111\n100111\n111111`);
    expect(rowsOf(scene).slice(1, 4)).toEqual(['100|01', '100|01', '1DD111']);
    expect(tileOf(scene, '|').panel).toMatchObject({ along: 'y', door: true });
  });

  test.each([
    ['111\n1N0\n111', 'east of cell (2, 1), on line 8, column 3'],
    ['1111\n1N01\n11', 'south of cell (2, 1), on line 8, column 3'],
    ['\t111\n\t1N1\n\n\t101', 'south of cell (5, 1), on line 8, column 3, and at 1 more cell'],
  ])('the open map %j renders, with a note', async (map, where) => {
    const scene = await cub(HEAD + map);
    expect(middleColumn(scene)[50]).toBe('10,0,0');
    expect(scene.notes).toEqual([`the map is open to the ${where}`]);
  });
});

describe('private names', () => {
  const PRIVATE = `${HEAD}B art/x.ppm\nSPEED 5\nNO art/y.ppm\n1B111\n1P3N1\n11111`;

  test('are refused by name and line, with one flag for all', async () => {
    await expectSceneFaults(
      cub(PRIVATE),
      worded('unknown-symbol', '7:1', '"B"', /--treat B=wall,SPEED=ignore,NO=animation,P=sprite,3=sprite$/),
      worded('unknown-symbol', '8:1', '"SPEED"'),
      worded('unknown-symbol', '9:1', '"NO"', 'repeats', 'line 1'),
      fault('unknown-symbol', '10:2', '"B"'),
      fault('unknown-symbol', '11:2', '"P"'),
      fault('unknown-symbol', '11:3', '"3"'),
    );
  });

  test('mean what the user says', async () => {
    const scene = await cub(PRIVATE, { B: 'wall', SPEED: 'ignore', NO: 'ignore', P: 'ignore', 3: 'door' });
    expect(redOf(scene, tileOf(scene, 'B').wall.north)).toBe(50);
    expect(redOf(scene, tileOf(scene, '1').wall.south)).toBe(10);
    expect(tileOf(scene, 'P').wall).toBeUndefined();
    expect(tileOf(scene, '3').panel.door).toBe(true);
    expect(scene.notes).toContain('"NO" on line 9: ignored');
  });

  test('an identifier that is no letter dresses its kind', async () => {
    const scene = await cub(`${HEAD}GATE art/x.ppm\nFT art/y.ppm\n11111\n1EDW1\n11111`, {
      GATE: 'door',
      FT: 'floor',
      W: 'wall',
    });
    expect(redOf(scene, tileOf(scene, 'D').panel.texture)).toBe(50);
    expect(redOf(scene, tileOf(scene, '0').floor)).toBe(60);
  });

  test('ignoring a second S line keeps the player S', async () => {
    const scene = await cub(`S art/x.ppm\nS art/y.ppm\n${HEAD}111\n1S1\n111`, { S: 'ignore' });
    expect(scene.player.angle).toBe(270);
  });

  test('a map may begin with private letters, and a comment is an identifier', async () => {
    const scene = await cub(`#level\n${HEAD}# the map\nAAA A\nANA\nAAA`, {
      A: 'wall',
      '#': 'ignore',
      '#level': 'ignore',
    });
    expect(rowsOf(scene)).toEqual(['AAA A', 'A0A  ', 'AAA  ']);
  });
});

describe('advice and guesses', () => {
  const guess = (text, files = {}) =>
    loadScene(write({ 'maps/a.cub': text, ...IMAGES, ...files }), { guess: true });
  const BONUS = `# a bonus level\n${HEAD}FL art/x.ppm\nCE art/y.ppm\nGUN art/x.ppm\nS1 art/y.ppm\nNO art/x.ppm
1111B1111\n1000100K1\n10N020301\n100010001\n111111111`;

  test('come from where a letter lies and what a line is called', async () => {
    const { faults } = await failure(cub(BONUS));
    const flag = faults[0].remedy.match(/--treat '(.*)'$/)[1];
    expect(flag).toBe(
      '#=ignore,FL=floor,CE=ceiling,GUN=ignore,S1=sprite,NO=animation,B=wall,K=sprite,2=door,3=sprite',
    );
    const [guessed, treated] = [
      await guess(BONUS),
      await cub(BONUS, Object.fromEntries(flag.split(',').map((pair) => pair.split('=')))),
    ];
    expect(guessed.warnings).toHaveLength(11);
    expect(guessed.warnings[10]).toMatch(/"S1" is the first sprite texture that is left for cell "3"/);
    const { floor, ceiling } = tileOf(guessed, '0');
    expect([floor, ceiling].map((id) => redOf(guessed, id))).toEqual([50, 60]);
    expect(guessed.textures[tileOf(guessed, '1').wall.south].animation.frames).toHaveLength(2);
    for (const pose of [{}, { x: 5.5, angle: 10 }])
      expect(Buffer.compare(render(guessed, { pose }).data, render(treated, { pose }).data)).toBe(0);
  });

  test.each([
    ['1111111\n1E0K001\n1111111', 'sprite'],
    ['111111\n10N001\n11KK11\n100001\n111111', 'door'],
    ['1111111\n1N00001\n10KKK01\n10K0K01\n10KKK01\n1000001\n1111111', 'wall'],
  ])('K in %j is a %s', (map, kind) =>
    expectSceneFaults(cub(HEAD + map), worded('unknown-symbol', new RegExp(`--treat K=${kind}$`))),
  );

  test.each([
    ['a row of letters', ['1111111111', '1N00000001', '10xxxxyyy1', '1000000001', '1111111111']],
    ['a last row of letters', ['11111', '1N001', '1abc1']],
    ['a last row of new letters', ['11111', '1N001', 'abcde']],
    ['a last row of one letter', ['11111', '1N001', 'xxxxx']],
    ['a row with letters at its ends', ['11111', 'abc0d', '1N001', '11111']],
    ['a first row with a gap', ['AAA AAA', '1N11101', '1111111']],
    ['a row like a path', ['111 11111', '1N1 10/01', '111 11111']],
  ])('--guess keeps %s', async (_, rows) => {
    expect(rowsOf(await guess(`${HEAD}\n${rows.join('\n')}`))).toEqual(
      rows.map((row) => row.replace('N', '0')),
    );
  });

  test('--guess takes remarks in and around the map for no rows', async () => {
    const scene = await guess(`${HEAD}SPEED 1\n111\n1N1\n111\n# made by me\nthe end`);
    expect(rowsOf(scene)).toEqual(['111', '101', '111']);
  });

  test.each([
    ['T_X', 'T_A', 'X', 'A'],
    ['SPRITE-X', 'SPRITE-A', 'x', 'a'],
    ['S4', 'S3', '4', '3'],
    // These count the sprites, since no cell is 2.
    ['S2', 'S3', '3', '4'],
  ])('%s and %s are the textures of %s and %s, and that is printed', async (one, two, first, second) => {
    const scene = await guess(
      `${HEAD}${one} art/x.ppm\n${two} art/y.ppm\n1111111\n1000001\n1E${first}0${second}01\n1000001\n1111111`,
    );
    const reds = scene.sprites.map(({ x, views }) => [x, redOf(scene, views[0])]);
    expect(reds.sort()).toEqual([
      [2.5, 50],
      [4.5, 60],
    ]);
    expect(scene.warnings).toContainEqual(expect.stringMatching(`"${one}" is .* cell "${first}", so`));
    expect(scene.notes).toContain(`"${two}" on line 8: a sprite's texture, for "${second}"`);
  });

  test('walls get the textures that are named after them', async () => {
    const scene = await guess(`${HEAD}TEX_B art/x.ppm\nTEX_A art/y.ppm\n1AB1\n1N01\n1111`);
    expect([...'BA'].map((letter) => redOf(scene, tileOf(scene, letter).wall.north))).toEqual([50, 60]);
  });

  test.each([
    'DOOR_OPEN art/x.ppm\nDOOR_CLOSED art/y.ppm',
    'DOOR_CLOSED art/y.ppm\nDOOR_OPEN art/x.ppm',
    'DOOR1 art/door_open.ppm\nDOOR2 art/y.ppm',
    'DOOR_OPEN art/x.ppm\nDO art/y.ppm',
    'DOOR_OPEN art/y.ppm',
  ])('a door looks closed, if it can, with %j', async (lines) => {
    const scene = await guess(`${HEAD}${lines}\n11111\n1ED01\n11111`, { 'art/door_open.ppm': image(1) });
    expect(redOf(scene, tileOf(scene, 'D').panel.texture)).toBe(60);
  });

  test('several files on a line are an animation', async () => {
    const scene = await cub(`DO art/x.ppm art/y.ppm\n${HEAD}11111\n1ED01\n11111`);
    expect(scene.textures[tileOf(scene, 'D').panel.texture].animation.frames).toHaveLength(2);
  });

  test.each([
    [HEAD.replace('n.ppm', 'gone.xpm') + ROOM, /no image .* a pattern is used instead/],
    [HEAD.replace('art/n.ppm', 'old/art/N.xpm') + ROOM, /n\.ppm" is used instead/],
    [HEAD.replace('1,2,3', '1,2,300,') + ROOM, /taken to be 1,2,255/],
    [HEAD + ROOM.replace('N', '0'), /no player/],
    [HEAD + ROOM.replace('10001', '1E0E1'), /the player is N, and the map has "E" too/],
    [HEAD + ROOM.replace('10001', '10 01'), /spaces within its rooms/],
    [`${HEAD}${ROOM}the end of it`, /comes after the map/],
    [ROOM + HEAD, /comes after the map/],
    [ROOM, /no SO line/],
    [`R 99999 99999\n${HEAD}${ROOM}`, /the default size/],
  ])('--guess opens %j', async (text, warning) => {
    const scene = await guess(text);
    expect(scene.warnings[0]).toMatch(warning);
    expect(scene.player).toMatchObject({ x: 2.5, y: 2.5 });
  });

  test('a size that is asked for overrides an R line that is too large', async () => {
    const file = write({ 'a.cub': `R 99999 99999\n${HEAD}${ROOM}`, ...IMAGES });
    expect((await loadScene(file, { camera: { width: 8, height: 6 } })).camera).toMatchObject({
      width: 8,
      height: 6,
    });
  });

  test.each([
    ['0 0 0  9 9 9  0 0 0', 0],
    ['1 0 0  0 0 0  9 9 9', 255],
    ['0 0 0  0 0 0  0 0 0', 255],
  ])('the black of the sprite %s has an alpha of %d', async (pixels, alpha) => {
    const scene = await cub(
      `S ball.ppm\n${HEAD}11111\n1E201\n11111`,
      {},
      { 'ball.ppm': `P3 3 1 255 ${pixels}\n` },
    );
    const { data } = scene.textures.find(({ name }) => name === 'S').picture.bitmap;
    expect(Math.min(data[3], data[7])).toBe(alpha);
  });
});

describe('faults', () => {
  test.each([
    [HEAD, worded('no-map', 'a.cub: ')],
    [ROOM + HEAD, worded('syntax-error', '6:1', '"NO"', 'line 1')],
    [HEAD.replace('1,2,3', '1,2,256') + ROOM, worded('bad-value', '5:3', '"1,2,256"')],
    [HEAD.replace('1,2,3', '1,2') + ROOM, fault('bad-value', '5:3', '"1,2"')],
    [HEAD.replace('art/n.ppm', '') + ROOM, worded('bad-value', '1:3', '"NO"', 'no value')],
    [HEAD.replace('NO art/n.ppm', '') + ROOM, worded('missing-key', 'a.cub: ', 'NO')],
    [HEAD.replace('art/n.ppm', 'a.cub') + ROOM, worded('not-an-image', '1:4', '"a.cub"')],
    [`R 20000 100\n${HEAD}${ROOM}`, worded('bad-value', '1:3', 'resolution', '"20000 100"')],
    [`${HEAD}101`, worded('no-start', 'a.cub: ')],
    [`${HEAD}1N0S1`, worded('two-players', '7:4', 'line 7, column 2')],
    [`${HEAD}1N21`, worded('unknown-symbol', '7:3', '"2"', 'S line')],
    [`${HEAD}1 1 1\n 1 N 1`, worded('ragged-map', '8:2', 'between')],
    [`${HEAD}N${'1'.repeat(4096)}`, worded('over-limit', '7:1', 'cells')],
    [`${HEAD}N${'1'.repeat(1e6)}`, worded('over-limit', '7:1', 'too long')],
    [`${HEAD}N1${'\n'.repeat(4096)}11`, worded('over-limit', '4103:1', 'rows')],
    [`${HEAD}N1${'\n11'.repeat(1e5)}`, worded('over-limit', 'lines')],
    [HEAD.repeat(200) + ROOM, worded('over-limit', '1001:1', 1000, 'lines')],
  ])('%#', (text, expected) => expectSceneFaults(cub(text), expected));

  test('a missing texture is watched for in every place where it may appear', async () => {
    const file = write({ 'maps/a.cub': HEAD.replace('n.ppm', 'new.ppm') + ROOM, ...IMAGES });
    const { faults, inputs } = await failure(loadScene(file));
    expect(faults).toMatchObject([{ file, code: 'file-not-found', place: { line: 1, column: 4 } }]);
    expect(inputs).toContain(join(dirname(file), '../art/new.ppm'));
  });

  test('any slip gives a picture or a clear error', async () => {
    const map = '  11111\n\t1B1\n1102D01\n10N0001\n1111111\n';
    const texts = [`R 64 40\nS art/x.ppm\nDO art/y.ppm\n${HEAD}\n${map}`, HEAD + ROOM.replace(/\w/g, '$& ')];
    const file = write({ 'a.cub': '', ...IMAGES });
    const options = { treat: { B: 'wall', X: 'door' }, camera: { width: 16, height: 10 } } as const;
    const counts = { picture: 0, error: 0 };
    for (let seed = 0; seed < sweep(150, 1500); seed++) {
      writeFileSync(file, mutate(texts[seed % 2], seed, ['NO', 'DO ', 'S', 'D', 'X', '2', '😀']));
      counts[
        await expectPictureOrClearError(async () =>
          render(await loadScene(file, { ...options, guess: seed % 3 === 0 })),
        )
      ]++;
    }
    expect(Math.min(counts.picture, counts.error)).toBeGreaterThan(sweep(5, 50));
  });
});
