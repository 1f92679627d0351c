import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { sandbox } from '../cli/sandbox.ts';
import { readGrey } from '../datasets/grey-png.ts';

function outputOf(box, program, args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: box.path('.'),
    encoding: 'utf8',
  });
  expect({ status, stderr, error }).toEqual({ status: 0, stderr: '', error: undefined });
  return stdout;
}

const LOAD = `
import json, sys, numpy
depth = numpy.load(sys.argv[1])
assert (numpy.load(sys.argv[1], mmap_mode='r') == depth).all()
print(json.dumps({'type': str(depth.dtype), 'shape': depth.shape, 'depths': depth.ravel().tolist()}))`;

test.each([
  ['render room.json --size 1x1', 'd', 'd', [1, 1]],
  ['render room.json --size 33x20 --scale 3', 'd', 'd', [60, 99]],
  ['turntable room.json --frames 3 -o rgb', 'd#', 'd2', [40, 64]],
])('numpy reads the depths of %s', (command, pattern, name, shape) => {
  const box = sandbox();
  for (const type of ['npy', 'png']) expect(box.run(`${command} --depth ${pattern}.${type}`).status).toBe(0);
  const { depths, ...array } = JSON.parse(
    outputOf(box, '/usr/bin/python3', ['-W', 'error', '-c', LOAD, `${name}.npy`]),
  );
  expect(array).toEqual({ type: 'float32', shape });
  const { levels } = readGrey(box.read(`${name}.png`));
  expect(Math.max(...levels)).toBeGreaterThan(1000);
  expect(levels.filter((level, at) => !(Math.abs(level - depths[at] * 1000) < 0.501))).toEqual([]);
});

test('pngcheck accepts depths and labels as 16-bit grey, and diff sees one level of them', () => {
  const box = sandbox();
  box.run('render room.json --size 1921x1080 --depth d.png --labels ids.png');
  expect(outputOf(box, 'pngcheck', ['d.png', 'ids.png']).match(/^OK: .*16-bit grayscale/gm)).toHaveLength(2);
  outputOf(box, 'convert', ['d.png', '-define', 'png:bit-depth=16', 'copy.png']);
  expect(box.run('diff d.png copy.png').status).toBe(0);
  box.run('render room.json --size 1921x1080 --depth other.png --depth-scale 1000.1');
  expect(box.run('diff d.png other.png').status).toBe(1);
});
