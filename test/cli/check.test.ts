import { expect, test } from 'vitest';
import { fault } from '../faults.ts';
import { sweep } from '../sweep.ts';
import { expectFailure, foreignPng, ROOM, roomWith, sandbox } from './sandbox.ts';

/** Thin pillars 60 high, so that each light reaches far more surface than its radius suggests. */
function litPillars(lights) {
  return {
    player: { x: 1.5, y: 1.5 },
    map: Array.from({ length: 70 }, (_, j) => (j % 2 ? '..' : '#.').repeat(35)),
    wallHeight: 60,
    lights: Array(lights).fill({ x: 35.5, y: 35.5, z: 30, radius: 32 }),
  };
}

test('check refuses lights past the limits on lit surface as render does, and goes on', () => {
  const box = sandbox({
    'bright.json': litPillars(90),
    'lit.json': { ...ROOM, lights: [{ x: 2.5, y: 2.5 }] },
  });
  const drawn = box.run('render bright.json -o out.png');
  expectFailure(drawn, fault('over-limit', 'bright.json', 'light', 4_000_000));
  expect(box.run('check bright.json lit.json')).toMatchObject({
    status: 2,
    stderr: `${drawn.stderr}lit.json: ok\n`,
  });
});

const THROUGH_A_WALL = `map: ["#######", "#..#..#", "#######"]
player: { x: 1.5, y: 1.5 }
path:
  keys:
    - { time: 0 }
    - { time: 1, x: 3.5 }
    - { time: 2, x: 5.5 }
    - { time: 2.001, x: 1.5 }
`;

