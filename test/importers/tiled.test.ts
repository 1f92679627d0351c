import { writeFileSync } from 'node:fs';
import { deflateSync, gzipSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { loadScene, render } from '../../src/api/index.ts';
import { fault, worded } from '../faults.ts';
import { expectPictureOrClearError, mutate } from '../mutate.ts';
import { expectSceneFaults, rowsOf, tileOf, write } from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';

/** Two tiles of 2×2 in a margin of 1, whose reds are 1 to 4 and 5 to 8. */
const sheet = new PNG({ width: 7, height: 4 });
for (const [index, at] of [8, 9, 15, 16, 11, 12, 18, 19].entries())
  sheet.data.set([index + 1, 0, 0, 255], 4 * at);
const FILES = {
  'art/a.png': PNG.sync.write(sheet),
  'art/a.tsx': `<tileset name="a" tilewidth="2" tileheight="2" margin="1" spacing="1" tilecount="2">
<image source="a.png" trans="080000"/><tile id="1"><properties><property name="height" value="0.5"/></properties></tile></tileset>`,
  'art/b.tx':
    '<template><tileset firstgid="7" source="a.tsx"/><object gid="7" width="2" height="2"/></template>',
};
const GIDS = [1, 1, 1, 1, 1, 0, 0, 2, 1, 1, 1, 1];
const ROWS = ['####', '#..A', '####'];
const bytes = Buffer.from(Uint32Array.from(GIDS).buffer);
const csv = (gids) => `<data encoding="csv">${gids}</data>`;
const packed = (method, data) =>
  `<data encoding="base64" compression="${method}">${data.toString('base64')}</data>`;
/** A Zstandard frame of one block that is stored as it is. */
const zstd = (data) =>
  Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0, ((data.length << 3) | 1) & 0xff, data.length >> 5, 0, ...data]);
const layer = (name, data = csv(GIDS), more = '') =>
  `<layer name="${name}" width="4" height="3" ${more}>${data}</layer>`;
const objects = (name, body) => `<objectgroup name="${name}">${body}</objectgroup>`;
const chunk = (x) => `<chunk x="${x}" y="0" width="4" height="3">${GIDS}</chunk>`;
const START = objects('things', '<object name="Player" x="3" y="3" rotation="90"/>');
const tmx = (body, more = '') =>
  `<map width="4" height="3" tilewidth="2" tileheight="2" ${more}>\n<tileset firstgid="1" source="art/a.tsx"/>\n${body}\n</map>`;
const TMJ = JSON.stringify({
  tilewidth: 2,
  tileheight: 2,
  width: 4,
  height: 3,
  tilesets: [{ firstgid: 1, source: 'art/a.tsx' }],
  layers: [{ type: 'tilelayer', name: 'Walls', width: 4, height: 3, data: GIDS }],
});
const open = (text, name = 'level.tmx', more = {}) => loadScene(write({ [name]: text, ...FILES, ...more }));
function reds(scene, symbol) {
  const { bitmap, x, y } = scene.textures[tileOf(scene, symbol).wall.north].picture;
  return [0, 1, 2, 3].map((at) => bitmap.data[4 * ((y + (at >> 1)) * bitmap.width + x + (at & 1))]);
}

test.each([
  csv(GIDS),
  packed('', bytes),
  packed('zlib', deflateSync(bytes)),
  packed('gzip', gzipSync(bytes)),
  packed('zstd', zstd(bytes)),
  `<data>${GIDS.map((gid) => `<tile gid="${gid}"/>`).join('')}</data>`,
])('layer data %#', async (data) => {
  const scene = await open(tmx(layer('walls', data) + START));
  expect(rowsOf(scene)).toEqual(ROWS);
  expect(reds(scene, 'A')).toEqual([5, 6, 7, 0]);
  expect(tileOf(scene, 'A').height).toBe(0.5);
  expect(scene.player).toMatchObject({ x: 1.5, y: 1.5, angle: 270 });
});

test.each(['level.tmj', 'level.json'])('%s, with a guessed start', async (name) => {
  const scene = await open(TMJ, name);
  expect(rowsOf(scene)).toEqual(ROWS);
  expect(scene).toMatchObject({ guessedStart: true, player: { x: 1.5, y: 1.5 } });
});

