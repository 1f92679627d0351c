import { reportOutputs } from '../../src/compare/reports/reports.ts';
import { writeOutput } from '../../src/outputs/executor.ts';

export const DIFFERENCE = {
  width: 320,
  height: 200,
  pixels: 1406,
  share: 1406 / 64_000,
  largest: 37,
  bitDepth: 8,
  bounds: { x: 10, y: 20, width: 50, height: 40 },
  changes: [
    { what: 'wall (3, 4), north face, texture brick', pixels: 1203 },
    { what: 'floor (2, 4), texture moss', pixels: 203 },
  ],
};

export const EVERY_STATUS = [
  { name: 'hall', status: 'same' },
  { name: 'cellar', status: 'removed' },
  { name: 'attic', status: 'added' },
  {
    name: 'porch',
    status: 'resized',
    expectedSize: { width: 320, height: 200 },
    actualSize: { width: 640, height: 400 },
  },
  { name: 'vault', status: 'changed', difference: DIFFERENCE },
  { name: 'ruin', status: 'error', message: 'ruin.json: there is no map\n  Add one.' },
];

/** Each name, and how a report shows it. */
export const AWKWARD_NAMES = [
  ...[
    '</script></pre><img src=x><!--',
    '"quoted" & \'single\' &amp; ]]>',
    'a|b `c` ``` *d* _e_ \\',
    '`edge`',
    '[link](page.html) www.example.com @someone #1 :smile:',
    '# größe 🧱',
  ].map((name) => [name, name]),
  ['two\n\n# lines\r', 'two\\u000a\\u000a# lines\\u000d'],
  ['\0\x1b\ud800\uffff\u202e', '\\u0000\\u001b\\ud800\\uffff\\u202e'],
];

export function runOf(outcomes, more = {}) {
  return { command: 'test', expected: 'snapshots', actual: 'scenes', outcomes, ...more };
}

/** A run with `text` in every place that a user can fill. */
export function runNaming(text) {
  const difference = { ...DIFFERENCE, changes: [{ what: text, pixels: 1 }] };
  const outcomes = [
    { name: text, status: 'error', message: text },
    { name: text, status: 'changed', difference },
    { name: text, status: 'same' },
  ];
  return runOf(outcomes, { expected: text, actual: text, accept: text });
}

export function writeReports(run, files) {
  reportOutputs(run, files).forEach(writeOutput);
}
