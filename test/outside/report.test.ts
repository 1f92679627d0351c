import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { writeReports } from '../../src/compare/reports/reports.ts';
import { AWKWARD_NAMES, DIFFERENCE, EVERY_STATUS, runNaming, runOf } from '../compare/runs.ts';
import { scratchFolder } from '../files/scratch.ts';
import { launchChromium } from './browser.ts';

const [RED, GREEN, BLUE, BLACK] = ['ff0000', '00ff00', '0000ff', '000000'];
const PATIENCE = { timeout: 20_000 };

const browser = await launchChromium();
afterAll(() => browser.close());

function picture(colorAt, width = 320, height = 200) {
  const png = new PNG({ width, height });
  for (let at = 0; at < width * height; at++) {
    png.data.write(`${colorAt(at % width, Math.floor(at / width))}ff`, at * 4, 'hex');
  }
  const file = join(scratchFolder(), 'picture.png');
  writeFileSync(file, PNG.sync.write(png));
  return file;
}

function changed(diff = picture(() => BLUE)) {
  const pictures = { expected: picture(() => RED), actual: picture(() => GREEN), diff };
  return { name: 'vault', status: 'changed', difference: DIFFERENCE, pictures };
}

/** Opens the report from disk. The test fails if the page logs an error or asks for anything else. */
async function open(run, options = {}) {
  const report = join(scratchFolder(), 'report.html');
  writeReports(run, { report });
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(report).href;
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url) || trouble.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(url);
  return page;
}

async function press(page, ...keys) {
  for (const key of ['Shift', ...keys]) {
    await page.keyboard.press(key);
    await page.waitForSelector('#stage[aria-busy=false]');
  }
}

/** The colours on the screen, across the element and a little below its top. */
async function row(page, selector) {
  const { width, data } = PNG.sync.read(await page.locator(selector).screenshot());
  return Array.from({ length: width }, (_, x) => (100 * width + x) * 4).map((at) =>
    data.toString('hex', at, at + 3),
  );
}

async function picturesOnScreen(page, selector = '#stage') {
  return [...new Set(await row(page, selector))].filter((color) => [RED, GREEN, BLUE].includes(color));
}

function heading(page) {
  return page.getByRole('heading', { level: 2 }).textContent();
}

test('it opens on the summary and the most urgent failure, and keys step through the rest', async () => {
  const page = await open(runOf(EVERY_STATUS));
  expect(await page.title()).toContain('6 goldens: 1 error, 1 changed');
  const seen = [await heading(page)];
  for (const key of ['k', 'j', 'ArrowRight', 'ArrowDown', 'j', 'j', 'ArrowLeft']) {
    await press(page, key);
    seen.push(await heading(page));
  }
  expect(seen).toEqual(['ruin', 'ruin', 'vault', 'porch', 'attic', 'cellar', 'cellar', 'attic']);
  await page.reload();
  expect(await heading(page)).toBe('attic');
});

test('the views show the right pictures', async () => {
  const page = await open(runOf([changed()]));
  await press(page);
  expect(await picturesOnScreen(page)).toEqual([RED, GREEN]);
  expect(await picturesOnScreen(page, '#diff')).toEqual([BLUE]);
  await press(page, '4');
  expect(await picturesOnScreen(page)).toEqual([BLUE]);

  await press(page, '3');
  for (const color of [RED, GREEN, RED]) {
    await expect.poll(() => picturesOnScreen(page), PATIENCE).toEqual([color]);
  }
  await press(page, 'f');
  const [held] = await picturesOnScreen(page);
  await press(page, 'f');
  expect(await picturesOnScreen(page)).toEqual([held === RED ? GREEN : RED]);
});

test('the slider follows the pointer and the keys', async () => {
  const page = await open(runOf([changed()]));
  await press(page, '2');
  const before = await row(page, '#stage');
  const { x, y, width, height } = await page.getByRole('slider').boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 100, y + height / 2);
  await page.mouse.up();
  const moved = (await row(page, '#stage')).indexOf(GREEN) - before.indexOf(GREEN);
  expect(Math.abs(moved - 100)).toBeLessThan(5);
  await page.getByRole('slider').press('Home');
  expect(await picturesOnScreen(page)).toEqual([GREEN]);
});

