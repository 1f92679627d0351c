// Draws patterns.png beside this file. In a checkout: npx tsx docs/images/patterns.ts

import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { drawPattern, PATTERN_NAMES, type PatternSpec } from '../../src/scene/patterns/patterns.ts';
import { SKIES } from '../../src/scene/patterns/skies.ts';
import { builtInWall } from '../../src/scene/patterns/walls.ts';

const COLUMNS = 9;
const SWATCH = 128;
const GAP = 12;
const CAPTION = 20;
const WIDTH = GAP + COLUMNS * (SWATCH + GAP);

type Swatch = readonly [caption: string, spec: PatternSpec];
const patterns = PATTERN_NAMES.map((pattern): Swatch => [pattern, { pattern }]);
/** Each group starts a row of its own. */
const groups = [
  patterns.filter(([name]) => !(name in SKIES)),
  patterns.filter(([name]) => name in SKIES),
  [...'123456789'].map((symbol): Swatch => [`wall ${symbol}`, builtInWall(symbol)]),
];

/** One tile of the pattern, or four where neighbouring tiles differ. */
function enlarge(spec: PatternSpec, room: number): Promise<Buffer> {
  const { bitmap, oddBitmap } = drawPattern(spec);
  const data = oddBitmap
    ? Buffer.concat([bitmap.data, oddBitmap.data, oddBitmap.data, bitmap.data])
    : bitmap.data;
  const { width, height } = oddBitmap ? { width: 2, height: 2 } : bitmap;
  return sharp(data, { raw: { width, height, channels: 4 } })
    .resize(room, SWATCH, { kernel: 'nearest', fit: 'contain', background: '#0000' })
    .png()
    .toBuffer();
}

const layers = [];
let [left, top] = [WIDTH, -SWATCH - CAPTION];
for (const group of groups) {
  for (const [index, [caption, spec]] of group.entries()) {
    const room = caption in SKIES ? 8 * SWATCH : SWATCH;
    if (index === 0 || left + room > WIDTH) [left, top] = [GAP, top + SWATCH + CAPTION + GAP];
    const label = `<svg width="${SWATCH}" height="${CAPTION}"><text y="15" font-family="monospace" font-size="14" fill="#ddd">${caption}</text></svg>`;
    layers.push(
      { input: await enlarge(spec, room), left, top },
      { input: Buffer.from(label), left, top: top + SWATCH },
    );
    left += room + GAP;
  }
}

const height = top + SWATCH + CAPTION + GAP;
await sharp({ create: { width: WIDTH, height, channels: 3, background: '#24242c' } })
  .composite(layers)
  .png({ compressionLevel: 9 })
  .toFile(fileURLToPath(new URL('patterns.png', import.meta.url)));
