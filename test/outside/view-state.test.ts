// What the viewer's page keeps through clicks, saves and reloads: the camera, the focus and the keyframes.

import { expect, test } from 'vitest';
import { sandbox, until } from '../cli/sandbox.ts';
import { serve } from '../tools/view/serving.ts';
import { FILES, LEVEL, rendered, visit } from './viewing.ts';

const KEYS = 'key=0,1.5,1.5,0,0.5,0&key=2,1.5,2.5,0,0.5,0&key=7.125,2.5,2.5,0,0.5,0';

async function open(hash = '', flags = '', options = {}) {
  const box = sandbox(FILES);
  const { address } = await serve(box, 'level.yaml', ...flags.split(' ').filter(Boolean));
  const view = await visit(`${address}#${hash}`, options);
  const { page } = view;
  let saves = 0;
  return {
    ...view,
    box,
    address,
    pressed: (group) => page.getAttribute(`${group} [aria-pressed=true]`, 'value'),
    times: () => page.$$eval('#keys input', (inputs) => inputs.map((input) => Number(input.value))),
    focused: () =>
      page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent),
    async scrub(time) {
      await page.fill('#time', String(time));
      await view.rest();
    },
    async reload() {
      await page.reload();
      await view.rest();
    },
    /** Each save adds a shot, which shows that it has arrived. */
    async save(text = LEVEL) {
      box.write('level.yaml', `${text}  save-${++saves}: {}\n`);
      await page.waitForSelector(`#shots :text("save-${saves}"), #faults li`);
      expect(await page.locator('#faults li').allInnerTexts()).toEqual([]);
      await view.rest();
    },
  };
}

test('whatever finds a camera takes it off the path, and a reload keeps that', async () => {
  const view = await open();
  const { page } = view;
  for (const find of [
    () => view.hold('ArrowRight', /, 3\d\d°/),
    () => page.click('#shots >> text=back'),
    () => view.clickMap(5.5, 2.5),
    () => view.go(`pose=5.5,1.5,10&${KEYS}`),
    () => page.click('#keys li:last-child button'),
  ]) {
    expect(await view.pressed('#follow')).toBe('path');
    await find();
    await view.rest();
    const found = view.pose();
    await view.scrub(1.5);
    expect(view.pose()).toEqual(found);
    await view.reload();
    await page.keyboard.press('Space');
    await page.waitForSelector('#picture[aria-busy=true]');
    await page.keyboard.press('Space');
    await view.scrub(0);
    expect(view.pose()).toEqual(found);
    await page.click('#follow [value=path]');
    await until(() => expect(view.pose()).toEqual([1.5, 1.5, 0]));
  }
  await page.click('#follow [value=keys]');
  await page.keyboard.press('f');
  await view.rest();
  await view.reload();
  await view.save();
  expect([await view.pressed('#follow'), await view.pressed('#modes')]).toEqual(['keys', 'fly']);
});

test('the address follows the camera while time plays', async () => {
  const view = await open();
  const { page } = view;
  await page.keyboard.press('Space');
  await page.keyboard.down('ArrowRight');
  await until(() => expect(view.pose()[2]).toSatisfy((angle) => angle > 90 && angle < 330));
  await page.keyboard.up('ArrowRight');
  expect(await page.getAttribute('#play', 'aria-pressed')).toBe('true');
  expect(page.url()).not.toContain('follow=');
});

test('a camera on the path follows an edit of the path', async () => {
  const view = await open();
  await view.scrub(2);
  await view.save(LEVEL.replace('angle: 40', 'angle: 50'));
  expect(view.pose()).toEqual([1.5, 2.5, 50]);
});

test('with --time, the camera is at the player and says that it is free', async () => {
  const view = await open('', '--time 2');
  expect([await view.pressed('#follow'), view.pose()]).toEqual(['nothing', [1.5, 1.5, 0]]);
});

test('a clicked control leaves Space and the arrows to the view, and one reached by Tab takes them', async () => {
  const view = await open();
  const { page } = view;
  for (const control of ['#drop', '#drop', '#smooth', '[aria-label="Remove keyframe 1"]', '#fov', '#time']) {
    await page.click(control);
    const before = await view.times();
    await page.keyboard.press('Space');
    expect(await page.getAttribute('#play', 'aria-pressed'), control).toBe('true');
    await page.keyboard.press('Space');
    expect(await view.times()).toEqual(before);
    await view.rest();
    const [, , angle] = view.pose();
    await page.keyboard.press('ArrowLeft');
    await until(() => expect(view.pose()[2]).toBeGreaterThan(angle));
  }
  await page.focus('#drop');
  await page.keyboard.press('Space');
  expect(await view.times()).toHaveLength(2);
  await page.press('#clear-keys', 'Space');
  expect(await view.focused()).toBe('Add keyframe K');
});

