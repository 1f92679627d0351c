import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';

/** These, with all that they import, turn a loaded scene and a view into a file's bytes. */
const ROOTS = ['src/node/sequence/layers.ts'];
/** The kernels go in whole, since only their own compiler can follow their imports. */
const KERNELS = 'src/core/kernels';

/** The same for an episode, which starts from a scene's data and a seed. */
export const EPISODE_ROOTS = [...ROOTS, 'src/node/episodes/job.ts'];

/** Identifies the renderer in each frame's fingerprint. The same sources give the same hash on any machine. */
export async function hashRenderer(roots = ROOTS): Promise<string> {
  const { metafile } = await build({
    entryPoints: roots,
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    external: ['#kernels', '#worker'],
    outdir: 'dist',
    write: false,
    metafile: true,
  });
  const kernels = readdirSync(KERNELS, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => `${KERNELS}/${name.replaceAll('\\', '/')}`);
  const hash = createHash('sha256');
  // Git may check files out with either line ending.
  for (const file of [...Object.keys(metafile.inputs), ...kernels].sort())
    hash.update(readFileSync(file, 'utf8').replaceAll('\r\n', '\n'));
  return hash.digest('hex');
}
