// Compares two sources, each an image or a scene. Two scenes give a pair of frames for every shot.

import type { Size } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { sameEncodedPixels } from '../formats/decode.ts';
import { named } from '../options/names.ts';
import type { Values } from '../options/option.ts';
import type { CAMERA_FIT } from '../options/table.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';
import type { LoadOptions } from '../scene/options.ts';
import { compareData } from './bytes.ts';
import type { Explainers, ReviewedScene } from './explainers.ts';
import type { Gallery } from './gallery.ts';
import { type Allowance, type Comparison, compareSides, errorVerdict, sameOnlyByBytes } from './pair.ts';
import type { Edited, Verdict } from './results.ts';
import { bitmapSide, fileSide, type Side, sceneSide } from './side.ts';
import { drawnSides, hasNoPixels, isOneView, type Source } from './sources.ts';

export interface CompareOptions extends Allowance, Values<typeof CAMERA_FIT> {
  /** The view to render, for each side that is a scene. One that is already loaded takes no `MapOptions`. */
  readonly view?: LoadOptions;
}

interface Pairing {
  /** Absent for the first pair, which is the view that was asked for. */
  readonly shot?: string;
  compare(allowance: Allowance): Promise<Comparison>;
}

interface Pairings {
  readonly pairs: readonly Pairing[];
  /** Every file that was read. */
  readonly inputs: readonly string[];
  /** Warnings from loading the scenes, each prefixed with its file's name. */
  readonly warnings: readonly string[];
  /** The size that a scene took from the image on the other side. */
  readonly borrowedSize?: Size;
  /** Lists the changes between two scenes. Absent if a single view was asked for. Call it after comparing the pairs. */
  readonly review?: (gallery?: Gallery) => Promise<Edited | undefined>;
}

export type PairVerdict = Verdict & {
  readonly shot?: string;
  readonly changes?: Edited['changes'];
  readonly warnings?: readonly string[];
};

/**
 * Compares two images or scenes. A scene is rendered at the size of an image on the other side, unless `view` gives a
 * size. Two scenes are compared by their contents and in every shot, unless `view` names a shot or a pose.
 */
export async function compare(
  expected: Source,
  actual: Source,
  options: CompareOptions,
  explainers: Explainers,
): Promise<PairVerdict> {
  const { pairs, warnings, review } = await pairUp([expected, actual], options, explainers);
  const verdicts: (Verdict & { shot?: string })[] = [];
  for (const { shot, compare } of pairs) {
    const { verdict } = await compare(options);
    verdicts.push(shot === undefined ? verdict : { ...verdict, shot });
  }
  const edited = await review?.();
  const verdict =
    verdicts.find(({ status }) => status !== 'same') ??
    edited ??
    verdicts.find((each) => 'difference' in each) ??
    verdicts[0];
  return { ...verdict, ...(edited && { changes: edited.changes }), ...(warnings.length > 0 && { warnings }) };
}

