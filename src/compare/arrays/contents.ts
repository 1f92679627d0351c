// The bytes of a file, or of one member of a ZIP archive, read in order and a piece at a time.

import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createInflateRaw } from 'node:zlib';
import { GridcastError } from '../../base/errors.ts';
import { MIB } from '../../base/limits.ts';
import { errorCode, fileError } from '../../io/system-error.ts';

/** Where some bytes lie in a file. */
export interface Extent {
  readonly file: string;
  readonly start: number;
  readonly storedBytes: number;
  /** Once they are inflated. */
  readonly bytes: number;
  readonly isDeflated?: boolean;
}

/** A file that is not laid out as its format says. It can still be compared by its bytes. */
export class Malformed extends GridcastError {
  constructor(file: string, cause: string) {
    super({ file, code: 'damaged-array', cause, remedy: 'Save the array again.' });
  }
}

export class Contents {
  readonly file: string;
  /** How many bytes have not been read yet. */
  left: number;
  private readonly stream: Readable;
  private readonly chunks: AsyncIterator<Buffer>;
  private chunk: Buffer = Buffer.alloc(0);

  constructor({ file, start, storedBytes, bytes, isDeflated }: Extent) {
    this.file = file;
    this.left = bytes;
    const end = start + storedBytes - 1;
    const stored =
      storedBytes > 0 ? createReadStream(file, { start, end, highWaterMark: MIB }) : Readable.from([]);
    // An error in either stream reaches `read`.
    this.stream = isDeflated ? pipeline(stored, createInflateRaw({ chunkSize: MIB }), () => {}) : stored;
    this.chunks = this.stream[Symbol.asyncIterator]();
  }

  /** The next `length` bytes. */
  async read(length: number): Promise<Buffer> {
    if (length > this.left) throw new Malformed(this.file, 'it is cut short');
    this.left -= length;
    const bytes = Buffer.allocUnsafe(length);
    for (let filled = 0; filled < length; ) {
      if (this.chunk.length === 0) this.chunk = await this.nextChunk();
      const copied = this.chunk.copy(bytes, filled);
      this.chunk = this.chunk.subarray(copied);
      filled += copied;
    }
    return bytes;
  }

  close(): void {
    this.stream.destroy();
  }

  private async nextChunk(): Promise<Buffer> {
    const { done, value } = await this.chunks.next().catch((error) => {
      const code = errorCode(error);
      if (code?.startsWith('Z_')) throw new Malformed(this.file, 'its compressed data is damaged');
      throw code ? fileError(code, this.file, 'read') : error;
    });
    if (done) throw new Malformed(this.file, 'it is cut short');
    return value;
  }
}

/** Runs `work`, and then closes the file. */
export async function withContents<Result>(
  extent: Extent,
  work: (contents: Contents) => Promise<Result>,
): Promise<Result> {
  const contents = new Contents(extent);
  try {
    return await work(contents);
  } finally {
    contents.close();
  }
}

/** A part of a file, as it is stored. */
export function partOf(file: string, start: number, bytes: number): Extent {
  return { file, start, storedBytes: bytes, bytes };
}
