import type { Explainers } from '../compare/explainers.ts';

/** The tools that `diff` and `test` use. A diff of two images loads none of them. */
export const EXPLAINERS: Explainers = {
  reviewScenes: async (...args) => new (await import('./review/scene-review.ts')).Review(...args),
  compareScreenshot: async (...args) => (await import('./fit/screenshot.ts')).compareScreenshot(...args),
  goldenRecords: async () => (await import('./review/golden-record.ts')).GOLDEN_RECORDS,
  measureCoverage: async (...args) => (await import('./coverage/measure.ts')).coverageOf(...args),
};
