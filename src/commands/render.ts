// The work of `render`: one image for each scene and shot.

import { GridcastError } from '../base/errors.ts';
import { datasetFlagIn } from '../datasets/plan.ts';
import { findScenes } from '../loading/find.ts';
import type { CommandHost } from '../loading/host.ts';
import { loadViews, replacesOwnView } from '../loading/load.ts';
import type { CommandOptions } from '../options/commands.ts';
import { Executor } from '../outputs/executor.ts';
import { drawColors } from '../render/draw.ts';
import type { Scene } from '../render/model/scene.ts';
import { toLoadOptions } from '../scene/flat-options.ts';
import { withChanges } from '../scene/view/changes.ts';
import { resolveState } from '../scene/view/view.ts';
import { runBatch, type Watch } from './batch/batch.ts';
import { imagePath, refuseBadStdout } from './batch/images.ts';
import type { BatchCommand, Loaded, Subject } from './batch/subject.ts';
import { planStill, stillTask } from './still.ts';

const OTHER_TYPES =
  'For a .gif, .apng, .mp4 or .webm file, use turntable or animate. For .npy depths, use --depth.';

type StillsOptions = CommandOptions<'render'>;

export async function renderStills(
  paths: string[],
  options: StillsOptions,
  host: CommandHost,
  watch?: Watch,
): Promise<void> {
  const search = await findScenes(paths);
  if (options.output === '-' && options.watch) {
    throw new GridcastError({
      code: 'many-images-one-file',
      cause: 'standard output takes one image',
      remedy: 'With --watch, name a file or a folder with -o.',
    });
  }
  await refuseBadStdout(options);
  await runBatch(search, () => new Stills(options, host), options, host, watch);
}

/** A scene file as it was loaded. */
interface Views {
  /** Its file and level, and whether options replaced its own view, so that it cannot serve its shots. */
  readonly key: string;
  readonly views: ReturnType<typeof loadViews>;
  /** The one `Scene` that draws all the views, so that they share its level and its baked light. */
  drawn?: Scene;
}

/** Shots of one scene that follow each other share one load. */
class Stills implements BatchCommand {
  readonly isAlwaysRecorded: boolean;
  private readonly executor: Executor;
  private latest?: Views;

  constructor(
    private readonly options: StillsOptions,
    private readonly host: CommandHost,
  ) {
    this.isAlwaysRecorded = datasetFlagIn(options) !== undefined;
    this.executor = new Executor(host.guard);
  }

  outputFor({ file, shot }: Subject): string {
    // A level that is itself a PNG must not have the same name as its render.
    const ending = shot === undefined && /\.png$/i.test(file) ? '-view' : '';
    return imagePath(this.options.output, ending, OTHER_TYPES);
  }

  async load(subject: Subject): Promise<Loaded> {
    const { host, executor } = this;
    const { file, level = this.options.level, shot } = subject;
    const options = { ...this.options, level, output: this.outputFor(subject) };
    const loading = toLoadOptions({ ...options, shot });
    const key = JSON.stringify([file, level, replacesOwnView(loading)]);
    if (this.latest?.key !== key) this.latest = { key, views: loadViews(file, loading) };
    const { latest } = this;
    const scene = (await latest.views)(shot);
    const { scale = 1, door: doors } = options;
    return {
      scene,
      draw: () => drawColors(scene, withChanges(scene, resolveState(scene), { doors }), { scale }),
      plan(destination) {
        if (scene.summary) host.warn(`${file}: read ${scene.summary}`);
        const still = planStill(scene, destination.fillAll({ ...options, loadedWith: options }), { doors });
        latest.drawn ??= scene;
        const frames = { ...still.frames, scene: latest.drawn };
        return stillTask(
          { ...still, frames },
          { destination, executor, threads: options.jobs, say: host.say },
        );
      },
    };
  }
}
