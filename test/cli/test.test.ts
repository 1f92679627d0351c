import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { compare, testScenes } from 'gridcast';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { splitRecord } from '../../src/formats/png/record-chunk.ts';
import { expectFaults, expectRefusal, fault, worded } from '../faults.ts';
import { marked, stripped, withChunk } from './old-goldens.ts';
import { BIN, expectFailure, foreignPng, ROOM, roomWith, sandbox, until } from './sandbox.ts';

const HALL = { ...ROOM, shots: { east: {}, north: { player: { angle: 90 } } } };

const text = ({ stdout }) => stdout.toString();
const json = ({ stdout }) => JSON.parse(stdout);

const PHOTO = withChunk(foreignPng(), 'tEXt', 'Software\0an editor');

function accepted() {
  const box = sandbox({
    'scenes/room.json': ROOM,
    'scenes/hall.json': HALL,
    'scenes/scene.schema.json': {},
  });
  expect(box.run('test --update').status).toBe(0);
  return box;
}

test('only goldens whose pixels changed are written', () => {
  const box = accepted();
  expect([box.list('snapshots'), box.list('snapshots/hall')]).toEqual([
    ['hall', 'room.png'],
    ['east.png', 'north.png'],
  ]);
  const recoded = PNG.sync.write(box.picture('snapshots/room.png'));
  box.write('snapshots/room.png', recoded);
  const { ino } = statSync(box.path('snapshots/hall/east.png'));
  box.write('scenes/hall.json', { ...HALL, shots: { ...HALL.shots, north: { player: { angle: 91 } } } });
  const result = box.run('test');
  expect([result.status, result.stdout.toString()]).toEqual([
    1,
    expect.stringContaining('hall/north.png: changed'),
  ]);
  expect(box.run('test scenes/hall.json --update').status).toBe(0);
  expect(box.run('test --update').stderr).toBe('');
  expect(box.read('snapshots/room.png')).toEqual(recoded);
  expect(statSync(box.path('snapshots/hall/east.png')).ino).toBe(ino);
});

test('only a run in which every scene loaded finds the goldens of scenes that are gone, and only ours', () => {
  const box = accepted();
  box.write('snapshots/photo.png', PHOTO);
  box.run('render scenes/room.json -o snapshots/still.png');
  rmSync(box.path('scenes/hall.json'));
  expect(box.run('test scenes/room.json --update').status).toBe(0);
  box.write('scenes/broken.yaml', 'map: [');
  const broken = box.run('test --update');
  expect([broken.status, broken.stdout.toString()]).toEqual([
    2,
    expect.stringContaining('1 error, 1 up to date'),
  ]);
  expect(json(box.run('test --json')).warnings).toEqual([
    expect.stringContaining('did not look for obsolete'),
  ]);
  rmSync(box.path('scenes/broken.yaml'));
  expect(box.run('test scenes/room.json --prune').stdout.toString()).toContain('2 obsolete');
  const update = box.run('test --update');
  expect([update.status, update.stdout.toString()]).toEqual([0, '1 golden now up to date\n']);
  expect(box.list('snapshots')).toEqual(['photo.png', 'room.png', 'still.png']);
});

test('an update spares foreign files and textures, and mends a damaged golden', () => {
  const box = accepted();
  const golden = box.read('snapshots/hall/east.png');
  box.write('snapshots/hall/east.png', golden.subarray(0, 200));
  box.write('snapshots/hall/north.png', PHOTO);
  box.write('snapshots/old.png', golden);
  box.write('scenes/room.json', roomWith('red'));
  box.write('scenes/z.json', { ...roomWith('../snapshots/room.png'), floor: '../snapshots/old.png' });
  const texture = box.read('snapshots/room.png');
  expectFailure(
    box.run('test --update'),
    worded('replaces-foreign-file', 'north.png'),
    worded('replaces-input', 'room.png'),
  );
  expect(box.read('snapshots/hall/east.png')).toEqual(golden);
  expect(box.read('snapshots/hall/north.png')).toEqual(PHOTO);
  expect(box.read('snapshots/room.png')).toEqual(texture);
  expect(box.list('snapshots')).toContain('old.png');
});

