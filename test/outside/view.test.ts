// The viewer's page in Chromium, served and from a file.

import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { foreignPng, ROOT, sandbox, until } from '../cli/sandbox.ts';
import { serve, startView } from '../tools/view/serving.ts';
import { digest, FILES, LEVEL, rendered, visit } from './viewing.ts';

test('a walk climbs, opens a door and stops at a wall, and rests on the pixels of the copied command', async () => {
  const name = `it's $HOME <b>.yaml`;
  const box = sandbox({ ...FILES, [name]: LEVEL });
  const { address } = await serve(box, name, '--samples', '2', '--scale', '2', '--fov', '70');
  const view = await visit(address);
  const { page } = view;
  expect(await page.isVisible('#help')).toBe(true);
  expect(await page.textContent('#name')).toBe(name);
  await view.hold('w', /^6\.8,/);
  await page.keyboard.press('w', { delay: 200 });
  await view.rest();
  expect(view.pose()).toEqual([6.8, 1.5, 0]);
  expect(await page.isVisible('#help')).toBe(false);

  await view.clickMap(2.7, 1.5);
  await page.keyboard.press('ArrowLeft');
  await page.click('#lenses [value=panorama]');
  await page.click('#filters [value=smooth]');
  await page.click('#follow [value=nothing]');
  await page.fill('#time', '1.25');
  const command = await view.copy('command');
  expect(command).toMatch(/--lens panorama --samples 2 --filter smooth --time 1.25 --door 4,1,0\.\d+$/);
  const pixels = await view.pixels();
  expect(pixels).toMatch(/^192×120 /);
  expect(pixels).toBe(rendered(box, command));

  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  expect(digest(PNG.sync.read(readFileSync(await download.path())))).toBe(pixels);
  await page.reload();
  expect(await view.pixels()).toBe(pixels);

  await page.keyboard.press('f');
  await page.keyboard.down('e');
  await page.waitForSelector('#picture[aria-busy=true]');
  await page.keyboard.up('e');
  await view.rest();
  await until(() => expect(view.pose()[3]).toBeGreaterThan(0.7));
  await view.go('pose=0.5,0.5,0');
  expect(view.pose()).toEqual([1.5, 1.5, 0]);
  await view.go('pose=1.5,1.5&fov=wide');
  expect(await page.textContent('#notice')).toContain('fov cannot be "wide"');
});

test('saves show in place, a bad one shows its faults, and a click names its lines', async () => {
  const box = sandbox(FILES);
  const view = await visit(`${(await serve(box, 'level.yaml')).address}#pose=5.5,1.5,0&lens=angular`);
  const { page } = view;
  expect(await view.probe()).toMatch(
    /wall \(7, 1\), west face, texture wall.png\s+map row 1, column 7\s+level.yaml:3:10\s+#.a.D..#\s+tiles\["#"\]\s+level.yaml:7:3/,
  );
  const before = await view.pixels();
  box.write('wall.png', foreignPng(20));
  await until(async () => expect(await view.pixels()).not.toBe(before));
  const good = await view.pixels();

  box.write('level.yaml', LEVEL.replace('flagstones', '"<img src=x>"'));
  await page.waitForSelector('#faults:has-text("level.yaml:10:8")');
  expect(await page.innerText('#faults code')).toBe('floor: "<img src=x>"');
  expect(await view.pixels()).toBe(good);

  view.requests.length = 0;
  box.write('level.yaml', LEVEL.replace('width: 96', 'width: 90').replace('x: 1.5', 'x: 3.5'));
  await until(async () => expect(await view.pixels()).toMatch(/^90×60/));
  expect(await page.isVisible('#faults')).toBe(false);
  expect(view.requests).toHaveLength(1);
  expect(await view.pixels()).toBe(
    rendered(box, 'gridcast render level.yaml --pose 5.5,1.5,0 --lens angular'),
  );
  await view.go('pose=6.5,1.5,270&pitch=-10');
  expect(await view.probe()).toMatch(/sprites\[0\]\s+level.yaml:12:5/);
  box.write('level.yaml', LEVEL.replace('D..#', 'D.##').replace('x: 6.5, angle', 'angle'));
  await until(() => expect(view.pose()).toEqual([5.5, 1.5, 270]));
});

