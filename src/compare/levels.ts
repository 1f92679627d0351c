// Two files that hold several levels are compared level by level.

import { levelsIn } from '../loading/classify.ts';
import type { LoadOptions } from '../scene/options.ts';
import { type CompareOptions, compare, type PairVerdict } from './compare.ts';
import type { Explainers } from './explainers.ts';
import { isOneView, type Source } from './sources.ts';

export interface LevelPair {
  /** Absent where each file is loaded as it is. */
  readonly level?: string;
  /** Set for a level that only one file has. */
  readonly status?: 'added' | 'removed';
}

/**
 * Pairs levels by name. A file of any other format is paired with a project's first level, and the project's other
 * levels are listed only if `listsRest`.
 */
export async function pairLevels(
  sources: readonly [Source, Source],
  view: LoadOptions = {},
  listsRest = false,
): Promise<LevelPair[]> {
  if (view.level !== undefined || isOneView(view)) return [{}];
  const [before, after] = await Promise.all(
    sources.map(async (source): Promise<string[]> => (typeof source === 'string' ? levelsIn(source) : [])),
  );
  const pairs = [...new Set([...after, ...before])].map(
    (level): LevelPair => ({
      level,
      status: !before.includes(level) ? 'added' : after.includes(level) ? undefined : 'removed',
    }),
  );
  if (before.length === 0 || after.length === 0) return [{}, ...(listsRest ? pairs.slice(1) : [])];
  return before.length > 1 || after.length > 1 ? pairs : [{}];
}

export type LevelsVerdict = PairVerdict & { readonly level?: string };

/** Like `compare`. For files with several levels, the verdict is that of the first `level` that differs. */
export async function compareLevels(
  expected: Source,
  actual: Source,
  options: CompareOptions,
  explainers: Explainers,
): Promise<LevelsVerdict> {
  const warnings = new Set<string>();
  const withWarnings = (): { warnings?: string[] } => (warnings.size > 0 ? { warnings: [...warnings] } : {});
  for (const { level, status } of await pairLevels([expected, actual], options.view)) {
    if (level === undefined) return compare(expected, actual, options, explainers);
    if (status) return { status, level, ...withWarnings() };
    const verdict = await compare(
      expected,
      actual,
      { ...options, view: { ...options.view, level } },
      explainers,
    );
    for (const warning of verdict.warnings ?? []) warnings.add(warning);
    if (verdict.status !== 'same') return { ...verdict, level, ...withWarnings() };
  }
  return { status: 'same', ...withWarnings() };
}
