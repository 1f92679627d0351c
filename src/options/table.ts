// Every option, by subject. The command's flags, the API's checks and the options' types are all made from these rows.
// commands.ts says which command takes which. The comment on a row is what an editor shows to a user of the API.

import { LIMITS } from '../base/limits.ts';
import { type Camera, FILTERS, LENSES } from '../render/model/scene.ts';
import { type ImportOptions, TREATMENTS } from './importing.ts';
import { LAYER_KEYS, LAYER_OPTIONS } from './layers.ts';
import type { Option, Options } from './option.ts';

const TEXT = { kind: 'text' } as const;
const PATH = { kind: 'path' } as const;
const POINT = { kind: 'point' } as const;
const POSE = { kind: 'pose' } as const;
const DEGREES = { kind: 'number', unit: 'degrees', example: '66.5' } as const;
const FRAME_COUNT = { kind: 'whole', least: 1, most: LIMITS.sequenceFrames } as const;

/** Every command takes these. */
export const COMMON = {
  quiet: { flag: '-q, --quiet', help: 'print only warnings, errors and results' },
} satisfies Options;

// Loading a scene

/** Only the form of these values is checked here. Loading checks their ranges, by the rules of a scene file. */
export const CAMERA = {
  shot: { flag: '--shot <name>', value: TEXT, help: "start from one of the scene's shots" },
  size: {
    flag: '--size <WxH>',
    value: { kind: 'size' },
    help: 'frame size in pixels',
    inApi: '`camera` size',
  },
  pose: {
    flag: '--pose <x,y[,angle[,z]]>',
    value: POSE,
    help: 'camera position in tiles, and angle in degrees (0 is east, 90 north)',
    inApi: "loadScene's `pose`",
  },
  pitch: { flag: '--pitch <degrees>', value: DEGREES, help: 'look up, or down if negative' },
  lookAt: {
    flag: '--look-at <x,y[,z]>',
    value: { kind: 'target' },
    help: 'turn to face this point; z also sets the pitch',
  },
  fov: { flag: '--fov <degrees>', value: DEGREES, help: 'horizontal field of view' },
  verticalFov: {
    flag: '--vertical-fov <degrees>',
    value: DEGREES,
    help: 'vertical field of view, for pixels that are not square',
  },
  lens: { flag: '--lens <name>', value: { kind: 'choice', of: LENSES }, help: 'the projection' },
  samples: {
    flag: '--samples <n>',
    value: { kind: 'whole', least: 1, most: LIMITS.samples },
    help: 'anti-alias with n by n rays per pixel',
  },
  filter: {
    flag: '--filter <name>',
    value: { kind: 'choice', of: FILTERS },
    help: 'texture filtering; smooth stops distant shimmer',
  },
  time: {
    flag: '--time <seconds>',
    value: { kind: 'number', unit: 'seconds', example: '2.5' },
    help: 'the moment to show, for doors and animations',
  },
} satisfies Options & Record<Exclude<keyof Camera, 'width' | 'height'>, Option>;

export const SCALE = {
  /** Enlarges each pixel to n by n. */
  scale: {
    flag: '--scale <n>',
    value: { kind: 'whole', least: 1, most: LIMITS.frameSide },
    help: 'enlarge each pixel to n by n',
    default: 1,
  },
} satisfies Options;

export const IMPORTING = {
  treat: {
    flag: '--treat <name=kind,...>',
    value: { kind: 'treatments' },
    help: `say what an imported level's symbols mean: ${TREATMENTS.join(', ')}`,
    repeatable: true,
  },
  guess: {
    flag: '--guess',
    help: 'guess what an imported level leaves unknown, and print each guess',
  },
  level: {
    flag: '--level <name>',
    value: TEXT,
    help: 'choose a level of an LDtk project, or a grid in a file, by name, line or size',
  },
} satisfies Record<keyof ImportOptions, Option>;

export const WORLD = {
  seed: {
    flag: '--seed <n>',
    value: { kind: 'whole', least: 0, most: 0xffff_ffff },
    help: 'the seed for mazes and random textures',
  },
  ceiling: {
    flag: '--no-ceiling',
    help: 'remove the ceilings, to see a level from above',
    inApi: '`ceiling: false`',
  },
} satisfies Options;

export const DOORS = {
  door: {
    flag: '--door <x,y,open>',
    value: { kind: 'doors' },
    help: 'hold the door in this cell open, from 0 to 1',
    repeatable: true,
  },
} satisfies Options;

// Moving the camera

export const TURN = {
  frames: {
    flag: '--frames <n>',
    value: FRAME_COUNT,
    help: 'frames in the turn',
    default: 120,
    inApi: '`poses.frames`',
  },
  around: {
    flag: '--around <x,y>',
    value: POINT,
    help: 'orbit this point, facing it, instead of turning on the spot',
    inApi: '`poses.around`',
  },
} satisfies Options;

