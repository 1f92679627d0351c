// Checks a scene's data and builds a Scene from it. Nothing here depends on the file format.

import type { Color } from '../base/bitmap.ts';
import { given, hasKeys } from '../base/entries.ts';
import { parseColor } from '../render/model/color.ts';
import { touchesInvalidTile } from '../render/model/layout.ts';
import { DEFAULT_CAMERA, type Player, type Scene, type Shot } from '../render/model/scene.ts';
import { placeLights, sunOf } from './entities/lights.ts';
import { planSprites } from './entities/sprites.ts';
import { readMap, SPACE, type TypedMap } from './map/map.ts';
import { checkPassages, type Maze, makeMaze } from './map/maze.ts';
import { resolveTiles } from './map/tiles.ts';
import { type EyeOptions, type LoadOptions, withoutCeiling } from './options.ts';
import { Origins } from './origins.ts';
import { Problems, SceneError } from './problems.ts';
import { MAZE_DEFAULTS } from './schema/maze.ts';
import { PATH_DEFAULTS } from './schema/path.ts';
import {
  FOG_DEFAULTS,
  mazeSceneSchema,
  PLAIN_SCENE,
  PLAYER_DEFAULTS,
  SCENE_DEFAULTS,
  type SceneInput,
  sceneSchema,
} from './schema/scene.ts';
import { type SceneData, sift } from './schema/sift.ts';
import { seconds, seed as seedSchema } from './schema/values.ts';
import type { FullSource, Path } from './source.ts';
import { TextureTable } from './textures/table.ts';
import { eyeProblem } from './view/eye.ts';
import { checkPath, withPlaces } from './view/path.ts';
import { withPathShots } from './view/path-shots.ts';
import { changesView, checkLens, checkShotNames, withCamera } from './view/view.ts';

type EyeCheck = (player: SceneData['player'], path: Path) => void;

/** It is no error, since every episode has a seed, and one command may read many scenes. */
const UNUSED_SEED = 'the seed has no effect, since the scene has no maze or texture for it to vary';

