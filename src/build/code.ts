import { buildBundles } from './bundles.ts';
import { buildBytecode } from './bytecode.ts';
import { buildCodecs } from './codecs.ts';
import { writeFiles } from './dist.ts';
import { licenceNotices } from './notices.ts';
import { buildPages } from './pages.ts';

/** Writes all of dist/ but the kernels and the types. Returns the paths. */
export async function buildCode(): Promise<string[]> {
  const codecs = await buildCodecs();
  // The worker's bundle takes these in.
  for (const { files } of codecs) writeFiles(files);
  const parts = [codecs, ...(await Promise.all([buildBundles(), buildPages()]))].flat();
  const { sceneJsonSchema } = await import('../scene/schema/json-schema.ts');
  const notices = licenceNotices(parts.flatMap(({ inputs }) => inputs));
  const written = writeFiles({
    ...Object.assign({}, ...parts.map(({ files }) => files)),
    'dist/THIRD-PARTY-NOTICES.txt': `The bundles in this folder contain the following libraries.\n${notices}`,
    'dist/scene.schema.json': `${JSON.stringify(sceneJsonSchema(), null, 2)}\n`,
  });
  // The bytecode comes from running what was just written.
  return [...written, ...(await buildBytecode())];
}
