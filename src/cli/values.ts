// Reads a flag's text as the kind of value that its row in the table gives.

import { GridcastError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { numbersIn } from '../base/words.ts';
import { TREATMENTS } from '../options/importing.ts';
import { describeBounds, isInBounds, type Value } from '../options/option.ts';

export interface Reader {
  /** Finishes the sentence "Expected …". */
  readonly expected: string;
  /** Undefined if the text is not valid. A collection adds to its `earlier` value. */
  read(text: string, earlier?: unknown): unknown;
}

export function readerFor(value: Value): Reader {
  switch (value.kind) {
    case 'whole':
      return {
        expected: `a whole number ${describeBounds(value)}`,
        read: (text) => (/^\d+$/.test(text.trim()) && isInBounds(+text, value) ? +text : undefined),
      };
    case 'number':
      return numbers([1], describeNumber('a number of', value), ([number]) =>
        isInBounds(number, value) ? number : undefined,
      );
    case 'interval':
      return numbers([2], describeNumber('a minimum and then a maximum, in', value), (ends) =>
        ends[0] <= ends[1] && ends.every((end) => isInBounds(end, value)) ? ends : undefined,
      );
    case 'choice':
      return {
        expected: `one of ${value.of.join(', ')}`,
        read: (text) => value.of.find((word) => word === text),
      };
    case 'choices':
      return {
        expected: `some of ${value.of.join(', ')}, separated by commas`,
        read(text, earlier: string[] = []) {
          const words = text.split(',').map((word) => word.trim());
          return words.every((word) => value.of.includes(word)) ? [...earlier, ...words] : undefined;
        },
      };
    case 'range':
      return {
        expected: `the first ${value.noun} and the last, such as 10-49, or one ${value.noun}`,
        read(text) {
          const [, first, last = first] = /^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/.exec(text) ?? [];
          return +first <= +last ? { first: +first, last: +last } : undefined;
        },
      };
    default:
      return READERS[value.kind];
  }
}

const ANY_TEXT: Reader = { expected: 'any text', read: (text) => text };

const READERS = {
  text: ANY_TEXT,
  // The word after such a flag may be a scene, which the command tells by looking for it.
  switchOrPercent: ANY_TEXT,
  // A path was probably left out by mistake in `-o "$UNSET"` and `-o --watch`. Node decodes invalid UTF-8 as U+FFFD,
  // so the file would not get the name that was typed.
  path: {
    expected: 'a path in UTF-8. Put ./ before a name that begins with a dash',
    read: (text) => (/^$|^-.|\ufffd/.test(text) ? undefined : text),
  },
  size: {
    expected: `width x height, each from 1 to ${LIMITS.frameSide}, such as 1920x1080`,
    read(text) {
      const [width, height] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text)?.slice(1).map(Number) ?? [0, 0];
      const fits = Math.min(width, height) >= 1 && Math.max(width, height) <= LIMITS.frameSide;
      return fits ? { width, height } : undefined;
    },
  },
  shard: {
    expected: `i/n, such as 2/8, with i from 1 to n and n at most ${LIMITS.shards}. Add 1 to an index that counts from 0`,
    read(text) {
      const [number, of] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
      return number >= 1 && number <= of && of <= LIMITS.shards ? { number, of } : undefined;
    },
  },
  pose: numbers(
    [2, 3, 4],
    'x,y or x,y,angle or x,y,angle,z, such as 2.5,3.5,90',
    keyed('x', 'y', 'angle', 'z'),
  ),
  target: numbers([2, 3], 'x,y or x,y,z, such as 4.5,3.5,0.8', keyed('x', 'y', 'z')),
  point: numbers([2], 'x,y, such as 4.5,3.5', keyed('x', 'y')),
  rectangle: numbers(
    [4],
    'a left column, a top row, a width and a height, in whole pixels, such as 0,0,160,120',
    ([x, y, width, height]) =>
      [x, y, width - 1, height - 1].every(isIndex) ? { x, y, width, height } : undefined,
  ),
  cells: numbers([4], 'x,y,width,height in whole cells, such as 8,0,16,12', (all) => {
    const [x, y, width, height] = all;
    return all.every(Number.isInteger) && width > 0 && height > 0 ? { x, y, width, height } : undefined;
  }),
  countOrShare: {
    expected: 'a whole number, or a percentage up to 100%, such as 0.5%',
    read(text) {
      if (/^\d{1,15}$/.test(text.trim())) return Number(text);
      const percent = /^(\d+\.?\d*|\.\d+) ?%$/.exec(text.trim())?.[1];
      return Number(percent) <= 100 ? `${percent}%` : undefined;
    },
  },
  doors: numbers(
    [3],
    "a cell's column and row, and how far it is open from 0 to 1, such as 4,2,0.5",
    ([x, y, open], earlier) =>
      merge(earlier, [[`${x},${y}`, open]], (cell) => `the door at ${cell} cannot be open by both`),
  ),
  treatments: {
    expected: `pairs such as B=wall,P=floor. The kinds are ${TREATMENTS.join(', ')}`,
    // A map symbol can be any character, even a comma or an equals sign, so splitting on those would not work.
    read(text, earlier) {
      const pair = new RegExp(`\\s*(\\S[^\\s,=]*)\\s*=\\s*(${TREATMENTS.join('|')})\\s*(?:,|$)`, 'guy');
      if (text === '' || text.replace(pair, '') !== '') return undefined;
      const pairs = Array.from(text.matchAll(pair), ([, name, kind]) => [name, kind] as const);
      return merge(earlier, pairs, (name) => `${name} cannot be both`);
    },
  },
} satisfies Record<string, Reader>;

/** The argument of `probe`. */
export const PIXEL = numbers(
  [2],
  'a column and a row, as whole numbers from 0 at the top left, such as 160,100',
  (pixel) => (pixel.every(isIndex) ? pixel : undefined),
);

/** Reads numbers between commas, as many as one of `counts`, and makes a value of them. */
function numbers(
  counts: readonly number[],
  expected: string,
  make: (numbers: number[], earlier: unknown) => unknown,
): Reader {
  return {
    expected,
    read(text, earlier) {
      const found = numbersIn(text, counts);
      return found && make(found, earlier);
    },
  };
}

function keyed(...keys: string[]): (numbers: number[]) => object {
  return (numbers) => Object.fromEntries(numbers.map((number, index) => [keys[index], number]));
}

function isIndex(number: number): boolean {
  return Number.isInteger(number) && number >= 0;
}

function describeNumber(lead: string, value: Extract<Value, { unit: string }>): string {
  return `${[lead, value.unit, describeBounds(value)].join(' ').trim()}, such as ${value.example}`;
}

/** Adds entries to an earlier object. If one gives a name a second value, `cannot` begins the message. */
function merge(
  earlier: unknown,
  entries: readonly (readonly [string, unknown])[],
  cannot: (name: string) => string,
): object {
  const merged = new Map<string, unknown>(Object.entries(earlier ?? {}));
  for (const [name, value] of entries) {
    if ((merged.get(name) ?? value) !== value) {
      throw new GridcastError({
        code: 'repeated-option',
        cause: `${cannot(name)} ${merged.get(name)} and ${value}`,
        remedy: 'Give one of them.',
      });
    }
    merged.set(name, value);
  }
  return Object.fromEntries(merged);
}
