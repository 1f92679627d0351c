// Says what to do about a difference that no known bug explains.

import type { Bitmap } from '../../base/bitmap.ts';
import { median, sum } from '../../base/math/lists.ts';
import { atan2, tan } from '../../base/math/trig.ts';
import { hex, rounded } from '../../base/words.ts';
import { type Diagnosis, describeCamera } from '../../compare/diagnosis.ts';
import { verticalFocalLength } from '../../render/frame/lens.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import type { BugFindings, Trial } from './diagnose.ts';
import type { FoundCamera } from './locate.ts';
import { findHorizon } from './outline.ts';
import { CEILINGS, FLOORS } from './parts.ts';
import { coversWall } from './remainder.ts';
import { fitOf, listed } from './report.ts';
import {
  describeChoices,
  doubtCoverage,
  doubtPixelShape,
  type ExpectedCamera,
  GIVE_CAMERA,
  TOO_LITTLE,
} from './verdict.ts';

/** What the user asked to have fitted. */
export interface FitRequest {
  readonly scene: Scene;
  readonly screenshot: Bitmap;
  /** How many times larger the user's image is than `screenshot`. */
  readonly scale: number;
  /** The scene's own view, with any pitch that was given. */
  readonly start: FrameState;
  readonly hasGuess: boolean;
}

const PLANE_NAMES: Record<number, string> = { [FLOORS]: 'floor', [CEILINGS]: 'ceiling' };

/** `isSame` says that the view which was compared instead shows no difference, as when nearly all is ignored. */
export function explainNoFit({ screenshot, start, hasGuess }: FitRequest, isSame: boolean): Diagnosis {
  if (isSame) return { fit: null, doubts: [TOO_LITTLE] };
  const checks =
    'that the level has your textures and eye height, and that the screenshot shows only the 3D view, with some floor in it';
  const [finding, advice] = hasGuess
    ? [
        'no view within a tile and 20° of your guess looks like the screenshot, so the view from the guess was compared',
        `a bug may hide the view, so compare the two by eye; or check that the guess is in tiles and in degrees counter-clockwise from east, ${checks}`,
      ]
    : [
        "no view of this level looks like the screenshot, so the scene's own view was compared",
        `check ${checks}; or give a first guess with --pose`,
      ];
  return { fit: null, notes: [`no pose fits: ${finding}`, pitchNote(screenshot, start) ?? advice] };
}

/** The notes on a view that differs. They are doubts where a right raycaster could well have drawn it. */
export function explainDifference(
  { scene, screenshot, scale, start }: FitRequest,
  { state, findings, closerCamera }: FoundCamera,
  expected: ExpectedCamera,
): Diagnosis {
  const { steps, remainder, fixed } = findings;
  const choices = steps.length > 0 || remainder.areWallsRight ? describeChoices(scene, fixed) : [];
  const others = [...doubtPixelShape(state.camera, expected), ...choices];
  if (sum(steps.map(({ share }) => share)) >= 0.5) return { notes: others };

  if (steps.length === 0 && remainder.areWallsRight && doubtCoverage(fixed).length === 0) {
    const named = describeRemainder(findings, scale);
    if (named.length > 0) return { notes: [...named, ...others] };
    if (remainder.isSlight) {
      const doubt =
        'so little differs that it may be coarse rounding or a small bug; look at the image that -o writes';
      return { doubts: [doubt], notes: others };
    }
  }
  const pitch = pitchNote(screenshot, start);
  if (!pitch && closerCamera && steps.length === 0) {
    const flags = describeCamera(fitOf({ ...state, camera: closerCamera }, start));
    return {
      doubts: [
        `this is the difference from the level's camera, and one with ${flags} comes much closer; ${GIVE_CAMERA}`,
      ],
    };
  }
  const unexplained = `no common bug explains ${steps.length > 0 ? 'the rest' : 'it'}; look at the image that -o writes, and check that the fit is where you stood`;
  return { notes: [pitch ?? unexplained, ...others] };
}

/** Names what differs when the walls do not: the floor or the ceiling, and overlays that are safe to ignore. */
export function describeRemainder({ fixed, remainder }: BugFindings, scale: number): string[] {
  const { overlays, wrongPlanes } = remainder;
  const { layout, screenshot } = fixed.pair;
  if (overlays.some((box) => coversWall(box, layout.parts, screenshot))) return [];
  const flags = overlays.map(
    ({ x, y, width, height }) => `--ignore ${[x, y, width, height].map((side) => side * scale)}`,
  );
  const opening = wrongPlanes.length > 0 ? 'a patch differs too' : 'the rest matches';
  return [
    ...(wrongPlanes.length > 0 ? [describeWrongPlanes(fixed, wrongPlanes)] : []),
    ...(flags.length > 0 ? [`${opening}; if that is a minimap or a weapon, add ${flags.join(' ')}`] : []),
  ];
}

/** Says which of the floor and the ceiling differ, and their usual colours on each side. */
function describeWrongPlanes({ pair }: Trial, planes: readonly number[]): string {
  const { parts } = pair.layout;
  const colors = planes.flatMap((plane) => {
    const pixels: number[] = [];
    for (let pixel = 0; pixel < parts.length; pixel += 7)
      if (parts[pixel] === plane && pair.screenshot.data[pixel * 4 + 3] > 0) pixels.push(pixel);
    const [theirs, ours] = [pair.screenshot, pair.ours].map(({ data }) =>
      hex([0, 1, 2].map((channel) => median(pixels.map((pixel) => data[pixel * 4 + channel])))),
    );
    return theirs === ours ? [] : [`your ${PLANE_NAMES[plane]} is about ${theirs} and the level's ${ours}`];
  });
  const names = listed(planes.map((plane) => `the ${PLANE_NAMES[plane]}`));
  return [`the walls match, but ${names} ${planes.length > 1 ? 'do' : 'does'} not`, ...colors].join('; ');
}

/** The pitch is not searched for, but a horizon that is out of place gives it away. */
function pitchNote(screenshot: Bitmap, { camera, pose }: FrameState): string | undefined {
  const horizon = findHorizon(screenshot);
  if (horizon === undefined) return undefined;
  const [drop, focal] = [horizon - screenshot.height / 2, verticalFocalLength(camera)];
  if (Math.abs(drop - focal * tan(pose.pitch)) <= 2) return undefined;
  return `the walls are centred on row ${Math.round(horizon)} of ${screenshot.height}; if your raycaster looks up or down, add --pitch ${rounded(atan2(drop, focal), 2)}`;
}
