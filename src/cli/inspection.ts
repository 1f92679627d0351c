// The work of `map` and `probe`.

import { join, parse } from 'node:path';
import { GridcastError } from '../core/errors.ts';
import type { Bitmap } from '../core/image/bitmap.ts';
import { explain } from '../core/inspect/explain.ts';
import { drawMap, type MapOptions } from '../core/inspect/map/map.ts';
import { enlarged } from '../core/inspect/map/swatch.ts';
import { probeAgainst, probePixel } from '../core/inspect/probe.ts';
import { scaledSize } from '../core/render/layers.ts';
import { type EyeOptions, importOptionsOf, type LoadOptions } from '../core/scene/options.ts';
import type { Scene } from '../core/scene/scene.ts';
import { withChanges } from '../core/scene/view/changes.ts';
import { proposeState, resolveState } from '../core/scene/view/view.ts';
import { dimensions } from '../core/words.ts';
import { refuseTerminal, writeToStdout } from '../node/files/descriptor.ts';
import { namesFolder } from '../node/files/folder.ts';
import { openImage } from '../node/image/decode.ts';
import { toBitmap } from '../node/image/depth.ts';
import { pngBytes } from '../node/image/png/write.ts';
import { execute } from '../node/outputs/executor.ts';
import type { Output } from '../node/outputs/plan.ts';
import { type CameraFlags, type DoorFlags, loadOptions } from './flags.ts';
import { interruptibly } from './interrupt.ts';
import { loadAndWarn, print, printJson, say } from './messages.ts';

export interface MapFlags extends CameraFlags, DoorFlags, Pick<MapOptions, 'cell' | 'crop'> {
  readonly output?: string;
}

export interface ProbeFlags extends MapFlags {
  readonly json?: boolean;
  readonly against?: string;
}

function outputFor(file: string, { output = '.', shot }: MapFlags, command: string): Output {
  const name = [parse(file).name, ...(shot === undefined ? [] : [shot]), command].join('-');
  return namesFolder(output)
    ? { file: join(output, `${name}.png`), role: 'still', namedBy: 'gridcast' }
    : { file: output, role: 'still', namedBy: 'user' };
}

async function writeImage(output: Output, image: Bitmap, { inputs }: Pick<Scene, 'inputs'>): Promise<void> {
  const png = pngBytes(image);
  await execute({ outputs: [{ ...output, produce: (write) => write(png) }], inputs }, interruptibly);
  say(`wrote ${output.file} (${dimensions(image)})`);
}

export async function map(file: string, flags: MapFlags): Promise<void> {
  if (flags.output === '-') await refuseTerminal('a PNG');
  const options = loadOptions(flags);
  const { shot, seed, ceiling, cell, crop, scale } = flags;
  // A map helps most when a shot's camera is inside a wall. Loading would reject that shot, so it is applied afterwards.
  const loading: LoadOptions & EyeOptions = {
    ...(shot === undefined
      ? { ...options, lookAt: undefined }
      : { seed, ceiling, ...importOptionsOf(flags) }),
    allowsAnyEye: true,
  };
  const scene = await loadAndWarn(file, loading);
  const { state: proposed, problem } = proposeState(scene, options);
  const state = withChanges(scene, proposed, { doors: flags.door });
  const output = flags.output === '-' ? undefined : outputFor(file, flags, 'map');
  const drawn = drawMap(scene, state, { cell, crop, trouble: problem?.cause });
  scaledSize(drawn, scale);
  const image = enlarged(drawn, scale);
  if (problem) say(new GridcastError({ file, ...problem }).message);
  if (output === undefined) writeToStdout(pngBytes(image));
  else await writeImage(output, image, scene);
}

function checkProbeFlags({ output, cell, crop }: ProbeFlags): void {
  if (output === '-') {
    throw new GridcastError({
      code: 'stdout-in-use',
      cause: 'the map cannot go to standard output, because the explanation is printed there',
      remedy: 'Name a file with -o.',
    });
  }
  if (output === undefined && (cell || crop)) {
    throw new GridcastError({
      code: 'needless-option',
      cause: `${cell ? '--cell' : '--crop'} applies to the map, which is only drawn with -o`,
      remedy: 'Add -o ray.png, or leave it out.',
    });
  }
}

/** With `--scale`, x and y refer to the enlarged image. */
export async function probe(file: string, [x, y]: number[], flags: ProbeFlags): Promise<void> {
  checkProbeFlags(flags);
  const { cell, crop, scale, against } = flags;
  const image = against === undefined ? undefined : openImage(against);
  const size =
    flags.size ??
    (image && { width: Math.ceil(image.width / scale), height: Math.ceil(image.height / scale) });
  const scene = await loadAndWarn(file, loadOptions({ ...flags, size }));
  const state = withChanges(scene, resolveState(scene), { doors: flags.door });
  const { width, height } = scaledSize(state.camera, scale);
  if (image && (image.width !== width || image.height !== height)) {
    throw new GridcastError({
      file: against,
      code: 'size-mismatch',
      cause: `the screenshot is ${dimensions(image)}, and the frame ${width}×${height}`,
      remedy: "Leave out --size and --scale, and the frame takes the screenshot's size.",
    });
  }
  if (x >= width || y >= height) {
    throw new GridcastError({
      file,
      code: 'out-of-range',
      cause: `pixel (${x}, ${y}) is outside the ${width}×${height} frame`,
      remedy: `Give a column from 0 to ${width - 1} and a row from 0 to ${height - 1}, or the --size or --scale of your image.`,
    });
  }
  const output = flags.output === undefined ? undefined : outputFor(file, flags, 'probe');
  const ours = probePixel(scene, state, Math.floor(x / scale), Math.floor(y / scale));
  const result = image ? probeAgainst(ours, toBitmap(await image.decodeExact()), x, y) : ours;
  const inputs = [...scene.inputs, ...(against === undefined ? [] : [against])];
  if (output) await writeImage(output, drawMap(scene, state, { cell, crop, probe: result }), { inputs });
  if (flags.json) printJson(result);
  else print(explain(result));
}
