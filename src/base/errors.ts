import type { ErrorCode } from './error-codes.ts';

/** A position in a file. Lines and columns count from 1. */
export interface Place {
  readonly line: number;
  readonly column: number;
  /** The whole line, as typed, or empty where it was too long to keep. */
  readonly text: string;
  /** Where a scene is made from several files: the one that this line is in. */
  readonly file?: string;
}

/** One error that the user can fix. */
export interface Fault {
  readonly file?: string;
  readonly place?: Place;
  /** What kind of error it is. Unlike the words, it stays the same in later releases. */
  readonly code: ErrorCode;
  /** The key of the option that is at fault, if one is: `maxPixels`, whether it came from the API or as --max-pixels. */
  readonly option?: string;
  /** What is wrong, in lower case and without a full stop. */
  readonly cause: string;
  /** What to do about it, as a sentence. */
  readonly remedy: string;
}

/** An error caused by the input or the environment, as opposed to a bug. Its message is ready to print. */
export class GridcastError extends Error {
  override readonly name = 'GridcastError';
  /** The code of the first fault. */
  readonly code: ErrorCode;
  readonly faults: readonly Fault[];

  constructor(faults: Fault | readonly Fault[]) {
    const list = [faults]
      .flat()
      .map((fault) => (fault.place?.file ? { ...fault, file: fault.place.file } : fault));
    super(list.map(describeFault).join('\n\n'));
    this.code = list[0].code;
    this.faults = list;
  }
}

/** The faults of a caught error, with `file` filled in where it is missing. Any other kind of error is rethrown. */
export function faultsIn(file: string | undefined, error: unknown): Fault[] {
  if (!(error instanceof GridcastError)) throw error;
  return error.faults.map((fault) => ({ ...fault, file: fault.file ?? file }));
}

/** A fault as results and JSON output list it. */
export interface ListedError {
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly code: ErrorCode;
  readonly option?: string;
  /** The cause and the remedy. */
  readonly message: string;
}

/** Any caught error as a list, with `defaultFile` where a fault names none. */
export function listErrors(error: unknown, defaultFile?: string): ListedError[] {
  if (!(error instanceof GridcastError))
    return [{ file: defaultFile, code: 'internal-error', message: String(error) }];
  return error.faults.map(({ file = defaultFile, place, code, option, cause, remedy }) => ({
    file,
    line: place?.line,
    column: place?.column,
    code,
    option,
    message: `${cause}. ${remedy}`,
  }));
}

const EXCERPT_WIDTH = 100;

function describeFault({ file, place, code, cause, remedy }: Fault): string {
  const where = [file, place?.line, place?.column].filter((part) => part !== undefined).join(':');
  // The code ends the first line. A cause may go on to quote another program.
  const headline = `${where ? `${where}: ` : ''}${cause.replace(/$/m, ` [${code}]`)}`;
  return [headline, ...(place ? excerpt(place) : []), `  ${remedy}`].join('\n');
}

/** The line with a caret under the column. A long line, such as minified JSON, is cut to fit. */
function excerpt({ line, column, text }: Place): string[] {
  if (text === '' && column > 1) return [];
  const start = Math.max(0, Math.min(column - 1 - EXCERPT_WIDTH / 2, text.length - EXCERPT_WIDTH));
  const shown = text.slice(start, start + EXCERPT_WIDTH).replace(/\p{Cc}/gu, ' ');
  const gutter = ' '.repeat(String(line).length);
  return [`  ${line} | ${shown}`, `  ${gutter} | ${' '.repeat(column - 1 - start)}^`];
}
