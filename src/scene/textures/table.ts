import type { Bitmap, Color } from '../../base/bitmap.ts';
import { trimCache } from '../../base/cache.ts';
import { LIMITS } from '../../base/limits.ts';
import { noise } from '../../base/math/random.ts';
import { nearest } from '../../base/nearest.ts';
import { quote } from '../../base/words.ts';
import { colorNames, parseColor } from '../../render/model/color.ts';
import type { Seeding, Texture, TextureId } from '../../render/model/scene.ts';
import { PATTERN_NAMES, type PatternSpec, patternColorCount } from '../patterns/patterns.ts';
import { type Problems, pathName } from '../problems.ts';
import type { SceneInput } from '../schema/scene.ts';
import type { Sifted } from '../schema/sift.ts';
import {
  ANIMATION_DEFAULTS,
  type AnimationInput,
  type ChoicesInput,
  type LayersInput,
  PLACING_KEYS,
  type TextureInput,
} from '../schema/textures.ts';
import type { ImageSource, Path } from '../source.ts';
import { ImageSet, type ImageUse } from './images.ts';
import {
  choicesMadeFor,
  choicesOf,
  type FramePlan,
  followsSeed,
  framesOf,
  glowOf,
  isOneFrame,
  layersOf,
  limitGlows,
  limitLayers,
  limitPatterns,
  makeTextures,
  restyled,
  type TexturePlan,
  textureKey,
  withGlow,
} from './plan.ts';
import { type Retouching, retouchingOf } from './retouch.ts';

/** Lets the checks go on past a texture that was reported as invalid. */
const STAND_IN: FramePlan = { name: '', paint: { color: [0, 0, 0] }, path: [] };
const NONE = 'none';

type Part = 'frame' | 'layer';

/** Why some textures cannot be placed. */
const UNPLACED = {
  sprite: {
    reason: 'a sprite always shows one whole copy of its texture',
    remedy:
      'Resize or move the sprite instead. On a tile, that is written as { texture: …, height: 2, offset: [0.2, 0] }.',
  },
  frame: { reason: 'all frames of an animation share one size and offset', remedy: 'Put it beside frames.' },
  layer: { reason: 'all layers share one size and offset', remedy: 'Put it beside layers.' },
} as const;

/** Everything needed to make the textures for any seed. */
export interface EveryChoice {
  /** By texture id. */
  readonly plans: readonly TexturePlan[];
  readonly bitmaps: ReadonlyMap<string, Bitmap>;
}

/** Works out what each texture of a scene means, and makes those that are used, once each. */
export class TextureTable {
  readonly images: ImageSet;
  /** Once `load` has decoded every choice. */
  everyChoice?: EveryChoice;
  private readonly definitions: Map<string, Sifted<TextureInput>>;
  private readonly namesAreKnown: boolean;
  private readonly named = new Map<string, TexturePlan>();
  private readonly ids = new Map<string, TextureId>();
  private readonly used: TexturePlan[] = [];
  /** The names whose `oneOf` lists are being resolved, the innermost last. */
  private readonly choosers: string[] = [];
  /** Frames and layers may be given by name, so they wait here until every name has been followed. */
  private waiting?: Record<Part, (() => void)[]> = { layer: [], frame: [] };

  constructor(
    definitions: Sifted<SceneInput['textures']>,
    private readonly source: ImageSource,
    private readonly report: Problems,
    private readonly seed: number,
  ) {
    this.definitions = new Map(Object.entries(definitions ?? {}));
    this.namesAreKnown = definitions !== null;
    this.images = new ImageSet(source, report);
    for (const name of this.definitions.keys()) this.follow(name);
    // Whether a frame glows depends on its layers, so those come first.
    const waiting = [...(this.waiting?.layer ?? []), ...(this.waiting?.frame ?? [])];
    this.waiting = undefined;
    for (const findParts of waiting) findParts();
    if (this.definitions.has(NONE)) {
      const remedy = 'Give it another name: none is the word for having no floor, ceiling or sky.';
      report.add({
        path: ['textures', NONE],
        at: 'key',
        code: 'bad-texture',
        cause: 'a texture cannot be named "none"',
        remedy,
      });
    }
  }

  optionalPlan(input: Sifted<TextureInput> | undefined, path: Path): TexturePlan | undefined {
    return input === undefined || input === NONE ? undefined : this.plan(input, path);
  }

  plan(input: Sifted<TextureInput>, path: Path): TexturePlan {
    const name = nameIn(input);
    const named = name === undefined ? undefined : this.named.get(name);
    return this.withStyle(named ?? this.unnamedPlan(input, path), input, path);
  }

