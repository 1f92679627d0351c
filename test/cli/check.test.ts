import { expect, test } from 'vitest';
import { ROOM, sandbox } from './sandbox.ts';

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
  expect(drawn.stderr).toContain('add up to more than 4000000');
  expect(box.run('check bright.json lit.json')).toMatchObject({
    status: 2,
    stderr: `${drawn.stderr}lit.json: ok\n`,
  });
});
