import {
  EXTRA_ACROSS,
  HAS_EXTRA,
  IS_REPEATING,
  SPAN_BYTES,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_FROM,
  SPAN_NEXT,
  SPAN_NUMBER,
  SPAN_ORIGIN,
  SPAN_PATCH,
  SPAN_PICTURE,
  SPAN_STEP,
  SPAN_SUN,
  SPAN_SURFACE,
  SPAN_TINT,
  SPAN_TO,
} from '../kernels/layout.ts';
import type { Placement } from '../level/placement.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Memory } from '../wasm/memory.ts';

/** A span, as the index of its first 32-bit word in the memory. */
export type Span = number;
export const NO_SPAN: Span = 0;

const SPAN_WORDS = SPAN_BYTES / 4;

/** 5 MiB of spans holds a usual frame, and lets hundreds of threads share one memory. Heavy frames get up to 40. */
const USUAL_SPANS = 1 << 16;
export const MOST_SPANS = 1 << 19;

/** Thrown when a frame has more spans than the store holds. */
export class SpanOverflow extends Error {}

/** Span records, written where the kernels read them. The kernels' layout.ts says what they mean. */
export class SpanStore {
  private first: Span = NO_SPAN;
  private end: Span = NO_SPAN;
  private limit: Span = NO_SPAN;

  constructor(private readonly memory: Memory) {
    this.makeRoom(USUAL_SPANS);
  }

  /** Drops the spans and makes room for twice as many. False if that would pass `mostBytes`, or the most there can be. */
  enlarge(mostBytes: number): boolean {
    const [start, bytes] = [this.first * 4, (this.limit - this.first) * 4];
    if (2 * bytes > Math.min(mostBytes, MOST_SPANS * SPAN_BYTES)) return false;
    this.makeRoom((2 * bytes) / SPAN_BYTES);
    this.memory.free(start, bytes);
    return true;
  }

  private makeRoom(count: number): void {
    this.first = this.end = this.memory.allocate(count * SPAN_BYTES) >>> 2;
    this.limit = this.first + count * SPAN_WORDS;
  }

  clear(): void {
    this.end = this.first;
  }

  add(from: number, to: number): Span {
    const span = this.end;
    if (span === this.limit) throw new SpanOverflow();
    this.end += SPAN_WORDS;
    this.memory.words[span + SPAN_FROM / 4] = from;
    this.memory.words[span + SPAN_TO / 4] = to;
    return span;
  }

  /** Gives every span a number, from the id of its surface, for the kernels to fill it with. */
  number(numberOf: (surface: number) => number): void {
    const { words } = this.memory;
    for (let span = this.first; span < this.end; span += SPAN_WORDS) {
      const hasRows = words[span + SPAN_TO / 4] > 0;
      if (hasRows) words[span + SPAN_NUMBER / 4] = numberOf(words[span + SPAN_SURFACE / 4]);
    }
  }

  /** An empty span, to head a new list. */
  startList(): Span {
    const head = this.add(0, 0);
    this.memory.words[head + SPAN_NEXT / 4] = 0;
    return head;
  }

  setSurface(span: Span, picture: Address, flags: number, surface: number, depth: number): void {
    this.memory.words[span + SPAN_PICTURE / 4] = picture;
    this.memory.words[span + SPAN_FLAGS / 4] = flags;
    this.memory.words[span + SPAN_SURFACE / 4] = surface;
    this.memory.doubles[(span >> 1) + SPAN_DEPTH / 8] = depth;
  }

  setMapping(span: Span, u: number, v: number, stepU: number, stepV: number): void {
    const at = span >> 1;
    this.memory.doubles[at + SPAN_ORIGIN / 8] = u;
    this.memory.doubles[at + SPAN_ORIGIN / 8 + 1] = v;
    this.memory.doubles[at + SPAN_STEP / 8] = stepU;
    this.memory.doubles[at + SPAN_STEP / 8 + 1] = stepV;
  }

  setLight(span: Span, patch: Address, tint: number, sun: Address): void {
    const { words } = this.memory;
    words[span + SPAN_PATCH / 4] = patch;
    words[span + SPAN_SUN / 4] = sun;
    words[span + SPAN_TINT / 4] = tint;
  }

  /**
   * Moves the texture on the span that was added last, and leaves its light where it is. `acrossU` and `acrossV` say
   * how its mapping changes from one column to the next, which the smooth filter needs.
   */
  placeTexture(span: Span, placement: Placement, acrossU: number, acrossV: number): void {
    this.add(0, 0);
    const { words, floats, doubles } = this.memory;
    const { shiftU, shiftV, scaleU, scaleV, repeats } = placement;
    const at = span >> 1;
    const u = doubles[at + SPAN_ORIGIN / 8];
    const v = doubles[at + SPAN_ORIGIN / 8 + 1];
    const stepU = doubles[at + SPAN_STEP / 8];
    const stepV = doubles[at + SPAN_STEP / 8 + 1];
    this.setMapping(span + SPAN_WORDS, u, v, stepU, stepV);
    this.setMapping(span, (u + shiftU) * scaleU, (v + shiftV) * scaleV, stepU * scaleU, stepV * scaleV);
    floats[span + EXTRA_ACROSS / 4] = acrossU * scaleU;
    floats[span + EXTRA_ACROSS / 4 + 1] = acrossV * scaleV;
    words[span + SPAN_FLAGS / 4] |= repeats ? HAS_EXTRA | IS_REPEATING : HAS_EXTRA;
  }

  /** Links `span` into a list just after `above`. */
  insertAfter(above: Span, span: Span): void {
    this.memory.words[span + SPAN_NEXT / 4] = this.memory.words[above + SPAN_NEXT / 4];
    this.memory.words[above + SPAN_NEXT / 4] = span << 2;
  }

  after(span: Span): Span {
    return this.memory.words[span + SPAN_NEXT / 4] >>> 2;
  }

  fromOf(span: Span): number {
    return this.memory.words[span + SPAN_FROM / 4];
  }

  toOf(span: Span): number {
    return this.memory.words[span + SPAN_TO / 4];
  }

  flagsOf(span: Span): number {
    return this.memory.words[span + SPAN_FLAGS / 4];
  }

  surfaceOf(span: Span): number {
    return this.memory.words[span + SPAN_SURFACE / 4];
  }

  depthOf(span: Span): number {
    return this.memory.doubles[(span >> 1) + SPAN_DEPTH / 8];
  }
}
