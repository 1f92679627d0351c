import { once } from 'node:events';
import { GridcastError } from '../../base/errors.ts';
import { errorCode } from '../../io/system-error.ts';
import { ENCODERS, type FfmpegVideo, ffmpegArguments } from './ffmpeg-arguments.ts';
import type { Sink } from './jobs.ts';

interface Encoding extends FfmpegVideo {
  /** The file that the user asked for. */
  readonly output: string;
  /** Where ffmpeg writes. */
  readonly temporary: string;
  readonly signal?: AbortSignal;
}

const KEPT_CHARACTERS = 4000;
const KEPT_LINES = 6;
const OTHER_OUTPUTS = 'write a .gif, an .apng or a folder of frames, which do not need ffmpeg';

/** Feeds RGBA frames to the user's ffmpeg. The process has always exited by the time this settles. */
export async function intoFfmpeg(encoding: Encoding, feed: (sink: Sink) => Promise<unknown>): Promise<void> {
  const { spawn } = await import('node:child_process');
  const { output, temporary, signal } = encoding;
  const ffmpeg = spawn('ffmpeg', ffmpegArguments(encoding, temporary), {
    stdio: ['pipe', 'ignore', 'pipe'],
    windowsHide: true,
  });
  await once(ffmpeg, 'spawn').catch((error: unknown) => {
    throw notStarted(output, errorCode(error));
  });

  let log = '';
  ffmpeg.stderr.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-KEPT_CHARACTERS);
  });
  const ended = new Promise((resolve) => ffmpeg.on('close', resolve));
  const kill = (): void => {
    ffmpeg.kill('SIGKILL');
    // Where `ffmpeg` is a script, the program that it started would keep these open.
    ffmpeg.stdin.destroy();
    ffmpeg.stderr.destroy();
  };
  const failure = (): GridcastError => failed(encoding, ffmpeg.signalCode ?? ffmpeg.exitCode, log);
  // `send` learns of a failed write through its callback.
  ffmpeg.stdin.on('error', () => {});

  async function send(frames: readonly Uint8Array[]): Promise<void> {
    const writes = frames.map((frame) => new Promise((resolve) => ffmpeg.stdin.write(frame, resolve)));
    if (!(await Promise.all(writes)).some(Boolean)) return;
    await ended;
    throw failure();
  }

  signal?.addEventListener('abort', kill);
  try {
    await feed(send);
    ffmpeg.stdin.end();
    await ended;
    signal?.throwIfAborted();
    if (ffmpeg.exitCode !== 0) throw failure();
  } finally {
    signal?.removeEventListener('abort', kill);
    kill();
    await ended;
  }
}

function notStarted(file: string, code: string | undefined): GridcastError {
  return new GridcastError({
    file,
    code: 'no-ffmpeg',
    cause: `a video needs ffmpeg, which ${code === 'ENOENT' ? 'is not on the PATH' : `could not be started (${code})`}`,
    remedy: `Install ffmpeg, or ${OTHER_OUTPUTS}.`,
  });
}

function failed(
  { kind, output, temporary }: Encoding,
  ending: string | number | null,
  log: string,
): GridcastError {
  const lines = log
    .replaceAll(`file:${temporary}`, () => output)
    .split(/[\r\n]+/)
    .filter(Boolean)
    .slice(-KEPT_LINES);
  const quoted = lines.map((line) => `\n  ffmpeg: ${line}`).join('');
  // Without the encoder its options are unknown too, and ffmpeg may report those first.
  if (
    /Unknown encoder|Encoder not found|Unrecognized option '(crf|preset|deadline|cpu-used|row-mt)'/.test(log)
  ) {
    return new GridcastError({
      file: output,
      code: 'no-encoder',
      cause: `this ffmpeg lacks the encoder ${ENCODERS[kind]}${quoted}`,
      remedy: `Install one that has it, or ${OTHER_OUTPUTS}.`,
    });
  }
  const how = typeof ending === 'string' ? `killed by ${ending}` : `exit code ${ending}`;
  return new GridcastError({
    file: output,
    code: 'ffmpeg-failed',
    cause: `ffmpeg stopped before the video was finished (${how})${quoted}`,
    remedy: `Check the disk, the memory and the frame size, or ${OTHER_OUTPUTS}.`,
  });
}
