import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LAYER_KINDS } from '../../src/datasets/layer-kinds.ts';
import { labelsOf } from '../../src/datasets/truth/labels.ts';
import { loadScene } from '../../src/loading/load.ts';
import { readAnyStamp } from '../../src/outputs/ownership.ts';
import { resolveState } from '../../src/scene/view/view.ts';
import { isWhole } from '../../src/sequence/layers.ts';
import { sandbox, shippedScenes } from '../cli/sandbox.ts';
import { expectFaults, thrownBy, worded } from '../faults.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { panels, sky, sprites } from '../reference/random-features.ts';
import { randomScene } from '../reference/random-scene.ts';
import { randomView, VIEWS } from '../reference/random-view.ts';
import { plain, sceneOf, viewOf, wallOf } from '../reference/sketch.ts';
import { Tracer } from '../reference/tracer.ts';
import { sweep } from '../sweep.ts';
import { readGrey } from './grey-png.ts';

const STAMP = { role: 'frame', fingerprint: '0123abcd' } as const;
const NPY = { kind: 'depth', format: 'npy' } as const;
const DEPTH = { kind: 'depth', format: 'png', levelsPerTile: 100 } as const;
const LABELS = { kind: 'labels' } as const;

function bytesOf(scene, layer, view, scale = 1) {
  const pieces = [];
  LAYER_KINDS[layer.kind].write({ scene, state: view, layer, stamp: STAMP, scale }, (bytes) =>
    pieces.push(Buffer.from(bytes)),
  );
  return Buffer.concat(pieces);
}

function entryFor(scene, { hit, isSky }) {
  if (!hit) return { kind: isSky ? 'sky' : 'background' };
  if (hit.part === 'sprite') return { kind: 'sprite', sprite: hit.sprite };
  const isLevel = hit.face === 'top' || hit.face === 'underside';
  const kind =
    hit.part === 'panel' ? 'panel' : !isLevel ? 'wall' : hit.part === 'ground' ? 'floor' : 'ceiling';
  return { kind, texture: scene.textures[hit.texture].name };
}

/** The pixels whose depths and label are not all those of the one surface that the tracer finds. */
function disagreements(scene, view, scale) {
  const legend = labelsOf(scene).legend;
  const tracer = new Tracer(scene);
  const { width, levels } = readGrey(bytesOf(scene, DEPTH, view, scale));
  const labels = readGrey(bytesOf(scene, LABELS, view, scale)).levels;
  const floats = bytesOf(scene, NPY, view, scale).subarray(-levels.length * 4);
  expect(levels.length).toBe(view.camera.width * view.camera.height * scale * scale);
  return [...levels.keys()].filter((at) => {
    const [x, y] = [at % width, Math.floor(at / width)].map((place) => Math.floor(place / scale) + 0.5);
    const sight = tracer.stopAt(view, x + 0.618034 / 16_384, y + 1 / 16_384);
    const depth = sight.hit?.depth ?? 0;
    return !(
      Math.abs(floats.readFloatLE(at * 4) - depth) <= depth * 1e-5 &&
      Math.abs(levels[at] - (depth && Math.max(1, depth * 100))) <= 0.51 &&
      Object.entries(entryFor(scene, sight)).every(([key, value]) => legend[labels[at]][key] === value)
    );
  });
}

test("depths and labels are the tracer's in seeded scenes, whatever the samples and the scale", () => {
  for (const seed of seeds(sweep(8, 30))) {
    const dice = new Dice(51, seed);
    const scene = [panels, sprites, sky].reduce(
      (bare, add) => add(dice, bare),
      randomScene(dice, { heights: true }),
    );
    const view = randomView(dice, scene, VIEWS[dice.pick(['any pose', 'an eye above the roofs'])]);
    const camera = { ...view.camera, width: 31, height: 20, samples: dice.pick([1, 2, 3]) };
    expect(disagreements(scene, { ...view, camera }, dice.pick([1, 2, 3])), `seed ${seed}`).toEqual([]);
  }
});

test.each(shippedScenes())("depths and labels are the tracer's in %s", async (file) => {
  const scene = await loadScene(file);
  const view = resolveState(scene, { camera: { width: 64, height: 40, samples: 2 } });
  expect(disagreements(scene, view, 2)).toEqual([]);
});

const corridor = sceneOf({
  map: ['...#'],
  tiles: { '#': { wall: wallOf(0) }, '.': { floor: 0 } },
  textures: [plain([9, 9, 9])],
});

test('labels go up to 65,535, and no further', () => {
  const sprite = { views: [0], x: 2, y: 0.5, z: 0, width: 1, height: 1, angle: 0 };
  const crowded = (count) => ({
    ...corridor,
    sprites: [...Array(count - 1).fill({ ...sprite, x: -9 }), sprite],
  });
  const view = viewOf({}, { width: 1, height: 1 });
  expect(labelsOf(crowded(65_533)).legend.at(-1)).toMatchObject({ label: 65_535, sprite: 65_532, x: 2 });
  expect(readGrey(bytesOf(crowded(65_533), LABELS, view)).levels).toEqual([65_535]);
  expectFaults(
    thrownBy(() => labelsOf(crowded(65_534))),
    worded('over-limit', 65_536, 'labels'),
  );
});

test('an array has the header that the format gives, and nothing but its floats after it', () => {
  const bytes = bytesOf(corridor, NPY, viewOf({}, { width: 5, height: 3 }));
  const line = "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 5), }";
  expect(bytes.toString('latin1', 0, 128)).toBe(`\x93NUMPY\x01\x00\x76\x00${line.padEnd(117)}\n`);
  expect(bytes).toHaveLength(128 + 5 * 3 * 4);
});

test.each([
  ['0.2.0.npy', readFileSync(new URL('../stored/0.2.0/z/0000.npy', import.meta.url))],
  ['depth.png', bytesOf(corridor, DEPTH, viewOf({}, { width: 5, height: 3 }))],
])('%s carries its stamp, and is not whole once any byte is changed, lost or added', (name, bytes) => {
  const box = sandbox({ [`sound-${name}`]: bytes });
  const file = box.path(name);
  const stamp = readAnyStamp(box.path(`sound-${name}`));
  expect(stamp).toMatchObject({ role: 'frame', fingerprint: expect.any(String) });
  const judge = (content) => {
    writeFileSync(file, content);
    return isWhole(file) && JSON.stringify(readAnyStamp(file)) === JSON.stringify(stamp);
  };
  expect([isWhole(file), readAnyStamp(file)]).toEqual([false, undefined]);
  expect(judge(bytes)).toBe(true);
  expect(judge(Buffer.concat([bytes, Buffer.of(0)]))).toBe(false);
  for (let at = 0; at < bytes.length; at++) {
    expect(judge(bytes.subarray(0, at)), `cut at ${at}`).toBe(false);
    expect(judge(bytes.map((byte, place) => (place === at ? byte ^ 1 : byte))), `changed at ${at}`).toBe(
      false,
    );
  }
});
