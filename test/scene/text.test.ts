import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadScene, SceneError } from '../../src/loading/load.ts';
import { sceneJsonSchema } from '../../src/scene/schema/json-schema.ts';
import { fault, worded } from '../faults.ts';
import { sweep } from '../sweep.ts';
import {
  expectSceneFaults,
  json,
  PLAYER,
  ROOM,
  room,
  rowsOf,
  tileOf,
  write,
  YAML_ROOM,
  yaml,
} from './helpers.ts';

const JSON_PLAYER = '"player": {"x": 1.5, "y": 1.5}';

test('a BOM, CRLF, tabs, comments and trailing commas change nothing', async () => {
  const map = JSON.stringify(ROOM.map);
  const scenes = [
    await json(`\ufeff{\r\n\t"$schema": "x", // why\r\n\t"map": ${map},\r\n\t${JSON_PLAYER},\r\n}`),
    await yaml(
      `\ufeff---\nmap: |\n  ${ROOM.map.join('\n  ')}\n\n # the eye\n${PLAYER}`.replaceAll('\n', '\r\n'),
    ),
    await loadScene(write({ level: JSON.stringify(ROOM) })),
  ];
  for (const scene of scenes) expect(rowsOf(scene)).toEqual(ROOM.map);
});

test('YAML rows and keys mean what was typed', async () => {
  const rows = ['0011', '1.10', '1e11', '0x11', "1''1", 'null'];
  const tiles = [...'exnul'].map((symbol) => `${symbol}: {}`).join(', ');
  const map = rows.map((row) => `  - ${row} # a remark\n`).join('');
  const scene = await yaml(`map:\n${map}tiles: { ${tiles}, "'": {}, 1: { wall: red } }\n${PLAYER}`);
  expect(rowsOf(scene)).toEqual(rows);
  expect(scene.textures.map(({ name }) => name)).toEqual(['red']);
});

test('padded numbers in YAML lists are those numbers, and anchors and merges work', async () => {
  const scene = await yaml(
    `map: [[01, 10], [01, 00]]\ntiles:\n  1: &a { wall: red }\n  10: { <<: *a, height: 2 }\n${PLAYER}`,
  );
  expect(tileOf(scene, '00').wall).toBeUndefined();
  expect(tileOf(scene, '10')).toMatchObject({ wall: tileOf(scene, '01').wall, height: 2 });
  expect(scene.textures.map(({ name }) => name)).toEqual(['red']);
});

test('all faults are told at once, in file order', () =>
  expectSceneFaults(
    yaml(
      'fog: { start: 3, end: 2 }\nmap: |\n  ###\n  #.x\n  ###\nplayer: { x: 96, y: 96, angle: .nan }\n' +
        'camera: { fov: 180, widht: 3 }\nfloor: ston\nversion: 1\nversion: 2\n',
    ),
    worded('bad-order', '1:23', 'fog.end', 2),
    fault('unknown-symbol', '4:5', '"x"'),
    worded('off-map', '6:9', '3×3', '64 units', 'x 1.5, y 1.5'),
    fault('bad-value', '6:32', 'player.angle', 'finite'),
    worded('bad-value', '7:16', 'camera.fov', 180, 'flat lens'),
    fault('unknown-key', '7:21', '"widht"', '"width"'),
    fault('unknown-texture', '8:8', '"ston"', '"stone"'),
    worded('duplicate-key', '10:1', '"version"'),
    worded('bad-value', '10:10', 'version', 2),
  ));

test.each([
  [`${YAML_ROOM}background: #fff`, worded('yaml-trap', '3:13', 'background', '"#fff"')],
  [`${YAML_ROOM}tiles:\n  ".":\n    floor: #30303a\n`, fault('yaml-trap', '5:12', 'unquoted #', '"#30303a"')],
  [`fog: { end: 3, color: #fff }\n${YAML_ROOM}`, worded('yaml-trap', '1:23', 'unquoted #')],
  [`map:\n  - [#, ., #]\n${PLAYER}`, fault('yaml-trap', '2:6', 'unquoted #')],
  [`map:\n  - "###"\n  - #.#\n${PLAYER}`, fault('yaml-trap', '3:5', 'unquoted #', '"#.#"')],
  [`map:\n  - 1111\n  - 10 #\n${PLAYER}`, worded('yaml-trap', '3:5', 'cut short')],
  [`map:\n  ###\n  #.#\n${PLAYER}`, worded('yaml-trap', '1:5', 'empty', 'map: |')],
  [`map:\n  111\n  101\n${PLAYER}`, worded('yaml-trap', 'joins')],
  [`map: >\n  111\n  101\n${PLAYER}`, fault('yaml-trap', 'joins')],
  [`map: |\n   ##\n  #..#\n  ####\n${PLAYER}`, worded('yaml-trap', '"#..#"', '|2')],
  [`${YAML_ROOM}tiles:\n  ".": {}\n  #: { wall: red }\n`, worded('yaml-trap', '5:3', 'tile')],
  [`${YAML_ROOM}tiles:\n  1: {}\n  "1": {}\n`, fault('duplicate-key', '5:3', '"1"')],
  [`map: ['##', '''x']\ntiles: { "'": {} }\n${PLAYER}`, fault('unknown-symbol', '1:16', '"x"')],
  [`${YAML_ROOM}camera:\n\tfov: 3`, worded('syntax-error', '4:1', 'spaces')],
  [`${YAML_ROOM}floor: "art\\wall.png"`, worded('syntax-error', /:3:\d+: /, 'backslash')],
  [`${YAML_ROOM}---\n${YAML_ROOM}`, worded('syntax-error', '3:1', 'more than one')],
  [`${YAML_ROOM}floor: {{ x }}`, worded('syntax-error', '3:9', 'key')],
  [`${YAML_ROOM}floor: &a [*a]`, worded('over-limit', 'aliases')],
  [
    `a0: &a0 [1]\n${[...'123456789'].map((n) => `a${n}: &a${n} [${`*a${n - 1},`.repeat(9)}]\n`).join('')}`,
    fault('over-limit', 'aliases'),
  ],
  [`map: ${'['.repeat(9999)}`, worded('over-limit', 'nested', 32)],
  [`${YAML_ROOM}${' '.repeat(8 << 20)}`, worded('over-limit', '8 MiB', 'JSON')],
  [`\`\`\`yaml\n${YAML_ROOM}`, fault('syntax-error', '1:1', 'Markdown')],
  [`floor:\u00a0red\n${YAML_ROOM}`, worded('syntax-error', '1:7', 'no-break space')],
  ['# nothing yet', worded('bad-value', 'scene', 'empty')],
  ['\n', worded('empty-file')],
  [Buffer.from(`\ufeff${YAML_ROOM}`, 'utf16le'), worded('not-utf8')],
])('YAML fault %#', (text, expected) => expectSceneFaults(yaml(text), expected));