  /** For sprites, frames and layers, which cannot be placed. They may still be given a placed texture by name, so that one name serves everywhere. */
  wholePlan(input: Sifted<TextureInput>, path: Path, user: keyof typeof UNPLACED): TexturePlan {
    const key = placingKeyIn(input);
    if (key) {
      const cause = `${pathName(path)} cannot have ${quote(key)}: ${UNPLACED[user].reason}`;
      this.report.add({
        path: [...path, key],
        at: 'key',
        kind: 'placing',
        code: 'needless-key',
        cause,
        remedy: UNPLACED[user].remedy,
      });
    }
    return this.plan(input, path);
  }

  patternPlan(pattern: PatternSpec, path: Path): TexturePlan {
    return { name: pattern.pattern, paint: { pattern }, path };
  }

  use(plan: TexturePlan): TextureId {
    const key = textureKey(plan);
    const id = this.ids.get(key) ?? this.used.push(plan) - 1;
    this.ids.set(key, id);
    return id;
  }

  /** Whether another seed may give any texture in use another look. */
  get followsSeed(): boolean {
    return this.used.some(followsSeed);
  }

  get choices(): Seeding['choices'] {
    const made = [...this.used.map(choicesMadeFor).entries()].filter(([, choices]) => choices.length > 0);
    return made.length > 0 ? new Map(made) : undefined;
  }

  /** For a scene with no exposure. */
  limitGlows(): void {
    limitGlows(this.used, this.report);
  }

  /** Reports what is wrong with the images, and gives the textures by id if the whole scene is valid. */
  async load(decodesEveryChoice = false): Promise<Texture[] | undefined> {
    const frames = this.used.flatMap(framesOf);
    const layers = frames.flatMap(layersOf);
    limitPatterns(layers, this.report);
    const wanted = decodesEveryChoice ? everyLayerOf(this.used) : layers;
    const files = wanted.flatMap(({ paint }) => ('image' in paint ? [paint.image.file] : []));
    const bitmaps = await this.images.load(new Set(files));
    if (decodesEveryChoice) this.everyChoice = { plans: this.used, bitmaps };
    if (this.report.isEmpty) limitLayers(frames, bitmaps, this.report);
    const textures = this.report.isEmpty ? makeTextures(this.used, bitmaps) : undefined;
    trimCache();
    return textures;
  }

  /** One name may stand for another. A name that stands for itself, `red: red`, means the colour or pattern. */
  private follow(start: string): void {
    const chain = new Set<string>();
    let name = start;
    let plan = this.named.get(name);
    while (!plan) {
      chain.add(name);
      const input = this.definitions.get(name) ?? null;
      const path = ['textures', name];
      const next = nameIn(input);
      if (next === undefined || next === name || !this.definitions.has(next)) {
        this.choosers.push(name);
        plan = this.unnamedPlan(input, path);
        this.choosers.pop();
      } else if (chain.has(next) || this.choosers.includes(next)) {
        plan = this.reportCycle(name, next, path);
      } else {
        name = next;
        plan = this.named.get(name);
      }
    }
    for (const link of [...chain].reverse()) {
      plan = this.withStyle({ ...plan, name: link }, this.definitions.get(link) ?? null, ['textures', link]);
      this.named.set(link, plan);
    }
  }

  private reportCycle(name: string, next: string, path: Path): TexturePlan {
    const cause = `the texture names ${quote(name)} and ${quote(next)} refer to each other in a loop`;
    this.report.add({
      path,
      code: 'texture-loop',
      cause,
      remedy: 'Give one of them a colour, a pattern or an image.',
    });
    return STAND_IN;
  }

  /** Every choice is checked, and the seed and the list's place in the scene pick one. Its name is the same for any seed. */
  private chosenPlan({ oneOf }: NonNullable<Sifted<ChoicesInput>>, path: Path): TexturePlan {
    if (!oneOf) return STAND_IN;
    const plans = oneOf.map((input, index) => this.choicePlan(input, [...path, 'oneOf', index]));
    const name = pathName(path);
    let share = noise(this.seed);
    for (const letter of JSON.stringify(path)) share = noise(share * 0x1_0000_0000, letter.charCodeAt(0));
    const index = Math.floor(share * plans.length);
    const choices = [...new Set(plans.flatMap(choicesOf))];
    return { ...plans[index], name, choices, list: { plans, index, path } };
  }

