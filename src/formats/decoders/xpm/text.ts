import { GridcastError, type Place } from '../../../base/errors.ts';

const QUOTE = 0x22;
const SLASH = 0x2f;
const STAR = 0x2a;
const NEWLINE = 0x0a;
const RETURN = 0x0d;
const FIX_OR_RESAVE = 'Fix that line, or save the image again from an image editor.';

/** An XPM is a C array of strings. This steps from one to the next. A backslash escapes nothing. */
export class XpmStrings {
  /** Where the current string lies in `bytes`, without its quotes. */
  start = 0;
  end = -1;

  constructor(readonly bytes: Buffer) {}

  /** Moves to the next string. False if there is none, and then stays on the last. */
  next(): boolean {
    const { bytes } = this;
    let at = this.end + 1;
    while (at < bytes.length && bytes[at] !== QUOTE) at = this.skip(at);
    if (at >= bytes.length) return false;
    this.start = ++at;
    while (at < bytes.length && bytes[at] !== QUOTE && bytes[at] !== NEWLINE) at++;
    if (bytes[at] !== QUOTE) throw this.error('a string has no closing quote', -1);
    this.end = at;
    return true;
  }

  /** The current string from `offset` on, a character to a byte. */
  text(offset = 0, length = Number.POSITIVE_INFINITY): string {
    const from = this.start + offset;
    return this.bytes.toString('latin1', from, Math.min(from + length, this.end));
  }

  /** An error that points `offset` characters into the current string. */
  error(cause: string, offset = 0, remedy = FIX_OR_RESAVE): GridcastError {
    return new GridcastError({
      place: this.place(this.start + offset),
      code: 'damaged-image',
      cause,
      remedy,
    });
  }

  /** Past the comment that starts at `at`, or else past that one character. */
  private skip(at: number): number {
    const { bytes } = this;
    if (bytes[at] !== SLASH || (bytes[at + 1] !== STAR && bytes[at + 1] !== SLASH)) return at + 1;
    const closer = bytes[at + 1] === STAR ? '*/' : '\n';
    const end = bytes.indexOf(closer, at + 2);
    return end < 0 ? bytes.length : end + closer.length;
  }

  private place(at: number): Place {
    const { bytes } = this;
    let line = 1;
    let lineStart = 0;
    for (let index = 0; index < at; index++) {
      if (bytes[index] !== NEWLINE) continue;
      line++;
      lineStart = index + 1;
    }
    const lineEnd = bytes.indexOf(NEWLINE, at);
    const text = bytes.toString('latin1', lineStart, lineEnd < 0 ? undefined : lineEnd);
    return { line, column: at - lineStart + 1, text };
  }
}

/** An XPM42 has a line where an XPM has a string. Empty lines are passed over. */
export class XpmLines extends XpmStrings {
  override next(): boolean {
    const { bytes } = this;
    const endsLine = (at: number): boolean => bytes[at] === NEWLINE || bytes[at] === RETURN;
    let at = this.end + 1;
    while (endsLine(at)) at++;
    if (at >= bytes.length) return false;
    this.start = at;
    while (at < bytes.length && !endsLine(at)) at++;
    this.end = at;
    return true;
  }
}