test('a link does not lead goldens out of their folder', () => {
  const box = sandbox({ 'scenes/hall.json': HALL, 'snapshots/notes': 'x', 'away/notes': 'x' });
  symlinkSync('../away', box.path('snapshots/hall'), 'dir');
  expectFailure(
    box.run('test --update'),
    worded('link-leads-out', 'east.png'),
    fault('link-leads-out', 'north.png'),
  );
  expect(box.list('away')).toEqual(['notes']);
});

test.each([
  [
    'test --update',
    [
      fault('golden-name-clash', 'Room.yaml', 'room.json'),
      fault('golden-name-clash', 'room.json', 'Room.yaml'),
    ],
  ],
  ['test scenes/a/Room.yaml --update', [worded('golden-name-clash', 'Room.yaml', 'room.json')]],
])('%s refuses scenes of one name in one folder', (command, expected) => {
  const box = sandbox({ 'scenes/a/room.json': ROOM, 'scenes/a/Room.yaml': ROOM });
  expectFailure(box.run(command), ...expected);
  expect(box.list()).toEqual(['scenes']);
});

test('no scenes is trouble', () => {
  for (const files of [{}, { 'scenes/notes.txt': 'x' }]) {
    expectFailure(sandbox(files).run('test'), worded('no-inputs', 'scenes'));
  }
});

test.skipIf(process.platform === 'win32')('the printed command accepts the changes', () => {
  const scene = "-it's $HOME `x`.json";
  const box = sandbox({ [scene]: ROOM });
  const command = ['test', '--snapshots', 'my goldens', '--', scene];
  const result = box.run(command);
  expect(result.status).toBe(1);
  const [, words] = /To accept: (?:npx )?gridcast (.*)/.exec(result.stdout.toString());
  execFileSync('sh', ['-c', `"$0" "$1" ${words}`, process.execPath, BIN], {
    cwd: box.path('.'),
    stdio: 'ignore',
  });
  expect(box.run(command).status).toBe(0);
});

test('the printed command leaves the reports out', () => {
  const result = sandbox().run('test --markdown a.md room.json --junit=b.xml --json --report c.html --prune');
  expect(json(result).accept).toMatch(/gridcast test room.json --prune --update$/);
});

test.each(['snapshots', 'snapshots/levels'])('a suite spares the goldens of another in %s', (folder) => {
  const box = sandbox({ 'scenes/room.json': ROOM, 'levels/cave.json': ROOM, 'levels/hall.json': HALL });
  box.run(`test levels --snapshots ${folder} --update`);
  const before = box.digests('snapshots');
  expect(Object.keys(before)).toHaveLength(3);
  for (const command of ['test --update', 'test --update --prune', 'test'])
    expect(box.run(command).status).toBe(0);
  expect(box.digests('snapshots')).toMatchObject(before);
});

test("a scene's goldens in an inner folder are not taken for its shots", () => {
  const box = accepted();
  box.run('test scenes/room.json --snapshots snapshots/room --update');
  expect(box.run('test --update --prune').status).toBe(0);
  expect(box.list('snapshots/room')).toEqual(['room.png']);
});

test.each([
  ['with a record', (png) => png],
  ['with only a mark', marked],
  ['stripped', stripped],
])('a golden %s is not replaced for another scene', (_, alter) => {
  const box = accepted();
  const golden = alter(box.read('snapshots/room.png'));
  box.write('snapshots/room.png', golden);
  box.write('drafts/room.json', roomWith('red'));
  expect(box.run('test drafts --update').status).toBe(0);
  expect(box.list('snapshots/drafts')).toEqual(['room.png']);
  expectFailure(box.run('render drafts/room.json -o snapshots'), fault('replaces-foreign-file', 'room.png'));
  expect(box.read('snapshots/room.png')).toEqual(golden);
});

