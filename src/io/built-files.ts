// Files that come with the package. Only the command may ask: a program that bundles the API has none of them.

import { createRequire } from 'node:module';
import { join } from 'node:path';

function inPackage(...names: string[]): string {
  return join(createRequire(import.meta.url).resolve('gridcast/package.json'), '..', ...names);
}

/** The path of a file that the build writes. */
export function builtFile(name: 'scene.schema.json' | `view.${'html' | 'css' | 'js'}`): string {
  return inPackage('dist', name);
}

/** A page of the manual. */
export function manualPage(name: 'guide' | 'commands'): string {
  return inPackage('docs', `${name}.md`);
}

export function samplesFolder(): string {
  return inPackage('scenes');
}