export const MOVEMENT = {
  walkTo: {
    flag: '--walk-to <x,y>',
    value: POINT,
    help: 'find a route to this point, and walk it',
    repeatable: true,
    conflicts: ['poses', 'random'],
    inApi: 'a `walk`',
  },
  speed: {
    flag: '--speed <n>',
    value: {
      kind: 'number',
      unit: 'tiles per second',
      least: LIMITS.slowestWalk,
      most: LIMITS.fastestWalk,
      example: '1.5',
    },
    help: 'walking speed in tiles per second',
    default: 2,
  },
  poses: {
    flag: '--poses <file>',
    value: PATH,
    help: 'render each pose in a CSV, JSON, JSON Lines or --transforms file; - reads stdin',
    conflicts: ['random'],
    inApi: 'a `list`',
  },
  random: {
    flag: '--random <n>',
    value: FRAME_COUNT,
    help: 'render n random poses that the player can reach',
    inApi: '`random` poses',
  },
  frames: {
    ...TURN.frames,
    help: 'spread n frames over the path or walk',
    default: 'its duration times --fps',
    conflicts: ['poses', 'random'],
  },
} satisfies Options;

export const RANDOM_POSES = {
  /** In degrees. Without it, the pitch is the player's. */
  pitchRange: {
    flag: '--pitch-range <min,max>',
    value: { kind: 'interval', unit: 'degrees', above: -90, under: 90, example: '-20,20' },
    help: 'vary the pitch, in degrees',
    conflicts: ['pitch'],
  },
  /** The eye height above the ground, in tiles. Without it, the height is the player's. */
  heightRange: {
    flag: '--height-range <min,max>',
    value: {
      kind: 'interval',
      unit: 'tiles',
      least: LIMITS.lowestEye,
      most: LIMITS.coordinate,
      example: '0.3,0.7',
    },
    help: 'vary the eye height above the ground',
  },
  /** Whether to avoid sprites, and views that are blank close-ups. */
  keepClear: {
    flag: '--keep-clear',
    help: 'avoid poses next to sprites or facing a blank surface, as episodes does by default',
    helpOfNo: 'allow those poses',
  },
} satisfies Options;

export const EPISODES = {
  count: {
    flag: '--count <n>',
    value: FRAME_COUNT,
    help: 'the number of episodes; required except for a preview',
  },
  steps: {
    flag: '--steps <n>',
    value: { kind: 'whole', least: 1, most: LIMITS.episodeSteps },
    help: 'actions per episode, which has n + 1 frames',
    default: 100,
  },
  policy: {
    flag: '--policy <name>',
    value: { kind: 'choice', of: ['explore', 'random'] as const },
    help: 'walk between random goals, or take unrelated views',
    default: 'explore' as const,
  },
  split: {
    flag: '--split <name>',
    value: { kind: 'choice', of: ['train', 'val', 'test'] as const },
    help: "use only this split's maze layouts",
  },
  with: {
    flag: '--with <arrays>',
    value: { kind: 'choices', of: LAYER_KEYS },
    help: `also record these, separated by commas: ${LAYER_KEYS.join(', ')}`,
    repeatable: true,
  },
} satisfies Options;

// Writing

/** Each command that has this flag gives it a help of its own. */
export const OUTPUT = { flag: '-o, --output <path>', value: PATH } as const;

const RESUME = { flag: '--resume', help: 'skip the outputs that are already written and up to date' };

export const JOBS = {
  /** The maximum number of threads. By default, one for each core. */
  jobs: {
    flag: '--jobs <n>',
    value: { kind: 'whole', least: 1, most: LIMITS.jobs },
    help: 'the most threads to use',
    default: 'one per core',
  },
} satisfies Options;

export const STILLS = {
  output: {
    ...OUTPUT,
    help: 'a .png file, a folder, or - for stdout',
    default: '{scene}.png',
  },
  allShots: {
    flag: '--all-shots',
    help: "render the scene's own view and each of its shots",
    conflicts: ['shot'],
  },
  watch: { flag: '--watch', help: 'render again whenever a scene or a texture changes' },
  resume: RESUME,
  ...JOBS,
} satisfies Options;