test('a golden has the same bytes wherever its project is, and from whatever folder it is written', () => {
  const box = sandbox({ 'one/scenes/\u00e9t\u00e9/hall.json': HALL, 'one/levels/cave.json': ROOM });
  cpSync(box.path('one'), box.path('deep/two'), { recursive: true });
  for (const root of ['one', box.path('deep/two')])
    box.run(['test', `${root}/scenes`, `${root}/levels`, '--snapshots', `${root}/snapshots`, '--update']);
  expect(box.digests('one')).toEqual(box.digests('deep/two'));
  expect(box.read('one/snapshots/\u00e9t\u00e9/hall/east.png').toString()).toContain(
    '\0../../../scenes/\u00e9t\u00e9/hall.json\0east\0\u00e9t\u00e9/hall/east.png',
  );
  renameSync(box.path('one'), box.path('moved'));
  const moved = box.run('test moved/scenes --snapshots moved/snapshots --update --prune');
  expect([moved.status, moved.stderr, box.digests('moved')]).toEqual([0, '', box.digests('deep/two')]);
});

test('a scene that moved keeps its golden, and an update records its new place', () => {
  const box = sandbox({ 'scenes/room.json': ROOM, 'levels/cave.json': ROOM });
  box.run('test scenes levels --update');
  renameSync(box.path('levels'), box.path('maps'));
  expectFaults(box.run('test --update').stderr, worded('orphan-golden', 'cave.png', /maps.cave\.json/));
  const moved = box.run('test maps');
  expectFaults(moved.stderr, worded('orphan-golden', /levels.cave\.png/, /maps.cave\.png/));
  expect(moved.status).toBe(0);
  expect(box.run('test maps --update').stderr).toMatch(
    /^moved snapshots.levels.cave.png to snapshots.maps.cave.png/,
  );
  expect(box.run('test --update --prune').status).toBe(0);
  expect(box.list('snapshots')).toEqual(['maps', 'room.png']);

  renameSync(box.path('scenes/room.json'), box.path('scenes/room.yaml'));
  expectFaults(box.run('test').stderr, worded('orphan-golden', /scenes.room\.json/));
  expect(box.run('test --update').stderr).toContain('to record its scene');
});

test('a renamed scene or a dropped shot leaves an obsolete golden, and a copied golden is free', () => {
  const box = accepted();
  box.write('scenes/hall.json', { ...HALL, shots: { east: {} } });
  renameSync(box.path('scenes/room.json'), box.path('scenes/den.json'));
  expect(box.run('test --update').status).toBe(0);
  expect(Object.keys(box.digests('snapshots')).sort()).toEqual(['den.png', 'hall/east.png']);
  box.write('snapshots/red.png', box.read('snapshots/den.png'));
  box.write('scenes/red.json', roomWith('red'));
  expect(box.run('test --update').status).toBe(0);
});

test('a golden with only a mark compares, takes a change, and goes only with --prune', () => {
  const box = accepted();
  for (const name of ['room', 'hall/east'])
    box.write(`snapshots/${name}.png`, marked(box.read(`snapshots/${name}.png`)));
  expect(box.run('test').status).toBe(0);
  box.write('scenes/room.json', roomWith('red'));
  expect(text(box.run('test'))).toContain('To accept');
  expect(box.run('test scenes/room.json --update').status).toBe(0);

  rmSync(box.path('scenes/hall.json'));
  const update = box.run('test --update');
  expect([update.status, box.list('snapshots/hall')]).toEqual([1, ['east.png']]);
  expect(text(update)).toMatch(/east.png: obsolete[^\n]*\n[^\n]*\n$/);
  expectFaults(update.stderr, worded('orphan-golden', '--prune'));
  expect([box.run('test --update --prune').status, box.list('snapshots')]).toEqual([0, ['room.png']]);
});

test.each([
  ['only a mark', marked, []],
  ['no stamp', stripped, ['gone.png']],
])('--prune spares a golden with %s whose scene exists and was not tested', (_, alter, unproven) => {
  const box = sandbox({
    'scenes/d.json': HALL,
    'scenes/e.json': ROOM,
    'levels/one.json': ROOM,
    'levels/two.json': HALL,
  });
  box.run('test scenes levels --update');
  for (const name of box.list('snapshots/levels'))
    renameSync(box.path(`snapshots/levels/${name}`), box.path(`snapshots/${name}`));
  const names = Object.keys(box.digests('snapshots')).sort();
  // A file of settings has no claim to the golden of its name.
  box.write('config/gone.json', { name: 'x' });
  for (const scenes of ['levels ', 'scenes/e.json ', 'levels/one.json ', '']) {
    for (const name of [...names, 'gone.png'])
      box.write(`snapshots/${name}`, alter(box.read(`snapshots/${name === 'gone.png' ? 'e.png' : name}`)));
    expect(box.run(`test ${scenes}--update --prune`).status).toBe(0);
    expect(Object.keys(box.digests('snapshots')).sort()).toEqual([...names, ...unproven].sort());
  }
});

