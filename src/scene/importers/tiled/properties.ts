// Custom properties. Those named after our keys are used; the rest are the game's own.

import { hasKeys } from '../../entries.ts';
import { Part } from './part.ts';

/** By name. The members of a class have dotted names, as if typed so: `light.radius`. */
export type Properties = ReadonlyMap<string, Part>;

export function readProperties(owner: Part, inherited: Properties = new Map()): Properties {
  if (!owner.at('properties').exists) return inherited;
  const properties = new Map(inherited);
  const add = (name: string, part: Part, type: string): void => {
    // The key `file` takes the path itself.
    const value = typedValue(part, type === 'file' && name.endsWith('.file') ? 'string' : type);
    if (value === '') return;
    const typed = new Part(part.document, value, part.path);
    properties.set(name, hasKeys(value) ? new Part(part.document, true, part.path) : typed);
    for (const key of typed.keys) add(`${name}.${key}`, typed.at(key), 'string');
  };
  const addAll = (parent: Part, prefix: string): void => {
    for (const property of parent.at('properties').list()) {
      const name = prefix + property.at('name').text();
      add(name, property.at('value'), property.at('type').text('string'));
      addAll(property, `${name}.`);
    }
  };
  addAll(owner, '');
  return properties;
}

/** A property is text until its author picks a type, so text that spells a number or a truth is one. */
function typedValue(part: Part, type: string): unknown {
  const { value } = part;
  if (type === 'class') return hasKeys(value) ? value : true;
  if (Array.isArray(value)) {
    return value.map((item) =>
      hasKeys(item) ? typedValue(new Part(part.document, item.value, part.path), 'string') : item,
    );
  }
  if (typeof value !== 'string' || value === '') return value;
  if (type === 'file') return { file: part.file() };
  if (value === 'true' || value === 'false') return value === 'true';
  return value.trim() !== '' && Number.isFinite(Number(value)) ? Number(value) : value;
}

export function mergeProperties(...all: Properties[]): Properties {
  return new Map(all.flatMap((properties) => [...properties]));
}

/** Whether a key, or any of its members, is set, and the key is not switched off. */
export function isSet(properties: Properties, key: string): boolean {
  if (properties.has(key)) return properties.get(key)?.value !== false;
  return [...properties.keys()].some((name) => name.startsWith(`${key}.`));
}
