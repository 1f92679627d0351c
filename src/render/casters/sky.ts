// The sky is a cylinder of square texels that stands on the horizon. Below it is the background colour.

import {
  BACKGROUND,
  IS_BACKDROP,
  MATERIAL_PICTURE,
  PICTURE_HEIGHT,
  PICTURE_WIDTH,
  SKY,
} from '../kernels/layout';
import * as gaps from './gaps';
import { atan2 } from './host';
import { materialOf } from './materials';
import * as ray from './ray';
import { setAcross, showSurface, surfaceId } from './spans';

const TURN: f64 = 2 * Math.PI;
/** The storey of the picture that stands on top of a sky that repeats. */
const CAP = 1;

/** How many copies of its picture go round, or 0 if there is no sky. */
let copies: f64 = 0;
/** How far it is turned counter-clockwise, in degrees. */
let offset: f64 = 0;

export function setSky(repeat: f64, degrees: f64): void {
  copies = repeat;
  offset = degrees;
}

/** Covers the open rows above row `to` with one column of a picture, in which v = `horizon` − `rate` · slope. */
function castAbove(to: i32, kind: i32, storey: i32, u: f64, horizon: f64, rate: f64): void {
  const id = surfaceId(kind, 0, 0);
  for (let span = gaps.claim(0, to); span; span = gaps.claim(0, to)) {
    const material = materialOf(id, storey);
    if (showSurface(span, id, material, IS_BACKDROP, 0, f64x2(u, horizon), f64x2(0, -rate)))
      setAcross(span, material, (ray.sweep() / (ray.x * ray.x + ray.y * ray.y) / TURN) * copies, 0);
  }
}

function pictureOf(storey: i32): usize {
  return load<usize>(materialOf(surfaceId(SKY, 0, 0), storey), MATERIAL_PICTURE);
}

/** Covers all rows that are still open. */
export function castBackdrop(): void {
  if (gaps.areClosed()) return;
  const end = gaps.bottom();
  if (copies) {
    const picture = pictureOf(0);
    const height = load<f64>(picture, PICTURE_HEIGHT);
    const turns = ((atan2(ray.y, ray.x) + offset) / 360) * copies;
    const u = turns - floor(turns);
    const rate = (load<f64>(picture, PICTURE_WIDTH) * copies) / height / (TURN * ray.length());
    if (copies > 1) {
      const share = load<f64>(pictureOf(CAP), PICTURE_HEIGHT) / height;
      castAbove(ray.rowBelowSlope((1 + share) / rate), SKY, CAP, u, 0, 0);
      castAbove(ray.rowBelowSlope(1 / rate), SKY, CAP, u, (1 + share) / share, rate / share);
    } else {
      castAbove(ray.rowBelowSlope(1 / rate), SKY, 0, u, 0, 0);
    }
    castAbove(ray.rowBelowSlope(0), SKY, 0, u, 1, rate);
  }
  castAbove(end, BACKGROUND, 0, 0, 0, 0);
}
