import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

/** Writes the licence of each library that has code in the bundles, as those licences ask. */
export function buildNotices(bundledFiles: readonly string[]): void {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    // A library that wraps another's code has that licence too, in a folder within.
    const licences = globSync('{,*/}licen[cs]e*', { cwd: folder, caseSensitiveMatch: false }).sort();
    if (licences.length === 0) throw new Error(`${name} is bundled, but has no licence file`);
    const texts = licences.map((file) => readFileSync(join(folder, file), 'utf8').trim());
    return `${name} ${version}\n\n${texts.join('\n\n')}\n`;
  });
  const heading = 'The bundles in this folder contain the following libraries.\n';
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', [heading, ...notices].join(`\n${'-'.repeat(80)}\n\n`));
}
