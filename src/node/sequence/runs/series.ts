import { GridcastError } from '../../../core/errors.ts';
import type { Scene } from '../../../core/scene/scene.ts';
import { entryAt, FileSet } from '../../files/identity.ts';
import { tagFor } from '../../files/temporary.ts';
import type { PlannedLayer } from '../datasets/plan.ts';
import { type FrameNames, frameNames, framePattern, namesOverlap } from '../frame-names.ts';
import { extensionOf, isWhole, type Layer, readLayerStamp } from '../layers.ts';
import { type LayerFingerprint, layerFingerprint, sceneFingerprint } from './fingerprint.ts';

/** One layer of a sequence, as numbered files. */
export interface Series {
  readonly layer: Layer;
  readonly names: FrameNames;
  readonly fingerprint: LayerFingerprint;
  /** With a frame's number after it, this tags the frame's temporaries. */
  readonly tag: string;
}

export type Flaw = 'missing' | 'damaged' | 'stale';

export function planSeries(
  scene: Scene,
  layers: readonly PlannedLayer[],
  count: number,
  scale: number,
): Series[] {
  if (layers.length === 0) return [];
  const ofScene = sceneFingerprint(scene);
  const series = layers.map(({ layer, output }) => {
    const names = frameNames(output, count, extensionOf(layer));
    const tag = `${tagFor(`${names.prefix}#${names.suffix}`)}_`;
    return { layer, names, fingerprint: layerFingerprint(ofScene, layer, scale), tag };
  });
  refuseSharedNames(series, count);
  return series;
}

function refuseSharedNames(series: readonly Series[], count: number): void {
  for (const [index, { layer, names }] of series.entries()) {
    const folder = new FileSet([names.folder]);
    const rival = series
      .slice(0, index)
      .find((other) => folder.find(other.names.folder) && namesOverlap(names, other.names, count));
    if (!rival) continue;
    throw new GridcastError({
      file: framePattern(names),
      cause: `the ${rival.layer.kind} and ${layer.kind} frames would share these names`,
      remedy: 'Give each output a folder or a name of its own.',
    });
  }
}

/** Why a file is not the frame that has this fingerprint, if it is not. */
export function flawOf(file: string, fingerprint: string): Flaw | undefined {
  if (!entryAt(file)) return 'missing';
  const stamp = readLayerStamp(file);
  if (stamp && stamp.fingerprint !== fingerprint) return 'stale';
  return stamp && isWhole(file) ? undefined : 'damaged';
}
