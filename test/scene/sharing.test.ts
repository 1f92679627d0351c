// Textures in memory, and textures that scenes share.

import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { render } from '../../src/api/core.ts';
import { createScene } from '../../src/loading/load.ts';
import { sceneFingerprint } from '../../src/sequence/fingerprint.ts';
import { fault, worded } from '../faults.ts';
import { FLOOR, PLAYER, sheet, tmx } from '../importers/tiled-maps.ts';
import { sweep } from '../sweep.ts';
import { expectSceneFaults, png, ROOM, room, tileOf, write } from './helpers.ts';

const bitmapOf = (scene) => scene.textures[tileOf(scene, '.').floor].picture.bitmap;
const ppm = (side, level) =>
  Buffer.concat([Buffer.from(`P6 ${side} ${side} 255 `), Buffer.alloc(3 * side * side, level)]);

test('a bitmap stands wherever a path does', async () => {
  const folder = dirname(write({ 'a.png': sheet(2, 2), 'level.tmx': tmx(FLOOR + PLAYER) }));
  const scenesWith = (image) => [
    {
      ...ROOM,
      textures: { named: image },
      tiles: {
        '#': {
          wall: {
            north: image,
            east: 'named',
            south: { texture: image, glow: true },
            west: { frames: [image] },
          },
        },
        '.': { sprite: image, floor: { file: image, rect: [3, 2, 9, 5], rotate: 90 } },
      },
      sky: image,
      sprites: [{ views: [image, image, image, image], x: 2.2, y: 1.2, height: 0.3 }],
    },
    { map: { tiled: 'level.tmx', walls: 'floorless', wall: image }, sky: image },
  ];
  const view = { camera: { lens: 'panorama', fov: 360, width: 90, height: 40 } };
  const draw = (image) =>
    Promise.all(scenesWith(image).map(async (data) => render(await createScene(data, { folder }), view)));
  const expected = await draw('a.png');
  const { width, height, data } = PNG.sync.read(sheet(2, 2));
  const unaligned = Buffer.concat([Buffer.of(0), data]).subarray(1);
  for (const bytes of [new Uint8ClampedArray(data), unaligned])
    expect(await draw({ width, height, data: bytes })).toEqual(expected);
});

test("a bitmap's pixels are taken at the call, and shared while they are unchanged", async () => {
  const floor = { width: 1, height: 2, data: Buffer.alloc(8, 5) };
  const making = [room({ floor }), room({ floor: { ...floor } })];
  floor.data[7] = 6;
  const [first, second, third] = await Promise.all([...making, room({ floor })]);
  expect(bitmapOf(second)).toBe(bitmapOf(first));
  expect([first, third].map((scene) => bitmapOf(scene).data[7])).toEqual([5, 6]);
  expect(first.inputs).toEqual([]);
});

test.each([
  [
    { width: 2, height: 2, data: new Uint8Array(12) },
    fault('bad-bitmap', /^floor:/, '"<bitmap 1>"', 12, '2×2', 16),
  ],
  [{ width: 1, height: 1, data: [0, 0, 0, 255] }, worded('bad-bitmap', 'Uint8Array')],
  [{ data: new Uint8Array(4) }, worded('bad-bitmap', 'width and height')],
  [{ width: 8193, height: 1, data: new Uint8Array(4 * 8193) }, fault('over-limit', '8193×1')],
  [
    { file: { width: 1, height: 1, data: new Uint8Array(4) }, rect: [0, 0, 2, 1] },
    fault('rect-outside-image', '"<bitmap 1>"'),
  ],
  [png(1, 1), fault('bad-value', 'floor', 'Buffer')],
])('a bad bitmap is refused where it stands: %#', (floor, expected) =>
  expectSceneFaults(room({ floor }), expected),
);

test.each([8, 400])('an image of side %i is shared by content, whatever its name and date', async (side) => {
  const [file, twin] = [write({ 'a.ppm': ppm(side, 1) }), write({ 'b.ppm': ppm(side, 1) })];
  const [one, other] = await Promise.all([room({ floor: file }), room({ floor: twin })]);
  expect(bitmapOf(other)).toBe(bitmapOf(one));
  const turned = async () => bitmapOf(await room({ floor: { file, rotate: 90 } }));
  expect(await turned()).toBe(await turned());

  const { atime, mtime } = statSync(file);
  writeFileSync(file, ppm(side, 2));
  utimesSync(file, atime, mtime);
  expect([bitmapOf(await room({ floor: file })).data[0], (await turned()).data[0]]).toEqual([2, 2]);
});

const bricks = async (seed) => bitmapOf(await room({ floor: { pattern: 'bricks', seed } }));

test("the cache keeps an earlier scene's textures", async () => {
  const first = await bricks(1);
  expect(await bricks(2)).not.toEqual(first);
  expect(await bricks(1)).toBe(first);
});

test.runIf(sweep(false, true))(
  "the cache keeps the latest scene's textures however large, and others only up to its limit",
  async () => {
    // 100 MiB once decoded.
    const file = write({ 'large.ppm': ppm(5120, 1) });
    const large = async () => bitmapOf(await room({ floor: file }));
    const kept = await large();
    expect((await large()) === kept).toBe(true);
    await bricks(1);
    expect((await large()) === kept).toBe(false);
  },
);

test("a sprite's name is no part of a frame's fingerprint", async () => {
  const fingerprint = async (keys) =>
    sceneFingerprint(await room({ sprites: [{ texture: 'urn', x: 2, y: 2, ...keys }] }));
  expect(await fingerprint({ name: 'urn' })).toBe(await fingerprint({}));
  expect(await fingerprint({ x: 2.5 })).not.toBe(await fingerprint({}));
});
