// Compresses rows of pixels into the zlib stream of a PNG, with no filter. It is ours, not node:zlib,
// because that is several times slower on cast frames and gives other bytes on other CPUs.

import { HASH_BITS, SYMBOL_COUNT, TOKEN_BYTES, WINDOW_BYTES } from '../kernels/layout.ts';
import { type Kernels, loadKernels } from '../wasm/kernels.ts';
import { type Address, Scratch } from '../wasm/memory.ts';
import { BitWriter, writeBlock } from './deflate-block.ts';

/** A block ends with the row that reaches this many tokens. */
const BLOCK_TOKENS = 32_768;
const MOST_BYTES_PER_TOKEN = 6;
const MOST_HEADER_BYTES = 512;
/** Scanlines pile up this far before the window slides back. */
const SLIDE_BYTES = 4 * WINDOW_BYTES;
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

  /** `pixelBytes` is 3 for RGB and 2 for 16-bit grey. */
  compress(width: number, pixelBytes: number, rows: RowSource, emit: ByteSink): void {
    const { kernels } = this;
    const lineBytes = 1 + width * pixelBytes;
    const mostTokens = BLOCK_TOKENS + width + 1;
    const outBytes = PIECE_BYTES + mostTokens * MOST_BYTES_PER_TOKEN + MOST_HEADER_BYTES;
    const at = this.scratch.layOut({
      hashes: 4 << HASH_BITS,
      counts: SYMBOL_COUNT * 4,
      codes: SYMBOL_COUNT * 4,
      leftBits: width / 8,
      aboveBits: width / 8,
      above: width * 4,
      window: SLIDE_BYTES + lineBytes,
      tokens: mostTokens * TOKEN_BYTES,
      out: outBytes,
    });
    const { buffer } = this.memory;
    const window = new Uint8Array(buffer, at.window, SLIDE_BYTES + lineBytes);
    const counts = new Uint32Array(buffer, at.counts, SYMBOL_COUNT).fill(0);
    const codes = new Uint32Array(buffer, at.codes, SYMBOL_COUNT);
    const out = new BitWriter(new Uint8Array(buffer, at.out, outBytes));
    new Uint32Array(buffer, at.hashes, 1 << HASH_BITS).fill(0);
    kernels.setMatcher(at.hashes, at.counts, at.leftBits, at.aboveBits);

    // Positions start a window in, which puts the hash table's zeros out of reach.
    let position = WINDOW_BYTES + 1;
    let filled = 0;
    let tokensEnd = at.tokens;
    let checksum = 1;

    const endBlock = (isLast: boolean): void => {
      writeBlock(out, counts, codes, isLast, () => {
        out.position = kernels.writeTokens(at.tokens, tokensEnd, at.codes, at.out, out.position);
      });
      counts.fill(0);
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
      if (filled > SLIDE_BYTES) {
        kernels.slideBytes(at.window + filled - WINDOW_BYTES, at.window, WINDOW_BYTES);
        filled = WINDOW_BYTES;
      }
      const scanline = at.window + filled;
      const canLookUp = filled > 0 && lineBytes <= WINDOW_BYTES;
      window[filled] = 0; // no filter
      kernels.packRow(pixels, width, pixelBytes, at.above, scanline + 1, at.leftBits, at.aboveBits);
      checksum = kernels.checksumBytes(checksum, scanline, lineBytes);
      tokensEnd = kernels.tokenizeRow(scanline, position, width, pixelBytes, canLookUp, tokensEnd) >>> 0;
      position += lineBytes;
      filled += lineBytes;
    });
    endBlock(true);
    out.write(0, -out.position & 7);
    for (let shift = 24; shift >= 0; shift -= 8) out.write((checksum >>> shift) & 0xff, 8);
    emit(out.bytes.subarray(0, out.position >>> 3));
  }
}
