// A view as `render`'s flags. The address and the copied command both hold these, and the picture at rest is drawn from
// them, so the three cannot disagree.

import { given } from '../../../base/entries.ts';
import { GridcastError } from '../../../base/errors.ts';
import { columnAndRow } from '../../../base/math/cells.ts';
import { clamp } from '../../../base/math/clamp.ts';
import { numbersIn, quote, rounded } from '../../../base/words.ts';
import {
  type Camera,
  type FrameState,
  fullCamera,
  type Player,
  type Scene,
} from '../../../render/model/scene.ts';
import { cameraFlags } from '../../../scene/view/camera-flags.ts';
import { withChanges } from '../../../scene/view/changes.ts';
import { eyeHeight, eyeProblem } from '../../../scene/view/eye.ts';
import { proposeState } from '../../../scene/view/view.ts';

/** Each flag's name, without its dashes, and its value. */
export type FlagValues = readonly (readonly [name: string, value: string])[];

const ROUNDING = 1e-9;
const NAMES = ['pose', 'pitch', ...Object.keys(cameraFlags({})), 'time', 'door'];

export const round = (value: number, places: number): number => Number(rounded(value, places));

/** The pose as a `player`, without `z` if the default gives the same height. */
export function playerOf(scene: Scene, { pose }: FrameState): Player {
  const { z, ...grounded } = pose;
  const isImplied =
    scene.player.z === undefined &&
    Math.abs(z - eyeHeight(scene, grounded)) < ROUNDING &&
    !eyeProblem(scene, grounded);
  return isImplied ? grounded : pose;
}

/** The pose, whatever else differs from the scene's own view, and the flags in `always`. */
export function settingsOf(scene: Scene, state: FrameState, always: readonly string[] = []): FlagValues {
  const valuesOf = (
    camera: Camera,
    pitch: number,
    time = 0,
  ): Record<string, string | number | undefined> => ({
    pitch,
    ...cameraFlags(fullCamera(camera)),
    time,
  });
  const own = valuesOf(scene.camera, scene.player.pitch, scene.time);
  const { x, y, z, angle, pitch } = playerOf(scene, state);
  const { width } = scene.grid;
  return [
    ['pose', [x, y, angle, z ?? []].flat().join()],
    ...Object.entries(given(valuesOf(state.camera, pitch, state.time)))
      .filter(([name, value]) => value !== own[name] || always.includes(name))
      .map(([name, value]) => [name, String(value)] as const),
    ...Array.from(
      state.doors ?? [],
      ([cell, open]) => ['door', [...columnAndRow(cell, width), open].join()] as const,
    ),
  ];
}

/** A state, with the reason if `render` would reject its camera position. */
export type Proposal = ReturnType<typeof proposeState>;

/** Throws on any error other than an invalid camera position. */
export function proposalOf(scene: Scene, settings: FlagValues): Proposal {
  const [unknown] = settings.find(([name]) => !NAMES.includes(name)) ?? [];
  if (unknown !== undefined) {
    const remedy = `The settings are ${NAMES.join(', ')}.`;
    throw new GridcastError({ code: 'unknown-key', cause: `there is no setting ${quote(unknown)}`, remedy });
  }
  const texts = new Map(settings);
  const numbers = (name: string, ...counts: number[]): (number | undefined)[] =>
    texts.has(name) ? parseNumbers(name, texts.get(name) as string, counts) : [];
  const [x, y, angle, z] = numbers('pose', 2, 3, 4);
  const [width, height] = numbers('size', 2);
  const [pitch, fov, verticalFov, samples, time] = ['pitch', 'fov', 'vertical-fov', 'samples', 'time'].map(
    (name) => numbers(name, 1)[0],
  );
  const camera: Record<keyof Camera, unknown> = {
    width,
    height,
    fov,
    verticalFov,
    samples,
    lens: texts.get('lens'),
    filter: texts.get('filter'),
  };
  const { state, problem } = proposeState(scene, {
    pose: given({ x, y, z, angle, pitch }),
    camera: given(camera) as Partial<Camera>,
    time,
  });
  const doors = settings
    .filter(([name]) => name === 'door')
    .map(([name, text]) => parseNumbers(name, text, [3]))
    .map(([i, j, open]) => [`${i},${j}`, open]);
  return { state: withChanges(scene, state, { doors: Object.fromEntries(doors) }), problem };
}

/** What `make` gives without the settings that it refuses, and a sentence about each of those. */
export function keepValid<Result>(
  settings: FlagValues,
  make: (some: FlagValues) => Result,
): { result: Result; ignored: string[] } {
  const refusalOf = (some: FlagValues): string | undefined => {
    try {
      make(some);
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
      return error.faults[0].cause;
    }
  };
  if (!refusalOf(settings)) return { result: make(settings), ignored: [] };
  const [kept, ignored]: [FlagValues[number][], string[]] = [[], []];
  for (const setting of settings) {
    const cause = refusalOf([...kept, setting]);
    if (cause) ignored.push(`Ignored ${setting.join('=')}, since ${cause}.`);
    else kept.push(setting);
  }
  return { result: make(kept), ignored };
}

export function parseNumbers(name: string, text: string, counts: readonly number[]): number[] {
  const numbers = numbersIn(text, counts, name === 'size' ? 'x' : ',');
  if (numbers) return numbers;
  throw new GridcastError({
    code: 'bad-value',
    cause: `${name} cannot be ${quote(text)}`,
    remedy: 'Write it as for gridcast render: #pose=2.5,3.5,90&fov=75.',
  });
}

/** With numbers that are short enough to read and to type. */
export function roundedState(
  scene: Scene,
  { camera, pose, time = 0, doors = new Map() }: FrameState,
): FrameState {
  const short = {
    x: round(pose.x, 3),
    y: round(pose.y, 3),
    z: round(pose.z, 3),
    angle: round((pose.angle % 360) + 360, 1) % 360,
    pitch: round(clamp(pose.pitch, -89.9, 89.9), 1),
  };
  return {
    camera: camera.fov === scene.camera.fov ? camera : { ...camera, fov: round(camera.fov, 2) },
    // Keep the exact pose if rounding would put the camera inside a wall.
    pose: eyeProblem(scene, short) ? pose : { ...short, angle: round(short.angle, 1) },
    time: round(time, 3),
    doors: new Map(Array.from(doors, ([cell, open]) => [cell, round(open, 2)])),
  };
}