test('typing a time keeps the focus and the next click, even if the rows change places', async () => {
  const view = await open(KEYS);
  const { page } = view;
  async function type(index, text) {
    await page.click(`[aria-label="Time of keyframe ${index}"]`, { clickCount: 3 });
    await page.keyboard.type(text);
  }
  await type(1, '3');
  await page.keyboard.press('Tab');
  expect(await view.focused()).toBe('Cut to keyframe 1');
  await type(0, '9\n');
  expect([await view.times(), await view.focused()]).toEqual([[3, 7.125, 9], 'Time of keyframe 2']);
  await type(2, '1');
  await page.click('[aria-label="Remove keyframe 0"]', { delay: 50 });
  expect(await view.times()).toEqual([1, 7.125]);
  await type(1, '1\n');
  expect(await page.textContent('#notice')).toContain('different time');
  expect(await view.times()).toEqual([1, 7.125]);
  await type(1, '4');
  expect(await view.copy('path')).toContain('time: 4,');
});

test('a save keeps the focus, a half-typed time and a half-made click', async () => {
  const view = await open(KEYS);
  const { page } = view;
  await page.click('[aria-label="Time of keyframe 2"]', { clickCount: 3 });
  await page.keyboard.type('1');
  await view.save();
  await page.keyboard.type('2.5\n');
  expect(await view.times()).toEqual([0, 2, 12.5]);
  await page.focus('#shots >> text=back');
  await view.save();
  expect(await view.focused()).toBe('back');
  await page.hover('#shots >> text=back');
  await page.mouse.down();
  await view.save();
  await page.mouse.up();
  await until(() => expect(view.pose()).toEqual([6.5, 1.5, 180]));
});

test('every change of the keyframes can be undone', async () => {
  const view = await open(KEYS);
  const { page } = view;
  await page.click('[aria-label="Remove keyframe 1"]');
  await page.click('#clear-keys');
  expect(await view.times()).toEqual([]);
  await page.click('#undo', { timeout: 5000 });
  expect(await view.times()).toEqual([0, 7.125]);
  await page.keyboard.press('Control+z');
  expect(page.url()).toContain(KEYS);
  expect(await page.isEnabled('#undo')).toBe(false);
});

test('the slider reaches past the last keyframe, whatever the camera follows', async () => {
  const view = await open(KEYS);
  for (const followed of ['nothing', 'path', 'keys']) {
    await view.page.click(`#follow [value=${followed}]`);
    await view.scrub(0);
    await view.page.press('#time', 'End');
    await view.rest();
    expect(Number(view.setting('time'))).toBeGreaterThan(7.125);
  }
  expect(view.pose()).toEqual([2.5, 2.5, 0]);
});

test('a cut takes away the time that was allowed for the walk, and gives it back', async () => {
  const view = await open();
  for (const pose of ['1.5,1.5', '1.5,2.5', '5.5,2.5', '5.5,1.5']) {
    await view.clickMap(...pose.split(','));
    await view.page.keyboard.press('k');
  }
  expect(await view.times()).toEqual([0, 0.7, 3.4, 4.1]);
  await view.page.click('[aria-label="Cut to keyframe 2"]');
  expect(await view.times()).toEqual([0, 0.7, 0.7, 1.4]);
  await view.page.click('[aria-label="Cut to keyframe 2"]');
  expect(await view.times()).toEqual([0, 0.7, 3.4, 4.1]);
});

test.each([
  ['--pose 5.5,2.5,90', LEVEL.replace('#..##..#', '#..###.#'), [5.5, 1.5, 90]],
  ['--shot back', LEVEL.replace('back:', 'rear:'), [6.5, 1.5, 180]],
])('an edit that spoils %s is no error', async (flags, edited, pose) => {
  const view = await open('', flags);
  const command = await view.copy('command');
  await view.save(edited);
  expect(await view.pressed('#follow')).toBe('nothing');
  expect(await view.copy('command')).toBe(command.replace(/--pose \S+/, `--pose ${pose}`));
  expect((await visit(view.address)).pose()).toEqual(pose);
  view.box.write('level.yaml', edited.replace('flagstones', 'flagstone'));
  await view.page.waitForSelector('#faults:has-text("1 error")');
});

test("the camera's height follows the player's both ways, unless it was flown", async () => {
  const view = await open();
  const withZ = (z) => LEVEL.replace('y: 1.5 }', `y: 1.5, z: ${z} }`);
  await view.save(withZ(1.6));
  expect([view.pose(), await view.pressed('#modes')]).toEqual([[1.5, 1.5, 0, 1.6], 'fly']);
  await view.save();
  expect([view.pose(), await view.pressed('#modes')]).toEqual([[1.5, 1.5, 0], 'walk']);
  await view.save(withZ(0.6));
  await view.clickMap(2.5, 1.5);
  expect(view.pose()[3]).toBe(0.8);
  await view.save();
  expect(view.pose()).toHaveLength(3);
  await view.go('pose=1.5,1.5,0,1.3');
  await view.save(withZ(1.6));
  await view.save();
  expect(view.pose()).toEqual([1.5, 1.5, 0, 1.3]);
});

