// The custom properties of a layer, tile or object that are named like a scene's keys.

import type { SourceNode } from './source-node.ts';

/** By name. The members of a class have dotted names, as if typed so: `light.radius`. */
export type Properties = ReadonlyMap<string, SourceNode>;

export const NO_PROPERTIES: Properties = new Map();

export function mergeProperties(...all: Properties[]): Properties {
  return new Map(all.flatMap((properties) => [...properties]));
}

/** Whether a key, or any of its members, is set, and the key is not switched off. */
export function isSet(properties: Properties, key: string): boolean {
  if (properties.has(key)) return properties.get(key)?.value !== false;
  return [...properties.keys()].some((name) => name.startsWith(`${key}.`));
}
