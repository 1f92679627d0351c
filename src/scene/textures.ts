import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Bitmap, Color } from '../image/bitmap.ts';
import { drawPattern, PATTERN_NAMES, type PatternSpec, patternColorCount } from '../patterns/patterns.ts';
import { colorNames, parseColor } from './color.ts';
import { ImageSet, type ImageUse } from './images.ts';
import { SCENE_LIMITS } from './limits.ts';
import { nearest } from './nearest.ts';
import { pathName, quote, type Report } from './report.ts';
import type { Picture, Texture, TextureId } from './scene.ts';
import type { SceneInput, TextureInput } from './schema.ts';
import type { Sifted } from './sift.ts';
import type { Path } from './source.ts';

type Paint = { readonly color: Color } | { readonly pattern: PatternSpec } | { readonly image: ImageUse };

/** A texture with its names followed, but nothing drawn or decoded yet. */
export interface Look {
  readonly name: string;
  readonly paint: Paint;
  /** Where it was written. */
  readonly path: Path;
}

/** Lets the checks go on past a texture whose fault has been reported. */
const STAND_IN: Look = { name: '', paint: { color: [0, 0, 0] }, path: [] };
const NONE = 'none';

/** Works out what each texture of a scene means, and makes those that are used, once each. */
export class TextureTable {
  readonly images: ImageSet;
  private readonly definitions: Map<string, Sifted<TextureInput>>;
  private readonly namesAreKnown: boolean;
  private readonly named = new Map<string, Look>();
  private readonly ids = new Map<string, TextureId>();
  private readonly used: Look[] = [];
  private readonly folder: string;
  private readonly report: Report;

  constructor(definitions: Sifted<SceneInput['textures']>, folder: string, report: Report) {
    this.definitions = new Map(Object.entries(definitions ?? {}));
    this.namesAreKnown = definitions !== null;
    this.folder = folder;
    this.report = report;
    this.images = new ImageSet(report);
    for (const name of this.definitions.keys()) this.follow(name);
    if (this.definitions.has(NONE)) {
      const remedy = 'Give it another name: none leaves a surface out.';
      report.add({ path: ['textures', NONE], at: 'key', cause: 'a texture cannot be named "none"', remedy });
    }
  }

  optionalLook(input: Sifted<TextureInput> | undefined, path: Path): Look | undefined {
    return input === undefined || input === NONE ? undefined : this.look(input, path);
  }

  look(input: Sifted<TextureInput>, path: Path): Look {
    return (typeof input === 'string' && this.named.get(input)) || this.unnamedLook(input, path);
  }

  patternLook(pattern: PatternSpec, path: Path): Look {
    return { name: pattern.pattern, paint: { pattern }, path };
  }

  use(look: Look): TextureId {
    const key = `${look.name}\n${paintKey(look.paint)}`;
    const id = this.ids.get(key) ?? this.used.push(look) - 1;
    this.ids.set(key, id);
    return id;
  }

  /** Reports what is wrong with the images, and gives the textures by id if the whole scene is sound. */
  async load(): Promise<Texture[] | undefined> {
    const patterns = new Map<string, Look>();
    for (const look of this.used) if ('pattern' in look.paint) patterns.set(paintKey(look.paint), look);
    if (patterns.size > SCENE_LIMITS.patterns) {
      const { path } = [...patterns.values()][SCENE_LIMITS.patterns];
      const cause = `the scene uses more than ${SCENE_LIMITS.patterns} different patterns`;
      this.report.add({ path, cause, remedy: 'Let tiles share their seeds and colours.' });
    }
    const files = this.used.flatMap(({ paint }) => ('image' in paint ? [paint.image.file] : []));
    const bitmaps = await this.images.load(new Set(files));
    if (!this.report.isEmpty) return undefined;

    const made = new Map<string, Omit<Texture, 'name'>>();
    return this.used.map(({ name, paint }) => {
      const pictures = made.get(paintKey(paint)) ?? makePictures(paint, bitmaps);
      made.set(paintKey(paint), pictures);
      return { name, ...pictures };
    });
  }

