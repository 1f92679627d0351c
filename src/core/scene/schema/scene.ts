// The shape of a scene file. Rules that tie one value to another are checked where those values are used.
// A new key also needs a description in descriptions.ts, and a field in the Scene that ../assemble.ts makes.

import * as z from 'zod/mini';
import { LIMITS } from '../../limits.ts';
import { type Camera, FILTERS, LENSES } from '../scene.ts';
import {
  ambientSchema,
  className,
  lightPartsSchema,
  lightSchema,
  panelSchema,
  propSchema,
  spritePartsSchema,
  spriteSchema,
  sunSchema,
  thingSchema,
  tileThingsSchema,
} from './fittings.ts';
import { mazeMapSchema } from './maze.ts';
import { pathSchema } from './path.ts';
import { TEXTURE, textureSchema } from './textures.ts';
import { tiledMapSchema } from './tiled.ts';
import {
  between,
  color,
  coordinate,
  degrees,
  expecting,
  fov,
  oneOf,
  pitch,
  positiveUpTo,
  seconds,
  wholeBetween,
} from './values.ts';

export const DEFAULTS = {
  player: { angle: 0, pitch: 0 },
  camera: { width: 320, height: 200, fov: 60, lens: 'flat' },
  path: { smooth: false, look: 'keys', loop: false },
  fog: { start: 0 },
  wallHeight: 1,
  background: '#000000',
  sideShade: 0.75,
  animation: { rate: 8, loop: true },
  panel: { offset: 0.5, open: 0 },
  sprite: { height: 1, angle: 0 },
  light: { color: 'white', intensity: 1, radius: 5 },
  maze: { seed: 0, rooms: 0, roomSize: 7, loops: 0, wall: '#', open: '.' },
  sun: { angle: 135, elevation: 40, color: '#fff2dc', intensity: 0.8, indoors: 0.4 },
  ambientWithLights: 0.25,
  ambientWithSun: '#858c9e',
} as const;

const NARROWEST = LIMITS.narrowestFov;

const facesSchema = z.strictObject({
  north: textureSchema,
  east: textureSchema,
  south: textureSchema,
  west: textureSchema,
});

export const tileSchema = expecting(
  'a tile, such as { wall: bricks }, or {} for an open cell',
  z.strictObject({
    wall: z.optional(
      expecting(
        `a texture (${TEXTURE}) or { north, east, south, west }`,
        z.union([...textureSchema.def.options, facesSchema]),
      ),
    ),
    floor: z.optional(textureSchema),
    ceiling: z.optional(textureSchema),
    height: z.optional(coordinate()),
    ceilingHeight: z.optional(coordinate()),
    lintel: z.optional(textureSchema),
    panel: z.optional(panelSchema),
    sprite: z.optional(spritePartsSchema),
    light: z.optional(lightPartsSchema),
    thing: z.optional(tileThingsSchema),
    ambient: z.optional(ambientSchema),
    class: z.optional(className),
  }),
);

export const playerSchema = expecting(
  'a pose, such as { x: 1.5, y: 1.5, angle: 0 }',
  z.strictObject({
    x: coordinate(),
    y: coordinate(),
    z: z.optional(coordinate()),
    angle: z.optional(degrees()),
    pitch: z.optional(pitch()),
  }),
);

export const cameraSchema = z.strictObject({
  width: z.optional(wholeBetween(1, LIMITS.frameSide)),
  height: z.optional(wholeBetween(1, LIMITS.frameSide)),
  fov: z.optional(fov()),
  verticalFov: z.optional(
    expecting(`a number from ${NARROWEST} to under 180`, z.number().check(z.gte(NARROWEST), z.lt(180))),
  ),
  lens: z.optional(oneOf(LENSES)),
  samples: z.optional(wholeBetween(1, LIMITS.samples)),
  filter: z.optional(oneOf(FILTERS)),
} satisfies Record<keyof Camera, unknown>);

export const shotSchema = expecting(
  "a shot, such as { player: { angle: 90 } }, or {} for the scene's own view",
  z.strictObject({
    player: z.optional(z.partial(playerSchema)),
    camera: z.optional(cameraSchema),
    time: z.optional(seconds),
    path: z.optional(seconds),
  }),
);

export const fogSchema = z.strictObject({
  color: z.optional(color),
  start: z.optional(coordinate()),
  end: coordinate(),
});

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
  $schema: z.optional(expecting('a path or a URL', z.string())),
  version: z.optional(expecting('1, the only version that this gridcast reads', z.literal(1))),
  map: mapSchema,
  tiles: z.optional(
    expecting(
      'an object that gives each symbol a tile, such as { "#": { wall: bricks } }',
      z.record(z.string(), tileSchema),
    ),
  ),
  textures: z.optional(
    expecting(
      'an object that gives each name a texture, such as { brick: wall.png }',
      z.record(z.string(), textureSchema),
    ),
  ),
  player: playerSchema,
  camera: z.optional(cameraSchema),
  shots: z.optional(
    expecting(
      'an object that gives each name a shot, such as { north: { player: { angle: 90 } } }',
      z.record(z.string(), shotSchema),
    ),
  ),
  path: z.optional(pathSchema),
  floor: z.optional(textureSchema),
  ceiling: z.optional(textureSchema),
  wallHeight: z.optional(positiveUpTo(LIMITS.coordinate)),
  background: z.optional(color),
  sideShade: z.optional(between(0, 1)),
  fog: z.optional(fogSchema),
  sky: z.optional(textureSchema),
  sprites: z.optional(
    expecting(
      `a list of up to ${LIMITS.sprites} sprites, each such as { texture: barrel.png, x: 2.5, y: 1.5 }`,
      z.array(spriteSchema).check(z.maxLength(LIMITS.sprites)),
    ),
  ),
  ambient: z.optional(ambientSchema),
  lights: z.optional(expecting('a list of lights, each such as { x: 2.5, y: 1.5 }', z.array(lightSchema))),
  sun: z.optional(sunSchema),
  props: z.optional(
    expecting(
      'an object that gives each name a prop, such as { lamp: { sprite: flame, light: {} } }',
      z.record(z.string(), propSchema),
    ),
  ),
  things: z.optional(
    expecting('a list of placed props, each such as { prop: torch, x: 2.5, y: 1.5 }', z.array(thingSchema)),
  ),
};

export const sceneSchema = expecting(
  'an object with at least the keys map and player',
  z.strictObject(sceneKeys),
);

/** A maze has a default start, so its player is optional. */
export const mazeSceneSchema = z.strictObject({
  ...sceneKeys,
  player: z.optional(expecting('a pose, such as { angle: 90 }', z.partial(playerSchema))),
});

/** A scene as it is written in a file. */
export type SceneInput = z.input<typeof mazeSceneSchema>;
export type TileInput = z.input<typeof tileSchema>;

/** A point to look at. */
export const targetSchema = z.strictObject({ x: coordinate(), y: coordinate(), z: z.optional(coordinate()) });