/** Throws one SceneError with every problem, including those that are already in `report`. */
export async function assembleScene(
  source: FullSource,
  report: Problems,
  options: LoadOptions & EyeOptions,
  takeOrigins?: (origins: Origins) => void,
): Promise<Scene> {
  const { file, inputs: sceneFiles, notes, summary, leftOut, guessedStart } = source;
  const schema = hasKeys(source.data) && hasKeys(source.data.map) ? mazeSceneSchema : sceneSchema;
  const written: SceneData | null = sift(schema, applyOptions(source.data, options, report), [], report);
  if (!written || report.isFull) throw new SceneError(report.faults(source), sceneFiles);

  const map = mapOf(written, report);
  const maze = map && 'start' in map ? map : undefined;
  const data = maze ? withStart(written, maze) : written;
  const table = new TextureTable(data.textures, source.images, report, seedOf(data, options));
  const tiling = resolveTiles(data, map, table, report, source);
  const layout = map && {
    grid: map.grid,
    tiles: tiling.tiles,
    wallHeight: data.wallHeight ?? SCENE_DEFAULTS.wallHeight,
  };
  const isMapValid = layout !== undefined && (!maze || checkPassages(maze, layout, report));
  const sky = skyOf(data, table);
  const placeSprites = planSprites(data.sprites ?? [], layout, tiling, table, report);
  // Lights are placed before the ceilings are removed, so that removing them moves no light.
  const lights = layout ? placeLights(data.lights ?? [], layout, tiling, report) : [];
  const tiles = options.ceiling === false ? tiling.tiles.map(withoutCeiling) : tiling.tiles;

  const checkEye: EyeCheck = (player, path) => {
    if (options.allowsAnyEye) return;
    const { x = null, y = null, z } = player ?? {};
    if (
      !isMapValid ||
      x === null ||
      y === null ||
      z === null ||
      touchesInvalidTile(layout, tiling.invalidTiles, x, y)
    )
      return;
    const problem = eyeProblem({ ...layout, tiles }, { x, y, z });
    if (problem) report.add({ path, ...problem });
  };
  checkEye(data.player, ['player']);
  checkLens(data.camera, report);
  checkShotNames(Object.keys(data.shots ?? {}), report);
  // An option meant for the scene's own view need not suit its shots. Each is checked again when it is drawn.
  const checksShots = !changesView(options) && options.seed === undefined;
  if (checksShots) checkShotViews(data, checkEye, report);
  checkPath(data, report);
  checkFog(data.fog, report);
  if (data.exposure === undefined) table.limitGlows();
  const { time } = options;
  if (time !== undefined && sift(seconds, time, ['time'], report) === null) report.markUnwritten(['time']);
  const followsSeed = schema === mazeSceneSchema || table.followsSeed;
  const isSeedUnused = options.seed !== undefined && !options.seedHasOtherUse && !followsSeed;
  const warnings = isSeedUnused ? [...(source.warnings ?? []), UNUSED_SEED] : source.warnings;
  const textures = await table.load(options.decodesEveryChoice);

  const inputs = [...new Set([...sceneFiles, ...table.images.files])];
  if (!map || !textures) throw new SceneError(report.faults(source), inputs);
  takeOrigins?.(new Origins(source, map, tiling, table.images.mentions, followsSeed, table.everyChoice));
  const mistakes = new Problems();
  const sprites = placeSprites(textures, mistakes);
  // With no problem reported, no null is left in the data.
  const { path, ...settings } = withDefaults(data as SceneInput);
  const scene: Scene = {
    ...(file !== undefined && { file }),
    ...given({
      notes,
      mistakes: describeMistakes(source, mistakes),
      summary,
      warnings,
      leftOut,
      guessedStart,
      maze: maze?.design,
      choices: table.choices,
    }),
    inputs,
    grid: map.grid,
    tiles,
    textures,
    ...settings,
    ...(path && { path: withPlaces(path, source) }),
    ...(time !== undefined && { time }),
    ...sky,
    ...sprites,
    ...(lights.length > 0 && { lights }),
  };
  const whole = withPathShots(
    scene,
    (data as SceneInput).shots,
    checksShots && !options.allowsAnyEye,
    report,
  );
  if (!report.isEmpty) throw new SceneError(report.faults(source), inputs);
  return whole;
}

function describeMistakes(source: FullSource, mistakes: Problems): Scene['mistakes'] {
  if (mistakes.isEmpty) return undefined;
  return mistakes.faults(source).map(({ file, place, cause }) => {
    const line = place ? `line ${place.line}${file === source.file ? '' : ` of ${file}`}: ` : '';
    return line + cause;
  });
}

function skyOf({ sky }: SceneData, table: TextureTable): Pick<Scene, 'sky' | 'skyPlacing'> | undefined {
  if (sky === null || typeof sky !== 'object') {
    const plan = table.optionalPlan(sky, ['sky']);
    return plan && { sky: table.use(plan) };
  }
  const { offset, repeat, ...texture } = sky;
  const skyPlacing = given({
    offset: offset ?? undefined,
    repeat: repeat && repeat > 1 ? repeat : undefined,
  });
  return {
    sky: table.use(table.plan(texture, ['sky'])),
    ...(Object.keys(skyPlacing).length > 0 && { skyPlacing }),
  };
}

/** The seed that is given, or else the maze's, or else 0. */
function seedOf({ map }: SceneData, { seed }: LoadOptions): number {
  if (typeof seed === 'number') return seed;
  return map && typeof map === 'object' && 'maze' in map ? (map.maze?.seed ?? MAZE_DEFAULTS.seed) : 0;
}

function mapOf({ map, tiles }: SceneData, report: Problems): TypedMap | Maze | undefined {
  if (map === null || report.hasProblemIn('map')) return undefined;
  // A Tiled map is rows by now, unless its key is mistyped.
  if (typeof map === 'object' && 'tiled' in map) return undefined;
  const spaceIsVoid = tiles?.[SPACE] === undefined;
  return typeof map === 'object' && 'maze' in map
    ? makeMaze(map.maze, spaceIsVoid, report)
    : readMap(map, spaceIsVoid, report, tiles?.[','] !== undefined);
}

