import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { GridcastError } from '../../src/base/errors.ts';
import { LIMITS } from '../../src/base/limits.ts';
import { chooseEntries } from '../../src/compare/reports/pictures.ts';
import { scratchFolder } from '../io/scratch.ts';
import { AWKWARD_NAMES, DIFFERENCE, EVERY_STATUS, runNaming, runOf, writeReports } from './runs.ts';

function written(kind, run) {
  const file = join(scratchFolder(), 'new/folder/report');
  writeReports(run, { [kind]: file });
  return readFileSync(file, 'utf8');
}

function markdownTokens(run) {
  const blocks = new MarkdownIt({ html: true, linkify: true }).parse(written('markdown', run), {});
  return blocks.flatMap((token) => token.children ?? token);
}

function added(actual) {
  return { name: 'attic', status: 'added', pictures: { actual } };
}

test('JUnit counts failures and errors apart, and has the words in both message and body', () => {
  const xml = written('junit', runOf(EVERY_STATUS));
  expect(xml).toContain('<testsuite name="gridcast test" tests="6" failures="4" errors="1" skipped="0"');
  expect(xml).toContain('<testcase classname="snapshots" name="hall" time="0"/>');
  expect(xml).toContain(
    '<error type="error" message="error: ruin.json: there is no map">error: ruin.json: there is no map\n  Add one.</error>',
  );
  expect(xml.match(/<failure /g)).toHaveLength(4);
});

test('Markdown lists the failures, most urgent first, after the command that accepts them', () => {
  const text = written('markdown', runOf(EVERY_STATUS, { accept: 'gridcast test --update' }));
  expect(text).toMatch(/^### ❌ gridcast test failed\n.*\ngridcast test --update\n.*\n- `ruin`/s);
  expect(text.match(/(?<=^- `)\w+/gm)).toEqual(['ruin', 'vault', 'porch', 'attic', 'cellar']);
  expect(written('markdown', runOf([EVERY_STATUS[0]]))).toMatch(/^### ✅ gridcast test passed\n/);
});

test.each(AWKWARD_NAMES)('Markdown keeps %j as code', (name, shown) => {
  const tokens = markdownTokens(runNaming(name));
  const outsideCode = (all) => all.map(({ type, content }) => (type === 'text' ? content : type));
  const contents = (kind) => tokens.filter(({ type }) => type === kind).map(({ content }) => content);
  expect(outsideCode(tokens)).toEqual(outsideCode(markdownTokens(runNaming('plain'))));
  expect(contents('code_inline')).toEqual(Array(4).fill(shown));
  expect(contents('fence')).toEqual([`${shown}\n`, expect.any(String), `${shown}: 1 px\n`]);
});

test('Markdown stays within a pull request comment, and counts what it leaves out', () => {
  const failure = { name: '🧱'.repeat(40), status: 'changed', difference: DIFFERENCE };
  const text = written('markdown', runOf(Array(5000).fill(failure), { accept: 'x'.repeat(2_000_000) }));
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(65_536);
  const omitted = Number(/and ([\d,]+) more/.exec(text)[1].replace(',', ''));
  expect(text.match(/^- /gm)).toHaveLength(5000 - omitted);
});

test('Markdown cuts a long list of changes short, and still names every edited level', () => {
  const changes = Array.from({ length: 360 }, (_, at) => ({
    kind: 'tile',
    what: `change ${at}`.padEnd(300, '.'),
  }));
  const worlds = ['a.yaml', 'b.yaml', 'c.yaml'].map((name) => ({ name, status: 'edited', changes }));
  const text = written('markdown', runOf([], { command: 'diff', worlds }));
  expect(text.length).toBeLessThanOrEqual(65_536);
  expect(text.match(/(?<=^- `)[\w.]+/gm)).toEqual(['a.yaml', 'b.yaml', 'c.yaml']);
  const omitted = Number(/and (\d+) more lines/.exec(text)[1]);
  expect(text.match(/\d+\. change \d+/g)).toHaveLength(3 * (360 - omitted));
  expect(omitted).toBeLessThan(330);
});

test.each([
  ['passes', [EVERY_STATUS[0]]],
  ['fails', EVERY_STATUS],
])('all three reports give the warnings of a run that %s', (_, outcomes) => {
  const run = runOf(outcomes, { warnings: ['a.tmx: a layer\n  is left out', 'b <&> `c`'] });
  expect(written('junit', run)).toContain(
    '<system-err>warning: a.tmx: a layer is left out\nwarning: b &lt;&amp;&gt; `c`\n</system-err>\n  </testsuite>',
  );
  expect(written('markdown', run)).toContain(
    '**2 warnings**\n\n- `a.tmx: a layer is left out`\n- `` b <&> `c` ``\n',
  );
  expect(written('report', run).match(/(?<=<b>Warning:<\/b> ).*(?=<\/li>)/g)).toEqual([
    'a.tmx: a layer is left out',
    'b &lt;&amp;&gt; `c`',
  ]);
  for (const kind of ['junit', 'markdown']) expect(written(kind, runOf(outcomes))).not.toMatch(/warning/);
});

test('in Markdown, many warnings and many failures leave room for each other', () => {
  const failure = { name: '🧱'.repeat(40), status: 'changed', difference: DIFFERENCE };
  const warnings = Array(20_000).fill('w'.repeat(100));
  const text = written('markdown', runOf(Array(5000).fill(failure), { warnings }));
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(65_536);
  const omitted = [...text.matchAll(/and ([\d,]+) more/g)].map(([, count]) => Number(count.replace(',', '')));
  expect(text.match(/^- `w/gm)).toHaveLength(20_000 - omitted[0]);
  expect(text.match(/^- `🧱/gm)).toHaveLength(5000 - omitted[1]);
});

test('the page holds a plain PNG byte for byte', () => {
  const file = join(scratchFolder(), 'a.png');
  const bytes = PNG.sync.write({ width: 250, height: 200, data: randomBytes(200_000) });
  writeFileSync(file, bytes);
  expect(written('report', runOf([added(file)])).includes(`>${bytes.toString('base64')}<`)).toBe(true);
});

test('pictures past the limits are left out, and smaller ones after them are not', () => {
  const folder = scratchFolder();
  const ofSize = (size) => {
    const file = join(folder, `${size}.png`);
    writeFileSync(file, '');
    truncateSync(file, size);
    return added(file);
  };
  const huge = ofSize(LIMITS.reportFailureBytes + 1);
  const large = ofSize(LIMITS.reportFailureBytes - 1);
  const fitting = LIMITS.reportBytes / LIMITS.reportFailureBytes;
  const exhibits = chooseEntries([huge, ...Array(fitting + 1).fill(large), ofSize(1)]);
  expect(exhibits.map(({ pictures }) => pictures.length)).toEqual([0, ...Array(fitting).fill(1), 0, 1]);
  expect(written('report', runOf([huge]))).toContain('These images are left out');
});

test('a report that fails half way leaves the old one', () => {
  const folder = scratchFolder();
  const report = join(folder, 'report.html');
  writeFileSync(report, 'old');
  expect(() => writeReports(runOf([added(folder)]), { report })).toThrow(GridcastError);
  expect(readdirSync(folder)).toEqual(['report.html']);
  expect(readFileSync(report, 'utf8')).toBe('old');
});
