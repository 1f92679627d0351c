// Named views of a scene. A shot's name becomes a file's, so it must be one on every system.

import { GridcastError } from '../../errors.ts';
import { foldName, nameProblem } from '../file-names.ts';
import { nearest } from '../nearest.ts';
import { quote, type Report } from '../report.ts';
import type { Scene, Shot } from '../scene.ts';

const MOST_LISTED = 20;

export function checkShotNames(names: readonly string[], report: Report): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const twin = seen.get(foldName(name));
    seen.set(foldName(name), name);
    const problem =
      twin === undefined ? nameProblem(name) : `some disks cannot tell it from the shot ${quote(twin)}`;
    if (!problem) continue;
    report.add({
      path: ['shots', name],
      at: 'key',
      kind: 'shot name',
      cause: `the shot ${quote(name)} cannot name a file: ${problem}`,
      remedy: 'Rename it, with letters, digits and dashes.',
    });
  }
}

/** The named shot, or without a name the scene's own view. */
export function shotOf(scene: Scene, name: string | undefined): Shot {
  const shot = name === undefined ? scene : scene.shots?.get(name);
  if (shot) return shot;
  const names = [...(scene.shots?.keys() ?? [])];
  const meant = nearest(String(name), names);
  const listed = `${names.slice(0, MOST_LISTED).map(quote).join(', ')}${names.length > MOST_LISTED ? ', …' : ''}`;
  const choices = names.length > 0 ? `Its shots are ${listed}.` : 'It has no shots: add some under shots.';
  throw new GridcastError({
    file: scene.file,
    cause: `the scene has no shot named ${quote(String(name))}`,
    remedy: meant ? `Did you mean ${quote(meant)}?` : choices,
  });
}
