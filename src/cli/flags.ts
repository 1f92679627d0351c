// The flags that several commands share. Only their syntax is checked here: loading the scene validates the values.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { LIMITS } from '../core/limits.ts';
import type { Point } from '../core/poses/turn.ts';
import type { LoadOptions } from '../core/scene/options.ts';
import { type ImportOptions, importOptionsOf, TREATMENTS, type Treatment } from '../core/scene/options.ts';
import { type Camera, FILTERS, type Filter, LENSES, type Lens, type Player } from '../core/scene/scene.ts';
import { numbersIn } from '../core/words.ts';

export interface CameraFlags extends ImportOptions {
  readonly shot?: string;
  readonly size?: Pick<Camera, 'width' | 'height'>;
  readonly pose?: Partial<Player>;
  readonly pitch?: number;
  readonly lookAt?: LoadOptions['lookAt'];
  readonly fov?: number;
  readonly verticalFov?: number;
  readonly lens?: Lens;
  readonly samples?: number;
  readonly filter?: Filter;
  readonly time?: number;
  readonly seed?: number;
  readonly ceiling: boolean;
  readonly scale: number;
}

/** How every command's help describes a scene among its arguments. */
export const SCENE_HELP = 'a scene file, a cub3D, Tiled or LDtk level, or a grid';
export const SCENES_HELP = 'scene files, levels or grids, folders of them, or glob patterns';

/**
 * When a flag is repeated, Commander silently keeps the last value. This makes two different values an error, and so is
 * a switch beside its `--no-` form. A flag whose help ends in "(repeatable)" collects its values instead.
 */
export function rejectRepeatedFlags(command: Command): void {
  const firstUses = new Map<string, { flag?: string; value: string }>();
  for (const option of command.options.filter(({ description }) => !description.endsWith('(repeatable)'))) {
    const [key, flag] = [option.attributeName(), option.long];
    // Commander's own listener comes first, and has stored the value.
    command.on(`option:${option.name()}`, () => {
      const value = JSON.stringify(command.getOptionValue(key));
      const first = firstUses.get(key) ?? { flag, value };
      firstUses.set(key, first);
      if (first.value === value) return;
      const cause =
        first.flag === flag
          ? `${flag} is given twice, with different values. Give it once`
          : `${flag} cannot be used with ${first.flag}. Give one of them`;
      command.error(`error: ${cause}, or run the command once for each.`);
    });
  }
}

/** `render` passes its own `shot` option, which can be repeated. */
export function addCameraFlags(
  command: Command,
  shot = new Option('--shot <name>', "start from one of the scene's shots"),
): Command {
  const parseDegrees = numberWithin('a number of degrees, such as 66.5');
  const parseSeconds = numberWithin('a number of seconds, such as 2.5');
  command
    .optionsGroup('Camera:')
    .addOption(shot)
    .option('--size <WxH>', 'frame size in pixels', parseSize)
    .option(
      '--pose <x,y[,angle[,z]]>',
      'camera position in tiles, and angle in degrees (0 is east, 90 north)',
      parsePose,
    )
    .option('--pitch <degrees>', 'look up, or down if negative', parseDegrees)
    .option('--look-at <x,y[,z]>', 'turn to face this point; z also sets the pitch', parseTarget)
    .option('--fov <degrees>', 'horizontal field of view', parseDegrees)
    .option(
      '--vertical-fov <degrees>',
      'vertical field of view, for pixels that are not square',
      parseDegrees,
    )
    .addOption(new Option('--lens <name>', 'the projection').choices(LENSES))
    .option('--samples <n>', 'anti-alias with n by n rays per pixel', wholeNumberUpTo(LIMITS.samples))
    .addOption(
      new Option('--filter <name>', 'texture filtering; smooth stops distant shimmer').choices(FILTERS),
    )
    .option('--time <seconds>', 'the moment to show, for doors and animated textures', parseSeconds)
    .option('--scale <n>', 'enlarge each pixel to n by n', wholeNumberUpTo(LIMITS.frameSide), 1);
  return addImportFlags(command)
    .addOption(seedOption())
    .option('--no-ceiling', 'remove the ceilings, to see a level from above');
}

export function seedOption(): Option {
  return new Option('--seed <n>', 'the seed for mazes and random textures').argParser(
    wholeNumberUpTo(0xffff_ffff, 0),
  );
}

export function jobsOption(): Option {
  return new Option('--jobs <n>', 'the most threads to use (default: one per core)').argParser(
    wholeNumberUpTo(LIMITS.jobs),
  );
}

export interface DoorFlags {
  /** How far each door is open, keyed by its cell: "4,2". */
  readonly door?: Readonly<Record<string, number>>;
}

export function doorOption(): Option {
  const expected = "a cell's column and row, and how far it is open from 0 to 1, such as 4,2,0.5";
  return new Option('--door <x,y,open>', 'open the door in this cell, from 0 to 1 (repeatable)')
    .helpGroup('Level:')
    .argParser((text, earlier: DoorFlags['door']) => {
      const [x, y, open] = parseNumbers(text, [3], expected);
      const cell = `${x},${y}`;
      if ((earlier?.[cell] ?? open) === open) return { ...earlier, [cell]: open };
      throw new InvalidArgumentError(
        `The door at ${cell} cannot be open by both ${earlier?.[cell]} and ${open}.`,
      );
    });
}

