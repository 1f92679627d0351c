// With --guess, a built-in pattern takes the place of a texture that cannot be had.

import { GridcastError } from '../../core/errors.ts';
import type { PatternName } from '../../core/patterns/patterns.ts';
import { quote } from '../../core/scene/report.ts';
import type { FullSource, Path } from '../../core/scene/source.ts';
import { Account } from './account.ts';

/** By the key that a texture is under. */
export const STAND_INS = {
  wall: 'stone',
  floor: 'flagstones',
  ceiling: 'planks',
  panel: 'door',
  sprite: 'urn',
  sprites: 'urn',
  sky: 'day',
} as const satisfies Record<string, PatternName>;

/** A source that warns of each image that cannot be opened, and does without it. `onUse` is told where. */
export function withStandIns(
  source: FullSource,
  onUse?: (path: Path, pattern: PatternName) => void,
): FullSource {
  const account = new Account({ guess: true });
  account.warnings.push(...(source.warnings ?? []));
  const inputs = [...source.inputs];
  const opens = new Map<string, boolean>();
  const canOpen = (typed: string): boolean => {
    const file = source.images.resolve(typed);
    try {
      source.images.open(file, typed);
      return true;
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
      const [fault] = error.faults;
      const cause = `texture ${quote(typed)}: ${fault.cause.replace(/: it was looked for.*/s, '')}`;
      account.doubt({ ...fault, place: undefined, cause }, 'a pattern stands in for it');
      inputs.push(file);
      return false;
    }
  };
  const standIn = (typed: string, path: Path): PatternName | undefined => {
    if (!opens.has(typed)) opens.set(typed, canOpen(typed));
    if (opens.get(typed)) return undefined;
    const key = path.find((step) => Object.hasOwn(STAND_INS, step)) ?? 'wall';
    const pattern = STAND_INS[key as keyof typeof STAND_INS];
    onUse?.(path, pattern);
    return pattern;
  };
  return { ...source, inputs, warnings: account.warnings, images: { ...source.images, standIn } };
}
