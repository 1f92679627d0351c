import type { Color } from '../../image/bitmap.ts';
import { LIMITS } from '../../limits.ts';
import { indexOfGreatest, sum } from '../../math/lists.ts';
import { parseColor } from '../color.ts';
import { boxProblem, hasCeiling, isInDoubt, type Layout, type Obstacle, tileAt } from '../layout.ts';
import { quote, type Report } from '../report.ts';
import type { Brightness, Light, Tile } from '../scene.ts';
import type { LightInput, TileLightInput } from '../schema/fittings.ts';
import { DEFAULTS } from '../schema/scene.ts';
import type { Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import { countPlaced, forEachPlaced, type Tiling } from './placing.ts';

type Lamp = NonNullable<Sifted<TileLightInput>>;
type Listed = NonNullable<Sifted<LightInput>>;

const LIGHT_ABOVE_GROUND = 0.5;

/** Nothing for full white. */
export function ambientOf(level: number | string): Brightness | undefined {
  const ambient = typeof level === 'number' ? brightnessOf('white', level) : brightnessOf(level, 1);
  return ambient.every((channel) => channel === 1) ? undefined : ambient;
}

/** The lights of the tiles, row by row, and then the listed ones. */
export function placeLights(
  listed: readonly Listed[],
  layout: Layout,
  tiling: Tiling,
  report: Report,
): Light[] {
  const byTile = tiling.fittings.map(({ light, path = [] }) =>
    light ? { ...light, path: [...path, 'light'] } : undefined,
  );
  if (!fitLimits(listed, byTile, countPlaced(layout.grid, byTile), report)) return [];

  const lights: Light[] = [];
  const place = (lamp: Lamp, path: Path, x: number, y: number): void => {
    if (lamp.z === null || lamp.offset === null || isInDoubt(layout, tiling.doubtful, x, y)) return;
    const z = lamp.z ?? usualHeight(tileAt(layout, Math.floor(x), Math.floor(y)));
    const problem = (lamp.z === undefined && wallProblem(layout, x, y)) || boxProblem(layout, x, y, z);
    if (problem) {
      const at = `x ${x}, y ${y}${lamp.z === undefined ? '' : `, z ${z}`}`;
      const cause = `the light at ${at} is ${problem.cause}, where it lights nothing`;
      report.add({ path, kind: 'light', cause, remedy: problem.remedy });
    }
    const brightness = brightnessOf(
      lamp.color ?? DEFAULTS.light.color,
      lamp.intensity ?? DEFAULTS.light.intensity,
    );
    lights.push({ x, y, z, brightness, radius: lamp.radius ?? DEFAULTS.light.radius });
  };
  forEachPlaced(layout.grid, byTile, (lamp, x, y) => place(lamp, lamp.path, x, y));
  for (const [index, lamp] of listed.entries()) {
    if (lamp.x !== null && lamp.y !== null) place(lamp, ['lights', index], lamp.x, lamp.y);
  }
  return lights;
}

function brightnessOf(color: string, intensity: number): Brightness {
  const [red, green, blue] = (parseColor(color) as Color).map((channel) => (channel / 255) * intensity);
  return [red, green, blue];
}

function usualHeight(tile: Tile): number {
  const z = tile.height + LIGHT_ABOVE_GROUND;
  return hasCeiling(tile) && z >= tile.ceilingHeight ? (tile.height + tile.ceilingHeight) / 2 : z;
}

/** A light with no `z` in a full wall's cell was not meant for the top of the wall. */
function wallProblem(layout: Layout, x: number, y: number): Obstacle | undefined {
  const [i, j] = [Math.floor(x), Math.floor(y)];
  const { wall, height, symbol } = tileAt(layout, i, j);
  if (!wall || height < layout.wallHeight) return undefined;
  return {
    cause: `inside the wall of cell (${i}, ${j}), symbol ${quote(symbol)}`,
    remedy: `Move it to an open cell (a tile's light takes an offset, such as [0, 0.6]), or give a z above ${height}.`,
  };
}

/** A fault goes to the list or the tile that adds the most. */
function fitLimits(
  listed: readonly Listed[],
  byTile: readonly ((Lamp & { readonly path: Path }) | undefined)[],
  counts: Uint32Array,
  report: Report,
): boolean {
  const fits = (
    weigh: (lamp: Lamp) => number,
    most: number,
    has: (total: number) => string,
    remedy: string,
  ): boolean => {
    const shares = [
      sum(listed.map(weigh)),
      ...byTile.map((lamp, tile) => (lamp ? counts[tile] * weigh(lamp) : 0)),
    ];
    if (sum(shares) <= most) return true;
    report.add({
      path: byTile[indexOfGreatest(shares) - 1]?.path ?? ['lights'],
      at: 'key',
      cause: `${has(Math.ceil(sum(shares)))}, past the limit of ${most}`,
      remedy: `${remedy} A tile's light counts once for each of its cells.`,
    });
    return false;
  };
  const area = ({ radius = DEFAULTS.light.radius }: Lamp): number => (radius === null ? 0 : radius * radius);
  return (
    fits(
      () => 1,
      LIMITS.lights,
      (total) => `the scene has ${total} lights`,
      'Use fewer.',
    ) &&
    fits(
      area,
      LIMITS.lightArea,
      (total) => `the squares of the lights' radii add up to ${total}`,
      'Use fewer lights, or smaller radii.',
    )
  );
}
