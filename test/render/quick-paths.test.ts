// The painters' quick paths must give the very pixels of their general ones. GRIDCAST_SEED_FACTOR=50 tries fifty times as many.

import { describe, expect, onTestFinished, test } from 'vitest';
import { LENSES } from '../../src/render/model/scene.ts';
import { copyRows, Renderer } from '../../src/render/renderer.ts';
import { threadMemory } from '../../src/render/wasm/memory.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { degrees } from '../reference/numbers.ts';
import {
  ambient,
  EVERYTHING,
  lights,
  mirrors,
  panels,
  sky,
  smooth,
  sprites,
} from '../reference/random-features.ts';
import { randomPicture, randomScene } from '../reference/random-scene.ts';
import { randomState, VIEWS } from '../reference/random-view.ts';
import { sweep } from '../sweep.ts';

const memory = threadMemory();

/** Each has a renderer of its own, and so its own mipmaps. */
const [drawQuickly, drawGenerally] = [true, false].map((takesQuickPaths) => {
  const renderer = new Renderer(memory);
  return (scene, state) => {
    const { width, height } = state.camera;
    const pixels = new Uint32Array(width * height);
    memory.kernels.setQuickPaths(takesQuickPaths);
    renderer.draw(scene, state, 'color', copyRows(pixels, width * 4));
    return pixels;
  };
});

/** Sides at and about the limits of the quick paths. */
function longTextures(dice, scene) {
  const long = () => dice.pick([100, 256, 500, 511, 512, 513, 1023, 1024, 1025, 2500]);
  const picture = () =>
    dice.chance(0.7)
      ? randomPicture(dice, dice.whole(1, 6), long())
      : randomPicture(dice, long(), dice.whole(1, 6));
  return { ...scene, textures: scene.textures.map((texture) => ({ ...texture, picture: picture() })) };
}

/** A few columns of a large frame, in which texels and squares of light are many rows tall. */
const magnified = (propose) => (dice, scene) => {
  const width = dice.whole(1, 12);
  const height = dice.pick([dice.whole(1, 40), dice.whole(200, 900)]);
  const focalLength = dice.pick([256, 960, dice.between(30, 1000), dice.between(1000, 20_000)]);
  const angleOver = (pixels) => 2 * degrees(Math.atan(pixels / 2 / focalLength));
  const camera = {
    width,
    height,
    lens: dice.pick(LENSES),
    fov: dice.chance(0.8) ? angleOver(width) : dice.between(1, 90),
    verticalFov: angleOver(height),
    samples: dice.pick([1, 1, 1, 1, 2, dice.whole(3, 8)]),
  };
  return { ...propose(dice, scene), camera };
};

describe.each([
  ['the smooth filter', [panels, sprites, sky, smooth]],
  ['long textures', [longTextures, panels, sprites, sky, smooth]],
  ['lights', [panels, sprites, ambient, lights]],
  ['everything, smooth', [...EVERYTHING, smooth]],
  ['mirrors', [panels, sprites, sky, ambient, lights, mirrors, smooth]],
])('%s', { timeout: 0 }, (_, features) => {
  test.each(Object.keys(VIEWS).map((name, kind) => [name, kind]))('%s', (name, kind) => {
    onTestFinished(() => memory.kernels.setQuickPaths(true));
    for (const seed of seeds(sweep(1, 20))) {
      const dice = new Dice(kind, seed);
      const scene = features.reduce((scene, add) => add(dice, scene), randomScene(dice, { heights: true }));
      for (const propose of [VIEWS[name], ...Array(8).fill(magnified(VIEWS[name]))]) {
        const state = randomState(dice, scene, propose);
        const general = drawGenerally(scene, state);
        const firstWrong = drawQuickly(scene, state).findIndex((pixel, at) => pixel !== general[at]);
        expect(firstWrong, `seed ${seed}, ${JSON.stringify(state)}`).toBe(-1);
      }
    }
  });
});
