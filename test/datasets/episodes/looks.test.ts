import { expect, test } from 'vitest';
import { render } from '../../../src/api/core.ts';
import { classesOf } from '../../../src/datasets/truth/classes.ts';
import { createScene } from '../../../src/loading/load.ts';
import { expectFailure, foreignPng, sandbox } from '../../cli/sandbox.ts';
import { expectAmongFaults, fault, refusalOf, worded } from '../../faults.ts';
import { colorOf, expectSceneFaults, ROOM, room, tileOf } from '../../scene/helpers.ts';

const SEEDS = Array.from({ length: 60 }, (_, seed) => seed);
const worlds = (data, seeds = SEEDS) =>
  Promise.all(seeds.map((seed) => createScene({ ...ROOM, ...data }, { seed })));
const redOf = (scene, key) => colorOf(scene, tileOf(scene, '.')[key])[0];
const REDS = { oneOf: ['#010000', '#020000', '#030000'] };

test('each list picks for itself, and a name is one choice wherever it is used', async () => {
  const pairs = async (data) =>
    new Set((await worlds(data)).map((scene) => `${redOf(scene, 'floor')}${redOf(scene, 'ceiling')}`));
  expect((await pairs({ floor: REDS, ceiling: REDS })).size).toBe(9);
  expect([...(await pairs({ textures: { red: REDS }, floor: 'red', ceiling: 'red' }))].sort()).toEqual([
    '11',
    '22',
    '33',
  ]);
});

test('a choice may be a later name, another list, or the colour of its own name', async () => {
  const textures = {
    red: { oneOf: ['red', 'dark'] },
    dark: { oneOf: ['a', 'b'] },
    a: '#010000',
    b: 'c',
    c: '#020000',
  };
  const reds = (await worlds({ textures, floor: 'red' })).map((scene) => redOf(scene, 'floor'));
  expect(new Set(reds)).toEqual(new Set([1, 2, 255]));
});

test("the scene's seed is the one given, or else the maze's, or else 0", async () => {
  const picture = async (data, seed, options = {}) =>
    render(await createScene({ ...data, floor: { pattern: 'cobbles', seed } }, options), {
      camera: { width: 32, height: 32 },
    });
  const maze = { map: { maze: { width: 5, height: 5, seed: 4 } } };
  expect(await picture(ROOM, 'scene', { seed: 9 })).toEqual(await picture(ROOM, 9));
  expect(await picture(ROOM, 'scene')).toEqual(await picture(ROOM, 0));
  expect(await picture(maze, 'scene')).toEqual(await picture(maze, 4));
  expect(await picture(ROOM, 9)).not.toEqual(await picture(ROOM, 0));
});

test('choices serve every surface, with keys beside them, and leave the classes alone', async () => {
  const scenes = await worlds(
    {
      map: ['#####', '#.uD#', '#####'],
      textures: { stain: { oneOf: ['red', 'bricks'] } },
      tiles: {
        '#': { wall: { oneOf: ['bricks', { frames: ['stain', 'blue'] }], size: 2, glow: true } },
        u: { sprite: { oneOf: ['urn', { pattern: 'barrel', seed: 'scene' }] } },
        D: { panel: { texture: { oneOf: ['door', 'gate'] } } },
      },
      floor: { layers: ['gray', 'stain'] },
      sky: { oneOf: ['day', 'navy'] },
    },
    SEEDS.slice(0, 8),
  );
  for (const scene of scenes) {
    expect(scene.textures[tileOf(scene, '#').wall.north]).toMatchObject({
      glows: true,
      placing: { size: [2, 2] },
    });
    expect(classesOf(scene).names).toEqual(classesOf(scenes[0]).names);
  }
});

test.each([
  [{ floor: { oneOf: [] } }, fault('bad-value', 'floor.oneOf')],
  [{ floor: { oneOf: ['red', 'brikcs'] } }, fault('unknown-texture', '"brikcs"', '"bricks"')],
  [{ floor: { oneOf: ['red', 'gone.png'] } }, fault('file-not-found', '"gone.png"')],
  [{ floor: { oneof: ['red'] } }, fault('unknown-key', '"oneOf"')],
  [{ floor: { pattern: 'stone', seed: 'maze' } }, fault('bad-value', 'seed', 'or scene')],
  [{ floor: { oneOf: ['red', 'checker'], size: 2 } }, fault('needless-key', 'floor.size', 'checker')],
  [{ textures: { a: { oneOf: ['red', 'b'] }, b: 'a' } }, fault('texture-loop')],
  [{ textures: { a: { oneOf: ['b'] }, b: { oneOf: ['a'] } } }, fault('texture-loop')],
  [
    { textures: { a: { oneOf: ['red', { frames: ['red'] }] } }, floor: { frames: ['a'] } },
    fault('bad-texture', 'frames'),
  ],
])('%j is refused whatever the seed', async (data, expected) => {
  for (const seed of [0, 1, 2, 3])
    await expectSceneFaults(createScene({ ...ROOM, ceiling: REDS, ...data } as never, { seed }), expected);
});

test('a seed must be sound, and is warned of unless it varies something that is used', async () => {
  await expectSceneFaults(
    createScene({ ...ROOM, floor: REDS }, { seed: -1 }),
    fault('bad-value', 'seed', -1),
  );
  await expectSceneFaults(createScene(ROOM, { seed: -1 }), fault('bad-value', 'seed', -1));
  const { warnings } = await createScene({ ...ROOM, textures: { spare: REDS } }, { seed: 1 });
  expect(warnings).toEqual([expect.stringContaining('no maze or texture')]);
});

test('a long chain of lists is refused, and overflows nothing', async () => {
  const textures = Object.fromEntries(
    Array.from({ length: 5000 }, (_, at) => [`t${at}`, { oneOf: [`t${at + 1}`] }]),
  );
  expectAmongFaults(
    await refusalOf(room({ textures: { ...textures, t5000: 'red' } })),
    worded('over-limit', 32, 'choices'),
  );
});

test('--seed picks the look in a command, and check decodes every choice', () => {
  const scene = { ...ROOM, floor: { oneOf: ['a.png', 'b.png'] }, camera: { width: 8, height: 64 } };
  const box = sandbox({ 'room.json': scene, 'a.png': foreignPng(10), 'b.png': foreignPng(20) });
  const pictures = [0, 1, 2, 3].map((seed) =>
    box.run(`render room.json --seed ${seed} -o -`).stdout.toString('hex'),
  );
  expect(new Set(pictures).size).toBe(2);
  for (const name of ['a.png', 'b.png']) {
    box.write(name, foreignPng().subarray(0, 45));
    expectFailure(box.run('check room.json'), fault('damaged-image', name));
    box.write(name, foreignPng());
  }
});
