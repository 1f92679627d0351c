// A pose source is plain data from which any thread can compute any frame's state, without the frames before it.

import { type Fault, GridcastError, type Place } from '../../base/errors.ts';
import { cos, sin } from '../../base/math/trig.ts';
import { named } from '../../options/names.ts';
import type { FrameState, Pose, Scene } from '../../render/model/scene.ts';
import { eyeProblem } from '../../scene/view/eye.ts';
import { pathStateAt, takeAt } from '../../scene/view/path-tracks.ts';
import { listedState, listedValue, type PoseList } from './list.ts';
import { type KeyedPath, placeOnPath } from './path.ts';
import { CLEARANCE, type RandomPoses, randomState } from './random.ts';
import { solidBetween } from './stereo.ts';
import { secondsAt } from './timing.ts';
import { type Turn, turnState } from './turn.ts';
import { type Walk, walkStateAt } from './walk/walk.ts';

/** States that had to be computed in order, such as an agent's. */
interface States {
  readonly kind: 'states';
  readonly start: FrameState;
  readonly count: number;
  readonly states: readonly FrameState[];
}

export type PoseSource = Turn | KeyedPath | Walk | PoseList | RandomPoses | States;

export function stateAt(source: PoseSource, index: number): FrameState {
  switch (source.kind) {
    case 'turn':
      return turnState(source, index);
    case 'path':
      return pathStateAt(source, secondsAt(source, index));
    case 'walk':
      return walkStateAt(source, secondsAt(source, index));
    case 'list':
      return listedState(source, index);
    case 'random':
      return randomState(source, index);
    case 'states':
      return source.states[index];
  }
}

/** Whether a frame is the first after a cut, and so does not follow from the one before. */
export function isAfterCut(source: PoseSource, index: number): boolean {
  if (source.kind === 'list') return source.cuts.has(index);
  if (source.kind !== 'path' || index === 0) return false;
  return takeAt(source, secondsAt(source, index)) !== takeAt(source, secondsAt(source, index - 1));
}

/** The same moment, seen from `baseline` tiles to the right. */
export function rightView(state: FrameState, baseline: number): FrameState {
  const { x, y, z, angle, pitch } = state.pose;
  return { ...state, pose: { x: x + baseline * sin(angle), y: y + baseline * cos(angle), z, angle, pitch } };
}

/**
 * Throws for the first of these frames that cannot be rendered, naming it and its key or line. With a `baseline`, the
 * right view is checked too, and so is the line between the two eyes.
 */
export function refuseBadPoses(
  scene: Scene,
  source: PoseSource,
  indices: Iterable<number>,
  baseline?: number,
): void {
  // The rules are about the eye's position, which a turn on the spot never changes.
  const staysPut = source.kind === 'turn' && !source.centre && !baseline;
  for (const index of indices) {
    const { file = scene.file, place, where, isGrounded } = originOf(scene, source, index);
    const state = stateAt(source, index);
    const problem =
      viewProblem(scene, state, isGrounded) ?? (baseline && rightEyeProblem(scene, source, state, baseline));
    if (problem) throw new GridcastError({ ...problem, file, place, cause: `${where}: ${problem.cause}` });
    if (staysPut) return;
  }
}

/** Where a frame's pose was defined, and whether its height comes from the ground because no `z` was given. */
function originOf(
  scene: Scene,
  source: PoseSource,
  index: number,
): { file?: string; place?: Place; where: string; isGrounded: boolean } {
  if (source.kind === 'path') {
    const { where, key, isGrounded } = placeOnPath(source, secondsAt(source, index));
    return { place: scene.path?.places?.[key], where: `frame ${index}, ${where}`, isGrounded };
  }
  if (source.kind !== 'list') return { where: `frame ${index}`, isGrounded: false };
  const isGrounded = (listedValue(source, 'z', index) ?? source.z) === undefined;
  const line = source.lines ? `line ${source.lines[index]}, ` : '';
  return { file: source.file, where: `${line}frame ${index + (source.firstFrame ?? 0)}`, isGrounded };
}

function viewProblem(scene: Scene, { camera, pose }: FrameState, isGrounded: boolean): Fault | undefined {
  if (camera.fov >= 180 && camera.lens !== 'panorama') {
    return {
      code: 'bad-value',
      cause: `fov cannot be ${camera.fov} with the ${camera.lens} lens`,
      remedy: 'Make it under 180, or use the panorama lens, which goes up to 360.',
    };
  }
  return poseProblem(scene, pose, isGrounded);
}

function rightEyeProblem(
  scene: Scene,
  source: PoseSource,
  state: FrameState,
  baseline: number,
): Fault | undefined {
  const { pose } = rightView(state, baseline);
  const remedy =
    source.kind === 'random' && baseline > CLEARANCE
      ? `Use a ${named('stereo')} of at most ${CLEARANCE}, which is how far random poses keep from walls and panels.`
      : `Use a smaller ${named('stereo')}, or keep farther from walls and panels.`;
  const problem = eyeProblem(scene, pose);
  if (problem) return { code: problem.code, cause: `in the right view, ${problem.cause}`, remedy };
  const solid = solidBetween(scene, state, pose);
  return solid === undefined
    ? undefined
    : { code: 'eyes-apart', cause: `the two eyes are on opposite sides of ${solid}`, remedy };
}

/** What is wrong with a pose, if anything. One whose height comes from the ground must be over an open cell. */
export function poseProblem(scene: Scene, pose: Pose, isGrounded: boolean): Fault | undefined {
  return (isGrounded ? eyeProblem(scene, { x: pose.x, y: pose.y }) : undefined) ?? eyeProblem(scene, pose);
}
