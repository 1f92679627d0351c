// Makes the images in guide/ by following the guide. In a built checkout, with chromium on PATH: npx tsx docs/images/guide.ts

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { DOCS, followGuide } from '../../test/guide/follow.ts';
import { launchChromium } from '../../test/outside/browser.ts';

async function screenshot(file: string): Promise<Buffer> {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1200, height: 600 }, colorScheme: 'dark' });
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector('#stage[aria-busy=false]');
  return page.screenshot().finally(() => browser.close());
}

const folder = mkdtempSync(join(tmpdir(), 'gridcast-'));
for (const { command, result, image, written } of followGuide(folder)) {
  if (result) console.log(`$ ${command}\n${result.output}`);
  if (!image || !written) continue;
  const file = join(folder, written);
  // Lossless WebP keeps the rendered pixels in about half the bytes of the PNG.
  const encoded = written.endsWith('.html')
    ? sharp(await screenshot(file)).webp({ quality: 85 })
    : sharp(file, { animated: true }).webp({ lossless: true, effort: 6 });
  await encoded.toFile(join(DOCS, image));
}
rmSync(folder, { recursive: true });
