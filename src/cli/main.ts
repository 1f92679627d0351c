// The entry point of the command, built as dist/cli.cjs.

import { Command, CommanderError } from 'commander';
import { manualPage } from '../io/built-files.ts';
import { spelling } from '../options/names.ts';
import { addAnimate } from './animate.ts';
import { addCheck } from './check.ts';
import { addDiff } from './diff.ts';
import { addEpisodes } from './episodes.ts';
import { usageError } from './flags.ts';
import { addImport } from './import.ts';
import { addInit } from './init.ts';
import { runInChild } from './interrupt.ts';
import { addMap } from './map.ts';
import { EXIT_ERROR, logStream, printJsonError, printText, reportError } from './messages.ts';
import { addProbe } from './probe.ts';
import { addRender } from './render.ts';
import { addTest } from './test.ts';
import { addTurntable } from './turntable.ts';
import { addView } from './view.ts';

/** The build fills this in from package.json. */
declare const PACKAGE_VERSION: string;

const COMMAND_GROUPS = {
  'Start a level:': { init: addInit, import: addImport, check: addCheck },
  'Look at a level:': { render: addRender, view: addView, map: addMap, probe: addProbe },
  'Make many frames:': { turntable: addTurntable, animate: addAnimate, episodes: addEpisodes },
  'Catch changes:': { diff: addDiff, test: addTest },
};

spelling.wayIn = 'command';

const program = new Command('gridcast')
  .description('Render Wolfenstein-style grid worlds to images, animations and datasets.')
  .version(PACKAGE_VERSION)
  .exitOverride()
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .configureOutput({
    writeOut: printText,
    writeErr: (text) => logStream().write(text),
    outputError() {},
  })
  .addHelpText('after', '\nExample:\n  gridcast init && gridcast render scene.yaml')
  .addHelpText('afterAll', ({ command }) => `\nManual: ${manualPage(command.parent ? 'commands' : 'guide')}`);
// Declaring every command's flags slows the start, so a run that names a command declares only that one.
const typed = process.argv[2];
const isCommand = Object.values(COMMAND_GROUPS).some((group) => Object.hasOwn(group, typed));
for (const [heading, group] of Object.entries(COMMAND_GROUPS)) {
  program.commandsGroup(heading);
  for (const [name, add] of Object.entries(group)) if (!isCommand || name === typed) add(program);
}
program.commandsGroup('Help:').helpCommand('help [command]', "show a command's flags and examples");

/** Reports the error that ends the run. */
function fail(error: unknown): void {
  reportError(error);
  // The error may have ended the parsing before it came to --json.
  const words = process.argv.slice(3, process.argv.includes('--') ? process.argv.indexOf('--') : undefined);
  const hasFlag = isCommand && program.commands[0].options.some(({ long }) => long === '--json');
  if (hasFlag && words.includes('--json')) printJsonError(error);
}

process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});

// When all work is done, Node would still free its heap piece by piece, which is slower than just exiting.
process.once('beforeExit', () => process.exit());

(process.pid === 1 ? runInChild() : program.parseAsync()).catch((error: unknown) => {
  if (!(error instanceof CommanderError)) return fail(error);
  const mistake = usageError(error, isCommand ? `gridcast ${typed} --help` : 'gridcast --help');
  if (mistake) fail(mistake);
  // Given no command, Commander shows the help. It would exit with 1, which for gridcast means a difference.
  else if (error.exitCode !== 0) process.exitCode = EXIT_ERROR;
});
