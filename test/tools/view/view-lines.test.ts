// The lines that the viewer shows for a click on each kind of surface of a Tiled map.

import { describe, expect, test } from 'vitest';
import { resolveState } from '../../../src/scene/view/view.ts';
import { probePixel } from '../../../src/tools/inspect/probe.ts';
import { sourceLinesOf } from '../../../src/tools/view/lines.ts';
import { loadLevel } from '../../../src/tools/view/load.ts';
import { sourcesOf } from '../../../src/tools/view/page/sources.ts';
import { sandbox } from '../../cli/sandbox.ts';
import { properties, SIDE, sheet, tmx } from '../../importers/tiled-maps.ts';

/** Objects are [name, column, row, tile, properties]. The two doors are alike, and so are the two floors' tiles. */
const LAYERS = [
  { name: 'floor', rows: '....... .22222. .2222.. .22222. .......' },
  { name: 'floor patch', rows: '....... ....... .....2. ....... .......' },
  { name: 'floor stain', rows: '....... ....... ....... ....4.. .......', opacity: 0.5 },
  { name: 'walls', rows: '1111111 1.....1 1.....1 1.....1 1111111' },
  { name: 'ceiling', rows: '....... .33333. .33333. .33333. .......' },
  {
    name: 'doors',
    objects: [
      ['first', 2, 1, 4],
      ['second', 4, 1, 4],
      ['bare', 3, 4, 0],
    ],
  },
  { name: 'wall blocks', objects: [['low', 1, 3, 1, { height: 0.3 }]] },
  { name: 'ground', objects: [['step', 2, 3, 0, { height: 0.2, sprite: 'urn' }]] },
  { name: 'ceiling beams', objects: [['beam', 5, 3, 3, { ceilingHeight: 0.8, lintel: 'planks' }]] },
  {
    name: 'things',
    objects: [
      ['barrel', 1, 1, 4],
      ['keg', 5, 1, 4],
    ],
  },
];

const gidsOf = (rows) => [...rows.replaceAll(' ', '').replaceAll('.', '0')].map(Number);
const placeOf = (i, j, gid) => ({ x: i * SIDE, y: (gid ? j + 1 : j) * SIDE, width: SIDE, height: SIDE, gid });
const attributes = (all) =>
  Object.entries(all)
    .map(([name, value]) => `${name}="${value}"`)
    .join(' ');

/** In both formats, each layer, object and list of properties has a line of its own. */
const TMX = tmx(
  LAYERS.map(({ rows, objects, ...layer }) =>
    rows
      ? `<layer ${attributes(layer)} width="7" height="5">\n<data encoding="csv">${gidsOf(rows)}</data></layer>`
      : `<objectgroup ${attributes(layer)}>\n${objects
          .map(
            ([name, i, j, gid, own = {}]) =>
              `<object ${attributes({ name, ...placeOf(i, j, gid) })}>\n${properties(own)}</object>`,
          )
          .join('\n')}</objectgroup>`,
  ).join('\n'),
  { width: 7, height: 5 },
);

const TMJ = JSON.stringify({
  width: 7,
  height: 5,
  tilewidth: SIDE,
  tileheight: SIDE,
  tilesets: [
    { firstgid: 1, name: 'a', image: 'a.png', tilewidth: SIDE, tileheight: SIDE, tilecount: 4, columns: 2 },
  ],
  layers: LAYERS.map(({ rows, objects, ...layer }) =>
    rows
      ? { ...layer, type: 'tilelayer', width: 7, height: 5, data: gidsOf(rows) }
      : {
          ...layer,
          type: 'objectgroup',
          objects: objects.map(([name, i, j, gid, own = {}]) => ({
            name,
            ...placeOf(i, j, gid),
            properties: Object.entries(own).map(([key, value]) => ({ name: key, value })),
          })),
        },
  ),
}).replaceAll('{"name"', '\n$&');

