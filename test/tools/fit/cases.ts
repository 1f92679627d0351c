// Seeded levels, poses, styles and bugs for the textbook caster. The tests and the benchmark share them.

import { compare, createScene, render, type SceneInput } from 'gridcast';
import { randomStream } from '../../../src/base/math/random.ts';
import { castTextbook } from './textbook.ts';

const WALLS = ['bricks', 'stone', 'mossy', 'rubble', 'planks', 'timber', 'metal', 'door', 'banner', 'torch'];
const FLOORS = ['flagstones', 'cobbles', 'dirt', 'grass', 'marble', 'planks'];
const FACES = ['north', 'east', 'south', 'west'];

/** Each bug by the name that gridcast should give it, with the ways of planting it. */
export const BUGS = {
  'mirrored-textures': [['north', 'east'], ['south', 'west'], ['north', 'west'], FACES, ['east']].map(
    (faces) => ({
      mirroredFaces: faces,
    }),
  ),
  'swapped-textures': [
    { swapped: { north: 'south', south: 'north', east: 'west', west: 'east' } },
    { swapped: { north: 'south', south: 'north' } },
    { swapped: { east: 'west', west: 'east' } },
    { swapped: { north: 'west', west: 'north', south: 'east', east: 'south' } },
  ],
  fisheye: [{ fisheye: true }, { correctsTwice: true }],
  'red-blue': [{ redBlue: true }],
  mirrored: [{ mirrored: true }],
  'upside-down': [{ upsideDown: true }],
  'corner-start': [{ corner: true }],
};

/** Bugs that gridcast has no name for. A free camera can absorb much of the first three. */
export const OTHER_BUGS = {
  slide: [{ slides: true }],
  skew: [{ skew: 0.2 }, { skew: -0.3 }],
  stretch: [{ stretch: 2 }, { stretch: 0.5 }, { stretch: 1.5 }],
  squeeze: [{ squeezes: true }],
  planes: [{ floor: [0, 0, 0], ceiling: [0, 0, 0] }, { floor: [250, 250, 10] }, { ceiling: [10, 240, 230] }],
};

/** A built-in pattern's texels: a wall of it that just fills a frame. */
async function texelsOf(pattern, seed) {
  const scene = await createScene({
    map: ['.#'],
    tiles: { '#': { wall: { pattern, seed } }, '.': {} },
    sideShade: 1,
    player: { x: 0.5, y: 0.5, angle: 0 },
    camera: { width: 64, height: 64, fov: 90 },
  });
  return render(scene);
}

/** Eight by eight squares of one hue. With so few edges, a view that is a little off stays within the tolerance. */
function coarseTexels(random) {
  const color = [0, 0, 0].map(() => 40 + 170 * random());
  const squares = Array.from({ length: 64 }, () => 0.4 + 0.8 * random());
  const data = Uint8Array.from({ length: 64 * 64 * 4 }, (_, at) =>
    at % 4 === 3 ? 255 : color[at % 4] * squares[(at >> 11) * 8 + ((at >> 5) & 7)],
  );
  return { width: 64, height: 64, data };
}

/** Rooms with gaps in their walls, and pillars. */
function drawMap(random, whole) {
  const [width, height] = [8 + whole(25), 8 + whole(25)];
  const [density, room] = [0.04 + 0.2 * random(), 4 + whole(8)];
  return Array.from({ length: height }, (_, j) =>
    Array.from({ length: width }, (_, i) => {
      if (i === 0 || j === 0 || i === width - 1 || j === height - 1) return '1';
      return random() < (i % room === 0 || j % room === 0 ? 0.7 : density) ? '1' : '0';
    }).join(''),
  );
}

/** The share of the pixels in which two pictures differ clearly. */
export function shareApart(one, other) {
  let count = 0;
  for (let at = 0; at < one.data.length; at += 4)
    if ([0, 1, 2].some((channel) => Math.abs(one.data[at + channel] - other.data[at + channel]) > 12))
      count++;
  return (4 * count) / one.data.length;
}

