// The recipes are read from the manual, so what it prints is what is run.

import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { BIN, foreignPng, ROOT, roomWith, sandbox } from '../cli/sandbox.ts';

function recipe(heading) {
  const page = readFileSync(join(ROOT, 'docs/sequences.md'), 'utf8');
  return /```\w+\n(.*?)```/s.exec(page.split(`\n### ${heading}\n`)[1])[1];
}

/** A folder with a starter scene, and gridcast on the path. */
function farm() {
  const box = sandbox({ 'bin/gridcast': '#!/bin/sh\nexec "$NODE" "$BIN" "$@"\n' });
  chmodSync(box.path('bin/gridcast'), 0o755);
  const PATH = box.path('bin') + delimiter + process.env.PATH;
  const run = ([program, ...args], variables = {}) =>
    execFileSync(program, args, {
      cwd: box.path('.'),
      env: {
        ...process.env,
        PATH,
        NODE: process.execPath,
        BIN,
        PARALLEL_HOME: box.path('bin'),
        ...variables,
      },
      stdio: 'pipe',
    });
  run(['gridcast', 'init']);
  return { box, run };
}

const eight = (first) => Array.from({ length: 8 }, (_, index) => String(first + index));

test.each([
  ['GNU parallel', (text, run) => run(['sh', '-c', text])],
  [
    'Slurm job array',
    (text, run) => {
      for (const id of eight(1))
        run(['sh', '-c', text], { SLURM_ARRAY_TASK_ID: id, SLURM_CPUS_PER_TASK: '2' });
    },
  ],
  [
    'Kubernetes Indexed Job',
    (text, run) => {
      const { completions, template } = load(text).spec;
      expect(completions).toBe(8);
      for (const index of eight(0)) run(template.spec.containers[0].command, { JOB_COMPLETION_INDEX: index });
    },
  ],
])("the command of the recipe for a %s gives one process's files", (heading, follow) => {
  const { box, run } = farm();
  follow(recipe(heading), run);
  run(['sh', '-c', recipe('Checking the result')]);

  box.run('turntable scene.yaml --frames 240 -o one/frames --depth one/depth');
  for (const folder of ['frames', 'depth']) {
    expect(box.list(folder)).toHaveLength(240);
    expect(box.digests(folder)).toEqual(box.digests(`one/${folder}`));
  }
});

test("the recipe for episodes gives one process's files", () => {
  const { box, run } = farm();
  run(['sh', '-ec', recipe('Episodes')]);
  box.run('episodes scene.yaml --count 40 --steps 50 --size 64x64 -o one');
  expect(box.list('set')).toHaveLength(41);
  expect(box.digests('set')).toEqual(box.digests('one'));
});

test('the rule for make redraws just the levels whose inputs have changed or gone', () => {
  const { box, run } = farm();
  box.write('Makefile', /```make\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/commands.md'), 'utf8'))[1]);
  box.write('art/wall.png', foreignPng());
  box.write('scenes/a.yaml', roomWith('../art/wall.png'));
  box.write('scenes/b.yaml', roomWith('bricks'));
  const drawn = () => String(run(['make', 'out/a.gif', 'out/b.gif'])).match(/(?<=-o )\S+/g);
  expect(drawn()).toEqual(['out/a.gif', 'out/b.gif']);
  expect(drawn()).toBeNull();
  box.write('art/wall.png', foreignPng(10));
  expect(drawn()).toEqual(['out/a.gif']);
  box.write('scenes/a.yaml', roomWith('stone'));
  rmSync(box.path('art/wall.png'));
  expect(drawn()).toEqual(['out/a.gif']);
});
