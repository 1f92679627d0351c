// Two single pictures, each an image or a scene.

import type { Bitmap, Size } from '../image/bitmap.ts';
import { rendererOf } from '../render/renderer-of.ts';
import { isSceneFile } from '../scene/extensions.ts';
import type { LoadOptions } from '../scene/options.ts';
import type { Scene } from '../scene/scene.ts';
import { type Allowance, compareSides } from './pair.ts';
import type { Verdict } from './results.ts';
import { bitmapSide, fileSide, type Side, sceneSide } from './side.ts';

/** The path of an image or a scene file, a loaded scene, or pixels. */
type Source = string | Scene | Bitmap;

export interface CompareOptions extends Allowance {
  /** For each side that is a scene. */
  readonly view?: LoadOptions;
}

interface Sides {
  readonly expected: Side;
  readonly actual: Side;
  /** Every file that was read. */
  readonly inputs: readonly string[];
  /** Those of the scenes, each after its file's name. */
  readonly warnings: ReadonlySet<string>;
  /** The size that a scene took from the image on the other side. */
  readonly borrowedSize?: Size;
}

/** Compares two pictures. A scene is drawn at the size of an image on the other side, unless `view` names one. */
export async function compare(
  expected: Source,
  actual: Source,
  options: CompareOptions = {},
): Promise<Verdict> {
  const sides = await openSides([expected, actual], options.view);
  return (await compareSides(sides.expected, sides.actual, options)).verdict;
}

export async function openSides(
  sources: readonly [Source, Source],
  view: LoadOptions = {},
  scale = 1,
): Promise<Sides> {
  const images = sources.map(imageSide);
  const image = images.includes(undefined) ? images.find((side) => side !== undefined) : undefined;
  const isSizeNamed = (view.camera?.width ?? view.camera?.height) !== undefined;
  const borrowedSize =
    image && !isSizeNamed
      ? { width: Math.ceil(image.width / scale), height: Math.ceil(image.height / scale) }
      : undefined;
  const overrides = { ...view, camera: { ...view.camera, ...borrowedSize } };
  const inputs = images.flatMap((side) => side?.file ?? []);
  const warnings = new Set<string>();

  async function draw(source: string | Scene): Promise<Side> {
    const { loadScene } = await import('../scene/load.ts');
    const { resolveView } = await import('../scene/view/view.ts');
    const isFile = typeof source === 'string';
    const scene = isFile ? await loadScene(source, overrides) : source;
    for (const input of scene.inputs) inputs.push(input);
    for (const warning of scene.warnings ?? []) warnings.add(`${scene.file}: ${warning}`);
    return sceneSide(scene, rendererOf(scene), resolveView(scene, isFile ? {} : overrides), scale);
  }

  const expected = images[0] ?? (await draw(sources[0] as string | Scene));
  const actual = images[1] ?? (await draw(sources[1] as string | Scene));
  return { expected, actual, inputs, warnings, borrowedSize };
}

function imageSide(source: Source): Side | undefined {
  if (typeof source === 'string') return isSceneFile(source) ? undefined : fileSide(source);
  return 'data' in source ? bitmapSide(source) : undefined;
}
