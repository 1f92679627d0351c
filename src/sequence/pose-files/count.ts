// Counting poses is many times quicker than reading them, so a file with too many is refused first: in 0.4 s, where
// reading up to the limit takes 5 s and 500 MB.

import { LIMITS } from '../../base/limits.ts';

/** The line, counted from 0, of the first row past the limit. `text` starts with the header. */
export function surplusCsvLine(text: string, delimiter: string): number | undefined {
  if (!holdsTooMany(text, '\n')) return undefined;
  let [line, rowLine, rows] = [0, 0, 0];
  let [isQuoted, mayOpenQuote, isCounted] = [false, true, true];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '\n') line++;
    if (character === '"' && (isQuoted || mayOpenQuote)) {
      // A doubled quote closes the value and opens it again.
      isQuoted = !isQuoted;
      mayOpenQuote = true;
    } else if (!isQuoted && character === '\n') {
      rowLine = line;
      mayOpenQuote = true;
      isCounted = false;
    } else if (character === delimiter) {
      mayOpenQuote = true;
    } else if (character.trim() !== '') {
      if (!isCounted && ++rows > LIMITS.poses) return rowLine;
      mayOpenQuote = false;
      isCounted = true;
    }
  }
  return undefined;
}

/** The line, counted from 0, of the first outermost object past the limit. The JSON scanner is too slow for this. */
export function surplusJsonLine(text: string): number | undefined {
  if (!holdsTooMany(text, '{')) return undefined;
  let [line, depth, objects] = [0, 0, 0];
  // What ends the string or comment that the count is in.
  let closer = '';
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '\n') line++;
    if (closer) {
      if (character === '\\' && closer === '"') at++;
      else if (character === closer[0] && text.startsWith(closer, at)) {
        at += closer.length - 1;
        closer = '';
      }
    } else if (character === '"') closer = '"';
    else if (character === '/') closer = text[++at] === '*' ? '*/' : '\n';
    else if (character === '}') depth--;
    else if (character === '{' && depth++ === 0 && ++objects > LIMITS.poses) return line;
  }
  return undefined;
}

/** A quick test that spares most files a full count: every pose needs at least one `mark`. */
function holdsTooMany(text: string, mark: string): boolean {
  let count = 0;
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) {
    if (++count > LIMITS.poses) return true;
  }
  return false;
}
