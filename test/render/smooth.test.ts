// What a mean over a pixel's footprint must give, whichever way it is found.

import { describe, expect, test } from 'vitest';
import { drawDepths, drawSurfaceIds } from '../../src/render/draw.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { panels, placing, sky, sprites } from '../reference/random-features.ts';
import { randomScene } from '../reference/random-scene.ts';
import { randomState, VIEWS } from '../reference/random-view.ts';
import { paint, panelOf, sceneOf, spriteOf, viewOf, wallOf } from '../reference/sketch.ts';
import { expectRight, PAINTERS } from './painters.ts';
import { redsIn } from './pixels.ts';

const filter = 'smooth';
const ORANGE = [201, 99, 7];
const checker = (side) => paint(side, side, (x, y) => Array(3).fill((x + y) % 2 ? 255 : 0));

/** One picture on every kind of surface. */
function yardOf(picture) {
  return sceneOf({
    map: ['#...........', '.......#....', '...g........', '..........#.'],
    tiles: {
      '#': { wall: wallOf(0) },
      '.': { floor: 0 },
      g: { floor: 0, ceiling: 0, panel: panelOf(0, { along: 'y' }) },
    },
    textures: [{ name: 'one', picture }],
    sprites: [spriteOf(0, { x: 2.5, y: 1.2 }), spriteOf(0, { x: 9, y: 2 })],
    sky: 0,
    sideShade: 1,
    background: ORANGE,
  });
}

const YARD_VIEWS = [
  viewOf({ x: 1.6, y: 1.7, angle: 10 }, { width: 64, height: 40, fov: 100, filter }),
  viewOf({ x: 3.3, y: 2.4, z: 0.2 }, { width: 64, height: 40, fov: 360, lens: 'panorama', filter }),
];

const wallWith = (picture) =>
  sceneOf({ map: ['#'], tiles: { '#': { wall: wallOf(0) } }, textures: [{ name: 'wall', picture }] });

describe.each(PAINTERS)('%s', (_, render) => {
  const colorsIn = (scene) => {
    const pixels = YARD_VIEWS.flatMap((view) => [...new Uint32Array(render(scene, view).data.buffer)]);
    return [...new Set(pixels)].map((pixel) => [...new Uint8Array(Uint32Array.of(pixel).buffer, 0, 3)]);
  };

  test.each([
    [2, 1],
    [7, 3],
    [45, 64],
  ])('a flat colour of %i × %i texels stays exact', (width, height) => {
    expect(colorsIn(yardOf(paint(width, height, () => ORANGE)))).toEqual([ORANGE]);
  });

  test('nothing bleeds in from the neighbours in an atlas', () => {
    const rect = { x: 5, y: 3, width: 21, height: 13 };
    const atlas = paint(32, 32, (x, y) => (x >= 5 && x < 26 && y >= 3 && y < 16 ? ORANGE : [0, 255, 255]));
    expect(colorsIn(yardOf({ ...atlas, ...rect }))).toEqual([ORANGE]);
  });

  test('clear black texels darken no edge', () => {
    const leaves = paint(32, 32, (x, y) => ((x >> 1) % 3 && (y >> 2) % 2 ? [255, 255, 255] : [0, 0, 0, 0]));
    const scene = { ...yardOf(leaves), sky: undefined, background: [255, 255, 0] };
    const tiles = scene.tiles.map(({ symbol, height, ceilingHeight, panel }) => ({
      symbol,
      height,
      ceilingHeight,
      panel,
    }));
    // White over yellow keeps red and green full, and the blues show that it is blended.
    const colors = colorsIn({ ...scene, tiles });
    expect(Math.min(...colors.flatMap((color) => color.slice(0, 2)))).toBe(255);
    expect(colors.length).toBeGreaterThan(20);
  });

  test('magnified pixel art has one blended pixel at each edge, by the share that each texel covers', () => {
    // The wall is 41 pixels wide, so its 4 texels meet at 10.25, 20.5 and 30.75.
    const camera = { width: 41, height: 1, fov: (Math.atan(0.5) * 360) / Math.PI, filter };
    const stripes = wallWith(paint(4, 1, (x) => [x % 2 ? 200 : 0, 0, 0]));
    const runs = [
      [10, 0],
      [1, 150],
      [9, 200],
      [1, 100],
      [9, 0],
      [1, 50],
      [10, 200],
    ];
    expect(redsIn(render(stripes, viewOf({ y: 2, angle: 90 }, camera)))).toEqual(
      runs.flatMap(([count, level]) => Array(count).fill(level)),
    );
  });

  test('a far checker is its mean, on a wall and along a floor', () => {
    const textures = [{ name: 'checker', picture: checker(256) }];
    const floor = sceneOf({ map: Array(40).fill('.'.repeat(40)), tiles: { '.': { floor: 0 } }, textures });
    const camera = { width: 16, height: 8, fov: 20, verticalFov: 3, filter };
    const reds = [
      ...redsIn(render(wallWith(checker(256)), viewOf({ y: 3, angle: 90 }, camera))),
      ...redsIn(render(floor, viewOf({ y: 20, angle: 13, pitch: -3 }, camera))),
    ];
    expect([...new Set(reds)]).toEqual([128]);
  });
});

test('depths and labels are the same with either filter', () => {
  for (const seed of seeds(10)) {
    const dice = new Dice(13, seed);
    const scene = [panels, sprites, sky, placing].reduce(
      (made, add) => add(dice, made),
      randomScene(dice, { heights: true }),
    );
    const nearest = randomState(dice, scene, VIEWS['any pose']);
    const smooth = { ...nearest, camera: { ...nearest.camera, filter } };
    for (const draw of [drawDepths, drawSurfaceIds])
      expect(draw(scene, smooth), `seed ${seed}`).toEqual(draw(scene, nearest));
  }
});

test('a footprint exactly at a threshold of the filter may take either side', () => {
  const dice = new Dice(14);
  // A focal length of 10 pixels makes the footprint 1.2, 1.95 or 3.9 texels each way.
  for (const side of [8, 12, 13, 39]) {
    const scene = wallWith(paint(side, side, () => [dice.whole(0, 255), 0, 0]));
    const camera = { width: 20, height: 10, fov: 90, filter };
    expectRight(
      scene,
      [12, 19.5, 39].map((reach) => viewOf({ y: 1 + reach / side, angle: 90 }, camera)),
    );
  }
});
