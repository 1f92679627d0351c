// Brings dist/ up to date, by running the steps whose files have changed. The arguments name the steps wanted, or else all are.

import { accessSync, constants, existsSync, mkdirSync, rmSync } from 'node:fs';
import { lock } from 'proper-lockfile';
import { globSync } from 'tinyglobby';
import { buildCode } from './code.ts';
import { buildDeclarations } from './declarations.ts';
import { writeFiles } from './dist.ts';
import {
  type BuildRecord,
  type FileStates,
  isFresh,
  RECORD_FILE,
  readRecord,
  readState,
  type StepName,
} from './freshness.ts';
import { buildKernels, kernelSources } from './kernels.ts';

interface Step {
  inputs(): string[];
  /** Returns the paths of the files that it wrote. */
  run(): Promise<string[]>;
}

const allSources = (): string[] =>
  globSync(['src/**', 'bin/*', 'package.json', 'package-lock.json', 'tsconfig.json', 'LICENSE']);

/** The kernels and the types are steps of their own because they are slow, and most edits or runs do not need them. */
const STEPS: Record<StepName, Step> = {
  kernels: { inputs: () => ['src/build/kernels.ts', ...kernelSources()], run: buildKernels },
  code: { inputs: () => [...allSources(), 'dist/kernels.js'], run: buildCode },
  types: { inputs: allSources, run: buildDeclarations },
};

/** npm rewrites this file whenever it installs. */
const INSTALLED = 'node_modules/.package-lock.json';

function statesOf(files: readonly string[]): FileStates {
  return Object.fromEntries(files.map((file) => [file, readState(file)]));
}

async function build(wanted: readonly string[]): Promise<void> {
  const tools = `${process.version} ${existsSync(INSTALLED) && readState(INSTALLED)[2]}`;
  const last = readRecord('.');
  const record: BuildRecord = last?.tools === tools ? last : { tools, steps: {} };
  for (const name of Object.keys(STEPS) as StepName[]) {
    if (!wanted.includes(name) || isFresh('.', record.steps[name])) continue;
    console.error(`building gridcast's ${name}`);
    // Taken before the step runs, so that an edit made meanwhile leaves it stale.
    const inputs = statesOf(STEPS[name].inputs());
    record.steps[name] = { ...inputs, ...statesOf(await STEPS[name].run()) };
    writeFiles({ [RECORD_FILE]: JSON.stringify(record) });
  }
  // What earlier builds left must not reach the package.
  const current = Object.values(record.steps);
  for (const file of globSync('dist/**')) if (!current.some((files) => file in files)) rmSync(file);
}

const named = process.argv.slice(2);
try {
  const unknown = named.find((name) => !Object.hasOwn(STEPS, name));
  if (unknown) throw new Error(`there is no step ${unknown}. Name any of: ${Object.keys(STEPS).join(', ')}`);
  mkdirSync('dist/.build', { recursive: true });
  accessSync('dist/.build', constants.W_OK);
  // A second build waits here, and then finds nothing to do. A killed build's lock lapses.
  const unlock = await lock('dist/.build', {
    lockfilePath: 'dist/.build/lock',
    stale: 20_000,
    retries: { retries: 3000, factor: 1, minTimeout: 100 },
  });
  await build(named.length > 0 ? ['kernels', ...named] : Object.keys(STEPS)).finally(unlock);
} catch (error) {
  console.error(`gridcast could not be built: ${(error as Error).message}`);
  process.exitCode = 2;
}
