// Changes to scene-wide settings, such as the fog, sky and sun, and to the player, camera, shots and path.

import { quote } from '../../base/words.ts';
import {
  type CameraPath,
  type Fog,
  fullCamera,
  type PathKey,
  type Player,
  type Remarks,
  type Scene,
  type Seeding,
  type Shot,
  type SkyPlacing,
  type Sun,
} from '../../render/model/scene.ts';
import { SUN_DEFAULTS } from '../../scene/schema/lighting.ts';
import { PLAIN_PATH_KEY } from '../../scene/schema/path.ts';
import { PLAIN_SCENE } from '../../scene/schema/scene.ts';
import type { Path } from '../../scene/source.ts';
import { eyeHeight } from '../../scene/view/eye.ts';
import { type Change, type Draft, withWallHeight } from './change.ts';
import {
  areAlike,
  describeMismatches,
  type Mismatch,
  mismatches,
  type NormalForm,
  type NormalFormOf,
  readAngle,
  textOf,
} from './normal-form.ts';
import type { TextureEdits } from './textures.ts';
import { type Both, both, type World } from './world.ts';

/** Keys that describe how the scene was loaded or what its parts are called. They are not compared. */
export type NotOfTheWorld =
  'file' | 'inputs' | keyof Remarks | keyof Seeding | 'firstListedSprite' | 'spriteKinds' | 'spriteRoster';
/** cells.ts, textures.ts and entities.ts compare these. */
type Parts = 'grid' | 'tiles' | 'textures' | 'sprites' | 'motions' | 'lights';
type Views = (keyof Shot & keyof Scene) | 'shots' | 'path';
/** Any key that is added to `Scene` is one of these until it is listed above, and must then be plain or be read below. */
type SceneWideKeys = Omit<Scene, NotOfTheWorld | Parts | Views>;

function readSettings(world: World): NormalFormOf<SceneWideKeys> {
  const { wallHeight, background, fog, sky, skyPlacing, sun } = world.scene;
  return {
    wallHeight,
    background: world.color(background, ['background']),
    ...PLAIN_SCENE.withDefaults(world.scene),
    fog: fog && ({ ...fog, color: world.color(fog.color, ['fog', 'color']) } satisfies NormalFormOf<Fog>),
    sky: world.wholeLook(sky),
    skyPlacing: {
      offset: skyPlacing?.offset,
      repeat: skyPlacing?.repeat ?? 1,
    } satisfies NormalFormOf<SkyPlacing>,
    sun: sun && readSun(world, sun),
  };
}

function readSun(world: World, { angle, brightness, ...others }: Sun): NormalForm {
  return { angle: readAngle(angle), ...others, ...world.brightness(brightness, ['sun'], SUN_DEFAULTS) };
}

export function settingChanges(worlds: Both<World>, textures: TextureEdits): Change[] {
  const forms = both(worlds, readSettings);
  return (Object.keys(forms[1]) as (keyof SceneWideKeys)[]).flatMap((key): Change[] => {
    const all = mismatches(forms[0][key], forms[1][key], [key === 'skyPlacing' ? 'sky' : key]);
    const found = textures.extract(all, () => ({ paths: [[key], [key]] }));
    if (found.length === 0) return [];
    const undo = (draft: Draft): void => {
      const [{ scene: old }, { scene: fresh }] = worlds;
      Object.assign(draft.settings, { [key]: key === 'sky' ? draft.oldTexture(old.sky) : old[key] });
      if (key !== 'wallHeight') return;
      for (const [index, tile] of draft.tiles.entries())
        draft.tiles[index] = withWallHeight(tile, fresh.wallHeight, old.wallHeight);
    };
    return [
      { kind: 'setting', what: describeMismatches(found), spots: spotsOf(worlds, found[0].path), undo },
    ];
  });
}

function spotsOf(worlds: Both<World>, path: Path): Change['spots'] {
  return both(worlds, (world) => world.spot(path));
}

function readView(scene: Scene, { player, camera, time = 0, doors = {} }: Shot) {
  const { x, y, angle, pitch } = player;
  return {
    player: {
      x,
      y,
      z: eyeHeight(scene, player),
      angle: readAngle(angle),
      pitch,
    } satisfies NormalFormOf<Player>,
    camera: { ...fullCamera(camera) },
    time,
    doors,
  } satisfies NormalFormOf<Shot>;
}

/** A player with no `z` rises with the floor, whose change is already reported. */
function viewMismatches(worlds: Both<World>, views: Both<Shot>): Mismatch[] {
  const isGrounded = views.every(({ player }) => player.z === undefined);
  const found = mismatches(...both(worlds, ({ scene }, side) => readView(scene, views[side])));
  return found.filter(({ path }) => !isGrounded || path[1] !== 'z');
}

