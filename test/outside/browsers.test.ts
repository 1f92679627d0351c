// The main jobs of the viewer and the report, in each browser engine. The other tests of the pages use only Chromium.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { Key, Origin, type WebDriver } from 'selenium-webdriver';
import { globSync } from 'tinyglobby';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { foreignPng, ROOM, ROOT, sandbox, until } from '../cli/sandbox.ts';
import { serve } from '../tools/view/serving.ts';
import { digest, FILES, LEVEL, rendered } from './viewing.ts';
import { BROWSERS, startBrowser } from './webdriver.ts';

let driver: WebDriver;
let home: string;

const find = (css) => driver.findElement({ css });
const click = (css) => find(css).click();
const press = (...keys) =>
  driver
    .actions()
    .sendKeys(...keys)
    .perform();
const property = (css, name) =>
  driver.executeScript('return document.querySelector(arguments[0])?.[arguments[1]]', css, name);
const says = (css, text) => until(async () => expect(await property(css, 'innerText')).toMatch(text));
const rest = () => until(() => find('#picture[aria-busy=false], #stage[aria-busy=false]'));

async function visit(address) {
  await driver.get(address);
  await watch();
}

/** Waits for the page's first picture, and collects its errors from then on. */
async function watch() {
  await rest();
  await driver.executeScript(() => {
    window.trouble = [];
    for (const type of ['error', 'unhandledrejection', 'securitypolicyviolation'])
      addEventListener(type, (event) =>
        window.trouble.push(`${type}: ${event.message ?? event.reason ?? event.violatedDirective}`),
      );
  });
}

async function reload() {
  await expectNoTrouble();
  await driver.navigate().refresh();
  await watch();
}

async function expectNoTrouble() {
  expect(await driver.executeScript('return window.trouble')).toEqual([]);
}

function drag(css, x, from = {}) {
  const start = driver.actions().move({ origin: find(css), ...from });
  return start
    .press()
    .move({ origin: Origin.POINTER, x: x / 2 })
    .move({ origin: Origin.POINTER, x: x / 2 })
    .release()
    .perform();
}

const decoded = (base64) => PNG.sync.read(Buffer.from(base64, 'base64'));

async function canvas() {
  await rest();
  const url = await driver.executeScript("return document.querySelector('#picture').toDataURL()");
  return digest(decoded(url.split(',')[1]));
}

/** What the screen shows of one of the report's images: the colour in the middle of each of its pixels. */
async function onScreen(css) {
  await rest();
  const [{ x, y, width: shownWidth }, width, height] = await driver.executeScript((selector) => {
    const image = document.querySelector(selector);
    return [image.getBoundingClientRect().toJSON(), image.naturalWidth, image.naturalHeight];
  }, css);
  const [screen, image] = [decoded(await driver.takeScreenshot()), new PNG({ width, height })];
  const middle = (start, index) => Math.floor(start + ((index + 0.5) * shownWidth) / width);
  for (let at = 0; at < width * height; at++) {
    const [i, j] = [at % width, Math.floor(at / width)];
    PNG.bitblt(screen, image, middle(x, i), middle(y, j), 1, 1, i, j);
  }
  return image;
}

/** The viewer's canvas holds the pixels of the command that it copies, which this returns. */
async function expectCommandsPixels(box) {
  await click('.copy[value=command]');
  await says('#notice', 'Copied the command');
  const command = await property('#snippet', 'textContent');
  expect(await canvas()).toBe(rendered(box, command));
  return command;
}

