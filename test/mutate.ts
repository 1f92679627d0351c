import { expect } from 'vitest';
import { GridcastError } from '../src/base/errors.ts';
import { randomStream } from '../src/base/math/random.ts';

/** What makes a parser stumble: the edges of numbers, of quoting and of line ends. */
const NUMBERS = [
  '0',
  '1',
  '-1',
  '255',
  '256',
  '0.5',
  '1e9',
  '65536',
  '4294967296',
  '9'.repeat(30),
  'NaN',
  '',
];
const MARKS = [...'"\',;:=#<>{}[]&\\/ \t\r\n\0é', '\r\n', '/*', '*/', '__proto__', 'constructor'];
const MOST_EDITS = 3;
const LONGEST_SPAN = 40;

/** A copy of a file with one to three slips in it, the same for each seed. `words` are put in as well. */
export function mutate(text: string, seed: number, words: readonly string[] = []): string {
  const random = randomStream(seed);
  let mutant = text;
  for (let left = 1 + Math.floor(random() * MOST_EDITS); left > 0; left--)
    mutant = edit(mutant, random, words);
  return mutant;
}

/** Like `mutate`, but the result need not be UTF-8. */
export function mutateBytes(bytes: Uint8Array, seed: number, words: readonly string[] = []): Buffer {
  return Buffer.from(mutate(Buffer.from(bytes).toString('latin1'), seed, words), 'latin1');
}

function edit(text: string, random: () => number, words: readonly string[]): string {
  const below = (count: number): number => Math.floor(random() * count);
  const pick = <Item>(items: readonly Item[]): Item => items[below(items.length)];
  const at = below(text.length + 1);
  const splice = (length: number, insert: string, from = at): string =>
    text.slice(0, from) + insert + text.slice(from + length);
  const replaceOne = (pattern: RegExp, by: (found: string) => string): string => {
    const match = pick([...text.matchAll(pattern)]);
    return match ? splice(match[0].length, by(match[0]), match.index) : text;
  };
  const anyOf = (pattern: RegExp): string => pick(text.match(pattern) ?? ['']);
  return pick([
    () => text.slice(0, at),
    () => splice(1 + below(LONGEST_SPAN), ''),
    () => splice(1, ''),
    () => splice(1, String.fromCharCode(below(256))),
    () => splice(1, text.charAt(below(text.length))),
    () => splice(0, pick([...MARKS, ...words])),
    () => splice(0, text.slice(at, at + below(LONGEST_SPAN)).repeat(1 + below(50))),
    () => replaceOne(/\d+/g, () => pick(NUMBERS)),
    () => replaceOne(/\d+/g, (digits) => String(Number(digits) + pick([-1, 1]))),
    () => replaceOne(/[a-z]+/gi, () => pick([anyOf(/[a-z]+/gi), pick([...MARKS, ...words])])),
    () => replaceOne(/.*\n/g, (line) => pick(['', line + line, anyOf(/.*\n/g)])),
  ])();
}

/** Fails unless `run` succeeds or throws a GridcastError that is fit to print. Tells which it was. */
export async function expectPictureOrClearError(run: () => unknown): Promise<'picture' | 'error'> {
  try {
    await run();
    return 'picture';
  } catch (error) {
    if (!(error instanceof GridcastError)) throw error;
    expect(error.faults).not.toHaveLength(0);
    for (const { cause, remedy } of error.faults) {
      expect(cause).toMatch(/\S/);
      expect(remedy).toMatch(/\S/);
      expect(`${cause} ${remedy}`).not.toMatch(
        /undefined|\[object |Cannot read|is not a function|call stack/,
      );
      expect(cause.length, cause.slice(0, 200)).toBeLessThan(1000);
    }
    return 'error';
  }
}
