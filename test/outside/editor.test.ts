// Holds the JSON Schema against yaml-language-server, which checks YAML in VS Code, Neovim, Zed and others.

import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { loadScene, SceneError } from '../../src/loading/load.ts';

/** Installed here, since it would add 21 MB to every checkout and every install from git. */
const SERVER = 'yaml-language-server@2.0.0';

const folder = mkdtempSync(join(tmpdir(), 'gridcast-'));
let opened = 0;

execFileSync('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', SERVER], { stdio: 'pipe' });
cpSync('dist/scene.schema.json', join(folder, 'scene.schema.json'));
const bin = join(folder, 'node_modules/yaml-language-server/bin/yaml-language-server');
const server = spawn(process.execPath, [bin, '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
const rpc = createRequire(bin)('vscode-jsonrpc/node');
const connection = rpc.createMessageConnection(server.stdout, server.stdin);
// With its catalogues off, the server fetches nothing.
const yaml = { validate: true, schemaStore: { enable: false }, kubernetesCRDStore: { enable: false } };
connection.onRequest('workspace/configuration', ({ items }) =>
  items.map(({ section }) => (section === 'yaml' ? yaml : {})),
);
connection.listen();
await connection.sendRequest('initialize', { capabilities: { workspace: { configuration: true } } });
await connection.sendNotification('initialized', {});

const layer = { type: 'tilelayer', name: 'walls', width: 3, height: 1, data: [1, 0, 1] };
const tileset = {
  firstgid: 1,
  name: 'a',
  tilewidth: 1,
  tileheight: 1,
  tilecount: 1,
  columns: 1,
  image: 'a.ppm',
};
const level = { orientation: 'orthogonal', width: 3, height: 1, tilewidth: 1, tileheight: 1 };
writeFileSync(join(folder, 'a.ppm'), 'P3 1 1 255 9 9 9\n');
for (const name of ['level.tmj', 'UPPER.TMJ']) {
  writeFileSync(
    join(folder, name),
    JSON.stringify({
      ...level,
      layers: [layer, { ...layer, name: '1', data: [0, 0, 0] }],
      tilesets: [tileset],
    }),
  );
}

writeFileSync(
  join(folder, 'base.yaml'),
  'map: "101"\nplayer: { x: 1.5, y: 0.5 }\nfog: { end: 9 }\ncamera: { fov: 70 }\ntiles: { 1: { wall: red } }',
);

afterAll(() => {
  connection.dispose();
  server.kill();
  rmSync(folder, { recursive: true });
});

/** Saves the scene, opens it as an editor would, and gives what the editor would underline. */
async function open(scene) {
  const file = join(folder, `${++opened}.yaml`);
  const text = `# yaml-language-server: $schema=./scene.schema.json\n${scene.replace(/^# yaml-language.*/, '')}\n`;
  writeFileSync(file, text);
  const uri = pathToFileURL(file).href;
  const published = new Promise((resolve) =>
    connection.onNotification('textDocument/publishDiagnostics', (sent) => sent.uri === uri && resolve(sent)),
  );
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'yaml', version: 1, text },
  });
  return { file, complaints: (await published).diagnostics.map(({ message }) => message) };
}

const PLAYER = 'player: { x: 1.5, y: 0.5 }';
const ROOM = `map: "101"\n${PLAYER}`;

