import { entryAt, statOf } from '../files/identity.ts';
import { readRegularFile } from '../files/read.ts';
import type { Renderer } from '../render/renderer.ts';
import type { Scene, View } from '../scene/scene.ts';
import { type Comparison, compareSides } from './pair.ts';
import { fileSide, sceneSide } from './side.ts';

/** A golden holds nothing but its pixels and this, so its bytes change only when they do. */
export const GOLDEN_PNG = { stamp: { role: 'golden' } } as const;

export async function checkGolden(
  file: string,
  scene: Scene,
  renderer: Renderer,
  view: View,
): Promise<Comparison> {
  const actual = sceneSide(scene, renderer, view);
  if (!entryAt(file)) return { verdict: { status: 'added' }, actual };
  const expected = fileSide(file);
  const isSameSize = expected.width === actual.width && expected.height === actual.height;
  if (isSameSize && hasSameBytes(file, renderer, view)) return { verdict: { status: 'same' } };
  return compareSides(expected, actual);
}

function hasSameBytes(file: string, renderer: Renderer, view: View): boolean {
  const pieces: Buffer[] = [];
  renderer.writePng(view, GOLDEN_PNG, (piece) => pieces.push(Buffer.from(piece)));
  const png = Buffer.concat(pieces);
  return Number(statOf(file)?.size) === png.length && png.equals(readRegularFile(file, png.length));
}
