import { dirname, join, parse, resolve } from 'node:path';
import { GridcastError } from '../core/errors.ts';
import { levelOf } from '../core/level/level.ts';
import { scaledSize } from '../core/render/layers.ts';
import type { Scene } from '../core/scene/scene.ts';
import { resolveState } from '../core/scene/view/view.ts';
import { dimensions } from '../core/words.ts';
import { refuseTerminal, writeToStdout } from '../node/files/descriptor.ts';
import { makeFolder, namesFolder } from '../node/files/folder.ts';
import { type Output, refuseClashes } from '../node/outputs/clashes.ts';
import { SceneError } from '../node/scene-files/load.ts';
import type { DatasetFlags } from '../node/sequence/datasets/plan.ts';
import { writeLayer } from '../node/sequence/layers.ts';
import { writeStill } from '../node/sequence/still.ts';
import { hasDatasetFlags } from './dataset-flags.ts';
import { type CameraFlags, loadOptions } from './flags.ts';
import { interruptibly } from './interrupt.ts';
import { loadAndWarn } from './load.ts';
import { reportTrouble, say } from './messages.ts';

export type StillFlags = Omit<CameraFlags, 'shot'> & DatasetFlags & { readonly shot?: readonly string[] };

export interface Still {
  readonly sceneFile: string;
  readonly shot?: string;
  readonly output: Output;
  /** The files that the latest load read or looked for. */
  inputs: readonly string[];
}

export function planStills(sceneFiles: readonly string[], flags: StillFlags & { output?: string }): Still[] {
  const { output = '.', shot: shots = [undefined] } = flags;
  const count = sceneFiles.length * shots.length;
  if (count > 1 && hasDatasetFlags(flags)) {
    throw new GridcastError({
      cause: `--depth, --labels and --transforms describe one picture, and there are ${count}`,
      remedy: 'Render one scene and one shot at a time.',
    });
  }
  const intoFolder = namesFolder(output);
  if (!intoFolder && count > 1) {
    throw new GridcastError({
      file: output,
      cause: `one file cannot hold ${count} pictures`,
      remedy: 'Name a folder with -o.',
    });
  }
  return sceneFiles.flatMap((sceneFile) =>
    shots.map((shot): Still => {
      const name = `${parse(sceneFile).name}${shot === undefined ? '' : `-${shot}`}.png`;
      return {
        sceneFile,
        shot,
        output: intoFolder
          ? { file: join(output, name), namedBy: 'gridcast', scene: sceneFile }
          : { file: output, namedBy: 'user' },
        inputs: [resolve(sceneFile)],
      };
    }),
  );
}

/** Writes the stills that are `due`, harming no file of `all` the run's. A broken scene does not hold up the others. */
export async function writeStills(
  due: readonly Still[],
  all: readonly Still[],
  flags: StillFlags,
): Promise<void> {
  // Every scene's inputs must be known before the first write. To keep memory flat, all but one are then loaded again.
  const sound: Still[] = [];
  const told = new Set<string>();
  let first: Scene | undefined;
  for (const still of due) {
    const scene = await load(still, flags, told);
    if (scene) sound.push(still);
    first ??= scene;
  }
  refuseClashes(
    sound.map(({ output }) => output),
    all.flatMap(({ inputs }) => inputs),
  );
  for (const still of sound) {
    const scene = still === sound[0] ? first : await load(still, flags, told);
    if (scene) await writeFiles(scene, still.output.file, flags).catch(reportTrouble);
  }
}

/** A broken scene fails alike for each of its shots, so faults that were `told` are not told again. */
async function load(still: Still, flags: StillFlags, told: Set<string>): Promise<Scene | undefined> {
  try {
    const scene = await loadAndWarn(still.sceneFile, loadOptions({ ...flags, shot: still.shot }));
    still.inputs = scene.inputs;
    return scene;
  } catch (error) {
    if (error instanceof SceneError) still.inputs = [resolve(still.sceneFile), ...error.inputs];
    if (!told.has(String(error))) reportTrouble(error);
    told.add(String(error));
    return undefined;
  }
}

async function planDataset(
  scene: Scene,
  picture: string | undefined,
  flags: StillFlags,
): Promise<(() => Promise<void>) | undefined> {
  if (!hasDatasetFlags(flags)) return undefined;
  const { planStillDataset } = await import('./still-dataset.ts');
  return planStillDataset(scene, picture, flags);
}

async function writeFiles(scene: Scene, output: string, flags: StillFlags): Promise<void> {
  // This refuses lights that would cost too much to bake.
  levelOf(scene);
  const still = { scene, state: resolveState(scene), scale: flags.scale, output };
  const size = dimensions(scaledSize(scene.camera, flags.scale));
  const writeDataset = await planDataset(scene, output, flags);
  makeFolder(dirname(output));
  await interruptibly((signal) => writeStill(still, signal, () => say(`wrote ${output} (${size})`)));
  await writeDataset?.();
}

export async function printStill(
  sceneFiles: readonly string[],
  flags: StillFlags & { watch?: boolean },
): Promise<void> {
  const [shot, otherShot] = flags.shot ?? [];
  if (sceneFiles.length > 1 || otherShot !== undefined || flags.watch) {
    throw new GridcastError({
      cause: 'standard output takes one picture',
      remedy: 'With several scenes or shots, or with --watch, name a file or a folder with -o.',
    });
  }
  await refuseTerminal('a PNG');
  const scene = await loadAndWarn(sceneFiles[0], loadOptions({ ...flags, shot }));
  const writeDataset = await planDataset(scene, undefined, flags);
  writeLayer(scene, resolveState(scene), { kind: 'color' }, { role: 'still' }, flags, writeToStdout);
  await writeDataset?.();
}
