// The casters know only where surfaces are. How each one looks (its picture, its light, and where its texture lies) is
// asked of the host when a frame first shows it, and kept in a hash table for the columns that follow.

import { LOOK_BYTES, LOOK_FRAME, LOOK_ID, LOOK_SLOT_BITS, LOOK_STOREY } from '../layout';
import { describeSurface } from './host';

let table: usize = 0;
/** Counts the frames, so that the table need not be cleared between them. */
let frame: u32 = 0;

/** Starts a frame. The table must have been zeros at first. */
export function forgetLooks(looks: usize): void {
  table = looks;
  frame++;
}

/** The record is valid until the next call. A horizontal face's storey is 0. */
export function lookOf(id: u32, storey: i32): usize {
  const look =
    table + (((id * 0x9e3779b1 + storey * 0x85ebca6b) >> (32 - LOOK_SLOT_BITS)) as usize) * LOOK_BYTES;
  if (
    load<u32>(look, LOOK_ID) !== id ||
    load<i32>(look, LOOK_STOREY) !== storey ||
    load<u32>(look, LOOK_FRAME) !== frame
  ) {
    describeSurface(look, id, storey);
    store<u32>(look, id, LOOK_ID);
    store<i32>(look, storey, LOOK_STOREY);
    store<u32>(look, frame, LOOK_FRAME);
  }
  return look;
}
