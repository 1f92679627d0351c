import { GridcastError } from '../../../core/errors.ts';

export type VideoKind = 'mp4' | 'webm';
export type FilmKind = 'gif' | VideoKind | 'png-stream' | 'raw-stream';

/** What `-o` and `--raw` ask for, unless it is numbered files. */
export function filmKind(output: string, raw = false): FilmKind | undefined {
  if (output === '-') return raw ? 'raw-stream' : 'png-stream';
  if (raw) {
    throw new GridcastError({
      file: output,
      cause: '--raw writes to standard output only',
      remedy: 'Use -o - and redirect it, or leave out --raw.',
    });
  }
  return (['gif', 'mp4', 'webm'] as const).find((kind) => output.toLowerCase().endsWith(`.${kind}`));
}
