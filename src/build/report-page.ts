import { copyFileSync } from 'node:fs';
import { build } from 'esbuild';

const SOURCE = 'src/node/compare/reports/page';

/** The script, style and fixed markup that go into every HTML report. */
export async function buildReportPage(): Promise<void> {
  await build({
    entryPoints: [`${SOURCE}/report.ts`, `${SOURCE}/report.css`],
    bundle: true,
    minify: true,
    outdir: 'dist',
  });
  copyFileSync(`${SOURCE}/report.html`, 'dist/report.html');
}
