import { describeOutcome, failuresOf, summarize } from '../describe.ts';
import type { Run } from '../results.ts';
import { escaped } from './markup.ts';

export function* htmlReport(run: Run): Generator<string> {
  yield `<!doctype html>\n<meta charset="utf-8">\n<title>gridcast</title>\n<h1>${summarize(run)}</h1>\n`;
  for (const failure of failuresOf(run)) {
    const lines = describeOutcome(failure, run.command).map(escaped);
    yield `<h2>${escaped(failure.name)}</h2>\n<pre>${lines.join('\n')}</pre>\n`;
  }
}
