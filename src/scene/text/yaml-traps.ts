// Places where YAML would read something other than what was meant, mostly because # starts a comment.

import { EVENT_ID, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { quote } from '../../base/words.ts';
import { pathName } from '../problems.ts';
import type { Path, Problem } from '../source.ts';
import type { YamlValue } from './yaml-walk.ts';

const AS_BLOCK = 'Write "map: |" and indent the rows under it.';
const HASH = 'an unquoted # starts a comment in YAML';
/** A comment in words, as opposed to the rest of a row. */
const PROSE_COMMENT = /^\s*#+ *(?=[\p{L}\d])(?=.*\p{L}{2})[^#]*$/u;

export function findTrap(text: string, path: Path, { event, start }: YamlValue): Problem | undefined {
  if (event.type !== EVENT_ID.SCALAR) return undefined;
  const isMap = path[0] === 'map';
  const trap =
    (event.valueStart < 0 && lostValue(text, start, path)) ||
    (isMap && path.length === 1 && (joinedRows(text, event) ?? lostRows(text, event))) ||
    (isMap && path.length === 2 && cutRow(text, event));
  return trap ? { path: [...path], kind: 'trap', ...trap } : undefined;
}

type Trap = Pick<Problem, 'code' | 'cause' | 'remedy'> | undefined;

function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

function lostValue(text: string, start: number, path: Path): Trap {
  if (path[0] === 'map' && path.length === 1) {
    return matchAt(/\s*#/y, text, start)
      ? { code: 'yaml-trap', cause: `the map is empty, because ${HASH}`, remedy: AS_BLOCK }
      : undefined;
  }
  const lost = matchAt(path[0] === 'map' ? /#.*/y : /#\w+/y, text, start);
  if (!lost) return undefined;
  return {
    code: 'yaml-trap',
    cause: `${pathName(path)} is empty, because ${HASH}`,
    remedy: `Put it in quotes: ${quote(lost)}.`,
  };
}

function joinedRows(text: string, event: ScalarEvent): Trap {
  const spansLines = text.slice(event.valueStart, event.valueEnd).trim().includes('\n');
  if (!spansLines || getScalarValue(text, event).trim().includes('\n')) return undefined;
  return { code: 'yaml-trap', cause: 'YAML joins these rows of the map into one line', remedy: AS_BLOCK };
}

/** A block's first row sets its indentation, and a row further left that starts with # ends it. */
function lostRows(text: string, event: ScalarEvent): Trap {
  if (event.style !== SCALAR_STYLE.LITERAL_BLOCK || event.valueStart < 0) return undefined;
  const next = matchAt(/ +#.*/y, text, event.valueEnd);
  if (!next || PROSE_COMMENT.test(next)) return undefined;
  return {
    code: 'yaml-trap',
    cause: `the map ends before the row ${quote(next.trim())}, which is indented less than the first and so is a YAML comment`,
    remedy: 'If the first row starts with spaces, state the indentation: "map: |2" for two spaces.',
  };
}

/** `- 1  #1` loses its end. A real comment, `- 1001 # the hall`, is left alone. */
function cutRow(text: string, event: ScalarEvent): Trap {
  if (event.style !== SCALAR_STYLE.PLAIN || event.valueStart < 0) return undefined;
  const rest = matchAt(/[ \t]+#.*/y, text, event.valueEnd);
  if (!rest || PROSE_COMMENT.test(rest)) return undefined;
  const row = text.slice(event.valueStart, event.valueEnd) + rest;
  return {
    code: 'yaml-trap',
    cause: `this row is cut short, because ${HASH}`,
    remedy: `Put it in quotes: ${quote(row)}.`,
  };
}

/** Where `#: { wall: … }` was typed under `tiles`, which would quietly leave # its built-in look. */
export function findLostHashTile(text: string, tilesKeyStart: number): number | undefined {
  const lines = /\n(?:([ \t]+)(#[ \t]*:(?:[ \t]*\{|[ \t]*$))?|(?=[^#\n]))/gm;
  lines.lastIndex = tilesKeyStart;
  for (let line = lines.exec(text); line?.[1]; line = lines.exec(text)) {
    if (line[2]) return line.index + 1 + line[1].length;
  }
  return undefined;
}

const LOOK_BACK = 2000;

/** Where a # inside brackets swallowed the end of its line, a little before the parser gave up. */
export function findHashInBrackets(text: string, errorOffset: number): number | undefined {
  const from = Math.max(0, errorOffset - LOOK_BACK);
  const nearby = text
    .slice(from, errorOffset + 2)
    .replace(/"[^"\n]*"|'[^'\n]*'/g, (quoted) => '_'.repeat(quoted.length));
  const match = [...nearby.matchAll(/^[^#\n]*[[{](?:[^#\n\]}]*[:,])? *#(?! )/gm)].at(-1);
  return match && from + match.index + match[0].length - 1;
}
