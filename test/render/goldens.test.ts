import 'gridcast/vitest';
import { describeFailures, loadScene, testScenes } from 'gridcast';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

const snapshots = 'snapshots';

for (const file of globSync('scenes/*.{json,yaml}')) {
  const { shots } = await loadScene(file);
  test.each(shots ? [...shots.keys()] : [undefined])(`${file} matches its golden: %s`, (shot) =>
    expect(file).toMatchGolden({ snapshots, shot }),
  );
}

test('gridcast test passes with the same goldens, and finds none obsolete', async () => {
  expect(describeFailures(await testScenes({ scenes: ['scenes'], snapshots, prune: true }))).toBe('');
});
