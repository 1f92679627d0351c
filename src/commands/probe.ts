// The work of `probe`.

import { join, parse } from 'node:path';
import type { Bitmap } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { dimensions } from '../base/words.ts';
import { openImage } from '../formats/decode.ts';
import { toBitmap } from '../formats/depth.ts';
import { pngBytes } from '../formats/png/write.ts';
import { namesFolder } from '../io/folder.ts';
import { type CommandHost, sayWarnings } from '../loading/host.ts';
import { loadWithOrigins } from '../loading/load.ts';
import type { CommandOptions } from '../options/commands.ts';
import { execute } from '../outputs/executor.ts';
import type { Output } from '../outputs/plan.ts';
import { scaledSize } from '../render/draw.ts';
import { toLoadOptions } from '../scene/flat-options.ts';
import { withChanges } from '../scene/view/changes.ts';
import { resolveState } from '../scene/view/view.ts';
import { drawMap } from '../tools/inspect/map/map.ts';
import { type Probe, probeAgainst, probePixel } from '../tools/inspect/probe.ts';
import { linesBehind } from '../tools/view/lines.ts';

function outputFor(file: string, output: string, shot: string | undefined): Output {
  const name = [parse(file).name, ...(shot === undefined ? [] : [shot]), 'probe'].join('-');
  return namesFolder(output)
    ? { file: join(output, `${name}.png`), role: 'still', namedBy: 'gridcast' }
    : { file: output, role: 'still', namedBy: 'user' };
}

async function writeImage(
  output: Output,
  image: Bitmap,
  inputs: readonly string[],
  host: CommandHost,
): Promise<void> {
  const png = pngBytes(image);
  await execute({ outputs: [{ ...output, produce: (write) => write(png) }], inputs }, host.guard);
  host.say(`wrote ${output.file} (${dimensions(image)})`);
}

function checkProbeOptions({ output, cell, crop }: CommandOptions<'probe'>): void {
  if (output === '-') {
    throw new GridcastError({
      code: 'stdout-in-use',
      option: 'output',
      cause: 'the map cannot go to standard output, because the explanation is printed there',
      remedy: 'Name a file with -o.',
    });
  }
  if (output === undefined && (cell || crop)) {
    throw new GridcastError({
      code: 'needless-option',
      option: cell ? 'cell' : 'crop',
      cause: `${cell ? '--cell' : '--crop'} applies to the map, which is only drawn with -o`,
      remedy: 'Add -o ray.png, or leave it out.',
    });
  }
}

/** With `--scale`, x and y refer to the enlarged image. */
export async function probeScene(
  file: string,
  [x, y]: number[],
  options: CommandOptions<'probe'>,
  host: CommandHost,
): Promise<Probe> {
  checkProbeOptions(options);
  const { cell, crop, scale = 1, against } = options;
  const image = against === undefined ? undefined : openImage(against);
  const size =
    options.size ??
    (image && { width: Math.ceil(image.width / scale), height: Math.ceil(image.height / scale) });
  const { scene, origins } = await loadWithOrigins(file, toLoadOptions({ ...options, size }));
  sayWarnings(file, scene, host);
  const state = withChanges(scene, resolveState(scene), { doors: options.door });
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
  const output = options.output === undefined ? undefined : outputFor(file, options.output, options.shot);
  const ours = probePixel(scene, state, Math.floor(x / scale), Math.floor(y / scale));
  const result = image ? probeAgainst(ours, toBitmap(await image.decodeExact()), x, y) : ours;
  const inputs = [...scene.inputs, ...(against === undefined ? [] : [against])];
  if (output) await writeImage(output, drawMap(scene, state, { cell, crop, probe: result }), inputs, host);
  return { ...result, sources: linesBehind(result.ray.hit, scene, origins) };
}
