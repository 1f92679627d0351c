// The options that each command takes, under the headings of its help and in that order.

import { LAYER_KEYS } from './layers.ts';
import type { Options, Values } from './option.ts';
import * as table from './table.ts';

const { OUTPUT } = table;

const LOADING = {
  Camera: { ...table.CAMERA, ...table.SCALE },
  Level: { ...table.IMPORTING, ...table.WORLD },
};
const LOADING_WITH_DOORS = { ...LOADING, Level: { ...LOADING.Level, ...table.DOORS } };
const FRAME_FILES = {
  Output: table.SEQUENCE,
  'Splitting and resuming': table.FRAME_SERIES,
  Dataset: table.DATASET,
};

/** The other commands have a flag for each layer, so people try them in `episodes`, which then points to --with. */
const MISPLACED_LAYERS = Object.fromEntries(
  LAYER_KEYS.map((key) => [key, { flag: `--${key} [path]`, help: '', hidden: true }]),
) as Record<never, never>;

export const COMMAND_OPTIONS = {
  init: { Options: table.STARTER },
  import: { Options: table.CONVERSION, Level: table.IMPORTING },
  check: { Options: table.JSON_RESULT, Level: { ...table.IMPORTING, seed: table.WORLD.seed } },
  render: {
    Options: table.STILLS,
    ...LOADING_WITH_DOORS,
    Camera: {
      ...LOADING.Camera,
      shot: { ...table.CAMERA.shot, help: "render one of the scene's shots", repeatable: true },
    },
    Dataset: { ...table.DATASET, ...table.STILL_FLOW },
  },
  view: { Options: table.VIEWER, ...LOADING },
  map: {
    Options: {
      output: { ...table.STILLS.output, default: '{scene}-map.png' },
      resume: table.STILLS.resume,
    },
    Map: table.MAP,
    ...LOADING_WITH_DOORS,
  },
  probe: { Options: table.PROBE, Map: table.MAP, ...LOADING_WITH_DOORS },
  turntable: { 'Camera movement': table.TURN, ...FRAME_FILES, ...LOADING_WITH_DOORS },
  animate: {
    'Camera movement': table.MOVEMENT,
    'Random poses': table.RANDOM_POSES,
    ...FRAME_FILES,
    ...LOADING,
  },
  episodes: {
    Episodes: { ...table.EPISODES, ...MISPLACED_LAYERS },
    'Random poses': table.RANDOM_POSES,
    Output: {
      output: {
        ...OUTPUT,
        help: 'a folder, a .npz pattern with %04d or ####, or a preview: a .png contact sheet or a video',
        required: true,
      },
      ...table.JOBS,
      ...table.JSON_RESULT,
    },
    'Splitting and resuming': table.EPISODE_SERIES,
    ...LOADING,
  },
  diff: {
    Options: {
      output: { ...OUTPUT, help: 'write a diff image, or a folder of them' },
      ...table.CAMERA_FIT,
      ...table.JOBS,
    },
    'Allowed differences': table.ALLOWANCE,
    Reports: table.REPORTS,
    ...LOADING,
  },
  test: { Options: table.GOLDENS, Reports: table.REPORTS, Level: table.IMPORTING },
} satisfies Record<string, Record<string, Options>>;

export type CommandName = keyof typeof COMMAND_OPTIONS;

/** The rows of all of these groups, as one type. */
type RowsOf<Groups> = { [Heading in keyof Groups]: (rows: Groups[Heading]) => void }[keyof Groups] extends (
  rows: infer All,
) => void
  ? All
  : never;

/** What a command is given. */
export type CommandOptions<Name extends CommandName> = Values<RowsOf<(typeof COMMAND_OPTIONS)[Name]>>;

/** The Camera and Level groups, which most commands have. */
export type CameraOptions = Values<RowsOf<typeof LOADING>>;

export type OptionKey = { [Name in CommandName]: keyof RowsOf<(typeof COMMAND_OPTIONS)[Name]> }[CommandName];
