// docs/raycasters.md links each step of the articles to the line of a function.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../cli/sandbox.ts';

test('each linked line declares the function that its link names', () => {
  const page = readFileSync(join(ROOT, 'docs/raycasters.md'), 'utf8');
  const links = [...page.matchAll(/\[([^\]]*)\]\(([^)]*)#L\d+\)/g)];
  expect(links).not.toEqual([]);
  for (const [link, name, file] of links) {
    const lines = readFileSync(join(ROOT, 'docs', file), 'utf8').split('\n');
    const line = lines.findIndex((text) => text.includes(`function ${name.replaceAll('`', '')}(`)) + 1;
    expect.soft(link).toBe(`[${name}](${file}#L${line})`);
  }
});
