// Images that lie with the goldens and are not to be committed. Each kind has a hidden folder, which git ignores.

import { join } from 'node:path';
import { entryAt } from '../io/identity.ts';
import type { Executor } from '../outputs/executor.ts';
import type { ProducedOutput } from '../outputs/plan.ts';

/** `name` starts with the folder of its kind. */
export function asideFile(snapshots: string, name: string): string {
  return join(snapshots, '.gridcast', name);
}

/** Returns the file's path. */
export async function writeAside(
  snapshots: string,
  name: string,
  png: Uint8Array,
  executor: Executor,
): Promise<string> {
  const output = (path: string, bytes: Uint8Array): ProducedOutput => ({
    file: asideFile(snapshots, path),
    role: 'golden',
    namedBy: 'gridcast',
    produce: (write) => write(bytes),
  });
  const [image, ignore] = [output(name, png), output(`${name.split('/')[0]}/.gitignore`, Buffer.from('*\n'))];
  await executor.write(entryAt(ignore.file) ? [image] : [ignore, image]);
  return image.file;
}
