// The shape of a scene file. Rules that tie one value to another are checked where those values are used.
// keys.ts says how a key is written.

import * as z from 'zod/mini';
import { LIMITS } from '../../base/limits.ts';
import { type Camera, DEFAULT_CAMERA, FILTERS, LENSES } from '../../render/model/scene.ts';
import { ANGLE, PITCH, position } from './common-keys.ts';
import {
  className,
  lightPartsSchema,
  lightSchema,
  propSchema,
  spritePartsSchema,
  spriteSchema,
  thingSchema,
  tileThingsSchema,
} from './entities.ts';
import { defaultsOf, objectOf, optional, plain, plainKeysOf, required } from './keys.ts';
import { ambientSchema, sunSchema } from './lighting.ts';
import { mazeMapSchema } from './maze.ts';
import { panelSchema } from './panel.ts';
import { pathSchema } from './path.ts';
import { skySchema } from './sky.ts';
import { TEXTURE, textureSchema } from './textures.ts';
import { tiledMapSchema } from './tiled.ts';
import {
  color,
  coordinate,
  degrees,
  expecting,
  fov,
  oneOf,
  pitch,
  positiveUpTo,
  seconds,
  share,
  wholeBetween,
} from './values.ts';

const NARROWEST = LIMITS.narrowestFov;

const facesSchema = z.strictObject({
  north: textureSchema,
  east: textureSchema,
  south: textureSchema,
  west: textureSchema,
});

const tileKeys = {
  wall: optional(
    expecting(
      `a texture (${TEXTURE}) or { north, east, south, west }`,
      z.union([...textureSchema.def.options, facesSchema]),
    ),
    'Makes the cell a wall. Give one texture for all four sides, or one each for north, east, south and west.',
  ),
  floor: optional(textureSchema, "The floor texture, or none for no floor. Defaults to the scene's floor."),
  ceiling: optional(
    textureSchema,
    "The ceiling texture, or none for no ceiling. Defaults to the scene's ceiling.",
  ),
  height: optional(
    coordinate(),
    'The height of the top of the wall or floor, for low walls, steps and pits. Defaults to wallHeight for a wall, and otherwise 0.',
  ),
  ceilingHeight: optional(
    coordinate(),
    "The height of the cell's ceiling. It defaults to wallHeight, and cannot be higher.",
  ),
  lintel: optional(
    textureSchema,
    'The texture on the sides of a lowered ceiling, as above a doorway. Defaults to the ceiling texture.',
  ),
  panel: optional(panelSchema, 'A thin wall across the cell, such as a window, a fence or a sliding door.'),
  sprite: optional(
    spritePartsSchema,
    'Puts a sprite in every cell with this symbol. Give a texture, a sprite without x and y, or a list of them.',
  ),
  light: optional(
    lightPartsSchema,
    'Puts a light in every cell with this symbol. Give a light without x and y, or a list of them.',
  ),
  thing: optional(
    tileThingsSchema,
    "Puts a prop in every cell with this symbol. Give the prop's name, a thing without x and y, or a list of them.",
  ),
  ambient: optional(
    ambientSchema,
    "The base level of light in these cells, in place of the scene's: a number from 0 to 1, or a colour.",
  ),
  reflect: plain(
    share,
    'How much its floor mirrors what is above it, from 0 to 1, for water and polished stone.',
    0,
  ),
  class: optional(
    className,
    "The tile's category for --classes and --coco. It applies to the first of these that the tile has: panel, wall, sprites, floor.",
  ),
};
export const PLAIN_TILE = plainKeysOf(tileKeys);

export const tileSchema = expecting(
  'a tile, such as { wall: bricks }, or {} for an open cell',
  objectOf(tileKeys),
);

const playerKeys = {
  ...position,
  z: optional(coordinate(), 'The eye height. Defaults to 0.5 above the ground.'),
  angle: optional(degrees(), `The direction that the camera looks, ${ANGLE}`, 0),
  pitch: optional(pitch(), PITCH, 0),
};
export const PLAYER_DEFAULTS = defaultsOf(playerKeys);

export const playerSchema = expecting('a pose, such as { x: 1.5, y: 1.5, angle: 0 }', objectOf(playerKeys));

