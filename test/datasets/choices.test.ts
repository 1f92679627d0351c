import { expect, test } from 'vitest';
import { createScene, renderLabels } from '../../src/api/core.ts';
import { sandbox } from '../cli/sandbox.ts';
import { readNpz } from './episodes/npz.ts';

const COLORS = ['#010000', '#020000', '#030000'];
const LIST = { oneOf: COLORS };
const HALL = {
  map: ['#####', '#.ux#', '#####'],
  player: { x: 1.5, y: 1.5 },
  camera: { width: 16, height: 16 },
};
const withTile = (x) => ({ tiles: { u: {}, x } });
const NAMED = { ...withTile({}), textures: { red: LIST } };

/** The red of each picture of a texture. */
const redsOf = ({ picture, animation }) =>
  (animation?.frames ?? [picture]).map(({ bitmap }) => bitmap.data[0]);

test.each([
  ['wall', 'tiles.x.wall', withTile({ wall: LIST })],
  ['wall', 'tiles.x.wall.west', withTile({ wall: { north: 'tan', east: 'tan', south: 'tan', west: LIST } })],
  ['wall', 'tiles.x.lintel', withTile({ ceiling: 'tan', ceilingHeight: 0.8, lintel: LIST })],
  ['floor', 'floor', { ...withTile({}), floor: { ...LIST, glow: true } }],
  ['ceiling', 'tiles.x.ceiling', withTile({ ceiling: LIST })],
  ['sky', 'sky', { ...withTile({}), sky: LIST }],
  ['panel', 'tiles.x.panel.texture', withTile({ panel: { texture: LIST } })],
  ['sprite', 'tiles.x.sprite', withTile({ sprite: LIST })],
  ['sprite', 'tiles.x.sprite.views[2]', withTile({ sprite: { views: ['tan', 'tan', LIST, 'tan'] } })],
  ['sprite', 'sprites[0].texture', { ...withTile({}), sprites: [{ x: 3, y: 1.5, texture: LIST }] }],
  ['sprite', 'props.pot.sprite', { ...withTile({ thing: 'pot' }), props: { pot: { sprite: LIST } } }],
  ['floor', 'textures.red', { ...NAMED, floor: { texture: 'red', size: 2 } }],
  ['floor', 'textures.red', { ...NAMED, floor: { layers: ['tan', 'red'] } }],
  ['floor', 'textures.red', { ...NAMED, floor: { frames: ['tan', 'red', { layers: ['tan', 'red'] }] } }],
])('the legend of a %s says what was drawn from %s', async (kind, list, data) => {
  const indices = new Set();
  for (let seed = 0; seed < 16; seed++) {
    const scene = await createScene({ ...HALL, ...data } as never, { seed });
    const red = scene.textures.flatMap(redsOf).find((value) => value > 0 && value < 4);
    const { choices } = renderLabels(scene).legend.find((entry) => entry.kind === kind && entry.choices);
    expect(choices).toEqual([{ list, index: red - 1, texture: COLORS[red - 1] }]);
    indices.add(red);
  }
  expect(indices.size).toBe(3);
});

test('a list within a choice follows it, and only where that choice was drawn', async () => {
  const data = { ...HALL, ...NAMED, sky: { oneOf: ['tan', 'red'] } };
  const seen = new Set();
  for (let seed = 0; seed < 40; seed++) {
    const { choices } = renderLabels(await createScene(data, { seed })).legend[1];
    seen.add(choices.map(({ list, texture }) => `${list} ${texture}`).join());
  }
  expect(seen).toEqual(new Set(['sky tan', ...COLORS.map((color) => `sky red,textures.red ${color}`)]));
});

test('COCO, the legend of classes and each episode say what the legend of labels does', async () => {
  // With this many lists, the choices are most of an annotation.
  const textures = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`red${at}`, LIST]));
  const tiles = {
    u: { sprite: { texture: { frames: Object.keys(textures) }, height: 0.3 }, class: 'thing' },
    x: { panel: { texture: LIST }, class: 'thing' },
  };
  const data = { ...HALL, textures, tiles, camera: { width: 8, height: 8 } };
  const box = sandbox({ 'hall.json': data, 'poses.csv': `x,y\n${'1.5,1.5\n'.repeat(3)}` });
  const read = (file) => JSON.parse(box.read(file).toString());
  const legendAt = async (seed) => renderLabels(await createScene(data, { seed })).legend;
  const { stderr, status } = box.run(
    'animate hall.json --poses poses.csv --seed 3 -o rgb --classes classes --coco c.json',
  );
  expect(status, stderr).toBe(0);
  const [panel, sprite] = (await legendAt(3)).flatMap(({ choices }) => (choices ? [choices] : []));
  expect([panel.length, sprite.length]).toEqual([1, 100]);
  const annotations = read('c.json').annotations.filter(({ image_id }) => image_id === 2);
  expect(
    Object.fromEntries(annotations.map(({ cell, choices }) => [cell ? 'panel' : 'sprite', choices])),
  ).toEqual({ panel, sprite });
  expect(read('classes/legend.json').classes.filter(({ choices }) => choices)).toMatchObject([
    { name: 'thing', choices: [...sprite, ...panel] },
  ]);

  box.run('episodes hall.json -o set --count 2 --steps 1 --with labels');
  for (const index of [0, 1]) {
    const { legend, seed } = readNpz(box.read(`set/episode_000${index}.npz`));
    expect(JSON.parse(Buffer.from(legend.values).toString())).toEqual(await legendAt(seed.values[0]));
  }
});
