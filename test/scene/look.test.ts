// The keys that set a scene's look: the filter, placed textures and the sun.

import { expect, test } from 'vitest';
import { mapCells } from '../../src/api/moving.ts';
import { createScene } from '../../src/loading/load.ts';
import { resolveState } from '../../src/scene/view/view.ts';
import { expectFaults, fault, thrownBy, worded } from '../faults.ts';
import { expectSceneFaults, png, ROOM, room, tileOf, YAML_ROOM, yaml } from './helpers.ts';

const placing = (size, offset = [0, 0], fit = false) => ({ size, offset, fit });

test('the filter is set by the scene, a shot or an override, and nearest is absent', async () => {
  const scene = await room({
    camera: { filter: 'smooth' },
    shots: { same: {}, classic: { camera: { filter: 'nearest' } } },
  });
  const filterOf = (view) => resolveState(scene, view).camera.filter;
  expect([{}, { shot: 'same' }, { shot: 'classic' }].map(filterOf)).toEqual(['smooth', 'smooth', undefined]);
  expect(filterOf({ camera: { filter: 'nearest' } })).toBeUndefined();
  expect(filterOf({ shot: 'classic', camera: { filter: 'smooth' } })).toBe('smooth');
  expect((await room({ camera: { filter: 'nearest' } })).camera).toStrictEqual((await room({})).camera);
  expectFaults(
    thrownBy(() => filterOf({ camera: { filter: 'linear' } })),
    fault('bad-value', 'camera.filter', '"linear"'),
  );
});

test.each([
  ['{ file: a.png, size: 8 }', placing([8, 8])],
  ['{ pattern: bricks, size: [2, 0.5], offset: [0.25, -1] }', placing([2, 0.5], [0.25, -1])],
  ['{ frames: [lawn, red], fit: true }', placing([1, 1], [0, 0], true)],
  ['{ frames: [lawn, red] }', undefined],
  ['{ texture: a.png, size: 2 }', placing([2, 2])],
  ['lawn', placing([8, 8], [0.5, 0])],
  ['{ texture: lawn, size: 2 }', placing([2, 2], [0.5, 0])],
  ['{ texture: fitted, glow: true }', placing([8, 8], [0.5, 0], true)],
  ['{ texture: fitted, size: 1, offset: [0, 0], fit: false }', undefined],
  ['{ file: a.png, offset: [3, -1] }', undefined],
  ['{ texture: red, size: 3 }', undefined],
])('the placing of %s', async (texture, expected) => {
  const scene = await yaml(
    `${YAML_ROOM}textures: { fitted: { texture: lawn, fit: true }, lawn: { file: a.png, size: 8, offset: [0.5, 0] } }
tiles: { "#": { wall: ${texture} }, .: { floor: ${texture}, panel: { texture: ${texture}, offset: 0.25 } } }`,
    { 'a.png': png(4, 4) },
  );
  const { floor, panel } = tileOf(scene, '.');
  for (const id of [floor, panel.texture, tileOf(scene, '#').wall.north])
    expect(scene.textures[id].placing).toEqual(expected);
  expect(panel.offset).toBe(0.25);
});

test('an image placed two ways is two textures with one bitmap, and a sprite or sky may name one', async () => {
  const scene = await yaml(
    `${YAML_ROOM}textures: { big: { file: a.png, size: 4 } }
sky: big
tiles: { .: { floor: { texture: big, size: 2 }, ceiling: big, sprite: { texture: big, offset: [0.25, 0] } } }`,
    { 'a.png': png(4, 2) },
  );
  const [floor, ceiling] = ['floor', 'ceiling'].map((key) => scene.textures[tileOf(scene, '.')[key]]);
  expect([floor.placing.size[0], ceiling.placing.size[0]]).toEqual([2, 4]);
  expect(floor.picture.bitmap).toBe(ceiling.picture.bitmap);
  expect(scene.sprites).toMatchObject([{ x: 1.75, width: 2, height: 1 }]);
});

