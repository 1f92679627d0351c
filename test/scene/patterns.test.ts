import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import cssColors from 'color-name';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Canvas } from '../../src/scene/patterns/canvas.ts';
import {
  drawPattern,
  PATTERN_NAMES,
  patternBytes,
  patternColorCount,
} from '../../src/scene/patterns/patterns.ts';
import { PLAIN_SHADE, ramp } from '../../src/scene/patterns/ramp.ts';
import { builtInWall } from '../../src/scene/patterns/walls.ts';
import { sweep } from '../sweep.ts';

const SKIES = ['day', 'dusk', 'night'];
const PANELS = ['arch', 'battlement', 'grate', 'fence', 'window'];
const SPRITES = {
  flame: [32, 32],
  sconce: [16, 32],
  brazier: [32, 32],
  barrel: [32, 32],
  urn: [32, 32],
  column: [32, 128],
  tree: [128, 128],
  cypress: [32, 128],
  bush: [64, 32],
};
const VAPOURS = ['blaze', 'halo', 'smoke'];
const SEEDED = PATTERN_NAMES.filter((name) => !['checker', ...SKIES, ...VAPOURS].includes(name));
const RUNS = { seed: 1, numRuns: sweep(3, 20) };
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const texelsOf = (spec) => new Uint32Array(drawPattern(spec).bitmap.data.buffer);
const difference = (a, b) => a.reduce((sum, value, index) => sum + Math.abs(value - b[index]), 0);

function hash(spec) {
  const { bitmap, oddBitmap } = drawPattern(spec);
  const bytes = Buffer.concat(oddBitmap ? [bitmap.data, oddBitmap.data] : [bitmap.data]);
  return createHash('sha256').update(bytes).digest('hex').slice(0, 12);
}

// Users keep golden images of these pixels. A new look needs a new name.
describe('pixels stay the same from release to release', () => {
  test('patterns, by default and with a seed and a colour', () => {
    const both = (pattern) => `${hash({ pattern })} ${hash({ pattern, seed: 7, colors: [[40, 90, 200]] })}`;
    expect(Object.fromEntries(PATTERN_NAMES.map((name) => [name, both(name)]))).toMatchInlineSnapshot(`
      {
        "arch": "dba3bd97053b 8441374bf145",
        "banner": "9fa9f04a38bd f9585a0cb9fc",
        "barrel": "6e9d0170d220 c9f6309bcc16",
        "bars": "abca4374447e 01d554d16bd7",
        "battlement": "91aa4343f702 1117b4109d18",
        "blaze": "4ee51faae30e 36617aba0716",
        "brazier": "d75429f20393 0f7b4e8da819",
        "bricks": "f3dfd8524073 51132f3ac2db",
        "bush": "7025061cd595 5b99daa3bd03",
        "checker": "73c6692ea7cf c0f9bcc29cf8",
        "cobbles": "4d319ed0ff68 47b24c65895c",
        "column": "e9f40b104896 529c2c9a84bd",
        "cypress": "ba2149689df9 260ceb4b1fbe",
        "day": "470c728144c8 9679b6d8a7a8",
        "dirt": "ec16d5bc7974 b4af2ed5bc98",
        "door": "f45abb32d87a ab9564169a12",
        "dusk": "e1d7b862ed05 f7cfbae6c73b",
        "fence": "545bd1fdc7bd ca59da5e62b4",
        "flagstones": "d39551d806b8 fc403ff6c8ca",
        "flame": "f3ae636f4d4d 4dbfa07a8436",
        "gate": "d3dc01a795c2 66535ce1ac09",
        "grass": "ec8f26f91e3b f2197b2b469a",
        "grate": "fea240be2544 4b8a8a0e3342",
        "halo": "8e30dcd0d721 4ca1f0822b65",
        "lava": "43deddb80ecb 314882e25b14",
        "marble": "37101b409812 c105441a1ec8",
        "metal": "13885cd16cf0 e78d9d52e038",
        "mossy": "5b5eafd6c3f0 27f9f55fc47a",
        "night": "49a8f3fe331b 14f6cf424f07",
        "planks": "0bb14fa8af12 17cbda5f68be",
        "rubble": "92afce2d747e 05334c50d932",
        "sconce": "f8a2eb601ba0 7eae860eecad",
        "smoke": "994145b1020c 2f02a4385277",
        "stone": "b5904c8e93c6 8a830c7a571e",
        "timber": "7fb56d2e7797 b0c92b8a6dc3",
        "torch": "7c9b99749ece cba1d14b0bce",
        "tree": "8ccc13f575ee 333e97863b72",
        "urn": "0857dd6bef7c 22552057daee",
        "water": "5e3366d3bb21 89136041cfea",
        "window": "26d80e7af42c 8c95c89fefa9",
      }
    `);
  });

  test('built-in walls', () => {
    expect([...'#123456789'].map((symbol) => hash(builtInWall(symbol)))).toMatchInlineSnapshot(`
      [
        "b5904c8e93c6",
        "f3dfd8524073",
        "2115431ac609",
        "0bb14fa8af12",
        "5b5eafd6c3f0",
        "13885cd16cf0",
        "92afce2d747e",
        "7fb56d2e7797",
        "37101b409812",
        "380232271b19",
      ]
    `);
  });
});

