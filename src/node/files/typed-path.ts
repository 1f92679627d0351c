import { resolve } from 'node:path';

/** The absolute path of a file that a scene or level names. Either slash parts folders, on every system. */
export function resolveTyped(folder: string, typed: string): string {
  return resolve(folder, typed.replaceAll('\\', '/'));
}
