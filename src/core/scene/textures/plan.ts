// What a texture is made of, and the making.

import { type Bitmap, type Color, onePixel } from '../../image/bitmap.ts';
import { drawPattern, type PatternSpec } from '../../patterns/patterns.ts';
import type { Picture, Texture } from '../scene.ts';
import type { Path } from '../source.ts';
import type { ImageUse } from './images.ts';
import { retouch } from './retouch.ts';

type Paint = { readonly color: Color } | { readonly pattern: PatternSpec } | { readonly image: ImageUse };
type Pictures = Pick<Texture, 'picture' | 'oddPicture'>;

/** A texture with its names followed, but nothing drawn or decoded yet. */
export interface Look {
  readonly name: string;
  readonly paint: Paint | Animation;
  /** Where it was written. */
  readonly path: Path;
  /** Absent where nothing says: an animation then does as its frames do. */
  readonly glows?: boolean;
}

export interface Still extends Look {
  readonly paint: Paint;
}

interface Animation {
  readonly frames: readonly Still[];
  readonly rate: number;
}

export function isStill(look: Look): look is Still {
  return !('frames' in look.paint);
}

export function stillsOf(look: Look): readonly Still[] {
  return 'frames' in look.paint ? look.paint.frames : [look as Still];
}

export function withGlow(look: Look, glows: boolean | null | undefined): Look {
  return typeof glows === 'boolean' ? { ...look, glows } : look;
}

/** Equal for looks that make the same texture. */
export function lookKey(look: Look): string {
  return JSON.stringify([look.name, look.glows, isStill(look) ? paintKey(look.paint) : look.path]);
}

/** Paint that several looks share is made once. */
export function makeTextures(looks: readonly Look[], bitmaps: ReadonlyMap<string, Bitmap>): Texture[] {
  const made = new Map<string, Pictures>();
  const picturesOf = ({ paint }: Still): Pictures => {
    const key = paintKey(paint);
    const pictures = made.get(key) ?? makePictures(paint, bitmaps);
    made.set(key, pictures);
    return pictures;
  };
  return looks.map((look) => {
    const { name, paint } = look;
    const stills = stillsOf(look);
    const frames = stills.map((still) => picturesOf(still).picture);
    return {
      name,
      ...('frames' in paint
        ? { picture: frames[0], animation: { frames, rate: paint.rate } }
        : picturesOf(stills[0])),
      ...((look.glows ?? stills[0].glows) && { glows: true }),
    };
  });
}

export function paintKey(paint: Paint): string {
  if ('color' in paint) return paint.color.join();
  if ('image' in paint)
    return JSON.stringify([paint.image.file, paint.image.rect?.area, paint.image.retouching]);
  const { pattern, seed, colors } = paint.pattern;
  return JSON.stringify([pattern, seed, colors]);
}

function makePictures(paint: Paint, bitmaps: ReadonlyMap<string, Bitmap>): Pictures {
  if ('color' in paint) return { picture: whole(onePixel(paint.color)) };
  if ('pattern' in paint) {
    const { bitmap, oddBitmap } = drawPattern(paint.pattern);
    return { picture: whole(bitmap), ...(oddBitmap && { oddPicture: whole(oddBitmap) }) };
  }
  const bitmap = bitmaps.get(paint.image.file) as Bitmap;
  const { rect, retouching } = paint.image;
  const [x, y, width, height] = rect?.area ?? [0, 0, bitmap.width, bitmap.height];
  const picture = { bitmap, x, y, width, height };
  return { picture: retouching ? whole(retouch(picture, retouching)) : picture };
}

function whole(bitmap: Bitmap): Picture {
  return { bitmap, x: 0, y: 0, width: bitmap.width, height: bitmap.height };
}
