// A bitmap to draw antialiased lines, discs and text on, with the same result on every machine.

import type { Bitmap, Color, Rectangle } from '../../../base/bitmap.ts';
import { clamp } from '../../../base/math/clamp.ts';
import { length } from '../../../base/math/trig.ts';
import { GLYPH_ADVANCE, glyphOf } from './font.ts';

export type Point = readonly [x: number, y: number];

export function textWidth(text: string, size: number): number {
  return (text.length * GLYPH_ADVANCE - 1) * size;
}

export class Sheet implements Bitmap {
  readonly data: Uint8Array;
  private readonly pixels: Uint32Array;
  /** Nothing is drawn outside it. */
  clip: Rectangle;

  constructor(
    readonly width: number,
    readonly height: number,
    paper: Color,
  ) {
    const [pixel] = new Uint32Array(Uint8Array.of(...paper, 255).buffer);
    this.pixels = new Uint32Array(width * height).fill(pixel);
    this.data = new Uint8Array(this.pixels.buffer);
    this.clip = { x: 0, y: 0, width, height };
  }

  /** Blends `color` into each pixel of an area, with the opacity that `cover` returns for the pixel's centre. */
  shade(area: Rectangle, color: Color, cover: (x: number, y: number) => number): void {
    const { data } = this;
    const { left, top, right, bottom } = this.clipped(area);
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const share = Math.min(cover(x + 0.5, y + 0.5), 1);
        if (!(share > 0)) continue;
        for (let channel = 0, at = (y * this.width + x) * 4; channel < 3; channel++, at++) {
          data[at] += Math.round((color[channel] - data[at]) * share);
        }
      }
    }
  }

  fill(left: number, top: number, width: number, height: number, color: Color, opacity = 1): void {
    this.shade({ x: left, y: top, width, height }, color, () => opacity);
  }

  /** Shades the square around a point, by each pixel's distance from it. */
  around([x, y]: Point, radius: number, color: Color, cover: (distance: number) => number): void {
    const area = { x: x - radius - 1, y: y - radius - 1, width: 2 * radius + 2, height: 2 * radius + 2 };
    this.shade(area, color, (px, py) => cover(length(px - x, py - y)));
  }

  disc(centre: Point, radius: number, color: Color, opacity = 1): void {
    this.around(centre, radius, color, (distance) => opacity * Math.min(radius + 0.5 - distance, 1));
  }

  ring(centre: Point, radius: number, weight: number, color: Color): void {
    this.around(centre, radius + weight, color, (distance) => (weight + 1) / 2 - Math.abs(distance - radius));
  }

  /** A line with round ends. Only the rows on the sheet are visited, so its ends may be far outside. */
  line([x0, y0]: Point, [x1, y1]: Point, weight: number, color: Color, opacity = 1): void {
    const [dx, dy] = [x1 - x0, y1 - y0];
    const squared = dx * dx + dy * dy || 1;
    const halfWidth = (weight + 1) / 2;
    const cover = (x: number, y: number): number => {
      const along = clamp(((x - x0) * dx + (y - y0) * dy) / squared, 0, 1);
      return opacity * Math.min(halfWidth - length(x - x0 - along * dx, y - y0 - along * dy), 1);
    };
    const xAt = (y: number, level: number): number =>
      x0 + dx * (dy === 0 ? level : clamp((y - y0) / dy, 0, 1));
    const bottom = Math.min(Math.max(y0, y1) + halfWidth, this.height);
    for (let top = Math.max(Math.floor(Math.min(y0, y1) - halfWidth), 0); top < bottom; top++) {
      const [from, to] = [xAt(top - halfWidth, 0), xAt(top + 1 + halfWidth, 1)];
      const left = Math.min(from, to) - halfWidth;
      this.shade({ x: left, y: top, width: Math.abs(to - from) + 2 * halfWidth, height: 1 }, color, cover);
    }
  }

  /** Alpha-blends a bitmap onto the sheet. */
  paste(bitmap: Bitmap, left: number, top: number): void {
    const { data } = this;
    const shown = this.clipped({ x: left, y: top, width: bitmap.width, height: bitmap.height });
    for (let y = shown.top; y < shown.bottom; y++) {
      for (let x = shown.left; x < shown.right; x++) {
        const from = ((y - top) * bitmap.width + x - left) * 4;
        const share = bitmap.data[from + 3] / 255;
        for (let channel = 0, at = (y * this.width + x) * 4; channel < 3; channel++, at++) {
          data[at] += Math.round((bitmap.data[from + channel] - data[at]) * share);
        }
      }
    }
  }

  /** What `paste` does with another sheet, which is opaque, so that its pixels are simply copied. */
  copy({ width, height, pixels }: Sheet, left: number, top: number): void {
    const shown = this.clipped({ x: left, y: top, width, height });
    for (let y = shown.top; y < shown.bottom; y++) {
      for (let x = shown.left; x < shown.right; x++)
        this.pixels[y * this.width + x] = pixels[(y - top) * width + x - left];
    }
  }

  /** The pixels that an area touches within the clip. Its right and bottom are exclusive. */
  private clipped({ x, y, width, height }: Rectangle): Record<'left' | 'top' | 'right' | 'bottom', number> {
    const { clip } = this;
    return {
      left: Math.max(Math.floor(x), clip.x),
      top: Math.max(Math.floor(y), clip.y),
      right: Math.min(x + width, clip.x + clip.width),
      bottom: Math.min(y + height, clip.y + clip.height),
    };
  }

  /** `size` is the font's scale factor. */
  text(text: string, left: number, top: number, size: number, color: Color): void {
    for (const [index, letter] of [...text].entries()) {
      const glyph = glyphOf(letter);
      const [x, y] = [Math.round(left) + index * GLYPH_ADVANCE * size, Math.round(top)];
      const area = { x, y, width: glyph[0].length * size, height: glyph.length * size };
      this.shade(area, color, (px, py) =>
        Number(glyph[Math.floor((py - y) / size)][Math.floor((px - x) / size)] === '#'),
      );
    }
  }
}