/** `isNewMaze` is set if a maze changed. That turns a player who has no explicit angle, which is not reported. */
export function viewChanges(worlds: Both<World>, isNewMaze: boolean): Change[] {
  const scenes = both(worlds, ({ scene }) => scene);
  const own = viewMismatches(worlds, scenes);
  const isReported = ({ path }: Mismatch): boolean =>
    !isNewMaze || worlds.some((world) => world.written(path) !== undefined);
  const eyeMarks =
    (views: Both<Shot | undefined>): Change['marks'] =>
    (side) => {
      const { x, y } = ((views[side] ?? views[1 - side]) as Shot).player;
      return [{ x, y }];
    };
  const changes = (['player', 'camera', 'time', 'doors'] as const).flatMap((key): Change[] => {
    const found = own.filter((each) => each.path[0] === key && (key !== 'player' || isReported(each)));
    if (found.length === 0) return [];
    const what = `${key}: ${describeMismatches(found.map((each) => ({ ...each, path: each.path.slice(1) })))}`;
    const spots = spotsOf(worlds, found[0].path);
    return [
      key === 'player'
        ? { kind: key, viewKey: key, what, spots, marks: eyeMarks(scenes) }
        : { kind: 'camera', viewKey: key, what, spots },
    ];
  });

  const ofPath = pathChanges(worlds);
  for (const shot of new Set(scenes.flatMap(({ shots }) => [...(shots?.keys() ?? [])]))) {
    const views = both(scenes, ({ shots }) => shots?.get(shot));
    const [old, fresh] = views;
    const isInherited = (each: Mismatch): boolean =>
      own.some(({ path, before, after }) =>
        areAlike([path, before, after], [each.path, each.before, each.after]),
      );
    const found =
      old && fresh ? viewMismatches(worlds, [old, fresh]).filter((each) => !isInherited(each)) : undefined;
    // A shot on the path moves with the path, whose change is already reported.
    const typed = both(worlds, (world) => world.written(['shots', shot]));
    const followsPath = ofPath.length > 0 && 'path' in Object(typed[0]) && areAlike(...typed);
    if (found?.length === 0 || followsPath) continue;
    changes.push({
      kind: 'shot',
      shot,
      what: `shot ${quote(shot)}${found ? `: ${describeMismatches(found)}` : old ? ' removed' : ' added'}`,
      spots: both(
        worlds,
        (world, side) => views[side] && world.spot(['shots', shot, ...(found?.[0].path ?? [])]),
      ),
      marks: eyeMarks(views),
    });
  }
  return [...changes, ...ofPath];
}

/** A key's values, with those that it leaves out taken from the keys before it, and then from `start`. */
function readPath({ keys, places: _, ...others }: CameraPath, start: Partial<PathKey>): NormalForm {
  let held = start;
  const filled = keys.map((key) => {
    const { turn = 'short' } = key;
    held = { ...held, ...key };
    const { time, x, y, z, angle, pitch, fov } = held;
    return {
      time,
      x,
      y,
      z,
      angle,
      pitch,
      fov,
      turn: turn === 'short' ? undefined : turn,
      ...PLAIN_PATH_KEY.withDefaults(key),
    } satisfies NormalFormOf<PathKey>;
  });
  return { ...others, keys: filled };
}

function pathChanges(worlds: Both<World>): Change[] {
  const paths = both(worlds, ({ scene }) => scene.path);
  // Both paths start from the same view, since a change to the player is reported separately.
  const { player, camera } = worlds[1].scene;
  const forms = both(paths, (path) => path && readPath(path, { ...player, fov: camera.fov }));
  if (areAlike(...forms)) return [];
  // Compare the keys as written, so that a value that later keys inherit is reported only once.
  const typed = mismatches(
    ...both(
      paths,
      (path) => path && { ...path, keys: path.keys.map((key) => ({ ...key })), places: undefined },
    ),
  );
  const [old, fresh] = paths;
  const key = typed.find(({ path }) => path[0] === 'keys')?.path[1] as number | undefined;
  const how =
    old && fresh
      ? `: ${describeMismatches(typed)}`
      : ` of ${textOf((old ?? fresh)?.keys.length)} keys ${old ? 'removed' : 'added'}`;
  const [times, others] = both(paths, (path) => path?.keys.map(({ time }) => time) ?? []);
  // A cut leaves its key as it was, and shows on the way there.
  const leg = key === undefined ? 1 : typed[0].path[2] === 'cut' ? key : 0;
  const between =
    leg > 0 ? ((others[leg - 1] ?? times[leg - 1]) + (others[leg] ?? times[leg])) / 2 : undefined;
  return [
    {
      kind: 'path',
      what: `path${how}`,
      spots: spotsOf(worlds, ['path', ...(typed[0]?.path ?? [])]),
      time: between ?? Math.min(others[key as number] ?? Infinity, times[key as number] ?? Infinity),
    },
  ];
}
