// Loading the keys that finish a picture.

import { expect, test } from 'vitest';
import { loadWorlds } from '../../src/datasets/episodes/worlds.ts';
import { drawColors } from '../../src/render/draw.ts';
import { runsAlongY, terrainOf } from '../../src/render/level/blocks.ts';
import { skyOffsetOf } from '../../src/render/model/sky.ts';
import { resolveState } from '../../src/scene/view/view.ts';
import { sceneFingerprint } from '../../src/sequence/fingerprint.ts';
import { describeTile } from '../../src/sequence/poses/walk/cell.ts';
import { sandbox } from '../cli/sandbox.ts';
import { expectRefusal, fault, worded } from '../faults.ts';
import { ROOM, room, tileOf } from './helpers.ts';

test.each([
  ['dusk', 180],
  ['named', 180],
  [{ layers: ['night', 'halo'] }, 180],
  [{ frames: ['day', 'dusk'] }, 180],
  [{ pattern: 'dusk', offset: 0 }, 0],
  [{ texture: 'named', offset: -30, repeat: 3 }, -30],
  ['bricks', 0],
])('under a sun at 315, the sky %j is turned by %i', async (sky, offset) => {
  const textures = { named: { pattern: 'day', size: 2, offset: [0.5, 0] } };
  expect(skyOffsetOf(await room({ sky, textures, sun: { angle: 315 } }))).toBe(offset);
});

test('a built-in sky is brightest towards the sun', async () => {
  const scene = await room({ sky: 'dusk', sun: { angle: 20 }, player: { x: -5, y: -5, z: 9 } });
  const camera = { width: 360, height: 1, fov: 360, lens: 'panorama' };
  const { data } = drawColors(scene, resolveState(scene, { pose: { angle: 0, pitch: 10 }, camera }));
  const greens = [...data.filter((_, at) => at % 4 === 1)];
  const brightest = Math.max(...greens);
  expect((greens.indexOf(brightest) + greens.lastIndexOf(brightest) + 1) / 2).toBeCloseTo(180 - 20, 0);
});

test('a key at its default changes no fingerprint', async () => {
  const scene = (own) =>
    room({
      occlusion: own && 0,
      sky: { pattern: 'day', repeat: own && 1 },
      tiles: {
        '.': { reflect: own && 0, sprite: { texture: 'urn', glow: own ? 1 : true, blend: own && 'over' } },
      },
      lights: [{ x: 1.5, y: 1.5, flicker: own && 0 }],
    });
  expect(sceneFingerprint(await scene(true))).toBe(sceneFingerprint(await scene(undefined)));
});

test.each([
  [{ floor: { pattern: 'lava', glow: 3 } }, worded('bad-texture', '"lava"', 3, 'exposure')],
  [{ sprites: [{ x: 1.5, y: 1.5, texture: 'flame', glow: 2 }] }, fault('bad-texture', '"flame"', 2)],
  [{ floor: { oneOf: ['dirt', 'grass', 'cobbles', { pattern: 'lava', glow: 3 }] } }, fault('bad-texture', 3)],
  [
    { exposure: 1, floor: { frames: [2, 3].map((glow) => ({ pattern: 'lava', glow })) } },
    worded('bad-texture', 'floor.frames'),
  ],
  [{ exposure: 1, floor: { pattern: 'lava', glow: 17 } }, fault('bad-value', 16)],
  [{ exposure: 0 }, fault('bad-value', 'exposure')],
  [{ sky: { pattern: 'day', repeat: 1.5 } }, fault('bad-value', 'sky.repeat')],
  [{ sky: { pattern: 'day', size: 2 } }, fault('unknown-key', '"size"', 'repeat')],
  [
    { tiles: { D: { panel: { texture: 'gate', along: 'x', slide: 'north' } } } },
    worded('bad-value', 'north', 'along'),
  ],
])('%j is refused', (keys, expected) => expectRefusal(room(keys), expected));

test.each([
  [undefined, false],
  ['apart', true],
  ['up', true],
  ['north', true],
  ['west', false],
])(
  'a gate of two cells in a wall from north to south that slides %s runs along it: %s',
  async (slide, isAlongY) => {
    const scene = await room({
      map: ['#####', '#.D.#', '#.D.#', '#####'],
      tiles: { D: { panel: { texture: 'gate', slide } } },
      player: { x: 1.5, y: 1.5 },
    });
    for (const j of [1, 2])
      expect(runsAlongY(terrainOf(scene), tileOf(scene, 'D').panel, 2, j)).toBe(isAlongY);
  },
);

test.each([
  [{ texture: 'grate' }, 'barrier'],
  [{ texture: 'grate', slide: 'up' }, 'door'],
  [{ texture: 'grate', slide: 'up', door: false }, 'barrier'],
])('to a walker, %j is a %s', async (panel, passage) => {
  const scene = await room({ tiles: { '.': { panel } } });
  expect(describeTile(scene, tileOf(scene, '.')).panel).toBe(passage);
});

test.each([
  [{ sky: { oneOf: ['bricks', 'stone'] }, sun: { angle: 10 } }, false],
  [{ sky: { oneOf: ['day', 'dusk'] }, sun: {} }, false],
  [{ sky: { oneOf: [...Array(30).fill('bricks'), 'dusk'] }, sun: { angle: 10 } }, true],
  [{ tiles: { '.': { sprite: { oneOf: ['tree', 'bush'] } } } }, false],
  [
    { tiles: { '.': { sprite: { oneOf: [...Array(30).fill('urn'), { frames: ['flame', 'blaze'] }] } } } },
    true,
  ],
  [
    {
      tiles: {
        '.': { sprite: { views: ['urn', 'urn', 'urn', { oneOf: [...Array(30).fill('urn'), 'tree'] }] } },
      },
    },
    true,
  ],
])('episodes of %j are drawn otherwise than by 0.2.0, for some seed: %s', async (keys, isRedrawn) => {
  const { drawing } = await loadWorlds(sandbox({ 'a.json': { ...ROOM, ...keys } }).path('a.json'), {});
  expect(drawing !== '526113ba').toBe(isRedrawn);
});
