// The colours and symbols that a map and its legend share.

import type { Color } from '../../../base/bitmap.ts';
import { cos, sin } from '../../../base/math/trig.ts';
import { GLYPH_HEIGHT } from './font.ts';
import { type Point, type Sheet, textWidth } from './sheet.ts';

export const INKS = {
  paper: [20, 22, 29],
  outline: [8, 9, 13],
  text: [226, 229, 236],
  faintText: [146, 154, 172],
  floor: [34, 39, 52],
  bareFloor: [70, 78, 98],
  wall: [236, 232, 222],
  door: [255, 146, 56],
  sprite: [122, 222, 128],
  light: [255, 240, 170],
  path: [84, 200, 255],
  view: [255, 214, 92],
  eye: [255, 255, 255],
  trouble: [255, 84, 84],
  highlight: [255, 64, 160],
  ray: [255, 255, 255],
  xLine: [255, 116, 196],
  yLine: [96, 232, 220],
} as const satisfies Record<string, Color>;

export function stepFrom([x, y]: Point, angle: number, distance: number): Point {
  return [x + cos(angle) * distance, y - sin(angle) * distance];
}

/** Text on a dark background, so that it is readable over any texture. */
export function tag(sheet: Sheet, text: string, corner: Point, size: number, color: Color): void {
  const [left, top] = corner.map(Math.round);
  sheet.fill(left, top, textWidth(text, size) + 4, GLYPH_HEIGHT * size + 4, INKS.outline, 0.75);
  sheet.text(text, left + 2, top + 2, size, color);
}

export function dot(sheet: Sheet, at: Point, radius: number, color: Color): void {
  sheet.disc(at, radius + Math.min(radius / 2, 1.5), INKS.outline);
  sheet.disc(at, radius, color);
}

export function stroke(sheet: Sheet, points: readonly Point[], weight: number, color: Color): void {
  const trace = (width: number, ink: Color): void => {
    for (let at = 1; at < points.length; at++) sheet.line(points[at - 1], points[at], width, ink);
  };
  trace(weight + Math.min(weight, 2), INKS.outline);
  trace(weight, color);
}

export function sun(sheet: Sheet, at: Point, radius: number, color: Color): void {
  if (radius >= 3) {
    for (let angle = 0; angle < 360; angle += 45) {
      stroke(sheet, [stepFrom(at, angle, radius * 1.7), stepFrom(at, angle, radius * 2.2)], 1.2, color);
    }
  }
  dot(sheet, at, radius, color);
}

/** The camera: a disc with an arrow in its direction. */
export function eyeMark(sheet: Sheet, at: Point, angle: number, radius: number, color: Color): void {
  const tip = stepFrom(at, angle, radius * 3);
  const barb = (side: number): Point => stepFrom(tip, angle + side * 145, radius);
  stroke(sheet, [at, tip, barb(1), tip, barb(-1)], Math.max(radius / 3, 1.5), color);
  dot(sheet, at, radius, color);
  sheet.disc(at, radius * 0.4, INKS.outline);
}
