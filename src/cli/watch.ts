// Watching is polling by path. File events miss saves by rename, files and folders that do not exist yet,
// and network disks; a scene has few files, so looking at each of them costs next to nothing.

import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { reportTrouble, say } from './messages.ts';

const POLL_MS = 25;
/** An eager watch waits this long, and a millisecond more for each file, up to the usual time. */
const EAGER_POLL_MS = 6;

interface Watched {
  /** A run may change these. */
  readonly inputs: readonly string[];
}

/**
 * Runs all items, and from then on those whose inputs change. An eager watch is silent and quicker, and so more likely
 * to read a slow save twice. That suits work that writes no file.
 */
export async function watch<Item extends Watched>(
  items: readonly Item[],
  run: (changed: readonly Item[]) => Promise<void>,
  { isEager = false } = {},
): Promise<never> {
  for (let due = items, known = await look(items); ; ) {
    const started = Date.now();
    await run(due).catch(reportTrouble);
    if (!isEager) say('watching for changes; Ctrl-C stops');

    // A file that this run was the first to name may have changed since it was read.
    const before = known;
    known = await look(items);
    for (const [file, version] of known) {
      known.set(file, before.get(file) ?? (version.changedAt < started ? version : UNKNOWN));
    }

    const pause = isEager ? Math.min(EAGER_POLL_MS + known.size, POLL_MS) : POLL_MS;
    const latest = await settledChange(items, known, pause);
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
async function settledChange(items: readonly Watched[], known: Versions, pause: number): Promise<Versions> {
  for (let previous = known; ; ) {
    await sleep(pause);
    const latest = await look(items);
    if (!same(latest, known) && same(latest, previous)) return latest;
    previous = latest;
  }
}
