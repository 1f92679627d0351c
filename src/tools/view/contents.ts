// What the command hands to the page. It is a loaded scene and not a file, so the page needs no importer or decoder.

import type { Fault } from '../../base/errors.ts';
import type { Camera, FrameState, Lens, Scene } from '../../render/model/scene.ts';
import type { CellOrigins } from '../../scene/source.ts';

export interface Contents {
  /** The scene file's name, without its folder. */
  readonly name: string;
  readonly scene: Scene;
  /** The view that the flags asked for. */
  readonly start: FrameState;
  /** Whether a flag placed the camera or set the time. The camera then follows no path at first. */
  readonly isStartChosen: boolean;
  readonly scale: number;
  /** How a copied command begins, quoted for the shell: `gridcast render crypt.yaml --seed 3`. */
  readonly command: string;
  /** The flags that overrode the scene's view. A copied command must repeat each of them. */
  readonly givenFlags: readonly string[];
  /** What the flags set of the camera. It holds for every shot, as in `render`. */
  readonly givenCamera: Partial<Camera>;
  /** The lens that the scene has without the flags. */
  readonly fileLens: Lens;
  /** An exported page has none. */
  readonly lines?: SourceLines;
}

/** A line of a file, or the part of a long one that starts after `skipped` characters. */
export interface SourceExcerpt {
  readonly file: string;
  readonly line: number;
  readonly skipped: number;
  readonly text: string;
}

/** A position in the source: an index into the excerpts, and a column from 1. Column 0 means that it is unknown. */
export type Mark = readonly [excerpt: number, column: number];

/** Something that was written in a file, and where if that is known. */
export interface NamedMark {
  readonly name: string;
  readonly mark?: Mark;
}

/** Where the parts of a scene were written. */
export interface SourceLines {
  readonly excerpts: readonly SourceExcerpt[];
  /** By their names in messages, such as `tiles["#"]` and `sprites[2]`. */
  readonly entries: ReadonlyMap<string, Mark>;
  /** The surfaces that tiles inherit from the scene's `floor` and `ceiling`, written as in `floor #`. */
  readonly inherited: readonly string[];
  /** A mark for each cell, or in a large map for each row. */
  readonly cells: Uint32Array;
  readonly isByRow: boolean;
  /** For a map with layers, in place of `cells`. */
  readonly cellOrigins?: CellOrigins<NamedMark>;
  /** For each sprite that a tile or a thing placed: an index into `spriteEntries`, and its cell's index or else -1. */
  readonly sprites: Int32Array;
  readonly spriteEntries: readonly (readonly string[])[];
}

/** Contents are sent as blobs named by their hashes. The manifest is a JSON blob that lists the others. */
export interface Manifest {
  readonly blobs: readonly string[];
  readonly contents: unknown;
}

/** How the manifest encodes values that JSON cannot hold. */
export type Packed =
  | { readonly $: 'map'; readonly entries: [unknown, unknown][] }
  | { readonly $: 'number'; readonly text: string }
  | { readonly $: 'color'; readonly bytes: number[] }
  | { readonly $: 'bitmap'; readonly blob: string; readonly width: number; readonly height: number }
  | { readonly $: 'array'; readonly blob: string; readonly type: keyof typeof ARRAY_TYPES };

export const ARRAY_TYPES = { Uint8Array, Uint16Array, Uint32Array, Int32Array };

/** A refusal has this header, with the challenge that the page must sign. */
export const CHALLENGE_HEADER = 'Gridcast-Challenge';

/** The server sends one when a page connects, and one after each save. */
export interface Update {
  /** The blob that holds the manifest of the last good scene. */
  readonly manifest: string;
  /** The errors in the files as they are now. */
  readonly faults: readonly Fault[];
}

/** In an exported page, each byte of a blob is stored as its difference from the byte one texel before. */
export const TEXEL_BYTES = 4;
