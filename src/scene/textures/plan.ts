// A plan says what a texture is made of. This file turns plans into textures.

import { type Bitmap, type Color, onePixel } from '../../base/bitmap.ts';
import { cached, dropFromCache, serialOf } from '../../base/cache.ts';
import { LIMITS, MIB } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import type { Animation, Picture, Placing, Texture, TextureChoice } from '../../render/model/scene.ts';
import { drawPattern, type PatternSpec, patternBytes } from '../patterns/patterns.ts';
import { SKIES } from '../patterns/skies.ts';
import { type Problems, pathName } from '../problems.ts';
import type { Path } from '../source.ts';
import { blend, blendedSize } from './blend.ts';
import type { ImageUse } from './images.ts';
import { retouch, retouchedSize } from './retouch.ts';

type Paint =
  { readonly color: Color } | { readonly pattern: PatternSpec } | { readonly image: ImageUse } | Layers;
type Pictures = Pick<Texture, 'picture' | 'oddPicture'>;

/** A texture with its names followed, but nothing drawn or decoded yet. */
export interface TexturePlan {
  readonly name: string;
  readonly paint: Paint | Animation<FramePlan>;
  /** Where it was written. */
  readonly path: Path;
  /** Absent where `glow` is not given. An animation then glows if its frames do. */
  readonly glows?: Texture['glows'];
  /** Only the keys that were given. */
  readonly placing?: Partial<Placing>;
  /** Present where the scene's seed decides how it looks: every plan that it could be, so that all can be checked and loaded. */
  readonly choices?: readonly TexturePlan[];
  /** The `oneOf` that it was picked from, as written. `style` is what was given to the list as a whole. */
  readonly list?: {
    readonly plans: readonly TexturePlan[];
    /** Of the plan that was picked. */
    readonly index: number;
    readonly path: Path;
    readonly style?: TextureStyle;
  };
}

export type TextureStyle = Pick<TexturePlan, 'glows' | 'placing'>;

/** One frame of an animation, or a texture that does not move. */
export interface FramePlan extends TexturePlan {
  readonly paint: Paint;
}

/** The lowest first. None has layers of its own. */
interface Layers {
  readonly layers: readonly FramePlan[];
}

export function isOneFrame(plan: TexturePlan): plan is FramePlan {
  return !('frames' in plan.paint);
}

export function choicesOf(plan: TexturePlan): readonly TexturePlan[] {
  return plan.choices ?? [plan];
}

export function framesOf(plan: TexturePlan): readonly FramePlan[] {
  return 'frames' in plan.paint ? plan.paint.frames : [plan as FramePlan];
}

export function layersOf(plan: FramePlan): readonly FramePlan[] {
  return 'layers' in plan.paint ? plan.paint.layers : [plan];
}

/** How brightly it glows, or 0. Without its own `glow`, it glows as its frames or layers do. */
export function glowOf(plan: TexturePlan): number {
  const [part] = isOneFrame(plan) ? layersOf(plan) : framesOf(plan);
  return Number(plan.glows ?? (part !== undefined && part !== plan && glowOf(part)));
}

export function withGlow(plan: TexturePlan, glows: Texture['glows'] | null): TexturePlan {
  return glows === undefined || glows === null ? plan : restyled(plan, { glows });
}

/** Each key of `style` replaces the plan's own, whichever choice the seed picks. */
export function restyled(plan: TexturePlan, style: TextureStyle = {}): TexturePlan {
  const over = (own: TextureStyle = {}): TextureStyle => ({
    glows: style.glows ?? own.glows,
    placing: style.placing ? { ...own.placing, ...style.placing } : own.placing,
  });
  const { list } = plan;
  return { ...plan, ...over(plan), ...(list && { list: { ...list, style: over(list.style) } }) };
}

/** Whether another seed may give it another look. */
export function followsSeed(plan: TexturePlan): boolean {
  const frames = framesOf(plan);
  return [plan, ...frames, ...frames.flatMap(layersOf)].some(({ choices }) => choices);
}

