import * as z from 'zod/mini';
import { LIMITS } from '../../limits.ts';
import { PATTERN_NAMES } from '../../patterns/patterns.ts';
import {
  between,
  color,
  coordinate,
  expectations,
  expecting,
  oneOf,
  positiveUpTo,
  seed,
  wholeBetween,
  yesOrNo,
} from './values.ts';

export const glow = yesOrNo();

export const textureText = expecting(
  "a texture's name, a colour, a pattern or an image path",
  z.string().check(z.minLength(1)),
);
const corner = wholeBetween(0, LIMITS.textureSide);
const side = wholeBetween(1, LIMITS.textureSide);

const span = between(LIMITS.leastTextureSize, LIMITS.mostTextureSize);
/** Every form of texture that has keys may have these. */
const lookKeys = {
  glow: z.optional(glow),
  size: z.optional(
    expecting(
      `a number of tiles from ${LIMITS.leastTextureSize} to ${LIMITS.mostTextureSize}, or two: [across, down]`,
      z.union([span, z.tuple([span, span])]),
    ),
  ),
  offset: z.optional(
    expecting(
      `[right, down] in tiles, each within ±${LIMITS.coordinate}`,
      z.tuple([coordinate(), coordinate()]),
    ),
  ),
  fit: z.optional(yesOrNo()),
};
export const PLACING_KEYS = ['size', 'offset', 'fit'] as const;

export const imageSchema = z.strictObject({
  file: expecting('an image path', z.string().check(z.minLength(1))),
  rect: z.optional(
    expecting(
      '[x, y, width, height] in whole pixels, at least 1 wide and high',
      z.tuple([corner, corner, side, side]),
    ),
  ),
  flip: z.optional(oneOf(['x', 'y'])),
  rotate: z.optional(expecting('0, 90, 180 or 270', z.literal([0, 90, 180, 270]))),
  pad: z.optional(
    expecting('[left, top, right, bottom] in whole pixels', z.tuple([corner, corner, corner, corner])),
  ),
  transparent: z.optional(color),
  tint: z.optional(color),
  opacity: z.optional(between(0, 1)),
  ...lookKeys,
});

export const patternSchema = z.strictObject({
  pattern: oneOf(PATTERN_NAMES),
  seed: z.optional(
    expecting(
      `${expectations.get(seed)}, or scene to follow the scene's seed`,
      z.union([seed, z.literal('scene')]),
    ),
  ),
  colors: z.optional(expecting('a list of one or more colours', z.array(color).check(z.minLength(1)))),
  ...lookKeys,
});

export const variantSchema = z.strictObject({ texture: textureText, ...lookKeys });

const PLAIN = 'a name, a colour, an image path, { file, rect }, { pattern, seed, colors }';
const layerSchema = expecting(
  `a layer: ${PLAIN} or { texture, glow }`,
  z.union([textureText, imageSchema, patternSchema, variantSchema]),
);

export const layersSchema = z.strictObject({
  layers: expecting(
    `a list of 1 to ${LIMITS.textureLayers} textures`,
    z.array(layerSchema).check(z.minLength(1), z.maxLength(LIMITS.textureLayers)),
  ),
  ...lookKeys,
});

const STILL = `${PLAIN}, { layers }`;
const stillSchema = expecting(
  `a still texture: ${STILL} or { texture, glow }`,
  z.union([...layerSchema.def.options, layersSchema]),
);

export const animationSchema = z.strictObject({
  frames: expecting(
    `a list of 1 to ${LIMITS.animationFrames} textures`,
    z.array(stillSchema).check(z.minLength(1), z.maxLength(LIMITS.animationFrames)),
  ),
  rate: z.optional(positiveUpTo(LIMITS.framesASecond)),
  loop: z.optional(yesOrNo()),
  ...lookKeys,
});

const choiceSchema = expecting(
  `a texture: ${STILL}, { frames, rate } or { texture, size, glow }`,
  z.union([...stillSchema.def.options, animationSchema]),
);

export const choicesSchema = z.strictObject({
  oneOf: expecting('a list of one or more textures', z.array(choiceSchema).check(z.minLength(1))),
  ...lookKeys,
});

export const TEXTURE = `${STILL}, { frames, rate }, { oneOf } or { texture, size, glow }`;
export const textureSchema = expecting(
  `a texture: ${TEXTURE}`,
  z.union([...choiceSchema.def.options, choicesSchema]),
);

export type TextureInput = z.input<typeof textureSchema>;
export type LayersInput = z.input<typeof layersSchema>;
export type ChoicesInput = z.input<typeof choicesSchema>;
export type AnimationInput = z.input<typeof animationSchema>;
