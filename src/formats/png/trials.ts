// Chooses the coder for each strip of a PNG's rows. Which one makes the smaller file depends on the textures, the light and
// the distance, so a strip begins with a trial: both coders tokenize a few rows, and the results are weighed.

import type { Size } from '../../base/bitmap.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import type { Arena, Memory } from '../../render/wasm/memory.ts';
import { CODER_BYTES, COUNTS_BYTES } from '../kernels/layout.ts';
import { MatchCoder, ResidualCoder, type RowCoder } from './coders.ts';

/** In a smaller image, trials would take more time than residuals save. */
const LEAST_PIXELS = 100_000;
const LEAST_STRIP_PIXELS = 21_000;
const MOST_STRIPS = 16;
/** A trial's first rows only give the coders something to look back at. Those after them are the sample. */
const WARM_UP_PIXELS = 2700;
const SAMPLE_PIXELS = 1400;
/** Rows at a texel's edge are unlike those within it, so one row is no sample. */
const LEAST_SAMPLE_ROWS = 2;
/** Every third token of a sample is counted. */
const SAMPLE_STEP = 3;

/** Where matches take fewer bits than this, they are the quicker coder too. */
const LEAST_BITS_PER_PIXEL = 2;
/** After a trial that residuals lose by this much, the next strip has none. */
const HOPELESS = 1.2;

export class Trials {
  /** The coder for the next row. */
  coder: RowCoder;
  private readonly matches: MatchCoder;
  private readonly residuals: ResidualCoder;
  private readonly matchCounts: Address;
  private readonly residualCounts: Address;
  private width = 0;
  private stripRows = 0;
  private warmUpRows = 0;
  private sampleRows = 0;
  /** The next row, counted from the start of the next trial. */
  private row = 0;
  /** How many bits residuals have saved. A trial counts half as much as the one after it. */
  private lead = 0;

  constructor(
    private readonly memory: Memory,
    arena: Arena,
  ) {
    const lists = arena.takeWithMargin(CODER_BYTES);
    this.matches = new MatchCoder(memory, arena, lists);
    this.residuals = new ResidualCoder(memory, arena, lists);
    this.matchCounts = arena.take(COUNTS_BYTES);
    this.residualCounts = arena.take(COUNTS_BYTES);
    this.coder = this.matches;
  }

  begin({ width, height }: Size, isGrey: boolean): void {
    const rowsOf = (pixels: number): number => Math.ceil(pixels / width);
    this.matches.begin(width, isGrey ? 2 : 3);
    this.residuals.begin(width);
    this.coder = this.matches;
    this.width = width;
    this.warmUpRows = rowsOf(WARM_UP_PIXELS);
    this.sampleRows = Math.max(rowsOf(SAMPLE_PIXELS), LEAST_SAMPLE_ROWS);
    this.stripRows = Math.max(
      rowsOf(LEAST_STRIP_PIXELS),
      Math.ceil(height / MOST_STRIPS),
      this.warmUpRows + this.sampleRows,
    );
    const hasTrials = !isGrey && width * height >= LEAST_PIXELS;
    this.row = hasTrials ? 0 : -height;
    this.lead = 0;
  }

  /** Takes each row, once `coder` has made its tokens. A trial uses the room after them. */
  follow(pixels: Address, tokens: Address, end: Address): void {
    const { matches, residuals, coder, warmUpRows } = this;
    const row = this.row++;
    if (row < 0) return;
    const rival = coder === matches ? residuals : matches;
    // Residuals look back only one row.
    if (rival === residuals && row < warmUpRows - 1) return;
    const rivalEnd = rival.tokenize(pixels, end);
    if (row < warmUpRows) return;
    if (row === warmUpRows) {
      this.memory.kernels.resetCounts(this.matchCounts, 0);
      this.memory.kernels.resetCounts(this.residualCounts, 0);
    }
    coder.count(tokens, end, SAMPLE_STEP, this.countsOf(coder));
    rival.count(end, rivalEnd, SAMPLE_STEP, this.countsOf(rival));
    if (this.row === warmUpRows + this.sampleRows) this.judge();
  }

  private countsOf(coder: RowCoder): Address {
    return coder === this.matches ? this.matchCounts : this.residualCounts;
  }

  private judge(): void {
    const { matches, residuals } = this;
    const matchBits = matches.weigh(this.matchCounts) * SAMPLE_STEP;
    const residualBits = residuals.weigh(this.residualCounts) * SAMPLE_STEP;
    const isSparse = matchBits < LEAST_BITS_PER_PIXEL * this.width * this.sampleRows;
    const isHopeless = isSparse || residualBits > matchBits * HOPELESS;
    this.lead = this.lead / 2 + matchBits - residualBits;
    const winner = !isSparse && this.lead > 0 && residualBits < matchBits ? residuals : matches;
    // A match cannot reach back past a filtered row.
    if (this.coder === residuals || winner === residuals) matches.forget();
    this.coder = winner;
    this.row -= this.stripRows * (isHopeless ? 2 : 1);
  }
}