  /** One name may stand for another. A name that stands for itself, `red: red`, means the colour or pattern. */
  private follow(start: string): void {
    const chain = new Set<string>();
    let name = start;
    let look = this.named.get(name);
    while (!look) {
      chain.add(name);
      const input = this.definitions.get(name) ?? null;
      const path = ['textures', name];
      if (typeof input !== 'string' || input === name || !this.definitions.has(input)) {
        look = this.unnamedLook(input, path);
      } else if (chain.has(input)) {
        const cause = `the texture names ${quote(name)} and ${quote(input)} lead back to each other`;
        this.report.add({ path, cause, remedy: 'Give one of them a colour, a pattern or an image.' });
        look = STAND_IN;
      } else {
        name = input;
        look = this.named.get(name);
      }
    }
    for (const link of chain) this.named.set(link, { ...look, name: link });
  }

  private unnamedLook(input: Sifted<TextureInput>, path: Path): Look {
    if (input === null) return STAND_IN;
    if (typeof input === 'string') return this.textLook(input, path);
    if ('file' in input) {
      if (input.file === null) return STAND_IN;
      const rect = input.rect ? { area: input.rect, path: [...path, 'rect'] } : undefined;
      return this.imageLook(input.file, [...path, 'file'], rect);
    }
    if (input.pattern === null) return STAND_IN;
    const colors = input.colors?.map((text) => parseColor(text) as Color);
    const most = patternColorCount(input.pattern);
    if (colors && colors.length > most) {
      const cause = `${pathName([...path, 'colors'])} has ${colors.length} colours, and ${input.pattern} takes ${most}`;
      this.report.add({ path: [...path, 'colors', most], cause, remedy: `Give it ${most} at most.` });
      return STAND_IN;
    }
    return this.patternLook({ pattern: input.pattern, seed: input.seed ?? undefined, colors }, path);
  }

  private textLook(text: string, path: Path): Look {
    const color = parseColor(text);
    if (color) return { name: text, paint: { color }, path };
    const pattern = PATTERN_NAMES.find((name) => name === text);
    if (pattern) return this.patternLook({ pattern }, path);
    const isPath = /[/\\]|\.[a-z]/i.test(text) || existsSync(resolve(this.folder, text));
    if (isPath) return this.imageLook(text, path);
    if (/^#|^(rgb|hsl)a?\(/i.test(text)) {
      const remedy = 'Write it as "#rgb", "#rrggbb" or a CSS name.';
      this.report.add({
        path,
        kind: 'texture',
        cause: `${quote(text)} is not a colour that gridcast reads`,
        remedy,
      });
    } else if (this.namesAreKnown) {
      const remedy = (): string => this.nameRemedy(text);
      this.report.add({ path, kind: 'texture', cause: `unknown texture ${quote(text)}`, remedy });
    }
    return STAND_IN;
  }

  private imageLook(typed: string, path: Path, rect?: ImageUse['rect']): Look {
    const image = { typed, file: resolve(this.folder, typed.replaceAll('\\', '/')), path, rect };
    this.images.add(image);
    return { name: typed, paint: { image }, path };
  }

  private nameRemedy(text: string): string {
    const others = [...this.definitions.keys()].filter((name) => name !== text);
    const hex = parseColor(`#${text}`) && `#${text}`;
    const meant = nearest(text, others) ?? hex ?? nearest(text, [...PATTERN_NAMES, ...colorNames()]);
    if (meant) return `Did you mean ${quote(meant)}?`;
    return `Define it under textures, or give a colour, an image path or a pattern (${PATTERN_NAMES.join(', ')}).`;
  }
}

function paintKey(paint: Paint): string {
  if ('color' in paint) return paint.color.join();
  if ('image' in paint) return JSON.stringify([paint.image.file, paint.image.rect?.area]);
  const { pattern, seed, colors } = paint.pattern;
  return JSON.stringify([pattern, seed, colors]);
}

function makePictures(paint: Paint, bitmaps: ReadonlyMap<string, Bitmap>): Omit<Texture, 'name'> {
  if ('color' in paint)
    return { picture: whole({ width: 1, height: 1, data: Uint8Array.of(...paint.color, 255) }) };
  if ('pattern' in paint) {
    const { bitmap, oddBitmap } = drawPattern(paint.pattern);
    return { picture: whole(bitmap), ...(oddBitmap && { oddPicture: whole(oddBitmap) }) };
  }
  const bitmap = bitmaps.get(paint.image.file) as Bitmap;
  if (!paint.image.rect) return { picture: whole(bitmap) };
  const [x, y, width, height] = paint.image.rect.area;
  return { picture: { bitmap, x, y, width, height } };
}

function whole(bitmap: Bitmap): Picture {
  return { bitmap, x: 0, y: 0, width: bitmap.width, height: bitmap.height };
}
