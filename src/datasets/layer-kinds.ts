// How each layer is written: as a frame's file, in a dataset's sidecars, and as an episode's arrays. A new layer needs
// a row here and one in options/layers.ts.

import { maskName } from '../formats/flo.ts';
import type { OptionKey } from '../options/commands.ts';
import type { LayerKey } from '../options/layers.ts';
import { drawDepths } from '../render/draw.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';
import { digestData } from '../sequence/fingerprint.ts';
import { type LayerKind, writeColors } from '../sequence/layers.ts';
import { writeDepths, writeFlow, writeFlowMask, writeNormals, writeNumbers } from './layer-files.ts';
import { choicesIn } from './truth/choices.ts';
import { classesOf } from './truth/classes.ts';
import { drawClasses, drawFlow, drawLabels, drawNormals } from './truth/draw.ts';
import { labelsOf } from './truth/labels.ts';

interface DatasetLayer extends LayerKind {
  /** The option that asks for it. By default, its kind. */
  readonly option?: OptionKey;
  /** The key under which a frame of the transforms names its file. */
  readonly pathKey: string;
  /** What its bytes depend on, and a scene's fingerprint leaves out. */
  readonly settings?: (scene: Scene) => Readonly<Record<string, string>>;
  /** What each of its numbers stands for. It throws if the scene has more than 16 bits hold. */
  readonly legend?: (scene: Scene) => readonly object[];
}

/** What `episodes --with` adds to an episode for one layer. */
interface EpisodeArrays {
  /** Each has `channels` numbers, or else one, for each pixel of each frame. */
  readonly arrays: readonly {
    readonly name: string;
    readonly dtype: 'uint8' | 'uint16' | 'float32';
    readonly channels?: number;
    readonly meaning: string;
  }[];
  /** Fills one frame of each array. `next` is the following frame if the layer needs that, and otherwise `state`. */
  fill(scene: Scene, state: FrameState, into: ArrayBufferView[], next: FrameState): void;
  /** An array for the layer's legend, if that differs between episodes. */
  readonly legendArray?: { readonly name: string; readonly meaning: string };
}

export const GROUND_TRUTH: Readonly<Record<LayerKey, DatasetLayer & EpisodeArrays>> = {
  depth: {
    write: writeDepths,
    pathKey: 'depth_file_path',
    arrays: [{ name: 'depth', dtype: 'float32', meaning: 'in tiles, or 0 where the ray meets nothing' }],
    fill: (scene, state, [into]: [Float32Array]) => drawDepths(scene, state, { into }),
  },
  labels: {
    write: (frame, write) => writeNumbers(frame, labelsOf(frame.scene).labelOf, write),
    pathKey: 'label_file_path',
    legend: (scene) => labelsOf(scene).legend,
    arrays: [{ name: 'labels', dtype: 'uint16', meaning: "indices into this episode's legend" }],
    fill: (scene, state, [into]: [Uint16Array]) => drawLabels(scene, state, into),
    legendArray: { name: 'legend', meaning: 'what each label stands for in this episode, as a JSON list' },
  },
  classes: {
    write: (frame, write) => writeNumbers(frame, classesOf(frame.scene).classOf, write),
    pathKey: 'class_file_path',
    settings(scene) {
      const { names, numbers } = classesOf(scene);
      return { numbering: digestData([names, numbers]) };
    },
    legend(scene) {
      const { names, texturesOf } = classesOf(scene);
      return names.map((name, number) => ({
        class: number,
        name,
        ...choicesIn(scene, texturesOf.get(name) ?? []),
      }));
    },
    arrays: [
      { name: 'classes', dtype: 'uint16', meaning: 'indices into classes, the same in every episode' },
    ],
    fill: (scene, state, [into]: [Uint16Array]) => drawClasses(scene, state, into),
  },
  normals: {
    write: writeNormals,
    channels: 3,
    pathKey: 'normal_file_path',
    arrays: [
      {
        name: 'normals',
        dtype: 'float32',
        channels: 3,
        meaning: 'east, north and up, or all 0 where the ray meets nothing',
      },
    ],
    fill: (scene, state, [into]: [Float32Array]) => drawNormals(scene, state, into),
  },
  flow: {
    write: writeFlow,
    channels: 2,
    needsNextFrame: true,
    hashedAs: 'flow',
    pathKey: 'flow_file_path',
    arrays: [
      {
        name: 'flow',
        dtype: 'float32',
        channels: 2,
        meaning: 'pixels right and down, from each frame to the next',
      },
      {
        name: 'flow_mask',
        dtype: 'uint8',
        meaning: 'in the next frame the point is 0 seen, 1 hidden or 2 out of frame',
      },
    ],
    fill: (scene, state, [flow, mask]: [Float32Array, Uint8Array], next) =>
      drawFlow(scene, state, next, { flow, mask }),
  },
};

/** Every kind of layer: those above, and the two that have no option of their own. */
export const LAYER_KINDS: Readonly<Record<string, DatasetLayer>> = {
  color: { write: writeColors, option: 'output', pathKey: 'file_path' },
  ...GROUND_TRUTH,
  mask: {
    write: writeFlowMask,
    needsNextFrame: true,
    // A .flo file's stamp is its mask's, so the two have one fingerprint.
    hashedAs: 'flow',
    rename: maskName,
    option: 'flow',
    pathKey: 'flow_mask_file_path',
  },
};

/** The option that asks for a kind of layer. */
export function optionFor(kind: string): OptionKey {
  return LAYER_KINDS[kind].option ?? (kind as LayerKey);
}
