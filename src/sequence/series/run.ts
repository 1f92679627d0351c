// The steps of a run that writes or verifies numbered files, whether they hold frames or episodes.

import { availableParallelism } from 'node:os';
import type { Size } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { counted, dimensions, grouped } from '../../base/words.ts';
import { named } from '../../options/names.ts';
import type { Values } from '../../options/option.ts';
import type { FRAME_SERIES, JOBS } from '../../options/table.ts';
import { Executor, type Guard } from '../../outputs/executor.ts';
import type { SeriesRole } from '../../outputs/ownership.ts';
import { checkPlan, type Outputs, type ProducedOutput } from '../../outputs/plan.ts';
import type { JobOptions, Progress, Tally } from '../frame-files.ts';
import type { Part } from '../frames.ts';
import { type Cleaning, cleanExtras, refuseExtras } from './extras.ts';
import { describeFiles } from './frame-names.ts';
import { naming, refuseLateMismatch, refuseMismatch } from './mismatches.ts';
import { type Numbered, seriesOutput } from './series.ts';
import { confirmSeries, isStale, verifySeries, verifySidecar } from './verify.ts';

export interface SeriesOptions extends Values<typeof FRAME_SERIES & typeof JOBS> {
  /** Aborting stops the run, leaves only complete files, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface SequenceResult {
  /** The number of frames in the sequence, or in the chosen part. */
  frames: number;
  /** How many of them `resume` kept. */
  kept: number;
  /** How many files `clean` removed. */
  removed: number;
  /** The problems that `verify` found, one line each. */
  flaws: string[];
  /** Problems that did not stop the run. */
  warnings: string[];
}

/** What the caller supplies to a run: a way to interrupt it, and somewhere to log. */
export interface Host {
  readonly guard: Guard;
  /** Receives reports of what was written. */
  readonly say?: (message: string) => void;
  readonly warn?: (message: string) => void;
}

export interface SeriesPlan {
  readonly role: SeriesRole;
  /** One for each layer. The first is the one that messages name. */
  readonly numbered: readonly Numbered[];
  readonly part: Part;
  /** The files that the run reads, and must not replace. */
  readonly inputs: readonly string[];
  /** How the run's settings differ from those of the files that are there, in words. */
  readonly changes: () => string | undefined;
}

/** How long a job took, and what it gave. */
export interface Timed<Result> {
  readonly result: Result;
  readonly seconds: number;
}

/** A run calls `verify`, or else `check`, `clean`, `timed` with its job, `confirm` and `report`. */
export class SeriesRun {
  readonly result: SequenceResult;
  readonly executor: Executor;
  /** The numbered files, as a plan lists them. */
  readonly outputs: Outputs;

  constructor(
    private readonly plan: SeriesPlan,
    private readonly options: SeriesOptions,
    private readonly host: Host,
  ) {
    this.result = { frames: plan.part.count, kept: 0, removed: 0, flaws: [], warnings: [] };
    this.executor = new Executor(host.guard);
    this.outputs = plan.numbered.map((numbered) => seriesOutput(numbered, options.resume));
  }

  /** Lists the flaws of the numbered files and the sidecars. If they have none, it asks for any other stale files. */
  async verify(sidecars: readonly ProducedOutput[], findStale = (): Iterable<string> => []): Promise<void> {
    const { numbered, part } = this.plan;
    const { onProgress, signal } = this.options;
    const { flaws } = this.result;
    let done = 0;
    const onFile = (): void =>
      onProgress?.({ step: 'files', done: ++done, total: numbered.length * part.count });
    for (const series of numbered) flaws.push(...(await verifySeries(series, onFile, signal)));
    flaws.push(...sidecars.flatMap(verifySidecar));
    if (flaws.length === 0) for (const file of findStale()) flaws.push(`stale ${file}`);
    const changes = flaws.some(isStale) && this.plan.changes();
    if (changes) this.warn(naming('the files were made with other settings', changes));
  }

  /** Throws unless the numbered files and the `others` may all be written. It changes nothing, and returns warnings. */
  check(others: Outputs): string[] {
    checkPlan({ outputs: [...this.outputs, ...others], inputs: this.plan.inputs });
    return this.checkExisting();
  }

  /** The rest of `check`, for a run whose plan has been checked: the files that it would leave must match its own. */
  checkExisting(): string[] {
    const { numbered, changes } = this.plan;
    if (!this.options.clean) refuseExtras(numbered);
    return refuseMismatch(numbered, changes);
  }

