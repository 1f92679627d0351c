import { printable } from '../../../core/words.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** One line of text, for HTML or XML, between tags or within double quotes. */
export function escaped(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

/** What lets this one inline script or style through a Content-Security-Policy. */
export function hashSource(text: string): string {
  // Loaded here, since it is slow to load and few runs write a page.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
