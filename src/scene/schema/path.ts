// The camera path that `gridcast animate` follows.

import * as z from 'zod/mini';
import { LIMITS } from '../../base/limits.ts';
import { LOOKS, TURNS } from '../../render/model/scene.ts';
import { ANGLE, optionalPosition, PITCH, time } from './common-keys.ts';
import { defaultsOf, objectOf, optional, plain, plainKeysOf, required } from './keys.ts';
import { between, coordinate, expecting, fov, oneOf, pitch, yesOrNo } from './values.ts';

const keyframeKeys = {
  time,
  ...optionalPosition,
  z: optional(
    coordinate(),
    "The eye height. Until a z is given, it is 0.5 above the ground of the key's cell.",
  ),
  angle: optional(
    between(-LIMITS.coordinate, LIMITS.coordinate),
    `The direction that the camera looks, ${ANGLE}`,
  ),
  pitch: optional(pitch(), PITCH),
  fov: optional(fov(), 'The horizontal field of view in degrees.'),
  turn: optional(
    oneOf(TURNS),
    'Which way to turn to this angle: short, left, right, or literal for the exact difference between the two numbers.',
  ),
  cut: plain(
    yesOrNo(),
    'If true, the camera jumps to this key instead of travelling to it. Its time may be that of the key before.',
    false,
  ),
};
export const PLAIN_PATH_KEY = plainKeysOf(keyframeKeys);

export const pathKeySchema = expecting(
  'a key, such as { time: 2, x: 4.5, angle: 90 }',
  objectOf(keyframeKeys),
);

const pathKeys = {
  keys: required(
    expecting(
      `a list of 2 to ${LIMITS.pathKeys} keys, each such as { time: 2, x: 4.5, angle: 90 }`,
      z.array(pathKeySchema).check(z.minLength(2), z.maxLength(LIMITS.pathKeys)),
    ),
    "The camera's keyframes. A value that a key leaves out stays as in the previous key, or as in player.",
  ),
  smooth: optional(
    yesOrNo(),
    'If true, the camera curves through the keys instead of moving in straight lines.',
    false,
  ),
  look: optional(
    oneOf(LOOKS),
    'Where the camera looks: keys uses the angles of the keys, and ahead faces the direction of travel.',
    'keys',
  ),
  loop: optional(
    yesOrNo(),
    'If true, the camera returns to the first key, so that the animation loops without a repeated frame.',
    false,
  ),
};
export const PATH_DEFAULTS = defaultsOf(pathKeys);

export const pathSchema = expecting(
  'a path, such as { keys: [{ time: 0 }, { time: 2, x: 4.5 }] }',
  objectOf(pathKeys),
);
