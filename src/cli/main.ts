// The entry point of the command, built as dist/cli.cjs.

import { Command, CommanderError } from 'commander';
import { addAnimate } from './animate.ts';
import { addCheck } from './check.ts';
import { addDiff } from './diff.ts';
import { addEpisodes } from './episodes.ts';
import { rejectRepeatedFlags } from './flags.ts';
import { addImport } from './import.ts';
import { addInit } from './init.ts';
import { runInChild } from './interrupt.ts';
import { addMap } from './map.ts';
import { EXIT_ERROR, logStream, printText, reportError } from './messages.ts';
import { addProbe } from './probe.ts';
import { addRender } from './render.ts';
import { addTest } from './test.ts';
import { addTurntable } from './turntable.ts';
import { addView } from './view.ts';

/** The build fills this in from package.json. */
declare const PACKAGE_VERSION: string;

const COMMAND_GROUPS = {
  'Start a level:': [addInit, addImport, addCheck],
  'Look at a level:': [addRender, addView, addMap, addProbe],
  'Make many frames:': [addTurntable, addAnimate, addEpisodes],
  'Catch changes:': [addDiff, addTest],
};

const program = new Command('gridcast')
  .description('Render Wolfenstein-style grid worlds to images, animations and datasets.')
  .version(PACKAGE_VERSION)
  .exitOverride()
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .configureOutput({
    writeOut: printText,
    writeErr: (text) => logStream().write(text),
  })
  .addHelpText('after', '\nExample:\n  gridcast init && gridcast render scene.yaml');
for (const [heading, adders] of Object.entries(COMMAND_GROUPS)) {
  program.commandsGroup(heading);
  for (const add of adders) add(program);
}
program.commandsGroup('Help:').helpCommand('help [command]', "show a command's flags and examples");
program.commands.forEach(rejectRepeatedFlags);

process.on('uncaughtException', (error) => {
  reportError(error);
  process.exit();
});

(process.pid === 1 ? runInChild() : program.parseAsync()).catch((error: unknown) => {
  // Commander has already printed its message. It would exit with 1, which for gridcast means a difference.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_ERROR;
  else reportError(error);
});
