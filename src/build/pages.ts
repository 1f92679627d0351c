import { readFileSync } from 'node:fs';
import type { Bundled } from './dist.ts';
import { bundle } from './esbuild.ts';
import { licenceComment } from './notices.ts';

/** The script, style and fixed markup of the HTML report and of the viewer. */
export function buildPages(): Promise<Bundled[]> {
  return Promise.all([buildReportPage(), buildPage('view', 'src/tools/view/page')]);
}

/** The API writes reports too, so this page is one script that it shares with the command. */
async function buildReportPage(): Promise<Bundled> {
  const { files, inputs } = await buildPage('report', 'src/compare/reports/page');
  const page = Object.fromEntries(
    ['css', 'js', 'html'].map((kind) => [kind, String(files[`dist/report.${kind}`])]),
  );
  return { files: { 'dist/report-page.cjs': `exports.REPORT_PAGE = ${JSON.stringify(page)};\n` }, inputs };
}

/** The sources in `folder` have the page's name. */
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
