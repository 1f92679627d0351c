// Occlusion, exposure, flicker, added sprites, reflections, sliding doors, the sky's placing and sprites of several sizes.
// The expected values are worked out from the rules, and so vouch for the tracer too.

import { describe, expect, test } from 'vitest';
import { drawColors, drawDepths } from '../../src/render/draw.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { pixelAt } from '../reference/judge.ts';
import { mirrors, panels, sky, sprites } from '../reference/random-features.ts';
import { randomScene } from '../reference/random-scene.ts';
import { randomState, VIEWS } from '../reference/random-view.ts';
import { graph, paint, panelOf, plain, sceneOf, spriteOf, viewOf, wallOf } from '../reference/sketch.ts';
import { sweep } from '../sweep.ts';
import { expectRight, PAINTERS } from './painters.ts';
import { BLACK, BLUE, expectNear, GREEN, RED, redsIn, rowsOf, WHITE } from './pixels.ts';

/** One pixel, which looks along a line from the eye to a point. */
function lookingAt([x, y, z], eye) {
  const [east, south] = [x - eye.x, y - eye.y];
  const degrees = (rise, run) => (Math.atan2(rise, run) * 180) / Math.PI;
  const pose = { ...eye, angle: degrees(-south, east), pitch: degrees(z - eye.z, Math.hypot(east, south)) };
  return viewOf(pose, { width: 1, height: 1, fov: 1 });
}

test('occlusion is right across a wide floor, whose cells are cast in runs, and where a sprite has moved onto it', () => {
  const map = Array.from({ length: 16 }, (_, j) => (j === 5 ? '.......#........' : '.'.repeat(16)));
  const tiles = { '#': { wall: wallOf(0) }, '.': { floor: 0, ceiling: 0, ceilingHeight: 0.7 } };
  const scene = {
    ...sceneOf({ map, tiles, textures: [graph(16, 16, 255)], sprites: [spriteOf(0, { x: 9.2, y: 9.6 })] }),
    occlusion: 1,
  };
  const view = viewOf(
    { x: 8.3, y: 13.4, z: 0.65, angle: 93, pitch: -7 },
    { width: 60, height: 120, verticalFov: 20 },
  );
  expectRight(scene, [view, { ...view, sprites: new Map([[0, { ...scene.sprites[0], x: 7.2 }]]) }, view]);
});

