// Chooses the name that takes the place of {scene}. It mirrors the scene's folders, as in act1/level01, except that an
// output stays where it lies, and never takes the place of a namesake's.

import { readdirSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { GridcastError } from '../../base/errors.ts';
import { FileSet } from '../../io/file-set.ts';
import { attempt, entryAt, isWithin, realEntry, statOf } from '../../io/identity.ts';
import { mirroredName, stemKey } from '../../loading/mirror.ts';
import { fillIn, SCENE_MARK, stillShows } from '../../outputs/destination.ts';
import { stampOf } from '../../outputs/ownership.ts';
import type { StampLog } from '../../outputs/stamp-log.ts';
import type { BatchCommand, Request, Subject } from './subject.ts';

export class Names {
  /** The run's scenes, by their names without folders. */
  private readonly byStem = new Map<string, string[]>();
  /** The scene that each unrecorded still was found to be of. */
  private readonly owners = new Map<string, string | undefined>();

  /** `folder` holds all the `files` of the run. */
  constructor(
    private readonly search: { readonly files: readonly string[]; readonly folder: string },
    private readonly command: BatchCommand,
    private readonly log: StampLog,
    private readonly warn: (message: string) => void,
  ) {
    for (const file of search.files) {
      const namesakes = this.byStem.get(stemKey(file)) ?? [];
      this.byStem.set(stemKey(file), namesakes);
      namesakes.push(realEntry(resolve(file)));
    }
  }

  /** Throws if the name is that of another scene's output, as `cave-door` is for `cave` with the shot `door`. */
  async choose(subject: Request): Promise<string> {
    const name = await this.bestName(subject);
    const output = this.command.outputFor(subject);
    const file = fillIn(output, name);
    const owner = output.includes(SCENE_MARK) && entryAt(file) && this.log.find(file)?.scene;
    if (!owner || !entryAt(owner) || isSameScene(owner, realEntry(resolve(subject.file)))) return name;
    throw new GridcastError({
      file,
      code: 'output-clash',
      cause: `this is an output of ${relative('.', owner)}, so it is not replaced for ${subject.file}`,
      remedy: 'Rename one of the scenes, or delete the file if it is no longer wanted.',
    });
  }

  private async bestName(subject: Request): Promise<string> {
    const output = this.command.outputFor(subject);
    const names = possibleNames(subject);
    let depth = mirroredName(subject.file, this.search.folder).split('/').length - 1;
    if (!output.includes(SCENE_MARK)) return names[depth];

    const scene = realEntry(resolve(subject.file));
    const files = names.map((name) => fillIn(output, name));
    const owners = files.map((file) => this.recordedNamesake(file, scene));
    const isOwn = (owner: string | undefined): boolean => owner !== undefined && isSameScene(owner, scene);
    if (owners.some(isOwn)) return names[owners.findIndex(isOwn)];

    // Where the log is lost, an output in a folder that is named after the scene's is still the scene's.
    if (this.log.isInside && !isWithin(scene, this.log.folder)) {
      const deepest = files.findLastIndex((file, at) => !owners[at] && entryAt(file));
      if (deepest > depth) return names[deepest];
    }

    // 0.2.0 put every still straight into the folder, and a lone still is not recorded.
    const isStill = (at: number): boolean => !owners[at] && stampOf(files[at])?.role === 'still';
    if (isStill(0) && (depth === 0 || !isStill(depth))) {
      if (!this.owners.has(files[0])) this.owners.set(files[0], await this.findOwner(files[0], subject));
      if (isOwn(this.owners.get(files[0]))) return names[0];
      depth ||= 1;
    }
    return names.find((_, at) => at >= depth && !owners[at]) ?? names[names.length - 1];
  }

  /** Scenes of the same name in the folders next to, above and below the scene's. The project may end at the outputs' folder. */
  namesakesNear(file: string): string[] {
    const scene = realEntry(resolve(file));
    const home = dirname(scene);
    if (isWithin(this.log.folder, home)) return [];
    const folders = [home, dirname(home)].flatMap((folder) => [folder, ...foldersIn(folder)]);
    return folders
      .map((folder) => join(folder, basename(scene)))
      .filter((each) => each !== scene && entryAt(each));
  }

  /** The scene of this name that the log gives a file to, if it is still there. */
  private recordedNamesake(file: string, scene: string): string | undefined {
    const owner = this.log.find(file)?.scene;
    return owner && stemKey(owner) === stemKey(scene) && entryAt(owner) ? owner : undefined;
  }

  /**
   * Which namesake a still is of, where nothing records it: the oldest whose picture it shows, or else the only one that
   * is older than the still. A younger scene that the run does not name may be a backup, and does not count. Nor
   * does a file that the scene extends.
   */
  private async findOwner(still: string, subject: Request): Promise<string | undefined> {
    const bornAt = (file: string): number => Number(statOf(file)?.birthtimeMs);
    const isOlder = (file: string): boolean => bornAt(file) <= Number(statOf(still)?.mtimeMs);
    const named = this.byStem.get(stemKey(subject.file)) ?? [];
    const read = new FileSet(subject.inputs);
    const near = this.namesakesNear(subject.file).filter((file) => isOlder(file) && !read.find(file));
    const scenes = [...new Set([...named, ...near])];
    if (scenes.length === 1) return scenes[0];
    for (const file of scenes.sort((one, other) => bornAt(one) - bornAt(other)))
      if (await this.shows(still, { ...subject, file })) return file;
    const older = scenes.filter(isOlder);
    if (older.length === 1) return older[0];
    const list = scenes.map((file) => relative('.', file)).join(' or ');
    this.warn(`${still}: left as it is, since it may be of ${list}, and is the picture of none`);
    return undefined;
  }

  private async shows(still: string, subject: Subject): Promise<boolean> {
    try {
      const { draw } = await this.command.load(subject);
      return draw !== undefined && (await stillShows(still, draw));
    } catch (error) {
      if (error instanceof GridcastError) return false;
      throw error;
    }
  }
}

/** A subject's name with none of its folders, with the nearest one, and so on. */
function possibleNames({ file, level, shot }: Subject): string[] {
  const { root, dir, name } = parse(resolve(file));
  const folders = relative(root, dir).split(sep).filter(Boolean);
  const last = `${name}${level === undefined ? '' : `/${level}`}${shot === undefined ? '' : `-${shot}`}`;
  return Array.from({ length: folders.length + 1 }, (_, count) =>
    [...folders.slice(folders.length - count), last].join('/'),
  );
}

/** A level and the scene that was imported from it share their outputs. */
function isSameScene(one: string, other: string): boolean {
  return dirname(one) === dirname(other) && stemKey(one) === stemKey(other);
}

function foldersIn(folder: string): string[] {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}
