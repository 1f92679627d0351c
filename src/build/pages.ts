import { readFileSync } from 'node:fs';
import type { Bundled } from './dist.ts';
import { bundle } from './esbuild.ts';
import { licenceComment } from './notices.ts';

/** The folder of each page's sources, by the name that they and the built files have. */
const PAGES = { report: 'src/compare/reports/page', view: 'src/tools/view/page' };

/** The script, style and fixed markup of the HTML report and of the viewer. */
export function buildPages(): Promise<Bundled[]> {
  return Promise.all(Object.entries(PAGES).map(([name, folder]) => buildPage(name, folder)));
}

async function buildPage(name: string, folder: string): Promise<Bundled> {
  const { files, inputs } = await bundle({
    entryPoints: [`${folder}/${name}.ts`, `${folder}/${name}.css`],
    minify: true,
    outdir: 'dist',
  });
  // Users pass these pages on, without the package's file of notices.
  files[`dist/${name}.js`] += licenceComment(inputs);
  files[`dist/${name}.html`] = readFileSync(`${folder}/${name}.html`);
  return { files, inputs };
}
