import { expect, test } from 'vitest';
import { Renderer } from '../../src/render/renderer.ts';
import { loadScene } from '../../src/scene/load.ts';
import { resolveView } from '../../src/scene/view/view.ts';
import { allocate } from '../../src/wasm/memory.ts';
import { buildWorld } from '../../src/world/world.ts';

const scene = await loadScene('scenes/crypt.yaml');

function pngOf(renderer, camera) {
  const pieces = [];
  const view = resolveView(scene, { camera });
  renderer.writePng(view, { stamp: { role: 'still' } }, (bytes) => pieces.push(Buffer.from(bytes)));
  return Buffer.concat(pieces);
}

test('a thread whose buffers lie past 2 GiB, where addresses look negative, writes the same file', () => {
  const world = buildWorld(scene);
  const low = pngOf(new Renderer(world), { samples: 2 });
  allocate(world.memory, 3 * 2 ** 30);
  expect(pngOf(new Renderer(world), { samples: 2 }).equals(low)).toBe(true);
});

test('one memory has room for 256 threads at 1080p', () => {
  const world = buildWorld(scene);
  const before = world.memory.buffer.byteLength;
  pngOf(new Renderer(world), { width: 1920, height: 1080, samples: 1 });
  expect(before + 256 * (world.memory.buffer.byteLength - before)).toBeLessThan(2 ** 32);
});
