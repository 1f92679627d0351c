import { expect, test } from 'vitest';
import { expectFaults, fault, worded } from '../faults.ts';
import { foreignPng, ROOM, sandbox } from './sandbox.ts';

const text = ({ stdout }) => stdout.toString();
const json = ({ stdout }) => JSON.parse(stdout);

const OLD = `# Two rooms.
map: |
  #######
  #..#..#
  #..A..#
  #######
tiles:
  A: { panel: { texture: arch } }
sprites:
  - { texture: urn, x: 5.5, y: 1.5 }
lights:
  - x: 1.5
    y: 1.5
    color: orange
player: { x: 2.5, y: 1.5, angle: 180 }
camera: { width: 64, height: 40 }
`;
const NEW = OLD.replace('..A', '..#')
  .replace(/sprites:\n.*\n/, '')
  .replace('orange', 'blue');
const CUB = 'NO a.png\nSO a.png\nWE a.png\nEA a.png\nF 1,2,3\nC 4,5,6\n\n111111\n1W0001\n100001\n111111\n';

test('the changes come first, with their lines, in the text, the JSON and all three reports', () => {
  const box = sandbox({ 'old.yaml': OLD, 'new.yaml': NEW });
  const result = box.run('diff old.yaml new.yaml --report r.html --junit r.xml --markdown r.md');
  expect(result.status).toBe(1);
  const lines = text(result).split('\n');
  expect(lines.slice(0, 6)).toEqual([
    'new.yaml: edited: 3 changes',
    expect.stringMatching(/^ {2}1\. new.yaml:5: cell \(3, 2\): "A" \(panel arch\) → "#"/),
    expect.stringContaining('no shot shows it; see --pose '),
    '  2. old.yaml:10: sprite urn at (5.5, 1.5) removed',
    expect.stringContaining('no shot shows it; see --pose '),
    '  3. new.yaml:12: light at (1.5, 1.5): color orange → blue',
  ]);
  const flags = lines[4].split('see ')[1];
  expect(text(box.run(`diff old.yaml new.yaml ${flags}`))).toMatch(
    /sprite urn at \(5.5, 1.5\) removed: \d+ px/,
  );
  for (const report of ['r.html', 'r.xml', 'r.md'])
    expect(box.read(report).toString()).toContain('old.yaml:10: sprite urn');
  expect(box.read('r.xml').toString()).toContain('tests="2" failures="2"');
  // Two maps, and three pictures for each change and for the scene's view.
  expect(
    box
      .read('r.html')
      .toString()
      .match(/<script type="text\/plain"/g),
  ).toHaveLength(2 + 4 * 3);

  const run = json(box.run('diff old.yaml new.yaml --json --report r.html'));
  expect(JSON.stringify(run)).not.toContain('pictures');
  expect(run.worlds[0].changes[2]).toMatchObject({
    kind: 'light',
    expected: { file: 'old.yaml', line: 14 },
    actual: { file: 'new.yaml', line: 12 },
  });
});

test('a change that no picture shows fails, unless one view is asked for', () => {
  const box = sandbox({ 'old.yaml': OLD, 'new.yaml': OLD.replace('y: 1.5 }', 'y: 2.5 }') });
  const result = box.run('diff old.yaml new.yaml --json --max-pixels 100%');
  expect([result.status, json(result).passed, json(result).outcomes]).toEqual([
    1,
    false,
    [{ name: 'new.yaml', status: 'same' }],
  ]);
  expect(box.run('diff old.yaml new.yaml --pose 2.5,1.5,180').status).toBe(0);
});

test('a cub3D level is the same as its import, and its changes have their lines', () => {
  const box = sandbox({
    'a.png': foreignPng(),
    'old.cub': CUB,
    'new.cub': CUB.replace('100001', '100011').replace('4,5,6', '4,5,7'),
  });
  box.run('import old.cub -o out/old.yaml');
  expect(text(box.run('diff old.cub out/old.yaml'))).toBe('1 image: 1 same\n');
  for (const old of ['old.cub', 'out/old.yaml']) {
    const { changes } = json(box.run(`diff ${old} new.cub --json`)).worlds[0];
    expect(changes.map(({ kind, actual }) => `${kind} ${actual.line}`)).toEqual(['cells 10', 'texture 6']);
  }
});

test('a painted cell of a Tiled map is one change, on the line of its layer', () => {
  const level = (cells) => `<map orientation="orthogonal" width="5" height="3" tilewidth="1" tileheight="1">
  <tileset firstgid="1" name="set" tilewidth="1" tileheight="1" tilecount="1" columns="1"><image source="a.png" width="1" height="1"/></tileset>
  <layer name="walls" width="5" height="3"><data encoding="csv">1,1,1,1,1,1,${cells},1,1,1,1,1,1</data></layer>
  <objectgroup name="things"><object id="1" name="player" x="1.5" y="1.5"><point/></object></objectgroup>
</map>`;
  const box = sandbox({ 'a.png': foreignPng(), 'old.tmx': level('0,0,0'), 'new.tmx': level('0,0,1') });
  box.run('import old.tmx -o old.json');
  expect(box.run('diff old.tmx old.json').status).toBe(0);
  expect(json(box.run('diff old.tmx new.tmx --json')).worlds[0].changes).toMatchObject([
    { kind: 'cells', area: { x: 3, y: 1 }, actual: { line: 3 } },
  ]);
});

