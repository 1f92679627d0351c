const MIB = 1024 * 1024;

/** Input past these is refused before anything is allocated for it. docs/scenes.md lists them for users. */
export const LIMITS = {
  frameSide: 16_384,
  mapSide: 4096,
  textureSide: 8192,
  /** All of a scene's textures together, at four bytes a texel. */
  textureBytes: 1024 * MIB,
  sceneFileBytes: 64 * MIB,
  /** A cell names its tile in 16 bits. */
  tiles: 65_535,
  samples: 8,
  /** How far a comparison looks for a matching pixel. Its cost grows with the square of this. */
  shift: 8,
  /** The PNG files in one HTML report, where they take a third more, and those of one failure in it. */
  reportBytes: 768 * MIB,
  reportFailureBytes: 128 * MIB,
} as const;
