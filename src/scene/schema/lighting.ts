// The light that has no position: the sun, and the ambient level.

import * as z from 'zod/mini';
import { LIMITS } from '../../base/limits.ts';
import { PAINTED_SUN } from '../../render/model/sky.ts';
import { ANGLE } from './common-keys.ts';
import { defaultsOf, objectOf, optional } from './keys.ts';
import { between, color, degrees, expecting, share } from './values.ts';

const sunKeys = {
  angle: optional(degrees(), `The direction of the sun, ${ANGLE} A built-in sky turns with it.`, PAINTED_SUN),
  elevation: optional(
    between(LIMITS.lowestSun, 90),
    'How high the sun is above the horizon, in degrees. A lower sun casts longer shadows.',
    40,
  ),
  color: optional(color, 'The colour of the sunlight.', '#fff2dc'),
  intensity: optional(
    between(0, LIMITS.sunIntensity),
    'The brightness of the sun. At 1, a white sun shows a texture that faces it at full brightness.',
    0.8,
  ),
  indoors: optional(
    share,
    "The fraction of the scene's ambient light that reaches cells with a ceiling, unless they set their own ambient.",
    0.4,
  ),
};
export const SUN_DEFAULTS = defaultsOf(sunKeys);

export const sunSchema = expecting(
  'a sun, such as { angle: 135, elevation: 40 }, or {} for the default sun',
  objectOf(sunKeys),
);

export const ambientSchema = expecting('a number from 0 to 1, or a colour', z.union([share, color]));
export const AMBIENT_DEFAULTS = { withLights: 0.25, withSun: '#858c9e' } as const;

export type SunInput = z.input<typeof sunSchema>;
