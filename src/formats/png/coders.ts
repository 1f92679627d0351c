// The two ways in which a PNG's rows become deflate blocks. Matches suit runs of one texel, and frames of few colours.
// Residuals suit smooth, lit frames, and take half the time.

import { LIMITS } from '../../base/limits.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import type { Arena, Memory } from '../../render/wasm/memory.ts';
import {
  FILTERER_BYTES,
  FILTERER_RESIDUALS,
  MATCHER_BYTES,
  MATCHER_ROW,
  RESIDUAL_TOKEN_BYTES,
  TOKEN_BYTES,
  WINDOW_BYTES,
} from '../kernels/layout.ts';

/** A block ends with the row that reaches this many tokens. The codes for residuals take longer to make. */
const MATCH_BLOCK_TOKENS = 32_768;
const RESIDUAL_BLOCK_TOKENS = 131_072;
const ROW_TOKENS = LIMITS.frameSide + 1;
/** For the largest block, and a row that is only tried. */
export const TOKENS_BYTES = RESIDUAL_BLOCK_TOKENS * RESIDUAL_TOKEN_BYTES + 2 * ROW_TOKENS * TOKEN_BYTES;
/** A token takes seven bytes at most. This leaves out the block's header. */
export const LONGEST_BLOCK_BYTES = (RESIDUAL_BLOCK_TOKENS + ROW_TOKENS) * 7;
/** Counting a block's symbols in a sample saves time, but wastes bits where tokens are few or far between. */
const LEAST_SAMPLED_TOKENS = 16_384;
const MOST_SAMPLED_PIXELS_PER_TOKEN = 24;
const NO_FILTER = 0;
const PAETH_FILTER = 4;

/** Rows that have been tokenized, and are yet to be written. */
export interface Block {
  readonly tokens: Address;
  end: Address;
  pixels: number;
}

export interface RowCoder {
  /** How many bytes of tokens fill a block. */
  readonly blockBytes: number;
  /** Appends a row's tokens, and returns their end. */
  tokenize(pixels: Address, tokens: Address): Address;
  /** Continues an Adler-32 over the row last tokenized. */
  checksum(adler: number): number;
  /** Adds the symbols of every `step`th token to `counts`. */
  count(tokens: Address, end: Address, step: number, counts: Address): void;
  /** About how many bits the symbols in `counts` take. */
  weigh(counts: Address): number;
  /** Writes from bit `start` of `out` on, and returns the bit after the block. */
  write(block: Block, isLast: boolean, out: Address, start: number): number;
}

export class MatchCoder implements RowCoder {
  readonly blockBytes = MATCH_BLOCK_TOKENS * TOKEN_BYTES;
  private readonly matcher: Address;
  private width = 0;
  private pixelBytes = 0;
  /** Where the next row starts in the stream. Only distances count, so it may skip ahead. */
  private position = 0;
  private canLookUp = false;

  constructor(
    private readonly memory: Memory,
    arena: Arena,
    private readonly coder: Address,
  ) {
    this.matcher = arena.takeWithMargin(MATCHER_BYTES);
    memory.kernels.listSetBits(this.matcher);
    memory.kernels.listExtraBits(coder);
  }

  begin(width: number, pixelBytes: number): void {
    this.width = width;
    this.pixelBytes = pixelBytes;
    this.memory.kernels.clearRuns(this.matcher);
    this.position = 0;
    this.forget();
  }

  /** Puts all earlier rows, and the run table's zeros, out of reach. */
  forget(): void {
    this.position += WINDOW_BYTES + 1;
    this.canLookUp = false;
  }

  tokenize(pixels: Address, tokens: Address): Address {
    const { memory, matcher, width, pixelBytes } = this;
    const lineBytes = 1 + width * pixelBytes;
    memory.kernels.compareRow(matcher, pixels, width, this.canLookUp);
    const end = memory.kernels.tokenizeRow(matcher, width, pixelBytes, this.position, tokens) >>> 0;
    this.position += lineBytes;
    this.canLookUp = lineBytes <= WINDOW_BYTES;
    return end;
  }

  checksum(adler: number): number {
    const { memory, matcher, width, pixelBytes } = this;
    return memory.kernels.checksumRow(adler, matcher + MATCHER_ROW, width, pixelBytes, NO_FILTER);
  }

  count(tokens: Address, end: Address, step: number, counts: Address): void {
    this.memory.kernels.countMatches(tokens, end, step, counts);
  }

  weigh(counts: Address): number {
    return this.memory.kernels.weighMatches(this.coder, counts, this.pixelBytes);
  }

  write({ tokens, end, pixels }: Block, isLast: boolean, out: Address, start: number): number {
    const { memory, coder, pixelBytes } = this;
    const count = (end - tokens) / TOKEN_BYTES;
    const isSampled = count >= LEAST_SAMPLED_TOKENS && pixels <= count * MOST_SAMPLED_PIXELS_PER_TOKEN;
    return memory.kernels.writeMatchBlock(coder, tokens, end, pixelBytes, isSampled, isLast, out, start);
  }
}

/** For RGB only. A row's tokens are right only if it also tokenized the row above, so it cannot write the first. */
export class ResidualCoder implements RowCoder {
  readonly blockBytes = RESIDUAL_BLOCK_TOKENS * RESIDUAL_TOKEN_BYTES;
  private readonly filterer: Address;
  private width = 0;

  constructor(
    private readonly memory: Memory,
    arena: Arena,
    private readonly coder: Address,
  ) {
    this.filterer = arena.takeWithMargin(FILTERER_BYTES);
    memory.kernels.listShuffles(this.filterer);
  }

  begin(width: number): void {
    this.width = width;
  }

  tokenize(pixels: Address, tokens: Address): Address {
    return this.memory.kernels.tokenizeResiduals(this.filterer, pixels, this.width, tokens) >>> 0;
  }

  checksum(adler: number): number {
    return this.memory.kernels.checksumRow(
      adler,
      this.filterer + FILTERER_RESIDUALS,
      this.width,
      3,
      PAETH_FILTER,
    );
  }

  count(tokens: Address, end: Address, step: number, counts: Address): void {
    this.memory.kernels.countResiduals(tokens, end, step, counts);
  }

  weigh(counts: Address): number {
    return this.memory.kernels.weighResiduals(this.coder, counts);
  }

  write({ tokens, end }: Block, isLast: boolean, out: Address, start: number): number {
    return this.memory.kernels.writeResidualBlock(this.coder, tokens, end, isLast, out, start);
  }
}
