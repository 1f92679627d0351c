import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sceneJsonSchema } from '../../src/core/scene/schema/json-schema.ts';
import { loadScene, SceneError } from '../../src/node/scene-files/load.ts';
import {
  expectFaults,
  faults,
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
  expectFaults(
    yaml(
      'fog: { start: 3, end: 2 }\nmap: |\n  ###\n  #.x\n  ###\nplayer: { x: 96, y: 96, angle: .nan }\n' +
        'camera: { fov: 180, widht: 3 }\nfloor: ston\nversion: 1\nversion: 2\n',
    ),
    /^1:23 fog.end is 2/,
    /^4:5 .*"x" is not defined/,
    /^6:9 .*off the 3×3 map.*64 units.*x 1.5, y 1.5/,
    /^6:32 player.angle must be a finite number/,
    /^7:16 camera.fov cannot be 180 with the flat lens/,
    /^7:21 unknown key "widht".*"width"/,
    /^8:8 unknown texture "ston".*"stone"/,
    /^10:1 duplicate key "version"/,
    /^10:10 version cannot be 2/,
  ));

test.each([
  [`${YAML_ROOM}background: #fff`, /^3:13 background is empty.*"#fff"/],
  [`${YAML_ROOM}tiles:\n  ".":\n    floor: #30303a\n`, /^5:12 .*unquoted #.*"#30303a"/],
  [`fog: { end: 3, color: #fff }\n${YAML_ROOM}`, /^1:23 an unquoted #/],
  [`map:\n  - [#, ., #]\n${PLAYER}`, /^2:6 an unquoted #/],
  [`map:\n  - "###"\n  - #.#\n${PLAYER}`, /^3:5 .*unquoted #.*"#.#"/],
  [`map:\n  - 1111\n  - 10 #\n${PLAYER}`, /^3:5 this row is cut short/],
  [`map:\n  ###\n  #.#\n${PLAYER}`, /^1:5 the map is empty.*map: \|/],
  [`map:\n  111\n  101\n${PLAYER}`, /joins these rows/],
  [`map: >\n  111\n  101\n${PLAYER}`, /joins these rows/],
  [`map: |\n   ##\n  #..#\n  ####\n${PLAYER}`, /ends before the row "#..#".*\|2/],
  [`${YAML_ROOM}tiles:\n  ".": {}\n  #: { wall: red }\n`, /^5:3 this tile is lost/],
  [`${YAML_ROOM}tiles:\n  1: {}\n  "1": {}\n`, /^5:3 duplicate key "1"/],
  [`map: ['##', '''x']\ntiles: { "'": {} }\n${PLAYER}`, /^1:16 .*"x"/],
  [`${YAML_ROOM}camera:\n\tfov: 3`, /^4:1 .*Indent with spaces/],
  [`${YAML_ROOM}floor: "art\\wall.png"`, /^3:.*backslash/],
  [`${YAML_ROOM}---\n${YAML_ROOM}`, /^3:1 .*more than one/],
  [`${YAML_ROOM}floor: {{ x }}`, /^3:9 this key is not plain text/],
  [`${YAML_ROOM}floor: &a [*a]`, /aliases repeat/],
  [
    `a0: &a0 [1]\n${[...'123456789'].map((n) => `a${n}: &a${n} [${`*a${n - 1},`.repeat(9)}]\n`).join('')}`,
    /aliases repeat/,
  ],
  [`map: ${'['.repeat(9999)}`, /nested more than 32/],
  [`${YAML_ROOM}${' '.repeat(8 << 20)}`, /over 8 MiB.*JSON/],
  [`\`\`\`yaml\n${YAML_ROOM}`, /^1:1 this Markdown fence/],
  [`floor:\u00a0red\n${YAML_ROOM}`, /^1:7 this is a no-break space/],
  ['# nothing yet', /the scene cannot be empty/],
  ['\n', /the file is empty/],
  [Buffer.from(`\ufeff${YAML_ROOM}`, 'utf16le'), /not UTF-8/],
])('YAML fault %#', (text, pattern) => expectFaults(yaml(text), pattern));

test.each([
  [`{"map": "###\\n\\u0023.x", ${JSON_PLAYER}}`, /^1:22 .*"x"/],
  [`{"map": [[1, 1],\n [1, 0, "x"], [1, 1, 1]], ${JSON_PLAYER}}`, /^2:9 .*"x"/],
  [`{"map": ["..", ".."], ${JSON_PLAYER},\n"map": ["..", ".."]}`, /^2:1 duplicate key "map"/],
  [`{"map": ["..", ".."], ${JSON_PLAYER},\n"sideShade": 1e999}`, /^2:14 .*finite/],
  ['{"map": ["."]}', /^1:1 the scene has no "player"/],
  ['{"a": -Infinity}', /^1:7 -Infinity is not a finite number/],
  ['{"a": NaN}', /^1:7 NaN is not a finite number/],
  ['{"a": 1\n "b": 2}', /^2:2 a comma is missing/],
  ['{"a": "art\\wall.png"}', /backslash/],
  ["{'a': 1}", /double quotes/],
  ['{"a": 1\n\n', /^1:8 a \{ is never closed/],
  ['[[1, 1], [1, 0]]', /^1:1 the scene cannot be a list/],
  ['['.repeat(99_999), /nested more than 32/],
  ['```json\n{}\n```', /^1:1 this Markdown fence/],
])('JSON fault %#', (text, pattern) => expectFaults(json(text), pattern));

test('a folder is not read', async () => {
  expect(await faults(loadScene(dirname(write({ a: '' }))))).toEqual([expect.stringMatching(/folder/)]);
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
  await fc.assert(property, { seed: 1, numRuns: 300 });
}, 30_000);

test('fog takes its colour from the background', async () => {
  expect((await room({ background: 'navy', fog: { end: 4 } })).fog).toEqual({
    color: [0, 0, 128],
    start: 0,
    end: 4,
  });
});

test("the JSON Schema tells a sprite's class from a tile's", () => {
  const { sprites, tiles } = sceneJsonSchema().properties;
  expect(sprites.items.properties.class.description).toMatch(/^The sprite.s category/);
  expect(tiles.additionalProperties.properties.class.description).toMatch(/^The tile.s category/);
});

test('the JSON Schema describes every key', () => {
  const { properties, required, anyOf, additionalProperties } = sceneJsonSchema();
  expect([required, additionalProperties]).toEqual([['map'], false]);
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