test("a walker finds a panel's opening where its texture is drawn", async () => {
  // Clear in its lower half only.
  const arch = { width: 1, height: 2, data: Uint8Array.of(0, 0, 0, 255, 0, 0, 0, 0) };
  const passage = async (look, height = 0) => {
    const tiles = { '.': { height, panel: { texture: { file: arch, ...look } } } };
    return mapCells(await room({ tiles, wallHeight: 2 }))[1][1].panel;
  };
  expect(await passage({})).toBe('archway');
  expect(await passage({}, 0.25)).toBe('archway');
  expect(await passage({ size: 0.5 })).toBe('barrier');
  expect(await passage({ fit: true })).toBe('archway');
  expect(await passage({ fit: true }, 1.25)).toBe('barrier');
});

test('the sun has defaults', async () => {
  expect((await room({ sun: {} })).sun).toEqual({
    angle: 135,
    elevation: 40,
    brightness: [0.8, (0xf2 / 255) * 0.8, (0xdc / 255) * 0.8],
  });
  const { sun } = await room({ sun: { angle: -10, elevation: 90, color: 'red', intensity: 3 } });
  expect(sun).toEqual({ angle: -10, elevation: 90, brightness: [3, 0, 0] });
});

test("a roofed cell gets a share of the sky's light, even once its roof is taken away", async () => {
  const tiles = {
    r: { ceiling: 'red' },
    o: { ceiling: 'red', ambient: 0.75 },
    w: { wall: 'red', ceiling: 'red' },
  };
  const reds = async (keys, options = {}) => {
    const scene = await createScene({ ...ROOM, map: ['row', '...'], tiles, ...keys }, options);
    return [...'.row'].map((symbol) => tileOf(scene, symbol).ambient?.[0] ?? 1);
  };
  const sky = 0x85 / 255;
  expect(await reds({ sun: {}, lights: [{ x: 1.5, y: 1.5 }] })).toEqual([sky, sky * 0.4, 0.75, sky]);
  expect(await reds({ sun: { indoors: 0.5 }, ambient: 1 }, { ceiling: false })).toEqual([1, 0.5, 0.75, 1]);
  expect(await reds({ ambient: 0.5 })).toEqual([0.5, 0.5, 0.75, 0.5]);
});

test.each([
  ['camera: { filter: smoth }', fault('bad-value', '3:19', '"smooth"')],
  ['floor: { pattern: grass, size: 0 }', fault('bad-value', '3:32', 'floor.size', 0, '0.01 to 10000')],
  ['floor: { texture: grass, size: [1, 10001] }', fault('bad-value', 'floor.size', '[1, 10001]')],
  ['floor: { texture: grass, offset: 1 }', worded('bad-value', 'floor.offset', 1, '[right, down]')],
  ['floor: { texture: grass, fitt: true }', fault('unknown-key', '"fit"')],
  ['floor: { texture: checker, size: 2 }', worded('needless-key', '3:28', 'checker')],
  ['sky: { pattern: day, offset: [0.5, 0] }', worded('bad-value', '3:30', 'sky.offset', 'degrees')],
  [
    'floor: { frames: [{ pattern: lava, size: 2 }] }',
    worded('needless-key', '3:36', '"size"', 'beside frames'),
  ],
  [
    'sprites: [{ x: 1, y: 1, texture: { texture: urn, fit: true } }]',
    worded('needless-key', '3:50', 'sprite'),
  ],
  [
    'sprites: [{ x: 1, y: 1, views: [urn, urn, urn, { pattern: urn, size: 2 }] }]',
    fault('needless-key', 'views[3]'),
  ],
  [
    'tiles: { .: { sprite: { pattern: urn, offset: [0.2, 0] } } }',
    fault('needless-key', '3:39', 'sprite', 'texture: …'),
  ],
  [
    'tiles: { .: { sprite: { texture: urn, size: 2 } } }',
    worded('unknown-key', '"size"', 'whole copy', 'height, width'),
  ],
  [
    'tiles: { .: { panel: { texture: door, fit: true } } }',
    fault('unknown-key', '"fit"', 'texture: { texture: …, fit'),
  ],
  ['sun: true', worded('bad-value', '3:6', 'sun', 'true', '{}')],
  ['sun: { elevation: 0.5 }', fault('bad-value', '3:19', '1 to 90')],
  ['sun: { intensity: 3.5 }', fault('bad-value', '0 to 3')],
  ['sun: { indoors: 2 }', fault('bad-value', '0 to 1')],
])('%s is refused', (text, expected) => expectSceneFaults(yaml(YAML_ROOM + text), expected));
