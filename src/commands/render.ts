// The work of `render`: one image for each scene and shot.

import { join, parse, resolve } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { dimensions } from '../base/words.ts';
import { datasetFlagIn } from '../datasets/plan.ts';
import { refuseTerminal } from '../io/descriptor.ts';
import { namesFolder } from '../io/folder.ts';
import { findScenes } from '../loading/find.ts';
import { type CommandHost, sayWarnings } from '../loading/host.ts';
import { loadViews, replacesOwnView, SceneError } from '../loading/load.ts';
import type { CommandOptions } from '../options/commands.ts';
import { checkPlan, type Output } from '../outputs/plan.ts';
import { scaledSize } from '../render/draw.ts';
import type { Scene } from '../render/model/scene.ts';
import { toLoadOptions } from '../scene/flat-options.ts';
import { outputsOf, planStill, type Still, stillWriter } from './still.ts';

const OTHER_TYPES =
  'For a .gif, .apng, .mp4 or .webm file, use turntable or animate. For .npy depths, use --depth.';

type StillsOptions = CommandOptions<'render'>;

/** A requested still, before its scene is loaded. */
interface Request {
  readonly sceneFile: string;
  readonly shot?: string;
  /** Absent for stdout. */
  readonly image?: Output;
  /** The files that the latest load read or looked for. */
  inputs: readonly string[];
}

/** Runs all requests, and then again those whose inputs change. */
type Watch = (
  requests: readonly Request[],
  run: (changed: readonly Request[]) => Promise<void>,
) => Promise<never>;

export async function renderStills(
  paths: string[],
  options: StillsOptions,
  host: CommandHost,
  watch?: Watch,
): Promise<void> {
  const { files, leftOut } = await findScenes(paths);
  const requests = listRequests(files, options);
  if (options.output === '-') await refuseTerminal('a PNG');
  if (watch) return watch(requests, (changed) => writeStills(changed, requests, options, host));
  await writeStills(requests, requests, options, host);
  for (const warning of await leftOut(requests.flatMap(({ inputs }) => inputs))) host.warn(warning);
}

function listRequests(sceneFiles: readonly string[], options: StillsOptions): Request[] {
  const { output = '.' } = options;
  const shots = [...new Set(options.shot ?? [undefined])];
  const count = sceneFiles.length * shots.length;
  const areSeveral = count > 1 || options.allShots;
  if (output === '-' && (areSeveral || options.watch)) {
    throw new GridcastError({
      code: 'many-images-one-file',
      cause: 'standard output takes one image',
      remedy: 'With several scenes or shots, or with --watch, name a file or a folder with -o.',
    });
  }
  if (areSeveral && datasetFlagIn(options)) {
    throw new GridcastError({
      code: 'many-images-one-file',
      cause: `${datasetFlagIn(options)} describes one image, and ${options.allShots ? '--all-shots asks for several' : `there are ${count}`}`,
      remedy: 'Render one scene and one shot at a time.',
    });
  }
  if (areSeveral && !namesFolder(output, '.png', OTHER_TYPES)) {
    throw new GridcastError({
      file: output,
      code: 'many-images-one-file',
      cause: `one file cannot hold ${options.allShots ? 'an image of each shot' : `${count} images`}`,
      remedy: 'Name a folder with -o.',
    });
  }
  return sceneFiles.flatMap((sceneFile) => shots.map((shot) => requestFor(sceneFile, shot, options)));
}

function requestFor(sceneFile: string, shot: string | undefined, { output = '.' }: StillsOptions): Request {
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
  options: StillsOptions,
  host: CommandHost,
): Promise<void> {
  // Every scene's inputs must be known before the first write. To keep memory flat, the scenes are then loaded again.
  const planner = new StillPlanner(options, host);
  const valid: Request[] = [];
  const outputs: Output[] = [];
  let first: Still | undefined;
  const plan = async (request: Request): Promise<void> => {
    const still = await planner.plan(request);
    if (!still) return;
    valid.push(request);
    outputs.push(...outputsOf(still));
    first ??= still;
    // The shots are listed at each load, since an edit under --watch may add or remove one.
    if (!options.allShots || request.shot !== undefined) return;
    for (const shot of still.frames.scene.shots?.keys() ?? [])
      await plan(requestFor(request.sceneFile, shot, options));
  };
  for (const request of due) await plan(request);
  checkPlan({ outputs, inputs: all.flatMap(({ inputs }) => inputs) });
  const write = stillWriter(host.guard, options.jobs);
  for (const request of valid) {
    const still = request === valid[0] ? first : await planner.plan(request);
    if (!still) continue;
    const size = dimensions(scaledSize(still.frames.poses.start.camera, still.frames.scale));
    await write(still).then(() => {
      for (const { file } of [...still.layers, ...still.sidecars])
        host.say(`wrote ${file}${file === request.image?.file ? ` (${size})` : ''}`);
    }, host.fail);
  }
}

/** A scene file as it was loaded. */
interface Loaded {
  readonly sceneFile: string;
  /** Whether options replaced its own view, so that it cannot serve its shots. */
  readonly isReplaced: boolean;
  readonly views: ReturnType<typeof loadViews>;
  /** The one `Scene` that draws all the views, so that they share its level and its baked light. */
  drawn?: Scene;
}

/** Plans the still of each request. Shots of one scene that follow each other share one load. */
class StillPlanner {
  private latest?: Loaded;
  /** A broken scene gives the same error for each of its shots, and it is printed only once. */
  private readonly reported = new Set<string>();

  constructor(
    private readonly options: StillsOptions,
    private readonly host: CommandHost,
  ) {}

  async plan(request: Request): Promise<Still | undefined> {
    const { options, host, reported } = this;
    const { sceneFile, shot, image } = request;
    try {
      const loaded = this.load(request);
      const scene = (await loaded.views)(shot);
      request.inputs = scene.inputs;
      sayWarnings(sceneFile, scene, host);
      if (scene.summary) host.warn(`${sceneFile}: read ${scene.summary}`);
      const { scale = 1, door: doors } = options;
      const still = planStill(scene, image, scale, { ...options, loadedWith: options }, { doors });
      loaded.drawn ??= scene;
      return { ...still, frames: { ...still.frames, scene: loaded.drawn } };
    } catch (error) {
      if (error instanceof SceneError) request.inputs = [resolve(sceneFile), ...error.inputs];
      if (!reported.has(String(error))) host.fail(error);
      reported.add(String(error));
      return undefined;
    }
  }

  private load({ sceneFile, shot }: Request): Loaded {
    const loading = toLoadOptions({ ...this.options, shot });
    const isReplaced = replacesOwnView(loading);
    if (this.latest?.sceneFile !== sceneFile || this.latest.isReplaced !== isReplaced)
      this.latest = { sceneFile, isReplaced, views: loadViews(sceneFile, loading) };
    return this.latest;
  }
}