  /** Within a definition, a choice may be a name that has yet to be followed. */
  private choicePlan(input: Sifted<TextureInput>, path: Path): TexturePlan {
    const name = nameIn(input);
    const own = this.choosers.at(-1);
    if (own === undefined || name === undefined || name === own || !this.definitions.has(name))
      return this.plan(input, path);
    if (this.choosers.includes(name)) return this.reportCycle(own, name, path);
    if (this.choosers.length > LIMITS.nesting) {
      const cause = `${pathName(path)} is nested in more than ${LIMITS.nesting} lists of choices`;
      this.report.add({
        path,
        kind: 'choices',
        code: 'over-limit',
        cause,
        remedy: 'Put more of them in one list.',
      });
      return STAND_IN;
    }
    this.follow(name);
    return this.plan(input, path);
  }

  /** Each key of the input replaces what a named texture came with. */
  private withStyle(plan: TexturePlan, input: Sifted<TextureInput>, path: Path): TexturePlan {
    if (input === null || typeof input === 'string') return plan;
    const { glow, size, offset, fit } = input;
    const key = placingKeyIn(input);
    if (!key) return withGlow(plan, glow);
    if (choicesOf(plan).some(isChecker)) {
      const cause = `${pathName(path)} cannot have ${quote(key)}: the squares of checker are the map's cells`;
      const remedy = 'For squares of another size, use an image of a checkerboard.';
      this.report.add({
        path: [...path, key],
        at: 'key',
        kind: 'placing',
        code: 'needless-key',
        cause,
        remedy,
      });
    }
    const placing = {
      ...(size && { size: typeof size === 'number' ? ([size, size] as const) : size }),
      ...(offset && { offset }),
      ...(typeof fit === 'boolean' && { fit }),
    };
    return withGlow(restyled(plan, { placing }), glow);
  }

  private unnamedPlan(input: Sifted<TextureInput>, path: Path): TexturePlan {
    if (input === null) return STAND_IN;
    if (typeof input === 'string') return this.textPlan(input, path);
    if ('texture' in input) return this.unnamedPlan(input.texture, [...path, 'texture']);
    if ('oneOf' in input) return this.chosenPlan(input, path);
    if ('frames' in input) return this.animationPlan(input, path);
    if ('layers' in input) return this.layersPlan(input, path);
    if ('file' in input) {
      if (input.file === null) return STAND_IN;
      const rect = input.rect ? { area: input.rect, path: [...path, 'rect'] } : undefined;
      return this.imagePlan(input.file, [...path, 'file'], rect, retouchingOf(input));
    }
    if (input.pattern === null) return STAND_IN;
    const colors = input.colors?.map((text) => parseColor(text) as Color);
    const most = patternColorCount(input.pattern);
    if (colors && colors.length > most) {
      const cause = `${pathName([...path, 'colors'])} has ${colors.length} colours, and ${input.pattern} takes ${most}`;
      this.report.add({
        path: [...path, 'colors', most],
        code: 'bad-texture',
        cause,
        remedy: `Give it ${most} at most.`,
      });
      return STAND_IN;
    }
    const seed = input.seed === 'scene' ? this.seed : (input.seed ?? undefined);
    const plan = this.patternPlan({ pattern: input.pattern, seed, colors }, path);
    return input.seed === 'scene' ? { ...plan, choices: [plan] } : plan;
  }

  private animationPlan(input: NonNullable<Sifted<AnimationInput>>, path: Path): TexturePlan {
    const frames = this.partPlans('frame', input.frames, input.glow, [...path, 'frames']);
    const rate = input.rate ?? ANIMATION_DEFAULTS.rate;
    return {
      name: pathName(path),
      paint: { frames, rate, ...(input.loop === false && { loop: false }) },
      path,
    };
  }

  private layersPlan(input: NonNullable<Sifted<LayersInput>>, path: Path): TexturePlan {
    const layers = this.partPlans('layer', input.layers, input.glow, [...path, 'layers']);
    return { name: pathName(path), paint: { layers }, path };
  }

  /** The list is filled once every name has been followed. */
  private partPlans(
    part: Part,
    inputs: readonly Sifted<TextureInput>[] | null,
    glow: Texture['glows'] | null,
    path: Path,
  ): FramePlan[] {
    const plans: FramePlan[] = [];
    const findParts = (): void => {
      for (const [index, input] of (inputs ?? []).entries())
        plans.push(this.partPlan(part, input, [...path, index]));
      const valid = plans.filter((plan) => plan.paint !== STAND_IN.paint);
      if (glow !== undefined || valid.every((plan) => glowOf(plan) === glowOf(valid[0]))) return;
      const whole = part === 'frame' ? 'An animation' : 'A texture';
      const remedy = `${whole} glows as a whole: put glow: true or glow: false beside ${part}s.`;
      this.report.add({
        path,
        code: 'bad-texture',
        cause: valid.every(glowOf)
          ? `some of ${pathName(path)} glow more than others`
          : `only some of ${pathName(path)} glow`,
        remedy,
      });
    };
    if (this.waiting) this.waiting[part].push(findParts);
    else findParts();
    return plans;
  }

