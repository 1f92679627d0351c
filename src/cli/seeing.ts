// The work of `map` and `probe`.

import { dirname, join, parse } from 'node:path';
import { GridcastError } from '../core/errors.ts';
import type { Bitmap } from '../core/image/bitmap.ts';
import { explain } from '../core/inspect/explain.ts';
import { drawMap } from '../core/inspect/map/map.ts';
import { enlarged } from '../core/inspect/map/swatch.ts';
import { probePixel } from '../core/inspect/probe.ts';
import { scaledSize } from '../core/render/layers.ts';
import type { EyeOptions, LoadOptions } from '../core/scene/options.ts';
import type { Scene } from '../core/scene/scene.ts';
import { proposeState, resolveState } from '../core/scene/view/view.ts';
import { dimensions } from '../core/words.ts';
import { refuseTerminal, writeToStdout } from '../node/files/descriptor.ts';
import { makeFolder, namesFolder } from '../node/files/folder.ts';
import { writeAtomically } from '../node/files/write.ts';
import { pngBytes } from '../node/image/png/write.ts';
import { type Output, refuseClashes } from '../node/outputs/clashes.ts';
import { loadOptions } from './flags.ts';
import { interruptibly } from './interrupt.ts';
import { loadAndWarn } from './load.ts';
import type { MapFlags } from './map.ts';
import { print, printJson, say } from './messages.ts';
import type { ProbeFlags } from './probe.ts';

/** Where a picture goes, once it is known to harm nothing. */
function planOutput(file: string, scene: Scene, { output = '.', shot }: MapFlags, kind: string): string {
  const name = [parse(file).name, ...(shot === undefined ? [] : [shot]), kind].join('-');
  const planned: Output = namesFolder(output)
    ? { file: join(output, `${name}.png`), namedBy: 'gridcast' }
    : { file: output, namedBy: 'user' };
  refuseClashes([planned], scene.inputs);
  return planned.file;
}

async function writePicture(file: string, picture: Bitmap): Promise<void> {
  const png = pngBytes(picture);
  makeFolder(dirname(file));
  await interruptibly(async () => writeAtomically(file, (write) => write(png)));
  say(`wrote ${file} (${dimensions(picture)})`);
}

export async function map(file: string, flags: MapFlags): Promise<void> {
  if (flags.output === '-') await refuseTerminal('a PNG');
  const options = loadOptions(flags);
  const { shot, seed, ceiling, treat, cell, crop, scale } = flags;
  // A shot is taken only after loading, which would hold its eye to the rules.
  const loading: LoadOptions & EyeOptions = {
    ...(shot === undefined ? options : { seed, ceiling, treat }),
    allowsAnyEye: true,
  };
  const scene = await loadAndWarn(file, loading);
  const { state, problem } = proposeState(scene, options);
  const output = flags.output === '-' ? undefined : planOutput(file, scene, flags, 'map');
  // Lights stop no ray, and a map is drawn even of a scene that has too many.
  const drawn = drawMap({ ...scene, lights: undefined }, state, { cell, crop, trouble: problem?.cause });
  scaledSize(drawn, scale);
  const picture = enlarged(drawn, scale);
  if (problem) say(new GridcastError({ file, ...problem }).message);
  if (output === undefined) writeToStdout(pngBytes(picture));
  else await writePicture(output, picture);
}

function refuseStrayFlags({ output, cell, crop }: ProbeFlags): void {
  if (output === '-') {
    throw new GridcastError({
      cause: 'standard output takes the explanation, so it cannot take the picture too',
      remedy: 'Name a file with -o.',
    });
  }
  if (output === undefined && (cell || crop)) {
    throw new GridcastError({
      cause: `${cell ? '--cell' : '--crop'} is for the picture, and none is asked for`,
      remedy: 'Add -o ray.png, or leave it out.',
    });
  }
}

/** With `--scale`, the pixel is one of the enlarged picture. */
export async function probe(file: string, [x, y]: number[], flags: ProbeFlags): Promise<void> {
  refuseStrayFlags(flags);
  const { cell, crop, scale } = flags;
  const scene = await loadAndWarn(file, loadOptions(flags));
  const state = resolveState(scene);
  const { width, height } = scaledSize(state.camera, scale);
  if (x >= width || y >= height) {
    throw new GridcastError({
      file,
      cause: `pixel (${x}, ${y}) is outside the ${width}×${height} frame`,
      remedy: `Give a column from 0 to ${width - 1} and a row from 0 to ${height - 1}, or the --size or --scale of your picture.`,
    });
  }
  const output = flags.output === undefined ? undefined : planOutput(file, scene, flags, 'probe');
  const result = probePixel(scene, state, Math.floor(x / scale), Math.floor(y / scale));
  if (output) await writePicture(output, drawMap(scene, state, { cell, crop, probe: result }));
  if (flags.json) printJson(result);
  else print(explain(result));
}
