import { GridcastError } from '../errors.ts';

export const DIFFERENT = 1;
export const TROUBLE = 2;

function ignore(): void {}

/** So that a name from a scene or a folder cannot send the terminal commands. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '\ufffd');
}

/** Stderr. A log that nobody reads any more, or a terminal that was closed, is no reason to fail. */
export function logStream(): NodeJS.WriteStream {
  return process.stderr.off('error', ignore).on('error', ignore);
}

/** Prints to stderr. */
export function say(text: string): void {
  logStream().write(`${printable(text)}\n`);
}

/** Prints an error without a stack trace, and sets the exit code. */
export function reportTrouble(error: unknown): void {
  process.exitCode = TROUBLE;
  if (error instanceof GridcastError) say(error.message);
  else say(`gridcast failed unexpectedly: ${String(error).replace(/\s*\n\s*/g, ' ')}`);
}