test('shots and the path are followed, and a copied player, shot and path give the same pictures', async () => {
  const box = sandbox(FILES);
  const view = await visit((await serve(box, 'level.yaml')).address);
  const { page } = view;
  await page.keyboard.press('k');
  await page.click('#follow [value=path]');
  await page.fill('#time', '2');
  await until(() => expect(view.pose()).toEqual([1.5, 2.5, 40]));
  const [atKey, player] = [await view.pixels(), await view.copy('player')];
  expect(player).toBe('player: { x: 1.5, y: 2.5, angle: 40 }');
  await page.keyboard.press('k');
  await page.click('#play-keys');
  await page.waitForSelector('#picture[aria-busy=true]');
  await page.click('#play');
  await page.reload();
  const path = await view.copy('path');

  await page.click('#shots >> text=back');
  const atShot = await view.pixels();
  box.write('new.yaml', `${LEVEL.replace(/^path.*/m, path)}${await view.copy('shot')}\n  end: { path: 2 }\n`);
  expect(rendered(box, 'gridcast render new.yaml --shot back')).toBe(atShot);
  expect(rendered(box, 'gridcast render new.yaml --shot view-1')).toBe(atShot);
  expect(rendered(box, 'gridcast render new.yaml --shot end')).toBe(atKey);
});

test('a recorded path opens its door, tells of a window, and keeps its cut', async () => {
  const box = sandbox(FILES);
  const view = await visit((await serve(box, 'level.yaml')).address);
  const { page } = view;
  await view.go(
    'pose=3.5,1.5,0&key=0,3.5,1.5,0,0.5,0&key=2,5.5,1.5,0,0.5,0&key=3,1.5,2.5,0,0.5,0&smooth=false',
  );
  expect(await page.innerText('#path-warning')).toMatch(/blocked between path.keys\[1\] and path.keys\[2\]/);
  await page.click('[aria-label="Cut to keyframe 2"]');
  await page.fill('[aria-label="Time of keyframe 2"]', '2');
  await page.keyboard.press('Tab');
  await page.reload();
  expect(await page.innerText('#path-warning')).toBe('');
  const path = await view.copy('path');
  expect(path).toMatch(/time: 2, x: 1.5, y: 2.5, .* cut: true }$/);

  await page.click('#follow [value=keys]');
  await page.fill('#time', '0.75');
  await until(() => expect(view.setting('door')).toBe('4,1,1'));
  const shots = 'shots: { door: { path: 0.75 } }';
  box.write('new.yaml', `${LEVEL.replace(/^path.*/ms, path)}\n${shots}`);
  expect(rendered(box, 'gridcast render new.yaml --shot door')).toBe(await view.pixels());
  await page.fill('#time', '2');
  await until(() => expect(view.pose()).toEqual([1.5, 2.5, 0]));

  box.write('level.yaml', LEVEL.replace('texture: door', 'texture: window'));
  await page.waitForSelector('#path-warning:has-text("goes through the panel of cell (4, 1)")');
});

test('the exported crypt works from a file with no network, and by touch on a phone', async () => {
  const box = sandbox({ 'crypt.yaml': readFileSync(join(ROOT, 'scenes/crypt.yaml')) });
  box.run('view crypt.yaml -o crypt.html --size 160x90 --shot aisle');
  expect(box.read('crypt.html').length).toBeLessThan(2e6);
  const phone = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true, offline: true };
  const view = await visit(pathToFileURL(box.path('crypt.html')).href, phone);
  const { page } = view;
  expect(await view.pixels()).toBe(rendered(box, 'gridcast render crypt.yaml --size 160x90 --shot aisle'));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const stick = await page.locator('#stick').boundingBox();
  const thumb = { id: 0, x: stick.x + stick.width / 2, y: stick.y + 5 };
  await touch('touchStart', thumb, { id: 1, x: 200, y: 150 });
  await touch('touchMove', thumb, { id: 1, x: 240, y: 150 });
  await until(async () => expect(await page.textContent('#pose')).not.toMatch(/10\.7|117°/));
  await touch('touchEnd');
  const command = await view.copy('command');
  expect(await view.pixels()).toBe(rendered(box, command));
  expect(view.requests).toHaveLength(1);
  expect(await view.probe()).toMatch(/texture/);
  expect(await page.innerText('#sources')).toBe('');
});

