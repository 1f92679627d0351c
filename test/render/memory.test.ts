// The renderer's caches: what they drop comes back the same, and memory stays flat.

import { afterEach, expect, test, vi } from 'vitest';
import { createScene, loadScene } from '../../src/loading/load.ts';
import { SceneStore } from '../../src/render/level/scene-store.ts';
import { resolveState } from '../../src/scene/view/view.ts';
import { Dice } from '../reference/dice.ts';
import { randomPicture } from '../reference/random-scene.ts';
import { sweep } from '../sweep.ts';

const MIB = 2 ** 20;
const crypt = await loadScene('scenes/crypt.yaml');
const view = resolveState(crypt, { camera: { width: 160, height: 100, samples: 2 } });

/** A new thread's renderer, as far as this one can tell. */
async function freshThread(share?) {
  vi.resetModules();
  const memory = (await import('../../src/render/wasm/memory.ts')).threadMemory(share);
  const { pngSourceOf } = await import('../../src/render/draw.ts');
  const { pngBytes } = await import('../../src/formats/png/write.ts');
  const png = (scene, state) => pngBytes(pngSourceOf(scene, state, { kind: 'color' })).toString('base64');
  return { memory, png, size: () => memory.share.wasm.buffer.byteLength };
}

const right = (await freshThread()).png(crypt, view);
afterEach(() => vi.unstubAllGlobals());

test('a thread whose buffers lie past 2 GiB, where addresses look negative, writes the same file', async () => {
  const { memory, png } = await freshThread();
  memory.allocate(3 * 2 ** 30);
  expect(png(crypt, view)).toBe(right);
});

test('so does one with no shared memory, whose views are lost each time that it grows', async () => {
  vi.stubGlobal('SharedArrayBuffer', undefined);
  const { memory, png } = await freshThread();
  expect(memory.words.buffer).toBeInstanceOf(ArrayBuffer);
  expect(png(crypt, view)).toBe(right);
});

test('one memory has room for 256 threads at 1080p, whose small caches give the same file', async () => {
  const main = await freshThread();
  const { png, size } = await freshThread({ ...main.memory.share, thread: 2, threads: 256 });
  const large = resolveState(crypt, { camera: { width: 1920, height: 1080, samples: 1 } });
  const drawn = png(crypt, large);
  // This thread stored the textures for itself, where real ones are lent a single copy.
  const withTextures = size();
  new SceneStore(main.memory).tableOf(crypt, large.camera);
  const textures = size() - withTextures;
  expect(textures + 256 * (withTextures - textures)).toBeLessThan(2 ** 32);
  expect(png(crypt, view)).toBe(right);
  expect(drawn).toBe(main.png(crypt, large));
});

test('the pages of a thread that has ended serve the next', async () => {
  const main = await freshThread();
  const sizes = [];
  for (const thread of [2, 3, 4]) {
    const worker = await freshThread({ ...main.memory.share, thread, threads: 2 });
    expect(worker.png(crypt, view)).toBe(right);
    main.memory.freeAllOf(thread);
    sizes.push(worker.size());
  }
  expect(new Set(sizes).size).toBe(1);
});

test('memory is flat through ever new textures, and a scene from before is still right', async () => {
  const { png, size } = await freshThread();
  png(crypt, view);
  const before = size();
  const picture = randomPicture(new Dice(1, 1), 1024, 512);
  const small = { ...view, camera: { ...view.camera, width: 8, height: 8 } };
  for (let scene = 0; scene < sweep(40, 200); scene++) {
    const texture = { name: 'new', picture: { ...picture, bitmap: { ...picture.bitmap } } };
    png({ ...crypt, textures: [...crypt.textures, texture] }, small);
  }
  expect(size() - before).toBeLessThan(48 * MIB);
  expect(png(crypt, view)).toBe(right);
});

test('memory is flat through ever new lit levels', async () => {
  const { png, size } = await freshThread();
  const above = { shot: 'above', camera: { width: 64, height: 64 } };
  const first = await loadScene('scenes/maze.yaml');
  const expected = png(first, resolveState(first, above));
  const before = size();
  for (let level = 0; level < sweep(120, 150); level++) png({ ...first }, resolveState(first, above));
  expect(size() - before).toBeLessThan(12 * MIB);
  expect(png(first, resolveState(first, above))).toBe(expected);
});

test.each([
  ['in the sun', { sun: { angle: 180 } }, 1],
  ['of occlusion', { occlusion: 1 }, 20],
  ['of occlusion, under a light that flickers', { occlusion: 1, lights: [{ x: 1.5, y: 1, flicker: 1 }] }, 20],
])('memory is flat while a shadow %s moves', async (_, light, times) => {
  const { png, size } = await freshThread();
  const yard = await createScene({
    map: ['...', '...'],
    floor: 'white',
    ...light,
    sprites: [{ texture: 'urn', x: 0.5, y: 1, shadow: true }],
    player: { x: 1.5, y: 1.9, z: 2, angle: 90, pitch: -60 },
    camera: { width: 8, height: 8, fov: 120 },
  });
  const moved = (x) => ({ ...resolveState(yard), sprites: new Map([[0, { ...yard.sprites[0], x }]]) });
  const expected = png(yard, moved(0.4));
  const before = size();
  for (let frame = 0; frame < times * sweep(450, 1000); frame++) png(yard, moved(0.5 + frame / 2000 / times));
  expect(size() - before).toBeLessThan(12 * MIB);
  expect(png(yard, moved(0.4))).toBe(expected);
});
