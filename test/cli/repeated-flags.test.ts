// Gives every flag of every command twice. The commands are found in the help, so a new flag is covered unlisted.

import { execFileSync } from 'node:child_process';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMAND_OPTIONS } from '../../src/options/commands.ts';
import { COMMON } from '../../src/options/table.ts';
import { expectFaults, worded } from '../faults.ts';
import { BIN, sandbox } from './sandbox.ts';

const COMMANDS = String(execFileSync(process.execPath, [BIN, '--help']))
  .match(/(?<=^ {2})[a-z]+(?= {2})/gm)
  .filter((name) => name !== 'help');

/** Each flag takes at least two of these, or of its own choices. Some only add to another, as 1,2,3 does to 1,2. */
const VALUES = `1 2 1% 1,2 1,3 1,2,1 1,3,0.5 1,2,1,4 1,2,3,4 2x2 2x3 1-2 1-3 1/2 2/2 a.png b.png
  A=wall B=floor A=wall,B=floor depth labels`.split(/\s+/);

const collects = (command, flag) =>
  ['--treat', '--door', '--ignore', '--walk-to', '--with'].includes(flag) ||
  (flag === '--shot' && command === 'render');

/** Every number and word in a value, with the key that holds it. */
const partsOf = (value, key = '') =>
  typeof value === 'object'
    ? Object.entries(value).flatMap(([name, part]) => partsOf(part, Array.isArray(value) ? key : name))
    : [`${key} ${value}`];

test.each(COMMANDS)('%s loses no value of a flag that is given twice', async (name) => {
  const exports = await import(`../../src/cli/${name}.ts`);
  function declare() {
    const program = new Command().exitOverride().configureOutput({ writeErr: () => {} });
    exports[`add${name[0].toUpperCase()}${name.slice(1)}`](program);
    return program.commands[0];
  }
  const { options } = declare();
  const groups = [...Object.values(COMMAND_OPTIONS[name]), COMMON];
  for (const option of options) {
    const key = option.attributeName();
    const parse = (...uses) => {
      const command = declare();
      try {
        command.parseOptions(uses.flat());
        return { value: command.getOptionValue(key) };
      } catch (error) {
        return { error: error.code };
      }
    };
    const choices = groups.find((rows) => key in rows)[key].value?.of;
    const takesValue = option.required || option.optional;
    const uses = [
      ...options.filter((each) => !each.required && each.attributeName() === key).map(({ long }) => [long]),
      ...(takesValue ? (choices ?? VALUES).map((value) => [option.long, value]) : []),
    ]
      .map((words) => ({ words, ...parse(words) }))
      .filter(({ error }) => !error)
      .slice(0, 5);
    expect(uses.length, option.long).toBeGreaterThan(takesValue ? 1 : 0);

    for (const [first, second] of uses.flatMap((one) => uses.map((other) => [one, other]))) {
      const { value, error } = parse(first.words, second.words);
      const typed = [...first.words, ...second.words].join(' ');
      if (collects(name, option.long)) {
        const wanted = [first, second].flatMap((use) => partsOf(use.value));
        expect(error ?? partsOf(value), typed).toEqual(expect.arrayContaining(wanted));
      } else if (first === second) expect(value, typed).toEqual(first.value);
      else
        expect(error, typed).toBe(
          first.words[0] === second.words[0] ? 'repeated-option' : 'conflicting-options',
        );
    }
  }
});

test.each([
  ['render room.json --pose 1.5,1.5 --pose 1.5,1.5,90', worded('repeated-option', '--pose')],
  ['render room.json --door 1,1,0 --door 2,1,1 --door 1,1,1', worded('repeated-option', '1,1')],
  [
    'animate room.json --random 1 -o out --keep-clear --no-keep-clear',
    worded('conflicting-options', '--keep-clear'),
  ],
])('%s is refused', (command, expected) => {
  const box = sandbox();
  const { status, stderr } = box.run(command);
  expectFaults(stderr, expected);
  expect([status, box.list()]).toEqual([2, ['room.json']]);
});