describe.each(Object.keys(BROWSERS))('in %s', (name) => {
  beforeAll(async () => {
    ({ driver, home } = await startBrowser(name));
    return () => driver.quit();
  });
  afterEach(expectNoTrouble);

  test('the served viewer finds a camera, saves its PNG, and keeps it through a reload', async () => {
    const box = sandbox(FILES);
    await visit((await serve(box, 'level.yaml', '--samples', '2', '--scale', '2')).address);
    expect(await canvas()).toBe(rendered(box, 'gridcast render level.yaml --samples 2 --scale 2'));

    await driver.actions().keyDown('w').perform();
    await says('#pose', /^6\.8,/);
    await driver.actions().keyUp('w').perform();
    const { width, height } = await find('#map').getRect();
    const spot = { origin: find('#map'), x: Math.round(-width * 0.17), y: Math.round(-height / 8) };
    await driver.actions().move(spot).click().perform();
    await says('#pose', /^2\.\d+, 1\.\d+, 0°/);
    await drag('#picture', 60);
    await click('#lenses [value=panorama]');
    await click('#filters [value=smooth]');
    expect(await expectCommandsPixels(box)).toMatch(
      /--pose 2\.\d+,1\.\d+,-?[1-9].*--lens panorama.*--filter smooth/,
    );

    const pixels = await canvas();
    await click('#save');
    await until(() => {
      const [file] = globSync('**/level-view.png', { cwd: home, absolute: true });
      expect(digest(PNG.sync.read(readFileSync(file)))).toBe(pixels);
    });
    await reload();
    expect(await canvas()).toBe(pixels);
  });

  test('the served viewer names the lines of a pixel, and shows each save and its faults', async () => {
    const box = sandbox(FILES);
    await visit(`${(await serve(box, 'level.yaml')).address}#pose=5.5,1.5,0`);
    await click('#picture');
    await says('#probe', /wall \(7, 1\), west face, texture wall.png.*level.yaml:3:10/s);

    box.write('level.yaml', LEVEL.replace('flagstones', 'flagstone'));
    await says('#faults', 'level.yaml:10:8');
    box.write('wall.png', foreignPng(20));
    box.write('level.yaml', LEVEL.replace('width: 96', 'width: 90'));
    const saved = rendered(box, 'gridcast render level.yaml --pose 5.5,1.5,0');
    await until(async () => expect(await canvas()).toBe(saved));
    expect(await find('#faults').isDisplayed()).toBe(false);
  });

  test('the exported viewer shows a shot, plays the path, and records one', async () => {
    const box = sandbox({ 'crypt.yaml': readFileSync(join(ROOT, 'scenes/crypt.yaml')) });
    box.run('view crypt.yaml -o crypt.html --size 160x90 --shot aisle');
    await visit(pathToFileURL(box.path('crypt.html')).href);
    expect(await canvas()).toBe(rendered(box, 'gridcast render crypt.yaml --size 160x90 --shot aisle'));

    await press('k');
    await click('#follow [value=path]');
    await click('#play');
    await until(async () => expect(Number(await property('#time', 'value'))).toBeGreaterThan(0.3));
    await click('#play');
    expect(await expectCommandsPixels(box)).toContain('--time');
    await press('k');
    await click('.copy[value=path]');
    await says('#snippet', /keys:(\s+- \{ time: .*){2}$/);
  });

  test("the report shows the command's pixels in each view, and zooms to the difference", async () => {
    const sprites = [{ texture: 'urn', x: 5.5, y: 1.5 }];
    const box = sandbox({ 'old.json': ROOM, 'new.json': { ...ROOM, sprites } });
    for (const side of ['old', 'new']) box.run(`render ${side}.json -o ${side}.png`);
    box.run('diff old.png new.png --report report.html');
    const [expected, actual] = ['old.png', 'new.png'].map((file) => digest(box.picture(file)));
    const shown = async (side) => digest(await onScreen(`#${side} img`));
    await visit(pathToFileURL(box.path('report.html')).href);
    expect([await shown('expected'), await shown('actual')]).toEqual([expected, actual]);
    await says('#cluster', '1 area');

    await press('3');
    for (const pixels of [expected, actual])
      await until(async () => expect(await shown('actual')).toBe(pixels));
    await press('2');
    const half = 2 * Math.floor((await find('#split').getRect()).width / 4) - 12;
    await drag('#split', half);
    expect(await shown('actual')).toBe(expected);
    await find('#split').sendKeys(Key.HOME);
    expect(await shown('actual')).toBe(actual);

    await press('1', 'z', '+');
    const before = await property('#expected .viewport', 'scrollLeft');
    await drag('#actual .viewport', 40);
    await until(async () => expect(await property('#expected .viewport', 'scrollLeft')).toBe(before - 40));
  });

  test('a review is stepped through, filtered, and entered by a number on its map', async () => {
    const edited = { ...ROOM, floor: 'planks', sprites: [{ texture: 'urn', x: 5.5, y: 1.5 }] };
    const box = sandbox({ 'old.json': ROOM, 'new.json': edited });
    box.run('diff old.json new.json --report report.html');
    await visit(pathToFileURL(box.path('report.html')).href);
    await click('#actual .pin a');
    await says('.current h2', '1. sprite urn');
    await says('#locator .pin', '1');
    expect(digest(await onScreen('#actual img'))).toBe(rendered(box, 'gridcast render new.json'));
    const [room, map] = await Promise.all(
      ['#locator .room', '#locator img'].map((css) => find(css).getRect()),
    );
    expect(Math.min(room.width - map.width, room.height - map.height)).toBeCloseTo(0, -0.5);

    await press('j');
    await says('.current h2', '2. floor');
    await reload();
    await says('.current h2', '2. floor');
    await press('/', 'urn', Key.ENTER);
    await says('.current h2', '1. sprite urn');
  });
});
