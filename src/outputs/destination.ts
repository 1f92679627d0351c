// Where one scene's outputs go, and which of its stills and videos --resume may keep.

import { dirname } from 'node:path';
import type { Bitmap } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { openImage } from '../formats/decode.ts';
import { toBitmap } from '../formats/depth.ts';
import { isWholePng } from '../formats/png/chunks.ts';
import { checksumOf } from '../io/checksum.ts';
import { attempt, entryAt } from '../io/identity.ts';
import { peekFile } from '../io/read.ts';
import { named } from '../options/names.ts';
import { PATH_KEYS } from '../options/table.ts';
import { stampOf } from './ownership.ts';
import type { Output, OutputSeries } from './plan.ts';
import type { LoggedStamp, StampLog } from './stamp-log.ts';

/** In an output's path, this stands for the scene's name. */
export const SCENE_MARK = '{scene}';

export type Paths = { readonly [Key in (typeof PATH_KEYS)[number]]?: string };

export function fillIn(path: string, name: string): string {
  return path.replaceAll(SCENE_MARK, () => name);
}

/** Of all that decides a file's bytes. It is a function, since a lone still never needs it. */
export type Fingerprint = () => string;

interface Settings {
  /** The scene's file, and what takes the mark's place. Without them, paths are used as they are. */
  readonly scene?: { readonly file: string; readonly realFile: string; readonly name: string };
  /** The real path of the folder of scenes that the names mirror. */
  readonly root?: string;
  /** Without it, nothing is recorded. */
  readonly log?: StampLog;
  readonly resume?: boolean;
  readonly warn?: (message: string) => void;
}

export class Destination {
  /** The path with the mark that each filled one came from. */
  private readonly patterns = new Map<string, string>();

  constructor(private readonly settings: Settings = {}) {}

  readonly fill = <Path extends string | undefined>(path: Path): Path => {
    const { scene } = this.settings;
    if (!scene || !path?.includes(SCENE_MARK)) return path;
    const filled = fillIn(path, scene.name);
    this.patterns.set(filled, path);
    return filled as Path;
  };

  /** Fills in each option that names an output. */
  fillAll<Options extends Paths>(options: Options): Options {
    return { ...options, ...Object.fromEntries(PATH_KEYS.map((key) => [key, this.fill(options[key])])) };
  }

  /** An output as a plan must judge it. A name that was filled in is gridcast's choice, and not the user's. */
  readonly judged = (output: Output | OutputSeries): Output | OutputSeries => {
    const scene = this.settings.scene?.file;
    if (!('file' in output)) return { ...output, scene };
    const { file, isOurs } = output;
    const pattern = this.patterns.get(file);
    return {
      ...output,
      ...(pattern && { pattern, namedBy: 'gridcast', scene }),
      isOurs: () => isOurs?.() || this.wrote(file),
    };
  };

  /** A file that has changed since may be the user's own. --resume still mends an empty one, as a power cut leaves. */
  private wrote(file: string): boolean {
    const { log, resume } = this.settings;
    const entry = log && entryAt(file);
    if (!entry) return false;
    const isOf = ({ checksum }: LoggedStamp = {}): boolean =>
      checksum !== undefined && ((resume && entry.size === 0) || checksum === checksumOf(file));
    return isOf(log.find(file)) || isOf(log.findInOwnFolder(file));
  }

  /** Whether --resume keeps the file, since the log shows that it is intact and up to date. */
  keeps(file: string, fingerprint: Fingerprint): boolean {
    const { log, resume } = this.settings;
    const stamp = resume ? log?.find(file) : undefined;
    return (
      stamp?.fingerprint !== undefined &&
      stamp.fingerprint === fingerprint() &&
      stamp.checksum === checksumOf(file)
    );
  }

  /** For --resume, records a still that the log does not list, if it has the right pixels. */
  async adopt(file: string, fingerprint: Fingerprint, draw: () => Bitmap): Promise<void> {
    const { log, resume } = this.settings;
    if (resume && !log?.find(file) && (await stillShows(file, draw))) this.record(file, fingerprint);
  }

  /** Records a file that has just been written, or that is whole under a `temporary` name. */
  record(file: string, fingerprint: Fingerprint, temporary = file): void {
    if (this.settings.log) this.add(file, { fingerprint: fingerprint(), checksum: checksumOf(temporary) });
  }

  /** Records that the numbered frames at this path are the scene's, so that no namesake is sent there. */
  reserve(path: string): void {
    if (path !== this.fill(path)) this.add(this.fill(path), {});
  }

  /** The output itself is sound, so a log that cannot be written is no reason to fail. */
  private add(file: string, stamp: LoggedStamp): void {
    const { log, scene, root, warn } = this.settings;
    const isBelowRoot = scene && dirname(scene.realFile) !== root;
    try {
      log?.add(file, { ...stamp, scene: scene?.realFile, root: isBelowRoot ? root : undefined });
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
      const [fault] = error.faults;
      warn?.(`${fault.file}: ${fault.cause}, so ${named('resume')} will not know what this run wrote`);
    }
  }
}

/** Whether a file is a whole still of gridcast's with the very pixels that `draw` gives. */
export async function stillShows(file: string, draw: () => Bitmap): Promise<boolean> {
  const bytes = stampOf(file)?.role === 'still' && peekFile(file, Infinity);
  const image = bytes && isWholePng(bytes) && attempt(() => openImage(file));
  const stored = image && (await image.decodeExact().then(toBitmap, () => undefined));
  if (!stored) return false;
  const { width, data } = draw();
  return width === stored.width && Buffer.compare(data, stored.data) === 0;
}
