import type { Size } from '../../base/bitmap.ts';
import { SEQUENCE } from '../../options/table.ts';

type FfmpegKind = 'mp4' | 'webm';

export interface FfmpegVideo {
  readonly kind: FfmpegKind;
  readonly width: number;
  readonly height: number;
  readonly fps: number;
  /** From 1 to 100. */
  readonly quality?: number;
}

export const ENCODERS = { mp4: 'libx264', webm: 'libvpx-vp9' } as const;

/** Encoding takes longer than drawing. Each encoder is at its fastest setting that costs little size at equal quality. */
const SETTINGS = {
  mp4: '-preset faster -movflags +faststart',
  webm: '-b:v 0 -deadline realtime -cpu-used 5 -row-mt 1',
} as const;

const DEFAULT_QUALITY = SEQUENCE.quality.default;
/**
 * Each encoder's CRF at the default quality, and how much it drops for each further point of quality. H.264's never
 * reaches 0 (lossless), which few players support.
 */
const CRF = { mp4: { usual: 18, slope: 0.45 }, webm: { usual: 24, slope: 0.56 } } as const;

function crfOf({ kind, quality = DEFAULT_QUALITY }: FfmpegVideo): number {
  return Math.round(CRF[kind].usual - CRF[kind].slope * (quality - DEFAULT_QUALITY));
}

/** Older versions of ffmpeg take the tags from these options, and newer ones from the frames. */
const TAG_OPTIONS = '-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv';
const TAG_FILTER = 'setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv';

/** 4:2:0 needs even sides, so an odd side repeats its last row or column. Scaling would blur every pixel. */
export function paddedSize({ width, height }: Size): Size {
  return { width: width + (width % 2), height: height + (height % 2) };
}

function filters({ kind, width, height }: FfmpegVideo): string[] {
  const padded = paddedSize({ width, height });
  const [right, bottom] = [padded.width - width, padded.height - height];
  const convert = [
    'scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd',
    'format=yuv420p',
    'setsar=1',
    TAG_FILTER,
  ];
  if (right + bottom === 0) return convert;
  const pad = [
    `pad=${padded.width}:${padded.height}`,
    `fillborders=right=${right}:bottom=${bottom}:mode=smear`,
  ];
  // VP9, unlike H.264, can hold the true size.
  return [...pad, ...convert, ...(kind === 'webm' ? [`crop=${width}:${height}:0:0:exact=1`] : [])];
}

/** Reads RGBA frames from stdin, and overwrites `file`. */
export function ffmpegArguments(video: FfmpegVideo, file: string): string[] {
  const { kind, width, height, fps } = video;
  const options = [
    '-hide_banner -loglevel error -xerror -y',
    `-f rawvideo -pixel_format rgba -video_size ${width}x${height} -framerate ${fps} -i pipe:0`,
    `-vf ${filters(video).join(',')}`,
    `-c:v ${ENCODERS[kind]} -crf ${crfOf(video)} ${SETTINGS[kind]} ${TAG_OPTIONS} -fflags +bitexact -f ${kind}`,
  ];
  // Without the prefix, ffmpeg could mistake the name for an option or a protocol.
  return [...options.flatMap((line) => line.split(' ')), `file:${file}`];
}
