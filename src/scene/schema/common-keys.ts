// The keys and words that several objects of a scene share.

import { optional, required } from './keys.ts';
import { coordinate, seconds } from './values.ts';

export const ANGLE = 'in degrees counter-clockwise: 0 is east and 90 is north.';
export const PITCH = 'How far the camera looks up, in degrees. Negative values look down.';
const X = 'The distance in tiles from the left edge of the map. The centre of the first column is 0.5.';
const Y = 'The distance in tiles from the top edge of the map. The centre of the first row is 0.5.';

export const time = required(
  seconds,
  'The time of this key in seconds. It must be later than the previous key.',
);
export const position = { x: required(coordinate(), X), y: required(coordinate(), Y) };
export const optionalPosition = { x: optional(position.x.schema, X), y: optional(position.y.schema, Y) };
