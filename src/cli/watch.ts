// Watches files by polling their paths. File system events would miss editors that save by renaming, files that do
// not exist yet, and network disks. A scene has few files, so polling costs very little.

import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { reportError, say } from './messages.ts';

const POLL_MS = 25;
/** An eager watch polls at this interval plus a millisecond for each file, up to `POLL_MS`. */
const EAGER_POLL_MS = 6;
/** A file's times come from a clock that only ticks now and then, so a change can seem older than it is. */
const FILE_CLOCK_LAG_MS = 20;

interface Watched {
  /** The files to watch. A run may replace this list. */
  readonly inputs: readonly string[];
}

/**
 * Runs all items once, and then again each item whose inputs change. An eager watch prints nothing and reacts sooner,
 * but may read a file that is still being saved and so run twice. That is harmless for work that writes no file.
 */
export async function watch<Item extends Watched>(
  items: readonly Item[],
  run: (changed: readonly Item[]) => Promise<void>,
  { isEager = false } = {},
): Promise<never> {
  for (let due = items, known = await readVersions(items); ; ) {
    const started = Date.now() - FILE_CLOCK_LAG_MS;
    await run(due).catch(reportError);
    if (!isEager) say('watching for changes; Ctrl-C stops');

    // A file that was first used by this run has no earlier version, and may have changed since it was read.
    const before = known;
    known = await readVersions(items);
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

async function readVersions(items: readonly Watched[]): Promise<Versions> {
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

/** Waits until the files differ from `known` and have stopped changing, so that a save in progress is not read. */
async function settledChange(items: readonly Watched[], known: Versions, pause: number): Promise<Versions> {
  for (let previous = known; ; ) {
    await sleep(pause);
    const latest = await readVersions(items);
    if (!same(latest, known) && same(latest, previous)) return latest;
    previous = latest;
  }
}
