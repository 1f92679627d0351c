import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../cli/sandbox.ts';
import { testMatcher } from './matcher.ts';

testMatcher({
  pool: 'threads',
  install(box) {
    mkdirSync(box.path('node_modules'));
    symlinkSync(ROOT, box.path('node_modules/gridcast'), 'junction');
    symlinkSync(join(ROOT, 'node_modules/vitest'), box.path('node_modules/vitest'), 'junction');
  },
});
