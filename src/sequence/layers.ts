// What a sequence needs to know of a frame's layers, and the one layer that it knows itself: the colours. The others
// are handed to it. Their keys, help and formats are in options/layers.ts, and the rest in datasets/layer-kinds.ts.

import type { Size } from '../base/bitmap.ts';
import { LIMITS } from '../base/limits.ts';
import { isFlo, isWholeFlo } from '../formats/flo.ts';
import { isWholeCommentedNpy, LONGEST_NPY_HEADER } from '../formats/npy.ts';
import { isWholePng } from '../formats/png/chunks.ts';
import type { ByteSink } from '../formats/png/encoder.ts';
import type { Stamp } from '../formats/png/stamp.ts';
import { writePng } from '../formats/png/write.ts';
import { peekFile } from '../io/read.ts';
import { isNpy, readAnyStamp } from '../outputs/ownership.ts';
import { type DrawOptions, pngSourceOf } from '../render/draw.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';

/** Plain data, which crosses threads. Fingerprints hash it as JSON, so the order of its keys counts. */
export interface Layer {
  readonly kind: string;
  /** Absent for a kind that is always a PNG. */
  readonly format?: string;
  /** Whatever else its bytes depend on. */
  readonly [setting: string]: string | number | undefined;
}

export const COLORS: Layer = { kind: 'color' };

/** A layer of one view. */
export interface ViewLayer {
  readonly layer: Layer;
  /** For the right view of a stereo pair. */
  readonly baseline?: number;
}

export interface PlannedLayer extends ViewLayer {
  /** As the user typed it. The names of a mask and of a right view are made from it. */
  readonly output: string;
  /** The extension of `output`, if it is not the layer's own: a mask is a PNG, but is named after its flow file. */
  readonly extension?: string;
}

/** One layer of one frame, to be written as a file. */
export interface FrameLayer extends DrawOptions {
  readonly scene: Scene;
  readonly state: FrameState;
  /** The frame that flow leads to. Absent for the last. */
  readonly next?: FrameState;
  readonly layer: Layer;
  readonly stamp: Stamp;
}

/** How the layers of one `kind` become files. */
export interface LayerKind {
  readonly write: (frame: FrameLayer, write: ByteSink) => void;
  /** The numbers for each pixel in a .npy file. By default, 1. */
  readonly channels?: number;
  readonly needsNextFrame?: boolean;
  /** What fingerprints hash in place of the layer, so that two kinds can share them. */
  readonly hashedAs?: string;
  /** Makes its file's name, or the end of one, from the name that the user gave. */
  readonly rename?: (name: string) => string;
}

/** By `kind`. Functions cannot cross threads, so each thread is handed the table. */
export type LayerKinds = Readonly<Record<string, LayerKind>>;

export function writeColors(frame: Omit<FrameLayer, 'layer'>, write: ByteSink): void {
  writePng(pngSourceOf(frame.scene, frame.state, { kind: 'color' }, frame), frame.stamp, write);
}

export function extensionOf({ format = 'png' }: Layer): string {
  return `.${format}`;
}

/** The shape of one frame's array. */
export function shapeOf({ width, height }: Size, channels = 1): number[] {
  return channels === 1 ? [height, width] : [height, width, channels];
}

/** No layer takes more than three floats a pixel. */
const LARGEST_FILE = LIMITS.frameSide * LIMITS.frameSide * 12 + LONGEST_NPY_HEADER;

/** Whether a layer's file that has a stamp of its own is all there, with every checksum right. */
export function isWhole(file: string): boolean {
  // First, since one peek overwrites the bytes of another.
  const checksum = isFlo(file) ? readAnyStamp(file)?.checksum : undefined;
  const bytes = peekFile(file, LARGEST_FILE + 1);
  if (!bytes) return false;
  if (isFlo(file)) return isWholeFlo(bytes, checksum);
  return isNpy(file) ? isWholeCommentedNpy(bytes) : isWholePng(bytes);
}