test('two folders are reviewed scene by scene, and their other files compared as ever', () => {
  const box = sandbox({
    'a/act/hall.yaml': OLD,
    'b/act/hall.yaml': NEW,
    'a/room.json': ROOM,
    'b/room.yaml': JSON.stringify(ROOM, null, 2),
    'a/gone.json': ROOM,
    'b/fresh.json': { ...ROOM, floor: 'grass' },
    'b/node_modules/tool/package.json': {},
    'a/labels.json': { tiles: 1, camera: 2 },
    'b/labels.json': { tiles: 1, camera: 3 },
  });
  const result = box.run('diff a b --json -o d --report r.html --size 32x20');
  expect([result.status, json(result).warnings]).toEqual([1, undefined]);
  expect(json(result).worlds.map(({ name, changes }) => [name, changes.length])).toEqual([
    ['act/hall.yaml', 3],
  ]);
  expect(json(result).outcomes.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'act/hall.yaml changed',
    'fresh.json added',
    'room.yaml same',
    'gone.json removed',
    'labels.json unequal',
  ]);
  expect(box.picture('d/act/hall.yaml.png').width).toBe(32);

  box.write('b/fresh.json', { ...ROOM, flor: 'red' });
  box.write('b/gone.json', { password: 'hunter2' });
  const broken = box.run('diff a b');
  expect([broken.status, text(broken)]).toEqual([2, expect.stringContaining('3 changes')]);
  expectFaults(
    broken.stderr,
    fault('unknown-key', 'fresh.json', '"flor"'),
    worded('not-a-scene', 'gone.json'),
  );
  expect(broken.stderr).not.toContain('hunter2');
});

test('a renamed or moved scene is reviewed against its old self', () => {
  const box = sandbox({
    'a/hall.yaml': OLD,
    'b/annex.yaml': NEW,
    'b/lobby.yaml': OLD.replace('orange', 'blue'),
    'a/room.json': ROOM,
    'b/act/room.json': JSON.stringify(ROOM, null, 2),
  });
  const run = json(box.run('diff a b --json'));
  expect(run.worlds).toMatchObject([{ name: 'lobby.yaml', changes: [{ kind: 'light' }] }]);
  expect(run.outcomes).toMatchObject([
    { name: 'act/room.json', status: 'same' },
    { name: 'annex.yaml', status: 'added' },
    { name: 'lobby.yaml', status: 'changed' },
    { name: 'room.json', status: 'removed', renamedTo: 'act/room.json' },
    { name: 'hall.yaml', status: 'removed', renamedTo: 'lobby.yaml' },
  ]);
});

test('a rename alone is a difference, and the reports say that only an error is a failure', () => {
  const box = sandbox({ 'a/hall.yaml': OLD, 'b/lobby.yaml': OLD });
  const headlines = () =>
    ['r.md', 'r.html'].map(
      (file) => /(?:### . |<h1>)gridcast diff (?:<.*?>)?([a-z ]+)/u.exec(box.read(file))[1],
    );
  const command = 'diff a b --markdown r.md --report r.html';
  const result = box.run(command);
  expect([result.status, text(result)]).toEqual([
    1,
    expect.stringMatching(/^hall.yaml: .*renamed.*\n {2}lobby.yaml\n/),
  ]);
  expect(headlines()).toEqual(['found differences', 'found differences']);
  box.write('b/lobby.yaml', `${OLD}flor: red`);
  expect(box.run(command).status).toBe(2);
  expect(headlines()).toEqual(['failed', 'failed']);
});

test("a sprite's edited texture is marked on the report's map", () => {
  const level = (pot) => ({ ...ROOM, textures: { pot }, sprites: [{ x: 3.5, y: 2.5, texture: 'pot' }] });
  const box = sandbox({ 'old.json': level('barrel'), 'new.json': level('urn') });
  expect(box.run('diff old.json new.json --report r.html')).toMatchObject({
    status: 1,
    stderr: 'wrote r.html\n',
  });
});

test("a printed view replaces all of the scene's own, so it shows the change", () => {
  const level = { ...ROOM, wallHeight: 4, player: { x: 2.5, y: 3.5, z: 3.5, pitch: 60 } };
  const box = sandbox({
    'old.json': level,
    'new.json': { ...level, sprites: [{ x: 6.5, y: 1.5, texture: 'urn' }] },
  });
  const [, flags] = /no shot shows it; see (.*)/.exec(text(box.run('diff old.json new.json')));
  expect(flags).toMatch(/^--pose (\S+,){3}\S+ --pitch \S+ --time 0$/);
  expect(text(box.run(`diff old.json new.json ${flags}`))).toMatch(/sprite urn at .* added: [\d,]+ px/);
});