export function addImportFlags(command: Command): Command {
  return command
    .optionsGroup('Level:')
    .option(
      '--treat <name=kind,...>',
      `say what an imported level's symbols mean: ${TREATMENTS.join(', ')} (repeatable)`,
      parseTreatments,
    )
    .option('--guess', 'guess what is unknown or missing in an imported level, and print each guess')
    .option(
      '--level <name>',
      'choose one level of an LDtk project, or one grid of a file, by name, line or size',
    );
}

/** A map symbol can be any character, even a comma or an equals sign, so splitting on those would not work. */
function parseTreatments(text: string, earlier: ImportOptions['treat']): ImportOptions['treat'] {
  const pair = new RegExp(`\\s*(\\S[^\\s,=]*)\\s*=\\s*(${TREATMENTS.join('|')})\\s*(?:,|$)`, 'guy');
  if (text === '' || text.replace(pair, '') !== '') {
    throw new InvalidArgumentError(
      `Expected pairs such as B=wall,P=floor. The kinds are ${TREATMENTS.join(', ')}.`,
    );
  }
  const kinds = new Map(Object.entries(earlier ?? {}));
  for (const [, name, kind] of text.matchAll(pair)) {
    if ((kinds.get(name) ?? kind) !== kind)
      throw new InvalidArgumentError(`${name} cannot be both ${kinds.get(name)} and ${kind}.`);
    kinds.set(name, kind as Treatment);
  }
  return Object.fromEntries(kinds);
}

export function loadOptions(flags: CameraFlags): LoadOptions {
  const { shot, size, pitch, lookAt, fov, verticalFov, lens, samples, filter, time, seed, ceiling } = flags;
  const pose = pitch === undefined ? flags.pose : { ...flags.pose, pitch };
  const camera = { ...size, fov, verticalFov, lens, samples, filter };
  return { shot, pose, lookAt, camera, time, seed, ceiling, ...importOptionsOf(flags) };
}

export function hasCameraFlags(flags: CameraFlags): boolean {
  const { camera, ceiling, treat: _treat, guess: _guess, ...others } = loadOptions(flags);
  return (
    flags.scale > 1 ||
    !ceiling ||
    Object.values({ ...camera, ...others }).some((value) => value !== undefined)
  );
}

export function parseNumbers(text: string, counts: readonly number[], expected: string): number[] {
  const numbers = numbersIn(text, counts);
  if (numbers) return numbers;
  throw new InvalidArgumentError(`Expected ${expected}.`);
}

/** Reads one number. `expected` says what it is, its range if it has one, and gives an example. */
export function numberWithin(expected: string, least = -Infinity, most = Infinity): (text: string) => number {
  return (text) => {
    const [number] = parseNumbers(text, [1], expected);
    if (number >= least && number <= most) return number;
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}

export function parsePose(text: string): Partial<Player> {
  const [x, y, angle, z] = parseNumbers(
    text,
    [2, 3, 4],
    'x,y or x,y,angle or x,y,angle,z, such as 2.5,3.5,90',
  );
  return { x, y, ...(angle !== undefined && { angle }), ...(z !== undefined && { z }) };
}

function parseTarget(text: string): LoadOptions['lookAt'] {
  const [x, y, z] = parseNumbers(text, [2, 3], 'x,y or x,y,z, such as 4.5,3.5,0.8');
  return z === undefined ? { x, y } : { x, y, z };
}

export function parsePoint(text: string): Point {
  const [x, y] = parseNumbers(text, [2], 'x,y, such as 4.5,3.5');
  return { x, y };
}

function parseSize(text: string): Pick<Camera, 'width' | 'height'> {
  const [width, height] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (Math.min(width, height) >= 1 && Math.max(width, height) <= LIMITS.frameSide) return { width, height };
  throw new InvalidArgumentError(
    `Expected width x height, each from 1 to ${LIMITS.frameSide}, such as 1920x1080.`,
  );
}

export function wholeNumberUpTo(most: number, least = 1): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

export interface ReportFlags {
  readonly json?: boolean;
  readonly report?: string;
  readonly junit?: string;
  readonly markdown?: string;
}

export function addReportFlags(command: Command): Command {
  return command
    .optionsGroup('Reports:')
    .option('--json', 'print the result as JSON')
    .option('--report <file.html>', 'write a web page that shows each difference', parseOutput)
    .option('--junit <file.xml>', 'write JUnit XML', parseOutput)
    .option('--markdown <file.md>', 'write a Markdown summary, such as for a CI job', parseOutput);
}

/** Rejects a path that was probably left out by mistake, as in `-o "$UNSET"` and `-o --watch`. */
export function parseOutput(text: string): string {
  // Node decodes invalid UTF-8 as U+FFFD, so the file would not get the name that was typed.
  if (text.includes('\ufffd')) throw new InvalidArgumentError('Expected a path in UTF-8.');
  if (text !== '' && !/^-./.test(text)) return text;
  throw new InvalidArgumentError('Expected a path. Put ./ before a name that begins with a dash.');
}
