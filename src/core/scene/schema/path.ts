// The camera path that `gridcast animate` follows.

import * as z from 'zod/mini';
import { LIMITS } from '../../limits.ts';
import { LOOKS, TURNS } from '../scene.ts';
import { between, coordinate, expecting, fov, oneOf, pitch, seconds, yesOrNo } from './values.ts';

export const pathKeySchema = expecting(
  'a key, such as { time: 2, x: 4.5, angle: 90 }',
  z.strictObject({
    time: seconds,
    x: z.optional(coordinate()),
    y: z.optional(coordinate()),
    z: z.optional(coordinate()),
    angle: z.optional(between(-LIMITS.coordinate, LIMITS.coordinate)),
    pitch: z.optional(pitch()),
    fov: z.optional(fov()),
    turn: z.optional(oneOf(TURNS)),
  }),
);

export const pathSchema = expecting(
  'a path, such as { keys: [{ time: 0 }, { time: 2, x: 4.5 }] }',
  z.strictObject({
    keys: expecting(
      `a list of 2 to ${LIMITS.pathKeys} keys, each such as { time: 2, x: 4.5, angle: 90 }`,
      z.array(pathKeySchema).check(z.minLength(2), z.maxLength(LIMITS.pathKeys)),
    ),
    smooth: z.optional(yesOrNo()),
    look: z.optional(oneOf(LOOKS)),
    loop: z.optional(yesOrNo()),
  }),
);
