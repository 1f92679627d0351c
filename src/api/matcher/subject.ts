// What `toMatchGolden` was given, as a picture to compare and to write.

import { join } from 'node:path';
import type { Bitmap } from '../../base/bitmap.ts';
import { hasKeys } from '../../base/entries.ts';
import { GridcastError } from '../../base/errors.ts';
import { checkGolden, drawGolden } from '../../compare/golden-files.ts';
import { type GoldenFile, goldenOf } from '../../compare/goldens.ts';
import { type Comparison, compareSides } from '../../compare/pair.ts';
import { Project } from '../../compare/project.ts';
import { bitmapSide, fileSide } from '../../compare/side.ts';
import { runSnapshots } from '../../compare/snapshots.ts';
import { drawnSides } from '../../compare/sources.ts';
import { listScenes, rejectIncompleteImport } from '../../compare/suite-scenes.ts';
import { bitDepthOf, toBitmap } from '../../formats/depth.ts';
import type { Stamp } from '../../formats/png/stamp.ts';
import { pngBytes } from '../../formats/png/write.ts';
import { entryAt } from '../../io/identity.ts';
import { loadScene } from '../../loading/load.ts';
import { importOptionsOf } from '../../options/importing.ts';
import type { Scene } from '../../render/model/scene.ts';
import { EXPLAINERS } from '../../tools/explainers.ts';
import {
  checkBitmap,
  checkEncodable,
  checkOptions,
  isScene,
  type OptionRules,
  wrongArgument,
} from '../arguments.ts';
import { checkedState } from '../frames.ts';
import { pathOf } from '../paths.ts';
import type { Ledger } from './ledger.ts';
import {
  BITMAP_OPTIONS,
  FILE_OPTIONS,
  type GoldenOptions,
  SCENE_OPTIONS,
  SHARED_OPTIONS,
} from './options.ts';

const CALLER = 'toMatchGolden';

export interface Subject {
  /** The file that it came from, if any. */
  readonly source?: string;
  readonly inputs: readonly string[];
  readonly warnings?: readonly string[];
  compareWith(golden: string): Promise<Comparison>;
  draw(stamp: Stamp): Uint8Array;
}

export async function subjectOf(received: unknown, options: GoldenOptions): Promise<Subject> {
  if (isScene(received) || (hasKeys(received) && 'map' in received))
    return sceneSubject(received as Scene, options, SCENE_OPTIONS);
  if (typeof received === 'object' && received && 'data' in received)
    return bitmapSubject(checkBitmap(CALLER, received), options);
  if (typeof received !== 'string' && !(received instanceof URL))
    throw wrongArgument(
      CALLER,
      'a picture',
      received,
      'Give a Scene, a Bitmap, or the path of a scene or an image.',
    );

  const file = pathOf(CALLER, received);
  const [isLevel] = await drawnSides([file]);
  if (isLevel) {
    checkOptions(CALLER, options, FILE_OPTIONS);
    return sceneSubject(await loadLevel(file, options), options, FILE_OPTIONS);
  }
  const { pixels, image } = fileSide(file);
  const raster = await pixels();
  if (bitDepthOf(raster) > 8) throw unfit('has 16 bits a channel', file);
  if (image?.isAnimated()) throw unfit('is animated', file);
  return bitmapSubject(toBitmap(raster), options, file);
}

/** A scene's file, with the golden that `gridcast test` has for it. */
export async function sharedSubjectOf(
  received: unknown,
  options: GoldenOptions,
  snapshots: string,
  runs: Ledger['runs'],
): Promise<{ subject: Subject; golden: GoldenFile; oldFile?: string }> {
  const caller = `${CALLER} with snapshots`;
  checkOptions(caller, options, SHARED_OPTIONS);
  const file = pathOf(caller, received);
  const scene = await loadLevel(file, options);
  const subject = await sceneSubject(scene, options, SHARED_OPTIONS);
  const { entries } = await listScenes([file], snapshots, undefined);
  const entry = entries.find(({ level }) => level === options.level) ?? entries[0];
  const golden = await goldenOf(entry, scene, options.shot, new Project(snapshots, [file]));
  if (entryAt(golden.file)) return { subject, golden };
  // A fresh golden would hide an edit that was made along with a rename.
  const suite = { ...importOptionsOf(options), scenes: [file], snapshots };
  const key = JSON.stringify(suite);
  const run = runs.get(key) ?? runSnapshots(suite, { explainers: EXPLAINERS });
  runs.set(key, run);
  const { outcomes } = await run;
  const oldName = outcomes.find(({ name }) => name === golden.name)?.renamedFrom;
  return { subject, golden, oldFile: oldName && join(snapshots, oldName) };
}

async function loadLevel(file: string, options: GoldenOptions): Promise<Scene> {
  const { seed, ceiling } = options;
  const scene = await loadScene(file, { seed, ceiling, ...importOptionsOf(options) });
  rejectIncompleteImport(file, scene);
  return scene;
}

async function sceneSubject(scene: Scene, options: GoldenOptions, rules: OptionRules): Promise<Subject> {
  const state = checkedState(CALLER, scene, options, rules);
  const records = await EXPLAINERS.goldenRecords();
  return {
    source: scene.file,
    inputs: scene.inputs,
    warnings: scene.warnings,
    compareWith: (golden) => checkGolden(golden, scene, state, records, options),
    draw: (stamp) => drawGolden(scene, state, stamp, records),
  };
}

function bitmapSubject(bitmap: Bitmap, options: GoldenOptions, source?: string): Subject {
  checkOptions(`${CALLER} of an image`, options, BITMAP_OPTIONS);
  for (let alpha = 3; alpha < bitmap.data.length; alpha += 4)
    if (bitmap.data[alpha] !== 255) throw unfit('has transparent pixels', source);
  // A program may draw its next frame into the same array before this one is compared.
  const copy = checkEncodable({ ...bitmap, data: bitmap.data.slice() });
  const actual = bitmapSide(copy);
  return {
    source,
    inputs: source === undefined ? [] : [source],
    compareWith: async (golden) =>
      entryAt(golden)
        ? compareSides(fileSide(golden), actual, options)
        : { verdict: { status: 'added' }, actual },
    draw: (stamp) => pngBytes(copy, stamp),
  };
}

function unfit(flaw: string, file?: string): GridcastError {
  return new GridcastError({
    file,
    code: 'bad-bitmap',
    cause: `this image ${flaw}, and a golden is one opaque frame of 8 bits a channel`,
    remedy: 'Convert it, or keep an image of your own and use compare.',
  });
}
