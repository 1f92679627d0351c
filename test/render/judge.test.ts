import { describe, expect, test } from 'vitest';
import { drawSurfaceIds } from '../../src/render/draw.ts';
import { faultsIn, surfaceFaultsIn } from '../reference/judge.ts';
import { graph, plain, sceneOf, viewOf, wallOf } from '../reference/sketch.ts';
import { speckleIn } from '../reference/speckle.ts';
import { Tracer } from '../reference/tracer.ts';

const room = sceneOf({
  map: ['#####', '#...#', '#...#', '#...#', '#####'],
  tiles: { '#': { wall: wallOf(0) }, '.': { floor: 1, ceiling: 2 } },
  textures: [graph(8, 8, 200), graph(8, 8, 100), plain([40, 50, 60])],
});
const tracer = new Tracer(room);

describe('the judge', () => {
  const view = viewOf({ x: 1.7, y: 3.3, angle: 40 }, { width: 64, height: 40, fov: 80 });
  const [ceiling, shadedWall] = [
    [32, 0],
    [55, 20],
  ];

  function faultsAfterAdding(levels, [x, y], channel = 2) {
    const frame = tracer.render(view);
    frame.data[(y * frame.width + x) * 4 + channel] += levels;
    return faultsIn(frame, tracer, view);
  }

  /** The frame whose rays all pass this far below the centres of their pixels. */
  function shifted(pixels) {
    const focalLength = 32 / Math.tan((40 * Math.PI) / 180);
    const pitch = (-Math.atan(pixels / focalLength) * 180) / Math.PI;
    return tracer.render({ ...view, pose: { ...view.pose, pitch } });
  }

  test('passes a right frame', () => {
    expect(faultsIn(tracer.render(view), tracer, view)).toEqual([]);
  });

  test('allows a shaded pixel 2 levels, and not 3', () => {
    expect(faultsAfterAdding(2, shadedWall)).toEqual([]);
    expect(faultsAfterAdding(-2, shadedWall)).toEqual([]);
    expect(faultsAfterAdding(3, shadedWall)).toEqual([expect.stringContaining('pixel 55,20')]);
    expect(faultsAfterAdding(-3, shadedWall)).toHaveLength(1);
  });

  test.each([0, 1, 2, 3])('allows an untouched texel no change in channel %i', (channel) => {
    expect(faultsAfterAdding(-1, ceiling, channel)).toEqual([expect.stringContaining('pixel 32,0')]);
  });

  test('allows rays to stray by 1/40 pixel, and not by 1/25', () => {
    expect(shifted(1 / 40)).not.toEqual(shifted(0));
    expect(faultsIn(shifted(1 / 40), tracer, view)).toEqual([]);
    expect(faultsIn(shifted(1 / 25), tracer, view)).not.toEqual([]);
  });

  test.each([
    ['another side shade', { sideShade: 0.77 }],
    ['faint fog', { fog: { color: [0, 0, 0], start: 0, end: 200 } }],
    ['taller walls', { tiles: room.tiles.map((tile) => ({ ...tile, ceilingHeight: 0.99 })) }],
  ])('rejects a frame with %s', (_, change) => {
    expect(faultsIn(new Tracer({ ...room, ...change }).render(view), tracer, view)).not.toEqual([]);
  });

  test.each([2, 3, 8])('tells %i samples a side from one fewer', (samples) => {
    const sampled = (count) => ({
      ...view,
      camera: { ...view.camera, width: 12, height: 8, samples: count },
    });
    expect(faultsIn(tracer.render(sampled(samples)), tracer, sampled(samples))).toEqual([]);
    expect(faultsIn(tracer.render(sampled(samples - 1)), tracer, sampled(samples))).not.toEqual([]);
  });

  test('rejects the label of another surface', () => {
    const labels = drawSurfaceIds(room, view);
    labels[32] = labels.at(-1);
    expect(surfaceFaultsIn(labels, tracer, view)).toEqual([
      expect.stringContaining('pixel 32,0 is labelled floor'),
    ]);
  });

  test('rejects a frame of another size', () => {
    const frame = tracer.render({ ...view, camera: { ...view.camera, height: 41 } });
    expect(faultsIn(frame, tracer, view)).toEqual([expect.stringContaining('64×41')]);
  });
});

test('the speckle check passes either side of an edge, but not a mix', () => {
  // The middle row looks at z = 0.5, between two rows of the wall's texels.
  const view = viewOf({ x: 2.5, y: 3, angle: 90 }, { width: 20, height: 15, fov: 20 });
  const [above, below] = [1e-7, -1e-7].map((pitch) =>
    tracer.render({ ...view, pose: { ...view.pose, pitch } }),
  );
  expect(speckleIn(above, tracer, view).faults).toEqual([]);
  expect(speckleIn(below, tracer, view).faults).toEqual([]);

  const middle = (7 * 20 + 10) * 4;
  above.data.set(below.data.subarray(middle, middle + 4), middle);
  expect(faultsIn(above, tracer, view)).toEqual([]);
  expect(speckleIn(above, tracer, view).faults).toContain('pixels 10,7 and 11,7');
});
