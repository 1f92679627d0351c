import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { sandbox } from '../cli/sandbox.ts';
import { DOCS, followGuide } from './follow.ts';

const IMAGES = readdirSync(join(DOCS, 'images/guide')).map((name) => `images/guide/${name}`);

/** The frames of an animation lie one above the other. */
function pixelsOf(file) {
  return sharp(file, { animated: true }).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
}

test("the guide's steps print what it quotes, and render the images that it shows", async () => {
  const box = sandbox({});
  const shown = [];
  for (const { command, result, expected, image, written } of followGuide(box.path('.'))) {
    if (command) {
      expect(result.output, command).toMatch(expected.output);
      expect(result.status, command).toBe(expected.status);
    } else if (written) {
      shown.push(image);
      // The report's image is a browser's screenshot.
      if (written.endsWith('.html')) continue;
      const [committed, rendered] = await Promise.all([join(DOCS, image), box.path(written)].map(pixelsOf));
      const isSame = committed.info.width === rendered.info.width && committed.data.equals(rendered.data);
      expect.soft(isSame, `${image} is out of date: run npx tsx docs/images/guide.ts`).toBe(true);
    }
  }
  expect(shown.sort()).toEqual(IMAGES.toSorted());
  expect(box.list('snapshots/scene')).toEqual(['hall.png', 'yard.png']);
}, 180_000);

test("the guide's images take less than 1.5 MB", () => {
  expect(IMAGES.reduce((sum, image) => sum + statSync(join(DOCS, image)).size, 0)).toBeLessThan(1_500_000);
});
