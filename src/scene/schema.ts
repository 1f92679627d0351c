// The shape of a scene file. Rules that tie one value to another are checked where those values are used.

import * as z from 'zod/mini';
import { LIMITS } from '../limits.ts';
import { PATTERN_NAMES } from '../patterns/patterns.ts';
import { parseColor } from './color.ts';
import { SCENE_LIMITS } from './limits.ts';
import { LENSES } from './scene.ts';

export const DEFAULTS = {
  player: { angle: 0, pitch: 0 },
  camera: { width: 320, height: 200, fov: 60, lens: 'flat' },
  fog: { start: 0 },
  wallHeight: 1,
  background: '#000000',
  sideShade: 0.75,
} as const;

/** The words that finish "it must be …" for a schema. */
export const expectations = new WeakMap<z.core.$ZodType, string>();

function expecting<Schema extends z.core.$ZodType>(words: string, schema: Schema): Schema {
  expectations.set(schema, words);
  return schema;
}

function between(least: number, most: number): z.ZodMiniNumber<number> {
  return expecting(`a number from ${least} to ${most}`, z.number().check(z.gte(least), z.lte(most)));
}

function wholeBetween(least: number, most: number): z.ZodMiniNumberFormat {
  return expecting(`a whole number from ${least} to ${most}`, z.int().check(z.gte(least), z.lte(most)));
}

function oneOf<const Words extends readonly string[]>(
  words: Words,
): z.ZodMiniEnum<z.util.ToEnum<Words[number]>> {
  return expecting(`one of ${words.join(', ')}`, z.enum(words));
}

const { coordinate: FARTHEST, narrowestFov: NARROWEST } = SCENE_LIMITS;
const coordinate = (): z.ZodMiniNumber<number> => between(-FARTHEST, FARTHEST);

const color = expecting(
  'a colour: "#rgb", "#rrggbb" or a CSS name',
  z.string().check(z.refine((text) => parseColor(text) !== undefined)),
);

const textureText = expecting(
  "a texture's name, a colour, a pattern or an image path",
  z.string().check(z.minLength(1)),
);
const corner = wholeBetween(0, LIMITS.textureSide);
const side = wholeBetween(1, LIMITS.textureSide);

export const imageSchema = z.strictObject({
  file: expecting('an image path', z.string().check(z.minLength(1))),
  rect: z.optional(
    expecting(
      '[x, y, width, height] in whole pixels, at least 1 wide and high',
      z.tuple([corner, corner, side, side]),
    ),
  ),
});

export const patternSchema = z.strictObject({
  pattern: oneOf(PATTERN_NAMES),
  seed: z.optional(wholeBetween(0, 0xffff_ffff)),
  colors: z.optional(expecting('a list of one or more colours', z.array(color).check(z.minLength(1)))),
});

const TEXTURE = 'a name, a colour, an image path, { file, rect } or { pattern, seed, colors }';
export const textureSchema = expecting(
  `a texture: ${TEXTURE}`,
  z.union([textureText, imageSchema, patternSchema]),
);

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
  }),
);

export const playerSchema = expecting(
  'a pose, such as { x: 1.5, y: 1.5, angle: 0 }',
  z.strictObject({
    x: coordinate(),
    y: coordinate(),
    z: z.optional(coordinate()),
    angle: z.optional(expecting('a number of degrees', z.number())),
    pitch: z.optional(expecting('a number above -90 and under 90', z.number().check(z.gt(-90), z.lt(90)))),
  }),
);

export const cameraSchema = z.strictObject({
  width: z.optional(wholeBetween(1, LIMITS.frameSide)),
  height: z.optional(wholeBetween(1, LIMITS.frameSide)),
  fov: z.optional(between(NARROWEST, 360)),
  verticalFov: z.optional(
    expecting(`a number from ${NARROWEST} to under 180`, z.number().check(z.gte(NARROWEST), z.lt(180))),
  ),
  lens: z.optional(oneOf(LENSES)),
});

export const shotSchema = expecting(
  "a shot, such as { player: { angle: 90 } }, or {} for the scene's own view",
  z.strictObject({
    player: z.optional(z.partial(playerSchema)),
    camera: z.optional(cameraSchema),
  }),
);

export const fogSchema = z.strictObject({
  color: z.optional(color),
  start: z.optional(coordinate()),
  end: coordinate(),
});

export const mapSchema = expecting(
  'rows of symbols: one multi-line string, a list of strings, or a list of lists',
  z.union([z.string(), z.array(z.union([z.string(), z.array(z.union([z.number(), z.string()]))]))]),
);

export const sceneSchema = expecting(
  'a set of keys, with at least map and player',
  z.strictObject({
    $schema: z.optional(expecting('a path or a URL', z.string())),
    version: z.optional(expecting('1, the only version that this gridcast reads', z.literal(1))),
    map: mapSchema,
    tiles: z.optional(expecting('a set of symbols, each with its tile', z.record(z.string(), tileSchema))),
    textures: z.optional(
      expecting('a set of names, each with its texture', z.record(z.string(), textureSchema)),
    ),
    player: playerSchema,
    camera: z.optional(cameraSchema),
    shots: z.optional(expecting('a set of names, each with its shot', z.record(z.string(), shotSchema))),
    floor: z.optional(textureSchema),
    ceiling: z.optional(textureSchema),
    wallHeight: z.optional(
      expecting(`a number above 0, up to ${FARTHEST}`, z.number().check(z.gt(0), z.lte(FARTHEST))),
    ),
    background: z.optional(color),
    sideShade: z.optional(between(0, 1)),
    fog: z.optional(fogSchema),
  }),
);

/** A scene as it is written in a file. */
export type SceneInput = z.input<typeof sceneSchema>;
export type TileInput = z.input<typeof tileSchema>;
export type TextureInput = z.input<typeof textureSchema>;
