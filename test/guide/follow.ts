// Follows docs/guide.md as a reader would: makes its edits to scene.yaml and types its commands, in order.

import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import MarkdownIt from 'markdown-it';

export const DOCS = fileURLToPath(new URL('../../docs', import.meta.url));

/** A top-level key of a YAML file, with the indented lines under it. */
const entry = (key) => new RegExp(`^${key}:.*\\n(?: .*\\n)*`, 'gm');

function replaceOnce(text, pattern, replacement) {
  const count = [...text.matchAll(pattern)].length;
  if (count !== 1) throw new Error(`${pattern} is in the scene ${count} times`);
  return text.replace(pattern, replacement);
}

/** By the first line of a YAML block. */
const EDITS = {
  '# Add at the end:': (scene, lines) => scene + lines,
  '# Add under tiles:': (scene, lines) => replaceOnce(scene, entry('tiles'), (tiles) => tiles + lines),
  '# Replace these keys:': (scene, lines) =>
    [...lines.matchAll(entry('(\\w+)'))].reduce(
      (text, [value, key]) => replaceOnce(text, entry(key), () => value),
      scene,
    ),
};

const literally = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

function applyDiff(scene, diff) {
  const [, removed, added] = /^-(.*)\n\+(.*)\n$/.exec(diff);
  return replaceOnce(scene, new RegExp(`^${literally(removed)}$`, 'gm'), () => added);
}

function run(command, folder) {
  const [program, ...args] = command.split(' ');
  if (program !== 'gridcast') throw new Error(`cannot run ${command}`);
  // Under npm, gridcast would suggest `npx gridcast`. Extra certificates only slow Node's start.
  const env = { ...process.env, npm_command: undefined, NODE_EXTRA_CA_CERTS: undefined };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [join(DOCS, '../bin/gridcast.cjs'), ...args],
    {
      cwd: folder,
      env,
      encoding: 'utf8',
    },
  );
  return { status, output: stdout + stderr };
}

/**
 * Yields each command with its result and what the guide says of it, and each image with the file that the command
 * before it wrote. In quoted output, `…` stands for any text. The exit code is 0 unless `echo $?` shows another.
 */
export function* followGuide(folder) {
  const edit = (change) => {
    const file = join(folder, 'scene.yaml');
    writeFileSync(file, change(readFileSync(file, 'utf8')));
  };
  let written: string | undefined;
  for (const { type, info, content, children } of new MarkdownIt().parse(
    readFileSync(join(DOCS, 'guide.md'), 'utf8'),
    {},
  )) {
    const image = children?.find((child) => child.type === 'image')?.attrGet('src');
    if (image) yield { image, written };
    // The one `sh` block installs the package, which test/outside/install.test.ts does.
    if (type !== 'fence' || (info === 'sh' && /^(npm .*\n)+$/.test(content))) continue;

    const [, firstLine, rest] = /(.*)\n([\s\S]*)/.exec(content);
    if (info === 'diff') edit((scene) => applyDiff(scene, content));
    else if (firstLine in EDITS) edit((scene) => EDITS[firstLine](scene, rest));
    else if (info === 'console') {
      for (const step of content.split(/^\$ (?!echo)/m).slice(1)) {
        const [, command, quoted, status = 0] = /^(.*)\n([\s\S]*?)(?:\$ echo \$\?\n(\d+)\n)?$/.exec(step);
        const result = run(command, folder);
        written = /^wrote (?:.* to )?(\S+)/m.exec(result.output)?.[1];
        const output = new RegExp(`^${literally(quoted).replaceAll('…', '[\\s\\S]+')}$`);
        yield { command, result, expected: { status: Number(status), output } };
      }
    } else throw new Error(`cannot follow ${content}`);
  }
}
