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
const TOUCH = { hasTouch: true, isMobile: true };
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

const boxes = (page, selector) =>
  page.$$eval(selector, (all) => all.map((each) => each.getBoundingClientRect().toJSON()));

test.each([DESKTOP, PHONE])('filtering leaves the buttons in place at %o', async (viewport) => {
  const page = await open(runOf(EVERY_STATUS), { viewport });
  const before = await boxes(page, 'button');
  for (const text of ['r', 'attic', 'nothing like it', '']) {
    await page.locator('#filter').fill(text);
    expect(await boxes(page, 'button')).toEqual(before);
  }
});

test.each([PHONE, { width: 320, height: 568 }, { width: 844, height: 340 }])(
  'on a phone of %o the buttons suit a finger, and the two pairs of arrows are named and apart',
  async (viewport) => {
    const page = await open(runOf([changed()]), { viewport, ...TOUCH });
    const buttons = await boxes(page, 'button');
    expect(buttons.filter(({ width, height }) => width < 32 || height < 44)).toEqual([]);
    expect(new Set(buttons.map(({ top }) => top)).size).toBeLessThanOrEqual(3);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
    const names = await page.locator('#steps button, #clusters button').allInnerTexts();
    expect(names).toEqual(['‹ Previous', 'Next ›', '‹ Area', 'Area ›']);
    const [[steps], [areas]] = [await boxes(page, '#steps'), await boxes(page, '#clusters')];
    expect(Math.max(areas.top - steps.bottom, areas.left - steps.right)).toBeGreaterThanOrEqual(44);
  },
);

test.each([DESKTOP, PHONE])(
  'the slider hides no more of the images than its line at %o',
  async (viewport) => {
    const page = await open(runOf([changed()]), { viewport });
    await press(page, '2', '+', '+', '+');
    const { width, height, data } = PNG.sync.read(await page.locator('#actual .viewport').screenshot());
    for (let y = 1; y < height - 1; y++) {
      const colors = Array.from({ length: width }, (_, x) => (y * width + x) * 4).map((at) =>
        data.toString('hex', at, at + 3),
      );
      expect(colors.slice(1, -1).filter((color) => color !== RED && color !== GREEN).length).toBeLessThan(4);
    }
  },
);

test('the coverage badge keeps the selection, through the arrow keys, a reload and Back', async () => {
  const coverage = { covered: 1, total: 2, passed: true, scenes: [] };
  const page = await open(runOf(EVERY_STATUS, { coverage }));
  const selected = () => page.locator('.current h2').textContent();
  await press(page, 'j', 'j');
  await page.getByRole('link', { name: 'coverage' }).click();
  await press(page, 'ArrowDown');
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(0);
  expect(await selected()).toBe('porch');
  await page.reload();
  expect(await selected()).toBe('porch');
  await page.goBack();
  await press(page);
  expect(await selected()).toBe('porch');
});

/** For each entry after the first, whether it opens with the zoom of the one before. */
async function zoomsKept(page) {
  const kept = [];
  for (let left = await page.locator('#failures a').count(); left > 1; left--) {
    await press(page, '+', 'j');
    kept.push(await page.locator('#stage.zoomed').isVisible());
  }
  return kept;
}

test('the zoom carries over through numbered frames, but not to another file or golden', async () => {
  const names = ['east/frame-09.png', 'east/frame-10.png', 'west/frame-11.png', 'west/hall.png'];
  const outcomes = names.map((name) => ({ ...changed(), name }));
  expect(await zoomsKept(await open(runOf(outcomes, { command: 'diff' })))).toEqual([true, false, false]);
  expect(await zoomsKept(await open(runOf(outcomes)))).toEqual([false, false, false]);
});

const HALL = {
  map: ['##########', '#........#', '#........#', '#........#', '##########', '##########', '##########'],
  tiles: {
    '#': { wall: 'bricks' },
    S: { wall: 'stone' },
    B: { wall: { north: 'bricks', east: 'bricks', south: 'stone', west: 'bricks' } },
  },
  ambient: 0.5,
  player: { x: 1.5, y: 2.5 },
  camera: { width: 160, height: 100 },
};
/** A corner that is seen from outside, a face that is buried, and two things in one place. */
const EDITED_HALL = {
  ...HALL,
  map: HALL.map.with(0, '#########S').with(5, '####B#####'),
  ceiling: 'planks',
  sprites: [{ texture: 'barrel', x: 4.5, y: 2.5 }],
  lights: [{ x: 4.5, y: 2.5, color: 'blue' }],
};

function review(before, after) {
  const box = sandbox({ 'before.json': before, 'after.json': after });
  expect(box.run('diff before.json after.json --report report.html')).toMatchObject({ status: 1 });
  return box.path('report.html');
}

async function choose(page, name) {
  await page.locator('#failures').getByRole('link', { name }).first().click();
  await press(page);
}

