// A still or a video keeps the same bytes whatever it was made from, so its stamp is kept in a hidden log for its folder.
// Each write adds a line, so any number of runs can share one log. The last line about a file counts.

import { appendFileSync, constants } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { MIB } from '../base/limits.ts';
import { makeFolder } from '../io/folder.ts';
import { attempt, entryAt, realPath } from '../io/identity.ts';
import { decodeLoosely, readRegularFile } from '../io/read.ts';
import { explainingFailure } from '../io/system-error.ts';
import { hiddenFileFor } from './hidden.ts';
import { TABLE_EXTENSION } from './stamp-table.ts';
import { writeAtomically } from './write.ts';

export interface LoggedStamp {
  /** The scene file that the output shows. */
  readonly scene?: string;
  /** These two are absent for numbered frames, which have stamps of their own. */
  readonly fingerprint?: string;
  readonly checksum?: number;
}

/** Its paths start at the outputs' folder, so a project can be moved. */
interface Line extends LoggedStamp {
  readonly file: string;
}

const LARGEST_LOG = 256 * MIB;
const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = constants;

export class StampLog {
  private readonly file: string;
  private readonly lines = new Map<string, Line>();
  private readonly realFolder: string;
  /** Whether most of its lines are outdated, or the last was cut short. */
  private needsRewriting: boolean;

  /** Like a dataset's manifest, a new log goes beside the folder, unless it `isInside`. */
  constructor(
    readonly folder: string,
    isInside = false,
  ) {
    this.file = hiddenFileFor(join(folder, 'stills+videos'), TABLE_EXTENSION, isInside ? [] : [folder]);
    this.realFolder = realPath(resolve(folder));
    const text = entryAt(this.file) && attempt(() => decodeLoosely(readRegularFile(this.file, LARGEST_LOG)));
    const texts = (text ?? '').split('\n');
    const isCutShort = texts.pop() !== '';
    for (const line of texts.map((each) => attempt(() => JSON.parse(each))))
      if (typeof line?.file === 'string' && typeof (line.scene ?? '') === 'string')
        this.lines.set(line.file, line);
    this.needsRewriting = isCutShort || texts.length > 2 * this.lines.size;
  }

  get isEmpty(): boolean {
    return this.lines.size === 0;
  }

  /** What was last written under this name, unless it has been removed. It may have been changed since. */
  find(file: string): LoggedStamp | undefined {
    const line = this.lines.get(pathFrom(this.folder, file));
    if (!line || this.isGone(line)) return undefined;
    return { ...line, scene: line.scene && resolve(this.realFolder, line.scene) };
  }

  add(file: string, { scene, fingerprint, checksum }: LoggedStamp): void {
    const line: Line = {
      file: pathFrom(this.folder, file),
      scene: scene && pathFrom(this.realFolder, scene),
      fingerprint,
      checksum,
    };
    const earlier = this.lines.get(line.file);
    if (earlier && textOf(earlier) === textOf(line)) return;
    this.lines.set(line.file, line);
    makeFolder(join(this.file, '..'));
    if (this.needsRewriting && entryAt(this.file)?.isFile()) this.rewrite();
    else {
      const flag = O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK;
      explainingFailure(this.file, 'write', () =>
        appendFileSync(this.file, textOf(line), { flag } as object),
      );
    }
  }

  private rewrite(): void {
    const lines = [...this.lines.values()].filter((line) => !this.isGone(line));
    writeAtomically(this.file, (write) => write(Buffer.from(lines.map(textOf).join(''))));
    this.needsRewriting = false;
  }

  private isGone({ file, checksum }: Line): boolean {
    return checksum !== undefined && !entryAt(resolve(this.folder, file));
  }
}

function pathFrom(folder: string, file: string): string {
  return relative(folder, file).replaceAll(sep, '/');
}

function textOf(line: Line): string {
  return `${JSON.stringify(line)}\n`;
}
