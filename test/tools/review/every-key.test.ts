// Edits each key of the schema in turn, and runs `diff` and `test` on the edit. GRIDCAST_SEED_FACTOR repeats that with
// other edits.

import { rmSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { GridcastError } from '../../../src/base/errors.ts';
import { numbersIn } from '../../../src/base/words.ts';
import { readerFor } from '../../../src/cli/values.ts';
import { compare } from '../../../src/compare/compare.ts';
import { describeFailures } from '../../../src/compare/describe.ts';
import { diffFiles } from '../../../src/compare/diff-files.ts';
import { Gallery } from '../../../src/compare/gallery.ts';
import { runSnapshots } from '../../../src/compare/snapshots.ts';
import { createScene } from '../../../src/loading/load.ts';
import { drawColors } from '../../../src/render/draw.ts';
import { levelOf } from '../../../src/render/level/level.ts';
import { FILTERS } from '../../../src/render/model/scene.ts';
import { toLoadOptions } from '../../../src/scene/flat-options.ts';
import { EXPLAINERS as explainers } from '../../../src/tools/explainers.ts';
import { sandbox } from '../../cli/sandbox.ts';
import { writeReports } from '../../compare/runs.ts';
import { Dice, seeds } from '../../reference/dice.ts';
import { sweep } from '../../sweep.ts';
import { FILES, LEVELS } from './levels.ts';
import { editAlong, schemaKeys } from './schema-edits.ts';

/** By "What counts as a change" in docs/comparing.md: these say how a file is written, or name a sprite for a program. */
const NO_EDIT = /^(\$schema|version)$|\.name$/;
const MOST_TRIES = 2000;
const KEYS = schemaKeys();

test('the walk reaches keys at every depth, in each form of their parents', () => {
  const names = KEYS.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining([
      'sideShade',
      'tiles.panel.open.time',
      'map.maze.loops',
      'map.tiled',
      'textures.rect',
    ]),
  );
  expect(names.filter((name) => name === 'textures.glow').length).toBeGreaterThan(4);
});

/** The quick form takes every tenth key. changes.test.ts still holds that an edit of any key is found. */
const CASES = seeds(1).flatMap((seed) =>
  KEYS.map(({ name, routes }, index) => [name, seed, routes, new Dice(seed, index)]).filter(
    (_, index) => index % sweep(10, 1) === 0,
  ),
);

test.each(CASES)('%s, seed %i', async (name, _, routes, dice) => {
  const box = sandbox(FILES);
  const files = [box.path('old.json'), box.path('new.json')];
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const { path, versions } = editAlong(dice.pick(routes), dice.pick(LEVELS), dice);
    const scenes = !isDeepStrictEqual(...versions) && (await ifValid(versions, box.path('.')));
    if (!scenes) continue;
    // The report's maps are slow to draw and have no filter, so one of the two runs goes without images.
    const illustrated = dice.pick(FILTERS);

    const diff = async (filter) => {
      // The filter may be the very key that is edited.
      const texts = versions.map((level) =>
        JSON.stringify({ ...level, camera: { filter, ...level.camera } }, null, 1),
      );
      for (const side of [0, 1]) writeFileSync(files[side], texts[side]);
      const gallery = filter === illustrated ? new Gallery() : undefined;
      const run = {
        command: 'diff',
        expected: 'old',
        actual: 'new',
        ...(await diffFiles(...files, { allowance: {}, view: {}, scale: 1, gallery, explainers })),
      };
      if (!run.worlds) return false;
      await report(box, run, gallery);
      await followViews(files, run);
      await runTest(box, texts, run, scenes);
      return true;
    };
    if (await diff('nearest')) {
      expect(name).not.toMatch(NO_EDIT);
      if ((await diff('smooth')) || name.includes('camera')) return;
      expect.fail(`${path} is a difference under only one filter`);
    }
    // Such as a default that is spelled out, or the `size` of a sprite's texture.
    expect(looksAlike(scenes), `${path} changes a frame, but is no difference`).toBe(true);
    if (NO_EDIT.test(name)) return;
  }
  expect.fail(`no edit of ${name} was valid and a difference`);
});

