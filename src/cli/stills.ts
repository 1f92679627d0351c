// The work of `render`: one image for each scene and shot.

import { join, parse, resolve } from 'node:path';
import { GridcastError } from '../core/errors.ts';
import { scaledSize } from '../core/render/layers.ts';
import { dimensions } from '../core/words.ts';
import { refuseTerminal } from '../node/files/descriptor.ts';
import { namesFolder } from '../node/files/folder.ts';
import { checkPlan, type Output } from '../node/outputs/plan.ts';
import type { SceneSearch } from '../node/scene-files/find.ts';
import { SceneError } from '../node/scene-files/load.ts';
import { datasetFlagIn } from '../node/sequence/datasets/plan.ts';
import { outputsOf, planStill, type Still, type StillOptions, stillWriter } from '../node/sequence/still.ts';
import { type CameraFlags, type DoorFlags, loadOptions } from './flags.ts';
import { interruptibly } from './interrupt.ts';
import { loadAndWarn, reportError, say, sayOnce } from './messages.ts';

const OTHER_TYPES =
  'For a .gif, .apng, .mp4 or .webm file, use turntable or animate. For .npy depths, use --depth.';

export interface RenderFlags extends Omit<CameraFlags, 'shot'>, StillOptions, DoorFlags {
  readonly shot?: readonly string[];
  readonly allShots?: boolean;
  readonly output?: string;
  readonly watch?: boolean;
  readonly jobs?: number;
}

/** A requested still, before its scene is loaded. */
interface Request {
  readonly sceneFile: string;
  readonly shot?: string;
  /** Absent for stdout. */
  readonly image?: Output;
  /** The files that the latest load read or looked for. */
  inputs: readonly string[];
}

export async function renderStills({ files, leftOut }: SceneSearch, flags: RenderFlags): Promise<void> {
  const requests = listRequests(files, flags);
  if (flags.output === '-') await refuseTerminal('a PNG');
  if (!flags.watch) {
    await writeStills(requests, requests, flags);
    return (await leftOut(requests.flatMap(({ inputs }) => inputs))).forEach(say);
  }
  const { watch } = await import('./watch.ts');
  return watch(requests, (changed) => writeStills(changed, requests, flags));
}

function listRequests(sceneFiles: readonly string[], flags: RenderFlags): Request[] {
  const { output = '.', shot: shots = [undefined] } = flags;
  const count = sceneFiles.length * shots.length;
  const areSeveral = count > 1 || flags.allShots;
  if (output === '-' && (areSeveral || flags.watch)) {
    throw new GridcastError({
      code: 'many-images-one-file',
      cause: 'standard output takes one image',
      remedy: 'With several scenes or shots, or with --watch, name a file or a folder with -o.',
    });
  }
  if (areSeveral && datasetFlagIn(flags)) {
    throw new GridcastError({
      code: 'many-images-one-file',
      cause: `${datasetFlagIn(flags)} describes one image, and ${flags.allShots ? '--all-shots asks for several' : `there are ${count}`}`,
      remedy: 'Render one scene and one shot at a time.',
    });
  }
  if (areSeveral && !namesFolder(output, '.png', OTHER_TYPES)) {
    throw new GridcastError({
      file: output,
      code: 'many-images-one-file',
      cause: `one file cannot hold ${flags.allShots ? 'an image of each shot' : `${count} images`}`,
      remedy: 'Name a folder with -o.',
    });
  }
  return sceneFiles.flatMap((sceneFile) => shots.map((shot) => requestFor(sceneFile, shot, flags)));
}

function requestFor(sceneFile: string, shot: string | undefined, { output = '.' }: RenderFlags): Request {
  // A level that is itself a PNG must not have the same name as its render.
  const suffix = shot ?? (/\.png$/i.test(sceneFile) ? 'view' : undefined);
  const name = `${parse(sceneFile).name}${suffix === undefined ? '' : `-${suffix}`}.png`;
  const image: Output = namesFolder(output, '.png', OTHER_TYPES)
    ? { file: join(output, name), role: 'still', namedBy: 'gridcast', scene: sceneFile }
    : { file: output, role: 'still', namedBy: 'user' };
  return { sceneFile, shot, image: output === '-' ? undefined : image, inputs: [resolve(sceneFile)] };
}

/** Writes the stills that are `due`, without overwriting an input of any in `all`. A broken scene does not stop the others. */
async function writeStills(
  due: readonly Request[],
  all: readonly Request[],
  flags: RenderFlags,
): Promise<void> {
  // Every scene's inputs must be known before the first write. To keep memory flat, all but one are then loaded again.
  const valid: Request[] = [];
  const outputs: Output[] = [];
  const reported = new Set<string>();
  let first: Still | undefined;
  const plan = async (request: Request): Promise<void> => {
    const still = await load(request, flags, reported);
    if (!still) return;
    valid.push(request);
    outputs.push(...outputsOf(still));
    first ??= still;
    // The shots are listed at each load, since an edit under --watch may add or remove one.
    if (!flags.allShots || request.shot !== undefined) return;
    for (const shot of still.frames.scene.shots?.keys() ?? [])
      await plan(requestFor(request.sceneFile, shot, flags));
  };
  for (const request of due) await plan(request);
  checkPlan({ outputs, inputs: all.flatMap(({ inputs }) => inputs) });
  const write = stillWriter(interruptibly, flags.jobs);
  for (const request of valid) {
    const still = request === valid[0] ? first : await load(request, flags, reported);
    if (!still) continue;
    const size = dimensions(scaledSize(still.frames.scene.camera, flags.scale));
    await write(still).then(() => {
      for (const { file } of [...still.layers, ...still.sidecars])
        say(`wrote ${file}${file === request.image?.file ? ` (${size})` : ''}`);
    }, reportError);
  }
}

/** A broken scene gives the same error for each of its shots, so errors in `reported` are not printed again. */
async function load(request: Request, flags: RenderFlags, reported: Set<string>): Promise<Still | undefined> {
  try {
    const scene = await loadAndWarn(request.sceneFile, loadOptions({ ...flags, shot: request.shot }));
    request.inputs = scene.inputs;
    if (scene.summary) sayOnce(`${request.sceneFile}: read ${scene.summary}`);
    return planStill(
      scene,
      request.image,
      flags.scale,
      { ...flags, loadedWith: flags },
      { doors: flags.door },
    );
  } catch (error) {
    if (error instanceof SceneError) request.inputs = [resolve(request.sceneFile), ...error.inputs];
    if (!reported.has(String(error))) reportError(error);
    reported.add(String(error));
    return undefined;
  }
}
