// Hands a patch and its occluders to the kernel that bakes shadow maps, ../kernels/shadows.ts.

import { SHADOW_FULL, SHADOW_SQUARES, SHADOW_STRIDE } from '../kernels/layout.ts';
import {
  BAKE_ACROSS,
  BAKE_CORNER,
  BAKE_DOWN,
  BAKE_HIGH,
  BAKE_LOW,
  BAKE_LOWEST_LIT,
  BAKE_OCCLUDERS,
  BAKE_TO_SUN,
  BOX_OCCLUDER_BYTES,
  OCCLUDER_HIGH,
  OCCLUDER_LOW,
  SHEET_ALONG,
  SHEET_BYTES,
  SHEET_CORNER,
  SHEET_FARTHEST,
  SHEET_SCALE,
  SHEET_SHIFT,
  SHEET_SIZE,
  SHEET_STRIDE,
  SHEET_TEXELS,
} from '../kernels/shadow-layout.ts';
import type { SceneStore } from '../level/scene-store.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Memory } from '../wasm/memory.ts';
import type { Occluder, Sheet } from './occluders.ts';
import type { Patch, Vector } from './patches.ts';

export const SHADOW_BYTES = SHADOW_SQUARES * SHADOW_STRIDE;

/** Serves every level of one thread. */
export class ShadowBaker {
  /** The record of a bake, and how much room it has. */
  private bake: Address = 0;
  private bytes = 0;

  constructor(
    private readonly memory: Memory,
    private readonly store: SceneStore,
  ) {}

  /** Works out the patch's points. The result is their one share where all are the same, and otherwise nothing. */
  cast(
    patch: Patch,
    boxes: readonly Occluder[],
    sheets: readonly Sheet[],
    toSun: Vector,
  ): number | undefined {
    if (boxes.length + sheets.length === 0) return 1;
    const sheetsAt = BAKE_OCCLUDERS + boxes.length * BOX_OCCLUDER_BYTES;
    const end = sheetsAt + sheets.length * SHEET_BYTES;
    const bake = this.reserve(end);
    this.writeVector(bake + BAKE_TO_SUN, toSun);
    this.writeVector(bake + BAKE_CORNER, patch.corner);
    this.writeVector(bake + BAKE_ACROSS, patch.across);
    this.writeVector(bake + BAKE_DOWN, patch.down);
    this.writeVector(bake + BAKE_LOW, patch.low);
    this.writeVector(bake + BAKE_HIGH, patch.high);
    for (let index = 0; index < boxes.length; index++)
      this.writeBox(bake + BAKE_OCCLUDERS + index * BOX_OCCLUDER_BYTES, boxes[index]);
    for (let index = 0; index < sheets.length; index++)
      this.writeSheet(bake + sheetsAt + index * SHEET_BYTES, sheets[index]);
    const level = this.memory.kernels.castShadows(bake, bake + sheetsAt, bake + end);
    return level < 0 ? undefined : level / SHADOW_FULL;
  }

  /** The height below which these sheets stop all the light that could reach the patch. There must be some. */
  darkBelow(patch: Patch, sheets: readonly Sheet[], toSun: Vector): number {
    this.cast(patch, [], sheets, toSun);
    return this.memory.doubles[(this.bake + BAKE_LOWEST_LIT) / 8];
  }

  /** Writes the points that were worked out last, as the painters read them. */
  write(shadowMap: Address): void {
    this.memory.kernels.writeShadowMap(this.bake, shadowMap);
  }

  private reserve(bytes: number): Address {
    if (bytes <= this.bytes) return this.bake;
    const larger = this.memory.allocate(2 * bytes);
    this.memory.free(this.bake, this.bytes);
    this.bake = larger;
    this.bytes = 2 * bytes;
    return larger;
  }

  private writeVector(at: Address, vector: Vector): void {
    this.writePair(at, vector[0], vector[1]);
    this.memory.doubles[at / 8 + 2] = vector[2];
  }

  private writePair(at: Address, first: number, second: number): void {
    const { doubles } = this.memory;
    doubles[at / 8] = first;
    doubles[at / 8 + 1] = second;
  }

  private writeBox(record: Address, { low, high }: Occluder): void {
    this.writeVector(record + OCCLUDER_LOW, low);
    this.writeVector(record + OCCLUDER_HIGH, high);
  }

  private writeSheet(record: Address, sheet: Sheet): void {
    const { picture, corner, along, placement, farthest = 0 } = sheet;
    const { bitmap, x, y, width, height } = picture;
    const { address } = this.store.storeBitmap(bitmap);
    this.writeBox(record, sheet);
    this.writePair(record + SHEET_CORNER, corner[0], corner[1]);
    this.writePair(record + SHEET_ALONG, along[0], along[1]);
    this.writePair(record + SHEET_SHIFT, placement.shiftU, placement.shiftV);
    this.writePair(record + SHEET_SCALE, placement.scaleU, placement.scaleV);
    this.writePair(record + SHEET_SIZE, width, height);
    const { doubles, words } = this.memory;
    doubles[(record + SHEET_FARTHEST) / 8] = farthest;
    doubles[(record + SHEET_STRIDE) / 8] = bitmap.width;
    words[(record + SHEET_TEXELS) / 4] = address + (y * bitmap.width + x) * 4;
  }
}