/** A level as a scene's data, a screenshot of it, the true view, and a guess within a tile and 20° of that. */
export async function makeCase(
  seed,
  { bug = '', width = 640, height = 480, isCoarse = false, style: chosen = {} } = {},
) {
  const random = randomStream(seed, 13);
  const whole = (count) => Math.floor(random() * count);
  const pick = (items) => items[whole(items.length)];
  const chance = (share) => random() < share;

  const map = drawMap(random, whole);
  const first = whole(WALLS.length);
  const walls = {};
  for (const [index, face] of FACES.entries())
    walls[face] = isCoarse
      ? coarseTexels(randomStream(seed, index))
      : await texelsOf(WALLS[(first + 3 * index) % WALLS.length], seed);
  const isTextured = chance(0.3);
  const flat = () => (isTextured ? texelsOf(pick(FLOORS), seed + 1) : [0, 0, 0].map(() => 30 + whole(190)));
  const level = { map, walls, floor: await flat(), ceiling: await flat() };

  const plane = chance(0.7) ? 0.66 : pick([Math.tan(Math.PI / 6), 1, 0.5 + 0.4 * random()]);
  const sideShade = pick([1, 1, 0.5]);
  const style = {
    width,
    height,
    plane,
    focal: plane === 0.66 || chance(0.5) ? height : width / 2 / plane,
    shades: [1, sideShade],
    centred: chance(0.15),
    equalAngles: chance(0.12),
    halvesFirst: chance(0.7),
    fixedPoint: chance(0.3),
    fade: chance(0.25) && pick(['linear', 'inverse']),
    fadesRadially: chance(0.3),
    fadesFloor: chance(0.5),
    minimap: chance(0.25),
    weapon: chance(0.2),
    ...chosen,
  };

  const open = map.flatMap((row, j) => [...row].flatMap((cell, i) => (cell === '0' ? [[i, j]] : [])));
  const somewhere = (place, angle) => {
    const [i, j] = pick(open);
    return { x: i + place(), y: j + place(), angle };
  };
  /** A bug that the view does not show, or a corner that is part of a wall, is no test. */
  function shoot() {
    const start = somewhere(() => 0.5, 90 * whole(4));
    const pose = bug === 'corner-start' ? start : somewhere(() => 0.15 + 0.7 * random(), 360 * random());
    const planted = bug ? pick(BUGS[bug] ?? OTHER_BUGS[bug]) : {};
    const [i, j] = [Math.floor(pose.x), Math.floor(pose.y)];
    if (planted.corner && [map[j - 1][i - 1], map[j - 1][i], map[j][i - 1]].includes('1')) return shoot();
    const screenshot = castTextbook(level, pose, style, planted);
    const isShown = !bug || shareApart(screenshot, castTextbook(level, pose, style, {})) > 0.02;
    return isShown ? { start, pose, planted, screenshot } : shoot();
  }
  const { start, pose, planted, screenshot } = shoot();

  const [away, bearing] = [Math.sqrt(random()), 2 * Math.PI * random()];
  const stand = planted.corner ? { ...pose, x: pose.x - 0.5, y: pose.y - 0.5 } : pose;
  const degrees = (tangent) => (Math.atan(tangent) * 360) / Math.PI;
  const texture = (flat) => (flat.data ? flat : `#${Buffer.from(flat).toString('hex')}`);
  return {
    data: {
      map,
      tiles: { 1: { wall: walls }, 0: {} },
      floor: texture(level.floor),
      ceiling: texture(level.ceiling),
      sideShade,
      player: start,
      camera: { width, height, fov: 66.85, verticalFov: 53.13 },
    } as SceneInput,
    walls,
    screenshot,
    style,
    planted,
    pose: stand,
    camera: {
      fov: degrees(style.plane),
      verticalFov: degrees(height / 2 / style.focal),
      lens: style.equalAngles ? ('angular' as const) : ('flat' as const),
    },
    guess: {
      x: stand.x + away * Math.cos(bearing),
      y: stand.y + away * Math.sin(bearing),
      angle: stand.angle + 40 * random() - 20,
    },
  };
}

/** Within 0.02 tile and 0.2° of the true pose or of a twin of it in another cell, or else with the same picture. */
export async function isFound(scene, { pose, camera }, fit) {
  if (!fit) return false;
  const { x, y, angle, fov, verticalFov, lens } = fit;
  const quarters = ((Math.round((angle - pose.angle) / 90) % 4) + 4) % 4;
  const [u, v] = [
    [pose.x, pose.y],
    [pose.y, -pose.x],
    [-pose.x, -pose.y],
    [-pose.y, pose.x],
  ][quarters];
  const twin = { x: u + Math.round(x - u), y: v + Math.round(y - v), angle: pose.angle + 90 * quarters };
  const turn = Math.abs(((angle - twin.angle + 900) % 360) - 180);
  const isAtTwin = Math.hypot(x - twin.x, y - twin.y) <= 0.02 && turn <= 0.2;
  if (isAtTwin && quarters === 0 && Math.hypot(x - pose.x, y - pose.y) <= 0.02) return true;
  const view = isAtTwin
    ? { pose: twin, camera }
    : { pose: { x, y, angle }, camera: { fov, verticalFov, lens } };
  const frames = [render(scene, { pose, camera }), render(scene, view)] as const;
  return (await compare(...frames, { tolerance: 2, shift: 1, maxPixels: '0.5%' })).status === 'same';
}
