// An error in a file that many scenes extend stops each of them, and is printed in full only for the first.

import type { ListedError } from './errors.ts';

export class RepeatedErrors {
  private readonly seen = new Set<string>();

  /** The line to print in place of a scene's errors, if each is at a place where it has come up before. */
  lineFor(title: string, errors: readonly ListedError[]): string | undefined {
    const before = this.seen.size;
    // Only a message's first sentence, the cause, is the same for all. Its remedy names the scene.
    for (const { file, line, column, message } of errors)
      this.seen.add(`${file}:${line}:${column}:${message.split('. ')[0]}`);
    const isRepeated = this.seen.size === before && errors.every(({ line }) => line !== undefined);
    return isRepeated ? `${title}: stopped by the error above in ${errors[0].file}` : undefined;
  }
}
