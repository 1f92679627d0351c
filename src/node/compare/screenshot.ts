// Compares a scene with a screenshot from another raycaster, finding its camera and checking it for common bugs.

import { verticalFocalLength } from '../../core/cast/lens.ts';
import { type BugFindings, findBugs, type Trial } from '../../core/fit/diagnose.ts';
import { type FoundCamera, locate } from '../../core/fit/locate.ts';
import { markDifferences, markPatches } from '../../core/fit/match.ts';
import { findHorizon } from '../../core/fit/outline.ts';
import { isCubLevel, sceneWithQuirks } from '../../core/fit/quirks.ts';
import { type Diagnosis, describeBugs, describeCamera, type Fit } from '../../core/fit/report.ts';
import { applyShading } from '../../core/fit/shading.ts';
import {
  describeAmbiguities,
  describeChoices,
  describeMatch,
  describeWrongPlanes,
  doubtCoverage,
  doubtFlatWall,
  doubtPixelShape,
  doubtRivals,
  TOO_LITTLE,
} from '../../core/fit/verdict.ts';
import { cornerOf, isNear, type MapPose } from '../../core/fit/view.ts';
import type { Bitmap, Raster } from '../../core/image/bitmap.ts';
import { sum } from '../../core/math/lists.ts';
import { atan2, tan } from '../../core/math/trig.ts';
import { drawColors } from '../../core/render/layers.ts';
import type { FrameState, Scene } from '../../core/scene/scene.ts';
import { proposeState, type ViewOverrides } from '../../core/scene/view/view.ts';
import { rounded } from '../../core/words.ts';
import { toBitmap } from '../image/depth.ts';
import { type Allowance, type Comparison, compareSides } from './pair.ts';
import { eachIgnoredRow } from './pixels.ts';
import { type Side, sceneSide } from './side.ts';

/** The default for `maxPixels` after a fit. It allows for specks where a ray grazes a corner. */
const SPECKS = '0.1%';

interface Subject {
  readonly scene: Scene;
  readonly state: FrameState;
  readonly scale: number;
  /** Scaled to the camera's size, with an alpha of 0 in exactly the pixels to ignore. */
  readonly screenshot: Bitmap;
  /** Compares the screenshot with the scene in some state, read and shaded as in `trial`. Only `marks` count. */
  compare(state: FrameState, trial: Trial, marks: Uint8Array, allowance: Allowance): Promise<Comparison>;
}

/** One side is a scene and the other an image. If `guess` is given the camera is fitted, starting from any pose in it. */
export async function compareScreenshot(
  expected: Side,
  actual: Side,
  allowance: Allowance,
  guess?: ViewOverrides,
): Promise<Comparison> {
  const plain = await compareSides(expected, actual, allowance);
  const { verdict } = plain;
  if (verdict.status !== 'same' && verdict.status !== 'changed') return plain;
  if (!guess && !verdict.difference) return plain;

  const image = expected.drawn ? actual : expected;
  const { scene, state, scale } = (expected.drawn ?? actual.drawn) as NonNullable<Side['drawn']>;
  const pixels = await image.pixels();
  const subject: Subject = {
    scene,
    state,
    scale,
    screenshot: prepare(pixels, scale, allowance),
    compare(other, { quirks, pair, shading }, marks, limits) {
      const read = sceneWithQuirks(scene, quirks);
      const shaded = applyShading(drawColors(read, other, { scale }), pair.layout, shading, scale);
      const drawn = { ...sceneSide(read, other, scale), pixels: async () => shaded };
      const counts = (x: number, y: number): boolean =>
        marks[Math.floor(y / scale) * other.camera.width + Math.floor(x / scale)] > 0;
      return compareSides(expected.drawn ? drawn : image, expected.drawn ? image : drawn, {
        ...limits,
        counts,
      });
    },
  };
  if (guess) return fitAndCompare(subject, plain, allowance, guess, isOpaque(pixels));
  return withDiagnosis(plain, diagnoseOwnView(subject, verdict.difference?.share ?? 0, isOpaque(pixels)));
}

/** Explains the difference from the scene's own view, which is `share` of the frame. */
function diagnoseOwnView(subject: Subject, share: number, hasNoAlpha: boolean): Diagnosis {
  const { scene, state, screenshot } = subject;
  const findings = findBugs(scene, state, screenshot, true);
  const { fixed, remainder } = findings;
  const faults = describeBugs(scene, findings);
  const choices = describeChoices(scene, fixed);
  if (faults.length > 0) return { faults, notes: choices };
  const isJudged = remainder.areWallsRight && doubtCoverage(fixed).length === 0;
  if (isJudged && remainder.share === 0 && hasNoAlpha)
    return { notes: [`${describeMatch(scene, fixed)}; --fit allows for that`, ...choices] };
  const notes = isJudged ? describeRemainder(subject, findings) : [];
  if (notes.length > 0) return { notes: [...notes, ...choices] };
  return share > 0.5 || findings.left > 0.1
    ? {
        notes: [
          'no common bug explains it; if the screenshot may be from another camera position, add --fit',
        ],
      }
    : {};
}

