// The main entry: all of gridcast/core, and what needs files. A function here replaces the core's of the same name.

import type { Bitmap, BitmapInput } from '../base/bitmap.ts';
import { hasKeys } from '../base/entries.ts';
import type { CompareOptions } from '../compare/compare.ts';
import * as describing from '../compare/describe.ts';
import { compareLevels, type LevelsVerdict } from '../compare/levels.ts';
import { runWithReports, withoutPictures } from '../compare/reporting.ts';
import type { Run } from '../compare/results.ts';
import * as snapshots from '../compare/snapshots.ts';
import { pngBytes } from '../formats/png/write.ts';
import * as loading from '../loading/load.ts';
import { type ImportOptions, importOptionsOf } from '../options/importing.ts';
import type { Values } from '../options/option.ts';
import {
  ALLOWANCE,
  CAMERA_FIT,
  GOLDENS,
  IMPORTING,
  REPORT_FILES,
  SEQUENCE_OPTIONS,
} from '../options/table.ts';
import type { Scene } from '../render/model/scene.ts';
import type { SceneExtension, SceneInMemory } from '../scene/in-memory.ts';
import type { LoadOptions, MapOptions } from '../scene/options.ts';
import { cameraSchema, shotSchema } from '../scene/schema/scene.ts';
import { EXPLAINERS } from '../tools/explainers.ts';
import {
  checkBitmap,
  checkEncodable,
  checkOptions,
  checkScene,
  checkSceneData,
  isScene,
  MAP_OPTIONS,
  publish,
  VIEW_OPTIONS,
  wrongArgument,
} from './arguments.ts';
import { type FileName, pathOf, withPaths } from './paths.ts';
import { schemasFor } from './schemas.ts';
import type * as sequences from './write-sequence.ts';

export type { CompareOptions } from '../compare/compare.ts';
export type { CasterFault, Fit } from '../compare/diagnosis.ts';
export type {
  Coverage,
  Difference,
  Outcome,
  Run,
  SceneCoverage,
  Verdict,
  WorldChange,
} from '../compare/results.ts';
export * from './core.ts';
export type { ListedPose, Poses, Progress, SequenceResult } from './write-sequence.ts';
export type { LoadOptions, SceneExtension };

/** Loading spreads `pose` and `camera` before it checks them, so it would ignore a number or a string there. */
const WHOLE_VIEW = { ...VIEW_OPTIONS, pose: shotSchema.shape.player, camera: cameraSchema };
const IMPORT_OPTIONS = schemasFor(IMPORTING);
const LOAD_OPTIONS = { ...WHOLE_VIEW, ...MAP_OPTIONS, ...IMPORT_OPTIONS };
const COMPARE_OPTIONS = { ...schemasFor({ ...ALLOWANCE, ...CAMERA_FIT }), view: null };
const SNAPSHOT_OPTIONS = { scenes: null, ...schemasFor({ ...GOLDENS, ...REPORT_FILES }), ...IMPORT_OPTIONS };

/** Reads a scene, or a level of another program, and its images. The options replace the scene's own values. */
export async function loadScene(file: FileName, options: LoadOptions = {}): Promise<Scene> {
  if (hasKeys(file)) throw wrongArgument('loadScene', 'a path', file, "For a scene's data, use createScene.");
  checkOptions('loadScene', options, LOAD_OPTIONS);
  const chosen = { ...options };
  return publish(await loading.loadScene(pathOf('loadScene', file), chosen), chosen);
}

/** Makes a scene from what a scene file would hold. Image paths are relative to `folder`, or else the working folder. */
export async function createScene(
  data: SceneInMemory | SceneExtension,
  options: MapOptions & { readonly folder?: FileName; readonly guess?: boolean } = {},
): Promise<Scene> {
  checkSceneData(data);
  checkOptions('createScene', options, { ...MAP_OPTIONS, folder: null, guess: IMPORT_OPTIONS.guess });
  const folder = options.folder === '' ? '.' : pathOf("createScene's folder", options.folder ?? '.');
  const chosen = { ...options, folder };
  return publish(await loading.createScene(data, chosen, (url) => pathOf('createScene', url)), chosen);
}

