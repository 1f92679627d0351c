// The HTML report's coverage section: for each scene, its percentage, a map of the unseen parts, and the shots to add.

import { LIMITS } from '../../base/limits.ts';
import { counted, grouped } from '../../base/words.ts';
import { readRegularFile } from '../../io/read.ts';
import { describeSurface } from '../../render/surface.ts';
import {
  coverageAdvice,
  describeShares,
  percentCovered,
  shotLines,
  summarizeCoverage,
} from '../describe-coverage.ts';
import type { Coverage, SceneCoverage } from '../results.ts';
import { escaped } from './markup.ts';

const MOST_LISTED = 1000;

/** The badge in the page's header, which links to the section. */
export function coverageBadge(coverage: Coverage): string {
  const text = `coverage ${percentCovered(coverage)}${coverage.passed ? '' : `, under ${coverage.minimum}%`}`;
  return `<li class="${statusClass(coverage)}"><a href="#coverage">${text}</a></li>`;
}

export function* coverageSection(coverage: Coverage): Generator<string> {
  yield `<section id="coverage" tabindex="-1">\n<h2 class="${statusClass(coverage)}">${summarizeCoverage(coverage)}</h2>\n`;
  for (const scene of coverage.scenes) {
    yield `<section>\n<h3>${escaped(scene.scene)}</h3>\n<div>\n`;
    yield `<p><meter value="${scene.covered}" max="${scene.total}"></meter> ${describeShares(scene)}</p>\n`;
    const [advice, lines] = [coverageAdvice(scene), shotLines(scene)];
    if (advice) yield `<p>${advice}</p>\n`;
    if (lines.length > 0) yield `<pre class="shots" tabindex="0">${lines.map(escaped).join('\n')}\n</pre>\n`;
    yield `${unseenList(scene)}</div>\n`;
    if (scene.map) {
      const png = readRegularFile(scene.map, LIMITS.reportFailureBytes).toString('base64');
      yield `<img alt="A map with the unseen parts marked" src="data:image/png;base64,${png}">\n`;
    }
    yield '</section>\n';
  }
  yield '</section>\n';
}

function statusClass({ passed, covered, total }: Coverage): string {
  return !passed ? 'error' : covered < total ? 'warning' : 'same';
}

/** Sprites and doors come first, since there are few of them and they matter most. */
function unseenList({ unseen }: SceneCoverage): string {
  if (unseen.length === 0) return '';
  const lines = unseen
    .toSorted((a, b) => Number('face' in a) - Number('face' in b))
    .slice(0, MOST_LISTED)
    .map((part) => escaped(describeSurface(part)));
  if (unseen.length > MOST_LISTED)
    lines.push(`…and ${grouped(unseen.length - MOST_LISTED)} more, which --json lists`);
  return `<details><summary>${counted(unseen.length, 'unseen part')}</summary><pre>${lines.join('\n')}</pre></details>\n`;
}