test.each([
  `map:\n  - 101\n  - 111\n${PLAYER}`,
  `map: [0011, 1.10, .001]\n${PLAYER}`,
  `map: [1e11, 0x11, true, null, .inf]\ntiles: { e: {}, x: {}, t: {}, r: {}, u: {}, n: {}, l: {}, i: {}, f: {} }\n${PLAYER}`,
  `map: 101\n${PLAYER}`,
  `map: [&row 101, *row]\n${PLAYER}`,
  `map: [[1, 0, 1]]\ntiles:\n  0: {}\n  1: { wall: bricks }\n${PLAYER}`,
  `map: [[01, 1.5, -1, ~, true]]\ntiles: { 01: {}, 1.5: {}, -1: {}, ~: {}, true: {} }\n${PLAYER}`,
  `${ROOM}\ntextures: { 1: bricks, null: red }\nfloor: "1"`,
  `${ROOM}\nshots: { 1: {}, 2024: { time: 1 }, true: {} }`,
  `${ROOM}\ntiles:\n  1: &wall { wall: bricks }\n  2: { <<: *wall, height: 0.5 }`,
  `${ROOM}\ntiles:\n  <<: { 1: { wall: bricks } }\n  2: {}`,
  `map: "101"\nplayer: &start { x: 1.5, y: 0.5 }\nsprites: [{ <<: *start, texture: barrel }]`,
  `map: "101"\nplayer: { <<: [{ x: 1.5 }, { y: 0.5 }] }`,
  `${ROOM}\nversion: 1.0\ncamera: { width: 0x40, height: 1e2, fov: +60. }`,
  'map: { maze: { width: 5, height: 5, wall: { 1: 3, 2: 1 }, open: 0 } }',
  'map: { maze: { width: 5, height: 5, wall: [1, true], open: [~] } }\ntiles: { true: { wall: red }, ~: {} }',
  'map: { tiled: level.tmj, layers: { 1: ignore } }',
  'map: level.tmj',
  'map: UPPER.TMJ',
  'extends: base.yaml',
  'extends: base.yaml\nmap: "101"\nfog: { start: 1 }\ntiles: { 2: { wall: red } }',
  'extends: base.yaml\nfog: none\ncamera: { fov: none }\ntiles: { 1: none }',
])('the editor and gridcast both accept %j', async (scene) => {
  const { file, complaints } = await open(scene);
  await loadScene(file);
  expect(complaints).toEqual([]);
});

test.each([
  'map: "101"',
  `${ROOM}\nfog: none`,
  `${ROOM}\nfog: { start: 1 }`,
  'extends: [base.yaml]',
  'extends: base.yaml\ncamera: { fov: 400 }',
  'extends: base.yaml\ntiles: { 1: { wal: bricks } }',
  `map:\n${PLAYER}`,
  `map: [{ row: 101 }]\n${PLAYER}`,
  `map: [[[1]]]\n${PLAYER}`,
  `${ROOM}\ntiles: { 1: { wal: bricks } }`,
  `${ROOM}\ntiles: { 1: { wall: 1 } }`,
  `${ROOM}\nshots: { 1: { camera: { fov: 400 } } }`,
  'map: { maze: { width: 5, height: 5, wall: { 1: 0 } } }',
  'map: { maze: { width: 5, height: 5, wall: true } }',
  'map: { tiled: level.tmj, wall: { pattern: bricks, colors: [1] } }',
])('the editor and gridcast both refuse %j', async (scene) => {
  const { file, complaints } = await open(scene);
  await expect(loadScene(file)).rejects.toThrow(SceneError);
  expect(complaints).not.toEqual([]);
});

test('the editor accepts a file of shared definitions', async () => {
  expect((await open('tiles: { 1: { wall: red } }\nplayer: { z: 0.6 }')).complaints).toEqual([]);
});

test.each([ROOM, 'extends: base.yaml'])('the editor completes keys after %j', async (start) => {
  const { file } = await open(`${start}\ncamera:\n  `);
  const { items } = await connection.sendRequest('textDocument/completion', {
    textDocument: { uri: pathToFileURL(file).href },
    position: { line: start.split('\n').length + 2, character: 2 },
  });
  expect(items.map(({ label }) => label)).toEqual(expect.arrayContaining(['fov', 'lens']));
});

test.each(readdirSync('scenes').filter((name) => /\.(yaml|json)$/.test(name)))(
  'the editor accepts scenes/%s',
  async (name) => {
    expect((await open(readFileSync(join('scenes', name), 'utf8'))).complaints).toEqual([]);
  },
);
