import type { Fault } from '../errors.ts';
import { quote } from './report.ts';
import type { Player, Scene, Tile } from './scene.ts';

type Layout = Pick<Scene, 'grid' | 'tiles' | 'wallHeight'>;
type Eye = Pick<Player, 'x' | 'y' | 'z'>;
type EyeProblem = Pick<Fault, 'cause' | 'remedy'>;

const EYE_ABOVE_GROUND = 0.5;
const TUTORIAL_UNITS = 64;

/** The height of the eye: as given, or else half a tile above its cell's ground. */
export function eyeHeight(scene: Layout, { x, y, z }: Eye): number {
  return z ?? tileAt(scene, Math.floor(x), Math.floor(y)).height + EYE_ABOVE_GROUND;
}

/** Why the eye may not be here, if it may not. Looks at four cells at most. */
export function eyeProblem(scene: Layout, player: Eye): EyeProblem | undefined {
  const problem = obstacle(scene, player);
  if (!problem) return undefined;
  const { x, y, z } = player;
  return {
    cause: `the eye at x ${x}, y ${y}${z === undefined ? '' : `, z ${z}`} is ${problem.cause}`,
    remedy: likelySlip(scene, player) ?? problem.remedy,
  };
}

function obstacle(scene: Layout, eye: Eye): EyeProblem | undefined {
  const column = Math.floor(eye.x);
  const row = Math.floor(eye.y);
  const z = eyeHeight(scene, eye);
  const unfounded = eye.z === undefined ? missingGround(scene, column, row) : undefined;
  if (unfounded) return unfounded;
  // On a grid line the eye touches the cells on both sides of it.
  for (let j = row; j >= Math.ceil(eye.y) - 1; j--) {
    for (let i = column; i >= Math.ceil(eye.x) - 1; i--) {
      const tile = tileAt(scene, i, j);
      const box = boxAt(scene, tile, z);
      if (!box) continue;
      const where = `the ${box} of cell (${i}, ${j}), symbol ${quote(tile.symbol)}`;
      if (i !== column || j !== row) {
        return {
          cause: `on the surface of ${where}`,
          remedy: 'Move it off the grid line: the middles of cells end in .5.',
        };
      }
      const remedy =
        box === 'ceiling'
          ? `Move it, or give a z under ${tile.ceilingHeight} or above ${scene.wallHeight}.`
          : `Move it to an open cell, or give a z above ${tile.height}.`;
      return { cause: `inside or on ${where}`, remedy };
    }
  }
  return undefined;
}

/** Without `z`, the eye needs a cell to stand in. */
function missingGround(scene: Layout, i: number, j: number): EyeProblem | undefined {
  const tile = tileAt(scene, i, j);
  if (tile !== scene.tiles[0] && tile.height < scene.wallHeight) return undefined;
  const { width, height } = scene.grid;
  const move = 'Move it to an open cell (x counts columns and y rows, from 0)';
  if (tile === scene.tiles[0]) {
    const cause = isOnMap(scene, i, j)
      ? `over the void of cell (${i}, ${j})`
      : `off the ${width}×${height} map`;
    return { cause, remedy: `${move}, or give z to look from there.` };
  }
  return {
    cause: `inside the ${tile.wall ? 'wall' : 'ground'} of cell (${i}, ${j}), symbol ${quote(tile.symbol)}`,
    remedy: `${move}, or give a z above ${tile.height} to look from over it.`,
  };
}

function boxAt(scene: Layout, tile: Tile, z: number): 'wall' | 'ground' | 'ceiling' | undefined {
  const hasGround = tile.wall !== undefined || tile.floor !== undefined;
  if (hasGround && z <= tile.height && (z >= 0 || z >= mapBase(scene.tiles)))
    return tile.wall ? 'wall' : 'ground';
  const hasCeiling = tile.ceiling !== undefined && tile.ceilingHeight > tile.height;
  return hasCeiling && z >= tile.ceilingHeight && z <= scene.wallHeight ? 'ceiling' : undefined;
}

const bases = new WeakMap<readonly Tile[], number>();

/** Where every ground box starts. Remembered, since a sequence asks for each pose. */
function mapBase(tiles: readonly Tile[]): number {
  const base = bases.get(tiles) ?? tiles.reduce((lowest, tile) => Math.min(lowest, tile.height), 0);
  bases.set(tiles, base);
  return base;
}

function likelySlip(scene: Layout, { x, y }: Eye): string | undefined {
  const scaled = { x: x / TUTORIAL_UNITS, y: y / TUTORIAL_UNITS };
  const isFar = !isOnMap(scene, x, y) || Math.max(x, y) >= TUTORIAL_UNITS;
  if (isFar && !obstacle(scene, scaled)) {
    return `Tutorials count 64 units a tile, and gridcast counts 1. Divided by 64, x ${scaled.x}, y ${scaled.y} is on an open cell.`;
  }
  if (!isOnMap(scene, x, y) && !obstacle(scene, { x: y, y: x })) {
    return `Are x and y swapped? x counts columns and y rows, and x ${y}, y ${x} is on an open cell.`;
  }
  return undefined;
}

function isOnMap({ grid }: Layout, x: number, y: number): boolean {
  return x >= 0 && y >= 0 && x < grid.width && y < grid.height;
}

function tileAt(scene: Layout, i: number, j: number): Tile {
  return scene.tiles[isOnMap(scene, i, j) ? scene.grid.cells[j * scene.grid.width + i] : 0];
}
