import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** No name resolves, so that the browser reaches only the pages that a test serves. */
export const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export function onPath(program: string): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const file = folders.map((folder) => join(folder, program)).find(existsSync);
  if (!file) throw new Error(`${program} is not on PATH`);
  return file;
}

export function launchChromium() {
  return chromium.launch({ executablePath: onPath('chromium'), args: CHROMIUM_FLAGS });
}
