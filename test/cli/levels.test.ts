// Which files the commands take for levels. No level that differs may pass, and none is skipped in silence.

import { compare } from 'gridcast';
import { expect, test } from 'vitest';
import { fault } from '../faults.ts';
import { expectFailure, foreignPng, ROOM, sandbox } from './sandbox.ts';

const json = ({ stdout }) => JSON.parse(stdout);
const failures = (result) =>
  json(result)
    .outcomes.filter(({ status }) => status !== 'same')
    .map(({ name, status }) => `${name} ${status}`);

const OPEN = ['1111111', '1000001', '1000001', '1000001', '1111111'];
const BUILT = OPEN.with(2, '1000101');
const lines = (rows) => `${rows.join('\n')}\n`;
const array = (rows, name = 'walls') =>
  `int ${name}[5][7] = {\n${rows.map((row) => `  {${[...row]}},\n`).join('')}};\n`;

function ldtkLevel(identifier, rows) {
  const layer = { __cWid: 7, __cHei: 5, __gridSize: 2 };
  const player = { __identifier: 'Player', px: [2, 4], width: 2, height: 2 };
  return {
    identifier,
    layerInstances: [
      { ...layer, __identifier: 'Entities', __type: 'Entities', entityInstances: [player] },
      { ...layer, __identifier: 'Walls', __type: 'IntGrid', intGridCsv: [...rows.join('')].map(Number) },
    ],
  };
}
const project = (...levels) => ({ jsonVersion: '1.5.3', levels });
const twoLevels = (rows) => project(ldtkLevel('Hall', OPEN), ldtkLevel('Cellar', rows));
const tmx = (rows) => `<map orientation="orthogonal" width="7" height="5" tilewidth="1" tileheight="1">
  <tileset firstgid="1" source="set.tsx"/>
  <layer name="walls" width="7" height="5"><data encoding="csv">${[...rows.join('')]}</data></layer>
</map>`;
const tileset = (image) => ({
  'set.tsx': `<tileset name="set" tilewidth="1" tileheight="1"><image source="${image}.png"/></tileset>`,
  'red.png': foreignPng(255),
  'dark.png': foreignPng(9),
});
const floorOf = (rows) => (rows === OPEN ? 'red' : 'blue');

/** The files of a folder, given its map. */
const LEVELS = {
  'a scene with no player': (rows) => ({
    's.yaml': `map: level.txt\nfloor: ${floorOf(rows)}`,
    'level.txt': lines(OPEN),
  }),
  'the grid of such a scene': (rows) => ({ 's.yaml': 'map: level.txt', 'level.txt': lines(rows) }),
  'a scene that names a Tiled map': (rows) => ({
    's.yml': `map: level.tmx\nceiling: ${floorOf(rows)}`,
    'level.tmx': tmx(OPEN),
    ...tileset('red'),
  }),
  'a tileset': (rows) => ({ 'level.tmx': tmx(OPEN), ...tileset(rows === OPEN ? 'red' : 'dark') }),
  'a scene that needs --guess': (rows) => ({ 's.yaml': `map: ${JSON.stringify(rows)}` }),
  'a scene with a mistyped map key': (rows) => ({ 's.yaml': `mpa: ${JSON.stringify(rows)}` }),
  'a scene with another extension': (rows) => ({ 'hall.scene': { ...ROOM, floor: floorOf(rows) } }),
  'a grid in text': (rows) => ({ 'level.txt': lines(rows) }),
  'a grid with an unknown extension': (rows) => ({ 'level.ber': lines(rows) }),
  'a grid with an unknown symbol': (rows) => ({ 'level.map': lines(rows.with(1, '1?00001')) }),
  'a grid in CSV': (rows) => ({ 'level.csv': lines(rows.map((row) => [...row])) }),
  'a grid in JSON': (rows) => ({ 'level.json': JSON.stringify(rows.map((row) => [...row].map(Number))) }),
  'a grid in source code': (rows) => ({ 'main.c': array(rows) }),
  'a grid beside the one that a scene uses': (rows) => ({
    's.yaml': 'map: main.c#walls',
    'main.c': array(OPEN) + array(rows, 'cellar'),
  }),
  'an LDtk level': (rows) => ({ 'world.ldtk': project(ldtkLevel('Hall', rows)) }),
  'a second LDtk level': (rows) => ({ 'world.ldtk': twoLevels(rows) }),
  'a second level of an LDtk project in JSON': (rows) => ({ 'world.json': twoLevels(rows) }),
  'a level beside the one that a scene uses': (rows) => ({
    'z.yaml': 'map: world.ldtk',
    'world.ldtk': twoLevels(rows),
  }),
  'a level with the name of one in another world': (rows) => ({
    'world.ldtk': {
      ...project(),
      worlds: [OPEN, rows].map((each) => ({ levels: [ldtkLevel('Hall', each)] })),
    },
  }),
  'an external LDtk level': (rows) => ({
    'world.ldtk': project(ldtkLevel('Hall', OPEN), {
      identifier: 'Cellar',
      externalRelPath: 'world/Cellar.ldtkl',
    }),
    'world/Cellar.ldtkl': ldtkLevel('Cellar', rows),
  }),
  'an LDtk level without its project': (rows) => ({ 'Cellar.ldtkl': ldtkLevel('Cellar', rows) }),
};

