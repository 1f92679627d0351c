// Remembers an address for each storey of each face of a level.

import { FACES_PER_CELL, faceIndex, GROUND, TOP } from '../level/surface-id.ts';
import type { Grid } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';

/** What it takes to remember one, roughly. */
export const ENTRY_BYTES = 128;
/** More than any level has, with room for those below 0. */
const STOREYS = 1 << 22;

/** Gives a face's address, which may be 0. Once `forget` is called, it is asked again. */
type Bake = (cell: number, kind: number, face: number, storey: number, forget: () => void) => Address;

export class PatchTable {
  /** By cell, for its ground, which most spans ask for: the address plus 1, or 0 until it is known. */
  private readonly grounds: Uint32Array;
  private readonly others = new Map<number, Address>();

  constructor(
    grid: Grid,
    private readonly bake: Bake,
  ) {
    this.grounds = new Uint32Array(grid.cells.length);
  }

  on(cell: number, kind: number, face: number, storey: number): Address {
    if (kind === GROUND && face === TOP) return (this.grounds[cell] || this.bakeGround(cell)) - 1;
    const key = (cell * FACES_PER_CELL + faceIndex(kind, face)) * STOREYS + storey + STOREYS / 2;
    return this.others.get(key) ?? this.bakeOther(key, cell, kind, face, storey);
  }

  private bakeGround(cell: number): number {
    this.grounds[cell] = this.bake(cell, GROUND, TOP, 0, () => this.grounds.fill(0, cell, cell + 1)) + 1;
    return this.grounds[cell];
  }

  private bakeOther(key: number, cell: number, kind: number, face: number, storey: number): Address {
    const address = this.bake(cell, kind, face, storey, () => this.others.delete(key));
    this.others.set(key, address);
    return address;
  }
}