export async function pairUp(
  sources: readonly [Source, Source],
  { view = {}, scale = 1, fit = false }: CompareOptions & { readonly scale?: number },
  explainers: Explainers,
): Promise<Pairings> {
  const [first, second] = sources;
  if (!fit && hasNoPixels(first) && hasNoPixels(second)) {
    const pairs = [{ compare: async () => ({ verdict: await compareData(first, second) }) }];
    return { pairs, inputs: [first, second], warnings: [] };
  }
  const drawn = await drawnSides(sources);
  const images = sources.map((source, index) => (drawn[index] ? undefined : imageSide(source)));
  const image = images.includes(undefined) ? images.find((side) => side !== undefined) : undefined;
  if (fit && !image) throw nothingToFit();
  const isSizeNamed = (view.camera?.width ?? view.camera?.height) !== undefined;
  const borrowedSize =
    image && !isSizeNamed
      ? { width: Math.ceil(image.width / scale), height: Math.ceil(image.height / scale) }
      : undefined;
  // A first guess may be inside a wall, so the scene is loaded without it.
  const unposed = fit && { pose: undefined, lookAt: undefined };
  const overrides = { ...view, ...unposed, camera: { ...view.camera, ...borrowedSize } };
  const inputs = images.flatMap((side) => side?.file ?? []);
  const warnings = new Set<string>(await warnIfBothDamaged(images));

  // A review also compares the textures that other seeds would choose.
  const decodesEveryChoice = !isOneView(view) && drawn.every(Boolean);

  async function open(source: string | Scene): Promise<ReviewedScene> {
    const { loadWithOrigins } = await import('../loading/load.ts');
    const { resolveState } = await import('../scene/view/view.ts');
    const isFile = typeof source === 'string';
    const { scene, origins } = isFile
      ? await loadWithOrigins(source, { ...overrides, decodesEveryChoice })
      : { scene: source, origins: undefined };
    for (const input of scene.inputs) inputs.push(input);
    for (const warning of scene.warnings ?? []) warnings.add(`${scene.file ?? 'the scene'}: ${warning}`);
    const own = resolveState(scene, isFile ? {} : overrides);
    const { camera, time } = overrides;
    const stateForShot = (shot?: string): FrameState | undefined =>
      shot === undefined
        ? own
        : scene.shots?.has(shot)
          ? resolveState(scene, { shot, camera, time })
          : undefined;
    return { scene, origins, stateForShot };
  }

  const scenes: (ReviewedScene | undefined)[] = [];
  for (const [index, source] of sources.entries())
    scenes.push(images[index] ? undefined : await open(source as string | Scene));
  const [before, after] = scenes;
  const review = before && after && (await explainers.reviewScenes([before, after], scale));
  const shots =
    review && !isOneView(view)
      ? [before, after].flatMap(({ scene }) => [...(scene.shots?.keys() ?? [])])
      : [];
  const pairs = [undefined, ...new Set(shots)].map(
    (shot): Pairing => ({
      shot,
      async compare(allowance) {
        const [expected, actual] = scenes.map((opened, index) => {
          const state = opened?.stateForShot(shot);
          return opened ? state && sceneSide(opened.scene, state, scale) : images[index];
        });
        if (!expected || !actual)
          return { verdict: { status: actual ? 'added' : 'removed' }, expected, actual };
        if (image) return explainers.compareScreenshot(expected, actual, allowance, fit ? view : undefined);
        return compareSides(
          expected,
          review ? { ...actual, causes: (mask) => review.causesIn(shot, mask) } : actual,
          allowance,
        );
      },
    }),
  );
  const pairings = { pairs, inputs, warnings: [...warnings], borrowedSize };
  return review && !isOneView(view)
    ? { ...pairings, review: (gallery) => review.verdict(gallery) }
    : pairings;
}

/**
 * Warns if both sides are the same undecodable file. Identical files are equal without being decoded, and only PNG has
 * checksums that would reveal the damage.
 */
async function warnIfBothDamaged([expected, actual]: readonly (Side | undefined)[]): Promise<string[]> {
  if (!expected?.image || !actual?.image || /\.png$/i.test(actual.file ?? '')) return [];
  if (!sameEncodedPixels(expected.image, actual.image) || actual.image.isAnimated()) return [];
  return actual.pixels().then(
    () => [],
    (error) => [sameOnlyByBytes(actual.file ?? '', errorVerdict(error).message)],
  );
}

export function nothingToFit(): GridcastError {
  return new GridcastError({
    code: 'needless-option',
    cause: 'a camera can be fitted only between a scene and an image',
    remedy: `Name a level and a screenshot of it, or leave out ${named('fit')}.`,
  });
}

function imageSide(source: Source): Side | undefined {
  if (typeof source === 'string') return fileSide(source);
  return 'data' in source ? bitmapSide(source) : undefined;
}
