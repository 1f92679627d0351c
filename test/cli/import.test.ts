import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fault, worded } from '../faults.ts';
import { expectFailure, foreignPng, ROOM, sandbox } from './sandbox.ts';

const HEAD = 'NO art/a.png\nSO art/b.png\nWE art/a.png\nEA art/b.png\nF 1,2,3\nC 4,5,6\n';
const level = (text) =>
  sandbox({ 'game/maps/a.cub': text, 'game/art/a.png': foreignPng(50), 'game/art/b.png': foreignPng(90) });
const PRIVATE = `${HEAD}111111\n1E0D01\n111B11`;

test.each([
  'render game/maps/a.cub',
  'check game/maps/a.cub',
  'turntable game/maps/a.cub -o frames --frames 2',
  'animate game/maps/a.cub -o frames --walk-to 4.5,1.5 --fps 1',
  'diff game/maps/a.cub game/maps/a.cub',
  'test game --update',
  'import game/maps/a.cub -o a.yaml',
])('%s offers --treat, and takes it', (command) => {
  const box = level(PRIVATE);
  expectFailure(box.run(command), fault('unknown-symbol', 'a.cub:9:4', '--treat B=wall'));
  expect(box.run(`${command} --treat B=wall`).status).toBe(0);
});

test('the accept command keeps --treat', () => {
  const { stdout } = level(PRIVATE).run('test game --treat B=wall');
  expect(stdout.toString()).toMatch(/To accept: .*test game --treat B=wall --update/);
});

test.each(['B', 'B=roof', 'B=wall,P', ''])('--treat %j is refused', (value) => {
  expectFailure(
    level(PRIVATE).run(['check', 'game/maps/a.cub', '--treat', value]),
    fault('bad-value', '--treat', `"${value}"`),
  );
});

test('check names the open cell', () => {
  expect(level(`${HEAD}111\n1N0\n111`).run('check game/maps/a.cub')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('open to the east of cell (2, 1), on line 8, column 3'),
  });
});

test.each([
  ['yaml', '1111111\n'],
  ['yaml', '111\n'],
  ['json', '111\n'],
])('symbols and paths stay text in %s elsewhere, over the last row %j', (extension, lastRow) => {
  const name = 'art/#a: {b}, *c "d\' null.png';
  const letters = [...'#:*&,=~"\'\\-[😀'];
  const ascii = lastRow.length > 4 ? letters.slice(0, -1) : letters;
  const box = level(`${HEAD.replace('art/b.png', name)} ${ascii.join('')}\n#E00D01\n${lastRow}`);
  box.write(`game/${name}`, foreignPng(130));
  const treat = letters.flatMap((letter) => ['--treat', `${letter}=wall`]);
  expect(box.run(['import', 'game/maps/a.cub', '-o', `far/away/a.${extension}`, ...treat]).status).toBe(0);
  const diff = ['diff', 'game/maps/a.cub', `far/away/a.${extension}`, '--pose', '2.5,1.5,250', ...treat];
  expect(box.run(diff).status).toBe(0);
});

test('a scene written through a linked folder finds its images by either way', () => {
  const box = level(`${HEAD}111\n1N1\n111`);
  box.write('deep/down/keep', '');
  symlinkSync(box.path('deep/down'), box.path('link'), 'junction');
  expect(box.run('import game/maps/a.cub -o link/a.yaml').status).toBe(0);
  expect(box.run('check link/a.yaml deep/down/a.yaml').status).toBe(0);
});

test('paths of a native scene move too, and stay paths', () => {
  const scene = {
    ...ROOM,
    tiles: { '#': { wall: 'art/red', sprite: { texture: 'art/red' } } },
    sky: 'art/red',
  };
  const box = sandbox({ 'room.json': scene, 'art/red': foreignPng(50) });
  expect(box.run('import room.json -o art/room.yaml').status).toBe(0);
  expect(box.run('diff room.json art/room.yaml').status).toBe(0);
});

test('a file is replaced only with --force, and an input never', () => {
  const box = level(`${HEAD}111\n1N1\n111`);
  box.write('a.yaml', 'mine');
  expectFailure(box.run('import game/maps/a.cub -o a.yaml'), worded('file-exists', 'a.yaml', '--force'));
  expect(box.read('a.yaml').toString()).toBe('mine');
  expect(box.run('import game/maps/a.cub -o a.yaml --force').status).toBe(0);
  expect(box.read('a.yaml').toString()).toContain('map: |\n  111\n  101\n');

  symlinkSync(box.path('game/art/a.png'), box.path('link.yaml'));
  const before = box.digests('.');
  for (const words of ['a.yaml -o ./a.yaml', 'game/maps/a.cub -o link.yaml']) {
    expectFailure(box.run(`import ${words} --force`), fault('replaces-input'));
  }
  expectFailure(
    box.run('import game/maps/a.cub -o game/maps/a.cub --force'),
    worded('wrong-extension', 'a.cub'),
  );
  expect(box.digests('.')).toEqual(before);
});

