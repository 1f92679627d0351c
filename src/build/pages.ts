import { copyFileSync } from 'node:fs';
import { build } from 'esbuild';

/** The folder of each page's sources, by the name that they and the built files have. */
const PAGES = { report: 'src/node/compare/reports/page', view: 'src/node/view/page' };

/** The script, style and fixed markup of the HTML report and of the viewer. */
export async function buildPages(): Promise<void> {
  for (const [name, folder] of Object.entries(PAGES)) {
    await build({
      entryPoints: [`${folder}/${name}.ts`, `${folder}/${name}.css`],
      bundle: true,
      minify: true,
      outdir: 'dist',
    });
    copyFileSync(`${folder}/${name}.html`, `dist/${name}.html`);
  }
}
