import type { Coverage, SceneCoverage, Share } from './results.ts';

/** If nothing was measured, every minimum above 0 fails. */
export function totalCoverage(scenes: readonly SceneCoverage[], minimum: number | undefined): Coverage {
  const { covered, total } = sumOf(scenes);
  // 57 of 100 meets 57, though the product of the floats may fall just short.
  const passed = !minimum || (total > 0 && covered * 100 >= minimum * total - 1e-6);
  return { covered, total, ...(minimum !== undefined && { minimum }), passed, scenes };
}

export function sumOf(shares: readonly Share[]): Share {
  const sum = (key: keyof Share): number => shares.reduce((count, share) => count + share[key], 0);
  return { covered: sum('covered'), total: sum('total') };
}
