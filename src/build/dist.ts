// Writes the files of dist/, while other processes may be running them.

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Each file's content, by its path from the clone's root. */
export type Files = Record<string, string | Uint8Array>;

/** Replaces each file in one move, and leaves an unchanged one alone. Returns the paths. */
export function writeFiles(files: Files): string[] {
  for (const [file, content] of Object.entries(files)) {
    if (existsSync(file) && readFileSync(file).equals(Buffer.from(content))) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.new`, content);
    renameSync(`${file}.new`, file);
  }
  return Object.keys(files);
}

export interface Bundled {
  readonly files: Files;
  /** The paths of the files that went into them. */
  readonly inputs: readonly string[];
}