export const SEQUENCE = {
  /** A folder, a pattern with %04d or ####, a .gif, .apng, .mp4 or .webm file, or - for stdout. */
  output: {
    ...OUTPUT,
    help: 'a folder, a pattern with %04d or ####, a .gif, .apng, .mp4 or .webm file, or - for stdout',
    required: true,
  },
  /** On stdout, RGBA bytes in place of PNG files. */
  raw: { flag: '--raw', help: 'with -o -, write raw RGBA bytes instead of PNG files' },
  /** Frames a second. By default, 30. */
  fps: {
    flag: '--fps <n>',
    value: { kind: 'number', unit: 'frames per second', least: LIMITS.lowestFps, example: '24 or 29.97' },
    help: 'frames per second',
    default: 30,
  },
  /** The quality of an .mp4 or .webm video, from 1 to 100. By default, 70. */
  quality: {
    flag: '--quality <n>',
    value: { kind: 'whole', least: 1, most: 100 },
    help: 'quality of an .mp4 or .webm video, from 1 to 100',
    default: 70,
  },
  /** How many times a .gif or .apng plays. By default 0, which is for ever. */
  loop: {
    flag: '--loop <n>',
    value: { kind: 'whole', least: 0, most: 0xffff },
    help: 'how many times a .gif or .apng plays, or 0 for ever',
    default: 0,
  },
  ...JOBS,
} satisfies Options;

/** The options of any series of numbered files. */
const seriesOf = (noun: string) =>
  ({
    range: {
      flag: '--range <first-last>',
      value: { kind: 'range', noun },
      help: `render only these ${noun}s, counted from 0`,
    },
    shard: {
      flag: '--shard <i/n>',
      value: { kind: 'shard' },
      help: 'render only the i-th of n equal parts, counted from 1',
    },
    /** Keeps existing frames, or a video, that are intact and up to date. */
    resume: RESUME,
    /** Removes gridcast's own frames beyond the end of the sequence, and its layers that this run does not write. */
    clean: {
      flag: '--clean',
      help: "remove an earlier run's files that this run does not write",
    },
    /** Checks the files instead of writing them, and lists any problems in `flaws`. */
    verify: { flag: '--verify', help: 'write nothing, and list missing, damaged and stale files' },
  }) satisfies Options;

export const FRAME_SERIES = seriesOf('frame');
export const EPISODE_SERIES = seriesOf('episode');

type LayerRows = { [Key in keyof typeof LAYER_OPTIONS]: Option & { value: typeof PATH } };

/** Every output layer is an option that takes a path. */
const LAYERS = Object.fromEntries(
  LAYER_KEYS.map((key) => [key, { flag: `--${key} <path>`, value: PATH, help: LAYER_OPTIONS[key].help }]),
) as LayerRows;

const DEPTH_SCALE = {
  /** The value that stands for one tile in a depth PNG. By default, 1000. */
  depthScale: {
    flag: '--depth-scale <n>',
    value: {
      kind: 'number',
      unit: 'levels per tile',
      least: LIMITS.leastDepthScale,
      most: LIMITS.mostDepthScale,
      example: '256',
    },
    help: 'levels per tile in a depth PNG',
    default: 1000,
  },
} satisfies Options;

const BESIDE_LAYERS = {
  /** Adds a second view this many tiles to the right, with every layer. */
  stereo: {
    flag: '--stereo <baseline>',
    value: { kind: 'number', unit: 'tiles', above: 0, most: LIMITS.coordinate, example: '0.1' },
    help: 'also write the view from this many tiles to the right',
  },
  /** A .json file for the cameras, in nerfstudio's format. */
  transforms: {
    flag: '--transforms <file.json>',
    value: PATH,
    help: "also write the cameras in nerfstudio's format",
  },
  /** A .json file for the sprites and panels in each frame, in COCO's format. */
  coco: {
    flag: '--coco <file.json>',
    value: PATH,
    help: "also write the sprites and doors in COCO's format",
  },
} satisfies Options;

// The two sets below have their types written out, since a spread would leave the rows' comments behind.

const { depth, ...otherLayers } = LAYERS;
export const DATASET: LayerRows & typeof DEPTH_SCALE & typeof BESIDE_LAYERS = {
  depth,
  ...DEPTH_SCALE,
  ...otherLayers,
  ...BESIDE_LAYERS,
};

/** The options that name a scene's outputs. */
export const PATH_KEYS = ['output', ...LAYER_KEYS, 'transforms', 'coco'] as const;

/** What the API's `writeSequence` shares with `turntable` and `animate`. */
export const SEQUENCE_OPTIONS: typeof SEQUENCE & typeof SCALE & typeof DATASET & typeof FRAME_SERIES = {
  ...SEQUENCE,
  ...SCALE,
  ...DATASET,
  ...FRAME_SERIES,
};

export const STILL_FLOW = {
  /** How the pose differs in the frame that the flow leads to. */
  nextPose: {
    flag: '--next-pose <x,y[,angle[,z]]>',
    value: POSE,
    help: 'for --flow, the pose 1/30 s later',
    default: 'the same pose',
  },
} satisfies Options;

