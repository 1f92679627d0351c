import { expect, test } from 'vitest';
import { MIB } from '../../src/base/limits.ts';
import { copyRows, Renderer } from '../../src/render/renderer.ts';
import { threadMemory } from '../../src/render/wasm/memory.ts';
import { resolveState } from '../../src/scene/view/view.ts';
import { room } from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';

// A worker may be given pages that another thread has used.
test.each(['nearest', 'smooth'] as const)('what was left in memory changes no %s pixel', async (filter) => {
  const scene = await room({ floor: 'cobbles', ceiling: 'planks', sky: 'day', lights: [{ x: 2.5, y: 2.5 }] });
  const memory = threadMemory();
  const framesOver = (leftover) =>
    sweep([13], [12, 13, 14, 15]).map((height) => {
      const pages = memory.allocate(64 * MIB);
      memory.bytesAt(pages, 64 * MIB).fill(leftover);
      memory.free(pages, 64 * MIB);
      const state = resolveState(scene, { pose: { angle: -30 }, camera: { width: 17, height, filter } });
      const pixels = new Uint8Array(17 * height * 4);
      new Renderer(memory).draw(scene, state, 'color', copyRows(pixels, 17 * 4));
      return pixels;
    });
  const clean = framesOver(0);
  for (const leftover of [0x41, 0xff]) expect(framesOver(leftover)).toEqual(clean);
});
