// Each expected value here is worked out from docs/picture.md, with no tracer.

import { describe, expect, test } from 'vitest';
import { pixelAt } from '../reference/judge.ts';
import { graph, panelOf, sceneOf, spriteOf, viewOf, wallOf } from '../reference/sketch.ts';
import { PAINTERS } from './painters.ts';

const placed = (placing) => [
  { ...graph(8, 8, 0), placing: { size: [1, 1], offset: [0, 0], fit: false, ...placing } },
];
const degreesAcross = (tiles) => (Math.atan(tiles / 2) * 360) / Math.PI;
const ONE_COPY = [...graph(8, 8, 0).picture.bitmap.data];

describe.each(PAINTERS)('%s', (_, render) => {
  /** The column and row of the texel straight ahead. */
  const texelSeen = (scene, pose) =>
    pixelAt(render(scene, viewOf(pose, { width: 1, height: 1 })), 0, 0)
      .slice(0, 2)
      .map((level) => level / 16);
  /** Of what is one tile wide and one tile north of the eye. */
  const faceOf = (scene, y, bottom, top) => {
    const camera = { width: 8, height: 8, fov: degreesAcross(1), verticalFov: degreesAcross(top - bottom) };
    return [...render(scene, viewOf({ y: y + 1, z: (bottom + top) / 2, angle: 90 }, camera)).data];
  };

  test('a lawn of size 8 repeats every eight tiles and not sooner', () => {
    const lawn = sceneOf({
      map: Array(18).fill('.'.repeat(18)),
      tiles: { '.': { floor: 0 } },
      textures: placed({ size: [8, 8] }),
    });
    for (let step = 0; step < 18; step++) {
      expect(texelSeen(lawn, { x: step + 0.5, y: 3.5, pitch: -89 })).toEqual([step % 8, 3]);
      expect(texelSeen(lawn, { x: 9.5, y: step + 0.5, pitch: -89 })).toEqual([1, step % 8]);
    }
  });

  test.each([
    ['south', { x: 1.3, y: 3, angle: 90 }, 1.3],
    ['north', { x: 1.3, y: -1, angle: 270 }, -1.3],
    ['west', { x: -1, y: 1.3, angle: 0 }, 1.3],
    ['east', { x: 3, y: 1.3, angle: 180 }, -1.3],
  ])('size and offset move a texture right and down on a %s side', (_, pose, across) => {
    const textures = placed({ size: [4, 2], offset: [0.5, 0.25] });
    const block = sceneOf({ map: ['##', '##'], tiles: { '#': { wall: wallOf(0) } }, textures, sideShade: 1 });
    const texel = (copies) => Math.floor((copies + 1) * 8) % 8;
    expect(texelSeen(block, { ...pose, z: 0.6 })).toEqual([
      texel((across - 0.5) / 4),
      texel((-0.6 - 0.25) / 2),
    ]);
  });

  test('with fit, a door 1.4 high is one door, and it slides whole', () => {
    const door = (open) => ({
      height: 0.2,
      ceilingHeight: 1.6,
      panel: panelOf(0, { open: [{ time: 0, open }] }),
    });
    const sceneWith = (open) =>
      sceneOf({ map: ['D'], tiles: { D: door(open) }, wallHeight: 2, textures: placed({ fit: true }) });
    expect(faceOf(sceneWith(0), 0.5, 0.2, 1.6)).toEqual(ONE_COPY);
    expect(texelSeen(sceneWith(0.5), { x: 0.55, y: 2, z: 1.55, angle: 90 })).toEqual([0, 0]);
  });

  test('with fit, one copy covers the open part of a side', () => {
    const tiles = {
      '#': { wall: wallOf(0) },
      '.': { floor: 0, height: 0.3, ceiling: 0, ceilingHeight: 2.1 },
    };
    const scene = sceneOf({ map: ['#', '.'], tiles, textures: placed({ fit: true }), wallHeight: 3 });
    expect(faceOf(scene, 1, 0.3, 2.1)).toEqual(ONE_COPY);
  });

  test('a sprite shows one whole copy, however its texture is placed', () => {
    const textures = placed({ size: [3, 3], offset: [0.4, 0.4] });
    expect(
      faceOf(sceneOf({ map: [' '], tiles: {}, textures, sprites: [spriteOf(0, {})] }), 0.5, 0, 1),
    ).toEqual(ONE_COPY);
  });
});