test.each([
  [`{"map": "###\\n\\u0023.x", ${JSON_PLAYER}}`, fault('unknown-symbol', '1:22', '"x"')],
  [`{"map": [[1, 1],\n [1, 0, "x"], [1, 1, 1]], ${JSON_PLAYER}}`, fault('unknown-symbol', '2:9', '"x"')],
  [`{"map": ["..", ".."], ${JSON_PLAYER},\n"map": ["..", ".."]}`, fault('duplicate-key', '2:1', '"map"')],
  [`{"map": ["..", ".."], ${JSON_PLAYER},\n"sideShade": 1e999}`, fault('bad-value', '2:14', 'finite')],
  ['{"map": ["."]}', worded('missing-key', '1:1', '"player"')],
  ['{"a": -Infinity}', worded('syntax-error', '1:7', '-Infinity', 'finite')],
  ['{"a": NaN}', fault('syntax-error', '1:7', 'NaN', 'finite')],
  ['{"a": 1\n "b": 2}', worded('syntax-error', '2:2', 'comma')],
  ['{"a": "art\\wall.png"}', worded('syntax-error', 'backslash')],
  ["{'a': 1}", worded('syntax-error', 'double quotes')],
  ['{"a": 1\n\n', worded('syntax-error', '1:8', '{', 'closed')],
  ['[[1, 1], [1, 0]]', fault('bad-value', '1:1', 'scene', 'list')],
  ['['.repeat(99_999), fault('over-limit', 'nested', 32)],
  ['```json\n{}\n```', fault('syntax-error', '1:1', 'Markdown')],
])('JSON fault %#', (text, expected) => expectSceneFaults(json(text), expected));

test('a folder is not read', async () => {
  await expectSceneFaults(loadScene(dirname(write({ a: '' }))), worded('not-a-file', 'folder'));
});

test('a scene damaged at random loads or is refused, and never crashes', async () => {
  const data = { ...ROOM, tiles: { '#': { wall: { pattern: 'bricks', colors: ['red'] } } }, fog: { end: 3 } };
  const samples = [
    [json, JSON.stringify(data, null, 1)],
    [yaml, `map:\n  - 111\n  - [1, 0, 1]\ntiles:\n  1: &a\n    wall: "#fff"\n  2: *a\n${PLAYER}`],
  ];
  const edit = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom('', ...'#:-,[]{}"\'\n *&!?|0x\\'));
  const property = fc.asyncProperty(
    fc.constantFrom(...samples),
    fc.array(edit, { maxLength: 3 }),
    ([load, clean], edits) => {
      let text = clean;
      for (const [at, cut, put] of edits)
        text = text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut);
      return load(text).then(
        (scene) => scene.grid.width > 0,
        (error) =>
          error instanceof SceneError &&
          error.faults.every(({ place }) => place.line >= 1 && place.column >= 1),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: sweep(80, 300) });
}, 30_000);

test('fog takes its colour from the background', async () => {
  expect((await room({ background: 'navy', fog: { end: 4 } })).fog).toEqual({
    color: [0, 0, 128],
    start: 0,
    end: 4,
  });
});

test("the JSON Schema tells a sprite's class from a tile's", () => {
  const { sprites, tiles } = sceneJsonSchema().else.properties;
  expect(sprites.items.properties.class.description).toMatch(/^The sprite.s category/);
  expect(tiles.additionalProperties.properties.class.description).toMatch(/^The tile.s category/);
});

test('the JSON Schema describes every key', () => {
  const { properties, required, anyOf, additionalProperties } = sceneJsonSchema().else;
  expect([required, additionalProperties]).toEqual([undefined, false]);
  expect(anyOf).toMatchObject([
    { properties: { map: { type: 'object' } } },
    {
      properties: {
        map: {
          type: 'string',
          pattern: expect.toSatisfy(
            (text) =>
              ['a.tmx', 'a.csv'].every((name) => new RegExp(text).test(name)) &&
              !new RegExp(text).test('#..#'),
          ),
        },
      },
    },
    { required: ['player'] },
  ]);
  expect(properties.camera.properties.fov).toMatchObject({ default: 60, maximum: 360 });
  const sections = [
    properties,
    properties.player.properties,
    properties.tiles.additionalProperties.properties,
  ];
  for (const key of sections.flatMap(Object.values)) expect(key.description).toMatch(/\.$/);
});
