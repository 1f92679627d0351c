// Measures gridcast beside its peers in one run. docs/performance.md explains each figure.

import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { Argument, Option, program } from 'commander';
import { batches } from './batches.ts';
import { changes } from './changes.ts';
import { coverage } from './coverage.ts';
import { datasets } from './datasets.ts';
import { diff } from './diff.ts';
import { episodes } from './episodes.ts';
import { finishes } from './finishes.ts';
import { fit } from './fit.ts';
import { frames, sizes, startup, threads } from './frames.ts';
import { growth } from './growth.ts';
import { looks } from './looks.ts';
import type { Row, Workload } from './measure.ts';
import { poses } from './poses.ts';
import { released } from './released.ts';
import { shadows } from './shadows.ts';
import { videos } from './videos.ts';
import { view } from './view.ts';
import { casting, world } from './world.ts';

const SUITES: Record<string, (workload: Workload) => AsyncGenerator<Row>> = {
  frames,
  sizes,
  released,
  casting,
  threads,
  startup,
  diff,
  fit,
  world,
  changes,
  looks,
  finishes,
  shadows,
  coverage,
  poses,
  videos,
  datasets,
  view,
  episodes,
  growth,
  batches,
};

function describe({ what, value, detail, atMost, atLeast }: Row): string {
  const target = atMost !== undefined ? `≤ ${atMost}` : atLeast !== undefined ? `≥ ${atLeast}` : '';
  const missed = value > (atMost ?? value) || value < (atLeast ?? value);
  return `| ${what} | ${Number(value.toPrecision(3))} | ${detail} | ${target}${missed ? ', missed' : ''} |`;
}

const names = Object.keys(SUITES);
program
  .name('npm run bench --')
  .addArgument(new Argument('[scene]').default(join(import.meta.dirname, 'hall.json'), 'bench/hall.json'))
  .addOption(new Option('--only <suite...>').choices(names).default(names))
  .parse();

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}\n`);
console.log('| what | figure | from | target |\n| --- | --- | --- | --- |');
for (const name of program.opts().only) {
  for await (const row of SUITES[name]({ scene: program.processedArgs[0] })) console.log(describe(row));
}
