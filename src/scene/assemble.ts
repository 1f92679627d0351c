// Data in, Scene out. Nothing here knows which format the data was written in.

import { resolve } from 'node:path';
import type { Color } from '../image/bitmap.ts';
import { parseColor } from './color.ts';
import { eyeProblem } from './eye.ts';
import { isInDoubt } from './layout.ts';
import { placeLights } from './lights.ts';
import { readMap, SPACE } from './map.ts';
import { type Report, SceneError } from './report.ts';
import type { Grid, Scene, Shot } from './scene.ts';
import { DEFAULTS, type SceneInput, sceneSchema } from './schema.ts';
import { checkShotNames } from './shots.ts';
import { type SceneData, sift } from './sift.ts';
import type { Path, SceneSource } from './source.ts';
import { planSprites } from './sprites.ts';
import { TextureTable } from './textures.ts';
import { resolveTiles, type Tiling } from './tiles.ts';
import { applyOverrides, changesView, checkLens, type ViewOverrides } from './view.ts';

/** Throws a SceneError with every fault, those that reading the source has put in `report` included. */
export async function assembleScene(
  source: SceneSource,
  report: Report,
  overrides: ViewOverrides = {},
): Promise<Scene> {
  const { file, folder } = source;
  const sceneFiles = file === undefined ? [] : [resolve(file)];
  const data = sift(sceneSchema, applyOverrides(source.data, overrides, report), [], report);
  if (!data) throw new SceneError(report.faults(source), sceneFiles);

  const table = new TextureTable(data.textures, folder, report);
  const rows = report.hasMisread('map') ? null : data.map;
  const map = rows === null ? undefined : readMap(rows, data.tiles?.[SPACE] === undefined, report);
  const tiling = resolveTiles(data, map, table, report);
  const wallHeight = data.wallHeight ?? DEFAULTS.wallHeight;
  const layout = map && { grid: map.grid, tiles: tiling.tiles, wallHeight };
  const sky = table.optionalLook(data.sky, ['sky']);
  const skyId = sky && table.use(sky);
  const placeSprites = planSprites(data.sprites ?? [], layout, tiling, table, report);
  const lights = layout ? placeLights(data.lights ?? [], layout, tiling, report) : [];
  if (map) checkEye(data, map.grid, tiling, report);
  checkLens(data.camera, report);
  checkShotNames(Object.keys(data.shots ?? {}), report);
  // An override meant for the scene's own view need not suit its shots. Each is checked again when it is drawn.
  if (!changesView(overrides)) checkShotViews(data, map?.grid, tiling, report);
  checkFog(data.fog, report);
  const textures = await table.load();

  const inputs = [...new Set([...sceneFiles, ...table.images.files])];
  if (!map || !textures) throw new SceneError(report.faults(source), inputs);
  // With no fault reported, no null is left in the data.
  const settings = withDefaults(data as SceneInput);
  const sprites = placeSprites(textures);
  return {
    ...(file !== undefined && { file }),
    inputs,
    grid: map.grid,
    tiles: tiling.tiles,
    textures,
    ...settings,
    ...(skyId !== undefined && { sky: skyId }),
    ...(sprites.length > 0 && { sprites }),
    ...(lights.length > 0 && { lights }),
  };
}

function withDefaults(data: SceneInput): Omit<Scene, 'inputs' | 'grid' | 'tiles' | 'textures'> {
  const { fog, background = DEFAULTS.background } = data;
  const player = { ...DEFAULTS.player, ...data.player };
  const camera = { ...DEFAULTS.camera, ...data.camera };
  const shots = Object.entries(data.shots ?? {}).map(([name, shot]): [string, Shot] => [
    name,
    {
      player: { ...player, ...shot.player },
      camera: { ...camera, ...shot.camera },
      ...(shot.time !== undefined && { time: shot.time }),
    },
  ]);
  return {
    player,
    camera,
    ...(shots.length > 0 && { shots: new Map(shots) }),
    wallHeight: data.wallHeight ?? DEFAULTS.wallHeight,
    background: parseColor(background) as Color,
    sideShade: data.sideShade ?? DEFAULTS.sideShade,
    ...(fog && { fog: { ...DEFAULTS.fog, ...fog, color: parseColor(fog.color ?? background) as Color } }),
  };
}

/** Only what a shot changes is its fault. */
function checkShotViews(data: SceneData, grid: Grid | undefined, tiling: Tiling, report: Report): void {
  for (const [name, shot] of Object.entries(data.shots ?? {})) {
    const { player, camera } = shot ?? {};
    if (grid && data.player && player && ['x', 'y', 'z'].some((key) => key in player)) {
      const moved = { ...data, player: { ...data.player, ...player } };
      checkEye(moved, grid, tiling, report, ['shots', name, 'player']);
    }
    if (data.camera !== null && camera && ('fov' in camera || 'lens' in camera)) {
      checkLens({ ...data.camera, ...camera }, report, ['shots', name, 'camera']);
    }
  }
}

function checkEye(
  data: SceneData,
  grid: Grid,
  { tiles, doubtful }: Tiling,
  report: Report,
  path: Path = ['player'],
): void {
  if (!data.player) return;
  const { x, y, z } = data.player;
  if (x === null || y === null || z === null) return;
  const layout = { grid, tiles, wallHeight: data.wallHeight ?? DEFAULTS.wallHeight };
  if (isInDoubt(layout, doubtful, x, y)) return;
  const problem = eyeProblem(layout, { x, y, z });
  if (problem) report.add({ path, ...problem });
}

function checkFog(fog: SceneData['fog'], report: Report): void {
  const { start = DEFAULTS.fog.start, end = null } = fog ?? {};
  if (start === null || end === null || end > start) return;
  const cause = `fog.end is ${end}, which is not beyond its start of ${start}`;
  report.add({
    path: ['fog', 'end'],
    cause,
    remedy: 'Make end the greater: it is where the fog hides everything.',
  });
}