test('check and animate give the line of a bad key, and the still renders all the same', () => {
  const box = sandbox({ 'a.yaml': THROUGH_A_WALL });
  expectFailure(
    box.run('check a.yaml'),
    fault('path-blocked', 'a.yaml:6:7', 'at path.keys[1]'),
    fault('path-blocked', 'a.yaml:8:7', 'path.keys[2]', 'path.keys[3]'),
  );
  const animated = box.run('animate a.yaml -o out');
  expectFailure(animated, fault('in-wall', 'a.yaml:6:7', 'frame 23'));
  expect(animated.stderr).toMatch(/\n {2}6 \| +- \{ time: 1,/);
  expect(box.run('render a.yaml').status).toBe(0);
});

test('a key on a very long line is placed, but not quoted', () => {
  const keys = [...Array.from({ length: 200 }, (_, time) => ({ time })), { time: 200, x: 4.5 }];
  const box = sandbox({ 'a.json': { ...ROOM, path: { keys } } });
  const column = box.read('a.json').indexOf('{"time":200') + 1;
  const checked = box.run('check a.json');
  expectFailure(checked, fault('path-blocked', `a.json:1:${column}`, 'path.keys[200]'));
  expect(checked.stderr).not.toContain(' | ');
});

test('check refuses a path with too many frames, and a shot with too many sprites in a row', () => {
  const box = sandbox({
    'long.json': { ...ROOM, path: { keys: [{ time: 0 }, { time: 1e9 }] } },
    'crowd.json': {
      ...ROOM,
      camera: { width: 4, height: 4 },
      player: { x: 2.5, y: 1.5, angle: 180 },
      shots: { east: { player: { angle: 0 } } },
      sprites: Array(140_000).fill({ x: 3.5, y: 1.5, width: 3, texture: 'tree' }),
    },
  });

  expectFailure(
    box.run('check long.json crowd.json'),
    fault('over-limit', 'long.json', 'frames'),
    fault('over-limit', 'crowd.json', 'sprites', 'behind'),
  );
  // Each run takes a second.
  if (sweep(true, false)) return;
  expect(box.run('render crowd.json').status).toBe(0);
  expectFailure(box.run('render crowd.json --shot east'), fault('over-limit', 'sprites', 'behind'));
});

test('check warns of sprites in a wall or off the map, and render does not', () => {
  const box = sandbox({
    'a.yaml': `map: ["#####", "#.tP#", "#s.# "]
player: { x: 1.5, y: 1.5 }
tiles:
  s: { wall: red, height: 0.3 }
  P: { wall: red, sprite: tree }
  t: { sprite: { texture: tree, offset: [0, -1] } }
sprites:
  - { x: 0.5, y: 1.5, texture: tree }
  - { x: 0.5, y: 1.5, z: 0, texture: tree }
  - { x: 9, y: 1.5, texture: tree }
  - { x: 4.5, y: 2.5, texture: tree }
  - { x: 0.5, y: 1.5, z: 1, texture: tree }
  - { x: 1.5, y: 2.5, texture: tree }
  - { x: 3, y: 1.5, z: 0.2, texture: tree }
`,
  });
  const { status, stderr } = box.run('check a.yaml');
  expect([status, ...stderr.trimEnd().split('\n  warning: ')]).toEqual([
    0,
    'a.yaml: ok',
    'line 6: tiles.t.sprite at x 2.5, y 0.5 is inside the wall of cell (2, 0), symbol "#", so it is put on top',
    'line 8: sprites[0] at x 0.5, y 1.5 is inside the wall of cell (0, 1), symbol "#", so it is put on top',
    'line 9: sprites[1] at x 0.5, y 1.5 is inside the wall of cell (0, 1), symbol "#"',
    'line 10: sprites[2] at x 9, y 1.5 is off the 5×3 map',
    'line 11: sprites[3] at x 4.5, y 2.5 is off the map, over the void of cell (4, 2)',
  ]);
  expect(box.run('render a.yaml').stderr).toBe('wrote a.png (320×200)\n');
});

test('a missing image says where it was looked for', () => {
  const box = sandbox({ 'levels/a.json': { ...ROOM, floor: 'art/floor.png' } });
  expectFailure(box.run('check levels'), fault('file-not-found', /\Slevels.art.floor\.png/));
});

test('check --json gives every scene, with its errors and their places', () => {
  const box = sandbox({
    'bad.yaml': 'map: ["###", "#.#", "###"]\nplayer: { x: 1.5, y: 1.5 }\nflor: red\n',
    'buried.json': { ...ROOM, sprites: [{ x: 4.5, y: 3.5, texture: 'urn' }] },
  });
  const { status, stdout } = box.run('check bad.yaml buried.json --json');
  const error = {
    file: 'bad.yaml',
    line: 3,
    column: 1,
    code: 'unknown-key',
    message: expect.stringMatching(/"flor".*"floor"/),
  };
  expect([status, JSON.parse(stdout)]).toEqual([
    2,
    {
      passed: false,
      scenes: [
        { scene: 'bad.yaml', inputs: ['bad.yaml'], errors: [error], warnings: [], notes: [] },
        {
          scene: 'buried.json',
          inputs: ['buried.json'],
          errors: [],
          warnings: [expect.stringContaining('wall')],
          notes: [],
        },
      ],
    },
  ]);
  expect(JSON.parse(box.run('check buried.json --json').stdout).passed).toBe(true);
});

test("check --json lists each scene's inputs from the working folder, even one that is missing", () => {
  const box = sandbox({
    'levels/a.json': { ...roomWith('../art/wall.png'), floor: '../art/wall.png' },
    'levels/b.json': roomWith('../art/gone.png'),
    'art/wall.png': foreignPng(),
  });
  expect(JSON.parse(box.run('check levels --json').stdout).scenes.map(({ inputs }) => inputs)).toEqual([
    ['levels/a.json', 'art/wall.png'],
    ['levels/b.json', 'art/gone.png'],
  ]);
});

test('check --seed checks the maze that render would draw', () => {
  // Whether this cell is a wall depends on the seed.
  const box = sandbox({
    'maze.json': { map: { maze: { width: 9, height: 9 } }, player: { x: 2.5, y: 1.5 } },
  });
  const statuses = (command) => [0, 1, 2, 3].map((seed) => box.run(`${command} --seed ${seed}`).status);
  const checked = statuses('check maze.json');
  expect(new Set(checked)).toEqual(new Set([0, 2]));
  expect(checked).toEqual(statuses('render maze.json --size 8x8'));
});
