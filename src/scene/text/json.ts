import { type JSONVisitor, type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import type { Problems } from '../problems.ts';
import { offsetPastEscapes, type ParsedText, type Walk } from './locate.ts';
import { duplicateKey, findFence, nestingError, syntaxError } from './syntax.ts';

/** JSON, with comments and trailing commas allowed. Lists under `flatMapKey` hold cells, as a scene's rows do. */
export function parseJson(text: string, report: Problems, flatMapKey?: string): ParsedText {
  return { data: readData(text, report, flatMapKey), walk: (visitValue) => walkJson(text, visitValue) };
}

/** With this as prototype, `__proto__` is an ordinary key. Objects with a null prototype would take more memory. */
const NO_KEYS = Object.create(null);

interface Parent {
  readonly value: unknown[] | Record<string, unknown>;
  /** The map, or one of its rows. */
  readonly isMap: boolean;
  readonly holdsCells: boolean;
  keys: number;
}

function readData(text: string, report: Problems, flatMapKey: string | undefined): unknown {
  const top: unknown[] = [];
  const parents: Parent[] = [{ value: top, isMap: false, holdsCells: false, keys: 0 }];
  let key = '';
  let values = 0;
  const add = (value: unknown, offset: number): void => {
    const { value: parent, isMap, holdsCells } = parents[parents.length - 1];
    const length = Array.isArray(parent) ? parent.push(value) : 0;
    if (!Array.isArray(parent)) parent[key] = value;
    if (isMap && length > LIMITS.mapSide) {
      const side = LIMITS.mapSide;
      const cause = `the map has more than ${side} ${parents.length > 3 ? 'cells in a row' : 'rows'}`;
      throw syntaxError(
        'over-limit',
        text,
        offset,
        cause,
        `Write it as a list of rows, within ${side}×${side}.`,
      );
    }
    if ((!holdsCells || typeof value === 'object') && ++values > LIMITS.jsonValues) {
      const cause = `the file has more than ${LIMITS.jsonValues} values, apart from the map's cells`;
      throw syntaxError(
        'over-limit',
        text,
        offset,
        cause,
        'Put sprites and lights that repeat on tiles, instead of listing each one.',
      );
    }
  };
  const open = (value: Parent['value'], offset: number): void => {
    add(value, offset);
    const depth = parents.length;
    const isMap = Array.isArray(value) && (depth === 2 ? key === 'map' : depth === 3 && parents[2].isMap);
    const holdsCells = isMap || (Array.isArray(value) && key === flatMapKey);
    if (parents.push({ value, isMap, holdsCells, keys: 0 }) > LIMITS.nesting + 1)
      throw nestingError(text, offset);
  };
  visitJson(text, {
    onObjectBegin: (offset) => open(Object.create(NO_KEYS), offset),
    onArrayBegin: (offset) => open([], offset),
    onObjectEnd: () => void parents.pop(),
    onArrayEnd: () => void parents.pop(),
    onLiteralValue: add,
    onObjectProperty(name, offset, _length, _line, _column, parentPath) {
      const parent = parents[parents.length - 1];
      if (++parent.keys > LIMITS.jsonKeys) {
        throw syntaxError(
          'over-limit',
          text,
          offset,
          `this object has more than ${LIMITS.jsonKeys} keys`,
          'Use fewer.',
        );
      }
      key = name;
      if (Object.hasOwn(parent.value, name)) report.add(duplicateKey([...parentPath(), name]));
    },
  });
  return top[0];
}

function walkJson(text: string, visitValue: Parameters<Walk>[0]): void {
  const path: (string | number)[] = [];
  let keyOffset = 0;
  const visitAt = (start: number, offsetOf?: (index: number) => number): void => {
    const step = path.at(-1);
    if (typeof step === 'number') path[path.length - 1] = step + 1;
    visitValue(path, { start, keyStart: typeof step === 'string' ? keyOffset : undefined, offsetOf });
  };
  const open = (start: number, beforeFirst: string | number): void => {
    visitAt(start);
    path.push(beforeFirst);
  };
  visitJson(text, {
    onObjectBegin: (start) => open(start, ''),
    onArrayBegin: (start) => open(start, -1),
    onObjectEnd: () => void path.pop(),
    onArrayEnd: () => void path.pop(),
    onLiteralValue: (value, start) =>
      visitAt(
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
function visitJson(text: string, visitor: JSONVisitor): void {
  const onError = (code: ParseErrorCode, offset: number, length: number): never => {
    throw explain(text, code, offset, text.slice(offset, offset + length));
  };
  visit(text, { ...visitor, onError }, { allowTrailingComma: true });
}

const BACKSLASH = 'In a path, write / or \\\\ for each backslash.';
const MESSAGES: Readonly<Record<string, readonly [cause: string, remedy: string]>> = {
  InvalidNumberFormat: ['this is not a number', 'Write it like 1, -0.5 or 2e3.'],
  UnexpectedEndOfNumber: ['this number is not finished', 'Write it like 1, -0.5 or 2e3.'],
  PropertyNameExpected: ['a key is missing here', 'Write a key in double quotes, or remove the extra comma.'],
  ValueExpected: ['a value is missing here', 'Write one, or remove the extra comma.'],
  ColonExpected: ['a colon is missing before this', 'Put one between the key and its value.'],
  CommaExpected: ['a comma is missing before this', 'Add one, or close the bracket that is still open.'],
  CloseBraceExpected: ['a { is never closed', 'Add the missing }.'],
  CloseBracketExpected: ['a [ is never closed', 'Add the missing ].'],
  EndOfFileExpected: [
    'there is more text after the scene',
    'Remove it, or look for a } that comes too early.',
  ],
  UnexpectedEndOfComment: ['this comment is never closed', 'End it with */.'],
  UnexpectedEndOfString: [
    'this string is not closed on its line',
    'End it with ". Write a map as a list of rows.',
  ],
  InvalidUnicode: ['this string has a \\u without four hex digits', BACKSLASH],
  InvalidEscapeCharacter: ['this string has a backslash that starts no escape', BACKSLASH],
  InvalidCharacter: [
    'this string contains a tab or another control character',
    'Remove it, or write a tab as \\t.',
  ],
};

function explain(text: string, code: ParseErrorCode, offset: number, token: string): GridcastError {
  const fence = findFence(text, 'JSON');
  if (fence) return new GridcastError(fence);
  const [cause, remedy] =
    MESSAGES[printParseErrorCode(code)] ?? explainToken(text.slice(offset, offset + 9), token);
  return syntaxError('syntax-error', text, offset, cause, remedy);
}

function explainToken(ahead: string, token: string): readonly [cause: string, remedy: string] {
  const notFinite = /^[-+]?(NaN|Infinity)/.exec(ahead);
  if (notFinite) return [`${notFinite[0]} is not a finite number`, 'Write an ordinary number.'];
  const remedy = /^[-+]?\.?\d/.test(ahead)
    ? 'Write numbers like 1, -0.5 or 2e3.'
    : 'Put keys and text in straight double quotes. If this is YAML, name the file .yaml.';
  return [`${quote(token)} is not valid in JSON`, remedy];
}
