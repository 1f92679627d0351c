import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Runs Node, and throws what it printed if it fails. It does not block, since the build's lock must be kept alive. */
export function runNode(
  args: readonly string[],
  options: { cwd?: string; timeout?: number } = {},
): Promise<void> {
  const env = { ...process.env, GRIDCAST_BUILT: '1' };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { ...options, env, killSignal: 'SIGKILL' }, (error, stdout, stderr) =>
      error ? reject(new Error(`${stdout}${stderr}`.trim() || error.message)) : resolve(),
    );
  });
}

export async function inTemporaryFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'gridcast-build-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
