import { expect } from 'vitest';
import { pixelAt } from '../reference/judge.ts';

export const [BLACK, WHITE, RED, GREEN, BLUE] = [
  [0, 0, 0, 255],
  [255, 255, 255, 255],
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
];

/** The first and the last row of a column that show a colour. */
export function rowsOf(color, frame, x) {
  const shown = Array.from({ length: frame.height }, (_, y) => `${pixelAt(frame, x, y)}` === `${color}`);
  return [shown.indexOf(true), shown.lastIndexOf(true)];
}

export function expectNear(pixel, color) {
  const errors = color.map((value, channel) => Math.abs(pixel[channel] - value));
  expect(Math.max(...errors), `${pixel} against ${color}`).toBeLessThanOrEqual(2);
}

export const redsIn = ({ data }) => [...data.filter((_, at) => at % 4 === 0)];
