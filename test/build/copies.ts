// Copies of the clone, which a test may edit or damage.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT, sandbox } from '../cli/sandbox.ts';

export const INSTALLED = ['bin', 'dist', 'package.json'];
export const CLONE = [...INSTALLED, 'src', 'package-lock.json', 'tsconfig.json', 'LICENSE', 'node_modules'];

/** A sandbox with these parts of the clone. Its `node` runs as in a user's shell, where nothing is known to be built. */
export function copyOf(parts) {
  const box = sandbox({});
  for (const part of parts) {
    if (part === 'node_modules') symlinkSync(join(ROOT, part), box.path(part), 'junction');
    else cpSync(join(ROOT, part), box.path(part), { recursive: true });
  }
  async function node(command, variables = {}) {
    const env = { ...process.env, GRIDCAST_BUILT: undefined, NO_COLOR: '1', ...variables };
    const child = spawn(process.execPath, command.split(' '), { cwd: box.path('.'), env });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, stdout, stderr };
  }
  function edit(file, from, to) {
    const before = box.read(file).toString();
    if (!before.includes(from)) throw new Error(`${file} no longer holds ${from}`);
    box.write(file, before.replace(from, to));
  }
  return { ...box, node, edit };
}