  /** With --clean, removes the files beyond the end. */
  clean(): void {
    const { numbered, inputs } = this.plan;
    // In reverse order, since a .flo file is recognised as gridcast's only while its mask exists.
    if (this.options.clean) this.tellOf(cleanExtras(numbered.toReversed(), inputs));
  }

  /** Runs a job that writes these outputs, and cleans up if it fails. */
  async timed<Result>(outputs: Outputs, work: (job: JobOptions) => Promise<Result>): Promise<Timed<Result>> {
    const { jobs: threads = availableParallelism(), onProgress } = this.options;
    const start = process.uptime();
    const result = await this.executor.run(outputs, (signal) => work({ threads, signal, onProgress }));
    return { result, seconds: process.uptime() - start };
  }

  /** Throws if another run has meanwhile replaced these files, or written others that do not match them. */
  confirm(): void {
    this.plan.numbered.forEach(confirmSeries);
    refuseLateMismatch(this.plan.numbered);
  }

  /** Says what was written and kept. `framesEach` is for files of several frames, and `also` is a file to name too. */
  report(
    { result: { bytes, kept }, seconds }: Timed<Tally>,
    size: Size,
    { framesEach, also }: { framesEach?: number; also?: string } = {},
  ): void {
    const { role, numbered, part } = this.plan;
    this.result.kept = kept;
    const written = part.count - kept;
    const files = describeFiles(numbered[0].names, part) + (also ? `, and ${also}` : '');
    if (part.count === 0) this.say(`wrote no ${role}s: this shard has none`);
    else if (written === 0) this.say(`kept ${counted(kept, role)}, ${files}`);
    else {
      const length = framesEach ? ` of ${counted(framesEach, 'frame')}` : '';
      const andKept = kept > 0 ? ` and kept ${grouped(kept)}` : '';
      const figures = formatWork(size, written * (framesEach ?? 1), bytes, seconds);
      this.say(`wrote ${counted(written, role)}${length}${andKept}, ${files} (${figures})`);
    }
  }

  tellOf({ removed, summary, warnings }: Cleaning): void {
    this.result.removed += removed;
    if (summary) this.say(summary);
    for (const warning of warnings) this.warn(warning);
  }

  warn(message: string): void {
    this.result.warnings.push(message);
    this.host.warn?.(message);
  }

  say(message: string): void {
    this.host.say?.(message);
  }
}

export function formatWork(size: Size, frames: number, bytes: number, seconds: number): string {
  const weight = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return `${dimensions(size)}, ${weight} in ${seconds.toFixed(2)} s, ${formatRate(frames / seconds)}`;
}

export function formatRate(framesPerSecond: number): string {
  return `${framesPerSecond.toFixed(framesPerSecond < 10 ? 1 : 0)} frames/s`;
}

/** `hasLayers` is whether a video or a stream has numbered files beside it. */
export function refuseConflictingOptions(
  options: SeriesOptions & { readonly output: string; readonly raw?: boolean },
  isVideoOrStream: boolean,
  count: number,
  hasLayers = false,
): void {
  const { output, raw, clean, range, shard, verify } = options;
  const refuse = (option: string, cause: string, remedy: string, file?: string): never => {
    throw new GridcastError({ file, code: 'conflicting-options', option, cause, remedy });
  };
  if (raw && output !== '-')
    refuse(
      'raw',
      `${named('raw')} writes to standard output only`,
      `Set ${named('output')} to - and redirect it, or leave out ${named('raw')}.`,
      output,
    );
  if (clean && (range || shard))
    refuse(
      'clean',
      'a part of a sequence never removes anything',
      `Use ${named('clean')} without ${named('range')} and ${named('shard')}.`,
    );
  if (clean && verify)
    refuse(
      'verify',
      `${named('verify')} never changes files, so it cannot be used with ${named('clean')}`,
      'Leave one of them out.',
    );
  if (!isVideoOrStream) return;
  for (const name of ['resume', 'verify', 'clean'] as const) {
    if (!options[name] || (name === 'clean' && hasLayers)) continue;
    refuse(
      name,
      `${named(name)} works on numbered files, not on a single file or a stream`,
      `Leave out ${named(name)}, or name a folder or a pattern with ${named('output')}.`,
    );
  }
  if (count === 0)
    throw new GridcastError({
      code: 'no-frames',
      option: 'shard',
      cause: 'this shard has no frames, and a video or a stream needs at least one',
      remedy: 'Use fewer shards.',
    });
}
