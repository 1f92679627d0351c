// Runs the job of docs/comparing.md on a pull request in a local repository, and opens its page.

import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { load } from 'js-yaml';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, foreignPng, ROOM, ROOT, sandbox } from '../cli/sandbox.ts';
import { launchChromium } from './browser.ts';

const [, workflow] = /```yaml\n(name: review\n.*?)```/s.exec(
  readFileSync(join(ROOT, 'docs/comparing.md'), 'utf8'),
);
const JOB = load(workflow).jobs.review.steps.find(({ run }) => run?.includes('gridcast')).run;

test('the job reviews a pull request against its base', async () => {
  const level = { ...ROOM, floor: '../art/floor.png' };
  const box = sandbox({ 'origin/scenes/room.json': level, 'origin/art/floor.png': foreignPng(10) });
  const env = {
    ...process.env,
    GITHUB_BASE_REF: 'main',
    GITHUB_STEP_SUMMARY: box.path('summary.md'),
    npm_config_offline: 'true',
  };
  const shell = (folder, script, more) =>
    spawnSync('bash', ['-e', '-c', script], {
      cwd: box.path(folder),
      env: { ...env, ...more },
      encoding: 'utf8',
    });
  const git = (folder, script) => expect(shell(folder, script)).toMatchObject({ status: 0 });
  const commit = 'git add scenes art; git -c user.name=test -c user.email=test@example.com commit -m edit';
  git('origin', `git init -b main; ${commit}; git clone . ../clone`);
  // The base moves on, and its changes are not the pull request's.
  box.write('origin/scenes/room.json', { ...level, sky: 'dusk' });
  git('origin', commit);
  box.write('clone/scenes/room.json', { ...level, sprites: [{ texture: 'urn', x: 1.5, y: 5.5 }] });
  box.write('clone/art/floor.png', foreignPng(200));
  git('clone', `git switch -c edit; ${commit}; git fetch`);
  box.write('clone/package.json', {});
  mkdirSync(box.path('clone/node_modules/.bin'), { recursive: true });
  symlinkSync(BIN, box.path('clone/node_modules/.bin/gridcast'));

  expect(shell('clone', JOB, { RUNNER_TEMP: box.path('first') })).toMatchObject({ status: 0 });
  const summary = box.read('summary.md').toString();
  expect(summary).toMatch(/2 changes.*floor.png: its pixels differ.*sprite urn at \(1.5, 5.5\) added/s);
  expect(summary).not.toContain('dusk');

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  await page.goto(pathToFileURL(box.path('clone/review.html')).href);
  const widths = () =>
    page
      .locator('figure:not(.absent) img')
      .evaluateAll((images) => images.map((image) => image.naturalWidth));
  await expect.poll(widths, { timeout: 20_000 }).toSatisfy((maps) => maps.length === 2 && maps[0] > 500);
  const [mapWidth] = await widths();
  await page.getByRole('link', { name: /sprite urn/ }).click();
  await expect.poll(widths, { timeout: 20_000 }).toEqual([64, 64, 64, mapWidth]);
  expect(await page.locator('article.current').textContent()).toContain('no shot shows it; see --pose');

  box.write('clone/scenes/room.json', { ...level, flor: 'red' });
  expect(shell('clone', JOB, { RUNNER_TEMP: box.path('second') })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"flor"'),
  });

  box.write('clone/scenes/room.json', level);
  box.write('clone/scenes/new.json', { ...level, map: undefined });
  expect(shell('clone', JOB, { RUNNER_TEMP: box.path('third') })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/new\.json.*map/),
  });
});
