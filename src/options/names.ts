// How a message names an option. The work says which key it means, and the way in decides the spelling.

import { COMMAND_OPTIONS, type OptionKey } from './commands.ts';
import type { Option, Options } from './option.ts';

/** A process has only one way in, so this is set once: by the command, and by a worker from its parent. */
export const spelling: { wayIn: 'command' | 'api' } = { wayIn: 'api' };

let rows: Options | undefined;

/** Where commands share a key, their rows differ only in what does not name it. */
function allRows(): Options {
  rows ??= Object.assign({}, ...Object.values(COMMAND_OPTIONS).flatMap(Object.values)) as Options;
  return rows;
}

/** Its short form, if it has one. */
function bareFlag({ flag }: Option): string {
  return flag.split(/[, ]/)[0];
}

/** For `maxPixels`, this is --max-pixels in the command and `maxPixels` in the API. */
export function named(key: OptionKey): string {
  const row = allRows()[key];
  return spelling.wayIn === 'command' ? bareFlag(row) : (row.inApi ?? `\`${key}\``);
}

/** The same for a flag that a file has stored. Any other words are kept. */
export function namedByFlag(flag: string): string {
  const key = Object.keys(allRows()).find((each) => bareFlag(allRows()[each]) === flag);
  return key ? named(key as OptionKey) : flag;
}
