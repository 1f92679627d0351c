import { inject } from 'vitest';

if (inject('buildFailed')) throw new Error('gridcast could not be built, so this file was not run');