async function fitAndCompare(
  subject: Subject,
  plain: Comparison,
  allowance: Allowance,
  { pose, lookAt, camera }: ViewOverrides,
  hasNoAlpha: boolean,
): Promise<Comparison> {
  const { scene, screenshot } = subject;
  // A guess may well be inside a wall.
  const guessed = proposeState(scene, { pose, lookAt }).state.pose;
  const own = subject.state;
  const hasGuess = (pose?.x ?? pose?.y ?? pose?.angle ?? lookAt) !== undefined;
  const start = { ...own, pose: { ...own.pose, pitch: guessed.pitch } };
  const context = { scene, state: start, z: pose?.z ?? scene.player.z };
  const found = locate(context, screenshot, hasGuess ? guessed : undefined);
  if (!found) return withDiagnosis(plain, diagnoseNoFit(subject, start, false, plain));

  const { state, findings } = detectCornerStart(subject, found, [own.pose, guessed]) ?? found;
  const faults = describeBugs(scene, findings);
  const comparison = await compareAt(subject, state, findings, allowance);
  if (!found.fits)
    return withDiagnosis(comparison, { ...diagnoseNoFit(subject, start, true, comparison), faults });

  const isClean = comparison.verdict.status === 'same' && faults.length === 0;
  // A .cub file states no camera. Its default is the commonest, and square pixels are the other usual choice.
  const mayBeSquare = isCubLevel(scene) && camera?.verticalFov === undefined;
  const expected = { camera: own.camera, mayBeSquare };
  const stretch = doubtPixelShape(found.state.camera, expected);
  const allDoubts = () => [
    ...doubtCoverage(findings.fixed),
    ...stretch,
    ...doubtRivals(scene, found, hasGuess),
    ...doubtFlatWall(found, own.camera),
  ];
  const doubts = isClean ? allDoubts() : [];
  const notes = [
    ...(isClean ? [] : [...stretch, ...adviseOnRest(subject, start, { ...found, findings })]),
    ...(isClean && doubts.length === 0 ? [describeMatch(scene, findings.fixed)] : []),
    ...(isClean || faults.length > 0 || findings.remainder.areWallsRight
      ? describeChoices(scene, findings.fixed)
      : []),
    ...describeAmbiguities(scene, found),
    ...(hasNoAlpha ? [] : ["the screenshot's alpha was not compared"]),
  ];
  const equalFits = found.equalPoses?.length ? { equalFits: found.equalPoses } : {};
  return withDiagnosis(comparison, { fit: fitOf(found.state, own), ...equalFits, faults, doubts, notes });
}

/** Compares the screenshot with a view that was found, allowing for the raycaster's rounding and its choices. */
function compareAt(
  subject: Subject,
  state: FrameState,
  { plain, fixed, steps, tolerance }: BugFindings,
  allowance: Allowance,
): Promise<Comparison> {
  const { tolerance: levels = tolerance.levels, shift = tolerance.shift, ignore } = allowance;
  const hasBugs = steps.length > 0;
  // The shading that was measured with the bugs undone is the true one. It holds for this frame too, since it is by part.
  const trial = { ...plain, shading: fixed.shading };
  // A bug on distant walls may show only as scattered pixels, so every pixel counts once a bug is found.
  const marks = hasBugs
    ? markDifferences(trial.pair, trial.shading, { levels, shift })
    : markPatches(trial, { levels, shift });
  return subject.compare(state, trial, marks, {
    maxPixels: allowance.maxPixels ?? (hasBugs ? 0 : SPECKS),
    ignore,
  });
}

function diagnoseNoFit(
  { screenshot }: Subject,
  start: FrameState,
  hasGuess: boolean,
  { verdict }: Comparison,
): Diagnosis {
  if (verdict.status === 'same') return { fit: null, doubts: [TOO_LITTLE] };
  const checks =
    'that the level has your textures and eye height, and that the screenshot shows only the 3D view, with some floor in it';
  const notes = hasGuess
    ? [
        'no pose fits: no view within a tile and 20° of your guess looks like the screenshot, so the view from the guess was compared',
        pitchNote(screenshot, start) ??
          `check that the guess is in tiles and in degrees counter-clockwise from east, ${checks}`,
      ]
    : [
        "no pose fits: no view of this level looks like the screenshot, so the scene's own view was compared",
        pitchNote(screenshot, start) ?? `check ${checks}; or give a first guess with --pose`,
      ];
  return { fit: null, notes };
}

