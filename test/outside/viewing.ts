// A small level, and a page of the viewer in Chromium, which runs for as long as the test file that imports this.

import { execSync } from 'node:child_process';
import { hash } from 'node:crypto';
import type { Browser } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { BIN, foreignPng, until } from '../cli/sandbox.ts';
import { launchChromium } from './browser.ts';

export const LEVEL = `map: |
  ########
  #.a.D..#
  #..##..#
  ########
tiles:
  "#": { wall: wall.png }
  "a": { wall: stone, height: 0.2 }
  "D": { panel: { texture: door, along: y } }
floor: flagstones
sprites:
  - { texture: barrel, x: 6.5, y: 2.5 }
player: { x: 1.5, y: 1.5 }
camera: { width: 96, height: 60 }
path: { keys: [{ time: 0 }, { time: 2, y: 2.5, angle: 40 }] }
shots:
  back: { player: { x: 6.5, angle: 180 }, camera: { width: 80, fov: 90 }, time: 1 }
`;
export const FILES = { 'level.yaml': LEVEL, 'wall.png': foreignPng() };

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

/** The console may have only the errors that `expectedErrors` matches. */
export async function visit(address, { expectedErrors = /^$/, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 640 }, ...options });
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const [errors, requests] = [[], []];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => requests.push(request.url()));
  onTestFinished(async () => {
    const seen = errors.filter((error) => !expectedErrors.test(error));
    await page.close();
    expect(seen).toEqual([]);
  });
  const rest = () => page.waitForSelector('#picture[aria-busy=false]');
  const setting = (name) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get(name);
  const view = {
    page,
    requests,
    rest,
    setting,
    pose: () => setting('pose').split(',').map(Number),
    async go(hash) {
      await page.evaluate(
        (to) =>
          new Promise((done) => {
            addEventListener('hashchange', done, { once: true });
            location.hash = to;
          }),
        hash,
      );
    },
    async pixels() {
      await rest();
      const [width, height, text] = await page.$eval('#picture', (canvas) => [
        canvas.width,
        canvas.height,
        canvas.toDataURL(),
      ]);
      return digest({ width, height, data: PNG.sync.read(Buffer.from(text.split(',')[1], 'base64')).data });
    },
    async copy(kind) {
      await page.click(`.copy[value=${kind}]`);
      await page.waitForSelector(`#notice:has-text("Copied the ${kind}")`);
      return page.evaluate(() => navigator.clipboard.readText());
    },
    /** Holds a key until the map's caption shows such a place. */
    async hold(key, place) {
      await page.keyboard.down(key);
      await until(async () => expect(await page.textContent('#pose')).toMatch(place));
      await page.keyboard.up(key);
      await rest();
    },
    /** Clicks a place on the map of `LEVEL`. */
    async clickMap(x, y) {
      const { width, height } = await page.locator('#map[width]').boundingBox();
      await page.click('#map', { position: { x: (width * x) / 8, y: (height * y) / 4 } });
    },
    async probe() {
      await page.click('#picture');
      return page.innerText('#probe');
    },
  };
  await page.goto(address);
  await rest();
  return view;
}

export const digest = ({ width, height, data }) => `${width}×${height} ${hash('sha1', data)}`;

/** Through a real shell. */
export function rendered(box, command) {
  const line = command.replace(/^(npx )?gridcast/, `'${process.execPath}' '${BIN}'`);
  return digest(PNG.sync.read(execSync(`${line} -o -`, { cwd: box.path('.') })));
}
