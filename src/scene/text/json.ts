import { type JSONVisitor, type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import type { GridcastError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { quote, type Report } from '../report.ts';
import { offsetPastEscapes, type ParsedText, type Walk } from './locate.ts';
import { duplicateKey, nestingError, syntaxError } from './syntax.ts';

/** JSON, with comments and trailing commas allowed. */
export function parseJson(text: string, report: Report): ParsedText {
  return { data: readData(text, report), walk: (visitValue) => walkJson(text, visitValue) };
}

function readData(text: string, report: Report): unknown {
  const top: unknown[] = [];
  const parents: (unknown[] | Record<string, unknown>)[] = [top];
  let key = '';
  let parts = 0;
  const countPart = (offset: number): void => {
    if (++parts <= LIMITS.jsonParts) return;
    const cause = `the file has more than ${LIMITS.jsonParts} keys, lists and objects`;
    throw syntaxError(text, offset, cause, 'Write each cell of the map as one number or symbol.');
  };
  const add = (value: unknown): void => {
    const parent = parents[parents.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    else parent[key] = value;
  };
  const open = (value: unknown[] | Record<string, unknown>, offset: number): void => {
    countPart(offset);
    add(value);
    if (parents.push(value) > LIMITS.nesting + 1) throw nestingError(text, offset);
  };
  run(text, {
    // Without a prototype, `__proto__` is a key like any other.
    onObjectBegin: (offset) => open(Object.create(null), offset),
    onArrayBegin: (offset) => open([], offset),
    onObjectEnd: () => void parents.pop(),
    onArrayEnd: () => void parents.pop(),
    onLiteralValue: add,
    onObjectProperty(name, offset, _length, _line, _column, parentPath) {
      countPart(offset);
      key = name;
      if (Object.hasOwn(parents[parents.length - 1], name)) report.add(duplicateKey([...parentPath(), name]));
    },
  });
  return top[0];
}

function walkJson(text: string, visitValue: Parameters<Walk>[0]): void {
  const path: (string | number)[] = [];
  let keyOffset = 0;
  const reach = (start: number, offsetOf?: (index: number) => number): void => {
    const step = path.at(-1);
    if (typeof step === 'number') path[path.length - 1] = step + 1;
    visitValue(path, { start, keyStart: typeof step === 'string' ? keyOffset : undefined, offsetOf });
  };
  const open = (start: number, beforeFirst: string | number): void => {
    reach(start);
    path.push(beforeFirst);
  };
  run(text, {
    onObjectBegin: (start) => open(start, ''),
    onArrayBegin: (start) => open(start, -1),
    onObjectEnd: () => void path.pop(),
    onArrayEnd: () => void path.pop(),
    onLiteralValue: (value, start) =>
      reach(
        start,
        typeof value === 'string' ? (index) => offsetPastEscapes(text, start + 1, index) : undefined,
      ),
    onObjectProperty(name, start) {
      path[path.length - 1] = name;
      keyOffset = start;
    },
  });
}

/** Stops at the first syntax error, since those after it mostly follow from it. */
function run(text: string, visitor: JSONVisitor): void {
  const onError = (code: ParseErrorCode, offset: number, length: number): never => {
    throw explain(text, code, offset, text.slice(offset, offset + length));
  };
  visit(text, { ...visitor, onError }, { allowTrailingComma: true });
}

const BACKSLASH = 'In a path, write / or \\\\ for each backslash.';
const MESSAGES: Readonly<Record<string, readonly [cause: string, remedy: string]>> = {
  InvalidNumberFormat: ['this is not a number', 'Write it like 1, -0.5 or 2e3.'],
  UnexpectedEndOfNumber: ['this number is not finished', 'Write it like 1, -0.5 or 2e3.'],
  PropertyNameExpected: [
    'a key is missing here',
    'Write a key in double quotes, or take away the extra comma.',
  ],
  ValueExpected: ['a value is missing here', 'Write one, or take away the extra comma.'],
  ColonExpected: ['a colon is missing before this', 'Put one between the key and its value.'],
  CommaExpected: ['a comma is missing before this', 'Add one, or close the bracket that is still open.'],
  CloseBraceExpected: ['a { is never closed', 'Add the missing }.'],
  CloseBracketExpected: ['a [ is never closed', 'Add the missing ].'],
  EndOfFileExpected: [
    'there is more text after the scene',
    'Take it away, or look for a } that comes too early.',
  ],
  UnexpectedEndOfComment: ['this comment is never closed', 'End it with */.'],
  UnexpectedEndOfString: [
    'this string is not closed on its line',
    'End it with ". Write a map as a list of rows.',
  ],
  InvalidUnicode: ['this string has a \\u without four hex digits', BACKSLASH],
  InvalidEscapeCharacter: ['this string has a backslash that starts no escape', BACKSLASH],
  InvalidCharacter: [
    'this string holds a tab or another control character',
    'Take it out, or write a tab as \\t.',
  ],
};

function explain(text: string, code: ParseErrorCode, offset: number, token: string): GridcastError {
  const [cause, remedy] =
    MESSAGES[printParseErrorCode(code)] ?? explainToken(text.slice(offset, offset + 9), token);
  return syntaxError(text, offset, cause, remedy);
}

function explainToken(ahead: string, token: string): readonly [cause: string, remedy: string] {
  const notFinite = /^[-+]?(NaN|Infinity)/.exec(ahead);
  if (notFinite) return [`${notFinite[0]} is not a finite number`, 'Write an ordinary number.'];
  const remedy = /^[-+]?\.?\d/.test(ahead)
    ? 'Write numbers like 1, -0.5 or 2e3.'
    : 'Put keys and text in straight double quotes. If this is YAML, name the file .yaml.';
  return [`${quote(token)} is not valid in JSON`, remedy];
}
