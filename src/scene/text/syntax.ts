// Errors that files of several formats share.

import type { ErrorCode } from '../../base/error-codes.ts';
import { type Fault, GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import { pathName } from '../problems.ts';
import type { Path, Problem } from '../source.ts';
import { placesAt } from './locate.ts';

/** An error after which the rest of the text cannot be read. */
export function syntaxError(
  code: ErrorCode,
  text: string,
  offset: number,
  cause: string,
  remedy: string,
): GridcastError {
  // An error at the very end is shown on the last line that has something on it.
  const [place] = placesAt(text, [Math.min(offset, text.trimEnd().length)]);
  return new GridcastError({ place, code, cause, remedy });
}

/** Text that is pasted from a web page often brings its fence along. `expected` is what should be there. */
export function findFence(text: string, expected: string): Fault | undefined {
  const offset = text.search(/^```/m);
  if (offset < 0) return undefined;
  const [place] = placesAt(text, [offset]);
  return {
    place,
    code: 'syntax-error',
    cause: `this Markdown fence is not ${expected}`,
    remedy: 'Delete the lines of ```.',
  };
}

export function nestingError(text: string, offset: number): GridcastError {
  const cause = `values are nested more than ${LIMITS.nesting} deep`;
  return syntaxError(
    'over-limit',
    text,
    offset,
    cause,
    'No scene needs that many levels. Look for brackets that are never closed.',
  );
}

export function duplicateKey(path: Path): Problem {
  return {
    path: [...path],
    at: 'key',
    kind: 'duplicate key',
    code: 'duplicate-key',
    cause: `duplicate key ${quote(String(path.at(-1)))} in ${pathName(path.slice(0, -1))}`,
    remedy: 'It is also given further up. Keep one of the two.',
  };
}
