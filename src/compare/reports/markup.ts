import { printable } from '../../base/words.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Escapes one line of text for HTML or XML, between tags or within double quotes. */
export function escaped(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

/** The Content-Security-Policy source that allows exactly this inline script or style. */
export function hashSource(text: string): string {
  // Loaded here, since it is slow to load and few runs write a page.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
