// The ray through a pixel is eye + t · (c.x, c.y, m): its column gives c, and its row gives the slope m.

import { cos, RADIANS_PER_DEGREE, sin, tan } from '../math/trig.ts';
import type { Camera } from '../scene/scene.ts';

/** A camera's rays before it is turned and pitched. They serve every frame of a sequence. */
export interface Optics {
  readonly width: number;
  readonly height: number;
  /** How many rows tall one unit is at depth 1. */
  readonly rowsPerUnit: number;
  /** Each column's c, as its parts along the view direction and to the viewer's right. */
  readonly ahead: Float64Array;
  readonly right: Float64Array;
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
    const offset = column + 0.5 - width / 2;
    const angle = (fov * offset) / width;
    if (lens === 'flat') right[column] = offset / focal;
    else if (lens === 'angular') right[column] = tan(angle);
    else [ahead[column], right[column]] = [cos(angle), sin(angle)];
  }
  return { width, height, rowsPerUnit: verticalFocalLength(camera), ahead, right };
}