test('an open page reconnects after a restart, and tells nothing of use to a server that takes the port meanwhile', async () => {
  const box = sandbox(FILES);
  const first = await serve(box, 'level.yaml');
  const { port, searchParams } = new URL(first.address);
  const view = await visit(first.address, { expectedErrors: /^Failed to load resource/ });
  const shows = (text) => view.page.waitForSelector(`#link:has-text("${text}")`);
  await first.stop();
  await shows('has stopped');

  const heard = [];
  const other = createServer((request, response) => {
    heard.push(request);
    response.writeHead(403, { 'Gridcast-Challenge': 'any', Connection: 'close' }).end();
  });
  onTestFinished(() => void other.close());
  await once(other.listen(port, '127.0.0.1'), 'listening');
  await shows('has a new address');
  other.close().closeAllConnections();
  await once(other, 'close');
  expect(heard.length).toBeGreaterThan(2);
  expect(JSON.stringify(heard.map(({ url, headers }) => [url, headers]))).not.toContain(
    searchParams.get('token'),
  );

  box.write('level.yaml', LEVEL.replace('width: 96', 'width: 90'));
  const second = await serve(box, 'level.yaml', '--port', port);
  await shows('Live reload');
  expect(await view.pixels()).toMatch(/^90×60/);
  for (const { url } of heard) expect((await fetch(new URL(url, second.address))).status).toBe(403);
  await view.page.reload();
  await shows('Live reload');
  expect(await view.page.context().cookies()).toEqual([]);

  await second.stop();
  await serve(sandbox(FILES), 'level.yaml', '--port', port);
  await shows('has a new address');
  expect(await view.pixels()).toMatch(/^90×60/);
});

test('the browser is started on a private file that leads to the page, and Ctrl-C removes it', async () => {
  const box = sandbox({ ...FILES, browser: '#!/bin/sh\necho "$@" > arguments\n' });
  chmodSync(box.path('browser'), 0o755);
  const desktop = {
    BROWSER: box.path('browser'),
    XDG_CURRENT_DESKTOP: 'X-Generic',
    DISPLAY: '',
    WAYLAND_DISPLAY: '',
  };
  const { address, running, stop } = await startView(box, ['level.yaml'], desktop);
  await until(() => expect(String(box.read('arguments'))).toMatch(/^\/\S+\/open.html\n$/));
  const file = String(box.read('arguments')).trim();
  expect([dirname(file), file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  const { page } = await visit(pathToFileURL(file).href);
  expect(page.url().split('#')[0]).toBe(address);
  await page.goto('about:blank');
  await stop();
  expect([await running.ended, existsSync(dirname(file))]).toEqual([[null, 'SIGINT'], false]);
  expect(running.stderr).not.toContain('no browser');
});

const CUB = 'NO wall.png\nSO wall.png\nEA wall.png\nWE wall.png\nF 9,9,9\nC 9,9,99\n\n1111\n1E01\n1111\n';
const TILED = `<map orientation="orthogonal" width="3" height="3" tilewidth="1" tileheight="1">
<tileset firstgid="1" name="walls" tilewidth="1" tileheight="1" tilecount="1" columns="1">
<image source="wall.png" width="1" height="1"/></tileset>
<layer name="walls" width="3" height="3"><data encoding="csv">1,1,1,1,0,1,1,1,1</data></layer>
<layer name="floor" width="3" height="3"><data encoding="csv">0,0,0,0,1,0,0,0,0</data></layer>
</map>`;

test.each([
  ['level.cub', CUB, /map row 1, column 3\s+level.cub:9:4\s+1E01/],
  ['level.tmx', TILED, /map row 1, column 2: tile walls-0 of layer "walls"\s+level.tmx:4:1/],
  ['level.txt', '####\n#..#\n####\n', /map row 1, column 3\s+level.txt:2:4/],
])('%s is shown, with its own lines', async (name, text, lines) => {
  const box = sandbox({ ...FILES, [name]: text });
  const view = await visit((await serve(box, name, '--size', '64x40', '--pose', '1.5,1.5,0')).address);
  expect(await view.probe()).toMatch(lines);
  expect(await view.pixels()).toBe(rendered(box, await view.copy('command')));
});