/** What the seed chose for it: from its own list, and then from any list within that choice, its frames or its layers. */
export function choicesMadeFor(plan: TexturePlan): TextureChoice[] {
  if (plan.list) {
    const { plans, index, path } = plan.list;
    return [{ list: pathName(path), index, texture: plans[index].name }, ...choicesMadeFor(plans[index])];
  }
  const parts = isOneFrame(plan) ? layersOf(plan) : framesOf(plan);
  return parts.filter((part) => part !== plan).flatMap(choicesMadeFor);
}

/** Returns undefined where the placing would have no effect. */
export function placingOf({ paint, placing }: TexturePlan): Placing | undefined {
  if (!placing || 'color' in paint) return undefined;
  const { size = [1, 1], offset = [0, 0], fit = false } = placing;
  const isDefault = !fit && size.every((tiles) => tiles === 1) && offset.every(Number.isInteger);
  return isDefault ? undefined : { size, offset, fit };
}

/** Equal for plans that make the same texture, whatever the seed. */
export function textureKey(plan: TexturePlan): string {
  return JSON.stringify([
    plan.name,
    plan.glows,
    plan.choices !== undefined,
    plan.list?.style?.placing,
    placingOf(plan),
    isOneFrame(plan) ? paintKey(plan.paint) : plan.path,
  ]);
}

/** Paint that several plans share is made once. */
export function makeTextures(plans: readonly TexturePlan[], bitmaps: ReadonlyMap<string, Bitmap>): Texture[] {
  const made = new Map<string, Pictures>();
  const picturesOf = ({ paint }: FramePlan): Pictures => {
    const key = paintKey(paint);
    const pictures = made.get(key) ?? makePictures(paint, bitmaps);
    made.set(key, pictures);
    return pictures;
  };
  const variants = new Map<string, Map<string, number>>();
  return plans.map((plan) => {
    const { name, paint } = plan;
    const looks = variants.get(name) ?? new Map<string, number>();
    const variant = looks.get(lookKey(paint)) ?? looks.size;
    variants.set(name, looks.set(lookKey(paint), variant));
    const frames = framesOf(plan);
    const pictures = frames.map((frame) => picturesOf(frame).picture);
    const placing = placingOf(plan);
    const glow = glowOf(plan);
    return {
      name,
      ...(variant > 0 && { variant }),
      ...('frames' in paint
        ? { picture: pictures[0], animation: { ...paint, frames: pictures } }
        : picturesOf(frames[0])),
      ...(glow > 0 && { glows: glow === 1 || glow }),
      ...(placing && { placing }),
      ...(frames.flatMap(layersOf).some(isBuiltInSky) && { showsSun: true }),
    };
  });
}

function isBuiltInSky({ paint }: FramePlan): boolean {
  return 'pattern' in paint && paint.pattern.pattern in SKIES;
}

/** It leaves out a pattern's seed, which only gives another sample of the same thing. */
function lookKey(paint: TexturePlan['paint']): string {
  return 'image' in paint ? paintKey(paint) : 'pattern' in paint ? String(paint.pattern.colors) : '';
}

function paintKey(paint: Paint): string {
  if ('color' in paint) return paint.color.join();
  if ('layers' in paint) return paint.layers.map((layer) => paintKey(layer.paint)).join(' under ');
  if ('image' in paint)
    return JSON.stringify([paint.image.file, paint.image.rect?.area, paint.image.retouching]);
  const { pattern, seed, colors } = paint.pattern;
  return JSON.stringify([pattern, seed, colors]);
}

/** Starts the key of each pattern in the cache. */
function seedKey(seed: number | undefined): string {
  return `pattern ${seed} `;
}

/** Lets the patterns of a seed go with the scenes that have them, where no later scene will have that seed. */
export function forgetPatterns(seed: number): void {
  dropFromCache(seedKey(seed));
}

