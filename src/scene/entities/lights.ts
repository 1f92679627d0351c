import type { Color } from '../../base/bitmap.ts';
import { LIMITS } from '../../base/limits.ts';
import { sum } from '../../base/math/lists.ts';
import { rounded } from '../../base/words.ts';
import { parseColor } from '../../render/model/color.ts';
import {
  boxProblem,
  hasCeiling,
  type Layout,
  type Obstacle,
  tileAt,
  tileTitle,
  touchesInvalidTile,
} from '../../render/model/layout.ts';
import type { Brightness, Light, Sun, Tile } from '../../render/model/scene.ts';
import type { Problems } from '../problems.ts';
import { LIGHT_DEFAULTS, type LightInput, PLAIN_LIGHT, type TileLightInput } from '../schema/entities.ts';
import { SUN_DEFAULTS, type SunInput } from '../schema/lighting.ts';
import type { Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import { Placer, partName, type Thing, type Tiling } from './placing.ts';

type LightData = NonNullable<Sifted<TileLightInput>>;
type Listed = NonNullable<Sifted<LightInput>>;

const LIGHT_ABOVE_GROUND = 0.5;

/** A fraction of an ambient light. Returns undefined for full white. */
export function ambientOf(level: number | string, share: number): Brightness | undefined {
  const ambient =
    typeof level === 'number' ? brightnessOf('white', level * share) : brightnessOf(level, share);
  return ambient.every((channel) => channel === 1) ? undefined : ambient;
}

export function sunOf(input: SunInput): Sun {
  const { angle, elevation, color, intensity } = { ...SUN_DEFAULTS, ...input };
  return { angle, elevation, brightness: brightnessOf(color, intensity) };
}

/** The lights of the tiles, row by row, then those of the things, and then the listed ones. */
export function placeLights(
  listed: readonly Listed[],
  layout: Layout,
  tiling: Tiling,
  report: Problems,
): Light[] {
  const placer = new Placer('light', layout.grid, tiling);
  if (!fitLimits(listed, placer, report)) return [];

  const lights: Light[] = [];
  const place = (light: LightData, path: Path, x: number, y: number, thing?: Thing): void => {
    if (light.z === null || light.offset === null || touchesInvalidTile(layout, tiling.invalidTiles, x, y))
      return;
    const z = heightOf(light.z, thing, tileAt(layout, Math.floor(x), Math.floor(y)));
    const hasNoZ = (thing ?? light).z === undefined;
    const problem = (hasNoZ && wallProblem(layout, x, y)) || boxProblem(layout, x, y, z);
    if (problem) {
      const at = `x ${rounded(x)}, y ${rounded(y)}${hasNoZ ? '' : `, z ${rounded(z)}`}`;
      const cause = `${thing ? partName(path, thing) : 'the light'} at ${at} is ${problem.cause}, where it lights nothing`;
      report.add({
        path: thing?.path ?? path,
        kind: 'light',
        code: problem.code,
        cause,
        remedy: problem.remedy,
      });
    }
    const brightness = brightnessOf(
      light.color ?? LIGHT_DEFAULTS.color,
      light.intensity ?? LIGHT_DEFAULTS.intensity,
    );
    lights.push({ x, y, z, brightness, radius: LIGHT_DEFAULTS.radius, ...PLAIN_LIGHT.load(light) });
  };
  placer.visit((light, x, y, thing) => place(light, light.path, x, y, thing));
  for (const [index, light] of listed.entries()) {
    if (light.x !== null && light.y !== null) place(light, ['lights', index], light.x, light.y);
  }
  return lights;
}

function brightnessOf(color: string, intensity: number): Brightness {
  const [red, green, blue] = (parseColor(color) as Color).map((channel) => (channel / 255) * intensity);
  return [red, green, blue];
}

/** In a prop, `z` is measured from the prop's base. */
function heightOf(z: number | undefined, thing: Thing | undefined, tile: Tile): number {
  if (thing?.z !== undefined) return thing.z + (z ?? LIGHT_ABOVE_GROUND);
  if (z === undefined) return defaultHeight(tile);
  return thing ? tile.height + z : z;
}

function defaultHeight(tile: Tile): number {
  const z = tile.height + LIGHT_ABOVE_GROUND;
  return hasCeiling(tile) && z >= tile.ceilingHeight ? (tile.height + tile.ceilingHeight) / 2 : z;
}

/** A light with no `z` in a full wall's cell was not meant for the top of the wall. */
function wallProblem(layout: Layout, x: number, y: number): Obstacle | undefined {
  const [i, j] = [Math.floor(x), Math.floor(y)];
  const tile = tileAt(layout, i, j);
  const { wall, height } = tile;
  if (!wall || height < layout.wallHeight) return undefined;
  return {
    code: 'in-wall',
    cause: `inside the wall of cell (${i}, ${j}), ${tileTitle(tile)}`,
    remedy: `Move it to an open cell (a tile's light takes an offset, such as [0, 0.6]), or give a z above ${height}.`,
  };
}

/** An error points at the list or the tile that adds the most. */
function fitLimits(listed: readonly Listed[], placer: Placer<'light'>, report: Problems): boolean {
  const fits = (
    weigh: (lights: readonly LightData[]) => number,
    most: number,
    has: (total: number) => string,
    remedy: string,
  ): boolean => {
    const { total, path } = placer.total(weigh, weigh(listed));
    if (total <= most) return true;
    report.add({
      path,
      at: 'key',
      code: 'over-limit',
      cause: `${has(Math.ceil(total))}, past the limit of ${most}`,
      remedy: `${remedy} A tile's light counts once for each of its cells, and a prop's each time that it is placed.`,
    });
    return false;
  };
  const area = ({ radius = LIGHT_DEFAULTS.radius }: LightData): number =>
    radius === null ? 0 : radius * radius;
  return (
    fits(
      ({ length }) => length,
      LIMITS.lights,
      (total) => `the scene has ${total} lights`,
      'Use fewer.',
    ) &&
    fits(
      (lights) => sum(lights.map(area)),
      LIMITS.lightArea,
      (total) => `the squares of the lights' radii add up to ${total}`,
      'Use fewer lights, or smaller radii.',
    )
  );
}