test('a bookmark loses only its stale parts, and is told of each', async () => {
  const kept = 'pose=5.5,1.5,10&fov=200&lens=panorama&door=4,1,0.5';
  const view = await open(`${kept}&door=1,1,1&samples=99&fvo=1&${KEYS}&key=1,2&smooth=false`);
  expect(new URL(view.page.url()).hash).toBe(`#${kept}&${KEYS}&smooth=false`);
  expect(await view.page.textContent('#notice')).toMatch(/1,1.*no panel.*samples.*fvo.*key cannot be/);
});

test('an address need not repeat the flags that the viewer was started with', async () => {
  const flags = '--size 64x40 --fov 70 --pitch 5 --time 1';
  const view = await open('pose=5.5,1.5,10', flags);
  expect(new URL(view.page.url()).hash).toBe('#pose=5.5,1.5,10');
  expect(await view.pixels()).toBe(
    rendered(view.box, `gridcast render level.yaml --pose 5.5,1.5,10 ${flags}`),
  );
});

test.each([
  ['the page', 'lens=panorama&fov=300', ''],
  ['flags', '', '--lens panorama --fov 300'],
])('a path recorded under a panorama lens from %s suits the scene', async (_, hash, flags) => {
  const view = await open(hash, flags);
  await view.page.keyboard.press('k');
  await view.clickMap(1.5, 2.5);
  await view.page.keyboard.press('k');
  view.box.write('new.yaml', LEVEL.replace(/^path.*/m, await view.copy('path')));
  expect(view.box.run('check new.yaml').status).toBe(0);
  expect(await view.page.textContent('#notice')).toContain('--lens panorama --fov 300');
  await view.save(LEVEL.replace('height: 60', 'height: 60, lens: panorama'));
  expect(await view.copy('path')).toContain('fov: 300');
});

test('what is copied can be added to a scene that inherits its shots, its pitch and its path', async () => {
  const common = LEVEL.replace('y: 1.5 }', 'y: 1.5, pitch: 9 }').replace(
    /^path.*/m,
    'path: { look: ahead, loop: true, keys: [{ time: 0 }, { time: 1, y: 2.5 }] }',
  );
  const box = sandbox({ ...FILES, 'common.yaml': common, 'level.yaml': 'extends: common.yaml\n' });
  const view = await visit(`${(await serve(box, 'level.yaml')).address}#pose=2.5,2.5,0&pitch=0&${KEYS}`);
  const copied = [await view.copy('player'), await view.copy('path'), await view.copy('shot')];
  expect(copied[1]).toContain('loop: false');
  box.write('level.yaml', `extends: common.yaml\n${copied.join('\n')}\n`);
  await view.page.waitForSelector('#shots :text("view-1")');
  expect(rendered(box, 'gridcast render level.yaml')).toBe(await view.pixels());
  expect(await view.copy('shot')).toMatch(/^ {2}view-2: /);
});

test.each([
  ['--size 64x40', ''],
  ['--size 64x40 --filter smooth', '--shot back'],
  ['--fov 70', '--pose 2.5,2.5,30'],
])('a shot keeps %s, and starts afresh from "%s"', async (flags, start) => {
  const view = await open('', `${flags} ${start}`);
  const command = `gridcast render level.yaml ${flags}`;
  await view.page.click('#shots >> text=back');
  expect(await view.pixels()).toBe(rendered(view.box, `${command} --shot back`));
  await view.page.click('#shots >> text=player');
  expect(await view.pixels()).toBe(rendered(view.box, command));
});

test("with --scale, a pixel's coordinates are those that probe takes", async () => {
  const view = await open('', '--scale 3');
  await view.probe();
  const pixel = (await view.page.textContent('#pixel')).match(/\d+/g).slice(0, 2);
  const { stdout } = view.box.run(`probe level.yaml ${pixel} --scale 3`);
  expect(String(stdout)).toContain((await view.page.textContent('#explanation')).trim());
});

test.each([
  [844, 340, 540],
  [667, 320, 420],
  [390, 844, 390],
])(
  'a phone of %i×%i has a large, clear picture, and sees why a tap is refused',
  async (width, height, least) => {
    const view = await open('', '', { viewport: { width, height }, hasTouch: true, isMobile: true });
    const { page } = view;
    const boxOf = (selector) => page.locator(selector).boundingBox();
    async function expectOnScreen(selector) {
      const box = await boxOf(selector);
      expect(Math.min(box.x, box.y, width - box.x - box.width, height - box.y - box.height)).toBeGreaterThan(
        -1,
      );
    }
    const [picture, help] = [await boxOf('#picture'), await boxOf('#help')];
    expect(picture.width).toBeGreaterThanOrEqual(least);
    const covered = Math.min(picture.y + picture.height, help.y + help.height) - Math.max(picture.y, help.y);
    expect(covered).toBeLessThan(picture.height / 8);
    await expectOnScreen('#picture');
    await expectOnScreen('#stick');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await page.$eval('#map', (map) => map.scrollIntoView());
    await page.tap('#map', { position: { x: 5, y: 5 } });
    await page.waitForSelector('#notice:has-text("no room")');
    await expectOnScreen('#notice');
    await view.go(`pose=5.5,1.5,10&${KEYS}`);
    await page.tap('#play-keys');
    await expectOnScreen('#picture');
  },
);
