// Writes values on one line, for the user to paste into a scene file.

import { given, hasKeys } from './entries.ts';

export interface InlineSyntax {
  readonly isJson: boolean;
  entry(key: string, value: unknown): string;
  inline(value: unknown): string;
}

/** JSON or YAML, to match the scene file. No text comes from the user, so YAML needs no quotes. */
export function syntaxOf(file: string): InlineSyntax {
  const isJson = /\.jsonc?$/i.test(file);
  const word = (value: unknown): string => (isJson ? JSON.stringify(value) : String(value));
  const entry = (key: string, value: unknown): string => `${word(key)}: ${inline(value)}`;
  function inline(value: unknown): string {
    if (!hasKeys(value)) return word(value);
    const entries = Object.entries(given(value)).map(([key, part]) => entry(key, part));
    return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
  }
  return { isJson, entry, inline };
}