export const cameraSchema = objectOf({
  width: optional(
    wholeBetween(1, LIMITS.frameSide),
    'The width of the frame in pixels.',
    DEFAULT_CAMERA.width,
  ),
  height: optional(
    wholeBetween(1, LIMITS.frameSide),
    'The height of the frame in pixels.',
    DEFAULT_CAMERA.height,
  ),
  fov: optional(
    fov(),
    'The horizontal field of view in degrees: under 180, or up to 360 with the panorama lens.',
    DEFAULT_CAMERA.fov,
  ),
  verticalFov: optional(
    expecting(`a number from ${NARROWEST} to under 180`, z.number().check(z.gte(NARROWEST), z.lt(180))),
    'The vertical field of view in degrees. By default it follows from fov, with square pixels.',
  ),
  lens: optional(
    oneOf(LENSES),
    'The projection: flat is true perspective, angular spaces the columns by equal angles, and panorama gives a fisheye view.',
    DEFAULT_CAMERA.lens,
  ),
  samples: optional(
    wholeBetween(1, LIMITS.samples),
    'Anti-aliasing: each pixel is the average of samples × samples rays.',
    DEFAULT_CAMERA.samples,
  ),
  filter: optional(
    oneOf(FILTERS),
    'Texture filtering: nearest gives the classic blocky look, and smooth stops distant textures from shimmering.',
    DEFAULT_CAMERA.filter,
  ),
} satisfies Record<keyof Camera, unknown>);

export const shotSchema = expecting(
  "a shot, such as { player: { angle: 90 } }, or {} for the scene's own view",
  objectOf({
    player: optional(z.partial(playerSchema), "Overrides values of the scene's player for this shot."),
    camera: optional(cameraSchema, "Overrides values of the scene's camera for this shot."),
    time: optional(
      seconds,
      'The time that the shot shows, in seconds, for doors, sprites and textures that move.',
    ),
    path: optional(
      seconds,
      "Takes the shot's pose, fov and time from the scene's path at this time, in seconds.",
    ),
  }),
);

const fogKeys = {
  color: optional(color, 'The colour of the fog. Defaults to the background colour.'),
  start: optional(coordinate(), 'The distance in tiles at which the fog begins.', 0),
  end: required(coordinate(), 'The distance in tiles at which the fog hides everything.'),
};
export const FOG_DEFAULTS = defaultsOf(fogKeys);
const fogSchema = objectOf(fogKeys);

export const mapSchema = expecting(
  'rows of symbols: one multi-line string, a list of strings, or a list of lists; { maze: { width, height } } or { tiled: file }',
  z.union([
    z.string(),
    z.array(z.union([z.string(), z.array(z.union([z.number(), z.string()]))])),
    mazeMapSchema,
    tiledMapSchema,
  ]),
);

