// What the JSON files of a dataset have in common: long lists with an item to a line, and paths to frames.

import { basename, dirname, isAbsolute, relative, sep } from 'node:path';
import { GridcastError } from '../../../core/errors.ts';
import type { ByteSink } from '../../../core/image/png/encoder.ts';
import { realPath } from '../../files/identity.ts';
import { fileOf, type LayerFiles } from '../frame-files.ts';

const PIECE_LENGTH = 1 << 16;
/** How a whole sidecar ends. */
export const CLOSING = '\n  ]\n}\n';

/** Writes the items between two texts, without ever holding them all. */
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

/** Spells a layer's paths as seen from `file`, with forward slashes. Links are followed, as `..` will follow them. */
export function pathsFrom(
  file: string,
  files: LayerFiles | { readonly file: string },
): (index: number) => string {
  const first = fileOf(files, 0);
  const way = relative(realPath(dirname(file)), realPath(dirname(first)));
  if (isAbsolute(way)) {
    throw new GridcastError({
      file,
      cause: `no relative path leads from here to ${first}`,
      remedy: 'Put it on the same drive as the frames.',
    });
  }
  const folder = way === '' ? '' : `${way.split(sep).join('/')}/`;
  return (index) => folder + basename(fileOf(files, index));
}
