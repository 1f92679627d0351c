// Tests run the built command, workers and kernels. So however they are started, dist/ is brought up to date first.

import { join } from 'node:path';
import { buildIfStale } from '../src/build/freshness.ts';

export default function setup(project) {
  // The types are slow to build. The tests that pack the package need them, and any other test asks for itself.
  const steps = project.name === 'outside' ? ['code', 'types'] : ['code'];
  const build = () => buildIfStale(join(import.meta.dirname, '..'), steps);
  if (!build()) throw new Error('gridcast could not be built, so no test was run');
  // This spares each of the thousands of commands its own check.
  process.env.GRIDCAST_BUILT = '1';
  // An error thrown here would end watch mode, so file-setup.ts throws it.
  project.onTestsRerun(() => project.provide('buildFailed', !build()));
}