async function ifValid(versions, folder) {
  try {
    const scenes = [await createScene(versions[0], { folder }), await createScene(versions[1], { folder })];
    // Some limits are checked only here.
    scenes.forEach(levelOf);
    // `test` refuses these.
    return scenes.some(({ guessedStart, leftOut }) => guessedStart || leftOut?.length) ? undefined : scenes;
  } catch (error) {
    if (error instanceof GridcastError) return undefined;
    throw error;
  }
}

/** From the start and from above, at several times. */
function looksAlike(scenes) {
  const camera = { width: 96, height: 48, fov: 360, verticalFov: 140, lens: 'panorama' };
  const poses = [
    { x: 1.5, y: 1.5, z: 0.6, angle: 0, pitch: 0 },
    { x: 4.2, y: 2.1, z: 2.5, angle: 0, pitch: -50 },
  ];
  return poses.every((pose) =>
    [0, 0.7, 2.6].every((time) => {
      const [a, b] = scenes.map((scene) => drawColors(scene, { camera, pose, time }).data);
      return Buffer.compare(a, b) === 0;
    }),
  );
}

function report(box, run, gallery = new Gallery()) {
  const [report, junit, markdown] = ['r.html', 'r.xml', 'r.md'].map(box.path);
  return gallery.open(async () => writeReports(run, { report, junit, markdown }));
}

/** Reads each printed view as the command line would, and looks there. */
async function followViews(files, run) {
  const text = describeFailures({ command: 'diff', ...run });
  const hints = [...text.matchAll(/; see (.*)/g)].map(([, flags]) => flags);
  expect(hints).toHaveLength(run.worlds[0].changes.filter(({ view }) => view).length);
  for (const hint of hints) {
    const flags = [...hint.matchAll(/--(\w+) (\S+)/g)].map(([, flag, value]) => [
      flag,
      flag === 'pose' ? readerFor({ kind: 'pose' }).read(value) : numbersIn(value, [1])[0],
    ]);
    const { status } = await compare(
      ...files,
      { view: toLoadOptions(Object.fromEntries(flags)) },
      explainers,
    );
    expect(status, hint).toBe('changed');
  }
}

/** `test` must fail in the views that `diff` found changed, and blame only a kind of change that `diff` finds too. */
async function runTest(box, [old, fresh], diffed, scenes) {
  const options = { scenes: [box.path('level.json')], snapshots: box.path('goldens') };
  box.write('level.json', old);
  expect(describeFailures(await runSnapshots({ ...options, update: true }, { explainers }))).toBe('');
  box.write('level.json', fresh);
  const gallery = new Gallery();
  const run = await runSnapshots(options, { gallery, explainers });
  await report(box, run, gallery);
  rmSync(options.snapshots, { recursive: true });

  const ofWorld = (kind) => (/player|camera|shot|path/.test(kind) ? 'view' : kind);
  for (const { name, status, difference, renamedFrom } of run.outcomes) {
    expect(status).not.toBe('error');
    if (status === 'added' || status === 'removed') continue;
    const shot = /\/(.*)\.png/.exec(name)?.[1];
    // Only `test` pairs a new shot with the one that it replaced.
    const found = diffed.outcomes.find((outcome) => outcome.shot === shot);
    expect(found.status).toBe(renamedFrom ? 'added' : status);
    if (status !== 'changed') continue;
    const causes = difference.changes.filter(({ kind }) => kind);
    expect(causes, JSON.stringify(difference.changes)).not.toEqual([]);
    const kinds = (await compare(...scenes, {}, explainers)).changes.map(({ kind }) => ofWorld(kind));
    // A sprite's width follows from its picture, and may be all that the view shows of a new one.
    const isWidened = (what) => kinds.includes('texture') && /^sprite .*: width [^,]+$/.test(what);
    for (const { kind, what } of causes) if (!isWidened(what)) expect(kinds, what).toContain(ofWorld(kind));
  }
}
