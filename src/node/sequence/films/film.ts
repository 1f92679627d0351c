import { fstatSync } from 'node:fs';
import { scaledSize } from '../../../core/render/layers.ts';
import { writeAll } from '../../files/descriptor.ts';
import { replaceWhenDone } from '../../files/replace.ts';
import { explainingFailure } from '../../files/system-error.ts';
import { intoFfmpeg } from './ffmpeg.ts';
import { type FilmOptions, type Footage, pourFrames } from './footage.ts';
import { pourGif } from './gif.ts';
import type { FilmKind } from './kind.ts';
import { intoStdout } from './stdout.ts';

export interface Film extends Footage {
  readonly kind: FilmKind;
  readonly output: string;
}

/** Writes a film, whole or not at all, into a folder that exists. Or writes a stream, until its reader closes it. */
export async function writeFilm(
  { kind, output, ...footage }: Film,
  options: FilmOptions,
): Promise<'done' | 'closed'> {
  if (kind === 'png-stream' || kind === 'raw-stream') {
    return intoStdout((sink) => pourFrames(footage, kind === 'png-stream' ? 'png' : 'rgba', options, sink));
  }
  await replaceWhenDone(output, async (temporary, descriptor) => {
    if (kind === 'gif') {
      return pourGif(footage, options, async (pieces) => {
        for (const piece of pieces) explainingFailure(output, 'write', () => writeAll(descriptor, piece));
      });
    }
    const size = scaledSize(footage.poses.start.camera, footage.scale);
    const video = { kind, ...size, fps: footage.fps, output, temporary, signal: options.signal };
    // Only the finished file has a size, so the last frame waits for it.
    let fed = 0;
    const onFrame = (): void => {
      if (++fed < footage.part.count) options.onFrame(0);
    };
    await intoFfmpeg(video, (sink) => pourFrames(footage, 'rgba', { ...options, onFrame }, sink));
    options.onFrame(fstatSync(descriptor).size);
  });
  return 'done';
}