function makePictures(paint: Paint, bitmaps: ReadonlyMap<string, Bitmap>): Pictures {
  if ('color' in paint) return { picture: wholePicture(onePixel(paint.color)) };
  if ('pattern' in paint) {
    const { bitmap, oddBitmap } = cached(
      seedKey(paint.pattern.seed) + paintKey(paint),
      patternBytes(paint.pattern.pattern),
      () => drawPattern(paint.pattern),
    );
    return { picture: wholePicture(bitmap), ...(oddBitmap && { oddPicture: wholePicture(oddBitmap) }) };
  }
  if ('layers' in paint) {
    const layers = layerPictures(paint, bitmaps);
    const { width, height } = blendedSize(layers);
    const key = `blended ${JSON.stringify(layers.map(({ bitmap, ...area }) => [serialOf(bitmap), area]))}`;
    return { picture: wholePicture(cached(key, width * height * 4, () => blend(layers))) };
  }
  const bitmap = bitmaps.get(paint.image.file) as Bitmap;
  const { rect, retouching } = paint.image;
  const [x, y, width, height] = rect?.area ?? [0, 0, bitmap.width, bitmap.height];
  const picture = { bitmap, x, y, width, height };
  if (!retouching) return { picture };
  const key = `retouched ${JSON.stringify([serialOf(bitmap), x, y, width, height, retouching])}`;
  const size = retouchedSize(picture, retouching);
  return {
    picture: wholePicture(cached(key, size.width * size.height * 4, () => retouch(picture, retouching))),
  };
}

function layerPictures({ layers }: Layers, bitmaps: ReadonlyMap<string, Bitmap>): Picture[] {
  return layers.map(({ paint }) => makePictures(paint, bitmaps).picture);
}

export function wholePicture(bitmap: Bitmap): Picture {
  return { bitmap, x: 0, y: 0, width: bitmap.width, height: bitmap.height };
}

/** Reports the first pattern past the limits, before any is drawn. */
export function limitPatterns(frames: readonly FramePlan[], report: Problems): void {
  const seen = new Set<string>();
  let bytes = 0;
  for (const { paint, path } of frames) {
    if (!('pattern' in paint) || seen.has(paintKey(paint))) continue;
    seen.add(paintKey(paint));
    bytes += patternBytes(paint.pattern.pattern);
    if (seen.size <= LIMITS.patterns && bytes <= LIMITS.patternBytes) continue;
    const cause =
      seen.size > LIMITS.patterns
        ? `the scene uses more than ${LIMITS.patterns} different patterns`
        : `the scene's patterns come to more than ${LIMITS.patternBytes / MIB} MiB, and each sky takes ${patternBytes('day') / MIB} MiB`;
    report.add({ path, code: 'over-limit', cause, remedy: 'Use fewer different seeds and colours.' });
    return;
  }
}

/** Reports the first texture that takes the layers past the limit, before any is blended. Each is stretched, so each counts in full. */
export function limitLayers(
  frames: readonly FramePlan[],
  bitmaps: ReadonlyMap<string, Bitmap>,
  report: Problems,
): void {
  const seen = new Set<string>();
  let bytes = 0;
  for (const { paint, path } of frames) {
    if (!('layers' in paint) || seen.has(paintKey(paint))) continue;
    seen.add(paintKey(paint));
    const { width, height } = blendedSize(layerPictures(paint, bitmaps));
    bytes += 4 * width * height * paint.layers.length;
    if (bytes <= LIMITS.textureBytes) continue;
    const cause = `the scene's layers come to more than ${LIMITS.textureBytes / MIB} MiB, at 4 bytes a pixel`;
    report.add({ path, code: 'over-limit', cause, remedy: 'Use fewer or smaller layers.' });
    return;
  }
}

/** Reports the textures that glow too brightly for a scene with no exposure, whichever choice the seed picks. */
export function limitGlows(plans: readonly TexturePlan[], report: Problems): void {
  for (const plan of plans) {
    const looks = choicesOf(plan).map((choice) => restyled(choice, plan.list?.style));
    const glow = [plan, ...looks].map(glowOf).find((each) => each > 1);
    if (glow === undefined) continue;
    report.add({
      path: plan.path,
      kind: 'glow',
      code: 'bad-texture',
      cause: `the texture ${quote(plan.name)} has a glow of ${glow}, and the scene has no exposure`,
      remedy: 'Add exposure: 1 to the scene, which makes room for light above 1, or write glow: true.',
    });
  }
}
