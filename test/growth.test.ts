// Work that must not grow with the job. It is counted, since times vary from run to run.

import { beforeEach, expect, test, vi } from 'vitest';
import { renderStills } from '../src/commands/render.ts';
import { createScene } from '../src/loading/load.ts';
import { readSceneFile } from '../src/loading/read.ts';
import { Renderer } from '../src/render/renderer.ts';
import { eyeProblem } from '../src/scene/view/eye.ts';
import { refuseBadPoses } from '../src/sequence/poses/source.ts';
import { poseSourceOf } from '../src/sequence/poses.ts';
import { ROOM, sandbox } from './cli/sandbox.ts';

vi.mock('../src/loading/read.ts', { spy: true });
vi.mock('../src/scene/view/eye.ts', { spy: true });
beforeEach(() => {
  vi.clearAllMocks();
});

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const HOST = { guard: (work) => work(), say() {}, warn() {}, fail: expect.unreachable };

test('all the shots of a scene share one load and one level', async () => {
  const shots = Object.fromEntries(times(20, (angle) => [`shot${angle}`, { player: { angle } }]));
  const box = sandbox({ 'room.json': { ...ROOM, shots } });
  const draw = vi.spyOn(Renderer.prototype, 'draw');
  await renderStills([box.path('room.json')], { allShots: true, output: box.path('all'), jobs: 1 }, HOST);
  expect(box.list('all')).toHaveLength(21);
  // The scene's own view has the other.
  expect(readSceneFile).toHaveBeenCalledTimes(2);
  expect(new Set(draw.mock.calls.map(([scene]) => scene)).size).toBe(2);
});

test.each([
  ['on the spot', undefined, 1],
  ['around a point', { x: 2.5, y: 3 }, 50],
])('a turn %s is checked once at each of its positions', async (_, around, positions) => {
  const scene = await createScene(ROOM);
  const turn = poseSourceOf(scene, { kind: 'turntable', frames: 50, around });
  eyeProblem.mockClear();
  refuseBadPoses(scene, turn, times(50, Number));
  expect(eyeProblem).toHaveBeenCalledTimes(positions);
});
