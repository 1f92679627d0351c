// The schemas of sprites and lights, and of the props that group them.

import * as z from 'zod/mini';
import { LIMITS } from '../../base/limits.ts';
import { BLENDS } from '../../render/model/scene.ts';
import { ANGLE, optionalPosition, position, time } from './common-keys.ts';
import { defaultsOf, objectOf, optional, plain, plainKeysOf, required } from './keys.ts';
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
  share,
  yesOrNo,
} from './values.ts';

const size = positiveUpTo(LIMITS.coordinate);
const step = between(-1, 1);
const offset = optional(
  expecting('[dx, dy], each from -1 to 1', z.tuple([step, step])),
  "Moves it [east, south] tiles from the centre of its cell, or from its prop's position.",
);

const turnKeys = {
  time,
  z: optional(
    coordinate(),
    'The height of the bottom of the sprite. If neither the sprite nor any key has a z, it follows the ground.',
  ),
  angle: optional(
    degrees(),
    'The direction that the sprite faces, in degrees. It turns the shorter way round.',
  ),
};
const spriteKeySchema = objectOf({ ...turnKeys, ...optionalPosition });
/** Tiles and props decide where their sprites stand, so those only rise, sink and turn. */
const tileSpriteKeySchema = objectOf(turnKeys);

function keysOf<Keyframe extends z.ZodMiniObject>(keyframe: Keyframe) {
  const words = `a list of one or more { ${Object.keys(keyframe.shape).join(', ')} }`;
  return optional(
    expecting(words, z.array(keyframe).check(z.minLength(1))),
    'Keyframes that move the sprite over time. A value that a key leaves out stays as in the previous key.',
  );
}

const name = expecting('a name, such as guard', z.string().check(z.minLength(1)));
export const className = expecting('a name, such as door', z.string().check(z.minLength(1)));
const fourOrEight = z.refine<unknown[]>(({ length }) => length === 4 || length === 8);
const spriteKeys = {
  name: optional(
    name,
    'A name by which a program can move or hide the sprite. On a tile, it refers to the sprite in every cell.',
  ),
  class: optional(
    className,
    'The sprite\'s category for --classes and --coco. Defaults to "sprite" and the name of its texture.',
  ),
  texture: optional(
    textureSchema,
    "The sprite's texture, which may be transparent. Give either texture or views.",
  ),
  views: optional(
    expecting('a list of 4 or 8 textures', z.array(textureSchema).check(fourOrEight)),
    '4 or 8 textures that show the sprite from different sides: the front first, then going counter-clockwise.',
  ),
  angle: optional(
    degrees(),
    `The direction that the sprite faces, which selects one of its views. It is ${ANGLE}`,
    0,
  ),
  z: optional(coordinate(), 'The height of the bottom of the sprite. By default it stands on the ground.'),
  height: optional(size, 'The height of the sprite in tiles.', 1),
  width: optional(size, "The width of the sprite in tiles. By default it keeps the texture's aspect ratio."),
  shadow: optional(yesOrNo(), 'If true, the sprite casts a shadow in sunlight.'),
  blend: plain(
    oneOf(BLENDS),
    'over covers what is behind the sprite, and add brightens it, which suits halos and flames.',
    'over',
  ),
  glow,
};
export const SPRITE_DEFAULTS = defaultsOf(spriteKeys);
export const PLAIN_SPRITE = plainKeysOf(spriteKeys);

export const spriteSchema = expecting(
  'a sprite, such as { texture: barrel.png, x: 2.5, y: 1.5 }',
  objectOf({ ...optionalPosition, ...spriteKeys, keys: keysOf(spriteKeySchema) }),
);
/** What one frame may change in a sprite. */
export const spriteChangeSchema = z.strictObject({
  x: optionalPosition.x.schema,
  y: optionalPosition.y.schema,
  z: spriteKeys.z.schema,
  angle: spriteKeys.angle.schema,
  hidden: z.optional(yesOrNo()),
});
const tileSpriteSchema = objectOf({ ...spriteKeys, offset, keys: keysOf(tileSpriteKeySchema) });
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
  z: optional(
    coordinate(),
    'The height of the light. Defaults to 0.5 above the ground, or half way to the ceiling if that is too low.',
  ),
  color: optional(color, 'The colour of the light.', 'white'),
  intensity: optional(
    between(0, LIMITS.lightIntensity),
    'The brightness of the light. At 1, a white light shows a texture next to it at full brightness.',
    1,
  ),
  radius: plain(
    positiveUpTo(LIMITS.lightRadius),
    'How far the light reaches, in tiles. It fades to nothing at this distance.',
    5,
  ),
  flicker: plain(share, 'How much the brightness varies with time, from 0 to 1. 0.3 suits a torch.', 0),
};
export const LIGHT_DEFAULTS = defaultsOf(lightKeys);
export const PLAIN_LIGHT = plainKeysOf(lightKeys);

export const lightSchema = expecting(
  'a light, such as { x: 2.5, y: 1.5, color: orange }',
  objectOf({ ...position, ...lightKeys }),
);
export const tileLightSchema = expecting(
  'a light without x and y, such as { color: orange, radius: 4 }, or {} for a white one',
  objectOf({ ...lightKeys, offset }),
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
  objectOf({
    sprite: optional(
      spritePartsSchema,
      "The prop's sprites: a texture, a sprite without x and y, or a list of them. z is measured from the prop's base.",
    ),
    light: optional(
      lightPartsSchema,
      "The prop's lights: a light without x and y, or a list of them. z is measured from the prop's base.",
    ),
  }),
);

const propName = expecting('the name of one of the props', z.string().check(z.minLength(1)));
const thingKeys = {
  prop: required(propName, 'The name of the prop to place, as defined under props.'),
  name: optional(
    name,
    "A name by which a program can refer to this thing's sprites. name.spriteName refers to one of them.",
  ),
  z: optional(
    coordinate(),
    "The height of the prop's base, from which each part's z is measured. Defaults to the ground under each part.",
  ),
  angle: optional(degrees(), 'Rotates the whole prop counter-clockwise by this many degrees.', 0),
};
export const THING_DEFAULTS = defaultsOf(thingKeys);
export const thingSchema = expecting(
  'a placed prop, such as { prop: torch, x: 2.5, y: 1.5 }',
  objectOf({ ...position, ...thingKeys }),
);
const tileThingSchema = objectOf({ ...thingKeys, offset });
const TILE_THING = "a prop's name, or a placed prop without x and y, such as { prop: torch, angle: 90 }";
const tileThing = expecting(TILE_THING, z.union([propName, tileThingSchema]));
export const tileThingsSchema = expecting(
  `${TILE_THING}, or a list of them`,
  z.union([...tileThing.def.options, z.array(tileThing)]),
);

export type SpriteInput = z.input<typeof spriteSchema>;
export type TileSpriteInput = z.input<typeof tileSpriteSchema>;
export type SpriteOrTextureInput = z.input<typeof tileSpriteOrTexture>;
export type PropInput = z.input<typeof propSchema>;
export type TileThingInput = z.input<typeof tileThing>;
export type LightInput = z.input<typeof lightSchema>;
export type TileLightInput = z.input<typeof tileLightSchema>;
