// Compresses rows of pixels into the zlib stream of a PNG, with no filter. It is ours, not node:zlib,
// because that is several times slower on cast frames and gives other bytes on other CPUs.

import { MATCHER_ROW, SYMBOL_COUNT, TOKEN_BYTES, WINDOW_BYTES } from '../../kernels/layout.ts';
import { type Kernels, loadKernels } from '../../wasm/kernels.ts';
import { type Address, Scratch } from '../../wasm/memory.ts';
import { BitWriter, writeBlock } from './deflate-block.ts';

/** A block ends with the row that reaches this many tokens. */
const BLOCK_TOKENS = 65_536;
/** A long block's codes come from every seventh token, and every symbol gets one in case it was missed. */
const SAMPLE_STEP = 7;
const LEAST_SAMPLED_TOKENS = 16_384;
const MOST_BYTES_PER_TOKEN = 6;
const MOST_HEADER_BYTES = 512;
/** Compressed bytes are handed on in pieces of about this size. */
const PIECE_BYTES = 1 << 20;
const ZLIB_HEADER = 0x0178;

/** Takes the next piece of a file or stream. The bytes are only valid during the call. */
export type ByteSink = (bytes: Uint8Array) => void;

/** Calls `addRow` with each row in turn, from the top, as 32-bit pixels in the compressor's memory. */
export type RowSource = (addRow: (pixels: Address) => void) => void;

export class RowCompressor {
  private readonly kernels: Kernels;
  private readonly scratch: Scratch;

  constructor(private readonly memory: WebAssembly.Memory) {
    this.kernels = loadKernels(memory);
    this.scratch = new Scratch(memory);
  }

  /** A pixel's first `pixelBytes` bytes are stored: 3, or else 2 and the third must be 0. */
  compress(width: number, pixelBytes: number, rows: RowSource, emit: ByteSink): void {
    const { kernels } = this;
    const lineBytes = 1 + width * pixelBytes;
    const mostTokens = BLOCK_TOKENS + width + 1;
    const outBytes = PIECE_BYTES + mostTokens * MOST_BYTES_PER_TOKEN + MOST_HEADER_BYTES;
    const at = this.scratch.layOut({
      matcher: MATCHER_ROW + width * 4,
      counts: SYMBOL_COUNT * 4,
      codes: SYMBOL_COUNT * 4,
      tokens: mostTokens * TOKEN_BYTES,
      out: outBytes,
    });
    const { buffer } = this.memory;
    const counts = new Uint32Array(buffer, at.counts, SYMBOL_COUNT);
    const codes = new Uint32Array(buffer, at.codes, SYMBOL_COUNT);
    const out = new BitWriter(new Uint8Array(buffer, at.out, outBytes));
    new Uint32Array(buffer, at.matcher, MATCHER_ROW / 4).fill(0);

    // Positions start a window in, which puts the run table's zeros out of reach.
    let position = WINDOW_BYTES + 1;
    let canLookUp = false;
    let tokensEnd = at.tokens;
    let checksum = 1;

    const endBlock = (isLast: boolean): void => {
      const isSampled = tokensEnd - at.tokens >= LEAST_SAMPLED_TOKENS * TOKEN_BYTES;
      counts.fill(isSampled ? 1 : 0);
      kernels.countSymbols(at.tokens, tokensEnd, isSampled ? SAMPLE_STEP : 1, at.counts);
      writeBlock(out, counts, codes, isLast, () => {
        out.position = kernels.writeTokens(at.tokens, tokensEnd, at.codes, at.out, out.position);
      });
      tokensEnd = at.tokens;
      const whole = out.position >>> 3;
      if (whole < PIECE_BYTES) return;
      emit(out.bytes.subarray(0, whole));
      out.bytes[0] = out.bytes[whole];
      out.position &= 7;
    };

    out.write(ZLIB_HEADER, 16);
    rows((pixels) => {
      if (tokensEnd - at.tokens >= BLOCK_TOKENS * TOKEN_BYTES) endBlock(false);
      kernels.compareRow(at.matcher, pixels, width, canLookUp);
      checksum = kernels.checksumRow(checksum, at.matcher + MATCHER_ROW, width, pixelBytes);
      tokensEnd = kernels.tokenizeRow(at.matcher, width, pixelBytes, position, tokensEnd) >>> 0;
      position += lineBytes;
      canLookUp = lineBytes <= WINDOW_BYTES;
    });
    endBlock(true);
    out.write(0, -out.position & 7);
    for (let shift = 24; shift >= 0; shift -= 8) out.write((checksum >>> shift) & 0xff, 8);
    emit(out.bytes.subarray(0, out.position >>> 3));
  }
}
