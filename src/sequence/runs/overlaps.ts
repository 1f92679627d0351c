// Outputs of one run that would take each other's place, or an input's.

import { dirname } from 'node:path';
import { GridcastError } from '../../errors.ts';
import { FileSet, isWithin } from '../../files/identity.ts';
import { refuseClashes } from '../clashes.ts';
import { frameFile, framePattern, namesOverlap } from '../frame-names.ts';
import type { Series } from './series.ts';

function clash(file: string, cause: string): GridcastError {
  return new GridcastError({ file, cause, remedy: 'Give each output a folder or a name of its own.' });
}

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
    if (rival)
      throw clash(
        framePattern(names),
        `the ${rival.layer.kind} and ${layer.kind} frames would share these names`,
      );
  }

  const files = [...singles, ...series.map(({ names }) => frameFile(names, 0))];
  for (const [index, file] of singles.entries()) {
    if (new FileSet(singles.slice(0, index)).find(file))
      throw clash(file, 'two outputs would be written to this one file');
    const inside = files.find((other) => isWithin(dirname(other), file));
    if (inside) throw clash(file, `this would be both a file and the folder of ${inside}`);
  }
  refuseClashes(
    singles.map((file) => ({ file, namedBy: 'user' })),
    inputs,
  );
}
