import { expect, test } from 'vitest';
import { pngBytes } from '../../src/formats/png/write.ts';
import { loadScene } from '../../src/loading/load.ts';
import { drawColors, drawDepths, pngSourceOf } from '../../src/render/draw.ts';
import { resolveState } from '../../src/scene/view/view.ts';

const scene = await loadScene('scenes/minimal.json');
const view = resolveState(scene, { camera: { samples: 2 } });

test.each([
  ['a PNG', (options) => pngBytes(pngSourceOf(scene, view, { kind: 'color' }, options))],
  ['pixels', (options) => drawColors(scene, view, options).data],
  ['depths', (options) => drawDepths(scene, view, options)],
])('%s can be abandoned at any row, however few bytes it makes, and the next is right', (_, draw) => {
  const whole = Buffer.from(draw().buffer);
  let rows = 0;
  const checkpoint = () => {
    if (++rows === view.camera.height) throw new Error('stopped');
  };
  expect(() => draw({ checkpoint })).toThrow('stopped');
  expect(whole.equals(Buffer.from(draw().buffer))).toBe(true);
});
