// The goldens of one test file, as vitest's snapshots. Each has an entry in the file's .snap, so that vitest numbers them
// and finds the obsolete ones. Like snapshots, they are written after the file's last test, and a retry starts afresh.

import { hash } from 'node:crypto';
import { basename, join } from 'node:path';
import type { RunnerTestFile } from 'vitest';
import { GridcastError } from '../../base/errors.ts';
import { removeGolden } from '../../compare/golden-files.ts';
import type { Run } from '../../compare/results.ts';
import { recordedOwner } from '../../outputs/ownership.ts';

export type Result = 'added' | 'matched' | 'unmatched' | 'updated';

/** The parts of vitest's `SnapshotState` that are used here. Its own ways to match take only text. */
export interface SnapshotState extends Record<Result, { increment(testId: string): void }> {
  readonly testFilePath: string;
  readonly snapshotPath: string;
  /** Which snapshots may be written: all with -u, and none in CI. */
  readonly snapshotUpdateState: 'all' | 'new' | 'none';
  probeExpectedSnapshot(test: { testId: string; testName: string }): { key: string; markAsChecked(): void };
  _addSnapshot(key: string, text: string, options: object): void;
  clearTest(testId: string): void;
  getUncheckedKeys(): string[];
  markSnapshotsAsCheckedForTest(testName: string): void;
  pack(): Promise<{ uncheckedKeys: string[] }>;
}

/** At four bytes each, these still leave room in a file's name. */
const LONGEST_TITLE = 48;

const ledgers = new WeakMap<SnapshotState, Ledger>();

/** Only a vitest that is too old gives no `file`, and that is refused. */
export function ledgerOf(state: SnapshotState, file?: RunnerTestFile): Ledger {
  const ledger = ledgers.get(state) ?? new Ledger(state, file);
  ledgers.set(state, ledger);
  return ledger;
}

export class Ledger {
  /** The folder of the test file's own goldens. */
  readonly folder: string;
  /** Each run of `test` that looked for a scene's renamed goldens. It draws every shot, so the shots share it. */
  readonly runs = new Map<string, Promise<Run>>();
  private readonly writes = new Map<string, (() => Promise<unknown>)[]>();

  constructor(
    readonly state: SnapshotState,
    file?: RunnerTestFile,
  ) {
    if (!state.probeExpectedSnapshot || !state.snapshotUpdateState) {
      throw new GridcastError({
        code: 'wrong-argument',
        cause: 'toMatchGolden does not work with this version of vitest',
        remedy: 'Install vitest 4.1.4 or later, or use testScenes.',
      });
    }
    this.folder = `${state.snapshotPath.replace(/\.snap$/, '')}.goldens`;
    // vitest has no hooks for these two moments.
    const { clearTest, pack } = state;
    state.clearTest = (testId) => {
      this.writes.delete(testId);
      clearTest.call(state, testId);
    };
    state.pack = async () => {
      for (const write of [...this.writes.values()].flat()) await write();
      // A test that fails, as on a broken scene, never reaches its later goldens.
      if (file?.result?.state === 'fail')
        for (const key of state.getUncheckedKeys())
          state.markSnapshotsAsCheckedForTest(key.replace(/ \d+$/, ''));
      const summary = await pack.call(state);
      if (state.snapshotUpdateState === 'all') this.remove(summary.uncheckedKeys.map(nameOf));
      return summary;
    };
  }

  /** Takes the test's next key, as in "doors > open 2", and gives the name of its golden. */
  claim(testId: string, testName: string): { key: string; name: string } {
    const { key, markAsChecked } = this.state.probeExpectedSnapshot({ testId, testName });
    markAsChecked();
    return { key, name: nameOf(key) };
  }

  /** Gives a golden its entry, unless nothing may be written. */
  list(key: string): void {
    if (this.state.snapshotUpdateState !== 'none')
      this.state._addSnapshot(key, `${basename(this.folder)}/${nameOf(key)}`, {});
  }

  writeLater(testId: string, write: () => Promise<unknown>): void {
    this.writes.set(testId, [...(this.writes.get(testId) ?? []), write]);
  }

  /** A key may be that of a snapshot of text, which has no golden. */
  private remove(names: readonly string[]): void {
    for (const name of names) if (recordedOwner(join(this.folder, name))) removeGolden(this.folder, name);
  }
}

/** The checksum tells apart keys that differ only in case, in punctuation or in the middle of a long title. */
function nameOf(key: string): string {
  const title = [...(key.normalize().match(/[\p{L}\p{N}]+/gu) ?? []).join('-')];
  title.splice(LONGEST_TITLE / 2, title.length - LONGEST_TITLE, ...(title.length > LONGEST_TITLE ? '-' : ''));
  return `${title.join('')}-${hash('sha1', key).slice(0, 8)}.png`;
}