function inFolders(folders) {
  const files = Object.entries(folders).flatMap(([folder, contents]) =>
    Object.entries(contents).map(([name, content]) => [`${folder}/${name}`, content]),
  );
  return sandbox(Object.fromEntries(files));
}

test.each(Object.keys(LEVELS))('a folder diff sees an edit to %s, and passes a copy', (kind) => {
  const box = inFolders({ a: LEVELS[kind](OPEN), copy: LEVELS[kind](OPEN), b: LEVELS[kind](BUILT) });
  const results = [box.run('diff a copy'), box.run('diff a b')];
  expect(results.map(({ status }) => status)).toEqual([0, 1]);
  for (const { stderr } of results) expect(stderr).not.toContain('did not compare');
});

test('a grid is reviewed by what it means, and a text without one is named', () => {
  const box = inFolders({
    a: { 'main.c': array(OPEN), 'level.ber': lines(OPEN), 'notes.txt': 'Mend the door.' },
    b: { 'main.c': `// The hall.\n${array(OPEN)}`, 'level.ber': lines(BUILT), 'notes.txt': 'Done.' },
  });
  const result = box.run('diff a b --json');
  expect(failures(result)).toEqual(['level.ber changed']);
  expect(json(result).worlds).toMatchObject([{ changes: [{ kind: 'cells', area: { x: 4, y: 2 } }, {}] }]);
  expect(json(result).warnings.at(-1)).toMatch(/did not compare 1 file .*: notes.txt$/);
  expect(box.run('diff a/level.ber b/level.ber').status).toBe(1);
});

test.each([
  ['a grid', { 'level.txt': lines(OPEN) }, { 'level.txt': '' }],
  ['an LDtk project', { 'world.ldtk': twoLevels(OPEN) }, { 'world.ldtk': '{' }],
  [
    'the map of a scene',
    { 'in/s.yaml': 'map: ../level.txt', 'level.txt': lines(OPEN) },
    { 'in/s.yaml': 'map: ../level.txt' },
  ],
])('%s that breaks is an error', (_, before, after) => {
  const box = inFolders({ a: before, b: after });
  expect(box.run('in/s.yaml' in before ? 'diff a/in b/in' : 'diff a b').status).toBe(2);
});

test('a folder diff quotes nothing from a file that only resembles a level', () => {
  const files = (secret) => ({
    'game.json': { map: 'level.tmx', token: secret },
    'deploy.yaml': `map: { region: ${secret} }\ntiles: ${secret}`,
    'torn.yaml': `map: "${secret}`,
    'README.md': `map: ${secret}\nplayer: ${secret}`,
    'keys.c': array(OPEN.map((row) => [...row, secret])),
  });
  const box = inFolders({ a: files('hunter2'), b: files('hunter3') });
  const result = box.run('diff a b --json --report r.html --junit r.xml --markdown r.md');
  expect(json(result).outcomes.map(({ status }) => status)).toEqual(Array(5).fill('unequal'));
  for (const output of [result.stdout, result.stderr, ...['r.html', 'r.xml', 'r.md'].map(box.read)])
    expect(String(output)).not.toContain('hunter');
});

