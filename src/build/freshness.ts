// Tells whether dist/ was built from today's sources. In a clone, the launcher runs a built copy of this at every start.

import { readFileSync, statSync } from 'node:fs';
import { crc32 } from 'node:zlib';

/** The checksum is compared only if the time differs, so that a file that was merely touched or copied is unchanged. */
export type FileState = readonly [modifiedMs: number, bytes: number, checksum: number];
/** By path from the clone's root. */
export type FileStates = Record<string, FileState>;

export type StepName = 'kernels' | 'code' | 'types';

export interface BuildRecord {
  /** Stands for the Node and the installed packages that made the build. */
  readonly tools: string;
  /** What each step read and wrote when it last succeeded. */
  readonly steps: { [Name in StepName]?: FileStates };
}

export const RECORD_FILE = 'dist/.build/record.json';

export function readRecord(root: string): BuildRecord | undefined {
  try {
    return JSON.parse(readFileSync(`${root}/${RECORD_FILE}`, 'utf8'));
  } catch {
    return undefined;
  }
}

export function readState(file: string): FileState {
  const { mtimeMs, size } = statSync(file);
  return [mtimeMs, size, crc32(readFileSync(file))];
}

/** A new file needs no check: it matters only once another file has changed to import it. */
export function isFresh(root: string, files: FileStates | undefined): boolean {
  for (const name in files) {
    const file = `${root}/${name}`;
    const [then, now] = [files[name], statSync(file, { throwIfNoEntry: false })];
    if (now?.size !== then[1]) return false;
    if (now.mtimeMs !== then[0] && crc32(readFileSync(file)) !== then[2]) return false;
  }
  return files !== undefined;
}

/** Brings these steps up to date. Returns false if the build failed, which says why. */
export function buildIfStale(root: string, steps: readonly StepName[] = ['code']): boolean {
  const record = readRecord(root);
  if (steps.every((step) => isFresh(root, record?.steps[step]))) return true;
  // Loaded late, since it would slow every start.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const args = ['--import', 'tsx', 'src/build/build.ts', ...steps];
  // The command's stdout may be carrying an image.
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: ['ignore', 2, 2] });
  // The build exits with 2 after an error of its own. With 1, Node could not load it.
  if (status === 1)
    console.error(`gridcast's build did not start. If a package is missing, run \`npm ci\` in ${root}`);
  return status === 0;
}
