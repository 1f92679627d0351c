import { crc32 } from 'node:zlib';
import { GridcastError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { createMemory, Scratch } from '../../wasm/memory.ts';
import type { Bitmap } from '../bitmap.ts';
import { FRAMING_BYTES, PNG_SIGNATURE } from './chunks.ts';
import { type ByteSink, RowCompressor, type RowSource } from './row-compressor.ts';
import { encodeStamp, STAMP_CHUNK, type Stamp } from './stamp.ts';

interface PngHeader {
  readonly width: number;
  readonly height: number;
  readonly stamp: Stamp;
  /** 16-bit grey, from the first two bytes of each pixel, in place of 8-bit RGB. */
  readonly isGrey?: boolean;
}

/** Writes PNG files from rows that lie in a WebAssembly memory. */
export class PngEncoder {
  private readonly compressor: RowCompressor;
  /** Chunks gather here, so that a small file is one write. */
  private pending = Buffer.alloc(0);
  private length = 0;

  constructor(memory: WebAssembly.Memory) {
    this.compressor = new RowCompressor(memory);
  }

  encode({ width, height, stamp, isGrey }: PngHeader, rows: RowSource, write: ByteSink): void {
    const header = Buffer.alloc(13);
    header.writeUInt32BE(width, 0);
    header.writeUInt32BE(height, 4);
    header.set(isGrey ? [16, 0] : [8, 2], 8); // bit depth and colour type

    this.length = 0;
    this.makeRoom(PNG_SIGNATURE.length).write(PNG_SIGNATURE, 'latin1');
    this.addChunk('IHDR', header);
    this.addChunk(STAMP_CHUNK, encodeStamp(stamp));
    let pieces = 0;
    this.compressor.compress(width, isGrey ? 2 : 3, rows, (piece) => {
      if (pieces++ > 0) this.flush(write);
      this.addChunk('IDAT', piece);
    });
    this.addChunk('IEND', new Uint8Array());
    this.flush(write);
  }

  private addChunk(type: string, data: Uint8Array): void {
    const chunk = this.makeRoom(data.length + FRAMING_BYTES);
    chunk.writeUInt32BE(data.length, 0);
    chunk.write(type, 4, 'latin1');
    // As `set` would, but that copies from shared memory a byte at a time.
    if (data.length > 0) chunk.fill(data, 8, 8 + data.length);
    chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  }

  private makeRoom(bytes: number): Buffer {
    const start = this.length;
    this.length += bytes;
    if (this.length > this.pending.length) {
      this.pending = Buffer.concat([this.pending.subarray(0, start)], this.length * 2);
    }
    return this.pending.subarray(start, this.length);
  }

  private flush(write: ByteSink): void {
    write(this.pending.subarray(0, this.length));
    this.length = 0;
  }
}

let standalone: { memory: WebAssembly.Memory; encoder: PngEncoder; scratch: Scratch } | undefined;

/** A bitmap as a PNG file. Frames are opaque, so alpha is left out. */
export function encodePng(bitmap: Bitmap, stamp: Stamp = { role: 'still' }): Uint8Array {
  const { width, height, data } = bitmap;
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= LIMITS.frameSide;
  if (!fits(width) || !fits(height) || data.length !== width * height * 4) {
    throw new GridcastError({
      cause: `cannot encode ${data.length} bytes as a ${width}×${height} picture`,
      remedy: `Give four bytes a pixel, and sides from 1 to ${LIMITS.frameSide}.`,
    });
  }
  if (!standalone) {
    const memory = createMemory();
    standalone = { memory, encoder: new PngEncoder(memory), scratch: new Scratch(memory) };
  }
  const rowBytes = width * 4;
  const { row } = standalone.scratch.layOut({ row: rowBytes });
  const pixels = new Uint8Array(standalone.memory.buffer, row, rowBytes);
  const pieces: Uint8Array[] = [];
  const rows: RowSource = (addRow) => {
    for (let y = 0; y < height; y++) {
      pixels.set(data.subarray(y * rowBytes, (y + 1) * rowBytes));
      addRow(row);
    }
  };
  standalone.encoder.encode({ width, height, stamp }, rows, (piece) => pieces.push(Buffer.from(piece)));
  return Buffer.concat(pieces);
}