const sceneKeys = {
  $schema: optional(
    expecting('a path or a URL', z.string()),
    'The path of this schema, for editors. gridcast ignores it.',
  ),
  version: optional(
    expecting('1, the only version that this gridcast reads', z.literal(1)),
    'The version of the scene format.',
    1,
  ),
  extends: optional(
    expecting(
      'the path of one YAML or JSON file, which may extend another',
      z.string().check(z.minLength(1)),
    ),
    "A file whose keys this scene inherits, relative to the scene file. The scene's own keys win, and none removes one.",
  ),
  map: required(
    mapSchema,
    'The level seen from above, with north at the top: rows of symbols, as a multi-line string or a list. It can also be a generated maze, or a map in another file.',
  ),
  tiles: optional(
    expecting(
      'an object that gives each symbol a tile, such as { "#": { wall: bricks } }',
      z.record(z.string(), tileSchema),
    ),
    'What each symbol of the map means. Unless you define them here, 0, . and _ are open cells, and # and other numbers are walls.',
  ),
  textures: optional(
    expecting(
      'an object that gives each name a texture, such as { brick: wall.png }',
      z.record(z.string(), textureSchema),
    ),
    'Named textures. You can use these names wherever a texture is expected.',
  ),
  player: optional(
    expecting('a pose, such as { angle: 90 }', z.partial(playerSchema)),
    'Where the camera stands and which way it looks. In a maze it defaults to cell (1, 1), facing a passage.',
  ),
  camera: optional(cameraSchema, 'The frame size, field of view, lens and anti-aliasing.'),
  shots: optional(
    expecting(
      'an object that gives each name a shot, such as { north: { player: { angle: 90 } } }',
      z.record(z.string(), shotSchema),
    ),
    'Extra named views. render --shot draws one, and gridcast test keeps a golden image of each.',
  ),
  path: optional(pathSchema, 'A camera path for gridcast animate, made of timed keyframes.'),
  floor: optional(textureSchema, 'The floor texture for every tile that does not set its own.'),
  ceiling: optional(textureSchema, 'The ceiling texture for every tile that does not set its own.'),
  wallHeight: optional(
    positiveUpTo(LIMITS.coordinate),
    'The height of walls and ceilings in tiles, unless a tile sets its own.',
    1,
  ),
  background: optional(color, 'The colour shown where there is no surface or sky.', '#000000'),
  sideShade: plain(
    share,
    'The brightness of walls that face east or west, which makes corners easier to see. 1 turns it off.',
    0.75,
  ),
  fog: optional(fogSchema, 'Fades distant surfaces into a colour.'),
  sky: optional(
    skySchema,
    'A texture that goes round above the horizon in place of the background, such as day, dusk or night.',
  ),
  sprites: optional(
    expecting(
      `a list of up to ${LIMITS.sprites} sprites, each such as { texture: barrel.png, x: 2.5, y: 1.5 }`,
      z.array(spriteSchema).check(z.maxLength(LIMITS.sprites)),
    ),
    'Upright images that always face the camera, each with its own position.',
  ),
  ambient: optional(
    ambientSchema,
    'The base level of light everywhere: a number from 0 to 1, or a colour. Defaults to 1, to 0.25 if there are lights, or to a cool grey if there is a sun.',
  ),
  lights: optional(
    expecting('a list of lights, each such as { x: 2.5, y: 1.5 }', z.array(lightSchema)),
    'Point lights, each with its own position. Walls, floors, ceilings and panels block their light.',
  ),
  sun: optional(sunSchema, 'Daylight from one direction, with shadows. Write {} for the default sun.'),
  occlusion: plain(
    share,
    'How much corners, the feet of walls and the ground under sprites darken, from 0 to 1.',
    0,
  ),
  exposure: plain(
    positiveUpTo(LIMITS.exposure),
    'Multiplies all light, and rolls bright colours off smoothly, so that they keep their hue and detail. Without it they are clipped.',
  ),
  props: optional(
    expecting(
      'an object that gives each name a prop, such as { lamp: { sprite: flame, light: {} } }',
      z.record(z.string(), propSchema),
    ),
    'Reusable groups of sprites and lights, by name. Place them with things, or with the thing of a tile.',
  ),
  things: optional(
    expecting('a list of placed props, each such as { prop: torch, x: 2.5, y: 1.5 }', z.array(thingSchema)),
    'Copies of props, each with its own position.',
  ),
};
/** A scene that extends a file inherits each name or key under these separately. */
export const MERGED_KEYS = [
  'textures',
  'tiles',
  'props',
  'shots',
  'player',
  'camera',
  'fog',
  'sun',
  'path',
] as const;
/** The value that removes what was inherited. */
export const REMOVED = 'none';
export const SCENE_DEFAULTS = defaultsOf(sceneKeys);
export const PLAIN_SCENE = plainKeysOf(sceneKeys);

/** A maze has a default start, so its player is optional. */
export const mazeSceneSchema = objectOf(sceneKeys);

export const sceneSchema = expecting(
  'an object with at least the keys map and player',
  z.strictObject({ ...mazeSceneSchema.shape, player: playerSchema }),
);

/** A scene as it is written in a file. */
export type SceneInput = z.input<typeof mazeSceneSchema>;
export type TileInput = z.input<typeof tileSchema>;

/** A point to look at. */
export const targetSchema = z.strictObject({ x: coordinate(), y: coordinate(), z: z.optional(coordinate()) });