  private partPlan(part: Part, input: Sifted<TextureInput>, path: Path): FramePlan {
    const plan = this.wholePlan(input, path, part);
    const reject = (trait: string, remedy: string): FramePlan => {
      this.report.add({
        path,
        kind: part,
        code: 'bad-texture',
        cause: `a ${part} cannot be ${quote(plan.name)}, which ${trait}`,
        remedy,
      });
      return STAND_IN;
    };
    const choices = choicesOf(plan);
    if (!isOneFrame(plan) || !choices.every(isOneFrame)) {
      const remedy =
        part === 'frame'
          ? 'List its frames here instead.'
          : 'Give each frame of an animation its layers instead.';
      return reject('has frames of its own', remedy);
    }
    if (choices.some(isChecker))
      return reject(
        'changes from cell to cell',
        `Give each of the two colours a tile with ${part}s of its own.`,
      );
    if (part === 'layer' && choices.some(({ paint }) => 'layers' in paint))
      return reject('has layers of its own', 'List its layers here instead.');
    return plan;
  }

  private textPlan(text: string, path: Path): TexturePlan {
    const color = parseColor(text);
    if (color) return { name: text, paint: { color }, path };
    const pattern = PATTERN_NAMES.find((name) => name === text);
    if (pattern) return this.patternPlan({ pattern }, path);
    const isPath = /[/\\]|\.[a-z]/i.test(text) || this.source.exists(text, path) || this.source.standIn;
    if (isPath) return this.imagePlan(text, path);
    if (/^#|^(rgb|hsl)a?\(/i.test(text)) {
      const remedy = 'Write it as "#rgb", "#rrggbb" or a CSS name.';
      this.report.add({
        path,
        kind: 'texture',
        code: 'bad-value',
        cause: `${quote(text)} is not a colour that gridcast reads`,
        remedy,
      });
    } else if (this.namesAreKnown) {
      const remedy = (): string => nameRemedy(text, [...this.definitions.keys()], path);
      this.report.add({
        path,
        kind: 'texture',
        code: 'unknown-texture',
        cause: `unknown texture ${quote(text)}`,
        remedy,
      });
    }
    return STAND_IN;
  }

  private imagePlan(
    typed: string,
    path: Path,
    rect?: ImageUse['rect'],
    retouching?: Retouching,
  ): TexturePlan {
    const pattern = this.source.standIn?.(typed, path);
    if (pattern) return this.patternPlan({ pattern }, path);
    const image = { typed, file: this.source.resolve(typed, path), path, rect, retouching };
    this.images.add(image);
    return { name: typed, paint: { image }, path };
  }
}

/** Every layer that these textures may have, whatever the seed. */
function everyLayerOf(textures: readonly TexturePlan[]): readonly TexturePlan[] {
  const allChoices = (plans: readonly TexturePlan[]): TexturePlan[] => [...new Set(plans.flatMap(choicesOf))];
  const frames = allChoices(allChoices(textures).flatMap(framesOf));
  return allChoices(frames.filter(isOneFrame).flatMap(layersOf));
}

/** The word in a texture that may be a name from `textures`. */
function nameIn(input: Sifted<TextureInput>): string | undefined {
  if (typeof input === 'string') return input;
  return (input && 'texture' in input && input.texture) || undefined;
}

function placingKeyIn(input: Sifted<TextureInput>): string | undefined {
  return input && typeof input === 'object'
    ? PLACING_KEYS.find((key) => input[key] !== undefined)
    : undefined;
}

function isChecker({ paint }: TexturePlan): boolean {
  return 'pattern' in paint && paint.pattern.pattern === 'checker';
}

function nameRemedy(text: string, names: readonly string[], path: Path): string {
  const others = names.filter((name) => name !== text);
  const hex = parseColor(`#${text}`) && `#${text}`;
  const meant = nearest(text, others) ?? hex ?? nearest(text, [...PATTERN_NAMES, ...colorNames()]);
  if (meant) return `Did you mean ${quote(meant)}?`;
  const example = path[0] === 'sky' ? 'day' : 'bricks';
  return `Define it under textures, or give a colour, an image path or a pattern such as ${example} (see docs/textures.md).`;
}
