// The timed keys of doors and sprites.

import { type Problems, pathName } from './problems.ts';
import type { Path } from './source.ts';

/** `path` leads to the list. */
export function checkKeyOrder(
  keys: readonly { readonly time: number | null }[],
  path: Path,
  report: Problems,
): void {
  for (let index = 1; index < keys.length; index++) {
    const [before, time] = [keys[index - 1].time, keys[index].time];
    if (before === null || time === null || time > before) continue;
    const at = [...path, index, 'time'];
    const cause = `${pathName(at)} is ${time}, which is not after the ${before} of the key before it`;
    report.add({
      path: at,
      kind: 'key order',
      code: 'bad-order',
      cause,
      remedy: 'Put the keys in order of time, with no two at the same time.',
    });
  }
}
