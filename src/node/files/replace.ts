import { closeSync, openSync, statSync } from 'node:fs';
import { realPath } from './identity.ts';
import { explainingFailure } from './system-error.ts';
import { discard, removeAbandoned, temporaryFor } from './temporary.ts';
import { renameFile } from './write.ts';

/** Like `writeAtomically`, for a regular file that takes a while to fill, or that another program fills. */
export async function replaceWhenDone(
  file: string,
  fill: (temporary: string, descriptor: number) => Promise<void>,
): Promise<void> {
  const explaining = <Result>(work: () => Result): Result => explainingFailure(file, 'write', work);
  // This also refuses links that go round in a circle.
  const stats = explaining(() => statSync(file, { throwIfNoEntry: false }));
  const target = realPath(file);
  removeAbandoned(target);
  const temporary = temporaryFor(target);
  // Its owner must be able to open it again, even where it replaces a read-only file.
  const mode = stats && (stats.mode & 0o777) | 0o600;
  const descriptor = explaining(() => openSync(temporary, 'wx', mode));
  try {
    await fill(temporary, descriptor).finally(() => explaining(() => closeSync(descriptor)));
    explaining(() => renameFile(temporary, target));
  } catch (error) {
    discard(temporary);
    throw error;
  }
}
