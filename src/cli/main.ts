// The entry point of the command, built as dist/cli.cjs.

import { Command, CommanderError } from 'commander';
import { addAnimate } from './animate.ts';
import { addCheck } from './check.ts';
import { addDiff } from './diff.ts';
import { addEpisodes } from './episodes.ts';
import { refuseRepeats } from './flags.ts';
import { addImport } from './import.ts';
import { addInit } from './init.ts';
import { runInChild } from './interrupt.ts';
import { addMap } from './map.ts';
import { logStream, printText, reportTrouble, TROUBLE } from './messages.ts';
import { addProbe } from './probe.ts';
import { addRender } from './render.ts';
import { addTest } from './test.ts';
import { addTurntable } from './turntable.ts';
import { addView } from './view.ts';

/** The build fills this in from package.json. */
declare const PACKAGE_VERSION: string;

const program = new Command('gridcast')
  .description('Render Wolfenstein-style grid worlds to pictures, films and datasets.')
  .version(PACKAGE_VERSION)
  .exitOverride()
  .configureOutput({
    writeOut: printText,
    writeErr: (text) => logStream().write(text),
  })
  .addHelpText('after', '\nExample:\n  gridcast init && gridcast render scene.yaml');
for (const add of [
  addRender,
  addView,
  addTurntable,
  addAnimate,
  addEpisodes,
  addDiff,
  addTest,
  addMap,
  addProbe,
  addCheck,
  addImport,
  addInit,
])
  add(program);
program.commands.forEach(refuseRepeats);

process.on('uncaughtException', (error) => {
  reportTrouble(error);
  process.exit();
});

(process.pid === 1 ? runInChild() : program.parseAsync()).catch((error: unknown) => {
  // Commander has had its say. Its own code for misuse is 1, which here means that pictures differ.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : TROUBLE;
  else reportTrouble(error);
});
