import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '../base/limits.ts';
import { isFolder } from '../io/folder.ts';
import { explainingFailure } from '../io/system-error.ts';

/**
 * A temporary folder for the images in an HTML report. Images stay in memory until the folder is opened. Until then
 * there is nothing to clean up, so Ctrl-C can end the process at once.
 */
export class Gallery {
  /** Whether an image was dropped because those in memory already fill a report. */
  overflowed = false;
  private readonly waiting = new Map<string, Uint8Array>();
  private waitingBytes = 0;

  /** A worker gives the folder that the main thread has opened. */
  constructor(
    readonly folder = join(tmpdir(), `gridcast-${crypto.randomUUID()}`),
    private isOpen = false,
  ) {}

  /** Returns the file that will hold this PNG, or nothing if there is no room for it. */
  add(png: Uint8Array): string | undefined {
    const file = join(this.folder, `${crypto.randomUUID()}.png`);
    if (this.isOpen) {
      explainingFailure(file, 'write', () => writeFileSync(file, png));
      return file;
    }
    this.overflowed = this.waitingBytes > LIMITS.reportBytes;
    if (this.overflowed) return undefined;
    this.waiting.set(file, png);
    this.waitingBytes += png.length;
    return file;
  }

  /** The folder exists for as long as `work` takes. */
  async open<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      explainingFailure(tmpdir(), 'write', () => {
        mkdirSync(this.folder, { mode: 0o700 });
        for (const [file, png] of this.waiting) writeFileSync(file, png);
      });
      this.waiting.clear();
      this.isOpen = true;
      return await work();
    } finally {
      if (isFolder(this.folder)) rmSync(this.folder, { recursive: true, force: true });
    }
  }
}
