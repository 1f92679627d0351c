// The licence of each library that has code in a bundle, which those licences ask to be passed on with it.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

/** The kernels hold parts of their compiler's standard library. */
function packageOf(file: string): string | undefined {
  return file === 'dist/kernels.js' ? 'node_modules/assemblyscript' : PACKAGE_FOLDER.exec(file)?.[0];
}

/** A browser turns CRLF into LF, after which a page's script would not match its hash. */
function readText(file: string): string {
  return readFileSync(file, 'utf8').replaceAll('\r', '').trim();
}

export function licenceNotices(bundledFiles: readonly string[]): string {
  const folders = new Set(bundledFiles.flatMap((file) => packageOf(file) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    // A library that wraps another's code has that licence too, in a folder within.
    const licences = globSync('{,*/}{licen[cs]e,notice}*', { cwd: folder, caseSensitiveMatch: false }).sort();
    if (licences.length === 0) throw new Error(`${name} is bundled, but has no licence file`);
    const texts = licences.map((file) => readText(join(folder, file)));
    return `\n${'-'.repeat(80)}\n\n${name} ${version}\n\n${texts.join('\n\n')}\n`;
  });
  return notices.join('');
}

/** gridcast's own licence and those of the libraries, as a comment for a script within a page. */
export function licenceComment(bundledFiles: readonly string[]): string {
  const text = `This page's script is part of gridcast.\n\n${readText('LICENSE')}\n${licenceNotices(bundledFiles)}`;
  if (/\*\/|<!--|<\/?script/i.test(text))
    throw new Error("a licence's text would end the comment that holds it");
  return `/*! ${text}*/\n`;
}
