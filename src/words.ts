// How every message writes a count, a size and a user's text.

/** 1203 as "1,203", in every locale. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** As in "1 frame" and "1,203 frames". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** As in "320×200". */
export function dimensions({ width, height }: { readonly width: number; readonly height: number }): string {
  return `${width}×${height}`;
}

/** Spells out what would command a terminal, break a line, reorder it, or be refused by XML. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
