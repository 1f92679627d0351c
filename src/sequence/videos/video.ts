// Writes a sequence as one piece: a video (a GIF, APNG, MP4 or WebM file) or a stream on stdout.

import { statSync } from 'node:fs';
import type { Size } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { grouped } from '../../base/words.ts';
import { type FileSink, isClosedPipe, streamToStdout } from '../../io/descriptor.ts';
import { explainingFailure } from '../../io/system-error.ts';
import { named } from '../../options/names.ts';
import { replaceWhenFilled } from '../../outputs/write.ts';
import { scaledSize } from '../../render/draw.ts';
import { drawingVersion } from '../../render/revisions.ts';
import { digestData, subjectsDigest } from '../fingerprint.ts';
import type { FileWork, JobOptions } from '../frame-files.ts';
import type { Frames } from '../frames.ts';
import type { LayerKinds } from '../layers.ts';
import { intoFfmpeg } from './ffmpeg.ts';
import { paddedSize } from './ffmpeg-arguments.ts';
import { gifTiming } from './gif-timing.ts';
import { sendAnimation, sendFrames } from './jobs.ts';

const VIDEO_KINDS = ['gif', 'apng', 'mp4', 'webm'] as const;
/** Browsers show a frame of under 11 ms for a tenth of a second. */
const FASTEST_APNG = 90;

interface VideoOptions {
  readonly quality?: number;
  readonly loop?: number;
}

export interface Video extends VideoOptions {
  readonly file: string;
  readonly kind: (typeof VIDEO_KINDS)[number];
  readonly fps: number;
}

/** The options that only some kinds of video take. */
const KINDS_TAKING = { quality: ['mp4', 'webm'], loop: ['gif', 'apng'] } as const;

/** The video that `file` names, or undefined if it has no video's extension. */
export function videoAt(file: string, fps: number, options: VideoOptions = {}): Video | undefined {
  const kind = VIDEO_KINDS.find((each) => file.toLowerCase().endsWith(`.${each}`));
  for (const option of ['quality', 'loop'] as const) {
    const [one, other] = KINDS_TAKING[option];
    if (options[option] === undefined || kind === one || kind === other) continue;
    throw new GridcastError({
      code: 'needless-option',
      option,
      cause: `${named(option)} is only for .${one} and .${other} videos`,
      remedy: `Leave it out, or give ${named('output')} a name that ends in .${one} or .${other}.`,
    });
  }
  return kind && { file, kind, fps, quality: options.quality, loop: options.loop };
}

/** A hash of every frame that a video shows, and of how they are encoded. */
export function videoFingerprint(frames: Frames, { file: _, ...encoding }: Video): string {
  return digestData([encoding, drawingVersion(frames.scene), subjectsDigest(frames, frames.part)]);
}

/** The size of a video whose frames are drawn at `size`. Only an MP4 cannot hold an odd side. */
export function videoSize({ kind }: Video, size: Size): Size {
  return kind === 'mp4' ? paddedSize(size) : size;
}

/** A warning if the frame rate is higher than the format can play. */
export function speedWarning({ kind, fps }: Video, count: number): string | undefined {
  if (kind === 'apng' && fps > FASTEST_APNG && count > 1)
    return `browsers play an APNG of over ${FASTEST_APNG} frames a second at only 10, so lower ${named('fps')} if it is for a web page`;
  const shown = kind === 'gif' ? gifTiming(count, fps).images : count;
  if (shown >= count) return undefined;
  return `a GIF plays at most 50 frames a second, so it shows ${grouped(shown)} of them in the same time`;
}

/** Writes a video atomically, and returns its size in bytes. `onFilled` is given the file just before it takes its name. */
export function writeVideo(
  frames: Frames,
  video: Video,
  options: JobOptions,
  onFilled: (temporary: string) => void,
): Promise<number> {
  const { file, kind, fps, quality, loop: plays } = video;
  const fill = async (write: FileSink, temporary: string): Promise<number> => {
    if (kind === 'gif' || kind === 'apng') {
      return sendAnimation(frames, { kind, fps, plays }, options, async (pieces) => {
        for (const piece of pieces) write(piece);
      });
    }
    const size = scaledSize(frames.poses.start.camera, frames.scale);
    const encoding = { kind, ...size, fps, quality, output: file, temporary, signal: options.signal };
    await intoFfmpeg(encoding, (sink) =>
      sendFrames({ frames, layers: [], coding: 'rgba' }, {}, options, sink),
    );
    return explainingFailure(file, 'write', () => statSync(temporary).size);
  };
  return replaceWhenFilled(file, fill, onFilled);
}

/** Writes frames to stdout. Returns the number of bytes, or undefined if the reader closed the pipe early. */
export async function writeStream(
  work: FileWork,
  kinds: LayerKinds,
  isRaw: boolean,
  options: JobOptions,
): Promise<number | undefined> {
  try {
    return await sendFrames({ ...work, coding: isRaw ? 'rgba' : 'png' }, kinds, options, streamToStdout);
  } catch (error) {
    if (isClosedPipe(error)) return undefined;
    throw error;
  }
}
