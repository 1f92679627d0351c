// TMX, TSX and TX files, turned into the shape of Tiled's JSON.

import type { XmlElement } from '@rgrove/parse-xml';
import type { Entries } from '../../base/entries.ts';
import type { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Spot } from '../../scene/source.ts';
import { placesAt } from '../../scene/text/locate.ts';
import { syntaxError } from '../../scene/text/syntax.ts';
import { TiledNode } from './tiled-node.ts';

const LAYER_TYPES = new Map([
  ['layer', 'tilelayer'],
  ['objectgroup', 'objectgroup'],
  ['imagelayer', 'imagelayer'],
  ['group', 'group'],
]);
const SINGLES = 'data image tileoffset ellipse capsule point polygon polyline text'.split(' ');
const LISTED = ['tileset', 'tile', 'object', 'objecttype'];

export async function readXml(file: string, text: string): Promise<TiledNode> {
  const root = await parse(text);
  const starts = new Map<unknown, number>();
  const convert = (element: XmlElement, depth: number): Entries => {
    if (depth > LIMITS.nesting) throw nestingError(text, element.start);
    const entries = reshape(element, (child) => convert(child, depth + 1));
    starts.set(entries, element.start);
    return entries;
  };
  const data = Object.assign(convert(root, 0), { type: root.name });

  const offsetOf = ({ path }: Spot): number => {
    let [value, start]: [unknown, number] = [data, root.start];
    for (const step of path) {
      value = (value as Entries | undefined)?.[step];
      if (typeof value === 'string') return attributeStart(text, start, String(step));
      start = starts.get(value) ?? start;
    }
    return start;
  };
  return new TiledNode({ file, locate: (spots) => placesAt(text, spots.map(offsetOf)) }, data);
}

/** The library reads no DTD, and expands no entity but XML's own five. */
async function parse(text: string): Promise<XmlElement> {
  let tags = 0;
  for (let at = text.indexOf('<'); at >= 0; at = text.indexOf('<', at + 1)) {
    if (++tags <= LIMITS.xmlTags) continue;
    const cause = `the file has more than ${LIMITS.xmlTags} tags`;
    throw syntaxError(
      'unsupported-level',
      text,
      at,
      cause,
      "Set the map's Tile Layer Format to CSV or Base64.",
    );
  }
  // A CommonJS library in a chunk of its own has only a default export.
  const { parseXml, XmlError } = (await import('@rgrove/parse-xml')).default;
  try {
    return parseXml(text, { includeOffsets: true }).root as XmlElement;
  } catch (error) {
    if (error instanceof RangeError) throw nestingError(text, 0);
    if (!(error instanceof XmlError)) throw error;
    const reason = error.message.split(/ \(line \d+, column|\n/)[0].slice(0, 100);
    // The library counts code points.
    let offset = 0;
    for (let left = error.pos; left > 0; left--) offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
    const cause = `this is not valid XML: ${reason}`;
    throw syntaxError('syntax-error', text, offset, cause, 'Fix it, or save it again from Tiled.');
  }
}

function reshape(element: XmlElement, convert: (child: XmlElement) => Entries): Entries {
  const entries: Entries = { ...element.attributes };
  const append = (key: string, item: Entries): void => {
    const list = entries[key];
    if (Array.isArray(list)) list.push(item);
    else entries[key] = [item];
  };
  const children = elementsIn(element);
  if (element.name === 'data' || element.name === 'chunk') {
    const tiles = children.filter(({ name }) => name === 'tile');
    entries.data =
      tiles.length > 0 ? tiles.map(({ attributes }) => attributes.gid ?? '0').join() : element.text;
    for (const child of children) if (child.name === 'chunk') append('chunks', convert(child));
    return entries;
  }
  if (element.name === 'property' && children.length === 0) entries.value ??= element.text;
  for (const child of children) {
    const { name } = child;
    const type = LAYER_TYPES.get(name);
    if (type) append('layers', Object.assign(convert(child), { type }));
    else if (name === 'properties' || name === 'animation') entries[name] = elementsIn(child).map(convert);
    else if (SINGLES.includes(name) || element.name === 'template') entries[name] = convert(child);
    else if (name === 'item') append('value', convert(child));
    else if (name === 'property') append('properties', convert(child));
    else if (LISTED.includes(name)) append(`${name}s`, convert(child));
  }
  return entries;
}

function elementsIn({ children }: XmlElement): XmlElement[] {
  return children.filter((child): child is XmlElement => child.type === 'element');
}

function attributeStart(text: string, tagStart: number, name: string): number {
  const attribute = /\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')/y;
  attribute.lastIndex = tagStart + text.slice(tagStart).search(/[\s>]/);
  for (let match = attribute.exec(text); match; match = attribute.exec(text)) {
    if (match[1] === name) return attribute.lastIndex - match[2].length + 1;
  }
  return tagStart;
}

function nestingError(text: string, offset: number): GridcastError {
  const cause = `elements are nested more than ${LIMITS.nesting} deep`;
  return syntaxError('over-limit', text, offset, cause, 'Use fewer groups within groups.');
}