describe.each(SEEDED)('%s', (pattern) => {
  test('has its size and opacity, and pixels that its seed decides', () => {
    const [width, height] = SPRITES[pattern] ?? [64, 64];
    const alphas = pattern in SPRITES || PANELS.includes(pattern) ? [0, 255] : [255];
    fc.assert(
      fc.property(fc.integer(), (seed) => {
        const { bitmap, oddBitmap } = drawPattern({ pattern, seed });
        expect([bitmap.width, bitmap.height, bitmap.data.length, oddBitmap]).toEqual([
          width,
          height,
          width * height * 4,
          undefined,
        ]);
        expect(new Set(bitmap.data.filter((_, index) => index % 4 === 3))).toEqual(new Set(alphas));
        const first = hash({ pattern, seed });
        expect(hash({ pattern, seed: seed ^ 1 })).not.toBe(first);
        expect(hash({ pattern, seed })).toBe(first);
      }),
      RUNS,
    );
  });

  test('shows every colour that it is given, and no other', () => {
    const count = patternColorCount(pattern);
    const colors = upTo(count).map((index) => [40 + 30 * index, 200 - 25 * index, 90]);
    const ramps = colors.map((color) => new Set(new Uint32Array(ramp(color).buffer)));
    for (const seed of upTo(sweep(4, 20))) {
      const texels = [...new Set(texelsOf({ pattern, seed, colors }))].filter((texel) => texel !== 0);
      const used = new Set(texels.map((texel) => ramps.findIndex((shades) => shades.has(texel))));
      expect([...used].sort()).toEqual(upTo(count));
    }
  });
});

// The others have a joint or a threshold along the edge, where a step is meant.
test.each([
  'bricks',
  'stone',
  'mossy',
  'rubble',
  'planks',
  'timber',
  'cobbles',
  'dirt',
  'grass',
  'water',
  'lava',
])('%s changes about as much across its edges as inside', (pattern) => {
  const pictures = upTo(12).map((seed) => drawPattern({ pattern, seed }).bitmap.data);
  for (const [across, along] of [
    [4, 256],
    [256, 4],
  ]) {
    const line = (n) =>
      pictures.flatMap((data) => upTo(64).map((k) => data[(n % 64) * across + k * along + 1]));
    const steps = upTo(64).map((n) => difference(line(n), line(n + 1)));
    expect(steps[63]).toBeLessThan(1.15 * Math.max(...steps.slice(0, 63)));
  }
});

test.each(Object.keys(SPRITES))('%s stands on its bottom row, and nothing wraps round', (pattern) => {
  const [width, height] = SPRITES[pattern];
  for (const seed of upTo(sweep(4, 20))) {
    const texels = texelsOf({ pattern, seed });
    expect(texels[(height - 1) * width + width / 2]).not.toBe(0);
    if (!['tree', 'cypress', 'bush', 'flame'].includes(pattern)) continue;
    const sides = upTo(height).flatMap((y) => [texels[y * width], texels[(y + 1) * width - 1]]);
    expect(sides.filter(Boolean)).toEqual([]);
    if (pattern !== 'flame') expect(texels.subarray(0, width).filter(Boolean)).toHaveLength(0);
  }
});

test.each(VAPOURS)('%s fades out before its edges, through many alphas', (pattern) => {
  for (const seed of upTo(8)) {
    const alphas = [...texelsOf({ pattern, seed })].map((texel) => texel >>> 24);
    const rim = alphas.filter((_, at) => [at % 64, at >> 6].some((place) => place === 0 || place === 63));
    expect(Math.max(...rim)).toBeLessThan(16);
    expect(new Set(alphas).size).toBeGreaterThan(60);
  }
});