/** Each pin's numbers, and the map's pixel that its sharp corner points at. */
function pins(page, figure) {
  return page.$eval(figure, (element) => {
    const map = element.querySelector('img');
    const frame = map.getBoundingClientRect();
    return Array.from(element.querySelectorAll('.pin'), (pin) => {
      const [box, style] = [pin.getBoundingClientRect(), getComputedStyle(pin)];
      const [y, x] = ['top left', 'top right', 'bottom left', 'bottom right']
        .map((corner) => corner.split(' '))
        .find((corner) => style.getPropertyValue(`border-${corner.join('-')}-radius`) === '0px');
      const scale = map.naturalWidth / frame.width;
      return {
        numbers: Array.from(pin.children, (link) => link.textContent).join(),
        at: [(box[x] - frame.left) * scale, (box[y] - frame.top) * scale],
        isWhole: box.top >= frame.top && box.bottom <= frame.bottom && box.right <= frame.right,
      };
    });
  });
}

test.each([DESKTOP, PHONE])(
  "a review's numbers can be read at %o, and lead to their changes",
  async (viewport) => {
    const page = await openFile(review(HALL, EDITED_HALL), { viewport });
    await press(page);
    const shown = await pins(page, '#actual');
    expect(shown.map(({ numbers }) => numbers)).toEqual(['1', '2', '3,4']);
    expect(shown.every(({ isWhole }) => isWhole)).toBe(true);
    // The map has 64 pixels for each cell, and its north-west corner is at (68, 58).
    const cells = shown.map(({ at: [x, y] }) =>
      [(x - 68) / 64, (y - 58) / 64].map((n) => n.toFixed(1)).join(),
    );
    expect(cells).toEqual(['9.5,0.5', '4.5,5.5', '4.5,2.5']);
    for (const keys of [[], ['+', '+']]) {
      await press(page, ...keys);
      expect((await boxes(page, '#actual .pin a')).map(({ height }) => height)).toEqual([20, 20, 20, 20]);
    }
    await page.locator('#actual .pin a', { hasText: '4' }).click();
    await press(page);
    expect(await heading(page)).toMatch(/^4\. light/);
    expect(await pins(page, '#locator')).toMatchObject([
      { numbers: '4', at: shown[2].at.map((n) => expect.closeTo(n, -1)) },
    ]);
    expect(await page.locator('#stage img:visible').count()).toBe(4);
    expect(await page.locator('.pin').count()).toBe(1);
  },
);

test('a change that no view shows has its map and no frames, and a setting has frames and no map', async () => {
  const page = await openFile(review(HALL, EDITED_HALL));
  const figures = () => page.locator('#stage img:visible').evaluateAll((all) => all.map(({ alt }) => alt));
  await choose(page, 'ceiling');
  expect(await figures()).toEqual(['Expected', 'Actual', 'Diff']);
  for (const mode of ['1', '2']) {
    await choose(page, 'barrel');
    await press(page, mode);
    await choose(page, 'cell (4, 5)');
    expect(await figures()).toEqual(['Map']);
    expect(await page.locator('#scale').textContent()).toBe('');
    expect(await page.locator('#notice').textContent()).toContain('No view');
    await page.locator('#locator .pin a', { hasText: '2' }).click({ trial: true });
  }
});

test("the diff of a path's change is the same whether or not the world changed too", async () => {
  const turning = (angle, ceiling) => ({
    ...HALL,
    ceiling,
    path: { keys: [{ time: 0 }, { time: 1, angle }] },
  });
  async function diffAfter(ceiling) {
    const page = await openFile(review(turning(40, ceiling), turning(41, 'planks')));
    await choose(page, /path/);
    return page.getAttribute('#diff img', 'src');
  }
  const alone = await diffAfter('planks');
  expect(alone).toMatch(/^data:image/);
  expect(await diffAfter('red')).toBe(alone);
});

test('in a review, the zoom carries over only to the same camera', async () => {
  const [before, after] = [HALL, { ...HALL, ceiling: 'planks', floor: 'stone' }].map((scene) => ({
    ...scene,
    shots: { same: {}, 'view-1': { player: { y: 2.2 } }, 'view-2': { player: { y: 2.8 } } },
  }));
  const page = await openFile(review(before, after));
  // The maps, two changes, the scene's own view, and the three shots.
  expect(await zoomsKept(page)).toEqual([false, true, true, true, false, false]);
});

test("a review's file holds each image once, however many changes show it", async () => {
  const html = readFileSync(review(HALL, EDITED_HALL), 'utf8');
  const blocks = [...html.matchAll(/<script type="text\/plain".*?>(.*?)</g)].map(([, text]) => text);
  const stored = blocks.filter(Boolean);
  expect(new Set(stored).size).toBe(stored.length);
  expect(stored.length).toBeLessThan(blocks.length);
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
