import { LIMITS, MIB } from '../../limits.ts';
import { patternBytes } from '../../patterns/patterns.ts';
import type { Report } from '../report.ts';
import { paintKey, type Still } from './paint.ts';

/** Reports the first pattern past the limits, before any is drawn. */
export function limitPatterns(stills: readonly Still[], report: Report): void {
  const seen = new Set<string>();
  let bytes = 0;
  for (const { paint, path } of stills) {
    if (!('pattern' in paint) || seen.has(paintKey(paint))) continue;
    seen.add(paintKey(paint));
    bytes += patternBytes(paint.pattern.pattern);
    if (seen.size <= LIMITS.patterns && bytes <= LIMITS.patternBytes) continue;
    const cause =
      seen.size > LIMITS.patterns
        ? `the scene uses more than ${LIMITS.patterns} different patterns`
        : `the scene's patterns come to more than ${LIMITS.patternBytes / MIB} MiB, where a sky takes ${patternBytes('day') / MIB}`;
    report.add({ path, cause, remedy: 'Use fewer different seeds and colours.' });
    return;
  }
}
