import * as z from 'zod/mini';
import { LIMITS } from '../../base/limits.ts';
import { PATTERN_NAMES } from '../patterns/patterns.ts';
import { defaultsOf, objectOf, optional, required } from './keys.ts';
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

export const glow = optional(
  expecting(
    `true, false, or a number above 0, up to ${LIMITS.glow}`,
    z.union([yesOrNo(), positiveUpTo(LIMITS.glow)]),
  ),
  'If true, it is drawn at full brightness, whatever the light. A number is that many times as bright, and above 1 needs an exposure. It casts no light.',
);

export const textureText = expecting(
  "a texture's name, a colour, a pattern or an image path",
  z.string().check(z.minLength(1)),
);
const corner = wholeBetween(0, LIMITS.textureSide);
const side = wholeBetween(1, LIMITS.textureSide);

const span = between(LIMITS.leastTextureSize, LIMITS.mostTextureSize);
/** Every form of texture that has keys may have these. */
const styleKeys = {
  glow,
  size: optional(
    expecting(
      `a number of tiles from ${LIMITS.leastTextureSize} to ${LIMITS.mostTextureSize}, or two: [across, down]`,
      z.union([span, z.tuple([span, span])]),
    ),
    'How many tiles one copy of the texture covers: a number, or [across, down]. Defaults to 1.',
  ),
  offset: optional(
    expecting(
      `[right, down] in tiles, each within ±${LIMITS.coordinate}`,
      z.tuple([coordinate(), coordinate()]),
    ),
    'Shifts the texture by [right, down] tiles.',
  ),
  fit: optional(
    yesOrNo(),
    'If true, one copy is stretched over each face or panel, and size and offset are measured in faces.',
  ),
};
export const PLACING_KEYS = ['size', 'offset', 'fit'] as const;

export const imageSchema = objectOf({
  file: required(
    expecting('an image path', z.string().check(z.minLength(1))),
    'The path of a PNG, JPEG, GIF, WebP, BMP, TGA, PPM, XPM or XPM42 image, relative to the scene file.',
  ),
  rect: optional(
    expecting(
      '[x, y, width, height] in whole pixels, at least 1 wide and high',
      z.tuple([corner, corner, side, side]),
    ),
    'Uses only part of the image: [x, y, width, height] in pixels from the top left.',
  ),
  flip: optional(oneOf(['x', 'y']), 'Mirrors the image: x swaps left and right, and y swaps top and bottom.'),
  rotate: optional(
    expecting('0, 90, 180 or 270', z.literal([0, 90, 180, 270])),
    'Rotates the image clockwise by this many degrees, after any flip.',
  ),
  pad: optional(
    expecting('[left, top, right, bottom] in whole pixels', z.tuple([corner, corner, corner, corner])),
    'Adds transparent pixels around the image, after any rotation: [left, top, right, bottom].',
  ),
  transparent: optional(color, 'Makes every pixel of exactly this colour transparent.'),
  tint: optional(color, "Multiplies the image's colours by this colour."),
  opacity: optional(between(0, 1), "Multiplies the image's alpha, from 0 (invisible) to 1 (unchanged)."),
  ...styleKeys,
});

export const patternSchema = objectOf({
  pattern: required(oneOf(PATTERN_NAMES), 'The name of a built-in pattern.'),
  seed: optional(
    expecting(
      `${expectations.get(seed)}, or scene to follow the scene's seed`,
      z.union([seed, z.literal('scene')]),
    ),
    "Selects a variation of the pattern. Write scene to use the scene's seed.",
  ),
  colors: optional(
    expecting('a list of one or more colours', z.array(color).check(z.minLength(1))),
    "Replaces the pattern's own colours, in order.",
  ),
  ...styleKeys,
});

export const variantSchema = objectOf({
  texture: required(
    textureText,
    'The texture to start from: a name from textures, a colour, a pattern or an image path.',
  ),
  ...styleKeys,
});

const PLAIN = 'a name, a colour, an image path, { file, rect }, { pattern, seed, colors }';
const layerSchema = expecting(
  `a layer: ${PLAIN} or { texture, glow }`,
  z.union([textureText, imageSchema, patternSchema, variantSchema]),
);

export const layersSchema = objectOf({
  layers: required(
    expecting(
      `a list of 1 to ${LIMITS.textureLayers} textures`,
      z.array(layerSchema).check(z.minLength(1), z.maxLength(LIMITS.textureLayers)),
    ),
    'Textures drawn on top of one another, from the bottom up.',
  ),
  ...styleKeys,
});

const STILL = `${PLAIN}, { layers }`;
const stillSchema = expecting(
  `a still texture: ${STILL} or { texture, glow }`,
  z.union([...layerSchema.def.options, layersSchema]),
);

const animationKeys = {
  frames: required(
    expecting(
      `a list of 1 to ${LIMITS.animationFrames} textures`,
      z.array(stillSchema).check(z.minLength(1), z.maxLength(LIMITS.animationFrames)),
    ),
    'The frames of an animated texture.',
  ),
  rate: optional(positiveUpTo(LIMITS.framesASecond), 'The speed of the animation in frames per second.', 8),
  loop: optional(
    yesOrNo(),
    'Whether it repeats. If not, it plays once from time 0, and stays on its last frame.',
    true,
  ),
  ...styleKeys,
};
export const ANIMATION_DEFAULTS = defaultsOf(animationKeys);
export const animationSchema = objectOf(animationKeys);

const choiceSchema = expecting(
  `a texture: ${STILL}, { frames, rate } or { texture, size, glow }`,
  z.union([...stillSchema.def.options, animationSchema]),
);

export const choicesSchema = objectOf({
  oneOf: required(
    expecting('a list of one or more textures', z.array(choiceSchema).check(z.minLength(1))),
    "A list of textures from which the scene's seed picks one.",
  ),
  ...styleKeys,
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
