import { expect, test } from 'vitest';
import { Renderer } from '../../src/render/renderer.ts';
import { loadScene } from '../../src/scene/load.ts';
import { resolveView } from '../../src/scene/view/view.ts';
import { buildWorld } from '../../src/world/world.ts';

const scene = await loadScene('scenes/minimal.json');
const view = resolveView(scene, { camera: { samples: 2 } });

test.each([
  ['a PNG', (renderer) => renderer.writePng(view, { stamp: { role: 'still' } }, () => {})],
  ['pixels', (renderer) => renderer.render(view)],
  ['depths', (renderer) => renderer.renderDepth(view)],
])('%s can be abandoned at any row, however few bytes it makes', (_, draw) => {
  let rows = 0;
  const renderer = new Renderer(buildWorld(scene), () => {
    if (++rows === view.camera.height) throw new Error('stopped');
  });
  expect(() => draw(renderer)).toThrow('stopped');
});
