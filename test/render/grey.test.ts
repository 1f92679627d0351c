import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { drawLabels } from '../../src/datasets/truth/draw.ts';
import { labelsOf } from '../../src/datasets/truth/labels.ts';
import { pixelChunks } from '../../src/formats/png/chunks.ts';
import { pngBytes } from '../../src/formats/png/write.ts';
import { depthLevel, drawColors, drawDepths, drawSurfaceIds, pngSourceOf } from '../../src/render/draw.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { randomScene } from '../reference/random-scene.ts';
import { randomView, VIEWS } from '../reference/random-view.ts';
import { plain, sceneOf, viewOf, wallOf } from '../reference/sketch.ts';

function levelsOf(scene, view, layer) {
  const file = pngBytes(pngSourceOf(scene, view, layer));
  const stream = [...pixelChunks(file)].filter(({ type }) => type === 'IDAT');
  const rows = inflateSync(Buffer.concat(stream.map(({ data }) => data)));
  const { width, height } = view.camera;
  return Array.from({ length: width * height }, (_, at) =>
    rows.readUInt16BE(at * 2 + Math.floor(at / width) + 1),
  );
}

const corridor = sceneOf({
  map: ['...#'],
  tiles: { '#': { wall: wallOf(0) } },
  textures: [plain([9, 9, 9])],
});

test('a wall is as deep as it is far, and nothing is 0', () => {
  const view = viewOf({}, { width: 1, height: 3, verticalFov: 90 });
  expect([...drawDepths(corridor, view)]).toEqual([0, 2.5, 0]);
  expect(levelsOf(corridor, view, { kind: 'depth', levelsPerTile: 1000 })).toEqual([0, 2500, 0]);
  expect(levelsOf(corridor, view, { kind: 'depth', levelsPerTile: 0.01 })).toEqual([0, 1, 0]);
  expect(() => levelsOf(corridor, view, { kind: 'depth', levelsPerTile: 30_000 })).toThrow(/does not fit/);
});

test('grey files hold the depths and labels of seeded views', () => {
  for (const seed of seeds(20)) {
    const dice = new Dice(16, seed);
    const scene = randomScene(dice, { heights: true });
    const view = randomView(dice, scene, VIEWS['any pose']);
    const depths = [...drawDepths(scene, view)].map((depth) => depthLevel(depth, 100));
    expect(levelsOf(scene, view, { kind: 'depth', levelsPerTile: 100 })).toEqual(depths);
    const labels = [...drawSurfaceIds(scene, view)].map(labelsOf(scene).labelOf);
    expect(levelsOf(scene, view, { kind: 'numbers', numberOf: labelsOf(scene).labelOf })).toEqual(labels);
    expect([...drawLabels(scene, view)]).toEqual(labels);
  }
});

test('depths are the same after any other layer of the same view', () => {
  for (const seed of seeds(20)) {
    const dice = new Dice(17, seed);
    const scene = randomScene(dice, { heights: true });
    const view = randomView(dice, scene, VIEWS['tall frames']);
    const alone = Buffer.from(drawDepths(scene, { ...view }).buffer);
    for (const before of [drawColors, drawLabels, drawSurfaceIds, drawDepths]) {
      before(scene, view);
      expect(alone.equals(Buffer.from(drawDepths(scene, view).buffer))).toBe(true);
    }
  }
});
