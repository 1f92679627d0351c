import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { resolveTyped } from '../../../node/files/typed-path.ts';
import type { Color } from '../../image/bitmap.ts';
import { PATTERN_NAMES, type PatternSpec, patternColorCount } from '../../patterns/patterns.ts';
import { colorNames, parseColor } from '../color.ts';
import { nearest } from '../nearest.ts';
import { pathName, quote, type Report } from '../report.ts';
import type { Texture, TextureId } from '../scene.ts';
import { DEFAULTS, type SceneInput } from '../schema/scene.ts';
import type { Sifted } from '../schema/sift.ts';
import type { AnimationInput, TextureInput } from '../schema/textures.ts';
import type { Path } from '../source.ts';
import { ImageSet, type ImageUse } from './images.ts';
import { isStill, type Look, lookKey, makeTextures, type Still, stillsOf, withGlow } from './paint.ts';
import { limitPatterns } from './pattern-limits.ts';
import { type Retouching, retouchingOf } from './retouch.ts';

/** Lets the checks go on past a texture whose fault has been reported. */
const STAND_IN: Still = { name: '', paint: { color: [0, 0, 0] }, path: [] };
const NONE = 'none';

/** Works out what each texture of a scene means, and makes those that are used, once each. */
export class TextureTable {
  readonly images: ImageSet;
  private readonly definitions: Map<string, Sifted<TextureInput>>;
  private readonly namesAreKnown: boolean;
  private readonly named = new Map<string, Look>();
  private readonly ids = new Map<string, TextureId>();
  private readonly used: Look[] = [];
  /** Frames may be given by name, so they wait here until every name has been followed. */
  private waiting?: (() => void)[] = [];
  private readonly folder: string;
  private readonly report: Report;

  constructor(definitions: Sifted<SceneInput['textures']>, folder: string, report: Report) {
    this.definitions = new Map(Object.entries(definitions ?? {}));
    this.namesAreKnown = definitions !== null;
    this.folder = folder;
    this.report = report;
    this.images = new ImageSet(report);
    for (const name of this.definitions.keys()) this.follow(name);
    for (const findFrames of this.waiting ?? []) findFrames();
    this.waiting = undefined;
    if (this.definitions.has(NONE)) {
      const remedy = 'Give it another name: none leaves a surface out.';
      report.add({ path: ['textures', NONE], at: 'key', cause: 'a texture cannot be named "none"', remedy });
    }
  }

  optionalLook(input: Sifted<TextureInput> | undefined, path: Path): Look | undefined {
    return input === undefined || input === NONE ? undefined : this.look(input, path);
  }

  look(input: Sifted<TextureInput>, path: Path): Look {
    const name = nameIn(input);
    const named = name === undefined ? undefined : this.named.get(name);
    return withGlow(named ?? this.unnamedLook(input, path), glowOf(input));
  }

  patternLook(pattern: PatternSpec, path: Path): Look {
    return { name: pattern.pattern, paint: { pattern }, path };
  }

  use(look: Look): TextureId {
    const key = lookKey(look);
    const id = this.ids.get(key) ?? this.used.push(look) - 1;
    this.ids.set(key, id);
    return id;
  }

