import { opendirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { realPath, statOf } from './identity.ts';
import { explainingFailure } from './system-error.ts';

const NAMES_A_READ = 1024;

/** The names in a folder, in no order, without holding them all. */
export function* namesIn(folder: string): Generator<string> {
  const entries = explainingFailure(folder, 'read', () => opendirSync(folder, { bufferSize: NAMES_A_READ }));
  try {
    for (let entry = entries.readSync(); entry; entry = entries.readSync()) yield entry.name;
  } finally {
    entries.closeSync();
  }
}

/**
 * The files under `folder`, sorted, as paths within it that use `/` on every system.
 * Links are followed, except one that leads back to a folder that it lies in.
 */
export function listFiles(folder: string, isIgnored: (name: string) => boolean): string[] {
  const files: string[] = [];
  const visit = (prefix: string, above: readonly string[]): void => {
    const here = join(folder, prefix);
    const real = realPath(here);
    if (above.includes(real)) return;
    for (const entry of explainingFailure(here, 'read', () => readdirSync(here, { withFileTypes: true }))) {
      if (isIgnored(entry.name)) continue;
      const target = entry.isSymbolicLink() ? statOf(join(here, entry.name)) : entry;
      if (target?.isDirectory()) visit(`${prefix}${entry.name}/`, [...above, real]);
      else files.push(prefix + entry.name);
    }
  };
  visit('', []);
  return files.sort();
}
