import { dirname } from 'node:path';
import { type Fault, GridcastError } from '../../../core/errors.ts';
import type { PoseSource } from '../../../core/poses/source.ts';
import type { Grid } from '../../../core/scene/scene.ts';
import { makeFolder, refuseBlockedFolder } from '../../files/folder.ts';
import { discard, removeTemporaries } from '../../files/temporary.ts';
import { refuseForeignFile, type Sidecar } from '../datasets/sidecars.ts';
import type { Part } from '../part.ts';
import type { Series } from './series.ts';
import { describeExtras, type Extras, removeExtras, survey, surveyToWrite } from './survey.ts';

/** The numbered files of a run, and the files that describe them. */
export interface RunFiles {
  readonly series: readonly Series[];
  readonly sidecars: readonly Sidecar[];
  readonly poses: PoseSource;
  readonly grid: Grid;
  readonly total: number;
  readonly part: Part;
  readonly inputs: readonly string[];
}

export interface Cleaning {
  readonly removed: number;
  /** Files beyond the end that are not gridcast's to remove. */
  readonly spared: readonly Extras[];
}

function extrasFault(extras: Extras, { total, part }: RunFiles): Fault {
  const remedy = 'Choose another folder, or remove them';
  return {
    cause: `frames beyond the end of this sequence of ${total} are in its folder: ${describeExtras(extras)}`,
    remedy:
      part.count === total
        ? `${remedy}: --clean does so for those that gridcast wrote.`
        : `${remedy} first. A part of a sequence never does, and a whole one does with --clean.`,
  };
}

/** Makes every refusal that the folders call for, and touches nothing. The result gets them ready to be written to. */
export function inspectFolders(files: RunFiles, clean = false): () => Cleaning {
  const { series, sidecars, total, part, inputs } = files;
  const folders = [...series.map(({ names }) => names.folder), ...sidecars.map(({ file }) => dirname(file))];
  folders.forEach(refuseBlockedFolder);
  sidecars.forEach(refuseForeignFile);
  const surveys = series.map((one) => surveyToWrite(one, total, part, inputs));
  const faults = surveys.flatMap(({ extras }) => (extras && !clean ? extrasFault(extras, files) : []));
  if (faults.length > 0) throw new GridcastError(faults);

  return () => {
    folders.forEach(makeFolder);
    for (const { file } of sidecars) removeTemporaries(dirname(file), [file]);
    for (const { temporaries } of surveys) temporaries.forEach(discard);
    const crowded = series.filter((_, which) => surveys[which].extras);
    const removed = crowded.reduce((sum, one) => sum + removeExtras(one, total, inputs), 0);
    return { removed, spared: crowded.flatMap((one) => survey(one, total, part).extras ?? []) };
  };
}