test('a level too large for YAML is refused, with JSON as the way out', () => {
  const box = level(`${HEAD}1N\n${`${'1'.repeat(4096)}\n`.repeat(2200)}`);
  expectFailure(box.run('import game/maps/a.cub -o a.yaml'), worded('over-limit', 'a.yaml', '.json'));
  expect(box.list()).toEqual(['game']);
});

const GRID = '11111\n10001\n1P0K1\n11111\n';

test.each([
  'render a.txt',
  'check a.txt',
  'map a.txt',
  'probe a.txt 1,1',
  'turntable a.txt -o frames --frames 2',
  'diff a.txt a.txt --size 8x8',
  'test a.txt --update',
  'import a.txt -o a.yaml',
])('%s offers --guess, takes it, and prints each guess', (command) => {
  const box = sandbox({ 'a.txt': GRID });
  expectFailure(
    box.run(command),
    fault('unknown-symbol', 'a.txt:3:2', '--guess'),
    fault('unknown-symbol', 'a.txt:3:4', '--guess'),
  );
  expect(box.run(`${command} --guess`)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('guess: line 3: unknown symbol "K"'),
  });
});

test('render says in one line how a bare grid was read, and nothing of the kind for a scene', () => {
  const box = sandbox({ 'a.txt': GRID, 's.yaml': 'map: a.txt' });
  const linesOf = (file) => box.run(`render ${file} --treat P=player,K=sprite`).stderr.trim().split('\n');
  expect(linesOf('a.txt')).toEqual([
    'a.txt: read the grid on line 1: 5×4; floor "0"; wall "1"; player "P"; sprite "K"',
    'wrote a.png (320×200)',
  ]);
  expect(linesOf('s.yaml')).toEqual(['wrote s.png (320×200)']);
});

test('a run with --guess and --level is replayed without them', () => {
  const box = sandbox({ 'a.txt': `${GRID}\n${GRID.replace('10001', '10101')}` });
  expect(box.run('turntable a.txt -o one --frames 2 --guess --level 6 --transforms one/t.json').status).toBe(
    0,
  );
  expect(JSON.parse(box.read('one/t.json').toString()).settings).toMatchObject({ guess: true, level: '6' });
  expect(box.run('animate a.txt -o two --poses one/t.json')).toMatchObject({ status: 0 });
});

test.each([
  ['main.c', 'int a[] = {\n1,1,1,1,\n1,0,0,12,\n1,1,1,1\n};'],
  ['a.json', { map: ['XXXX', 'X..X', 'XXXX'], floor: { file: 'gone.png', flip: 'x' } }],
  ['a.ppm', `P3 4 3 9 ${[...'999990099999'].map((level) => `${level} 0 0 `).join('')}`],
])('%s is imported with its guesses written out', (name, content) => {
  const box = sandbox({ [name]: content });
  expect(box.run(`import ${name} -o out/level.yaml --guess`).status).toBe(0);
  expect(box.run(`render ${name} -o seen.png --guess`).status).toBe(0);
  expect(box.run('diff out/level.yaml seen.png')).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining('guess'),
  });
});

test('a grid is a level only where it is named, and diff takes an image as a picture', () => {
  const box = sandbox({
    'scenes/room.json': ROOM,
    'scenes/a.txt': GRID,
    'scenes/b.csv': '1,1,1\n1,0,1\n1,1,1',
    'scenes/c.png': foreignPng(),
  });
  expect(box.run('check scenes').stderr).toMatch(
    /^\S*room.json: ok\n\S*a.txt: left out.*\n\S*b.csv: left out.*\nleft out 1 image.*c.png.*\n$/,
  );
  expect(box.run('render scenes/b.csv').status).toBe(0);
  expect(box.run('diff scenes/b.csv b.png').status).toBe(0);
  expectFailure(box.run('diff b.png b.png --size 8x8'), fault('needless-option', 'camera'));
});

test("the picture of a PNG level does not take the level's name", () => {
  const box = sandbox({ 'a.png': foreignPng() });
  const before = box.read('a.png');
  expect(box.run('render a.png').status).toBe(0);
  expect([box.list(), box.read('a.png')]).toEqual([['a-view.png', 'a.png'], before]);
});
