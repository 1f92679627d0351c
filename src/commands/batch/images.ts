// What `render` and `map` make of -o.

import { join } from 'node:path';
import { GridcastError } from '../../base/errors.ts';
import { refuseTerminal } from '../../io/descriptor.ts';
import { namesFolder } from '../../io/folder.ts';
import { SCENE_MARK } from '../../outputs/destination.ts';
import type { BatchOptions } from './batch.ts';

/** In a folder, an image has its scene's name and this `ending`. `hint` ends the error for another type of file. */
export function imagePath(output = '.', ending: string, hint?: string): string {
  if (output === '-' || !namesFolder(output, '.png', hint)) return output;
  if (!output.includes(SCENE_MARK)) return join(output, `${SCENE_MARK}${ending}.png`);
  throw new GridcastError({
    file: output,
    code: 'wrong-extension',
    option: 'output',
    cause: `a path with ${SCENE_MARK} must name the image, and not its folder`,
    remedy: 'End it with .png.',
  });
}

export async function refuseBadStdout({ output, resume }: BatchOptions): Promise<void> {
  if (output !== '-') return;
  if (resume) {
    throw new GridcastError({
      code: 'conflicting-options',
      option: 'resume',
      cause: '--resume works on files, not on standard output',
      remedy: 'Leave out --resume, or name a file or a folder with -o.',
    });
  }
  await refuseTerminal('a PNG');
}
