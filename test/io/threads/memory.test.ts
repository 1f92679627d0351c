import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { environment, ROOM, ROOT, sandbox } from '../../cli/sandbox.ts';
import { sweep } from '../../sweep.ts';

const TEXTURE_MB = 64;

/** Runs `body` in a process of its own, with a scene that has a large texture and a large map. Gives what it prints. */
function measure(body, env = environment()) {
  const script = `
    import { createScene, render, writeSequence } from 'gridcast';
    const room = ${JSON.stringify(ROOM)};
    const wall = { width: 4096, height: 4096, data: new Uint8Array(${TEXTURE_MB} << 20).fill(255) };
    const map = Array.from({ length: 1500 }, (_, row) => (room.map[row] ?? '').padEnd(1500, '#'));
    const camera = { width: 1280, height: 720, samples: 8 };
    const scene = await createScene({ ...room, map, camera, textures: { wall }, tiles: { '#': { wall: 'wall' }, '.': {} } });
    let workers = 0;
    process.on('worker', () => workers++);
    const megabytes = () => process.memoryUsage.rss() / 2 ** 20;
    // Frames this slow are left to workers.
    const write = (name, jobs) =>
      writeSequence(scene, { poses: { kind: 'turntable', frames: jobs }, output: process.argv[1] + '/' + name, jobs });
    ${body}`;
  const words = [
    '--expose-gc',

    '--input-type=module',
    '-e',
    script,
    sandbox({}).path('.'),
  ];
  return JSON.parse(execFileSync(process.execPath, words, { cwd: ROOT, env, encoding: 'utf8' }));
}

test('workers get no copy of a large texture', { timeout: 120_000 }, () => {
  const { workers, growth } = measure(`
    render(scene, { camera: { samples: 1 } });
    const peak = () => process.resourceUsage().maxRSS / 1024;
    const before = megabytes();
    await write('out', 3);
    console.log(JSON.stringify({ workers, growth: peak() - before }));`);
  expect(workers).toBe(3);
  expect(growth / workers).toBeLessThan(TEXTURE_MB);
});

test('memory stays flat through many threaded jobs in one process', { timeout: 120_000 }, () => {
  // By default glibc keeps up to 40 MB of freed blocks over the first dozen runs, which would look like a leak.
  const env = { ...environment(), MALLOC_MMAP_THRESHOLD_: '131072' };
  const [runs, settledAfter] = sweep([4, 1], [10, 3]);
  const { workers, sizes } = measure(
    `
    const sizes = [];
    for (let run = 0; run < ${runs}; run++) {
      await write(run % 2 ? 'out' : 'a.gif', 2);
      // What counts is what cannot be collected, and not when the collector last ran.
      gc();
      sizes.push(megabytes());
    }
    console.log(JSON.stringify({ workers, sizes }));`,
    env,
  );
  expect(workers).toBeGreaterThanOrEqual(2 * runs);
  expect(sizes.at(-1) - sizes[settledAfter], String(sizes)).toBeLessThan(20);
});
