// Builds dist/: the kernels, the bundles, the type declarations and the JSON Schema.

import { mkdirSync, rmSync } from 'node:fs';
import { buildKernels } from './kernels.ts';

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await buildKernels();
