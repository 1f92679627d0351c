// The schemas of what stands in the cells (panels, sprites, lights and props), and of the sun.

import * as z from 'zod/mini';
import { LIMITS } from '../../limits.ts';
import {
  animationSchema,
  choicesSchema,
  glow,
  imageSchema,
  layersSchema,
  patternSchema,
  textureSchema,
  textureText,
} from './textures.ts';
import {
  between,
  color,
  coordinate,
  degrees,
  expecting,
  oneOf,
  positiveUpTo,
  seconds,
  yesOrNo,
} from './values.ts';

const share = between(0, 1);
const size = positiveUpTo(LIMITS.coordinate);
const place = { x: coordinate(), y: coordinate() };
const step = between(-1, 1);
const offset = z.optional(expecting('[dx, dy], each from -1 to 1', z.tuple([step, step])));

export const openKeySchema = z.strictObject({ time: seconds, open: between(0, 1) });
const openKeys = expecting(
  'a list of one or more { time, open }',
  z.array(openKeySchema).check(z.minLength(1)),
);

export const panelSchema = expecting(
  'a panel, such as { texture: door }',
  z.strictObject({
    texture: textureSchema,
    along: z.optional(oneOf(['x', 'y'])),
    offset: z.optional(share),
    door: z.optional(yesOrNo()),
    open: z.optional(
      expecting('a number from 0 to 1, or a list of { time, open }', z.union([share, openKeys])),
    ),
  }),
);

const turnKeys = { time: seconds, z: z.optional(coordinate()), angle: z.optional(degrees()) };
const mayPlace = { x: z.optional(place.x), y: z.optional(place.y) };
export const spriteKeySchema = z.strictObject({ ...turnKeys, ...mayPlace });
/** Tiles and props decide where their sprites stand, so those only rise, sink and turn. */
export const tileSpriteKeySchema = z.strictObject(turnKeys);

function keysOf<Key extends z.ZodMiniObject>(key: Key): z.ZodMiniOptional<z.ZodMiniArray<Key>> {
  const words = `a list of one or more { ${Object.keys(key.shape).join(', ')} }`;
  return z.optional(expecting(words, z.array(key).check(z.minLength(1))));
}

const name = z.optional(expecting('a name, such as guard', z.string().check(z.minLength(1))));
export const className = expecting('a name, such as door', z.string().check(z.minLength(1)));
const fourOrEight = z.refine<unknown[]>(({ length }) => length === 4 || length === 8);
const spriteKeys = {
  name,
  class: z.optional(className),
  texture: z.optional(textureSchema),
  views: z.optional(expecting('a list of 4 or 8 textures', z.array(textureSchema).check(fourOrEight))),
  angle: z.optional(degrees()),
  z: z.optional(coordinate()),
  height: z.optional(size),
  width: z.optional(size),
  shadow: z.optional(yesOrNo()),
  glow: z.optional(glow),
};

export const spriteSchema = expecting(
  'a sprite, such as { texture: barrel.png, x: 2.5, y: 1.5 }',
  z.strictObject({
    x: z.optional(place.x),
    y: z.optional(place.y),
    ...spriteKeys,
    keys: keysOf(spriteKeySchema),
  }),
);
/** What one frame may change in a sprite. */
export const spriteChangeSchema = z.strictObject({
  ...mayPlace,
  z: spriteKeys.z,
  angle: spriteKeys.angle,
  hidden: z.optional(yesOrNo()),
});
export const tileSpriteSchema = z.strictObject({ ...spriteKeys, offset, keys: keysOf(tileSpriteKeySchema) });
/** `{ texture, glow }` is read as a sprite here, to the same effect. */
const tileSpriteOrTexture = expecting(
  'a texture, or a sprite without x and y, such as { texture: barrel.png, height: 0.5 }',
  z.union([
    textureText,
    imageSchema,
    patternSchema,
    layersSchema,
    animationSchema,
    choicesSchema,
    tileSpriteSchema,
  ]),
);

const lightKeys = {
  z: z.optional(coordinate()),
  color: z.optional(color),
  intensity: z.optional(between(0, LIMITS.lightIntensity)),
  radius: z.optional(positiveUpTo(LIMITS.lightRadius)),
};

export const lightSchema = expecting(
  'a light, such as { x: 2.5, y: 1.5, color: orange }',
  z.strictObject({ ...place, ...lightKeys }),
);
export const tileLightSchema = expecting(
  'a light without x and y, such as { color: orange, radius: 4 }, or {} for a white one',
  z.strictObject({ ...lightKeys, offset }),
);

/** What a tile or a prop carries. */
export const spritePartsSchema = expecting(
  'a texture, a sprite without x and y, such as { texture: barrel.png, height: 0.5 }, or a list of them',
  z.union([...tileSpriteOrTexture.def.options, z.array(tileSpriteOrTexture)]),
);
export const lightPartsSchema = expecting(
  'a light without x and y, such as { color: orange, radius: 4 }, {} for a white one, or a list of them',
  z.union([tileLightSchema, z.array(tileLightSchema)]),
);

export const propSchema = expecting(
  'a prop, such as { sprite: flame, light: { color: orange } }',
  z.strictObject({ sprite: z.optional(spritePartsSchema), light: z.optional(lightPartsSchema) }),
);

const propName = expecting('the name of one of the props', z.string().check(z.minLength(1)));
const thingKeys = {
  prop: propName,
  name: z.optional(name.def.innerType),
  z: z.optional(coordinate()),
  angle: z.optional(degrees()),
};
export const thingSchema = expecting(
  'a placed prop, such as { prop: torch, x: 2.5, y: 1.5 }',
  z.strictObject({ ...place, ...thingKeys }),
);
export const tileThingSchema = z.strictObject({ ...thingKeys, offset });
const TILE_THING = "a prop's name, or a placed prop without x and y, such as { prop: torch, angle: 90 }";
const tileThing = expecting(TILE_THING, z.union([propName, tileThingSchema]));
export const tileThingsSchema = expecting(
  `${TILE_THING}, or a list of them`,
  z.union([...tileThing.def.options, z.array(tileThing)]),
);

export const sunSchema = expecting(
  'a sun, such as { angle: 135, elevation: 40 }, or {} for the default sun',
  z.strictObject({
    angle: z.optional(degrees()),
    elevation: z.optional(between(LIMITS.lowestSun, 90)),
    color: z.optional(color),
    intensity: z.optional(between(0, LIMITS.sunIntensity)),
    indoors: z.optional(share),
  }),
);

export const ambientSchema = expecting('a number from 0 to 1, or a colour', z.union([share, color]));

export type PanelInput = z.input<typeof panelSchema>;
export type SpriteInput = z.input<typeof spriteSchema>;
export type TileSpriteInput = z.input<typeof tileSpriteSchema>;
export type SpriteOrTextureInput = z.input<typeof tileSpriteOrTexture>;
export type PropInput = z.input<typeof propSchema>;
export type TileThingInput = z.input<typeof tileThing>;
export type SunInput = z.input<typeof sunSchema>;
export type LightInput = z.input<typeof lightSchema>;
export type TileLightInput = z.input<typeof tileLightSchema>;
