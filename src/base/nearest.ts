import { distance } from 'fastest-levenshtein';
import { quote } from './words.ts';

/** The candidate that `word` is most likely a typo for, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const apart = typoCount(word.toLowerCase().slice(0, 64), candidate.toLowerCase().slice(0, 64));
    if (apart < bestDistance) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

/** A remedy that suggests the nearest candidate, if any is close. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const meant = nearest(word, candidates);
  return meant && `Did you mean ${quote(meant)}?`;
}

/** Edit distance, except that two swapped letters count as one edit. */
function typoCount(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join('') === [...b].sort().join('') ? 1 : edits;
}