test('two projects are compared level by level, unless one is chosen', async () => {
  const box = sandbox({
    'old.ldtk': project(...twoLevels(OPEN).levels, ldtkLevel('Attic', OPEN)),
    'new.ldtk': project(...twoLevels(BUILT).levels, ldtkLevel('Yard', OPEN)),
  });
  expect(failures(box.run('diff old.ldtk new.ldtk --json -o d.png'))).toEqual([
    'new.ldtk#Cellar changed',
    'new.ldtk#Yard added',
    'new.ldtk#Attic removed',
  ]);
  expect(box.list()).toContain('d-Cellar.png');
  expect(box.run('diff old.ldtk new.ldtk --level Hall').status).toBe(0);
  const [before, after] = ['old.ldtk', 'new.ldtk'].map(box.path);
  expect(await compare(before, after)).toMatchObject({ status: 'changed', level: 'Cellar' });
  expect(await compare(before, before)).toEqual({ status: 'same' });
});

test('a project that is replaced by the import of its first level has lost the others', () => {
  const box = sandbox({ 'a/world.ldtk': twoLevels(OPEN) });
  box.run('import a/world.ldtk -o b/world.yaml');
  expect(failures(box.run('diff a b --json'))).toEqual(['world.yaml#Cellar removed']);
});

test('test and check of a folder take every level of an LDtk project', () => {
  const box = sandbox({ 'scenes/world.ldtk': twoLevels(OPEN) });
  expect(box.run('test --update').status).toBe(0);
  const goldens = box.digests('snapshots');
  expect(Object.keys(goldens).sort()).toEqual(['world.png', 'world/Cellar.png']);
  for (const level of ['Hall', 'Cellar'])
    expect(box.run(`test --level ${level} --update --prune`).status).toBe(0);
  expect(box.digests('snapshots')).toEqual(goldens);

  box.write('scenes/world.ldtk', twoLevels(BUILT));
  expect(failures(box.run('test --json'))).toEqual(['world/Cellar.png changed']);
  // A scene that comes to use the project does not end its test.
  box.write('scenes/hall.yaml', 'map: world.ldtk');
  expect(failures(box.run('test --json'))).toEqual(['hall.png added', 'world/Cellar.png changed']);
});

test('a broken project, or one broken level, fails test and check of a folder', () => {
  const cellar = { identifier: 'Cellar', externalRelPath: 'absent.ldtkl' };
  const box = inFolders({
    torn: { 'room.json': ROOM, 'world.ldtk': '{' },
    part: { 'world.ldtk': project(ldtkLevel('Hall', OPEN), cellar) },
  });
  for (const command of ['check torn', 'test torn --update', 'test part --update'])
    expect(box.run(command).status).toBe(2);
  expect(
    json(box.run('check part --json')).scenes.map(({ level, errors }) => [level, errors.length]),
  ).toEqual([
    ['Hall', 0],
    ['Cellar', 1],
  ]);
});

test('a project is left to the scene that uses it, and its other levels are named', () => {
  const box = sandbox({
    'scenes/world.yaml': 'map: world.ldtk#Cellar',
    'scenes/world.ldtk': twoLevels(OPEN),
  });
  const { passed, outcomes, warnings } = json(box.run('test --update --json'));
  expect([passed, outcomes.length, warnings]).toEqual([
    true,
    1,
    [expect.stringMatching(/no scene uses: "Hall";/)],
  ]);
  expect(json(box.run('check scenes scenes/world.ldtk --json')).scenes).toHaveLength(3);
});

test('a search names the grids that it leaves out, and no other files', () => {
  const box = inFolders({
    scenes: {
      's.yaml': 'map: used.txt\nfloor: floor.png\nplayer: { x: 1.5, y: 1.5 }',
      'used.txt': lines(OPEN),
      'floor.png': foreignPng(),
      'notes.txt': 'Mend the door.',
      'build.js': 'console.log(1);',
      'bare.txt': lines(OPEN),
      'main.c': array(OPEN),
      'plan.png': foreignPng(),
    },
    grids: { 'bare.txt': lines(OPEN) },
  });
  box.run('render scenes/s.yaml -o scenes/still.png');
  for (const command of ['check scenes', 'test --update', 'render scenes']) {
    const { status, stderr } = box.run(command);
    const named = stderr.split('\n').filter((line) => line.includes('left out'));
    expect([status, named.join().match(/\w+\.\w+/g)]).toEqual([0, ['bare.txt', 'main.c', 'plan.png']]);
  }
  expectFailure(box.run('check grids'), fault('no-inputs', 'bare.txt'));
});
