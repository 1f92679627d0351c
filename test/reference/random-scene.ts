import type { Color } from '../../src/base/bitmap.ts';
import type { Fog, Picture, Scene, Texture, Tile } from '../../src/render/model/scene.ts';
import type { Dice } from './dice.ts';
import { paint, sceneOf } from './sketch.ts';

const TEXTURES = 6;
const WALLS = [...'#%&'];
const OPEN = [...'.,:;'];

function randomColor(dice: Dice): Color {
  return [dice.whole(0, 255), dice.whole(0, 255), dice.whole(0, 255)];
}

/** Noise, so that a neighbouring texel never passes for the right one. */
export function randomPicture(
  dice: Dice,
  width: number,
  height: number,
  translucent = dice.chance(0.2),
): Picture {
  return paint(width, height, () => [
    ...randomColor(dice),
    translucent ? dice.pick([0, 127, 128, 255, dice.whole(0, 255)]) : 255,
  ]);
}

function randomTextures(dice: Dice): Texture[] {
  const atlas = randomPicture(dice, 37, 29);
  const side = (): number => dice.pick([1, 2, 3, 4, 7, 8, 16, 33, 64]);
  function picture(): Picture {
    if (dice.chance(0.15)) return randomPicture(dice, 1, 1);
    if (dice.chance(0.25)) return randomPicture(dice, dice.pick([32, 45, 128]), dice.pick([32, 37, 64]));
    if (dice.chance(0.7)) return randomPicture(dice, side(), side());
    const [x, y] = [dice.whole(0, atlas.width - 1), dice.whole(0, atlas.height - 1)];
    return { ...atlas, x, y, width: dice.whole(1, atlas.width - x), height: dice.whole(1, atlas.height - y) };
  }
  return Array.from({ length: TEXTURES }, (_, index) => ({
    name: `texture ${index}`,
    picture: picture(),
    oddPicture: dice.chance(0.25) ? picture() : undefined,
  }));
}

function randomTile(dice: Dice, isWall: boolean, wallHeight: number, heights: boolean): Partial<Tile> {
  const texture = (): number => dice.whole(0, TEXTURES - 1);
  const perhaps = (share: number): number | undefined => (dice.chance(share) ? texture() : undefined);
  const wall = isWall ? { north: texture(), east: texture(), south: texture(), west: texture() } : undefined;
  const tile = { wall, floor: perhaps(0.8), ceiling: perhaps(0.6) };
  if (!heights) return tile;

  // Round heights make neighbours meet exactly; the others make slivers.
  const share = (low: number, high: number): number =>
    dice.chance(0.6) ? dice.whole(low * 4, high * 4) / 4 : dice.between(low, high);
  const height = wallHeight * (isWall ? share(-0.25, 2) : dice.pick([0, share(-1, 0.5)]));
  const lowest = isWall ? 0 : height;
  const lowered = lowest + (wallHeight - lowest) * share(0.25, 0.75);
  return { ...tile, height, ceilingHeight: dice.pick([wallHeight, lowered]), lintel: perhaps(0.5) };
}

function randomMap(dice: Dice): string[] {
  const [width, height] = [dice.whole(1, 12), dice.whole(1, 12)];
  const fenced = width > 2 && height > 2 && dice.chance(0.5);
  const wallShare = dice.pick([0, 0.1, 0.2, 0.4]);
  const voidShare = dice.pick([0, 0, 0.15]);
  function symbol(i: number, j: number): string {
    const onEdge = i === 0 || j === 0 || i === width - 1 || j === height - 1;
    if ((fenced && onEdge) || dice.chance(wallShare)) return dice.pick(WALLS);
    return dice.chance(voidShare) ? ' ' : dice.pick(OPEN);
  }
  return Array.from({ length: height }, (_, j) =>
    Array.from({ length: width }, (_, i) => symbol(i, j)).join(''),
  );
}

function randomFog(dice: Dice): Fog {
  const start = dice.pick([0, 1, dice.between(0, 4)]);
  return { color: randomColor(dice), start, end: start + dice.pick([0.01, 4, dice.between(0.5, 20), 5000]) };
}

/** Without `heights`, every floor is at 0, and every wall and ceiling at one height. */
export function randomScene(dice: Dice, { heights }: { heights: boolean }): Scene {
  const wallHeight = dice.pick([1, 1, 1, 1.5, 3, dice.between(0.3, 4)]);
  const tiles = [...WALLS, ...OPEN].map((symbol) => [
    symbol,
    randomTile(dice, WALLS.includes(symbol), wallHeight, heights),
  ]);
  return sceneOf({
    map: randomMap(dice),
    tiles: Object.fromEntries(tiles),
    textures: randomTextures(dice),
    wallHeight,
    background: randomColor(dice),
    sideShade: dice.pick([0.75, 1, 0, dice.between(0, 1)]),
    fog: dice.chance(0.4) ? randomFog(dice) : undefined,
  });
}
