// The work of `map`.

import type { Bitmap } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { dimensions } from '../base/words.ts';
import { pngBytes } from '../formats/png/write.ts';
import { writeToStdout } from '../io/descriptor.ts';
import { findScenes } from '../loading/find.ts';
import type { CommandHost } from '../loading/host.ts';
import { beforeShot, loadScene } from '../loading/load.ts';
import type { CommandOptions } from '../options/commands.ts';
import type { Destination, Fingerprint } from '../outputs/destination.ts';
import { Executor, writeOutput } from '../outputs/executor.ts';
import type { Output } from '../outputs/plan.ts';
import { scaledSize } from '../render/draw.ts';
import { drawingVersion } from '../render/revisions.ts';
import { toLoadOptions } from '../scene/flat-options.ts';
import type { EyeOptions, LoadOptions } from '../scene/options.ts';
import { withChanges } from '../scene/view/changes.ts';
import { proposeState } from '../scene/view/view.ts';
import { digestData, sceneFingerprint, subjectOf } from '../sequence/fingerprint.ts';
import { drawMap } from '../tools/inspect/map/map.ts';
import { enlarged } from '../tools/inspect/map/swatch.ts';
import { runBatch } from './batch/batch.ts';
import { imagePath, refuseBadStdout } from './batch/images.ts';
import type { Loaded, Subject, Task } from './batch/subject.ts';

type MapsOptions = CommandOptions<'map'>;

export async function writeMaps(paths: string[], options: MapsOptions, host: CommandHost): Promise<void> {
  await refuseBadStdout(options);
  const output = imagePath(options.output, '-map');
  const load = ({ file, level = options.level }: Subject): Promise<Loaded> =>
    loadMap(file, { ...options, level }, output, host);
  await runBatch(await findScenes(paths), () => ({ outputFor: () => output, load }), options, host);
}

async function loadMap(
  file: string,
  options: MapsOptions,
  output: string,
  host: CommandHost,
): Promise<Loaded> {
  const view = toLoadOptions(options);
  const { cell, crop, scale = 1 } = options;
  // A map helps most when a shot's camera is inside a wall. Loading would reject that shot, so it is applied afterwards.
  const loading: LoadOptions & EyeOptions = { ...beforeShot(view), allowsAnyEye: true };
  const scene = await loadScene(file, loading);
  // This may throw, so it waits until the batch knows the scene's inputs.
  const prepare = (): LevelMap => {
    const { state: proposed, problem } = proposeState(scene, view);
    const state = withChanges(scene, proposed, { doors: options.door });
    const style = { cell, crop, trouble: problem?.cause };
    return {
      warning: problem && new GridcastError({ file, ...problem }).message,
      fingerprint() {
        const subject = subjectOf({ scene: sceneFingerprint(scene), scale }, state);
        return digestData([drawingVersion(scene), subject, style, { ...scene.path, places: undefined }]);
      },
      draw() {
        const drawn = drawMap(scene, state, style);
        scaledSize(drawn, scale);
        return enlarged(drawn, scale);
      },
    };
  };
  return { scene, draw: () => prepare().draw(), plan: (to) => mapTask(prepare(), to.fill(output), to, host) };
}

interface LevelMap {
  /** What is wrong with the camera. */
  readonly warning?: string;
  readonly fingerprint: Fingerprint;
  readonly draw: () => Bitmap;
}

function mapTask(
  { warning, fingerprint, draw }: LevelMap,
  file: string,
  destination: Destination,
  host: CommandHost,
): Task {
  if (warning) host.warn(warning);
  if (file === '-') return { outputs: [], run: async () => void writeToStdout(pngBytes(draw())) };
  const output: Output = { file, role: 'still', namedBy: 'user' };
  return {
    outputs: [output],
    kept: destination.keeps(file, fingerprint) ? file : undefined,
    async run() {
      await destination.adopt(file, fingerprint, draw);
      if (destination.keeps(file, fingerprint)) return host.say(`kept ${file}`);
      const image = draw();
      const png = pngBytes(image);
      await new Executor(host.guard).run([output], async () => {
        writeOutput({ ...output, produce: (write) => write(png) });
        destination.record(file, fingerprint);
      });
      host.say(`wrote ${file} (${dimensions(image)})`);
    },
  };
}
