import { expect, test } from 'vitest';
import { createScene } from '../../../src/loading/load.ts';
import { levelOf } from '../../../src/render/level/level.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { drawMap } from '../../../src/tools/inspect/map/map.ts';
import { INKS } from '../../../src/tools/inspect/map/marks.ts';
import { expectFaults, fault, thrownBy } from '../../faults.ts';

const CELL = 64;
const LEVEL = {
  map: ['########', '#......#', '#..#...#', '#......#', '########'],
  tiles: { '#': { wall: '#222' }, '.': {} },
  floor: '#222',
  player: { x: 1.5, y: 2.5, angle: 0 },
};

/** The colour that the map has at any position in the level. */
async function mapOf(changes, overrides = {}) {
  const scene = await createScene({ ...LEVEL, ...changes });
  const { width, data } = drawMap(scene, resolveState(scene, overrides), { cell: CELL });
  const colorOf = (pixel) => [...data.subarray(pixel * 4, pixel * 4 + 3)];
  let frameCorner = 0;
  while (String(colorOf(frameCorner)) !== String(INKS.bareFloor)) frameCorner++;
  return (x, y) => colorOf(frameCorner + (1 + Math.floor(y * CELL)) * width + 1 + Math.floor(x * CELL));
}

const isLit = ([red, , blue]) => red > blue + 10;
const withPillar = (tile) => ({
  map: LEVEL.map.with(2, '#..p...#'),
  tiles: { ...LEVEL.tiles, p: tile },
});

test('a wall is paler than a floor of the same texture, and the eye is where it stands', async () => {
  const at = await mapOf({});
  expect(at(3.5, 2.5)[2] - at(1.5, 1.5)[2]).toBeGreaterThan(25);
  expect(at(1.4, 2.5)).toEqual(INKS.eye);
});

test('the fan stops at a wall, passes beside it and keeps to the field of view', async () => {
  const at = await mapOf({});
  expect([at(2.9, 2.6), at(4.5, 2.6), at(3.9, 1.4), at(2.2, 1.5)].map(isLit)).toEqual([
    true,
    false,
    true,
    false,
  ]);
});

test('the fan passes over a low wall', async () => {
  expect(isLit((await mapOf(withPillar({ wall: '#222', height: 0.3 })))(5.5, 2.6))).toBe(true);
});

test('a door and the fan follow the time', async () => {
  const open = [
    { time: 0, open: 0 },
    { time: 1, open: 1 },
  ];
  const level = withPillar({ panel: { texture: '#fff', along: 'y', open } });
  const [shut, opened] = [await mapOf(level), await mapOf(level, { time: 1 })];
  expect(shut(3.53, 2.3)).toEqual(INKS.door);
  expect(opened(3.53, 2.3)).not.toEqual(INKS.door);
  expect([shut(5.5, 2.6), opened(5.5, 2.6)].map(isLit)).toEqual([false, true]);
});

test('sprites, lights and the path are where the scene puts them', async () => {
  const at = await mapOf({
    sprites: [{ texture: '#0000ff', x: 5.5, y: 1.5 }],
    lights: [{ x: 1.5, y: 1.3, color: '#ff0000' }],
    path: {
      keys: [
        { time: 0, y: 3.5 },
        { time: 2, x: 6.5 },
      ],
    },
  });
  expect([at(5.5, 1.5), at(1.5, 1.3), at(4.2, 3.5)]).toEqual([[0, 0, 255], [255, 64, 64], INKS.path]);
});

test('a halo does not hide its torch', async () => {
  const torch = { texture: '#0000ff', x: 5.5, y: 1.5 };
  const at = await mapOf({ sprites: [torch, { ...torch, texture: '#ff0000', blend: 'add' }] });
  expect(at(5.5, 1.5)).toEqual([0, 0, 255]);
});

test('a scene with too many lights to render still has a map, with its lights', async () => {
  const scene = await createScene({
    ...LEVEL,
    sprites: Array(5000).fill({ x: 5.5, y: 1.5, texture: '#0000ff' }),
    lights: Array(1000).fill({ x: 1.5, y: 1.5, radius: 10, color: '#ff0000' }),
  });
  expectFaults(
    thrownBy(() => levelOf(scene)),
    fault('over-limit', 'light'),
  );
  const crop = { x: 1, y: 1, width: 1, height: 1 };
  const { data } = drawMap(scene, resolveState(scene), { cell: 40, crop });
  expect(Buffer.from(data).includes(Uint8Array.of(255, 64, 64, 255))).toBe(true);
});
