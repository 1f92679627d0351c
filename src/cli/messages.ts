import { GridcastError, listErrors } from '../base/errors.ts';
import { printable } from '../base/words.ts';
import { STDERR, STDOUT, writeAll, writeToStdout } from '../io/descriptor.ts';
import { attempt } from '../io/identity.ts';

export const EXIT_DIFFERENT = 1;
export const EXIT_ERROR = 2;

function ignore(): void {}

function printableLines(text: string): string {
  return `${text.split('\n').map(printable).join('\n')}\n`;
}

/** Stderr. Write errors are ignored, since a closed log or terminal is no reason to fail. */
export function logStream(): NodeJS.WriteStream {
  return process.stderr.off('error', ignore).on('error', ignore);
}

/** --quiet sets this. It hides progress and what was done, but no warning, error or result. */
export const logging = { isQuiet: false };

/** Tells on stderr what was done. */
export function say(text: string): void {
  if (!logging.isQuiet) warn(text);
}

/** Prints a warning or an error on stderr. */
export function warn(text: string): void {
  const lines = printableLines(text);
  // Node's stream takes milliseconds to load, and only a Windows console needs it.
  if (process.platform === 'win32') logStream().write(lines);
  else attempt(() => writeAll(STDERR, Buffer.from(lines)));
}

/** Prints a result on stdout. */
export function print(text: string): void {
  printText(printableLines(text));
}

let hasPrintedJson = false;

export function printJson(result: object): void {
  hasPrintedJson = true;
  printText(`${JSON.stringify(result, undefined, 2)}\n`);
}

/** Puts text on stdout as it is. A Windows console reads bytes in its own code page, so it gets Node's stream. */
export function printText(text: string): void {
  const isConsole = process.platform === 'win32' && process.getBuiltinModule('node:tty').isatty(STDOUT);
  if (isConsole) process.stdout.write(text);
  else writeToStdout(Buffer.from(text));
}

/** Prints an error without a stack trace, and sets the exit code. */
export function reportError(error: unknown): void {
  process.exitCode = EXIT_ERROR;
  if (error instanceof GridcastError) warn(error.message);
  else warn(`gridcast failed unexpectedly: ${String(error).replace(/\s*\n\s*/g, ' ')}`);
}

/** With --json, stdout always holds one object. This is that of a run which ended before it had a result. */
export function printJsonError(error: unknown): void {
  if (!hasPrintedJson) attempt(() => printJson({ passed: false, errors: listErrors(error) }));
}

/** A gridcast command for the user to paste into a shell. */
export function commandLine(words: readonly string[]): string {
  // npm puts gridcast on the path of its scripts, but not on that of the user's shell.
  return [process.env.npm_command ? 'npx gridcast' : 'gridcast', ...words.map(shellWord)].join(' ');
}

function shellWord(word: string): string {
  if (/^[\w./:+-][\w./:+=-]*$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}