/** Detects the corner-start bug: the camera was found on the corner of the start cell, facing the starting direction. */
function detectCornerStart(
  { scene, screenshot }: Subject,
  { state, equalPoses = [], findings: found }: FoundCamera,
  starts: readonly MapPose[],
): Pick<FoundCamera, 'state' | 'findings'> | undefined {
  const start = starts.find((each) => {
    const corner = cornerOf(each);
    return corner && [state.pose, ...equalPoses].some((pose) => isNear(pose, corner, 0.03, 0.3));
  });
  if (!start) return undefined;
  const middle = { ...state, pose: { ...state.pose, x: start.x, y: start.y, angle: start.angle } };
  const { plain } = findBugs(scene, middle, screenshot, false);
  const rest = found.plain.count / plain.count;
  if (!(rest < 1)) return undefined;
  const others = found.steps.map(({ change, share }) => ({ change, share: share * rest }));
  const steps = [{ change: { startsOnCorner: true }, share: 1 - rest }, ...others];
  return { state: middle, findings: { ...found, plain, steps } };
}

function fitOf({ pose: { x, y, angle }, camera }: FrameState, own: FrameState): Fit {
  const { fov, verticalFov = fov, lens } = camera;
  return { x, y, angle, fov, verticalFov, ...(lens !== own.camera.lens && { lens }) };
}

/** Advice on a difference that remains after a fit, unless the bugs that were found explain most of it. */
function adviseOnRest(
  subject: Subject,
  start: FrameState,
  { state, findings, closerCamera }: FoundCamera,
): string[] {
  const { steps, remainder } = findings;
  const sorted =
    remainder.areWallsRight && doubtCoverage(findings.fixed).length === 0
      ? describeRemainder(subject, findings)
      : [];
  if (steps.length === 0 && sorted.length > 0) return sorted;
  if (sum(steps.map(({ share }) => share)) >= 0.5) return [];
  const closer = closerCamera && describeCamera(fitOf({ ...state, camera: closerCamera }, start));
  return [
    pitchNote(subject.screenshot, start) ??
      `no common bug explains ${steps.length > 0 ? 'the rest' : 'it'}; check that the fit is where you stood, and that the screenshot shows only the 3D view`,
    ...(closer
      ? [`another camera comes closer, though it does not match either; if it is yours, add ${closer}`]
      : []),
  ];
}

/** Names what differs when the walls do not. */
function describeRemainder({ scale }: Subject, { fixed, remainder }: BugFindings): string[] {
  const { overlays, wrongPlanes } = remainder;
  const flags = overlays.map(
    ({ x, y, width, height }) => `--ignore ${[x, y, width, height].map((side) => side * scale)}`,
  );
  const lead = wrongPlanes.length > 0 ? 'something covers part of them' : 'the rest matches';
  return [
    ...(wrongPlanes.length > 0 ? [describeWrongPlanes(fixed, wrongPlanes)] : []),
    ...(flags.length > 0 ? [`${lead}; if that is a minimap or a weapon, add ${flags.join(' ')}`] : []),
  ];
}

/** The pitch is not searched for, but a horizon that is out of place gives it away. */
function pitchNote(screenshot: Bitmap, { camera, pose }: FrameState): string | undefined {
  const horizon = findHorizon(screenshot);
  if (horizon === undefined) return undefined;
  const [drop, focal] = [horizon - screenshot.height / 2, verticalFocalLength(camera)];
  if (Math.abs(drop - focal * tan(pose.pitch)) <= 2) return undefined;
  return `the walls are centred on row ${Math.round(horizon)} of ${screenshot.height}; if your raycaster looks up or down, add --pitch ${rounded(atan2(drop, focal), 2)}`;
}

/** A comparison with doubts is inconclusive, whatever its pixels. */
function withDiagnosis(
  comparison: Comparison,
  { faults = [], doubts = [], notes = [], ...fit }: Diagnosis,
): Comparison {
  const diagnosis = { ...fit, ...(faults.length > 0 && { faults }), ...(notes.length > 0 && { notes }) };
  const verdict = doubts.length > 0 ? { status: 'inconclusive' as const, doubts } : comparison.verdict;
  return { ...comparison, verdict: { ...verdict, ...diagnosis } };
}

function isOpaque(raster: Raster): boolean {
  const { data } = toBitmap(raster);
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return false;
  return true;
}

/**
 * Scales the screenshot down and marks ignored pixels with an alpha of 0. Its own alpha is dropped: many raycasters
 * never set it.
 */
function prepare(raster: Raster, scale: number, { ignore = [] }: Allowance): Bitmap {
  const source = toBitmap(raster);
  const isIgnored = new Uint8Array(source.width * source.height);
  eachIgnoredRow(ignore, source, (from, to) => isIgnored.fill(1, from, to));
  const [width, height] = [source.width / scale, source.height / scale];
  const data = new Uint8Array(width * height * 4);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++, to += 4) {
      const pixel = (y * scale + (scale >> 1)) * source.width + x * scale + (scale >> 1);
      for (let channel = 0; channel < 3; channel++) data[to + channel] = source.data[pixel * 4 + channel];
      data[to + 3] = isIgnored[pixel] ? 0 : 255;
    }
  }
  return { width, height, data };
}
