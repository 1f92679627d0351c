// The HTML report. Its text comes first, then its script, then the images, so it is usable long before it has all
// loaded.

import { hash } from 'node:crypto';
import { REPORT_PAGE } from '#report-page';
import { counted, grouped } from '../../base/words.ts';
import {
  describeOutcome,
  failuresOf,
  percent,
  resultOf,
  sourceLine,
  statusWord,
  summarize,
  tally,
  viewingHint,
  warningsOf,
} from '../describe.ts';
import type { Outcome, Run } from '../results.ts';
import { coverageBadge, coverageSection } from './coverage.ts';
import { escaped, hashSource } from './markup.ts';
import { chooseEntries, type Entry, pictureBlocks } from './pictures.ts';

const RESULT_CLASSES = { passed: 'same', failed: 'error', 'found differences': 'changed' };

export function* htmlReport(run: Run): Generator<string> {
  const entries = chooseEntries(failuresOf(run));
  const { css: style, js: script, html: viewer } = REPORT_PAGE;

  yield head(run, style, script);
  yield header(run, entries.length > 0);
  if (entries.length > 0) {
    yield '<nav aria-label="Results">\n';
    yield '<input id="filter" type="search" placeholder="Filter" aria-label="Filter the failures" autocomplete="off">\n';
    yield '<p id="no-match" role="status"></p>\n';
    yield '<ol id="failures">\n';
    for (const entry of entries) yield link(entry, run);
    yield '</ol>\n';
    yield* passes(run);
    yield '</nav>\n<main>\n<div id="findings">\n';
    for (const entry of entries) yield finding(entry, run);
    yield `</div>\n${viewer}</main>\n<script>${script}</script>\n`;
  } else {
    const { updates = [] } = run;
    yield `<main class="passed">\n<h2>${updates.length > 0 ? 'Goldens updated' : 'Nothing changed'}</h2>\n`;
    if (updates.length > 0)
      yield `<pre id="updates">${updates
        .flatMap((update) => update.split('\n'))
        .map(escaped)
        .join('\n')}</pre>\n`;
    yield warningList(run);
    yield* passes(run);
    yield '</main>\n';
  }
  if (run.coverage) yield* coverageSection(run.coverage);
  yield* pictureBlocks(entries);
  yield '</body>\n</html>\n';
}

