// What a user may tell an importer.

export const TREATMENTS = ['wall', 'floor', 'door', 'ignore'] as const;
export type Treatment = (typeof TREATMENTS)[number];

export interface ImportOptions {
  /** What a cub3D scene's private identifiers and cell letters are, by name. Other formats have none. */
  readonly treat?: Readonly<Record<string, Treatment>>;
}
