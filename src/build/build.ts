// Builds dist/: the kernels, the bundles and their bytecode, the pages, the types and the JSON Schema.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { sceneJsonSchema } from '../core/scene/schema/json-schema.ts';
import { buildBundles } from './bundles.ts';
import { buildCodeCache } from './code-cache.ts';
import { buildCodecs } from './codecs.ts';
import { buildDeclarations } from './declarations.ts';
import { buildKernels } from './kernels.ts';
import { buildNotices } from './notices.ts';
import { buildPages } from './pages.ts';

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
buildKernels();
buildNotices([...(await buildCodecs()), ...(await buildBundles())]);
buildCodeCache();
await buildPages();
buildDeclarations();
writeFileSync('dist/scene.schema.json', `${JSON.stringify(sceneJsonSchema(), null, 2)}\n`);
