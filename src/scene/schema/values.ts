// The simple values of a scene file, each with the words that describe it in an error message.

import * as z from 'zod/mini';
import { LIMITS } from '../../base/limits.ts';
import { parseColor } from '../../render/model/color.ts';

/** The words that finish "it must be …" for a schema. */
export const expectations = new WeakMap<z.core.$ZodType, string>();

export function expecting<Schema extends z.core.$ZodType>(words: string, schema: Schema): Schema {
  expectations.set(schema, words);
  return schema;
}

export function between(least: number, most: number): z.ZodMiniNumber<number> {
  return expecting(`a number from ${least} to ${most}`, z.number().check(z.gte(least), z.lte(most)));
}

export function wholeBetween(least: number, most: number): z.ZodMiniNumberFormat {
  return expecting(`a whole number from ${least} to ${most}`, z.int().check(z.gte(least), z.lte(most)));
}

export function oneOf<const Words extends readonly string[]>(
  words: Words,
): z.ZodMiniEnum<z.util.ToEnum<Words[number]>> {
  return expecting(`one of ${words.join(', ')}`, z.enum(words));
}

export function positiveUpTo(most: number): z.ZodMiniNumber<number> {
  return expecting(`a number above 0, up to ${most}`, z.number().check(z.gt(0), z.lte(most)));
}

export const coordinate = (): z.ZodMiniNumber<number> => between(-LIMITS.coordinate, LIMITS.coordinate);
export const degrees = (): z.ZodMiniNumber<number> => expecting('a number of degrees', z.number());
export const pitch = (): z.ZodMiniNumber<number> =>
  expecting('a number above -90 and under 90', z.number().check(z.gt(-90), z.lt(90)));
export const fov = (): z.ZodMiniNumber<number> => between(LIMITS.narrowestFov, 360);
export const yesOrNo = (): z.ZodMiniBoolean<boolean> => expecting('true or false', z.boolean());
export const share = between(0, 1);
export const seed = wholeBetween(0, 0xffff_ffff);
export const seconds = between(-LIMITS.seconds, LIMITS.seconds);

export const color = expecting(
  'a colour: "#rgb", "#rrggbb" or a CSS name',
  z.string().check(z.refine((text) => parseColor(text) !== undefined)),
);
