import type { ProducedOutput } from '../../outputs/plan.ts';
import type { Run } from '../results.ts';
import { htmlReport } from './html.ts';
import { junitReport } from './junit.ts';
import { markdownReport } from './markdown.ts';

/** The HTML report goes last, since it is the only one large enough to fill a disk. */
const REPORTS = [
  ['junit', junitReport],
  ['markdown', markdownReport],
  ['report', htmlReport],
] as const;

/** An output for each report that was given a file name. */
export function reportOutputs(
  run: Run,
  files: { report?: string; junit?: string; markdown?: string },
): ProducedOutput[] {
  return REPORTS.flatMap(([flag, piecesOf]): ProducedOutput[] => {
    const file = files[flag];
    if (file === undefined) return [];
    const produce: ProducedOutput['produce'] = (write) => {
      for (const piece of piecesOf(run)) write(Buffer.from(piece));
    };
    return [{ file, role: 'report', namedBy: 'user', produce }];
  });
}
