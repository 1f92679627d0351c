// Coverage in words, the same for the terminal and for every report.

import { syntaxOf } from '../base/inline-syntax.ts';
import { counted, grouped, printable } from '../base/words.ts';
import type { Coverage, SceneCoverage, Share } from './results.ts';

/** Rounded down, so that it never seems to meet a percentage that it misses. */
export function percentCovered({ covered, total }: Share): string {
  return total === 0 ? 'none' : `${Math.floor((covered * 10_000) / total) / 100}%`;
}

/** As in "coverage: 61.5% (123 of 200 parts), under the 80% asked for". */
export function summarizeCoverage(coverage: Coverage): string {
  const { covered, total, minimum, passed } = coverage;
  const verdict =
    minimum === undefined ? '' : `, ${passed ? 'which meets' : 'under'} the ${minimum}% asked for`;
  return `coverage: ${percentCovered(coverage)} (${grouped(covered)} of ${counted(total, 'part')})${verdict}`;
}

/** As in "61.5% covered: 120 of 190 surfaces, 2 of 8 sprites, 1 of 2 doors". */
export function describeShares(coverage: SceneCoverage): string {
  if (coverage.total === 0) return 'nothing to cover';
  const shares = (['surface', 'sprite', 'door'] as const).flatMap((noun) => {
    const { covered, total } = coverage[`${noun}s`];
    return total > 0 ? [`${grouped(covered)} of ${counted(total, noun)}`] : [];
  });
  return `${percentCovered(coverage)} covered: ${shares.join(', ')}`;
}

/** How to cover the remaining parts, if there are any. It contains no user text, so it needs no escaping. */
export function coverageAdvice({ unseen, shots, hasShots, needsImport }: SceneCoverage): string | undefined {
  const count = Object.keys(shots).length;
  if (count === 0)
    return unseen.length > 0
      ? 'The scene already has views of the rest. Run --update to write their goldens.'
      : undefined;
  const start = needsImport ? 'convert the level with gridcast import and test that scene instead, ' : '';
  const place = hasShots ? "at the top of the scene's shots" : 'in the scene';
  return `To cover the rest, ${start}put ${count === 1 ? 'this shot' : `these ${grouped(count)} shots`} ${place}, and run --update:`;
}

/** A line for each shot, in the syntax of the scene's file. The key `shots` comes with a scene's first ones. */
export function shotLines({ scene, shots, hasShots }: SceneCoverage): string[] {
  const { isJson, entry } = syntaxOf(scene);
  const lines = Object.entries(shots).map((shot) => `  ${entry(...shot)}${isJson ? ',' : ''}`);
  if (hasShots || lines.length === 0) return lines;
  return isJson ? ['"shots": {', ...lines, '},'] : ['shots:', ...lines];
}

/** Each scene's coverage, followed by the shots to add. */
export function coverageLines({ scenes }: Coverage): string[] {
  return scenes.flatMap((scene) => [
    `${printable(scene.scene)}: ${describeShares(scene)}`,
    ...[coverageAdvice(scene) ?? []].flat(),
    ...shotLines(scene),
  ]);
}
