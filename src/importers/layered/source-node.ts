import { dirname } from 'node:path';
import type { ErrorCode } from '../../base/error-codes.ts';
import { GridcastError } from '../../base/errors.ts';
import { quote } from '../../base/words.ts';
import { resolveTyped } from '../../io/read.ts';
import type { Path, SceneSource } from '../../scene/source.ts';

export type SourceFile = Pick<SceneSource, 'file' | 'locate'>;

/** A value in an editor's file, and where it was written. */
export class SourceNode {
  constructor(
    readonly document: SourceFile,
    readonly value: unknown,
    readonly path: Path = [],
  ) {}

  text(): string {
    return String(this.value);
  }

  /** The absolute path of the file that this value names. */
  file(): string {
    return resolveTyped(dirname(this.document.file ?? '.'), this.text());
  }

  error(code: ErrorCode, cause: string, remedy: string): GridcastError {
    const { file, locate } = this.document;
    return new GridcastError({ file, place: locate?.([{ path: this.path }])[0], code, cause, remedy });
  }

  /** Reports an error from the file that this value names at this value's line. */
  blame(kind: string, error: unknown): unknown {
    if (!(error instanceof GridcastError)) return error;
    const [{ place, code, cause, remedy }] = error.faults;
    const where = place ? `line ${place.line}, column ${place.column}: ` : '';
    return this.error(code, `${kind} ${quote(this.text())}: ${where}${cause}`, remedy);
  }
}
