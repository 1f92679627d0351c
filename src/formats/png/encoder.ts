// Writes PNG files. The compression is ours, because zlib is several times slower on cast frames and gives other bytes on
// other CPUs.

import type { Bitmap, Size } from '../../base/bitmap.ts';
import { LIMITS } from '../../base/limits.ts';
import type { PngSource } from '../../render/draw.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import { Arena, type Memory, threadMemory } from '../../render/wasm/memory.ts';
import { type Block, LONGEST_BLOCK_BYTES, TOKENS_BYTES } from './coders.ts';
import { Trials } from './trials.ts';

export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';

/**
 * The private chunk, right after the header, that marks a file as gridcast's. The case of its letters
 * says ancillary, private and unsafe to copy, so an image editor drops it when someone changes the picture.
 */
export const STAMP_CHUNK = 'grID';

/** A file that is being encoded. It takes its rows from the top, and then `end` completes it. */
export interface OpenPng {
  readonly addRow: (pixels: Address) => void;
  readonly end: () => void;
}

/** Takes the next piece of a file or stream. The bytes are only valid during the call. */
export type ByteSink = (bytes: Uint8Array) => void;

/** Each IDAT chunk is handed on once it is about this large, while it is still in the CPU's cache. */
const CHUNK_BYTES = 1 << 17;
/** The last term is for a block's header, the stamp and the other chunks. */
const OUT_BYTES = CHUNK_BYTES + LONGEST_BLOCK_BYTES + 65_536;
const ZLIB_HEADER = 0x0178;

/** Appends bits to a buffer, lowest first. */
class BitWriter {
  /** In bits. */
  position = 0;
  bytes: Uint8Array = new Uint8Array();

  /** Up to 16 bits. */
  write(value: number, count: number): void {
    const at = this.position >>> 3;
    const used = this.position & 7;
    const bits = (this.bytes[at] & ((1 << used) - 1)) | (value << used);
    this.bytes[at] = bits;
    this.bytes[at + 1] = bits >> 8;
    this.bytes[at + 2] = bits >> 16;
    this.position += count;
  }
}

export class PngEncoder {
  private readonly memory: Memory = threadMemory();
  private readonly trials: Trials;
  private readonly tokens: Address;
  private readonly outAt: Address;
  private readonly row: Address;
  /** The file is put together in the kernels' memory, where they write its compressed part. */
  private readonly out = new BitWriter();
  /** The byte at which the open chunk's type begins. */
  private chunkAt = 0;

  /** Node has a faster `crc32` than any that is portable. */
  constructor(private readonly crc32: (bytes: Uint8Array) => number) {
    const arena = new Arena(this.memory);
    this.trials = new Trials(this.memory, arena);
    this.tokens = arena.takeWithMargin(TOKENS_BYTES);
    this.row = arena.takeWithMargin(LIMITS.frameSide * 4);
    this.outAt = arena.takeWithMargin(OUT_BYTES);
  }

  /** `stamp` is the content of the private chunk. */
  encode(source: PngSource, stamp: Uint8Array, write: ByteSink): void {
    const file = this.begin(source, source.isGrey, stamp, write);
    source.rows(file.addRow);
    file.end();
  }

  /** An encoder has one file open at a time. */
  begin({ width, height }: Size, isGrey: boolean, stamp: Uint8Array, write: ByteSink): OpenPng {
    const { memory, trials, tokens, out, outAt } = this;
    out.bytes = memory.bytesAt(outAt, OUT_BYTES);
    out.position = 0;
    this.writeText(PNG_SIGNATURE);
    this.beginChunk('IHDR');
    this.writeWord(width);
    this.writeWord(height);
    for (const byte of isGrey ? [16, 0, 0, 0, 0] : [8, 2, 0, 0, 0]) out.write(byte, 8);
    this.endChunk();
    this.beginChunk(STAMP_CHUNK);
    for (const byte of stamp) out.write(byte, 8);
    this.endChunk();
    this.beginChunk('IDAT');
    out.write(ZLIB_HEADER, 16);

    trials.begin({ width, height }, isGrey);
    const block: Block = { tokens, end: tokens, pixels: 0 };
    let coder = trials.coder;
    let adler = 1;
    const writeBlock = (isLast: boolean): void => {
      out.position = coder.write(block, isLast, outAt, out.position);
      block.end = tokens;
      block.pixels = 0;
      // Drawing the rows may have grown the memory.
      out.bytes = memory.bytesAt(outAt, OUT_BYTES);
    };
    const addRow = (pixels: Address): void => {
      if (coder !== trials.coder || block.end - tokens >= coder.blockBytes) {
        writeBlock(false);
        if (out.position >>> 3 >= CHUNK_BYTES) this.handOn(write);
        coder = trials.coder;
      }
      const start = block.end;
      block.end = coder.tokenize(pixels, start);
      block.pixels += width;
      adler = coder.checksum(adler);
      trials.follow(pixels, start, block.end);
    };
    const end = (): void => {
      writeBlock(true);
      out.write(0, -out.position & 7);
      this.writeWord(adler);
      this.endChunk();
      this.beginChunk('IEND');
      this.endChunk();
      write(out.bytes.subarray(0, out.position >>> 3));
    };
    return { addRow, end };
  }

  /** The whole file, in a buffer of its own. */
  toBytes(source: PngSource, stamp: Uint8Array): Uint8Array {
    const pieces: Uint8Array[] = [];
    this.encode(source, stamp, (piece) => pieces.push(piece.slice()));
    if (pieces.length === 1) return pieces[0];
    const file = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    for (const piece of pieces) {
      file.set(piece, at);
      at += piece.length;
    }
    return file;
  }

  /** Frames are opaque, so alpha is left out. */
  sourceOf({ width, height, data }: Bitmap): PngSource {
    const rowBytes = width * 4;
    const rows: PngSource['rows'] = (addRow) => {
      for (let y = 0; y < height; y++) {
        this.memory.bytesAt(this.row, rowBytes).set(data.subarray(y * rowBytes, (y + 1) * rowBytes));
        addRow(this.row);
      }
    };
    return { width, height, isGrey: false, rows };
  }

  /** Ends the IDAT chunk at its last whole byte, hands on all so far, and begins another with the bits left over. */
  private handOn(write: ByteSink): void {
    const { out } = this;
    const spareBits = out.position & 7;
    const spare = out.bytes[out.position >>> 3] & ((1 << spareBits) - 1);
    out.position -= spareBits;
    this.endChunk();
    write(out.bytes.subarray(0, out.position >>> 3));
    out.position = 0;
    this.beginChunk('IDAT');
    out.write(spare, spareBits);
  }

  private beginChunk(type: string): void {
    this.writeWord(0);
    this.chunkAt = this.out.position >>> 3;
    this.writeText(type);
  }

  private endChunk(): void {
    const { out, chunkAt } = this;
    const end = out.position >>> 3;
    for (let byte = 0; byte < 4; byte++) out.bytes[chunkAt - 1 - byte] = (end - chunkAt - 4) >> (8 * byte);
    this.writeWord(this.crc32(out.bytes.subarray(chunkAt, end)));
  }

  private writeWord(value: number): void {
    for (let shift = 24; shift >= 0; shift -= 8) this.out.write((value >>> shift) & 0xff, 8);
  }

  private writeText(text: string): void {
    for (let at = 0; at < text.length; at++) this.out.write(text.charCodeAt(at), 8);
  }
}