describe.each(PAINTERS)('%s', (_, render) => {
  const colorAt = (scene, point, eye, more = {}) =>
    pixelAt(render(scene, { ...lookingAt(point, eye), ...more }), 0, 0);

  describe('occlusion', () => {
    const yard = (more) =>
      sceneOf({
        map: ['######', '#.....', '#.....', '#.....', '#.....'],
        tiles: { '#': { wall: wallOf(0) }, '.': { floor: 0 } },
        textures: [plain(WHITE), plain([0, 0, 0, 0])],
        wallHeight: 3,
        occlusion: 1,
        ...more,
      });
    const eye = { x: 4, y: 4.5, z: 2 };

    test.each([
      ['the foot of a wall to a quarter', [3.5, 1.001, 0], 1 / 4],
      ['a corner to a sixteenth', [1.001, 1.001, 0], 1 / 16],
      // A quarter of a tile away, (2/3)² / 2 of the space is wall.
      ['the floor beside it less', [3.5, 1.25, 0], (7 / 9) ** 2],
      ['the wall as it does the floor', [3.5, 1, 0.25], (7 / 9) ** 2],
      ['nothing three quarters of a tile away', [3.5, 1.75, 0], 1],
    ])('darkens %s', (_, point, left) => {
      expectNear(colorAt(yard(), point, eye), [255 * left]);
      expectNear(colorAt(yard({ occlusion: 0.5 }), point, eye), [(255 * (1 + left)) / 2]);
    });

    test.each([
      ['stands on it', {}, 0.15],
      ['hovers', { z: 0.375 }, 1 - 0.425],
      ['flies', { z: 0.75 }, 1],
      ['is added', { blend: 'add' }, 1],
    ])('darkens the ground by how a sprite %s', (_, more, left) => {
      const scene = yard({ sprites: [spriteOf(1, { x: 3, y: 3, ...more })] });
      expectNear(colorAt(scene, [3, 3, 0], eye), [255 * left]);
      // Its shade goes with it.
      const sprites = new Map([[0, { ...scene.sprites[0], x: 4.5 }]]);
      expectNear(colorAt(scene, [3, 3, 0], eye, { sprites }), [255]);
      expectNear(colorAt(scene, [4.5, 3, 0], eye, { sprites }), [255 * left]);
    });

    test('has no steps, and no seams between cells', () => {
      const scene = yard({ sprites: [spriteOf(1, { x: 2.9, y: 1.4 })] });
      // One row of the floor, across five cells, with the sprite and the corner.
      const view = viewOf(
        { x: 3.5, y: 4.2, z: 3, angle: 90, pitch: -45 },
        { width: 1500, height: 1, fov: 78 },
      );
      const reds = redsIn(render(scene, view));
      expect(Math.max(...reds) - Math.min(...reds)).toBeGreaterThan(80);
      expect(Math.max(...reds.slice(1).map((red, at) => Math.abs(red - reds[at])))).toBeLessThanOrEqual(2);
    });
  });

  describe('on a wall', () => {
    const wall = (texture, more) =>
      sceneOf({
        map: ['###'],
        tiles: { '#': { wall: wallOf(0) } },
        textures: [texture, plain([100, 50, 0, 255])],
        ...more,
      });
    const shown = (scene, more) => colorAt(scene, [1.5, 1, 0.5], { x: 1.5, y: 3, z: 0.5 }, more);
    const clay = plain([153, 102, 51]);

    test.each([
      [0.5, [76.5, 51, 25.5]],
      [1, [153, 102, 51]],
      // 3 / √(1 + 1.8² − 0.6²) = 1.523.
      [3, [233, 155.3, 77.7]],
    ])('an exposure of %s keeps the hue, and does what a glow of as much does', (light, color) => {
      expectNear(shown(wall(clay, { exposure: light })), color);
      expectNear(shown(wall({ ...clay, glows: light }, { exposure: 1 })), color);
    });

    test('an exposure lets light add up beyond 4', () => {
      const lights = [{ x: 1.5, y: 2, z: 0.5, radius: 1e4, brightness: [9, 9, 9] }];
      const dark = plain([10, 10, 10]);
      expectNear(shown(wall(dark, { lights })), [40]);
      // 100 / √(1 + (100² − 10²) / 255²).
      expectNear(shown(wall(dark, { lights, exposure: 1 })), [93.2]);
    });

    test('a light flickers by its place and the time, whatever other lights there are', () => {
      const light = { x: 1.5, y: 2, z: 0.5, radius: 1e4, brightness: [1, 1, 1], flicker: 0.5 };
      const unseen = { ...light, y: -1 };
      const scene = wall(plain([100, 100, 100]), { lights: [unseen, light] });
      // 0.618 · 1.5 + 0.414 · 2 + 0.732 · 0.5 = 2.121, so at 3.516 s all the waves are at 0, and a second later at their tops.
      for (const [time, level] of [
        [3.516, 200],
        [4.516, 250],
        [2.516, 150],
        [0.516, 250],
        [-1.484, 150],
      ])
        expectNear(shown(scene, { time }), [level]);
    });

    test('an added sprite brightens, and fades to nothing in fog', () => {
      const sprites = [spriteOf(1, { x: 1.5, y: 2, blend: 'add' })];
      expectNear(shown(wall(plain([200, 100, 50]), { sprites })), [255, 150, 50]);
      const fog = { color: [10, 20, 30], start: 0, end: 2 };
      expectNear(shown(wall(clay, { sprites, fog })), [60, 45, 30]);
    });
  });

  describe('a floor that reflects', () => {
    const pool = (reflect, more) =>
      sceneOf({
        map: ['#####', '~~~~~', '~~~~~', '~~~~~', '~~~~~'],
        tiles: { '#': { wall: wallOf(0) }, '~': { floor: 1, reflect } },
        textures: [plain(RED), plain(BLUE), plain(GREEN)],
        ...more,
      });
    // The wall is 3 away, and a unit is 92.38 rows tall there.
    const view = viewOf({ x: 2.5, y: 4, angle: 90 }, { height: 400 });

    test('shows the wall again under its foot, and then the sky', () => {
      const frame = render(pool(1, { sky: 2 }), view);
      expect(rowsOf(RED, frame, 160)).toEqual([154, 338]);
      expect(pixelAt(frame, 160, 339)).toEqual(GREEN);
    });

    test('mixes that with its own colour', () => {
      expectNear(pixelAt(render(pool(0.25), view), 160, 300), [63.75, 0, 191.25]);
    });

    test('shows only the part of a sprite that is above it', () => {
      const sunken = spriteOf(2, { x: 2.5, y: 2, z: -0.25, height: 0.5 });
      // 138.56 rows a unit: from 0.25 above the water to its image.
      expect(rowsOf(GREEN, render(pool(1, { sprites: [sunken] }), view), 160)).toEqual([235, 303]);
    });
  });

  test.each([
    ['east', 1, '..rrrrgg'],
    ['west', 1, 'rrgggg..'],
    ['apart', 1, 'rrr..ggg'],
    ['apart', 2, 'rrgggg....rrrrgg'],
    ['apart', 3, 'rggggrrrr......ggggrrrrg'],
  ])('a quarter open, a door that slides %s and is %i wide shows %s', (slide, cells, expected) => {
    const halves = { name: 'halves', picture: paint(2, 1, (x) => (x ? GREEN : RED)) };
    const panel = panelOf(0, { slide, open: [{ time: 0, open: 0.25 }] });
    const scene = sceneOf({ map: ['D'.repeat(cells)], tiles: { D: { panel } }, textures: [halves] });
    // A frame that opens one cell of a double door opens them all.
    const shut = {
      ...scene,
      tiles: scene.tiles.map((tile) => ({ ...tile, panel: tile.panel && panelOf(0, { slide }) })),
    };
    const view = viewOf(
      { x: cells / 2, y: 0.5 + cells / 2, angle: 90 },
      { width: 8 * cells, height: 1, fov: 90 },
    );
    for (const frame of [render(scene, view), render(shut, { ...view, doors: new Map([[0, 0.25]]) })]) {
      const letters = [...expected].map(
        (_, x) => ({ [RED]: 'r', [GREEN]: 'g', [BLACK]: '.' })[pixelAt(frame, x, 0)],
      );
      expect(letters.join('')).toBe(expected);
    }
  });

  test('neighbours that slide apart by different amounts are two doors', () => {
    const door = (open) => ({ panel: panelOf(0, { slide: 'apart', open: [{ time: 0, open }] }) });
    const textures = [{ name: 'red', picture: paint(1, 1, () => RED) }];
    const scene = sceneOf({ map: ['DE'], tiles: { D: door(0), E: door(0.5) }, textures });
    const frame = render(scene, viewOf({ x: 1, y: 1.5, angle: 90 }, { width: 16, height: 1, fov: 90 }));
    const letters = Array.from(
      { length: 16 },
      (_, x) => ({ [RED]: 'r', [BLACK]: '.' })[pixelAt(frame, x, 0)],
    );
    expect(letters.join('')).toBe('rrrrrrrrrr....rr');
  });

  test.each([
    ['up', [31, 64], [65, 134]],
    ['down', [65, 134], [135, 168]],
  ])('a quarter open, a door that slides %s takes its texture along', (slide, red, green) => {
    const halves = { name: 'halves', picture: paint(1, 2, (_, y) => (y ? GREEN : RED)) };
    const panel = panelOf(0, { slide, open: [{ time: 0, open: 0.25 }] });
    const frame = render(
      sceneOf({ map: ['D'], tiles: { D: { panel } }, textures: [halves] }),
      viewOf({ y: 2.5, angle: 90 }),
    );
    expect([rowsOf(RED, frame, 160), rowsOf(GREEN, frame, 160)]).toEqual([red, green]);
  });

  test("a sprite's other frames keep its size of texel, centred, on its base", () => {
    const [standing, lying] = [paint(2, 4, () => RED), paint(4, 1, () => RED)];
    const textures = [
      { name: 'falls', picture: standing, animation: { frames: [standing, lying], rate: 1 } },
    ];
    const scene = sceneOf({ map: [' '], tiles: {}, textures, sprites: [spriteOf(0, { width: 0.5 })] });
    const frame = render(scene, { ...viewOf({ y: 2.5, angle: 90 }), time: 1 });
    // 138.56 pixels a unit: one wide, and a quarter high.
    expect([90, 91, 228, 229].map((x) => rowsOf(RED, frame, x))).toEqual([
      [-1, -1],
      [135, 168],
      [135, 168],
      [-1, -1],
    ]);
  });

  test.each([
    [{}, 'rgbw'],
    [{ skyPlacing: { offset: 90 } }, 'gbwr'],
    [{ skyPlacing: { offset: 22.5, repeat: 2 } }, 'gwgw'],
    [{ sun: { angle: 45, elevation: 40, brightness: [1, 1, 1] } }, 'wrgb'],
    [{ sun: { angle: 45, elevation: 40, brightness: [1, 1, 1] }, skyPlacing: { offset: 0 } }, 'rgbw'],
  ])('with %j, a sky with a sun in it shows %s clockwise from the east', (more, expected) => {
    const colors = { r: RED, g: GREEN, b: BLUE, w: WHITE };
    const textures = [{ name: 'sky', picture: paint(4, 1, (x) => Object.values(colors)[x]), showsSun: true }];
    const scene = sceneOf({ map: [' '], tiles: {}, textures, sky: 0, ...more });
    const shown = [-40, -130, -220, -310].map((angle) =>
      pixelAt(render(scene, viewOf({ angle, pitch: 5 }, { width: 1, height: 1 })), 0, 0),
    );
    expect(shown).toEqual([...expected].map((letter) => colors[letter]));
  });

  test.each([
    [
      1,
      [
        [200, 0, 0],
        [200, 0, 0],
        [200, 0, 0],
        [200, 0, 0],
      ],
    ],
    [
      2,
      [
        [200, 0, 0],
        [150, 0, 50],
        [100, 0, 100],
        [100, 0, 100],
      ],
    ],
  ])('with a repeat of %i, the top row of a sky and the rows above it are %j', (repeat, expected) => {
    const picture = paint(32, 8, (x, y) => (y > 0 ? GREEN : x < 16 ? [200, 0, 0] : [0, 0, 200]));
    const scene = sceneOf({
      map: [' '],
      tiles: {},
      textures: [{ name: 'sky', picture }],
      sky: 0,
      skyPlacing: { repeat },
    });
    const shown = [7.5, 8.5, 9.5, 30].map((rows) => {
      const pitch = (Math.atan((rows * 2 * Math.PI) / (32 * repeat)) * 180) / Math.PI;
      return pixelAt(render(scene, viewOf({ angle: -40, pitch }, { width: 1, height: 1 })), 0, 0);
    });
    expect(shown).toEqual(expected.map((color) => [...color, 255]));
  });
});

