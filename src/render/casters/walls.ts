// The wall caster. All of a column meets an upright face at one depth, so it shows one column of texels,
// stretched by the focal length over that depth.

import { BOX_BOTTOM, BOX_TOP, EAST, SOUTH, SPAN_TO, WEST } from '../kernels/layout';
import * as dda from './dda';
import * as gaps from './gaps';
import { materialOf } from './materials';
import * as ray from './ray';
import { setAcross, showSurface, surfaceId } from './spans';

/** Casts the side of a box by which the walk entered a cell. One unit is `scale` rows tall there. */
export function castWall(box: usize, kind: i32, cell: i32, scale: f64): void {
  if (gaps.areClosed()) return;
  const top = load<f64>(box, BOX_TOP);
  let from = max(inline.always(ray.rowBelow(top, scale)), gaps.top());
  const to = min(inline.always(ray.rowBelowFoot(load<f64>(box, BOX_BOTTOM), scale)), gaps.bottom());
  if (from >= to) return;

  const depth = dda.near;
  const runsAlongY = dda.face === EAST || dda.face === WEST;
  const along = runsAlongY ? ray.eyeY - <f64>dda.j + depth * ray.y : ray.eyeX - <f64>dda.i + depth * ray.x;
  // On every side, u grows towards the viewer's right.
  const u = dda.face >= SOUTH ? along : 1 - along;
  const id = surfaceId(kind, dda.face, cell);
  // The texture repeats at each whole height, so each storey in view is a span of its own.
  while (from < to) {
    const storey = inline.always(ray.storeyAt(from, depth, top));
    const end = min(inline.always(ray.rowAfterStorey(from, storey, scale)), to);
    const span = inline.always(gaps.claim(from, end));
    from = span ? load<i32>(span, SPAN_TO) : end;
    if (!span) continue;
    const material = inline.always(materialOf(id, storey));
    if (
      inline.always(
        showSurface(span, id, material, 0, depth, f64x2(u, <f64>storey - ray.eyeZ), f64x2(0, -depth)),
      )
    )
      setAcross(span, material, depth * abs(ray.sweepAlong(runsAlongY)), 0);
  }
}