describe.each(SKIES)('%s', (pattern) => {
  test('is opaque, with a plain top row and no seam', () => {
    const { width, height, data } = drawPattern({ pattern, seed: 3 }).bitmap;
    expect([width, height]).toEqual([2048, 256]);
    expect(data.every((byte, index) => index % 4 < 3 || byte === 255)).toBe(true);
    expect(new Set(new Uint32Array(data.buffer, 0, width)).size).toBe(1);
    const line = (x) => upTo(height).map((y) => data[(y * width + (x % width)) * 4]);
    const steps = upTo(width).map((x) => difference(line(x), line(x + 1)));
    expect(steps[width - 1]).toBeLessThanOrEqual(steps.toSorted((a, b) => a - b)[width - 100]);
  });

  test('changes with its seed and with each colour', () => {
    const grey = upTo(5).map(() => [90, 90, 90]);
    const specs = [
      {},
      { seed: 1 },
      { colors: grey },
      ...upTo(5).map((index) => ({ colors: grey.with(index, [200, 0, 0]) })),
    ];
    expect(new Set(specs.map((spec) => hash({ pattern, ...spec }))).size).toBe(specs.length);
  });
});

test('what is drawn over an edge of the canvas comes back at the other side', () => {
  const place = fc.integer({ min: -70, max: 130 });
  const side = fc.integer({ min: 1, max: 64 });
  fc.assert(
    fc.property(place, place, side, side, (x, y, width, height) => {
      const canvas = new Canvas(0);
      canvas.fill(x, y, width, height, 1, 5);
      canvas.shade(x, y, width, height, 2);
      const inside = upTo(4096).map((at) =>
        Number((at - x + 192) % 64 < width && ((at >> 6) - y + 192) % 64 < height),
      );
      expect([...canvas.materials]).toEqual(inside);
      expect([...canvas.tones]).toEqual(inside.map((covered) => covered * 7));
    }),
    RUNS,
  );
});

test.each(['door', 'bars', 'banner', 'torch', 'arch'])(
  '%s meets stone of the same seed without a seam',
  (pattern) => {
    const edges = (spec) => texelsOf(spec).filter((_, at) => (at + 4) % 64 < 8);
    for (const seed of upTo(5)) expect(edges({ pattern, seed })).toEqual(edges({ pattern: 'stone', seed }));
  },
);

test('a ramp runs from dark to light through the colour itself', () => {
  fc.assert(
    fc.property(fc.tuple(fc.nat(255), fc.nat(255), fc.nat(255)), (color) => {
      const bytes = new Uint8Array(ramp(color).buffer);
      expect([...bytes.subarray(PLAIN_SHADE * 4, PLAIN_SHADE * 4 + 4)]).toEqual([...color, 255]);
      expect(bytes.every((byte, index) => index < 4 || byte >= bytes[index - 4])).toBe(true);
    }),
    RUNS,
  );
});

test('colours that are left out keep their defaults', () => {
  const { bitmap, oddBitmap } = drawPattern({ pattern: 'checker', colors: [[1, 2, 3]] });
  expect(bitmap).toEqual({ width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 255) });
  expect(oddBitmap).toEqual(drawPattern({ pattern: 'checker' }).oddBitmap);

  const red = texelsOf({ pattern: 'bricks' });
  const mortar = texelsOf({ pattern: 'bricks', colors: [[0, 0, 255]] }).filter(
    (texel, at) => texel === red[at],
  );
  // There are 32 bricks of 15 × 7, and each corner may lack a texel.
  expect(mortar.length).toBeGreaterThanOrEqual(4096 - 32 * 15 * 7);
  expect(mortar.length).toBeLessThanOrEqual(4096 - 32 * (15 * 7 - 4));
});

test('walls 1 to 9 differ in their mean colour, and higher numbers repeat them', () => {
  const means = upTo(9).map((index) => {
    const { data } = drawPattern(builtInWall(String(index + 1))).bitmap;
    return upTo(3).map((channel) => upTo(4096).reduce((sum, at) => sum + data[at * 4 + channel], 0) / 4096);
  });
  for (const a of upTo(9))
    for (const b of upTo(a)) expect(difference(means[a], means[b])).toBeGreaterThan(20);
  expect(['10', '18', '901'].map(builtInWall)).toEqual(['1', '9', '1'].map(builtInWall));
});

test.each(PATTERN_NAMES)('the bytes of %s are known before it is drawn', (pattern) => {
  const { bitmap, oddBitmap } = drawPattern({ pattern });
  expect(patternBytes(pattern)).toBe(bitmap.data.length + (oddBitmap?.data.length ?? 0));
});

test('no name is also a colour', () => {
  expect(PATTERN_NAMES.filter((name) => name in cssColors)).toEqual([]);
});

test('the manual lists each pattern with its colours', () => {
  const manual = readFileSync(new URL('../../docs/textures.md', import.meta.url), 'utf8');
  const rows = [...manual.slice(manual.indexOf('| pattern |')).matchAll(/^\| `(\w+)` .*\| (.*) \|$/gm)];
  expect(rows.map(([, name, colors]) => [name, colors.split(',').length])).toEqual(
    PATTERN_NAMES.map((name) => [name, patternColorCount(name)]),
  );
});
