// A search of a folder takes no bare grids, since most text files and images are not levels. It names them instead.

import { counted, quoteSome } from '../base/words.ts';
import { readStamp } from '../formats/png/stamp.ts';
import { FORMATS } from '../importers/formats.ts';
import { FileSet } from '../io/file-set.ts';
import { classify } from './classify.ts';

/** Warnings for those of the `skipped` files that may be levels, and are not among the files that were `read`. */
export async function describeLeftOut(
  skipped: readonly string[],
  read: readonly string[],
): Promise<string[]> {
  if (skipped.length === 0) return [];
  const inputs = new FileSet(read);
  const warnings: string[] = [];
  const images: string[] = [];
  for (const file of skipped.filter((each) => inputs.find(each) === undefined)) {
    const found = await classify(file);
    if (found && found.format !== FORMATS.image)
      warnings.push(`${file}: left out, though it looks like a level; name the file to include it`);
    else if (found && !readStamp(file)) images.push(file);
  }
  if (images.length === 0) return warnings;
  const count = counted(images.length, 'image');
  return [
    ...warnings,
    `left out ${count} that no scene has read: ${quoteSome(images)}; name any that is a level`,
  ];
}
