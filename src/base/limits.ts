export const MIB = 1024 * 1024;

/** Input beyond these limits is rejected before anything is allocated for it. Each error states its limit, and docs/scenes.md lists the likely ones. */
export const LIMITS = {
  frameSide: 16_384,
  mapSide: 4096,
  textureSide: 8192,
  /** All of a scene's textures together, at four bytes a texel. */
  textureBytes: 1024 * MIB,
  xpmFileBytes: 500 * MIB,
  xpmColors: 4_000_000,
  /** The characters that stand for one pixel: as many bytes as a number holds exactly. */
  xpmKeyLength: 6,
  pngChunks: 500_000,
  jpegSegments: 10_000,
  /** Each takes a pass over the whole image, however short it is. */
  jpegScans: 100,
  sceneFileBytes: 64 * MIB,
  /** A cell stores its tile's index in 16 bits. */
  tiles: 65_535,
  /** The YAML parser keeps an object for every value, which JSON's does not. */
  yamlFileBytes: 8 * MIB,
  /** The files that one scene inherits from, and their size together. */
  extendedFiles: 16,
  extendedBytes: 8 * MIB,
  /** Values that a YAML file repeats through its aliases. */
  aliasedValues: 1_000_000,
  /** Values in a JSON file, apart from a map's cells. Each costs far more memory than its text. */
  jsonValues: 5_000_000,
  /** Keys of one JSON object, which slows down as it grows. */
  jsonKeys: 100_000,
  nesting: 32,
  xmlTags: 2_000_000,
  /** The tilesets, templates and map that one scene refers to. */
  tiledFileBytes: 128 * MIB,
  tiledLayers: 1024,
  /** All of a Tiled or LDtk map's layers together: eight of the largest. */
  tiledCells: 8 * 4096 * 4096,
  /** The different stacks of tiles in such a map's cells, counted after each layer. */
  tiledStacks: 262_144,
  /** Lines before the map of a .cub file. */
  cubSettings: 1000,
  cubLetters: 1000,
  /** Arrays that look like maps, in one source file. */
  grids: 1000,
  /** The colours of an image that is a map, or the IntGrid values of an LDtk level. */
  mapColors: 256,
  ldtkLayers: 256,
  /** Positions and heights, positive or negative. */
  coordinate: 1_000_000,
  narrowestFov: 0.01,
  patterns: 4096,
  /** All of them together, at four bytes a texel. */
  patternBytes: 128 * MIB,
  animationFrames: 1024,
  textureLayers: 64,
  framesASecond: 1000,
  /** Positive or negative. A double still has millisecond precision at this size. */
  seconds: 1_000_000_000_000,
  mazeRooms: 100_000,
  mazeRoomSide: 31,
  mazeWeight: 1_000_000,
  sprites: 500_000,
  /** Sprites and panels behind one another, in one column of a frame. */
  overlaps: 1 << 17,
  /** The keys of all placed sprites together. */
  spriteKeys: 1_000_000,
  /** The tiles that one copy of a texture covers. */
  leastTextureSize: 0.01,
  mostTextureSize: 10_000,
  skyRepeats: 360,
  exposure: 4,
  glow: 16,
  sunIntensity: 3,
  /** In degrees. A lower sun's rays would cross too much of the map. */
  lowestSun: 1,
  /** Sprites that cast shadows. */
  shadowSprites: 10_000,
  /** The widest such sprite and the longest shadow, in tiles. */
  spriteShadow: 32,
  lights: 10_000,
  lightIntensity: 16,
  lightRadius: 32,
  /** The sum of every light's radius squared, which the cost of the light map follows. */
  lightArea: 100_000,
  samples: 8,
  sequenceFrames: 1_000_000_000,
  episodeSteps: 1_000_000,
  /** The eye height of a random pose, above the ground. */
  lowestEye: 0.01,
  lowestFps: 0.001,
  jobs: 1024,
  /** Few enough that frames times shards is exact. */
  shards: 1_000_000,
  /** Far beyond any map, and small enough to find exactly where the orbit crosses a grid line. */
  orbitRadius: 100_000,
  /** In tiles a second. */
  slowestWalk: 0.001,
  fastestWalk: 1000,
  /** Grey levels per tile in a depth PNG. */
  leastDepthScale: 0.001,
  mostDepthScale: 1_000_000_000,
  /** A cell's side on a drawn map, in pixels. */
  mapCell: 512,
  /** Reachable positions in a level whose coverage is measured. A frame is drawn from each. */
  coveragePlaces: 32_768,
  pathKeys: 100_000,
  /** The least time between two of them, in seconds. */
  pathKeyGap: 0.001,
  poses: 2_000_000,
  poseFileBytes: 256 * MIB,
  /** One row of a CSV file. */
  poseRecordBytes: MIB,
  /** How far a comparison looks for a matching pixel. Its cost grows with the square of this. */
  shift: 8,
  /** The PNG files in one HTML report, and those of one failure in it. Base64 adds a third. */
  reportBytes: 768 * MIB,
  reportFailureBytes: 128 * MIB,
  /** Squares of one tile that lights reach. Each takes 512 bytes. */
  lightPatches: 1_000_000,
  /** The same, counted once for each light that reaches them. Baking takes time in proportion. */
  lightings: 4_000_000,
} as const;

/** The most bytes that a golden's record of its scene may take. */
export const LONGEST_RECORD = 32_768;
