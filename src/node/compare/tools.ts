import type { Explainers } from './explainers.ts';

/** The tools that `diff` and `test` use. A diff of two images loads none of them. */
export const EXPLAINERS: Explainers = {
  reviewScenes: async (...args) => new (await import('./review.ts')).Review(...args),
  compareScreenshot: async (...args) => (await import('./screenshot.ts')).compareScreenshot(...args),
  goldenRecords: async () => (await import('./golden-record.ts')).GOLDEN_RECORDS,
  measureCoverage: async (...args) => (await import('./coverage.ts')).coverageOf(...args),
};
