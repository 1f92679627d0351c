// Whatever runs come one after another, one that succeeds leaves only files that it would write itself.

import { expect, test } from 'vitest';
import { createScene } from '../../src/api/index.ts';
import { writeSequence } from '../../src/api/write-sequence.ts';
import { GridcastError } from '../../src/base/errors.ts';
import { isRecord, ROOM, sandbox } from '../cli/sandbox.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { sweep } from '../sweep.ts';

const LAYERS = {
  depth: 'z',
  classes: 'seg',
  normals: 'far/away/n/%04d.npy',
  flow: 'flow',
  coco: 'meta/v1/c.json',
};
const CHOICES = { seed: [0, 1], fov: [60, 80], name: ['pot', 'vase'], frames: [2, 3] };

async function write(box, folder, { seed, fov, name, frames }, layers, options) {
  const sprites = [{ texture: 'urn', x: 3.5, y: 3.5, class: name }];
  const scene = await createScene({ ...ROOM, sprites, camera: { width: 8, height: 6, fov } });
  const paths = Object.fromEntries(layers.map((layer) => [layer, box.path(`${folder}/${LAYERS[layer]}`)]));
  const poses = { kind: 'random', frames, seed } as const;
  return writeSequence(scene, { poses, output: box.path(`${folder}/rgb`), jobs: 1, ...paths, ...options });
}

const wholeDatasets = new Map();

/** The checksums of every layer, as one run into an empty folder writes them. */
async function wholeDataset(settings) {
  const key = JSON.stringify(settings);
  if (!wholeDatasets.has(key)) {
    const box = sandbox({});
    await write(box, 'fresh', settings, Object.keys(LAYERS), { stereo: 0.05 });
    wholeDatasets.set(key, box.digests('fresh'));
  }
  return wholeDatasets.get(key);
}

test('no order of runs leaves a mixture, and a refused run changes nothing', async () => {
  const counts = { refused: 0, partial: 0 };
  for (const seed of seeds(sweep(4, 25))) {
    const dice = new Dice(77, seed);
    const box = sandbox({ 'd/.keep': '' });
    const settings = { seed: 0, fov: 60, name: 'pot', frames: 2 };
    for (let step = 0; step < 8; step++) {
      const key = dice.pick(Object.keys(CHOICES));
      settings[key] = dice.pick(CHOICES[key]);
      const layers = Object.keys(LAYERS).filter(() => dice.chance(0.4));
      const [resume, clean, hasStereo] = [0.5, 0.2, 0.3].map((odds) => dice.chance(odds));
      const before = box.digests('d');
      const options = { resume, clean, stereo: hasStereo ? 0.05 : undefined };
      const result = await write(box, 'd', settings, layers, options).catch((error) => error);
      if (result instanceof Error) {
        expect(result).toBeInstanceOf(GridcastError);
        expect(box.digests('d')).toEqual(before);
        counts.refused++;
        continue;
      }

      const isShort = result.warnings.some((warning) => warning.includes('c.json has only'));
      const left = Object.entries(box.digests('d')).filter(
        ([name]) => !isRecord(name) && name !== '.keep' && !(isShort && name === LAYERS.coco),
      );
      expect(await wholeDataset(settings), `seed ${seed}, step ${step}`).toMatchObject(
        Object.fromEntries(left),
      );
      if (
        Object.entries(LAYERS).some(
          ([layer, path]) => !layers.includes(layer) && left.some(([name]) => name.startsWith(path)),
        )
      )
        counts.partial++;
    }
  }
  expect(Math.min(counts.refused, counts.partial)).toBeGreaterThan(sweep(2, 20));
});
