// The digital differential analyser, or DDA: it walks a ray across the map, from grid line to grid line.

import { EAST, NORTH, OFF_THE_MAP, SOUTH, WEST } from '../kernels/layout';
import { blockAt, isLit } from './terrain';

/** The depth for each unit crossed, for a ray that runs along the grid lines and never crosses one. */
const NEVER: f64 = 1e200;

/** The cell that the walk is in. */
export let i: i32 = 0;
export let j: i32 = 0;
/** The face by which it entered that cell. */
export let face: i32 = NORTH;
/** The depths at which it enters and leaves that cell. */
export let near: f64 = 0;
export let far: f64 = 0;
/** The depth at which it leaves the map. */
export let exit: f64 = 0;

let width: i32 = 0;
let height: i32 = 0;
let fromX: f64 = 0;
let fromY: f64 = 0;
/** 1 where the ray runs east, or south, and else 0: a cell is left by the grid line at i + this, or j + this. */
let eastward: i32 = 0;
let southward: i32 = 0;
let depthPerX: f64 = 0;
let depthPerY: f64 = 0;
let leavesByX: bool = false;

/** Measured from the eye each time, so that no error builds up along the way. */
function findExit(): void {
  const byX = (<f64>(i + eastward) - fromX) * depthPerX;
  const byY = (<f64>(j + southward) - fromY) * depthPerY;
  leavesByX = byX <= byY;
  far = leavesByX ? byX : byY;
}

function faceEntered(byX: bool): i32 {
  return byX ? (eastward ? WEST : EAST) : southward ? NORTH : SOUTH;
}

function cellAt(column: i32, row: i32): i32 {
  return <u32>column < <u32>width && <u32>row < <u32>height ? row * width + column : OFF_THE_MAP;
}

/** Goes to the first cell on the ray eye + depth · (x, y), and returns it: that at depth `nearest`, or where the ray enters the map. */
export function startWalk(across: i32, down: i32, eyeX: f64, eyeY: f64, x: f64, y: f64, nearest: f64): i32 {
  width = across;
  height = down;
  fromX = eyeX;
  fromY = eyeY;
  eastward = x < 0 ? 0 : 1;
  southward = y < 0 ? 0 : 1;
  depthPerX = x === 0 ? NEVER : 1 / x;
  depthPerY = y === 0 ? NEVER : 1 / y;

  const enterX = (<f64>(width * (1 - eastward)) - eyeX) * depthPerX;
  const enterY = (<f64>(height * (1 - southward)) - eyeY) * depthPerY;
  const leaveX = (<f64>(width * eastward) - eyeX) * depthPerX;
  const leaveY = (<f64>(height * southward) - eyeY) * depthPerY;
  near = max(max(enterX, enterY), nearest);
  exit = min(leaveX, leaveY);
  if (!(near < exit)) return OFF_THE_MAP;

  // Rounding may leave the point of entry just outside.
  i = max(0, min(<i32>(eyeX + near * x), width - 1));
  j = max(0, min(<i32>(eyeY + near * y), height - 1));
  face = faceEntered(near === enterX);
  inline.always(findExit());
  return j * width + i;
}

/** Goes to the next cell, and returns it. */
export function stepWalk(): i32 {
  if (leavesByX) i += 2 * eastward - 1;
  else j += 2 * southward - 1;
  face = faceEntered(leavesByX);
  near = far;
  inline.always(findExit());
  return inline.always(cellAt(i, j));
}

/**
 * Goes on through up to `most` more cells of the same tile. It still counts as entered where it was.
 * A cell that has light of its own is in no run.
 */
export function crossRun(block: usize, most: i32): void {
  if (inline.always(isLit(j * width + i))) return;
  for (; most > 0; most--) {
    const nextI = leavesByX ? i + 2 * eastward - 1 : i;
    const nextJ = leavesByX ? j : j + 2 * southward - 1;
    const next = inline.always(cellAt(nextI, nextJ));
    if (next === OFF_THE_MAP || blockAt(next) !== block || inline.always(isLit(next))) return;
    i = nextI;
    j = nextJ;
    inline.always(findExit());
  }
}

/** For the host, which walks rays too. */
export function walkNear(): f64 {
  return near;
}

export function walkFar(): f64 {
  return far;
}

export function walkFace(): i32 {
  return face;
}
