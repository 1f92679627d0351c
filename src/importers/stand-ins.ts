// With --guess, a built-in pattern replaces a texture that is missing or unreadable.

import { GridcastError } from '../base/errors.ts';
import { quote } from '../base/words.ts';
import type { PatternName } from '../scene/patterns/patterns.ts';
import type { FullSource, Path } from '../scene/source.ts';
import { ImportLog } from './log.ts';

/** The pattern for each scene key that can hold a texture. */
export const STAND_INS = {
  wall: 'stone',
  floor: 'flagstones',
  ceiling: 'planks',
  panel: 'door',
  sprite: 'urn',
  sprites: 'urn',
  sky: 'day',
} as const satisfies Record<string, PatternName>;

/** Wraps a source so that an unreadable image gets a warning and a pattern. `onUse` is called for each replacement. */
export function withStandIns(
  source: FullSource,
  onUse?: (path: Path, pattern: PatternName) => void,
): FullSource {
  const log = new ImportLog({ guess: true });
  log.warnings.push(...(source.warnings ?? []));
  const inputs = [...source.inputs];
  const opens = new Map<string, boolean>();
  const canOpen = (file: string, typed: string): boolean => {
    try {
      source.images.open(file, typed);
      return true;
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
      const [fault] = error.faults;
      const cause = `texture ${quote(typed)}: ${fault.cause.replace(/: it was looked for.*/s, '')}`;
      log.guessed({ cause }, 'a pattern is used instead');
      inputs.push(file);
      return false;
    }
  };
  const standIn = (typed: string, path: Path): PatternName | undefined => {
    const file = source.images.resolve(typed, path);
    if (!opens.has(file)) opens.set(file, canOpen(file, typed));
    if (opens.get(file)) return undefined;
    const key = path.find((step) => Object.hasOwn(STAND_INS, step)) ?? 'wall';
    const pattern = STAND_INS[key as keyof typeof STAND_INS];
    onUse?.(path, pattern);
    return pattern;
  };
  return { ...source, inputs, warnings: log.warnings, images: { ...source.images, standIn } };
}
