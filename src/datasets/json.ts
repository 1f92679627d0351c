// What the JSON files of a dataset have in common: long lists with an item to a line, and paths to frames.

import { basename, dirname, isAbsolute, relative, sep } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import type { ByteSink } from '../formats/png/encoder.ts';
import { realPath } from '../io/identity.ts';
import { fileOf, type LayerFiles } from '../sequence/frame-files.ts';

const PIECE_LENGTH = 1 << 16;

/** Writes `before`, the items and `after`, without holding the whole list in memory. */
export function writeList(before: string, items: Iterable<object>, after: string, write: ByteSink): void {
  let text = before;
  let separator = '';
  for (const item of items) {
    text += `${separator}\n    ${JSON.stringify(item)}`;
    separator = ',';
    if (text.length < PIECE_LENGTH) continue;
    write(Buffer.from(text));
    text = '';
  }
  write(Buffer.from(text + after));
}

/**
 * Gives a layer's paths relative to `file`, with forward slashes. Links are resolved first, so that `..` leads to the
 * right place.
 */
export function pathsFrom(
  file: string,
  files: LayerFiles | { readonly file: string },
): (index: number) => string {
  const first = fileOf(files, 0);
  const relativePath = relative(realPath(dirname(file)), realPath(dirname(first)));
  if (isAbsolute(relativePath)) {
    throw new GridcastError({
      file,
      code: 'bad-file-name',
      cause: `no relative path leads from here to ${first}`,
      remedy: 'Put it on the same drive as the frames.',
    });
  }
  const folder = relativePath === '' ? '' : `${relativePath.split(sep).join('/')}/`;
  return (index) => folder + basename(fileOf(files, index));
}
