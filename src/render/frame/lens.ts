// The ray through a pixel is eye + t · (c.x, c.y, m): its column gives c, and its row gives the slope m.

import { atan2, cos, RADIANS_PER_DEGREE, sin, tan } from '../../base/math/trig.ts';
import type { Camera } from '../model/scene.ts';

/**
 * Round poses put whole lines of rays exactly on an edge, where rounding would make them speckle. So every ray
 * passes this far below and right of its pixel's centre: well above any rounding error, and far too little to see.
 * The two are in the golden ratio, so that no line of pixels runs along the nudge.
 */
const NUDGE_DOWN = 1 / 16_384;
export const NUDGE_RIGHT = 0.618034 / 16_384;

/** A camera's rays before it is turned and pitched. They serve every frame of a sequence. */
export interface Optics extends Pick<Camera, 'width' | 'height' | 'fov' | 'lens'> {
  readonly columnsPerUnit: number;
  /** The row number, fractional, of the frame's middle. */
  readonly middleRow: number;
  /** How many rows tall one unit is at depth 1. */
  readonly rowsPerUnit: number;
  /** Each column's c, as its parts along the view direction and along the camera plane. */
  readonly ahead: Float64Array;
  readonly right: Float64Array;
  /** How much those change from each column to the next. */
  readonly aheadRate: Float64Array;
  readonly rightRate: Float64Array;
}

export function isSameLens(one: Camera, other: Camera): boolean {
  return (
    one.width === other.width &&
    one.height === other.height &&
    one.fov === other.fov &&
    one.verticalFov === other.verticalFov &&
    one.lens === other.lens
  );
}

/** In columns. */
export function focalLength({ width, fov, lens }: Camera): number {
  return lens === 'panorama' ? width / (fov * RADIANS_PER_DEGREE) : width / 2 / tan(fov / 2);
}

/** In rows. */
export function verticalFocalLength(camera: Camera): number {
  const { height, verticalFov } = camera;
  return verticalFov === undefined ? focalLength(camera) : height / 2 / tan(verticalFov / 2);
}

export function opticsOf(camera: Camera): Optics {
  const { width, height, fov, lens } = camera;
  const focal = focalLength(camera);
  const ahead = new Float64Array(width).fill(1);
  const right = new Float64Array(width);
  for (let column = 0; column < width; column++) {
    const offset = column + 0.5 + NUDGE_RIGHT - width / 2;
    const angle = (fov * offset) / width;
    if (lens === 'flat') right[column] = offset / focal;
    else if (lens === 'angular') right[column] = tan(angle);
    else [ahead[column], right[column]] = [cos(angle), sin(angle)];
  }
  const turn = (fov / width) * RADIANS_PER_DEGREE;
  const aheadRate = right.map((part) => (lens === 'panorama' ? -part * turn : 0));
  const rightRate = right.map((part, column) =>
    lens === 'flat' ? 1 / focal : turn * (lens === 'angular' ? 1 + part * part : ahead[column]),
  );
  const middleRow = height / 2 - 0.5 - NUDGE_DOWN;
  return {
    width,
    height,
    fov,
    lens,
    columnsPerUnit: focal,
    middleRow,
    rowsPerUnit: verticalFocalLength(camera),
    ahead,
    right,
    aheadRate,
    rightRate,
  };
}

/** Where across the frame a direction is seen, in columns from its left edge. It may be off the frame. */
export function columnTowards(
  { width, fov, lens, columnsPerUnit }: Optics,
  ahead: number,
  right: number,
): number {
  return (
    width / 2 + (lens === 'flat' ? (columnsPerUnit * right) / ahead : (width * atan2(right, ahead)) / fov)
  );
}