/** A bitmap as a PNG file. Frames are opaque, so alpha is left out. */
export function encodePng(bitmap: BitmapInput): Uint8Array {
  return pngBytes(checkEncodable(bitmap));
}

export interface SequenceOptions
  extends Values<typeof SEQUENCE_OPTIONS, FileName>,
    Omit<sequences.SequenceOptions, keyof typeof SEQUENCE_OPTIONS> {}

/** Does what `turntable` and `animate` do, with the same bytes and the same checks, from the scene's own view. */
export async function writeSequence(
  scene: Scene,
  options: SequenceOptions,
): Promise<sequences.SequenceResult> {
  checkScene('writeSequence', scene);
  if (!hasKeys(options as unknown))
    throw wrongArgument(
      'writeSequence',
      'its options in an object',
      options,
      "Give at least { poses: { kind: 'turntable' }, output: 'frames' }.",
    );
  const chosen = { ...options, ...withPaths('writeSequence', SEQUENCE_OPTIONS, options) };
  return (await import('./write-sequence.ts')).writeSequence(scene, chosen as sequences.SequenceOptions);
}

/**
 * Compares two images or scenes. A scene is drawn at the size of the image on the other side, unless `view` sets a size.
 * For two scenes, their contents and all of their shots are compared, unless `view` names a shot or a pose. The verdict is
 * then that of the first frame that differs, or `edited` if only the contents do, and it lists the `changes`.
 * NumPy arrays are compared by value, and other files with no pixels, such as videos, byte for byte.
 * Two LDtk projects are compared in every level, and the verdict names the `level` that differs.
 */
export async function compare(
  expected: FileName | Scene | BitmapInput,
  actual: FileName | Scene | BitmapInput,
  options: CompareOptions = {},
): Promise<LevelsVerdict> {
  const sides = [sideOf(expected), sideOf(actual)] as const;
  checkOptions('compare', options, COMPARE_OPTIONS);
  const { view = {} } = options;
  checkOptions(
    "compare's view",
    view,
    sides.some(isScene) ? { ...WHOLE_VIEW, ...IMPORT_OPTIONS } : LOAD_OPTIONS,
  );
  return compareLevels(...sides, options, EXPLAINERS);
}

function sideOf(side: unknown): string | Scene | Bitmap {
  if (typeof side === 'string' || side instanceof URL) return pathOf('compare', side);
  if (isScene(side) || (hasKeys(side) && 'map' in side)) {
    checkScene('compare', side);
    return side as Scene;
  }
  if (typeof side === 'object' && side && 'data' in side) return checkBitmap('compare', side);
  throw wrongArgument(
    'compare',
    'two pictures',
    side,
    'Give each as a Bitmap, a Scene, or the path of an image or a scene.',
  );
}

export interface SnapshotOptions
  extends ImportOptions,
    Values<typeof GOLDENS, FileName>,
    Values<typeof REPORT_FILES, FileName> {
  /** Scene files, folders of them, and patterns. By default, scenes/. */
  readonly scenes?: FileName | readonly FileName[];
}

/** Compares scenes with their golden images, as `gridcast test` does. A scene that fails to load is an outcome, and is not thrown. */
export async function testScenes(options: SnapshotOptions = {}): Promise<Run> {
  checkOptions('testScenes', options, SNAPSHOT_OPTIONS);
  const { scenes: named = [] } = options;
  const scenes = [named].flat().map((scene) => pathOf("testScenes's scenes", scene));
  const chosen = { ...importOptionsOf(options), ...withPaths('testScenes', GOLDENS, options), scenes };
  const reports = withPaths('testScenes', REPORT_FILES, options);
  return withoutPictures(
    await runWithReports(reports, { explainers: EXPLAINERS }, (context) =>
      snapshots.runSnapshots(chosen, context),
    ),
  );
}

/** A run's failures in words. Empty if it passed. */
export function describeFailures(run: Run): string {
  if (!Array.isArray(run?.outcomes))
    throw wrongArgument('describeFailures', 'a run', run, 'Give it what testScenes returns.');
  return describing.describeFailures(run);
}
