// A still or a video keeps the same bytes whatever it was made from, so its stamp is kept in a hidden log for its folder.
// Each write adds a line, so any number of runs can share one log. The last line about a file counts.

import { constants } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { MIB } from '../base/limits.ts';
import { writeAll } from '../io/descriptor.ts';
import { makeFolder } from '../io/folder.ts';
import { attempt, entryAt, pathFrom, realPath, withParents } from '../io/identity.ts';
import { decodeLoosely, readRegularFile } from '../io/read.ts';
import { explainingFailure } from '../io/system-error.ts';
import { hiddenFileFor } from './hidden.ts';
import { TABLE_EXTENSION, withTable } from './stamp-table.ts';
import { writeAtomically } from './write.ts';

export interface LoggedStamp {
  /** The scene file that the output shows. */
  readonly scene?: string;
  /** The folder of scenes that the run mirrored, if the scene lies in a folder below it. */
  readonly root?: string;
  /** These two are absent for numbered frames, which have stamps of their own. */
  readonly fingerprint?: string;
  readonly checksum?: number;
}

/** Its paths start at the outputs' folder, so a project can be moved. */
interface Line extends LoggedStamp {
  readonly file: string;
}

const LARGEST_LOG = 256 * MIB;
/** A run that only adds a line does not read more than this, or a program that writes many videos would slow down. */
const LARGEST_TIDIED_LOG = MIB / 4;
const { O_APPEND, O_CREAT, O_WRONLY } = constants;

export class StampLog {
  private readonly file: string;
  private readonly realFolder: string;
  /** By file, once the log has been read. */
  private lines?: Map<string, Line>;
  /** Whether most of its lines are outdated, or the last was cut short. */
  private needsRewriting = false;

  /** Like a dataset's manifest, a new log goes beside the folder, unless it `isInside`. */
  constructor(
    readonly folder: string,
    readonly isInside = false,
  ) {
    this.file = hiddenFileFor(join(folder, 'stills+videos'), TABLE_EXTENSION, isInside ? [] : [folder]);
    this.realFolder = realPath(resolve(folder));
  }

  get exists(): boolean {
    return entryAt(this.file) !== undefined;
  }

  /** What was last written under this name, unless it has been removed. It may have been changed since. */
  find(file: string): Omit<LoggedStamp, 'root'> | undefined {
    const line = this.read().get(pathFrom(this.folder, file));
    if (!line || this.isGone(line)) return undefined;
    return { ...line, scene: line.scene && resolve(this.realFolder, line.scene) };
  }

  /** A run that is given a file's full name, as under make, uses the log of the folder that the file lies in. */
  findInOwnFolder(file: string): Omit<LoggedStamp, 'root'> | undefined {
    return pathFrom(this.folder, dirname(file)) === '' ? undefined : new StampLog(dirname(file)).find(file);
  }

  /** The nearest folder that an earlier run mirrored, of those that are or hold `folder`. */
  rootOver(folder: string): string | undefined {
    const lines = [...this.read().values()];
    return withParents(folder).find((each) => {
      const root = pathFrom(this.realFolder, each);
      return lines.some((line) => line.root === root && !this.isGone(line));
    });
  }

  add(file: string, { scene, root, fingerprint, checksum }: LoggedStamp): void {
    const line: Line = {
      file: pathFrom(this.folder, file),
      scene: scene && pathFrom(this.realFolder, scene),
      root: root && pathFrom(this.realFolder, root),
      fingerprint,
      checksum,
    };
    const entry = entryAt(this.file);
    const lines = entry && entry.size > LARGEST_TIDIED_LOG ? this.lines : this.read();
    const earlier = lines?.get(line.file);
    if (earlier && textOf(earlier) === textOf(line)) return;
    lines?.set(line.file, line);
    makeFolder(dirname(this.file));
    if (this.needsRewriting && entry?.isFile()) this.rewrite();
    else {
      const append = (descriptor: number): unknown => writeAll(descriptor, Buffer.from(textOf(line)));
      explainingFailure(this.file, 'write', () =>
        withTable(this.file, O_WRONLY | O_CREAT | O_APPEND, append),
      );
    }
  }

  private read(): Map<string, Line> {
    if (this.lines) return this.lines;
    const text = this.exists && attempt(() => decodeLoosely(readRegularFile(this.file, LARGEST_LOG)));
    const texts = (text || '').split('\n');
    const lines = texts.map((each) => attempt(() => JSON.parse(each))).filter(isLine);
    this.lines = new Map(lines.map((line) => [line.file, line]));
    this.needsRewriting = texts.at(-1) !== '' || texts.length - 1 > 2 * this.lines.size;
    return this.lines;
  }

  private rewrite(): void {
    const lines = [...this.read().values()].filter((line) => !this.isGone(line));
    writeAtomically(this.file, (write) => write(Buffer.from(lines.map(textOf).join(''))));
    this.needsRewriting = false;
  }

  private isGone({ file, checksum }: Line): boolean {
    return checksum !== undefined && !entryAt(resolve(this.folder, file));
  }
}

function isLine(data?: Partial<Record<keyof Line, unknown>>): data is Line {
  return typeof data?.file === 'string' && typeof (data.scene ?? '') === 'string';
}

function textOf(line: Line): string {
  return `${JSON.stringify(line)}\n`;
}
