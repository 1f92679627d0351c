// Draws patterns.png beside this file. In a checkout: npx tsx docs/images/patterns.ts

import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { builtInWall, drawPattern, PATTERN_NAMES, type PatternSpec } from '../../src/patterns/patterns.ts';

const COLUMNS = 6;
const SWATCH = 128;
const GAP = 12;
const CAPTION = 20;

const swatches: (readonly [caption: string, spec: PatternSpec])[] = [
  ...PATTERN_NAMES.map((pattern) => [pattern, { pattern }] as const),
  ...[...'#123456789'].map((symbol) => [`wall ${symbol}`, builtInWall(symbol)] as const),
];

/** One tile of the pattern, or four where neighbouring tiles differ. */
function enlarge(spec: PatternSpec): Promise<Buffer> {
  const { bitmap, oddBitmap } = drawPattern(spec);
  const data = oddBitmap
    ? Buffer.concat([bitmap.data, oddBitmap.data, oddBitmap.data, bitmap.data])
    : bitmap.data;
  const side = oddBitmap ? 2 : bitmap.width;
  return sharp(data, { raw: { width: side, height: side, channels: 4 } })
    .resize(SWATCH, SWATCH, { kernel: 'nearest' })
    .png()
    .toBuffer();
}

const layers = [];
for (const [index, [caption, spec]] of swatches.entries()) {
  // The walls start a row of their own.
  const slot =
    index < PATTERN_NAMES.length ? index : index + ((COLUMNS - (PATTERN_NAMES.length % COLUMNS)) % COLUMNS);
  const left = GAP + (slot % COLUMNS) * (SWATCH + GAP);
  const top = GAP + Math.floor(slot / COLUMNS) * (SWATCH + CAPTION + GAP);
  const label = `<svg width="${SWATCH}" height="${CAPTION}"><text y="15" font-family="monospace" font-size="14" fill="#ddd">${caption}</text></svg>`;
  layers.push(
    { input: await enlarge(spec), left, top },
    { input: Buffer.from(label), left, top: top + SWATCH },
  );
}

const width = GAP + COLUMNS * (SWATCH + GAP);
const height = Math.max(...layers.map(({ top }) => top)) + CAPTION + GAP;
await sharp({ create: { width, height, channels: 3, background: '#16161c' } })
  .composite(layers)
  .png({ compressionLevel: 9 })
  .toFile(fileURLToPath(new URL('patterns.png', import.meta.url)));
