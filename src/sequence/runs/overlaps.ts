// Outputs of one run that would take each other's place, or an input's.

import { dirname } from 'node:path';
import { GridcastError } from '../../errors.ts';
import { FileSet, isWithin } from '../../files/identity.ts';
import { refuseClashes } from '../clashes.ts';
import { frameFile, framePattern, namesOverlap } from '../frame-names.ts';
import type { Series } from './series.ts';

/** `singles` are the files that are not numbered: a film, a legend and transforms. */
export function refuseOverlaps(
  series: readonly Series[],
  count: number,
  singles: readonly string[],
  inputs: readonly string[],
): void {
  for (const [index, { layer, names }] of series.entries()) {
    const folder = new FileSet([names.folder]);
    const rival = series
      .slice(0, index)
      .find((other) => folder.find(other.names.folder) && namesOverlap(names, other.names, count));
    if (!rival) continue;
    throw new GridcastError({
      file: framePattern(names),
      cause: `the ${rival.layer.kind} and ${layer.kind} frames would share these names`,
      remedy: 'Give each a folder or a pattern of its own.',
    });
  }

  const files = [...singles, ...series.map(({ names }) => frameFile(names, 0))];
  for (const file of singles) {
    const inside = files.find((other) => isWithin(dirname(other), file));
    if (inside === undefined) continue;
    throw new GridcastError({
      file,
      cause: `this would be both a file and the folder of ${inside}`,
      remedy: 'Give each output a name of its own.',
    });
  }
  refuseClashes(
    singles.map((file) => ({ file, namedBy: 'user' })),
    inputs,
  );
}
