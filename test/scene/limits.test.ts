// Input that is small to write and would be costly to follow. test/outside/limits.test.ts has the large kind.

import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.ts';
import { levelOf } from '../../src/render/level/level.ts';
import { expectFaults, fault, faultsOf, thrownBy, worded } from '../faults.ts';
import { expectSceneFaults, failure, json, png, ROOM, room, YAML_ROOM, yaml } from './helpers.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const roomText = (changes) => JSON.stringify({ ...ROOM, ...changes });

describe('a JSON file', () => {
  test('is left at the first cell or row past the largest map', async () => {
    const row = times(LIMITS.mapSide, () => 0);
    const player = { x: 0.5, y: 0.5 };
    expect((await json(roomText({ map: [row], player }))).grid.width).toBe(LIMITS.mapSide);
    expect((await json(roomText({ map: row.map(String), player }))).grid.height).toBe(LIMITS.mapSide);
    await expectSceneFaults(json(`{"map": [[${row},0, never read`), worded('over-limit', 4096, 'cells'));
    await expectSceneFaults(json(`{"map": [${row},0, never read`), fault('over-limit', 4096, 'rows'));
  });

  test('is left at the first key too many', async () => {
    const keys = times(LIMITS.jsonKeys + 1, (index) => `"${index}": {}`);
    await expectSceneFaults(json(`{"shots": {${keys}, never read`), worded('over-limit', 100000, 'keys'));
  });

  test('has no keys that it did not write', async () => {
    const scene = await json(roomText({ floor: '__proto__', textures: { ['__proto__']: 'red' } }));
    expect(scene.textures.map(({ name }) => name)).toContain('__proto__');
    await expectSceneFaults(
      json(roomText({ floor: 'constructor' })),
      fault('unknown-texture', '"constructor"'),
    );
  });
});

test.each([
  ['values', { sprites: times(50_000, () => 0) }],
  ['keys', Object.fromEntries(times(50_000, (index) => [`key${index}`, 1]))],
])('wrong %s are not counted without end', async (_, changes) => {
  expect(faultsOf(await failure(room(changes))).at(-1)).toEqual({
    code: 'more-errors',
    text: expect.stringContaining('at least 10000'),
  });
});

test('the remedy for an unknown texture is short', async () => {
  await expectSceneFaults(room({ floor: 'qqqqqq' }), fault('unknown-texture', '"qqqqqq"', /\| .{20,120}$/));
});

test('the remedy for an unknown sky names a sky', async () => {
  await expectSceneFaults(room({ sky: 'qqqqqq' }), fault('unknown-texture', 'day'));
});

test('an eye that is too near the floor to be told from it is on it', async () => {
  const at = (z) => room({ floor: 'red', player: { ...ROOM.player, z } });
  await expectSceneFaults(at(Number.MIN_VALUE), worded('in-wall', 'ground'));
  expect((await at(1e-20)).player.z).toBe(1e-20);
});

test('lights that each reach a great deal of wall are refused before any is baked', async () => {
  const scene = await room({
    map: times(64, (y) => (y % 2 ? '.#' : '..').repeat(32)),
    wallHeight: 100,
    player: { x: 0.5, y: 0.5 },
    lights: times(90, () => ({ x: 32.5, y: 32.5, z: 50, radius: 32 })),
  });
  expectFaults(
    thrownBy(() => levelOf(scene)),
    worded('over-limit', 'light', 4000000),
  );
});

describe('an image', async () => {
  const floorOf = (bytes) => yaml(`${YAML_ROOM}floor: a.img`, { 'a.img': bytes });
  const photo = await sharp(Buffer.alloc(768, 90), { raw: { width: 16, height: 16, channels: 3 } })
    .jpeg()
    .toBuffer();
  const spliced = (bytes, at, part, count) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.alloc(part.length * count, part), bytes.subarray(at)]);

  test('is refused when a JPEG is too short for the size that it claims', async () => {
    const liar = Buffer.from(photo);
    liar.writeUInt32BE(0x2000_2000, liar.indexOf('ffc0', 0, 'hex') + 5);
    await expectSceneFaults(floorOf(liar), fault('damaged-image', 'too little', '8192×8192'));
  });

  test('may not be a JPEG of endless segments or scans', async () => {
    const comment = Buffer.from('fffe0002', 'hex');
    const scan = photo.subarray(photo.indexOf('ffda', 0, 'hex'), -2);
    await floorOf(spliced(photo, 2, comment, LIMITS.jpegSegments - 10));
    await expectSceneFaults(
      floorOf(spliced(photo, 2, comment, LIMITS.jpegSegments)),
      fault('unsupported-image', 10000, 'segments'),
    );
    await expectSceneFaults(
      floorOf(spliced(photo, -2, scan, LIMITS.jpegScans)),
      fault('unsupported-image', 100, 'scans'),
    );
  });

  test('may not be a PNG of endless chunks', async () => {
    const chunk = Buffer.from('\0\0\0\0IDAT....');
    chunk.writeUInt32BE(crc32('IDAT'), 8);
    await expectSceneFaults(
      floorOf(spliced(png(1, 1), -12, chunk, LIMITS.pngChunks)),
      fault('unsupported-image', 500000, 'chunks'),
    );
  });
});
