// The packed package, bundled as its users would with no configuration. .ci/run puts Chromium and Bun on the PATH.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { COUNT_WORKERS, ROOM, ROOT, roomWith, sandbox } from '../cli/sandbox.ts';
import { FLOOR, PLAYER, sheet, tmx, WALLS } from '../importers/tiled-maps.ts';
import { launchChromium } from './browser.ts';

/** A project with the tarball's files and none of its dependencies, which a bundle must not need. */
function project(files) {
  const box = sandbox({ 'package.json': { private: true, type: 'module' }, ...files });
  const exec = (program, args, cwd = '.') =>
    execFileSync(program, args, { cwd: box.path(cwd), encoding: 'utf8', stdio: 'pipe' });
  // Packing runs `prepare`, which needs the sources.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  box.write('source/package.json', manifest);
  for (const name of ['bin', 'dist'])
    cpSync(join(ROOT, name), box.path(`source/${name}`), { recursive: true });
  const tarball = exec('npm', ['pack', '--silent'], 'source').trim();
  mkdirSync(box.path('node_modules/gridcast'), { recursive: true });
  exec('tar', ['xf', `source/${tarball}`, '-C', 'node_modules/gridcast', '--strip-components', '1']);
  function esbuild(entry, output, options = {}) {
    const { warnings } = buildSync({
      entryPoints: [box.path(entry)],
      outfile: box.path(output),
      bundle: true,
      ...options,
    });
    expect(warnings).toEqual([]);
  }
  return { ...box, exec, esbuild };
}

const SCENE = {
  ...ROOM,
  map: ROOM.map.with(2, '#....D..#'),
  tiles: { '#': { wall: 'art' }, D: { panel: { texture: 'gate' } } },
  sky: 'dusk',
  fog: { end: 12 },
  lights: [{ x: 3.5, y: 2.5, color: 'orange' }],
  sprites: [{ name: 'guard', texture: 'urn', x: 6.5, y: 5.5 }],
  camera: { width: 320, height: 200 },
};
const ART = sheet(2, 2);

/** Gives the frame's PNG file as a list of bytes. */
const DRAW = `
import { createScene, encodePng, render } from 'gridcast/core';

export async function draw() {
  const bytes = Uint8ClampedArray.from(${JSON.stringify([...PNG.sync.read(ART).data])});
  const art = globalThis.ImageData ? new ImageData(bytes, 16) : { width: 16, height: 16, data: bytes };
  const scene = await createScene({ ...${JSON.stringify(SCENE)}, textures: { art } });
  const into = globalThis.ImageData && new ImageData(320, 200);
  const frame = render(scene, { sprites: { guard: { x: 3.8, y: 2.9 } }, doors: { '5,2': 0.4 }, into });
  return [...encodePng(into ?? frame)];
}`;

const APP = {
  'draw.js': DRAW,
  'worker.js': `import { draw } from './draw.js'; draw().then(postMessage);`,
  'art.png': ART,
  'written.json': {
    ...SCENE,
    textures: { art: 'art.png' },
    tiles: { ...SCENE.tiles, D: { panel: { texture: 'gate', open: 0.4 } } },
    sprites: [{ texture: 'urn', x: 3.8, y: 2.9 }],
  },
};

function commandsPng(box) {
  expect(box.run('render written.json').status).toBe(0);
  return [...box.read('written.png')];
}

const pageScript = (worker) => `
import { draw } from './draw.js';
const fromWorker = () => new Promise((resolve, reject) => Object.assign(${worker}, { onmessage: ({ data }) => resolve(data), onerror: reject }));
Object.assign(window, { draw, fromWorker });`;

