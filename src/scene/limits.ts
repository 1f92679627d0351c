/** What the scene readers refuse, besides `LIMITS`. docs/scenes.md lists these for users too. */
export const SCENE_LIMITS = {
  /** The YAML parser keeps an object for every value, which JSON's does not. */
  yamlFileBytes: 8 * 1024 * 1024,
  /** Values that a YAML file repeats through its aliases. */
  aliasedValues: 1_000_000,
  /** Keys, lists and objects in a JSON file, each of which costs far more memory than its text. */
  jsonParts: 2_000_000,
  nesting: 32,
  /** Positions and heights, either side of zero. */
  coordinate: 1_000_000,
  narrowestFov: 0.01,
  patterns: 4096,
} as const;
