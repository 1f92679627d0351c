// Makes the last section of docs/commands.md from the flags that the commands declare. `vitest -u` rewrites it.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMAND_OPTIONS } from '../../src/options/commands.ts';
import { ROOT } from './sandbox.ts';

const PAGE = join(ROOT, 'docs/commands.md');
const COMMANDS = Object.keys(COMMAND_OPTIONS);

const [OTHERS, OWN] = ['Other shared flags', "Each command's own flags"];
const SECTIONS = ['Camera flags', 'Level flags', 'Dataset flags', OTHERS, OWN];

/** Each flag as `--help` shows it, with the commands that show it so. */
async function declaredFlags() {
  const flags = new Map();
  for (const name of COMMANDS) {
    const program = new Command();
    (await import(`../../src/cli/${name}.ts`))[`add${name[0].toUpperCase()}${name.slice(1)}`](program);
    for (const option of program.commands[0].options.filter(({ hidden }) => !hidden)) {
      const line = `- \`${option.flags}\`: ${option.description.replace(/--[a-z-]+|%04d|####|\{scene\}\S*png/g, '`$&`')}\n`;
      if (!flags.has(line)) flags.set(line, { line, heading: option.helpGroupHeading, commands: [] });
      flags.get(line).commands.push(name);
    }
  }
  return [...flags.values()];
}

function sectionOf({ heading, commands }) {
  const section = heading.replace(':', ' flags');
  if (commands.length === 1) return OWN;
  return SECTIONS.includes(section) ? section : OTHERS;
}

function describeCommands(commands) {
  const list = (names) => names.map((name) => `\`${name}\``).join(', ');
  const others = COMMANDS.filter((name) => !commands.includes(name));
  if (others.length === 0) return 'All commands';
  return others.length <= 2 ? `All commands but ${list(others)}` : list(commands);
}

function writeSection(section, flags) {
  const members = flags.filter((flag) => sectionOf(flag) === section);
  const groups = new Map();
  for (const { commands, line } of members.sort((a, b) => b.commands.length - a.commands.length)) {
    const takers = describeCommands(commands);
    groups.set(takers, (groups.get(takers) ?? '') + line);
  }
  return `\n### ${section}\n${[...groups].map(([takers, lines]) => `\n${takers}:\n\n${lines}`).join('')}`;
}

test("the manual's list of flags is up to date", async () => {
  const flags = await declaredFlags();
  const [byHand] = /^.*?<!-- Generated .*?-->\n/s.exec(readFileSync(PAGE, 'utf8'));
  const generated = SECTIONS.map((section) => writeSection(section, flags)).join('');
  await expect(byHand + generated).toMatchFileSnapshot(PAGE);
});
