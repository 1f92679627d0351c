// Other programs read a set: NumPy every array, and Info-ZIP the archive.

import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, ROOM, ROOT, sandbox } from '../cli/sandbox.ts';
import { readNpz } from '../datasets/episodes/npz.ts';

function python(box, code) {
  const preamble = `import hashlib, json, numpy, pathlib
about = json.loads(pathlib.Path('set/episodes.json').read_text())
episode = numpy.load('set/episode_0000.npz')
`;
  const options = { cwd: box.path('.'), encoding: 'utf8' } as const;
  return JSON.parse(execFileSync('/usr/bin/python3', ['-W', 'error', '-c', preamble + code], options));
}

const ALL = 'episodes room.json -o set --count 1 --steps 30 --with depth,labels,classes,normals,flow';

test('NumPy finds every array as the description has it, and unzip finds no fault', () => {
  const box = sandbox();
  expect(box.run(`${ALL} --size 33x21`).status).toBe(0);
  const found = python(
    box,
    `assert json.loads(episode['legend'].item())[0]['kind'] == 'background'
print(json.dumps([[name, array.dtype.name, array.shape, hashlib.sha1(array.tobytes()).hexdigest()] for name, array in episode.items()]))`,
  );
  const ours = readNpz(box.read('set/episode_0000.npz'));
  const { arrays } = JSON.parse(box.read('set/episodes.json').toString());
  expect(found).toHaveLength(14);
  expect(found).toEqual(
    arrays.map(({ name, dtype, shape }) => [
      name,
      expect.stringMatching(`^${dtype}`),
      shape,
      hash('sha1', ours[name].values),
    ]),
  );
  expect(execFileSync('unzip', ['-t', box.path('set/episode_0000.npz')]).toString()).toContain(
    'No errors detected',
  );
});

test('the arrays agree with one another: depths and cameras lead to the walls, normals and flow', () => {
  const box = sandbox({ 'room.json': { ...ROOM, ceiling: 'planks' } });
  expect(box.run(`${ALL} --pitch 10`).status).toBe(0);
  const errors = python(
    box,
    `depth, K, M, normals = (episode[name] for name in ['depth', 'intrinsics', 'camera_to_world', 'normals'])
v, u = numpy.mgrid[:40, :64] + 0.5
fx, fy, cx, cy = (K[:, i, j, None, None] for i, j in [(0, 0), (1, 1), (0, 2), (1, 2)])
seen = numpy.stack([(u - cx) / fx * depth, (cy - v) / fy * depth, -depth, numpy.ones_like(depth)], -1)
world = numpy.einsum('tij,thwj->thwi', M, seen)
later = numpy.einsum('tij,thwj->thwi', numpy.linalg.inv(M[1:]), world[:-1])
moved = numpy.stack([cx[1:] - fx[1:] * later[..., 0] / later[..., 2] - u, cy[1:] + fy[1:] * later[..., 1] / later[..., 2] - v], -1)
visible = episode['flow_mask'] == 0
upright = numpy.array([name.startswith('wall') for name in about['classes']])[episode['classes']]
behind = (world[..., :3] - 0.001 * normals)[upright]
kinds = numpy.array([tile['kind'] for tile in about['tiles']])[episode['layout']]
print(json.dumps({
  'visible': visible.mean(),
  'upright': upright.mean(),
  'flow': abs(moved - episode['flow'])[visible].max(),
  'inWalls': (kinds[(-behind[:, 1]).astype(int), behind[:, 0].astype(int)] == 'wall').mean(),
  'eye': abs(M[:, :3, 3] * [1, -1, 1] - episode['pose'][:, :3]).max(),
}))`,
  );
  expect(Math.min(errors.visible, errors.upright)).toBeGreaterThan(0.2);
  expect(errors).toMatchObject({ flow: expect.closeTo(0, 2), inWalls: 1, eye: 0 });
});

/** The manual's Python example that has these words. */
function exampleWith(words) {
  const page = readFileSync(join(ROOT, 'docs/datasets.md'), 'utf8');
  return [...page.matchAll(/^```python\n(.*?)^```/gms)].find(([, code]) => code.includes(words))[1];
}

test("in a maze with doors, the manual's examples give an episode's frames from its arrays, and from its actions", () => {
  const maze = { width: 11, height: 11, rooms: 3, roomSize: 3, door: 'D' };
  const box = sandbox({
    'scenes/maze.yaml': JSON.stringify({ map: { maze }, tiles: { D: { panel: { texture: 'door' } } } }),
  });
  mkdirSync(box.path('node_modules'));
  symlinkSync(ROOT, box.path('node_modules/gridcast'));
  expect(
    box.run('episodes scenes/maze.yaml -o set --count 4 --size 64x64 --split test --pose 1.5,1.5').status,
  ).toBe(0);
  box.write(
    'example.py',
    `${exampleWith('--poses -').replace('gridcast animate', `${BIN} animate`)}
assert episode['doors'].any()
recorded = episode
${exampleWith('createAgent')}
with start('scenes/maze.yaml', 'test') as node:
    images = [ask(node, episode=3)[0]] + [ask(node, action=int(action))[0] for action in recorded['action'][1:]]
print(numpy.array_equal(images, recorded['image']))`,
  );
  expect(execFileSync('/usr/bin/python3', ['example.py'], { cwd: box.path('.'), encoding: 'utf8' })).toMatch(
    /\nTrue\n$/,
  );
});

test('an episode of over 4 GiB opens, and verifies', () => {
  const box = sandbox({
    'room.json': { map: ROOM.map, tiles: { '#': { wall: 'gray' } }, player: ROOM.player },
  });
  const command = 'episodes room.json -o set --count 1 --steps 86 --size 512x512 --scale 8';
  expect(box.run(command).status).toBe(0);
  const code = `import zipfile
archive = zipfile.ZipFile('set/episode_0000.npz')
print(json.dumps([archive.testzip(), archive.getinfo('image.npy').file_size > 2 ** 32, episode['pose'].shape]))`;
  expect(python(box, code)).toEqual([null, true, [87, 5]]);
  expect(box.run(`${command} --verify`).status).toBe(0);
});
