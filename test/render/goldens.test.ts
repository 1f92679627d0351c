import 'gridcast/vitest';
import { basename } from 'node:path';
import { describeFailures, loadScene, testScenes } from 'gridcast';
import { expect, test } from 'vitest';
import { shippedScenes } from '../cli/sandbox.ts';

const snapshots = 'snapshots';

for (const file of shippedScenes()) {
  const { shots } = await loadScene(file);
  test.each(shots ? [...shots.keys()] : [undefined])(`${basename(file)} matches its golden: %s`, (shot) =>
    expect(file).toMatchGolden({ snapshots, shot }),
  );
}

test('gridcast test passes with the same goldens, and finds none obsolete', async () => {
  expect(describeFailures(await testScenes({ scenes: ['scenes'], snapshots, prune: true }))).toBe('');
});