/** What a click in the middle of the frame names: the surface, and each source with its line's text. */
async function click(files, name, [x, y, z], [toX, toY, toZ]) {
  const box = sandbox({ ...files, 'a.png': sheet(2, 2) });
  const { scene, origins } = await loadLevel(box.path(name), { pose: { x: 3.5, y: 2.5 } });
  const view = { pose: { x, y, z }, lookAt: { x: toX, y: toY, z: toZ }, camera: { width: 1, height: 1 } };
  const { hit } = probePixel(scene, resolveState(scene, view), 0, 0).ray;
  const lines = sourceLinesOf(scene, origins);
  const isTexture = (source) => source.name.startsWith('textures');
  const all = sourcesOf(scene, lines, hit);
  for (const { mark } of all.filter(isTexture)) expect(lines.excerpts[mark[0]].text).toContain('a.png');
  const sources = all.filter((source) => !isTexture(source));
  return {
    kind: hit.surface.kind,
    names: sources.map((source) => source.name),
    texts: sources.map(({ mark }) => mark && lines.excerpts[mark[0]].text),
  };
}

const MIDDLE = [3.5, 2.5, 0.5];

describe.each([
  ['level.tmx', TMX],
  ['level.tmj', TMJ],
])('%s', (name, text) => {
  test.each([
    ['a floor under a ceiling', MIDDLE, [4.5, 2.5, 0], 'floor', ['floor']],
    ['the same tile on another layer', MIDDLE, [5.5, 2.5, 0], 'floor', ['floor patch']],
    ['a floor of two layers', MIDDLE, [4.5, 3.5, 0], 'floor', ['floor stain', 'floor']],
    ['a ceiling', MIDDLE, [4.5, 2.5, 1], 'ceiling', ['ceiling']],
    ['a wall', MIDDLE, [6, 2.5, 0.5], 'wall', ['walls']],
    ['a door', MIDDLE, [2.5, 1.5, 0.5], 'panel', ['first']],
    ['another door like it', MIDDLE, [4.5, 1.5, 0.5], 'panel', ['second']],
    ['the floor under a door', MIDDLE, [4.5, 1.8, 0], 'floor', ['floor']],
    ["a door that shows its wall's tile", MIDDLE, [3.5, 4.5, 0.5], 'panel', ['bare', 'walls']],
    ["a low wall's side", [1.5, 2.5, 0.5], [1.5, 3, 0.2], 'wall', ['low']],
    ["a low wall's top", [1.5, 2.5, 0.5], [1.5, 3.5, 0.3], 'floor', ['low']],
    ['the ceiling over a low wall', [1.5, 2.5, 0.5], [1.5, 3.5, 1], 'ceiling', ['ceiling']],
    ["a raised floor's side", [2.5, 2.5, 0.5], [2.5, 3, 0.1], 'wall', ['step', 'floor']],
    ['a lintel', [5.5, 2.5, 0.5], [5.5, 3, 0.9], 'wall', ['beam', 'lintel']],
    ["a property's sprite", [2.5, 2.5, 0.5], [2.5, 3.5, 0.5], 'sprite', ['step', 'floor', 'sprite']],
    ['a sprite', [5.5, 2.5, 0.5], [5.5, 1.5, 0.5], 'sprite', ['keg']],
  ])('%s has its own lines', async (_, eye, target, kind, written) => {
    expect(await click({ [name]: text }, name, eye, target)).toMatchObject({
      kind,
      texts: written.map((word) => expect.stringMatching(`name(=|":)"${word}"`)),
    });
  });

  test('the heading names the tile and the layer that were clicked', async () => {
    const { names } = await click({ [name]: text }, name, MIDDLE, [4.5, 2.5, 1]);
    expect(names).toEqual(['map row 2, column 4: tile a-2 of layer "ceiling"']);
  });

  test("what a scene file adds has that file's lines", async () => {
    const scene = `map:\n  tiled: ${name}\n  walls: floorless\n  wall: stone\n  layers: { walls: ignore, ceiling: ignore }\nceiling: planks\n`;
    const textsAt = async (target) =>
      (await click({ [name]: text, 's.yaml': scene }, 's.yaml', MIDDLE, target)).texts;
    expect(await textsAt([6, 2.5, 0.5])).toEqual(['  walls: floorless']);
    expect(await textsAt([4.5, 2.5, 1])).toEqual([undefined, 'ceiling: planks']);
  });
});
