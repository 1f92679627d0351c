// The sky is any form of texture, with keys of its own in place of those that place a texture on a wall.

import * as z from 'zod/mini';
import { LIMITS } from '../../base/limits.ts';
import { objectOf, optional } from './keys.ts';
import {
  animationSchema,
  choicesSchema,
  imageSchema,
  layersSchema,
  patternSchema,
  TEXTURE,
  textureText,
  variantSchema,
} from './textures.ts';
import { degrees, expecting, wholeBetween } from './values.ts';

export const skyPlacingSchema = objectOf({
  offset: optional(
    degrees(),
    'Turns the sky counter-clockwise by this many degrees. By default a built-in sky turns with the sun.',
  ),
  repeat: optional(wholeBetween(1, LIMITS.skyRepeats), 'How many copies of the texture go round the sky.', 1),
});

function asSky<Shape extends Record<'size' | 'offset' | 'fit', z.core.$ZodType>>(form: { shape: Shape }) {
  const { size: _size, offset: _offset, fit: _fit, ...own } = form.shape;
  return z.strictObject({ ...own, ...skyPlacingSchema.shape });
}

export const skySchema = expecting(
  `a texture: ${TEXTURE.replace('size, glow', 'offset, repeat')}`,
  z.union([
    textureText,
    asSky(imageSchema),
    asSky(patternSchema),
    asSky(variantSchema),
    asSky(layersSchema),
    asSky(animationSchema),
    asSky(choicesSchema),
  ]),
);