test.each([
  ['with a record', (png) => png],
  ['with only a mark', marked],
  ['stripped', stripped],
])('a name that is spelled out does not replace a golden %s', (_, alter) => {
  const box = accepted();
  const golden = alter(box.read('snapshots/room.png'));
  box.write('snapshots/room.png', golden);
  box.write('drafts/room.json', roomWith('red'));
  for (const command of ['render', 'map', 'diff scenes/room.json']) {
    expectFailure(
      box.run(`${command} drafts/room.json -o snapshots/room.png`),
      (alter === marked && command === 'render' ? worded : fault)('replaces-golden', 'room.png', 'delete'),
    );
  }
  expect(box.read('snapshots/room.png')).toEqual(golden);
});

test("a still may replace its own scene's golden, or a copy of any", () => {
  const box = accepted();
  box.write('copy.png', box.read('snapshots/hall/east.png'));
  for (const file of ['copy.png', 'snapshots/room.png'])
    expect(box.run(`render scenes/room.json -o ${file}`).status).toBe(0);
});

test('a scene that moved out of scenes/ does not lose its goldens', () => {
  const box = accepted();
  box.write('levels/hall.json', HALL);
  rmSync(box.path('scenes/hall.json'));
  const before = box.digests('snapshots');
  for (const [command, scene] of [
    ['test levels', /snapshots.levels.hall/],
    ['test --update', /levels.hall\.json/],
    ['test --update --prune', /levels.hall\.json/],
  ]) {
    const { status, stderr } = box.run(command);
    expectFaults(
      stderr,
      fault('orphan-golden', 'east.png', scene),
      fault('orphan-golden', 'north.png', scene),
    );
    expect(status).toBe(0);
  }
  expect(box.digests('snapshots')).toEqual(before);
  box.run('test levels --update');
  expect([box.run('test levels').stderr, box.run('test').stderr]).toEqual(['', '']);
});

test('a run that names scenes finds the obsolete goldens of those, and of no others', () => {
  const box = sandbox({ 'scenes/d.json': HALL, 'levels/one.json': HALL, 'levels/two.json': ROOM });
  box.run('test scenes levels --update');
  for (const file of ['scenes/d.json', 'levels/one.json']) box.write(file, { ...HALL, shots: { east: {} } });
  rmSync(box.path('levels/two.json'));
  expect(text(box.run('test levels/one.json'))).toMatch(
    /^levels.one.north.png: obsolete.*1 obsolete, 1 same\nTo accept/s,
  );
  expect(text(box.run('test levels'))).toContain('2 obsolete, 1 same');
  expect(box.run('test levels --update').status).toBe(0);
  expect(Object.keys(box.digests('snapshots')).sort()).toEqual([
    'd/east.png',
    'd/north.png',
    'levels/one/east.png',
  ]);
});

test('an update gives a record to a golden with only a mark', () => {
  const box = accepted();
  const golden = box.read('snapshots/room.png');
  box.write('snapshots/room.png', marked(golden));
  box.run('test --update');
  expect(box.read('snapshots/room.png')).toEqual(golden);
});

test('the texture of a scene that is not tested is not taken for a stripped golden', () => {
  const textures = { 'room.png': foreignPng(), 'moss.png': foreignPng() };
  const box = sandbox({
    'room.json': ROOM,
    'z.json': { ...roomWith('room.png'), floor: 'moss.png' },
    ...textures,
  });
  expectFailure(
    box.run('test room.json --snapshots . --update --prune'),
    worded('foreign-file', 'moss.png'),
    fault('foreign-file', 'room.png', 'not replaced'),
  );
  for (const name of Object.keys(textures)) expect(box.read(name)).toEqual(foreignPng());
});

