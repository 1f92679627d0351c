// Watching is polling by path. File events miss saves by rename, files and folders that do not exist yet,
// and network disks; a scene has few files, so looking at each of them costs next to nothing.

import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { reportTrouble, say } from './messages.ts';

const POLL_MS = 40;

interface Watched {
  /** A run may change these. */
  readonly inputs: readonly string[];
}

/** Runs all items, and from then on those whose inputs change. */
export async function watch<Item extends Watched>(
  items: readonly Item[],
  run: (changed: readonly Item[]) => Promise<void>,
): Promise<never> {
  for (let due = items, known = await look(items); ; ) {
    const started = Date.now();
    await run(due).catch(reportTrouble);
    say('watching for changes; Ctrl-C stops');

    // A file that this run was the first to name may have changed since it was read.
    const before = known;
    known = await look(items);
    for (const [file, version] of known) {
      known.set(file, before.get(file) ?? (version.changedAt < started ? version : UNKNOWN));
    }

    const latest = await settledChange(items, known);
    due = items.filter(({ inputs }) => inputs.some((file) => latest.get(file)?.key !== known.get(file)?.key));
    known = latest;
  }
}

interface Version {
  /** Differs once the file is changed, replaced, made or removed. */
  readonly key: string;
  readonly changedAt: number;
}

type Versions = Map<string, Version>;

const MISSING: Version = { key: 'missing', changedAt: 0 };
const UNKNOWN: Version = { key: 'unknown', changedAt: 0 };

async function look(items: readonly Watched[]): Promise<Versions> {
  const versions: Versions = new Map();
  for (const file of new Set(items.flatMap(({ inputs }) => inputs))) {
    const version = await stat(file).then(
      ({ ino, size, mtimeMs, ctimeMs }) => ({
        key: [ino, size, mtimeMs, ctimeMs].join(),
        changedAt: ctimeMs,
      }),
      () => MISSING,
    );
    versions.set(file, version);
  }
  return versions;
}

function same(a: Versions, b: Versions): boolean {
  return [...a].every(([file, { key }]) => b.get(file)?.key === key);
}

/** Waits until the files differ from `known` and hold still, so that a save in progress is not read. */
async function settledChange(items: readonly Watched[], known: Versions): Promise<Versions> {
  for (let previous = known; ; ) {
    await sleep(POLL_MS);
    const latest = await look(items);
    if (!same(latest, known) && same(latest, previous)) return latest;
    previous = latest;
  }
}
