// The entry gridcast/vitest. Importing it adds `toMatchGolden` to vitest's `expect`.

import { afterAll, expect } from 'vitest';
import { ledgerOf, type SnapshotState } from './matcher/ledger.ts';
import { toMatchGolden } from './matcher/matcher.ts';
import type { GoldenOptions } from './matcher/options.ts';

export type { GoldenOptions };

declare module 'vitest' {
  // Its type parameters differ between versions of vitest, and may be left out.
  interface Matchers {
    /** Compares a scene, a bitmap, or the path of a scene or an image, with its golden image. Await it. */
    toMatchGolden(options?: GoldenOptions): Promise<void>;
    /** `name` tells apart the goldens of one test. */
    toMatchGolden(name: string, options?: GoldenOptions): Promise<void>;
  }
}

expect.extend({ toMatchGolden });

// A test file whose last golden is obsolete never calls the matcher. Outside a test run, there is no file to hook into.
if ('__vitest_worker__' in globalThis) {
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads the fixtures that a hook needs from this pattern.
  afterAll(({}, suite) => {
    const { snapshotState } = expect.getState();
    if (snapshotState) ledgerOf(snapshotState as unknown as SnapshotState, suite?.file);
  });
}
