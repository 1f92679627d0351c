// The API takes a `file:` URL wherever it takes a path.

import { fileURLToPath } from 'node:url';
import { GridcastError } from '../base/errors.ts';
import type { Options, Values } from '../options/option.ts';
import { wrongArgument } from './arguments.ts';

/** A path, or a `file:` URL. */
export type FileName = string | URL;

/** The values of these options, with each URL turned into a path. */
export function withPaths<Rows extends Options>(
  caller: string,
  rows: Rows,
  options: Values<Rows, FileName>,
): Values<Rows> {
  const entries = Object.entries(rows).map(([key, { value }]) => {
    const given = Reflect.get(options, key);
    return [key, value?.kind === 'path' && given !== undefined ? pathOf(`${caller}'s ${key}`, given) : given];
  });
  return Object.fromEntries(entries);
}

export function pathOf(caller: string, file: unknown): string {
  const remedy = 'Give a path, or a file: URL. Anything else must be downloaded first.';
  if (file instanceof URL || (typeof file === 'string' && /^(file|https?):\/\//i.test(file))) {
    try {
      return fileURLToPath(file);
    } catch {
      throw new GridcastError({
        file: String(file),
        code: 'wrong-argument',
        cause: 'this URL does not name a file on this machine',
        remedy,
      });
    }
  }
  if (typeof file === 'string' && file !== '' && !file.includes('\0')) return file;
  throw wrongArgument(caller, 'a path', file, remedy);
}
