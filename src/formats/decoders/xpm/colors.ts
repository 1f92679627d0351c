import { DEEP_LEVELS } from '../../depth.ts';
import type { XpmStrings } from './text.ts';
import { x11Color } from './x11-colors.ts';

/** Red, green, blue and alpha, each from 0 to `FULL`. */
type DeepColor = readonly [number, number, number, number];

const FULL = 0xffff;
/** A colour can be given for each kind of screen. The best comes first: colour, grey, four greys, mono. */
const SCREENS = ['c', 'g', 'g4', 'm'];
/** Introduces a name by which a program may swap the colour. */
const SYMBOL = 's';
const LONGEST_DEFINITION = 1000;

/** Reads the current string after its key: `c #ff8000`, `s None c None`, `m white c light blue`. */
export function readColor(strings: XpmStrings, keyLength: number): DeepColor {
  const definition = strings.text(keyLength, LONGEST_DEFINITION + 1);
  if (definition.length > LONGEST_DEFINITION) throw strings.error('this is too long to define a colour');
  const value = bestValue(definition);
  if (!value) {
    const remedy =
      'Write the key, then c and a colour. Check the header too: its third number counts the colours, and its fourth is the length of a key.';
    throw strings.error('this should define a colour, and does not', 0, remedy);
  }
  const color = value.startsWith('#') ? hexColor(value.slice(1)) : namedColor(value);
  if (color) return color;
  throw strings.error(
    `unknown colour ${JSON.stringify(value.slice(0, 40))}`,
    keyLength + definition.lastIndexOf(value.split(' ')[0]),
    'Write None, an X11 colour name, or # and 3, 6, 8, 9 or 12 hex digits.',
  );
}

function bestValue(definition: string): string | undefined {
  const values = new Map<string, string[]>();
  let words: string[] | undefined;
  for (const word of definition.trim().split(/\s+/)) {
    // The word straight after a keyword is a value, even one that is spelt like a keyword.
    if ((word === SYMBOL || SCREENS.includes(word)) && words?.length !== 0) {
      words = [];
      values.set(word, words);
    } else if (words) words.push(word);
    else return undefined;
  }
  return values.get(SCREENS.find((screen) => values.has(screen)) ?? '')?.join(' ');
}

function hexColor(digits: string): DeepColor | undefined {
  if (!/^(([\da-f]{3}){1,4}|[\da-f]{8})$/i.test(digits)) return undefined;
  const hasAlpha = digits.length === 8;
  const width = hasAlpha ? 2 : digits.length / 3;
  const sample = (index: number): number => {
    const value = Number.parseInt(digits.slice(index * width, (index + 1) * width), 16);
    return Math.round((value * FULL) / ((1 << (4 * width)) - 1));
  };
  return hasAlpha ? [sample(1), sample(2), sample(3), sample(0)] : [sample(0), sample(1), sample(2), FULL];
}

function namedColor(name: string): DeepColor | undefined {
  if (name.toLowerCase() === 'none') return [0, 0, 0, 0];
  const color = x11Color(name);
  return color && [color[0] * DEEP_LEVELS, color[1] * DEEP_LEVELS, color[2] * DEEP_LEVELS, FULL];
}