test.each(
  ['1234', '1324', '3412', '2413', '2143', '3142', '4321', '4231'].map((order, bits) => [bits, order]),
)('flip bits %i', async (bits, order) => {
  const scene = await open(tmx(layer('walls', csv(GIDS.map((gid) => gid && ((bits << 29) | gid) >>> 0)))));
  expect(reds(scene, '#').join('')).toBe(order);
});

test('chunks, hidden groups, templates and layers of no known role', async () => {
  const group = `<group name="Walls" visible="0">${layer('one', csv(chunk(-4)))}</group>`;
  const sprite = objects('more', '<object template="art/b.tx" x="-4" y="4"/>');
  const scene = await open(tmx(group + sprite + layer('odd', csv(chunk(-4))), 'infinite="1"'));
  expect(rowsOf(scene)).toEqual(ROWS);
  expect(scene.sprites).toMatchObject([{ x: 2.5, y: 1.5 }]);
  expect(scene.warnings[0]).toMatch(/"odd" is left out/);
  expect(scene.notes.join()).not.toMatch(/odd/);
});

test.each([
  ['floorless', layer('floor', csv(GIDS.map((gid) => (gid ? 0 : 1)))), ['####', '#..#', '####']],
  ['solid', objects('solid', '<object width="2" height="6"/>'), ['#...', '#...', '#...']],
])('a scene whose walls are %s', async (walls, body, rows) => {
  const text = `map: { tiled: level.tmx, walls: ${walls}, wall: { file: art/a.png, rect: [1, 1, 2, 2] } }`;
  expect(rowsOf(await open(text, 'scene.yaml', { 'level.tmx': tmx(body) }))).toEqual(rows);
});

test.each([
  [layer('walls', packed('zstd', bytes)), worded('bad-level', /:3:\d+: /, 'zstd')],
  [layer('walls', packed('zstd', zstd(bytes.subarray(4)))), worded('bad-level', '11 cells')],
  [layer('walls', packed('zstd', zstd(Buffer.alloc(52)))), fault('bad-level', 'more than', '12 cells')],
  [layer('walls', packed('lzma', bytes)), worded('unsupported-level', '"lzma"')],
  [
    layer('walls', packed('zlib', deflateSync(Buffer.alloc(1e6)))),
    fault('bad-level', 'more than', '12 cells'),
  ],
  [layer('walls', undefined, 'parallaxx="0.5"'), worded('unsupported-level', '3:53', 'parallax')],
  [layer('walls', undefined, 'tintcolor="red"'), worded('bad-level', 'tintcolor', '"red"')],
  [layer('walls', undefined, 'offsetx="1"'), worded('unsupported-level', 'offset')],
  [layer('walls', csv(chunk(0) + chunk(1e9))), worded('over-limit', '1000000004×3')],
  [layer('walls').repeat(65), worded('over-limit', 64, 'transparent')],
  [layer('odd'), worded('no-walls', '"odd" (tiles)', 'tiled: "level.tmx"')],
  ['&bomb;', worded('syntax-error', '3:1', 'XML')],
])('refuses %#', (body, expected) => expectSceneFaults(open(tmx(body)), expected));

test.each([
  ['level.tmx', tmx(layer('walls') + START + objects('doors', '<object template="art/b.tx" x="4" y="4"/>'))],
  ['level.tmj', TMJ],
  ['blend.tmx', tmx(layer('walls') + layer('walls 2', undefined, 'opacity="0.5" tintcolor="#80f00000"'))],
  ['zstd.tmx', tmx(layer('walls', packed('zstd', zstd(bytes))))],
])('any slip in %s gives a picture or a clear error', async (name, text) => {
  const file = write({ [name]: text, ...FILES });
  const outcomes = new Set();
  for (let seed = 0; seed < sweep(80, 400); seed++) {
    writeFileSync(file, mutate(text, seed));
    outcomes.add(
      await expectPictureOrClearError(async () =>
        render(await loadScene(file), { camera: { width: 16, height: 10 } }),
      ),
    );
  }
  expect(outcomes.size).toBe(2);
});
