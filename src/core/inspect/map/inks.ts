import type { Color } from '../../image/bitmap.ts';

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
  fan: [255, 214, 92],
  eye: [255, 255, 255],
  trouble: [255, 84, 84],
  ray: [255, 255, 255],
  xLine: [255, 116, 196],
  yLine: [96, 232, 220],
} as const satisfies Record<string, Color>;
