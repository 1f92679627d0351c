import { GridcastError } from '../errors.ts';

export const DIFFERENT = 1;
export const TROUBLE = 2;

function ignore(): void {}

/** So that a name from a scene or a folder cannot send the terminal commands. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '\ufffd');
}

/** Prints to stderr. */
export function say(text: string): void {
  // A log that nobody reads any more is no reason to fail.
  process.stderr.off('error', ignore).on('error', ignore);
  process.stderr.write(`${printable(text)}\n`);
}

/** Prints an error without a stack trace, and sets the exit code. */
export function reportTrouble(error: unknown): void {
  process.exitCode = TROUBLE;
  if (error instanceof GridcastError) say(error.message);
  else say(`gridcast failed unexpectedly: ${String(error).replace(/\s*\n\s*/g, ' ')}`);
}