export const STARTER = {
  samples: { flag: '--samples', help: 'copy the sample scenes into scenes/ instead' },
} satisfies Options;

export const CONVERSION = {
  output: { ...OUTPUT, help: 'the scene to write: .yaml, .yml or .json', required: true },
  force: { flag: '--force', help: 'replace the file if it exists' },
} satisfies Options;

// Inspecting

export const VIEWER = {
  port: {
    flag: '--port <n>',
    value: { kind: 'whole', least: 0, most: 65_535 },
    help: 'the port to listen on',
    default: 'any free one',
    conflicts: ['output'],
  },
  open: { flag: '--no-open', help: 'print the address without opening a browser' },
  output: { ...OUTPUT, help: 'write a self-contained .html file instead of starting a server' },
} satisfies Options;

export const MAP = {
  cell: {
    flag: '--cell <pixels>',
    value: { kind: 'whole', least: 1, most: LIMITS.mapCell },
    help: 'the size of a cell on the map',
    default: 'to fit',
  },
  crop: { flag: '--crop <x,y,width,height>', value: { kind: 'cells' }, help: 'draw only these cells' },
} satisfies Options;

export const JSON_RESULT = { json: { flag: '--json', help: 'print the result as JSON' } } satisfies Options;

export const PROBE = {
  against: {
    flag: '--against <image>',
    value: TEXT,
    help: 'compare with the same pixel of a screenshot, whose size the frame takes',
  },
  ...JSON_RESULT,
  output: { ...OUTPUT, help: 'also draw the ray on a map, in this .png file or folder' },
} satisfies Options;

// Comparing

export const ALLOWANCE = {
  /**
   * How far each channel may be off, in levels of the difference's `bitDepth`: of 65,535 where either image
   * has 16 bits. So a tolerance equal to a reported `largest` always allows that difference.
   */
  tolerance: {
    flag: '--tolerance <n>',
    value: { kind: 'whole', least: 0, most: 0xffff },
    help: 'let each colour channel differ by up to n',
  },
  /** How many pixels away, across and down, a match may lie: up to `LIMITS.shift`. */
  shift: {
    flag: '--shift <n>',
    value: { kind: 'whole', least: 0, most: LIMITS.shift },
    help: 'let a pixel match one up to n pixels away',
  },
  /** How many pixels may differ: a count, or a share such as "0.5%". */
  maxPixels: {
    flag: '--max-pixels <n|n%>',
    value: { kind: 'countOrShare' },
    help: 'let this many pixels of each image differ',
  },
  /** Regions to leave out, such as a minimap or a weapon. Each must lie at least partly within the image. */
  ignore: {
    flag: '--ignore <x,y,width,height>',
    value: { kind: 'rectangle' },
    help: 'ignore this rectangle',
    repeatable: true,
  },
} satisfies Options;

export const CAMERA_FIT = {
  /** For a scene and a screenshot: finds the camera, with `view.pose` as a first guess, and forgives a caster's rounding. */
  fit: { flag: '--fit', help: "find the camera of another raycaster's screenshot; --pose is a first guess" },
} satisfies Options;

export const GOLDENS = {
  /** The folder of golden images. By default, snapshots/. */
  snapshots: {
    flag: '--snapshots <folder>',
    value: PATH,
    help: 'the folder of golden images',
    default: 'snapshots',
  },
  /** Writes the goldens that changed or are missing, and removes obsolete ones. They then count as the same. */
  update: {
    flag: '--update',
    help: 'write changed and missing goldens, and remove obsolete ones',
  },
  /**
   * Looks for obsolete goldens of all scenes, even if only some are named, and lets `update` remove those of unknown
   * scenes.
   */
  prune: { flag: '--prune', help: 'also look for goldens that belong to no scene; --update removes them' },
  /** Measures how much of each level appears in its goldens. Given a percentage, the run fails below it. */
  coverage: {
    flag: '--coverage [percent]',
    value: { kind: 'switchOrPercent' },
    help: 'report how much of each level the goldens show, and fail below this percentage',
  },
} satisfies Options;

export const REPORT_FILES = {
  /** Writes a web page that shows each difference. */
  report: { flag: '--report <file.html>', value: PATH, help: 'write a web page that shows each difference' },
  /** Writes JUnit XML. */
  junit: { flag: '--junit <file.xml>', value: PATH, help: 'write JUnit XML' },
  /** Writes a Markdown summary. */
  markdown: {
    flag: '--markdown <file.md>',
    value: PATH,
    help: 'write a Markdown summary',
  },
} satisfies Options;

export const REPORTS = { ...JSON_RESULT, ...REPORT_FILES } satisfies Options;
