import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { crc32, deflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { openImage } from '../../src/formats/decode.ts';
import { sandbox } from '../cli/sandbox.ts';
import { AWKWARD_NAMES, DIFFERENCE, EVERY_STATUS, runNaming, runOf, writeReports } from '../compare/runs.ts';
import { scratchFolder } from '../io/scratch.ts';
import { launchChromium } from './browser.ts';

const [RED, GREEN, BLUE, BLACK] = ['ff0000', '00ff00', '0000ff', '000000'];
/** As in a diff image. */
const [DIFFERS, GREY] = ['e6003c', 'cccccc'];
const MARK = '1463ff';
const [DESKTOP, PHONE] = [
  { width: 1280, height: 720 },
  { width: 375, height: 667 },
];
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
function open(run, options) {
  const report = join(scratchFolder(), 'report.html');
  writeReports(run, { report });
  return openFile(report, options);
}

async function openFile(report, options = {}) {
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
  await press(page, '5');
  expect(await picturesOnScreen(page)).toEqual([GREEN]);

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
  const diff = picture((x, y) => (x >> 1 === 100 && y >> 1 === 60 ? DIFFERS : GREY));
  const page = await open(runOf([{ ...changed(diff), difference }]));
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

/** The page that `gridcast diff` writes for two image files. */
function openDiff(expected, actual, options) {
  const box = sandbox({});
  writeFileSync(box.path('expected.png'), expected);
  writeFileSync(box.path('actual.png'), actual);
  expect(box.run('diff expected.png actual.png --report report.html').status).toBe(1);
  return openFile(box.path('report.html'), options);
}

function marks(page) {
  return page.$$eval('#marks .mark', (all) =>
    all.map(({ style }) =>
      ['x', 'y', 'width', 'height'].map((name) => Number(style.getPropertyValue(`--${name}`))),
    ),
  );
}

test.each([DESKTOP, PHONE])('four scattered pixels are marked at %o, and z visits each', async (viewport) => {
  const spots = [
    [1700, 90],
    [211, 289],
    [960, 540],
    [400, 1000],
  ];
  const speckled = (x, y) => (spots.some(([i, j]) => i === x && j === y) ? '010000' : BLACK);
  const [expected, actual] = [() => BLACK, speckled].map((at) => readFileSync(picture(at, 1920, 1080)));
  const page = await openDiff(expected, actual, { viewport });
  await press(page, '4');
  const { width, data } = PNG.sync.read(await page.locator('#diff img').screenshot());
  for (const spot of spots) {
    const [x, y] = spot.map((each) => Math.round((each * width) / 1920));
    const across = Array.from({ length: 25 }, (_, n) => (y * width + x + n - 12) * 4);
    const colors = across.map((at) => (data.toString('hex', at, at + 3) === MARK ? '#' : '.'));
    expect(colors.join('')).toMatch(/^\.+#+\.{12,18}#+\.+$/);
  }

  const visited = [];
  for (const key of ['z', 'z', 'z', 'z', 'z', 'Z', 'Z']) {
    await press(page, key);
    visited.push(
      await page.$eval('#diff .viewport', (each) => [
        Math.floor((each.scrollLeft + each.clientWidth / 2) / 64),
        Math.floor((each.scrollTop + each.clientHeight / 2) / 64),
      ]),
    );
  }
  expect(visited).toEqual([0, 1, 2, 3, 0, 3, 2].map((index) => spots[index]));
  expect(await page.locator('#cluster').textContent()).toBe('3 of 4');
});

test('a wide, sparse cluster is tinted where its pixels lie, unless they can be seen', async () => {
  const sparse = (x, y) => (x < 900 && x % 10 === 0 && y % 10 === 0 ? RED : BLACK);
  const [expected, actual] = [() => BLACK, sparse].map((at) => readFileSync(picture(at, 1920, 1080)));
  const page = await openDiff(expected, actual);
  await press(page, '4');
  const tinted = () =>
    page.$$eval('.tint', (all) =>
      all
        .filter((each) => getComputedStyle(each).backgroundColor !== 'rgba(0, 0, 0, 0)')
        .map(({ style }) => Number(style.getPropertyValue('--x'))),
    );
  expect(await marks(page)).toEqual([[0, 0, 891, 1071]]);
  expect([...new Set(await tinted())].sort((a, b) => a - b)).toEqual(
    Array.from({ length: 30 }, (_, n) => n * 30),
  );
  await press(page, '+', '+');
  expect(await tinted()).toEqual([]);
});

test('pixels that lie together share a mark, however they are shaped', async () => {
  const isChanged = (x, y) =>
    (x >= 20 && x < 120 && y >= 30 && y < 90 && (x + y) % 2 === 0) ||
    (y >= 100 && x + y === 419) ||
    (x === 0 && y === 199);
  const [expected, actual] = [() => BLACK, (x, y) => (isChanged(x, y) ? RED : BLACK)];
  const page = await openDiff(readFileSync(picture(expected)), readFileSync(picture(actual)));
  await press(page);
  expect(await marks(page)).toEqual([
    [20, 30, 100, 60],
    [220, 100, 100, 100],
    [0, 199, 1, 1],
  ]);
});

test.each([DESKTOP, PHONE])(
  'stepping leaves the picture and the buttons in place at %o',
  async (viewport) => {
    const failure = changed();
    const outcomes = Array.from({ length: 40 }, (_, n) => ({
      ...failure,
      name: 'long-name/'.repeat(n % 12) + n,
      difference: { ...DIFFERENCE, changes: Array(n % 9).fill(DIFFERENCE.changes[0]) },
    }));
    outcomes.push({ name: 'attic', status: 'added', pictures: { actual: failure.pictures.actual } });
    const page = await open(runOf(outcomes), { viewport });
    const places = () =>
      page.$$eval('button, #actual img', (all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    for (const [view, step] of [
      ['1', () => page.locator('#next').click()],
      ['2', () => page.keyboard.press('j')],
    ]) {
      await page.locator('#failures a').first().click();
      await press(page, view);
      await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      const before = await places();
      for (let count = 1; count < outcomes.length; count++) {
        await step();
        await press(page);
        expect(await places()).toEqual(before);
      }
      expect(await heading(page)).toBe('attic');
      const [link, list] = await Promise.all(
        ['[aria-current=true]', '#failures'].map((selector) => page.locator(selector).boundingBox()),
      );
      expect(link.y + link.height).toBeLessThan(list.y + list.height + 1);
    }
  },
);

test('the filter looks in names, statuses and what changed, says when none match, and Escape leaves it', async () => {
  const named = (name) => ({ name, status: 'changed', difference: DIFFERENCE });
  const page = await open(runOf([...EVERY_STATUS, named('frame-25'), named('cafe\u0301')]));
  const listedFor = async (text) => {
    await page.locator('#filter').fill(text);
    return page.locator('#failures a:visible span').allTextContents();
  };
  expect(await listedFor('25')).toEqual(['frame-25']);
  expect(await listedFor('Obsolete ')).toEqual(['cellar']);
  expect(await listedFor('no map')).toEqual(['ruin']);
  expect(await listedFor('caf\u00e9')).toEqual(['cafe\u0301']);
  expect(await listedFor('moss')).toHaveLength(3);
  expect(await page.getByText('No failure matches').count()).toBe(0);
  expect(await listedFor('203')).toEqual([]);
  expect(await page.getByText('No failure matches').isVisible()).toBe(true);

  await press(page, 'Escape', 'j');
  expect(await page.locator('#filter').inputValue()).toBe('');
  expect(await page.locator('#position').textContent()).toBe('5 of 7');
  expect(await page.getByText('No failure matches').count()).toBe(0);
});

test('a row that was selected before filtering still responds', async () => {
  const page = await open(runOf(EVERY_STATUS));
  await page.getByRole('link', { name: 'porch' }).click();
  await page.locator('#filter').fill('attic');
  await page.locator('#filter').fill('');
  expect(await heading(page)).toBe('attic');
  await page.getByRole('link', { name: 'porch' }).click();
  expect(await heading(page)).toBe('porch');
});

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  return Buffer.concat([words(body.length - 4), body, words(crc32(body))]);
}

function words(...numbers) {
  return Buffer.from(numbers.map((each) => each.toString(16).padStart(8, '0')).join(''), 'hex');
}

const halves = () => readFileSync(picture((x) => (x < 160 ? '804020' : '2060a0')));
/** Puts chunks after the header and before the end. */
const withChunks = (png, early, late = []) =>
  Buffer.concat([png.subarray(0, 33), ...early, png.subarray(33, -12), ...late, png.subarray(-12)]);
const profile = async () =>
  (
    await sharp(halves())
      .withIccProfile('p3')
      .toBuffer()
      .then((png) => sharp(png).metadata())
  ).icc;

test.each(
  Object.entries({
    gAMA: () => withChunks(halves(), [chunk('gAMA', words(100_000))]),
    cHRM: () =>
      withChunks(halves(), [
        chunk('gAMA', words(45_455)),
        chunk('cHRM', words(31_270, 32_900, 70_800, 29_200, 17_000, 79_700, 13_100, 4600)),
      ]),
    sRGB: () => withChunks(halves(), [chunk('sRGB', [0])]),
    iCCP: async () => withChunks(halves(), [chunk('iCCP', [0x70, 0, 0, ...deflateSync(await profile())])]),
    cICP: () => withChunks(halves(), [chunk('cICP', [9, 16, 0, 1])]),
    eXIf: () =>
      withChunks(halves(), [
        chunk('eXIf', Buffer.from('4d4d002a00000008000101120003000000010003000000000000', 'hex')),
      ]),
    'a JPEG with a profile and an orientation': () =>
      sharp(halves()).withIccProfile('p3').withMetadata({ orientation: 3 }).jpeg().toBuffer(),
    'a PPM': async () =>
      Buffer.concat([Buffer.from('P6 320 200 255\n'), await sharp(halves()).removeAlpha().raw().toBuffer()]),
  }),
)('the page shows the pixels that were compared, given %s', async (_, make) => {
  const file = join(scratchFolder(), 'image');
  writeFileSync(file, await make());
  const { data } = await openImage(file).decode();
  const compared = [40, 280].map((x) => Buffer.from(data).toString('hex', x * 4, x * 4 + 3));

  const page = await openDiff(readFileSync(file), readFileSync(picture(() => BLACK)));
  await press(page);
  const colors = await row(page, '#expected img');
  expect([1 / 8, 7 / 8].map((share) => colors[Math.round(share * colors.length)])).toEqual(compared);
});

test('files that were compared by their bytes have words in place of pictures', async () => {
  const film = { name: 'walk.gif', status: 'unequal', offset: 812, expectedBytes: 900, actualBytes: 910 };
  const page = await open(runOf([changed(), film]));
  await press(page, 'j');
  expect(await page.locator('.current p').textContent()).toContain('offset 812');
  expect(await page.locator('#notice').textContent()).toContain('compared by their bytes');
  expect(await picturesOnScreen(page)).toEqual([]);
});

test.each([[[EVERY_STATUS[0]]], [EVERY_STATUS]])('a warning is on the first screen', async (outcomes) => {
  const page = await open(runOf(outcomes, { warnings: ['a layer is left out'] }), { viewport: PHONE });
  const { y, height } = await page.getByText('Warning: a layer is left out').boundingBox();
  expect(y + height).toBeLessThan(PHONE.height);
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
  const page = await open({ ...runNaming(name), warnings: [name] });
  expect(await page.locator('#warnings li').textContent()).toBe(`Warning: ${shown}`);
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
