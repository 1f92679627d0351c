// Builds dist/: the kernels, the bundles, the type declarations and the JSON Schema.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { sceneJsonSchema } from '../scene/json-schema.ts';
import { buildBundles } from './bundles.ts';
import { buildDeclarations } from './declarations.ts';
import { buildKernels } from './kernels.ts';
import { buildNotices } from './notices.ts';

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await buildKernels();
buildNotices(await buildBundles());
buildDeclarations();
writeFileSync('dist/scene.schema.json', `${JSON.stringify(sceneJsonSchema(), null, 2)}\n`);
