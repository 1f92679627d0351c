import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GridcastError } from '../errors.ts';
import { makeFolder } from '../files/folder.ts';
import { attempt, entryAt, type FileSet, isWithin } from '../files/identity.ts';
import { removeFile, writeAtomically } from '../files/write.ts';
import { isOurs } from '../outputs/ownership.ts';
import type { Renderer } from '../render/renderer.ts';
import type { View } from '../scene/scene.ts';
import { GOLDEN_PNG } from './golden-check.ts';

export function refuseGoldenLoss(file: string, snapshots: string, inputs: FileSet): void {
  if (inputs.find(file) !== undefined) {
    throw new GridcastError({
      file,
      cause: 'the golden would replace a file that a scene reads',
      remedy: 'Rename one, or keep the goldens elsewhere.',
    });
  }
  if (entryAt(file) && !isOurs(file, ['golden', 'still'])) {
    throw new GridcastError({
      file,
      cause: 'the golden would replace something that gridcast did not write as one',
      remedy: 'Move it away, and update again.',
    });
  }
  if (!isWithin(file, snapshots)) {
    throw new GridcastError({
      file,
      cause: `a link leads the golden out of ${snapshots}`,
      remedy: 'Put a folder in place of the link.',
    });
  }
}

export function writeGolden(file: string, renderer: Renderer, view: View): void {
  makeFolder(dirname(file));
  writeAtomically(file, (write) => renderer.writePng(view, GOLDEN_PNG, write));
}

/** A scene's folder of shots goes with its last file. */
export function removeGolden(snapshots: string, name: string): void {
  removeFile(join(snapshots, name));
  if (name.includes('/')) attempt(() => rmdirSync(join(snapshots, dirname(name))));
}
