// Floors that reflect. What one shows is cast like any column, along the same ray on the map, but from the eye's mirror
// image under the floor and with the rows upside down.

import { columnAt, horizon, mirroredRow, rowsPerSlope } from '../kernels/frame';
import {
  BLOCK_GROUND,
  BOX_TOP,
  COLUMN_EXIT,
  COLUMN_FARTHEST,
  COLUMN_MIRROR,
  COLUMN_OPAQUE,
  FACE_SHIFT,
  MIRROR_FLOOR,
  MIRROR_HEIGHT,
  SPAN_DEPTH,
  SPAN_FROM,
  SPAN_NEXT,
  SPAN_SURFACE,
  SPAN_TO,
} from '../kernels/layout';
import { reflectionOf, reflectsLike } from '../kernels/reflections';
import { castColumn } from './columns';
import * as ray from './ray';
import { takeRecord } from './spans';
import * as terrain from './terrain';

function heightOf(floor: usize): f64 {
  const cell = load<i32>(floor, SPAN_SURFACE) & ((1 << FACE_SHIFT) - 1);
  return load<f64>(terrain.blockAt(cell), BLOCK_GROUND + BOX_TOP);
}

/** The row after the last span from `floor` on that reflects at its height. */
function endOfMirror(floor: usize): i32 {
  let to = 0;
  for (let span = floor; span; span = load<usize>(span, SPAN_NEXT))
    if (reflectsLike(span, floor)) to = load<i32>(span, SPAN_TO);
  return to;
}

function hasMirrorFor(column: usize, floor: usize): bool {
  for (let mirror = load<usize>(column, COLUMN_MIRROR); mirror; mirror = load<usize>(mirror, COLUMN_MIRROR))
    if (reflectsLike(floor, load<usize>(mirror, MIRROR_FLOOR))) return true;
  return false;
}

/** Casts what the floors at one height reflect, of which `floor` is the first, and returns the mirror's record. */
function castMirror(floor: usize, mayMerge: bool, scratch: usize): usize {
  const to = endOfMirror(floor);
  const mirror = takeRecord();
  store<usize>(mirror, floor, MIRROR_FLOOR);
  store<f64>(mirror, heightOf(floor), MIRROR_HEIGHT);
  // No ray of these rows has come up through the floor yet where that of the next row would.
  const nearest = (load<f64>(floor, SPAN_DEPTH) * rowsPerSlope) / (horizon - <f64>to);
  ray.lookInto(mirror);
  castColumn(
    mirror,
    mirroredRow(to - 1),
    mirroredRow(load<i32>(floor, SPAN_FROM)) + 1,
    nearest,
    mayMerge,
    scratch,
  );
  ray.lookDirectly();
  return mirror;
}

/** Sprites are looked for as far as the column or any of its mirrors sees. */
function extendReach(column: usize, mirror: usize): void {
  store<f64>(column, max(load<f64>(column, COLUMN_EXIT), load<f64>(mirror, COLUMN_EXIT)), COLUMN_EXIT);
  const farthest = max(load<f64>(column, COLUMN_FARTHEST), load<f64>(mirror, COLUMN_FARTHEST));
  store<f64>(column, farthest, COLUMN_FARTHEST);
}

/** Gives each of these columns a mirror for every height at which its floors reflect. Sprites are cast afterwards. */
export function castMirrors(left: i32, right: i32, mayMerge: bool, scratch: usize): void {
  for (let x = left; x < right; x++) {
    const column = columnAt(x);
    let before = column;
    ray.aimAt(x);
    for (let span = load<usize>(column, COLUMN_OPAQUE); span; span = load<usize>(span, SPAN_NEXT)) {
      if (!reflectionOf(span) || hasMirrorFor(column, span)) continue;
      const mirror = castMirror(span, mayMerge, scratch);
      store<usize>(before, mirror, COLUMN_MIRROR);
      extendReach(column, mirror);
      before = mirror;
    }
  }
}
