import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const LAUNCHER = join(import.meta.dirname, '../bin/gridcast.cjs');
// `npm run bench` has just built, so the launcher need not look for changed sources, as an installed one does not.
process.env.GRIDCAST_BUILT = '1';
const REPORT_PEAK = join(import.meta.dirname, 'report-peak.cjs');

/** One figure of the report. */
export interface Row {
  readonly what: string;
  readonly value: number;
  /** The measurements behind it. */
  readonly detail: string;
  readonly atMost?: number;
  readonly atLeast?: number;
}

export interface Workload {
  /** The scene file to measure. */
  readonly scene: string;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Runs the contenders in turns, so that all meet the same load on the machine. Each gives its own milliseconds. */
export async function race(
  rounds: number,
  ...contenders: (() => number | Promise<number>)[]
): Promise<number[]> {
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) times[index].push(await contender());
  }
  return times.map(median);
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function ratio(
  what: string,
  ours: number,
  theirs: number,
  unit: string,
  target: Partial<Row> = {},
): Row {
  const detail = `${Number(ours.toPrecision(3))} ÷ ${Number(theirs.toPrecision(3))} ${unit}`;
  return { what, value: ours / theirs, detail, ...target };
}

/** Runs a program to its end, and returns what it wrote to stderr. */
export function run(program: string, args: readonly string[], status = 0): string {
  // That variable doubles Node's start-up time, which would flatter any ratio to it.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const result = spawnSync(program, args, { env, encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe'] });
  if (result.status !== status)
    throw new Error(`${program} ${args.join(' ')}: ${result.error ?? result.stderr}`);
  return result.stderr;
}

export function gridcast(args: readonly string[], status = 0): void {
  run(process.execPath, [LAUNCHER, ...args], status);
}

export function peakMegabytes(args: readonly string[], status = 0): number {
  // Through a shell that stays, since a process starts with its parent's peak as its own.
  const command = [process.execPath, '--require', REPORT_PEAK, LAUNCHER, ...args];
  const messages = run('sh', ['-c', '"$@"; exit $?', 'sh', ...command], status);
  return (Number(messages.trimEnd().split('\n').at(-1)) * 1024) / 1e6;
}

export async function inScratchFolder<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'gridcast-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The time of a whole process that writes into a new folder. */
export function timeInto(args: (folder: string) => readonly string[]): Promise<number> {
  return inScratchFolder((folder) => timed(() => gridcast(args(folder))));
}
