import { IS_BACKDROP, NO_TINT } from '../kernels/layout.ts';
import { atan2, length } from '../math/trig.ts';
import type { Address } from '../wasm/memory.ts';
import { BACKGROUND, makeLabel, SKY } from '../world/label.ts';
import type { Column } from './column.ts';
import { NO_SPAN } from './spans.ts';

/** Covers the open rows above row `to` with one column of a picture, in which v = `level` − `rate` · slope. */
function castAbove(
  column: Column,
  to: number,
  picture: Address,
  kind: number,
  u: number,
  level: number,
  rate: number,
): void {
  const { gaps, spans } = column;
  for (let span = gaps.claim(0, to); span !== NO_SPAN; span = gaps.claim(0, to)) {
    spans.setSurface(span, picture, IS_BACKDROP, makeLabel(kind, 0, 0), 0);
    spans.setMapping(span, u, level, 0, -rate);
    spans.setLight(span, 0, NO_TINT);
  }
}

/** Covers all rows that are still open. The sky is a cylinder of square texels that stands on the horizon. */
export function castBackdrop(column: Column): void {
  const { world, fan, gaps } = column;
  if (gaps.isClosed) return;
  const end = gaps.bottom;
  if (world.sky !== undefined) {
    const picture = column.pictureOf(world.sky, 0);
    const turns = atan2(fan.y, fan.x) / 360;
    const u = turns - Math.floor(turns);
    const rate = column.skyAspect / (2 * Math.PI * length(fan.x, fan.y));
    castAbove(column, fan.rowBelowSlope(1 / rate), picture, SKY, u, 0, 0);
    castAbove(column, fan.rowBelowSlope(0), picture, SKY, u, 1, rate);
  }
  castAbove(column, end, world.background, BACKGROUND, 0, 0, 0);
}
