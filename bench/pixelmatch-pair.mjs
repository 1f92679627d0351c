// Compares two PNG files with pixelmatch and pngjs, and exits 1 if they differ.

import { readFileSync } from 'node:fs';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';

const [a, b] = process.argv.slice(2).map((file) => PNG.sync.read(readFileSync(file)));
// Like gridcast, it counts every pixel, and so spends no time on telling anti-aliased ones.
const pixels = pixelmatch(a.data, b.data, undefined, a.width, a.height, { threshold: 0, includeAA: true });
process.exitCode = pixels > 0 ? 1 : 0;
