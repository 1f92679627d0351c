import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { realPath, statOf } from './identity.ts';
import { explainingFailure } from './system-error.ts';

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
