import { IS_BACKDROP, NO_TINT } from '../kernels/layout.ts';
import { AS_IT_IS } from '../level/placement.ts';
import { BACKGROUND, SKY, surfaceId } from '../level/surface-id.ts';
import { atan2, length } from '../math/trig.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Frame } from './frame.ts';
import { NO_SPAN } from './spans.ts';

/** Covers the open rows above row `to` with one column of a picture, in which v = `horizon` − `rate` · slope. */
function castAbove(
  frame: Frame,
  to: number,
  picture: Address,
  kind: number,
  u: number,
  horizon: number,
  rate: number,
): void {
  const { ray, gaps, spans } = frame;
  for (let span = gaps.claim(0, to); span !== NO_SPAN; span = gaps.claim(0, to)) {
    spans.setSurface(span, picture, IS_BACKDROP, surfaceId(kind, 0, 0), 0);
    spans.setMapping(span, u, horizon, 0, -rate);
    spans.setLight(span, 0, NO_TINT, 0);
    if (!frame.isSmooth) continue;
    const radians = (ray.x * ray.rateY - ray.y * ray.rateX) / (ray.x * ray.x + ray.y * ray.y);
    spans.placeTexture(span, AS_IT_IS, radians / (2 * Math.PI), 0);
  }
}

/** Covers all rows that are still open. The sky is a cylinder of square texels that stands on the horizon. */
export function castBackdrop(frame: Frame): void {
  const { level, pictures, ray, gaps } = frame;
  if (gaps.isClosed) return;
  const end = gaps.bottom;
  const { sky } = level.scene;
  if (sky !== undefined) {
    const picture = pictures.pictureOf(sky, 0);
    const turns = atan2(ray.y, ray.x) / 360;
    const u = turns - Math.floor(turns);
    const rate = pictures.aspectOf(picture) / (2 * Math.PI * length(ray.x, ray.y));
    castAbove(frame, ray.rowBelowSlope(1 / rate), picture, SKY, u, 0, 0);
    castAbove(frame, ray.rowBelowSlope(0), picture, SKY, u, 1, rate);
  }
  castAbove(frame, end, pictures.background, BACKGROUND, 0, 0, 0);
}