/** Fills in a maze's player. The default angle faces the first passage, so it applies only at the default position. */
function withStart(data: SceneData, { start }: Maze): SceneData {
  if (data.player === null) return data;
  const { x = start.x, y = start.y } = data.player ?? {};
  const isAtStart = x === start.x && y === start.y;
  return { ...data, player: { ...(isAtStart && start), ...data.player, x, y } };
}

function withDefaults(data: SceneInput): Omit<Scene, 'inputs' | 'grid' | 'tiles' | 'textures'> {
  const { fog, background = SCENE_DEFAULTS.background } = data;
  const player = { ...PLAYER_DEFAULTS, ...data.player } as Player;
  const { width, height, fov, lens } = DEFAULT_CAMERA;
  const camera = withCamera({ width, height, fov, lens }, data.camera);
  const shots = Object.entries(data.shots ?? {}).map(([name, shot]): [string, Shot] => [
    name,
    {
      player: { ...player, ...shot.player },
      camera: withCamera(camera, shot.camera),
      ...(shot.time !== undefined && { time: shot.time }),
    },
  ]);
  return {
    player,
    camera,
    ...(shots.length > 0 && { shots: new Map(shots) }),
    ...(data.path && { path: { ...PATH_DEFAULTS, ...given(data.path), keys: data.path.keys } }),
    wallHeight: data.wallHeight ?? SCENE_DEFAULTS.wallHeight,
    background: parseColor(background) as Color,
    sideShade: SCENE_DEFAULTS.sideShade,
    ...PLAIN_SCENE.load(data),
    ...(data.sun && { sun: sunOf(data.sun) }),
    ...(fog && { fog: { ...FOG_DEFAULTS, ...fog, color: parseColor(fog.color ?? background) as Color } }),
  };
}

/** Checks only what each shot changes, so that an error in the scene's own view is reported once. */
function checkShotViews(data: SceneData, checkEye: EyeCheck, report: Problems): void {
  for (const [name, shot] of Object.entries(data.shots ?? {})) {
    const { player, camera, path } = shot ?? {};
    if (path !== undefined) continue;
    if (data.player && player && ['x', 'y', 'z'].some((key) => key in player)) {
      checkEye({ ...data.player, ...player }, ['shots', name, 'player']);
    }
    if (data.camera !== null && camera && ('fov' in camera || 'lens' in camera)) {
      checkLens({ ...data.camera, ...camera }, report, ['shots', name, 'camera']);
    }
  }
}

function checkFog(fog: SceneData['fog'], report: Problems): void {
  const { start = FOG_DEFAULTS.start, end = null } = fog ?? {};
  if (start === null || end === null || end > start) return;
  const cause = `fog.end is ${end}, which is not beyond its start of ${start}`;
  report.add({
    path: ['fog', 'end'],
    code: 'bad-order',
    cause,
    remedy: 'Make end greater than start: it is the distance at which the fog hides everything.',
  });
}

/** A scene's unchecked data with the options in place of its own values. */
function applyOptions(data: unknown, options: LoadOptions, report: Problems): unknown {
  if (!hasKeys(data)) return data;
  const { pose, camera, seed } = options;
  const merged = { ...data };
  for (const [section, values] of Object.entries({ player: given(pose), camera: given(camera) })) {
    const own = data[section] === undefined ? {} : data[section];
    const keys = Object.keys(values);
    if (keys.length === 0 || !hasKeys(own)) continue;
    merged[section] = { ...own, ...values };
    for (const key of keys) report.markUnwritten([section, key]);
  }
  if (pose?.x !== undefined || pose?.y !== undefined) report.markUnwritten(['player']);
  if (seed === undefined) return merged;

  if (!hasKeys(data.map)) {
    report.markUnwritten(['seed']);
    sift(seedSchema, seed, ['seed'], report);
  } else if (hasKeys(data.map.maze)) {
    merged.map = { ...data.map, maze: { ...data.map.maze, seed } };
    report.markUnwritten(['map', 'maze', 'seed']);
  }
  return merged;
}
