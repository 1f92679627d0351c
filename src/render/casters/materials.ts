// The casters know only where surfaces are. Each one's material (its picture, its light, and where its texture lies) is
// asked of the host when a frame first shows it, and kept in a hash table for the columns that follow.

import {
  MATERIAL_BYTES,
  MATERIAL_FRAME,
  MATERIAL_ID,
  MATERIAL_SLOT_BITS,
  MATERIAL_STOREY,
} from '../kernels/layout';
import { describeSurface } from './host';

let table: usize = 0;
/** Counts the frames, so that the table need not be cleared between them. */
let frame: u32 = 0;

/** Starts a frame. The table must have been zeros at first. */
export function forgetMaterials(materials: usize): void {
  table = materials;
  frame++;
}

/** The record is valid until the next call. A horizontal face's storey is 0. */
export function materialOf(id: u32, storey: i32): usize {
  const material =
    table +
    (((id * 0x9e3779b1 + storey * 0x85ebca6b) >> (32 - MATERIAL_SLOT_BITS)) as usize) * MATERIAL_BYTES;
  if (
    load<u32>(material, MATERIAL_ID) !== id ||
    load<i32>(material, MATERIAL_STOREY) !== storey ||
    load<u32>(material, MATERIAL_FRAME) !== frame
  ) {
    describeSurface(material, id, storey);
    store<u32>(material, id, MATERIAL_ID);
    store<i32>(material, storey, MATERIAL_STOREY);
    store<u32>(material, frame, MATERIAL_FRAME);
  }
  return material;
}