test('depth is that of a mirror itself, and of what is behind an added sprite', () => {
  const sketch = (reflect, sprites) =>
    sceneOf({
      map: ['###', '~~~', '~~~'],
      tiles: { '#': { wall: wallOf(0) }, '~': { floor: 1, reflect } },
      textures: [plain(RED), plain(BLUE)],
      sprites,
    });
  const finished = sketch(1, [spriteOf(1, { x: 1.5, y: 1.5, blend: 'add' })]);
  const view = viewOf({ x: 1.5, y: 2.9, angle: 90 });
  const colors = drawColors(finished, view);
  expect(drawDepths(finished, view)).toEqual(drawDepths(sketch(), view));
  expect(drawColors(finished, view)).toEqual(colors);
});

test('a frame with mirrors is the same whole and in bands', () => {
  for (const seed of seeds(sweep(6, 30))) {
    const dice = new Dice(25, seed);
    const scene = [panels, sprites, sky, mirrors].reduce(
      (made, add) => add(dice, made),
      randomScene(dice, { heights: true }),
    );
    const view = randomState(dice, scene, VIEWS['any pose']);
    const state = { ...view, camera: { ...view.camera, width: 24, height: 500, verticalFov: 80 } };
    const bands = [0, 128, 256, 384].flatMap((top) => {
      const region = { left: 0, right: 24, top, bottom: Math.min(top + 128, 500) };
      return [...drawColors({ ...scene }, state, { region }).data];
    });
    expect(bands.join() === drawColors(scene, state).data.join(), `seed ${seed}`).toBe(true);
  }
});
