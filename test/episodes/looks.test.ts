import { expect, test } from 'vitest';
import { render } from '../../src/core/index.ts';
import { classesOf } from '../../src/core/level/classes.ts';
import { createScene } from '../../src/node/scene-files/load.ts';
import { foreignPng, sandbox } from '../cli/sandbox.ts';
import { colorOf, expectFaults, ROOM, room, tileOf } from '../scene/helpers.ts';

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
  [{ floor: { oneOf: [] } }, /^floor.oneOf cannot be/],
  [{ floor: { oneOf: ['red', 'brikcs'] } }, /unknown texture "brikcs" \| Did you mean "bricks"/],
  [{ floor: { oneOf: ['red', 'gone.png'] } }, /image "gone.png"/],
  [{ floor: { oneof: ['red'] } }, /Did you mean "oneOf"/],
  [{ floor: { pattern: 'stone', seed: 'maze' } }, /or scene to follow the scene's seed/],
  [{ floor: { oneOf: ['red', 'checker'], size: 2 } }, /the squares of checker/],
  [{ textures: { a: { oneOf: ['red', 'b'] }, b: 'a' } }, /refer to each other in a loop/],
  [{ textures: { a: { oneOf: ['b'] }, b: { oneOf: ['a'] } } }, /refer to each other in a loop/],
  [
    { textures: { a: { oneOf: ['red', { frames: ['red'] }] } }, floor: { frames: ['a'] } },
    /has frames of its own/,
  ],
])('%j is refused whatever the seed', async (data, fault) => {
  for (const seed of [0, 1, 2, 3])
    await expectFaults(createScene({ ...ROOM, ceiling: REDS, ...data } as never, { seed }), fault);
});

test('a seed must be sound, and is warned of unless it varies something that is used', async () => {
  await expectFaults(createScene({ ...ROOM, floor: REDS }, { seed: -1 }), /^seed cannot be -1/);
  await expectFaults(createScene(ROOM, { seed: -1 }), /^seed cannot be -1/);
  const { warnings } = await createScene({ ...ROOM, textures: { spare: REDS } }, { seed: 1 });
  expect(warnings).toEqual([expect.stringContaining('no maze or texture')]);
});

test('a long chain of lists is refused, and overflows nothing', async () => {
  const textures = Object.fromEntries(
    Array.from({ length: 5000 }, (_, at) => [`t${at}`, { oneOf: [`t${at + 1}`] }]),
  );
  await expect(room({ textures: { ...textures, t5000: 'red' } })).rejects.toThrow(
    /more than 32 lists of choices/,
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
    expect(box.run('check room.json').stderr).toContain(name);
    box.write(name, foreignPng());
  }
});
