import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import type { Path } from '../source.ts';
import { offsetPastEscapes, type Written } from './locate.ts';

export type ValueEvent = Exclude<Event, { type: typeof EVENT_ID.DOCUMENT | typeof EVENT_ID.POP }>;

export interface YamlValue extends Written {
  readonly event: ValueEvent;
  readonly key?: ValueEvent;
}

/** Visits the values of the first document, parents first. The path is only valid during the call. */
export function walkYaml(
  text: string,
  events: readonly Event[],
  visit: (path: Path, value: YamlValue) => void,
): void {
  const path: (string | number)[] = [];
  let next = 1;
  // How far the text has been read: an empty value has no offset of its own.
  let reached = 0;

  const startOf = (event: ValueEvent, isItem: boolean): number => {
    let start: number;
    if (event.type === EVENT_ID.ALIAS) [start, reached] = [event.anchorStart - 1, event.anchorEnd];
    else if (event.type !== EVENT_ID.SCALAR) [start, reached] = [event.start, event.start];
    else if (event.valueStart < 0) start = reached = pastIndicator(text, reached, isItem ? '-' : ':');
    else [start, reached] = [event.valueStart - (isQuoted(event) ? 1 : 0), event.valueEnd];
    return start;
  };

  const walkValue = (key?: ValueEvent, keyStart?: number): void => {
    const event = events[next++] as ValueEvent;
    const start = startOf(event, !key);
    const isScalar = event.type === EVENT_ID.SCALAR;
    const offsetOf =
      isScalar && event.valueStart >= 0 ? (index: number) => offsetIn(text, event, index) : undefined;
    visit(path, { event, key, start, keyStart, offsetOf });
    if (isScalar || event.type === EVENT_ID.ALIAS) return;
    const depth = path.length;
    for (let index = 0; events[next].type !== EVENT_ID.POP; index++) {
      if (event.type === EVENT_ID.SEQUENCE) {
        path[depth] = index;
        walkValue();
      } else {
        const childKey = events[next++] as ValueEvent;
        path[depth] = childKey.type === EVENT_ID.SCALAR ? getScalarValue(text, childKey) : '';
        walkValue(childKey, startOf(childKey, false));
      }
    }
    path.length = depth;
    next++;
  };
  if (events.length > 0) walkValue();
}

function isQuoted({ style }: ScalarEvent): boolean {
  return style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED;
}

/** The offset after the `-` or `:` that brings in an empty value, and after the spaces that follow it. */
function pastIndicator(text: string, from: number, indicator: string): number {
  let offset = from;
  while (offset < text.length && text[offset] !== indicator) {
    if (text[offset] === '#') while (offset < text.length && text[offset] !== '\n') offset++;
    else if (/[\s"'\]}]/.test(text[offset])) offset++;
    else return from;
  }
  do offset++;
  while (text[offset] === ' ' || text[offset] === '\t');
  return Math.min(offset, text.length);
}

function offsetIn(text: string, event: ScalarEvent, index: number): number {
  const { style, valueStart, valueEnd, indent } = event;
  if (style === SCALAR_STYLE.DOUBLE_QUOTED)
    return Math.min(offsetPastEscapes(text, valueStart, index), valueEnd);
  const pastIndent = (lineStart: number): number => {
    let offset = lineStart;
    while (offset < lineStart + indent && text[offset] === ' ') offset++;
    return offset;
  };
  let offset = pastIndent(valueStart);
  for (let count = 0; count < index && offset < valueEnd; count++) {
    if (text[offset] === '\n') offset = pastIndent(offset + 1);
    else offset += style === SCALAR_STYLE.SINGLE_QUOTED && text[offset] === "'" ? 2 : 1;
  }
  return offset;
}