/** With no header but the file's type. */
async function serve(box, folder) {
  const server = createServer(({ url }, response) => {
    if (url === '/favicon.ico') return response.end();
    response.setHeader('Content-Type', extname(url) === '.js' ? 'text/javascript' : 'text/html');
    response.end(box.read(folder + url));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/index.html`;
}

async function open(url) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  expect(await page.evaluate('typeof SharedArrayBuffer')).toBe('undefined');
  return page;
}

test("by esbuild, the core gives the command's file in a page, a worker and a page from disk", async () => {
  const box = project({
    ...APP,
    'main.js': pageScript(`new Worker('worker.js')`),
    'site/index.html': '<script src="main.js"></script>',
  });
  for (const name of ['main.js', 'worker.js']) box.esbuild(name, `site/${name}`);
  const expected = commandsPng(box);
  const served = await open(await serve(box, 'site'));
  expect(await served.evaluate('draw()')).toEqual(expected);
  expect(await served.evaluate('fromWorker()')).toEqual(expected);
  const fromDisk = await open(pathToFileURL(box.path('site/index.html')).href);
  expect(await fromDisk.evaluate('draw()')).toEqual(expected);
});

test("by Vite, the core gives the command's file in a page and a worker", async () => {
  const box = project({
    ...APP,
    'main.js': pageScript(`new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })`),
    'index.html': '<script type="module" src="main.js"></script>',
  });
  expect(box.exec('sh', ['-c', '"$0" build 2>&1', join(ROOT, 'node_modules/.bin/vite')])).not.toMatch(
    /externalized|warn/i,
  );
  const expected = commandsPng(box);
  const page = await open(await serve(box, 'dist'));
  expect(await page.evaluate('draw()')).toEqual(expected);
  expect(await page.evaluate('fromWorker()')).toEqual(expected);
});

test("in Bun, the core gives the command's file", () => {
  const box = project({
    ...APP,
    'main.js': `import { draw } from './draw.js'; console.log(JSON.stringify(await draw()));`,
  });
  expect(JSON.parse(box.exec('bun', ['main.js']))).toEqual(commandsPng(box));
});

const PROGRAM = `
import { writeFileSync } from 'node:fs';
import { encodePng, loadScene, render, testScenes, writeSequence } from 'gridcast';

async function main() {
  for (const name of ['photo.yaml', 'webp.json', 'level.tmx']) writeFileSync('out/' + name + '.png', encodePng(render(await loadScene(name))));
  await testScenes({ scenes: '*.yaml', snapshots: 'out/goldens', update: true, report: 'report.html' });
  const scene = await loadScene('photo.yaml', { camera: { width: 1920, height: 1080 } });
  await writeSequence(scene, { poses: { kind: 'turntable', frames: 80 }, output: 'out/turn', jobs: 2 });
}
main();`;

test.each([
  ['as an ES module', 'esm', 'program.mjs', process.execPath],
  ['as CommonJS', 'cjs', 'program.cjs', process.execPath],
  ['for Bun', 'esm', 'program.mjs', 'bun'],
])('the main entry runs with no node_modules once it is bundled %s', async (_, format, name, engine) => {
  const source = project({ 'program.js': PROGRAM });
  source.esbuild('program.js', name, { platform: 'node', format });
  const box = sandbox({
    [name]: source.read(name),
    'photo.jpg': await sharp(ART).jpeg().toBuffer(),
    'photo.yaml': JSON.stringify(roomWith('photo.jpg')),
    'photo.webp': await sharp(ART).webp().toBuffer(),
    'webp.json': roomWith('photo.webp'),
    'a.png': ART,
    'level.tmx': tmx(FLOOR + WALLS + PLAYER),
    'count.cjs': COUNT_WORKERS,
  });
  mkdirSync(box.path('out'));
  execFileSync(engine, ['--require', './count.cjs', name], { cwd: box.path('.') });
  // Bun preloads nothing in a worker.
  if (engine !== 'bun') expect(box.read('workers').toString()).toBe('.');

  for (const scene of ['photo.yaml', 'webp.json', 'level.tmx'])
    box.run(`render ${scene} -o right/${scene}.png`);
  box.run('test photo.yaml --snapshots right/goldens --update');
  box.run('turntable photo.yaml -o right/turn --frames 80 --size 1920x1080');
  expect(Object.keys(box.digests('out'))).toHaveLength(85);
  expect(box.digests('out')).toEqual(box.digests('right'));
  expect(String(box.read('report.html'))).toMatch(/<style>.*Goldens updated/s);
});
