import cssColors from 'color-name';
import type { Color } from '../../base/bitmap.ts';

export function colorNames(): string[] {
  return Object.keys(cssColors);
}

/** Reads `#rgb`, `#rrggbb` or a CSS name, in either case. */
export function parseColor(text: string): Color | undefined {
  const name = text.toLowerCase();
  if (Object.hasOwn(cssColors, name)) return cssColors[name as keyof typeof cssColors];
  if (!/^#([\da-f]{3}){1,2}$/.test(name)) return undefined;
  const digits = name.length === 4 ? name.slice(1).replace(/./g, '$&$&') : name.slice(1);
  const value = Number.parseInt(digits, 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}
