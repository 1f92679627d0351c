// Opens the viewer in the user's browser.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Time for even a slow browser to start and read the file. */
const KEPT_MS = 60_000;

/**
 * Every user can read a process's arguments, so the browser is not given the address and its secret. It is given a
 * private file that leads there, which is removed after a while or on the signal.
 */
export async function openInBrowser(address: string, signal: AbortSignal): Promise<void> {
  // The command's bundle would turn `import()` into a `require` that hides an ES module's default export.
  const { default: open }: typeof import('open') = createRequire(import.meta.url)('open');
  const folder = mkdtempSync(join(tmpdir(), 'gridcast-view-'));
  try {
    const file = join(folder, 'open.html');
    const html = `<!doctype html>
<meta http-equiv="refresh" content="0; url=${address}">
<a href="${address}">Open gridcast view</a>
`;
    writeFileSync(file, html, { mode: 0o600 });
    await open(file);
    await sleep(KEPT_MS, undefined, { signal });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
