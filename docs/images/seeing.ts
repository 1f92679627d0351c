// Draws map.png and probe.png beside this file, and puts the probe's text into raycasters.md.
// In a built checkout: npx tsx docs/images/seeing.ts

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const PAGE = new URL('../raycasters.md', import.meta.url);

function gridcast(command: string): string {
  return execFileSync(process.execPath, ['bin/gridcast.cjs', ...command.split(' ')], {
    cwd: ROOT,
    encoding: 'utf8',
  });
}

gridcast('map scenes/crypt.yaml --cell 48 -o docs/images/map.png');
const page = readFileSync(PAGE, 'utf8').replace(
  /^\$ gridcast (probe .*)\n[^`]*/m,
  (_, command) => `$ gridcast ${command}\n${gridcast(`${command} -o docs/images/probe.png`)}`,
);
writeFileSync(PAGE, page);