test('a Git LFS pointer is never replaced or removed', () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`;
  const box = sandbox({
    'scenes/room.json': ROOM,
    'snapshots/room.png': pointer,
    'snapshots/old.png': pointer,
  });
  const before = box.digests('snapshots');
  for (const command of ['test', 'test --update --prune']) {
    const result = box.run(command);
    expectFailure(
      result,
      ...['old.png', 'room.png'].map((name) => fault('not-an-image', name, 'git lfs pull')),
    );
    expect(text(result)).not.toContain('To accept');
  }
  expect(box.digests('snapshots')).toEqual(before);
});

test('a file that is not a scene is not quoted, and a broken scene is', () => {
  const box = sandbox({
    'scenes/secrets.yaml': 'hunter2: hunter2\nmap: { hunter2: 1 }\n',
    'scenes/torn.yaml': 'token: "hunter2\n',
    'scenes/word.yaml': 'hunter2',
    'scenes/package.json': { name: 'hunter2', version: 'hunter2' },
    'scenes/room.json': { ...ROOM, flor: 'stone' },
  });
  const result = box.run('test --json --report r.html --junit r.xml --markdown r.md');
  expect(json(result).outcomes.map(({ status }) => status)).toEqual(Array(5).fill('error'));
  for (const output of [result.stdout, result.stderr, ...['r.html', 'r.xml', 'r.md'].map(box.read)]) {
    expect(String(output)).toContain('flor');
    expect(String(output)).not.toContain('hunter2');
  }
});

test('the command and the API expand patterns', async () => {
  const box = accepted();
  expect(text(box.run('test scenes/r*.json'))).toBe('1 golden: 1 same\n');
  const run = await testScenes({ scenes: [box.path('*/h*.json')], snapshots: box.path('snapshots') });
  expect(run.outcomes.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'hall/east.png same',
    'hall/north.png same',
  ]);
});

test.skipIf(process.platform === 'win32')(
  'Ctrl-C ends an update in the middle of synchronous work',
  async () => {
    const box = sandbox({
      'scenes/a.json': ROOM,
      'scenes/b.json': roomWith('../wall.png'),
      'wall.png': foreignPng(),
    });
    // Opening the texture never ends, as decoding a huge one seems not to.
    box.preload(`const fs = require('node:fs'), { openSync } = fs;
    process.env.TMPDIR = process.cwd();
    fs.openSync = (file, ...rest) => {
      if (!String(file).endsWith('wall.png')) return openSync(file, ...rest);
      fs.mkdirSync('busy');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    };`);
    const running = box.start('test --update --report r.html');
    await until(() => expect(existsSync(box.path('busy'))).toBe(true));
    running.child.kill('SIGINT');
    expect(await running.ended).toEqual([null, 'SIGINT']);
    expect(box.list()).toEqual(['busy', 'preload.cjs', 'scenes', 'wall.png']);
  },
);

test('a Tiled map is refused until all that it shows has a role', async () => {
  const level = (role) => `<map orientation="orthogonal" width="3" height="3" tilewidth="1" tileheight="1">
    <tileset firstgid="1" name="walls" tilewidth="1" tileheight="1"><image source="wall.png"/></tileset>
    <layer name="Walls" width="3" height="3"><data encoding="csv">1,1,1,1,0,1,1,1,1</data></layer>
    <layer name="${role}" width="3" height="3"><data encoding="csv">0,0,0,0,1,0,0,0,0</data></layer>
    <objectgroup name="Things"><object id="1" name="player" x="1.5" y="1.5"><point/></object></objectgroup>
  </map>`;
  const box = sandbox({ 'level.tmx': level('Mystery'), 'wall.png': foreignPng() });
  expectFailure(box.run('test level.tmx --update'), worded('incomplete-level', 'level.tmx', '"Mystery"'));
  expect(box.list()).toEqual(['level.tmx', 'wall.png']);

  const warnings = [expect.stringMatching(/level.tmx: .*Mystery/)];
  expect(json(box.run('diff level.tmx level.tmx --json')).warnings).toEqual(warnings);
  expect(await compare(box.path('level.tmx'), box.path('level.tmx'))).toEqual({ status: 'same', warnings });
  box.write('level.tmx', level('Floor'));
  expect(box.run('test level.tmx --update').status).toBe(0);
});

test('the reports of an update say what it changed', () => {
  const box = accepted();
  box.write('scenes/room.json', roomWith('red'));
  rmSync(box.path('scenes/hall.json'));
  expect(box.run('test --update --markdown r.md --report r.html').status).toBe(0);
  for (const report of ['r.md', 'r.html'])
    expect(box.read(report).toString()).toMatch(
      /now up to date.*wrote \S+room.png, changed.*removed \S+east.png/s,
    );
});

test('a report is not written under the extension of another kind', () => {
  const box = accepted();
  expectFailure(box.run('test --report summary.md'), worded('wrong-extension', 'summary.md', '--markdown'));
  expect(box.list()).not.toContain('summary.md');
});

test('--prune names every PNG that gridcast cannot prove it wrote, and removes none', () => {
  const box = accepted();
  const golden = box.read('snapshots/room.png');
  const own = {
    'photo.png': foreignPng(),
    'edited.png': PHOTO,
    'room-before.png': golden,
    'hall/old.png': stripped(golden),
  };
  for (const [name, png] of Object.entries(own)) box.write(`snapshots/${name}`, png);
  const before = box.digests('snapshots');
  for (const command of ['test', 'test --update --prune']) {
    const { status, stderr } = box.run(command);
    expectFaults(
      stderr.replaceAll('\\', '/'),
      ...Object.keys(own)
        .sort()
        .map((name) => fault('foreign-file', `snapshots/${name}`)),
    );
    expect(status).toBe(0);
  }
  expect(box.digests('snapshots')).toEqual(before);
  expectFaults(box.run('test scenes/hall.json').stderr, fault('foreign-file', /^snapshots.hall.old\.png/));
});

test('a stripped golden takes a change, and each file that is replaced is kept', () => {
  const box = accepted();
  const replaced = ['red', 'blue'].map((wall) => {
    const old = stripped(box.read('snapshots/room.png'));
    box.write('snapshots/room.png', old);
    expect(box.run('test')).toMatchObject({ status: 0, stderr: '' });
    box.write('scenes/room.json', roomWith(wall));
    expect(text(box.run('test'))).toContain('To accept');
    return [/kept as (.*)/.exec(box.run('test --update').stderr)[1], old];
  });
  expect(box.run('test --update --prune')).toMatchObject({ status: 0, stderr: '' });
  for (const [copy, old] of replaced) expect(box.read(copy)).toEqual(old);
  expect(box.read('snapshots/.gridcast/replaced/.gitignore').toString()).toBe('*\n');
});

test("a user's PNG of another size is not replaced for having a golden's name", () => {
  const box = sandbox({ 'scenes/room.json': ROOM, 'snapshots/room.png': foreignPng() });
  expect(text(box.run('test'))).not.toContain('To accept');
  expectFailure(box.run('test --update'), worded('foreign-file', 'room.png', 'size'));
  expect([box.list('snapshots'), box.read('snapshots/room.png')]).toEqual([['room.png'], foreignPng()]);
});

/** The start view faces east. This shot faces west, and the sprite is behind it. */
const BACK = { back: { player: { angle: 180 } } };
const SPRITES = [{ x: 3.5, y: 3.2, texture: 'red' }];

test.each([
  ['a first shot is added', undefined, BACK],
  ['the shot of the start view is removed', { ...BACK, start: {} }, BACK],
  ['the shot of the start view is turned', { start: {} }, { start: BACK.back }],
  ['the last shot is removed', BACK, undefined],
])('the start view is still tested after %s', (_, before, after) => {
  const box = sandbox({});
  for (const shots of [before, after]) {
    box.write('scenes/room.json', { ...ROOM, shots });
    expect(box.run('test --update').status).toBe(0);
  }
  box.write('scenes/room.json', { ...ROOM, shots: after, sprites: SPRITES });
  const result = box.run('test');
  expect([result.status, text(result).match(/^\S+(?=: changed)/gm)]).toEqual([1, ['room.png']]);
});

function withoutStartGolden() {
  const box = sandbox({ 'scenes/room.json': { ...ROOM, shots: BACK }, 'scenes/hall.json': HALL });
  box.run('test --update');
  rmSync(box.path('snapshots/room.png'));
  return box;
}

test('a scene with shots fails if the golden of its start view is lost', () => {
  const box = withoutStartGolden();
  const result = box.run('test');
  expect([result.status, text(result).match(/^\S+(?=: missing)/gm)]).toEqual([1, ['room.png']]);
  expect(box.run('test --update').status).toBe(0);
  expect(box.run('test')).toMatchObject({ status: 0, stderr: '' });
});

test('a suite with shots and no golden of its start view passes, with a warning until it is updated', () => {
  const box = withoutStartGolden();
  // As 0.2.0 wrote it.
  box.write('snapshots/room/back.png', splitRecord(box.read('snapshots/room/back.png')).bare);
  const { passed, warnings, accept } = json(box.run('test --json'));
  expect([passed, accept]).toEqual([true, undefined]);
  expect(warnings).toHaveLength(1);
  expectFaults(warnings[0], worded('no-golden', 'room.json', '--update'));
  expect(box.run('test --update').stderr).toMatch(
    /^wrote snapshots.room.png\nwrote snapshots.room.back.png.*\n$/,
  );
  expect(box.run('test').stderr).toBe('');
});

test("another scene's golden is not taken for that of a start view", () => {
  const box = sandbox({ 'scenes/room.json': roomWith('red'), 'room.json': { ...ROOM, shots: BACK } });
  box.run('test --update');
  const golden = box.read('snapshots/room.png');
  for (const [command, kind] of [
    ['test room.json --update', worded],
    ['test room.json', fault],
  ]) {
    const { status, stderr } = box.run(command);
    expectFaults(stderr, kind('golden-name-clash', 'room.png'));
    expect(status).toBe(0);
  }
  expect(box.read('snapshots/room.png')).toEqual(golden);
});

test('a scene that becomes a bare grid does not lose its golden', () => {
  const box = accepted();
  rmSync(box.path('scenes/room.json'));
  box.write('scenes/room.txt', ROOM.map.join('\n'));
  const { stderr } = box.run('test --update');
  expect(stderr).toContain('room.txt: left out');
  expectFaults(stderr, fault('orphan-golden', 'room.png', 'room.txt'));
  expect(box.list('snapshots')).toContain('room.png');
});

test('testScenes writes the reports that the command does, and returns no temporary picture', async () => {
  const box = accepted();
  box.write('scenes/room.json', roomWith('red'));
  const [scenes, snapshots] = ['scenes', 'snapshots'].map(box.path);
  const reportsIn = (folder) => ({
    report: box.path(`${folder}/r.html`),
    junit: box.path(`${folder}/r.xml`),
    markdown: box.path(`${folder}/r.md`),
  });
  const run = await testScenes({ scenes, snapshots, coverage: true, ...reportsIn('api') });
  const flags = Object.entries(reportsIn('command')).map(([flag, file]) => `--${flag}=${file}`);
  const printed = json(box.run(['test', scenes, '--snapshots', snapshots, '--json', ...flags, '--coverage']));
  expect({ ...run, passed: false, accept: printed.accept }).toEqual(printed);
  expect(JSON.stringify(run)).not.toContain('pictures');
  for (const name of box.list('command')) {
    const withoutAccept = String(box.read(`command/${name}`)).replace(
      /<p>To accept.*|To accept the.*\n\n.*\n.*\n.*\n\n/,
      '',
    );
    expect(String(box.read(`api/${name}`))).toBe(withoutAccept);
  }
  await expectRefusal(
    testScenes({ scenes, snapshots, report: box.path('r.md') }),
    fault('wrong-extension', '`markdown`'),
  );
  await expectRefusal(
    testScenes({ scenes, snapshots, junit: box.path('scenes/room.json') }),
    fault('wrong-extension'),
  );
});
