import {
  CORE_SCHEMA,
  constructFromEvents,
  EVENT_ID,
  type Event,
  mergeTag,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
} from 'js-yaml';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Problems } from '../problems.ts';
import type { ParsedText, Walk } from './locate.ts';
import { duplicateKey, findFence, nestingError, syntaxError } from './syntax.ts';
import { findHashInBrackets, findLostHashTile, findTrap } from './yaml-traps.ts';
import { type ValueEvent, walkYaml } from './yaml-walk.ts';

const MERGE_KEY = '<<';
/** Long text counts as several values, since it is read again for each alias. */
const CHARACTERS_PER_VALUE = 64;

export function parseYaml(text: string, report: Problems): ParsedText {
  try {
    const events = parseEvents(text, { maxDepth: LIMITS.nesting });
    checkAliases(text, events);
    const { asTyped, lostHashTile } = checkValues(text, events, report);
    // For a moment these pass as quoted, so that a row 0011 or a key 1.0 is not read as a number.
    for (const event of asTyped) event.style = SCALAR_STYLE.SINGLE_QUOTED;
    // `json` lets duplicate keys through: they are in the report already.
    const documents = constructFromEvents(events, {
      source: text,
      schema: CORE_SCHEMA.withTags(mergeTag),
      json: true,
    });
    for (const event of asTyped) event.style = SCALAR_STYLE.PLAIN;
    if (documents.slice(1).some((document) => document !== null)) {
      const divider = [...text.matchAll(/^(---|\.\.\.)/gm)].at(-1)?.index ?? 0;
      throw syntaxError(
        'syntax-error',
        text,
        divider,
        'the file contains more than one YAML document',
        'Put each scene in a file of its own.',
      );
    }
    const walk: Walk = (visit) => {
      walkYaml(text, events, visit);
      if (lostHashTile !== undefined) visit(['tiles', '#'], { start: lostHashTile });
    };
    return { data: documents[0], walk };
  } catch (error) {
    throw error instanceof YAMLException ? explain(text, error) : error;
  }
}

interface Findings {
  /** Keys and the parts of the map: text, however much they look like numbers. */
  readonly asTyped: { style: number }[];
  readonly lostHashTile?: number;
}

function checkValues(text: string, events: readonly Event[], report: Problems): Findings {
  const asTyped: Findings['asTyped'] = [];
  const keepAsTyped = (event: ValueEvent): void => {
    const isPlain = event.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN;
    if (isPlain && event.valueStart >= 0 && event.fast) asTyped.push(event);
  };
  const keysByDepth: Set<unknown>[] = [];
  let lostHashTile: number | undefined;
  walkYaml(text, events, (path, value) => {
    const { event, key, keyStart = 0 } = value;
    const name = path.at(-1);
    if (key) {
      if (key.type !== EVENT_ID.SCALAR) {
        throw syntaxError('syntax-error', text, keyStart, 'this key is not plain text', 'Put it in quotes.');
      }
      if (name !== MERGE_KEY) keepAsTyped(key);
      if (keysByDepth[path.length - 1].has(name)) report.add(duplicateKey(path));
      keysByDepth[path.length - 1].add(name);
    }
    if (event.type === EVENT_ID.MAPPING) keysByDepth[path.length] = new Set();
    // The wall of a Tiled map is a texture, so its numbers stay numbers.
    if (path[0] === 'map' && path[1] !== 'wall' && (path.length === 1 || !key)) keepAsTyped(event);
    if (path.length === 1 && name === 'tiles') lostHashTile = findLostHashTile(text, keyStart);
    if (path.length === 2 && path[0] === 'tiles' && name === '#') lostHashTile = undefined;
    const trap = findTrap(text, path, value);
    if (trap) report.add(trap);
  });
  if (lostHashTile !== undefined) {
    const cause = 'this tile is lost, because an unquoted # starts a comment in YAML';
    report.add({ path: ['tiles', '#'], code: 'yaml-trap', cause, remedy: 'Put the symbol in quotes: "#".' });
  }
  return { asTyped, lostHashTile };
}

/** A few lines of aliases to aliases can stand for billions of values. */
function checkAliases(text: string, events: readonly Event[]): void {
  const sizes = new Map<string, number>();
  const open: { anchor: string; countBefore: number }[] = [];
  let count = 0;
  let repeated = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed?.anchor) sizes.set(closed.anchor, count - closed.countBefore);
    } else if (event.type !== EVENT_ID.DOCUMENT) {
      const anchor = event.anchorStart < 0 ? '' : text.slice(event.anchorStart, event.anchorEnd);
      let size = 1;
      if (event.type === EVENT_ID.ALIAS) {
        size = sizes.get(anchor) ?? 1;
        repeated += size;
      } else if (event.type === EVENT_ID.SCALAR) {
        size += Math.floor((event.valueEnd - event.valueStart) / CHARACTERS_PER_VALUE);
        if (anchor) sizes.set(anchor, size);
      } else {
        open.push({ anchor, countBefore: count });
        // Until it closes, an alias to it would never end.
        if (anchor) sizes.set(anchor, Number.POSITIVE_INFINITY);
      }
      count += size;
      if (repeated > LIMITS.aliasedValues) {
        const cause = `aliases repeat more than ${LIMITS.aliasedValues} values`;
        throw syntaxError(
          'over-limit',
          text,
          event.anchorStart - 1,
          cause,
          'Use fewer, and none inside its own anchor.',
        );
      }
    }
  }
}

function explain(text: string, { reason, mark }: YAMLException): GridcastError {
  const offset = mark?.position ?? 0;
  if (reason.includes('maxDepth')) return nestingError(text, offset);
  // Two things that come along when a scene is pasted from a web page.
  const fence = findFence(text, 'YAML');
  if (fence) return new GridcastError(fence);
  const noBreakSpace = text.search(/(?<=^|:)\u00a0/m);
  if (noBreakSpace >= 0) {
    return syntaxError(
      'syntax-error',
      text,
      noBreakSpace,
      'this is a no-break space',
      'Replace it with an ordinary space.',
    );
  }
  const hash = findHashInBrackets(text, offset);
  if (hash !== undefined) {
    const cause = 'an unquoted # starts a comment in YAML, which hides the rest of this line';
    return syntaxError(
      'yaml-trap',
      text,
      hash,
      cause,
      'Put the colour or symbol in quotes, as in "#30303a" or "#".',
    );
  }
  return syntaxError(
    'syntax-error',
    text,
    offset,
    `this is not valid YAML: ${reason.slice(0, 200)}`,
    remedyFor(reason),
  );
}

function remedyFor(reason: string): string {
  if (/\btab\b/.test(reason)) return 'Indent with spaces.';
  if (/escape|hexadecimal/.test(reason))
    return 'In a path, write / for each backslash, or use single quotes.';
  if (/alias|anchor|tag/.test(reason)) return 'Put quotes around text that starts with *, & or !.';
  return 'Check the indentation, brackets and quotes here and just above. If a map\'s first row starts with spaces, write "map: |2".';
}
