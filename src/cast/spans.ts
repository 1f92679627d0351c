import {
  SPAN_BYTES,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_FROM,
  SPAN_LABEL,
  SPAN_NEXT,
  SPAN_ORIGIN,
  SPAN_PATCH,
  SPAN_PATCH_SHIFT,
  SPAN_PICTURE,
  SPAN_STEP,
  SPAN_TINT,
  SPAN_TO,
} from '../kernels/layout.ts';
import { type Address, allocate } from '../wasm/memory.ts';

/** A span, as the index of its first 32-bit word in the store. */
export type Span = number;
export const NO_SPAN: Span = -1;

const SPAN_WORDS = SPAN_BYTES / 4;

/** Thrown when a frame has more spans than the store holds. The caster then casts less of it at once. */
export class SpanOverflow extends Error {}

/** Span records, written where the kernels read them. src/kernels/layout.ts says what they mean. */
export class SpanStore {
  private readonly words: Int32Array;
  private readonly floats: Float32Array;
  private readonly doubles: Float64Array;
  private readonly start: Address;
  private end: Span = 0;

  constructor(
    memory: WebAssembly.Memory,
    readonly capacity: number,
  ) {
    const words = capacity * SPAN_WORDS;
    this.start = allocate(memory, words * 4);
    this.words = new Int32Array(memory.buffer, this.start, words);
    this.floats = new Float32Array(memory.buffer, this.start, words);
    this.doubles = new Float64Array(memory.buffer, this.start, words / 2);
  }

  clear(): void {
    this.end = 0;
  }

  add(from: number, to: number): Span {
    const span = this.end;
    if (span === this.words.length) throw new SpanOverflow();
    this.end += SPAN_WORDS;
    this.words[span + SPAN_FROM / 4] = from;
    this.words[span + SPAN_TO / 4] = to;
    return span;
  }

  /** An empty span, to head a new list. */
  startList(): Span {
    const head = this.add(0, 0);
    this.words[head + SPAN_NEXT / 4] = 0;
    return head;
  }

  setSurface(span: Span, picture: Address, flags: number, label: number, depth: number): void {
    this.words[span + SPAN_PICTURE / 4] = picture;
    this.words[span + SPAN_FLAGS / 4] = flags;
    this.words[span + SPAN_LABEL / 4] = label;
    this.doubles[(span >> 1) + SPAN_DEPTH / 8] = depth;
  }

  setMapping(span: Span, u: number, v: number, stepU: number, stepV: number): void {
    const at = span >> 1;
    this.doubles[at + SPAN_ORIGIN / 8] = u;
    this.doubles[at + SPAN_ORIGIN / 8 + 1] = v;
    this.doubles[at + SPAN_STEP / 8] = stepU;
    this.doubles[at + SPAN_STEP / 8 + 1] = stepV;
  }

  setLight(span: Span, patch: Address, tint: number): void {
    this.words[span + SPAN_PATCH / 4] = patch;
    this.words[span + SPAN_PATCH_SHIFT / 4] = 0;
    this.words[span + SPAN_TINT / 4] = tint;
  }

  shiftLight(span: Span, shift: number): void {
    this.floats[span + SPAN_PATCH_SHIFT / 4] = shift;
  }

  /** Links `span` into a list just after `above`. */
  insertAfter(above: Span, span: Span): void {
    this.words[span + SPAN_NEXT / 4] = this.words[above + SPAN_NEXT / 4];
    this.words[above + SPAN_NEXT / 4] = this.start + span * 4;
  }

  addressAfter(span: Span): number {
    return this.words[span + SPAN_NEXT / 4];
  }

  after(span: Span): Span {
    const address = this.addressAfter(span);
    return address === 0 ? NO_SPAN : (address - this.start) >> 2;
  }

  fromOf(span: Span): number {
    return this.words[span + SPAN_FROM / 4];
  }

  toOf(span: Span): number {
    return this.words[span + SPAN_TO / 4];
  }

  flagsOf(span: Span): number {
    return this.words[span + SPAN_FLAGS / 4];
  }

  labelOf(span: Span): number {
    return this.words[span + SPAN_LABEL / 4];
  }

  depthOf(span: Span): number {
    return this.doubles[(span >> 1) + SPAN_DEPTH / 8];
  }
}
