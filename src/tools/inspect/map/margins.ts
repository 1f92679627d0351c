// What surrounds the cells: the numbered axes, the legend and the caption.

import type { Color, Rectangle } from '../../../base/bitmap.ts';
import { GLYPH_ADVANCE, GLYPH_HEIGHT } from './font.ts';
import { dot, eyeMark, INKS, stroke, sun, tag } from './marks.ts';
import { type Plot, toSheet } from './plot.ts';
import { type Point, type Sheet, textWidth } from './sheet.ts';
import { hatch } from './terrain.ts';

const TEXT_SIZE = 2;
const TEXT_HEIGHT = GLYPH_HEIGHT * TEXT_SIZE;
export const LINE_HEIGHT = 26;
const TICK = 6;
const SYMBOL_ROOM = 30;

const dash = (sheet: Sheet, [x, y]: Point, weight: number, ink: Color): void =>
  stroke(sheet, [[x - 8, y] as const, [x + 8, y] as const], weight, ink);

const SYMBOLS = {
  camera: (sheet, [x, y]) => eyeMark(sheet, [x - 5, y], 0, 5, INKS.eye),
  rays: (sheet, at) => dash(sheet, at, 1.5, INKS.view),
  panel: (sheet, at) => dash(sheet, at, 5, INKS.door),
  sprite: (sheet, at) => sheet.ring(at, 7, 2, INKS.sprite),
  light: (sheet, at) => sun(sheet, at, 4, INKS.light),
  path: (sheet, at) => dash(sheet, at, 2, INKS.path),
  height: (sheet, [x, y]) => tag(sheet, '0.5', [x - 10, y - 5], 1, INKS.text),
  'low ceiling': (sheet, [x, y]) => hatch(sheet, x - 9, y - 9, 18),
  'x line': (sheet, at) => dot(sheet, at, 4, INKS.xLine),
  'y line': (sheet, at) => dot(sheet, at, 4, INKS.yLine),
  hit: (sheet, at) => sheet.ring(at, 7, 2, INKS.ray),
  highlight: (sheet, [x, y], ink) => sheet.fill(x - 7, y - 7, 14, 14, ink),
} satisfies Record<string, (sheet: Sheet, at: Point, ink: Color) => void>;

export type LegendEntry = keyof typeof SYMBOLS;

/** A word of a caption, or an entry of the legend. */
export interface Item {
  readonly text: string;
  readonly ink: Color;
  readonly symbol?: LegendEntry;
}

export function words(text: string, ink: Color): Item[] {
  return text.split(' ').map((word) => ({ text: word, ink }));
}

export function legend(entries: readonly LegendEntry[]): Item[] {
  return entries.map((symbol) => ({ text: symbol, ink: INKS.faintText, symbol }));
}

function widthOf({ text, symbol }: Item): number {
  return (text.length + 1) * GLYPH_ADVANCE * TEXT_SIZE + (symbol ? SYMBOL_ROOM + 8 : 0);
}

export function wrap(items: readonly Item[], width: number): Item[][] {
  const lines: Item[][] = [];
  let room = 0;
  for (const item of items) {
    if (widthOf(item) > room) {
      lines.push([]);
      room = width;
    }
    lines[lines.length - 1].push(item);
    room -= widthOf(item);
  }
  return lines;
}

export function drawLines(sheet: Sheet, lines: readonly Item[][], left: number, top: number): void {
  for (const [index, line] of lines.entries()) {
    const y = top + index * LINE_HEIGHT;
    let x = left;
    for (const item of line) {
      if (item.symbol) SYMBOLS[item.symbol](sheet, [x + 11, y + TEXT_HEIGHT / 2 + 1], item.ink);
      sheet.text(item.text, item.symbol ? x + SYMBOL_ROOM : x, y, TEXT_SIZE, item.ink);
      x += widthOf(item);
    }
  }
}

/** The width of the longest number on either axis. */
export function numberWidth({ x: left, y: top, width, height }: Rectangle): number {
  return Math.max(...[left, top, left + width, top + height].map((n) => textWidth(String(n), TEXT_SIZE)));
}

/** Every 1st, 2nd, 5th, 10th … grid line, so that the numbers stand apart. */
function numberingStep({ cells, cellSize }: Plot): number {
  for (let power = 1; ; power *= 10) {
    const step = [power, 2 * power, 5 * power].find(
      (each) => each * cellSize >= numberWidth(cells) * 1.3 + 10,
    );
    if (step) return step;
  }
}

/** Numbers are placed at grid lines, not cell centres, so that coordinates can be read off directly. */
export function drawAxes(plot: Plot): void {
  const { sheet, cells, area } = plot;
  const step = numberingStep(plot);
  const write = (text: string, x: number, y: number, ink: Color = INKS.faintText): void =>
    sheet.text(text, x, y, TEXT_SIZE, ink);
  const numbersTop = area.y - TICK - 5 - TEXT_HEIGHT;
  for (let i = Math.ceil(cells.x / step) * step; i <= cells.x + cells.width; i += step) {
    const [x] = toSheet(plot, i, 0);
    sheet.fill(x, area.y - TICK - 1, 1, TICK, INKS.faintText);
    write(String(i), x - textWidth(String(i), TEXT_SIZE) / 2, numbersTop);
  }
  for (let j = Math.ceil(cells.y / step) * step; j <= cells.y + cells.height; j += step) {
    const [, y] = toSheet(plot, 0, j);
    sheet.fill(area.x - TICK - 1, y, TICK, 1, INKS.faintText);
    write(String(j), area.x - TICK - 5 - textWidth(String(j), TEXT_SIZE), y - TEXT_HEIGHT / 2);
  }
  write('x', area.x + area.width / 2 - 5, numbersTop - 22, INKS.text);
  write('y', area.x - numberWidth(cells) - 32, area.y + area.height / 2 - 9, INKS.text);
}
