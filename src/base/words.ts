// How every message writes a number, a size and a user's text.

/** A number as people type it. `Number` alone would also accept "0x10" or "". */
export const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Reads a list such as "2.5, 3.5". Undefined unless it is finite numbers, and their count is one of `counts`. */
export function numbersIn(text: string, counts: readonly number[], separator = ','): number[] | undefined {
  const numbers = text
    .split(separator)
    .map((part) => (DECIMAL.test(part.trim()) ? Number(part) : Number.NaN));
  return counts.includes(numbers.length) && numbers.every(Number.isFinite) ? numbers : undefined;
}

/** 1203 as "1,203", in every locale. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** As in "1 frame" and "1,203 frames". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Without trailing zeros or a minus on zero. Four places hide the nudge that every ray is given. */
export function rounded(value: number, places = 4): string {
  return String(Number(value.toFixed(places)));
}

/** As in "320×200". */
export function dimensions({ width, height }: { readonly width: number; readonly height: number }): string {
  return `${width}×${height}`;
}

/** Escapes characters that would control a terminal, break or reorder a line, or be invalid in XML. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A colour as a scene writes it: `#b05b3a`. */
export function hex(channels: readonly number[]): string {
  return `#${channels.map((level) => Math.round(level).toString(16).padStart(2, '0')).join('')}`;
}

const LONGEST_QUOTE = 80;
const MAX_LISTED = 20;

/** The user's text, safe and short enough to print. Invisible characters are escaped. */
export function quote(text: string): string {
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  return JSON.stringify(short).replace(
    /(?! )[\p{C}\p{Z}\p{Variation_Selector}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** The first few of the names that the user could have chosen from. */
export function quoteSome(names: readonly string[]): string {
  return `${names.slice(0, MAX_LISTED).map(quote).join(', ')}${names.length > MAX_LISTED ? ', …' : ''}`;
}

/** Any value, in a few words. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) {
    const isShort =
      value.length <= 8 &&
      value.every((item) => typeof item === 'number' || typeof item === 'string' || item === null);
    return isShort ? `[${value.map(describe).join(', ')}]` : 'a list';
  }
  if (value instanceof Promise) return 'a promise';
  if (ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set)
    return `a ${value.constructor.name}`;
  if (value === null || value === undefined) return 'empty';
  return typeof value === 'number' || typeof value === 'boolean'
    ? String(value)
    : `a value of type ${typeof value}`;
}
