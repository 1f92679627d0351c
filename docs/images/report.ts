// Draws report.png beside this file. In a built checkout, with chromium on PATH: npx tsx docs/images/report.ts

import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { launchChromium } from '../../test/outside/browser.ts';

const folder = mkdtempSync(join(tmpdir(), 'gridcast-'));
mkdirSync(join(folder, 'scenes'));

/** Tests the dungeon, with `door` as its doors' texture and a shot at each angle. */
function testDungeon(door: string, angles: Record<string, number>, ...flags: string[]): void {
  const scene = readFileSync('scenes/dungeon.yaml', 'utf8').replace('wall: door', `wall: ${door}`);
  const shots = Object.entries(angles).map(([name, angle]) => `  ${name}: { player: { angle: ${angle} } }\n`);
  writeFileSync(join(folder, 'scenes/dungeon.yaml'), `${scene}shots:\n${shots.join('')}`);
  spawnSync(process.execPath, [resolve('bin/gridcast.cjs'), 'test', ...flags], {
    cwd: folder,
    stdio: 'inherit',
  });
}

const kept = { entrance: 75.5, gate: 100, hall: 10, west: 180 };
testDungeon('door', kept, '--update');
testDungeon('bars', { ...kept, corner: 220 }, '--report', 'report.html');

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1200, height: 640 }, colorScheme: 'dark' });
await page.goto(pathToFileURL(join(folder, 'report.html')).href);
await page.waitForSelector('#stage[aria-busy=false]');
await sharp(await page.screenshot())
  .png({ palette: true })
  .toFile('docs/images/report.png');
await browser.close();
rmSync(folder, { recursive: true });
