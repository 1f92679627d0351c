import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { isFolder } from '../files/folder.ts';
import { explainingFailure } from '../files/system-error.ts';

/**
 * The temporary folder of a report's pictures. They wait in memory until it is opened, so until then Ctrl-C
 * has nothing to clean up, and can end the process in the middle of any work.
 */
export class Gallery {
  /** Whether a picture was dropped, since those that wait are already more than a page holds. */
  overflowed = false;
  private readonly waiting = new Map<string, Uint8Array>();
  private waitingBytes = 0;

  /** A worker gives the folder that the main thread has opened. */
  constructor(
    readonly folder = join(tmpdir(), `gridcast-${crypto.randomUUID()}`),
    private isOpen = false,
  ) {}

  /** The file that will hold this PNG. */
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
  async open(work: () => Promise<void>): Promise<void> {
    try {
      explainingFailure(tmpdir(), 'write', () => {
        mkdirSync(this.folder, { mode: 0o700 });
        for (const [file, png] of this.waiting) writeFileSync(file, png);
      });
      this.waiting.clear();
      this.isOpen = true;
      await work();
    } finally {
      if (isFolder(this.folder)) rmSync(this.folder, { recursive: true, force: true });
    }
  }
}
