// Draws viewer.png beside this file. In a built checkout, with chromium on PATH: npx tsx docs/images/viewer.ts

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import sharp from 'sharp';
import { launchChromium } from '../../test/outside/browser.ts';

const server = spawn(process.execPath, ['../bin/gridcast.cjs', 'view', 'crypt.yaml', '--no-open'], {
  cwd: 'scenes',
  env: {},
});
const [address] = await once(server.stdout, 'data');
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 740 }, colorScheme: 'dark' });
await page.goto(`${String(address).trim()}#pose=6.5,10.6,97,0.75`);
await page.waitForSelector('#picture[aria-busy=false]');
await page.click('#picture', { position: { x: 880, y: 200 } });
await page.waitForTimeout(500);
await sharp(await page.screenshot())
  .png({ palette: true })
  .toFile('docs/images/viewer.png');
await browser.close();
server.kill();
