// What a caller says about a level of another program.

export const TREATMENTS = [
  'wall',
  'floor',
  'door',
  'sprite',
  'ceiling',
  'player',
  'animation',
  'ignore',
] as const;
export type Treatment = (typeof TREATMENTS)[number];

export interface ImportOptions {
  /** What a level's own symbols, identifiers and layers are, by name. Scenes and Tiled maps say that themselves. */
  readonly treat?: Readonly<Record<string, Treatment>>;
  /** Takes the likeliest meaning of what would be rejected as ambiguous or missing, and warns of each guess. */
  readonly guess?: boolean;
  /** Which level of a file that has several: by name, or for a grid by line or size, as in `12`, `6x5` or `12:6x5`. */
  readonly level?: string;
}

/** Picks the import options out of a larger set of options. */
export function importOptionsOf({ treat, guess, level }: ImportOptions): ImportOptions {
  return { treat: treat && { ...treat }, guess, level };
}