function head(run: Run, style: string, script: string): string {
  const policy = [
    "default-src 'none'",
    'img-src data:',
    `style-src ${hashSource(style)}`,
    `script-src ${hashSource(script)}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${summarize(run)} · gridcast ${run.command}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
`;
}

function header(run: Run, failed: boolean): string {
  const result = resultOf(run);
  const counts = tally(run).map(({ status, label }) => `<li class="${status}">${label}</li>`);
  if (run.warnings?.length)
    counts.push(`<li class="warning">${counted(run.warnings.length, 'warning')}</li>`);
  if (run.coverage) counts.push(coverageBadge(run.coverage));
  const accept =
    failed && run.accept ? `<p>To accept: <code id="accept">${escaped(run.accept)}</code></p>` : '';
  return `<header>
<h1>gridcast ${run.command} <span class="${RESULT_CLASSES[result]}">${result}</span></h1>
<ul id="tally">${counts.join('')}</ul>
<p>Expected <code>${escaped(run.expected)}</code>, actual <code>${escaped(run.actual)}</code></p>
${accept}
${failed ? warningList(run) : ''}</header>
`;
}

function warningList(run: Run): string {
  const items = warningsOf(run).map((warning) => `<li><b>Warning:</b> ${escaped(warning)}</li>\n`);
  return items.length > 0 ? `<ul id="warnings" class="warning">\n${items.join('')}</ul>\n` : '';
}

function link({ id, outcome, part }: Entry, { command }: Run): string {
  if (part) {
    const { kind, what } = part.change;
    const keywords = [outcome.name, kind, what].map(escaped).join('\n');
    return `<li class="edited part"><a href="#${id}" tabindex="-1" data-keywords="${keywords}"><small>${part.number}</small> <span>${escaped(what)}</span></a></li>\n`;
  }
  const note =
    outcome.status === 'changed'
      ? percent(outcome.difference.share)
      : outcome.status === 'edited'
        ? 'map'
        : statusWord(outcome.status, command);
  const label = `<span>${escaped(outcome.name).replaceAll('/', '/<wbr>')}</span> <small>${escaped(note)}</small>`;
  const keywords = keywordsOf(outcome, command).map(escaped).join('\n');
  return `<li class="${outcome.status}"><a href="#${id}" tabindex="-1" data-keywords="${keywords}">${label}</a></li>\n`;
}

/** What the filter looks in. Measurements are left out, or "25" would match every "of 255". */
function keywordsOf(outcome: Outcome, command: Run['command']): string[] {
  const changes = (outcome.status === 'changed' && outcome.difference.changes) || [];
  const cause = outcome.status === 'error' ? outcome.message.split('\n', 1) : [];
  const names = [outcome.name, outcome.scene ?? [], outcome.renamedFrom ?? []].flat();
  return [...names, statusWord(outcome.status, command), ...changes.map(({ what }) => what), ...cause];
}

/** A heading, a verdict, and any details. */
function entryLines({ outcome, part }: Entry, command: Run['command']): string[] {
  if (!part) return [outcome.name, ...describeOutcome(outcome, command)];
  const { change, number } = part;
  const seen = (change.seenIn ?? []).map(
    ({ shot, pixels }) =>
      `${shot === undefined ? "the scene's own view" : `shot ${shot}`}: ${grouped(pixels)} px`,
  );
  return [
    `${number}. ${change.what}`,
    sourceLine(change) ?? outcome.name,
    ...[viewingHint(change) ?? []].flat(),
    ...seen,
  ];
}

function finding(entry: Entry, { command }: Run): string {
  const { id, outcome, part, pictures } = entry;
  const [heading, verdict, ...details] = entryLines(entry, command).map(escaped);
  const bounds = outcome.status === 'changed' ? outcome.difference.bounds : part?.change.pictures?.bounds;
  const data = Object.entries({
    sides: pictures.map(({ side }) => side).join(' '),
    notice: pictures.length === 0 && whyNoPictures(entry),
    bounds: bounds && `${bounds.x} ${bounds.y} ${bounds.width} ${bounds.height}`,
    view: viewOf(entry, command),
    number: part && String(part.number),
    pins: pinsOf(entry),
  }).map(([name, value]) => (value ? ` data-${name}="${escaped(value)}"` : ''));
  return [
    `<article id="${id}" class="${outcome.status}"${data.join('')}>`,
    `<h2>${heading}</h2><p>${verdict}</p>`,
    details.length > 0 ? `<pre>${details.join('\n')}</pre>` : '',
    '</article>\n',
  ].join('');
}

function whyNoPictures({ outcome, part, tooBig }: Entry): string {
  if (tooBig) return 'These images are left out, because the report has reached its size limit.';
  if (part && !part.change.pictures) return 'No view was found that shows this change.';
  return outcome.status === 'unequal'
    ? 'These files were compared by their bytes or values, so there is no image to show.'
    : 'There is no image to show.';
}

/** Entries of one view share their zoom. An image file has no camera, so a numbered sequence counts as one view. */
function viewOf({ id, outcome, part }: Entry, command: Run['command']): string {
  const camera = (part?.change ?? outcome).pictures?.camera;
  if (camera) return hash('sha1', camera, 'base64url');
  return command === 'diff' && outcome.status !== 'edited'
    ? outcome.name.replace(/\d+(?=[^\d/]*$)/, '#')
    : id;
}

function pinsOf({ outcome, part }: Entry): string | undefined {
  if (!part || outcome.status !== 'edited' || !outcome.pictures?.pins) return undefined;
  const { expected, actual } = outcome.pictures.pins;
  const [before, after] = [expected, actual].map((all) =>
    all[part.number - 1].map((pin) => pin.map(Math.round)),
  );
  return JSON.stringify({ expected: before, actual: after });
}

/** The passing names, as one collapsed block of text, which stays cheap for the browser however long it is. */
function* passes({ outcomes, command }: Run): Generator<string> {
  const same = outcomes.filter(({ status }) => status === 'same');
  if (same.length === 0) return;
  yield `<details id="passes"><summary>${grouped(same.length)} same</summary><pre>`;
  for (const outcome of same) {
    const [verdict] = describeOutcome(outcome, command);
    yield `${escaped(verdict === 'same' ? outcome.name : `${outcome.name}  ${verdict}`)}\n`;
  }
  yield '</pre></details>\n';
}
