import { dirname } from 'node:path';
import { makeFolder } from '../../files/folder.ts';
import { writeAtomically } from '../../files/write.ts';
import type { Run } from '../results.ts';
import { htmlReport } from './html.ts';
import { junitReport } from './junit.ts';
import { markdownReport } from './markdown.ts';

/** Writes each report that has a file name, whole or not at all. */
export function writeReports(run: Run, files: { report?: string; junit?: string; markdown?: string }): void {
  // The page goes last: it is the one that can fill a disk.
  if (files.junit !== undefined) writePieces(files.junit, junitReport(run));
  if (files.markdown !== undefined) writePieces(files.markdown, markdownReport(run));
  if (files.report !== undefined) writePieces(files.report, htmlReport(run));
}

function writePieces(file: string, pieces: Iterable<string>): void {
  makeFolder(dirname(file));
  writeAtomically(file, (write) => {
    for (const piece of pieces) write(Buffer.from(piece));
  });
}
