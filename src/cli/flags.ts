// Declares a command's flags from the table of options, and turns every mistake in their use into a GridcastError.

import { type Command, type CommanderError, Option as Flag } from 'commander';
import type { ErrorCode } from '../base/error-codes.ts';
import { faultsIn, GridcastError } from '../base/errors.ts';
import { quote } from '../base/words.ts';
import { COMMAND_OPTIONS, type CommandName, type OptionKey } from '../options/commands.ts';
import { named } from '../options/names.ts';
import { isList, type Option, type Options } from '../options/option.ts';
import { COMMON } from '../options/table.ts';
import { logging } from './messages.ts';
import { type Reader, readerFor } from './values.ts';

/** How every command's help describes a scene among its arguments. */
export const SCENE_HELP = 'a scene file, a cub3D, Tiled or LDtk level, or a grid';
export const SCENES_HELP = 'scene files, levels or grids, folders of them, or glob patterns';
export const BATCH_HELP = `${SCENES_HELP}; in an output's path, {scene} stands for each one's name`;

/** Adds a command with the flags that the table gives it. */
export function addCommand(program: Command, name: CommandName): Command {
  const command = program.command(name);
  const groups: Record<string, Options> = COMMAND_OPTIONS[name];
  for (const [heading, rows] of [...Object.entries(groups), ['Options', COMMON] as const]) {
    command.optionsGroup(`${heading}:`);
    for (const [key, row] of Object.entries(rows)) addFlag(command, key as OptionKey, row);
  }
  return command.hook('preAction', () => {
    logging.isQuiet = command.opts().quiet === true;
    for (const rows of Object.values(groups)) checkCombination(rows, command.opts());
  });
}

function addFlag(command: Command, key: OptionKey, row: Option): void {
  const { value, helpOfNo, repeatable } = row;
  const flag = new Flag(row.flag, helpOf(row)).hideHelp(row.hidden === true);
  if (value) flag.argParser((text, earlier) => readFlag(key, row, readerFor(value), text, earlier));
  const forms = helpOfNo ? [flag, new Flag(row.flag.replace('--', '--no-'), helpOfNo)] : [flag];
  for (const form of forms) command.addOption(form);
  if (!repeatable) refuseRepeats(command, key, forms);
}

function helpOf({ help, value, default: fallback, repeatable, required }: Option): string {
  const choices = value?.kind === 'choice' ? value.of : undefined;
  const notes = [
    choices && `choices: ${choices.join(', ')}`,
    fallback !== undefined && `default: ${fallback}`,
    repeatable && 'repeatable',
    required && 'required',
  ].filter(Boolean);
  return notes.length > 0 ? `${help} (${notes.join('; ')})` : help;
}

function readFlag(key: OptionKey, row: Option, reader: Reader, text: string, earlier: unknown): unknown {
  try {
    const item = readText(reader, () => named(key), text, earlier);
    return isList(row) ? [...((earlier ?? []) as unknown[]), item] : item;
  } catch (error) {
    throw new GridcastError(faultsIn(undefined, error).map((fault) => ({ ...fault, option: key })));
  }
}

/** `name` says what the text was given for. */
export function readText(reader: Reader, name: () => string, text: string, earlier?: unknown): unknown {
  const value = reader.read(text, earlier);
  if (value !== undefined) return value;
  throw new GridcastError({
    code: 'bad-value',
    cause: `${name()} cannot be ${quote(text)}`,
    remedy: `Expected ${reader.expected}.`,
  });
}

/**
 * When a flag is repeated, Commander silently keeps the last value. This makes two different values an error, and so is
 * a switch beside its `--no-` form.
 */
function refuseRepeats(command: Command, key: OptionKey, forms: readonly Flag[]): void {
  let first: { form: Flag; value: string } | undefined;
  for (const form of forms) {
    // Commander's own listener comes first, and has stored the value.
    command.on(`option:${form.name()}`, () => {
      const value = JSON.stringify(command.getOptionValue(key));
      first ??= { form, value };
      if (first.value === value) return;
      if (first.form !== form) throw conflict(key, form.long, first.form.long);
      throw new GridcastError({
        code: 'repeated-option',
        option: key,
        cause: `${form.long} is given twice, with different values`,
        remedy: 'Give it once, or run the command once for each.',
      });
    });
  }
}

function checkCombination(rows: Options, given: Readonly<Record<string, unknown>>): void {
  for (const [key, { flag, help, required, conflicts = [] }] of Object.entries(rows)) {
    if (given[key] !== undefined) {
      const other = conflicts.find((each) => given[each] !== undefined);
      if (other) throw conflict(key, named(key as OptionKey), named(other as OptionKey));
    } else if (required) {
      throw new GridcastError({
        code: 'missing-option',
        option: key,
        cause: `${flag} is required`,
        remedy: `Give ${help}.`,
      });
    }
  }
}

function conflict(key: string, flag?: string, other?: string): GridcastError {
  return new GridcastError({
    code: 'conflicting-options',
    option: key,
    cause: `${flag} cannot be used with ${other}`,
    remedy: 'Give one of them, or run the command once for each.',
  });
}

const USAGE_CODES: Readonly<Record<string, ErrorCode>> = {
  'commander.unknownCommand': 'unknown-command',
  'commander.unknownOption': 'unknown-option',
  'commander.optionMissingArgument': 'missing-argument',
  'commander.missingArgument': 'missing-argument',
  'commander.excessArguments': 'extra-argument',
};

/** One of Commander's own errors. Undefined where it only stopped after showing the help or the version. */
export function usageError(
  { code, message }: CommanderError,
  helpCommand: string,
): GridcastError | undefined {
  if (!Object.hasOwn(USAGE_CODES, code)) return undefined;
  const [, cause, suggestion] = /^error: (.*?)\.?(?:\n\((Did you mean .*)\))?$/s.exec(message) ?? [];
  return new GridcastError({
    code: USAGE_CODES[code],
    cause,
    remedy: suggestion ?? `See ${helpCommand}.`,
  });
}
