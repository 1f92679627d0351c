import { describeFailures, testScenes } from 'gridcast';
import { expect, test } from 'vitest';

test('every scene matches its goldens', async () => {
  const run = await testScenes({ scenes: ['scenes'], snapshots: 'snapshots', prune: true });
  expect(describeFailures(run)).toBe('');
});