  /** Reports what is wrong with the images, and gives the textures by id if the whole scene is sound. */
  async load(): Promise<Texture[] | undefined> {
    const stills = this.used.flatMap(stillsOf);
    limitPatterns(stills, this.report);
    const files = stills.flatMap(({ paint }) => ('image' in paint ? [paint.image.file] : []));
    const bitmaps = await this.images.load(new Set(files));
    return this.report.isEmpty ? makeTextures(this.used, bitmaps) : undefined;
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
      const next = nameIn(input);
      if (next === undefined || next === name || !this.definitions.has(next)) {
        look = this.unnamedLook(input, path);
      } else if (chain.has(next)) {
        const cause = `the texture names ${quote(name)} and ${quote(next)} lead back to each other`;
        this.report.add({ path, cause, remedy: 'Give one of them a colour, a pattern or an image.' });
        look = STAND_IN;
      } else {
        name = next;
        look = this.named.get(name);
      }
    }
    for (const link of [...chain].reverse()) {
      look = withGlow({ ...look, name: link }, glowOf(this.definitions.get(link) ?? null));
      this.named.set(link, look);
    }
  }

  private unnamedLook(input: Sifted<TextureInput>, path: Path): Look {
    if (input === null) return STAND_IN;
    if (typeof input === 'string') return this.textLook(input, path);
    if ('texture' in input) return this.unnamedLook(input.texture, [...path, 'texture']);
    if ('frames' in input) return this.animationLook(input, path);
    if ('file' in input) {
      if (input.file === null) return STAND_IN;
      const rect = input.rect ? { area: input.rect, path: [...path, 'rect'] } : undefined;
      return this.imageLook(input.file, [...path, 'file'], rect, retouchingOf(input));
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

  private animationLook(input: NonNullable<Sifted<AnimationInput>>, path: Path): Look {
    const frames: Still[] = [];
    const findFrames = (): void => {
      for (const [index, frame] of (input.frames ?? []).entries()) {
        frames.push(this.frameLook(frame, [...path, 'frames', index]));
      }
      const sound = frames.filter((frame) => frame.paint !== STAND_IN.paint);
      if (input.glow !== undefined || sound.every((frame) => !frame.glows === !sound[0].glows)) return;
      const cause = `only some of ${pathName([...path, 'frames'])} glow`;
      const remedy = 'An animation glows as a whole: put glow: true or glow: false beside frames.';
      this.report.add({ path: [...path, 'frames'], cause, remedy });
    };
    if (this.waiting) this.waiting.push(findFrames);
    else findFrames();
    return { name: pathName(path), paint: { frames, rate: input.rate ?? DEFAULTS.animation.rate }, path };
  }

  private frameLook(input: Sifted<TextureInput>, path: Path): Still {
    const look = this.look(input, path);
    const isChecker = 'pattern' in look.paint && look.paint.pattern.pattern === 'checker';
    if (isStill(look) && !isChecker) return look;
    const [trait, remedy] = isChecker
      ? ['changes from cell to cell', 'Give each of the two colours a tile with frames of its own.']
      : ['has frames of its own', 'List its frames here instead.'];
    const cause = `a frame cannot be ${quote(look.name)}, which ${trait}`;
    this.report.add({ path, kind: 'frame', cause, remedy });
    return STAND_IN;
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
      const remedy = (): string => nameRemedy(text, [...this.definitions.keys()], path);
      this.report.add({ path, kind: 'texture', cause: `unknown texture ${quote(text)}`, remedy });
    }
    return STAND_IN;
  }

  private imageLook(typed: string, path: Path, rect?: ImageUse['rect'], retouching?: Retouching): Look {
    const image = { typed, file: resolveTyped(this.folder, typed), path, rect, retouching };
    this.images.add(image);
    return { name: typed, paint: { image }, path };
  }
}

/** The word in a texture that may be a name from `textures`. */
function nameIn(input: Sifted<TextureInput>): string | undefined {
  if (typeof input === 'string') return input;
  return (input && 'texture' in input && input.texture) || undefined;
}

function glowOf(input: Sifted<TextureInput>): boolean | null | undefined {
  return typeof input === 'string' ? undefined : input?.glow;
}

function nameRemedy(text: string, names: readonly string[], path: Path): string {
  const others = names.filter((name) => name !== text);
  const hex = parseColor(`#${text}`) && `#${text}`;
  const meant = nearest(text, others) ?? hex ?? nearest(text, [...PATTERN_NAMES, ...colorNames()]);
  if (meant) return `Did you mean ${quote(meant)}?`;
  const example = path[0] === 'sky' ? 'day' : 'bricks';
  return `Define it under textures, or give a colour, an image path or a pattern such as ${example} (see docs/patterns.md).`;
}
