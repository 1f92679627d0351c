import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { pixelChunks } from '../../src/image/png/chunks.ts';
import { depthCoding, depthLevel, labelCoding } from '../../src/render/grey.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { randomScene } from '../reference/random-scene.ts';
import { randomView, VIEWS } from '../reference/random-view.ts';
import { plain, sceneOf, viewOf, wallOf } from '../reference/sketch.ts';
import { rendererOf } from './painters.ts';

function levelsOf(renderer, view, grey) {
  const pieces = [];
  renderer.writePng(view, { stamp: { role: 'frame' }, grey }, (bytes) => pieces.push(Buffer.from(bytes)));
  const stream = [...pixelChunks(Buffer.concat(pieces))].filter(({ type }) => type === 'IDAT');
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
  expect([...rendererOf(corridor).renderDepth(view)]).toEqual([0, 2.5, 0]);
  expect(levelsOf(rendererOf(corridor), view, depthCoding(1000))).toEqual([0, 2500, 0]);
  expect(levelsOf(rendererOf(corridor), view, depthCoding(0.01))).toEqual([0, 1, 0]);
  expect(() => levelsOf(rendererOf(corridor), view, depthCoding(30_000))).toThrow(/does not fit/);
});

test('grey files hold the depths and labels of seeded views', () => {
  for (const seed of seeds(20)) {
    const dice = new Dice(16, seed);
    const scene = randomScene(dice, { heights: true });
    const view = randomView(dice, scene, VIEWS['any pose']);
    const renderer = rendererOf(scene);
    const depths = [...renderer.renderDepth(view)].map((depth) => depthLevel(depth, 100));
    expect(levelsOf(renderer, view, depthCoding(100))).toEqual(depths);
    const levelOf = (label) => label % 65_521;
    expect(levelsOf(renderer, view, labelCoding(levelOf))).toEqual(
      [...renderer.renderLabels(view)].map(levelOf),
    );
  }
});

test('depths are the same after any other layer of the same view', () => {
  for (const seed of seeds(20)) {
    const dice = new Dice(17, seed);
    const scene = randomScene(dice, { heights: true });
    const view = randomView(dice, scene, VIEWS['tall frames']);
    const renderer = rendererOf(scene);
    const alone = Buffer.from(renderer.renderDepth({ ...view }).buffer);
    for (const before of ['render', 'renderLabels', 'renderDepth']) {
      renderer[before](view);
      expect(alone.equals(Buffer.from(renderer.renderDepth(view).buffer))).toBe(true);
    }
  }
});