test.each([1, 1.5])(
  'zoomed pixels are equal and crisp at a screen scale of %d',
  async (deviceScaleFactor) => {
    const stripes = picture((x) => (x % 2 ? BLUE : BLACK));
    const page = await open(runOf([changed(stripes)]), { deviceScaleFactor });
    await press(page, '4', '+', '+');
    const scale = Number.parseInt(await page.locator('#scale').textContent(), 10) / 100;
    expect(scale).toBeGreaterThanOrEqual(8);
    const colors = (await row(page, '#diff .viewport')).slice(400, 800);
    expect(new Set(colors)).toEqual(new Set([BLUE, BLACK]));
    const lengths = colors.map((color) => (color === BLUE ? 'b' : ' ')).join('');
    expect(new Set(lengths.match(/(?<= )b+(?= )/g))).toEqual(new Set(['b'.repeat(scale)]));
  },
);

test('zooming to the change centres it, and dragging one picture moves all three', async () => {
  const difference = { ...DIFFERENCE, bounds: { x: 200, y: 120, width: 2, height: 2 } };
  const page = await open(runOf([{ ...changed(), difference }]));
  const centres = () =>
    page.$$eval('.viewport', (all) =>
      all.map((each) => Math.round((each.scrollLeft + each.clientWidth / 2) / 64)),
    );
  await press(page, 'z');
  expect(await centres()).toEqual([201, 201, 201]);
  const { x, y } = await page.locator('#actual').boundingBox();
  await page.mouse.move(x + 200, y + 100);
  await page.mouse.down();
  await page.mouse.move(x + 72, y + 100);
  await expect.poll(centres, PATIENCE).toEqual([203, 203, 203]);
});

test('a failure shows only the pictures that it has, and says when one is damaged', async () => {
  const lone = { name: 'attic', status: 'added', pictures: { actual: picture(() => BLUE) } };
  const damaged = { name: 'cellar', status: 'removed', pictures: { expected: 'package.json' } };
  const page = await open(runOf([changed(), lone, damaged]));
  await press(page, '2', 'j');
  expect(await picturesOnScreen(page)).toEqual([BLUE]);
  await press(page, 'j');
  expect(await page.locator('#notice').textContent()).toContain('damaged');
  await press(page, 'k', 'k');
  expect(await page.getByRole('button', { pressed: true }).textContent()).toContain('Slider');
});

test('500 failures and 20,000 passes can be filtered, and only one failure has images', async () => {
  const failure = changed();
  const many = (length, outcome) => Array.from({ length }, (_, n) => ({ ...outcome, name: `frame-${n}` }));
  const page = await open(runOf([...many(20_000, { status: 'same' }), ...many(500, failure)]));
  await press(page, '/');
  await page.keyboard.type('FRAME-49');
  await press(page, 'Enter', ...Array(10).fill('j'));
  expect(await heading(page)).toBe('frame-499');
  expect(await page.locator('#position').textContent()).toBe('11 of 11');
  expect(await picturesOnScreen(page)).toEqual([RED, GREEN]);
  expect(await page.locator('img').count()).toBe(3);
  await page.getByText('20,000 same').last().click();
  expect(await page.locator('#passes pre').innerText()).toContain('frame-19999');
});

test('a run that passed says so, and the words can be read without scripts', async () => {
  expect(await heading(await open(runOf([EVERY_STATUS[0]])))).toBe('Nothing changed');
  const page = await open(runOf(EVERY_STATUS), { javaScriptEnabled: false });
  expect(await page.getByRole('article').count()).toBe(5);
});

test('the page refuses a script that is not its own', async () => {
  const report = join(scratchFolder(), 'report.html');
  writeReports(runOf(EVERY_STATUS), { report });
  writeFileSync(report, `<script>document.title = 'ran'</script>`, { flag: 'a' });
  const page = await browser.newPage({ offline: true });
  await page.goto(pathToFileURL(report).href);
  expect(await page.title()).toContain('6 goldens');
  await page.close();
});

test.each(AWKWARD_NAMES)('%j stays text in the page and in JUnit XML', async (name, shown) => {
  const page = await open(runNaming(name));
  expect(await page.locator('header code, #failures span, h2').allTextContents()).toEqual(
    Array(7).fill(shown),
  );
  expect(await page.locator('.changed pre').textContent()).toBe(`${shown}: 1 px`);
  expect(await page.locator('#passes pre').textContent()).toBe(`${shown}\n`);

  const junit = join(scratchFolder(), 'junit.xml');
  writeReports(runNaming(name), { junit });
  const parsed = await page.evaluate(
    (text) => {
      const xml = new DOMParser().parseFromString(text, 'application/xml');
      const names = Array.from(xml.querySelectorAll('testcase'), (each) => each.getAttribute('name'));
      return [...names, xml.querySelector('failure').textContent.split('\n')[1]];
    },
    readFileSync(junit, 'utf8'),
  );
  expect(parsed).toEqual([shown, shown, shown, `${shown}: 1 px`]);
});
