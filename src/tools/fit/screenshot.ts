// Compares a scene with a screenshot from another raycaster, finding its camera and checking it for common bugs.

import type { Bitmap, Raster } from '../../base/bitmap.ts';
import type { Diagnosis } from '../../compare/diagnosis.ts';
import { type Allowance, type Comparison, compareSides } from '../../compare/pair.ts';
import { eachIgnoredRow } from '../../compare/pixels.ts';
import { type Side, sceneSide } from '../../compare/side.ts';
import { toBitmap } from '../../formats/depth.ts';
import { drawColors } from '../../render/draw.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { proposeState, type ViewOverrides } from '../../scene/view/view.ts';
import { describeRemainder, explainDifference, explainNoFit } from './advice.ts';
import { type BugFindings, findBugs, type Trial } from './diagnose.ts';
import { type FoundCamera, locate } from './locate.ts';
import { markBlobs, markDifferences } from './match.ts';
import { isCubLevel, sceneWithQuirks } from './quirks.ts';
import { describeBugs, fitOf } from './report.ts';
import { applyShading } from './shading.ts';
import { describeAmbiguities, describeChoices, describeMatch, doubtCoverage, judgeMatch } from './verdict.ts';
import { cornerOf, isNear, type MapPose } from './view.ts';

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
    return { notes: [`this fails only without --fit: with it, ${describeMatch(scene, fixed)}`, ...choices] };
  const notes = isJudged ? describeRemainder(findings, subject.scale) : [];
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
  const shot = { scene, screenshot, scale: subject.scale, start, hasGuess };
  if (!found) return withDiagnosis(plain, explainNoFit(shot, plain.verdict.status === 'same'));

  const { state, findings } = detectCornerStart(subject, found, [own.pose, guessed]) ?? found;
  const faults = describeBugs(scene, findings);
  const comparison = await compareAt(subject, state, findings, allowance);
  const isSame = comparison.verdict.status === 'same';
  if (!found.fits) return withDiagnosis(comparison, { ...explainNoFit(shot, isSame), faults });

  // A .cub file states no camera. Its default is the commonest, and square pixels are the other usual choice.
  const expected = {
    camera: own.camera,
    mayBeSquare: isCubLevel(scene) && camera?.verticalFov === undefined,
  };
  const { doubts, notes = [] } =
    isSame && faults.length === 0
      ? judgeMatch(scene, found, expected, hasGuess)
      : explainDifference(shot, { ...found, findings }, expected);
  return withDiagnosis(comparison, {
    fit: fitOf(found.state, own),
    ...(found.equalPoses?.length && { equalFits: found.equalPoses }),
    faults,
    doubts,
    notes: [
      ...notes,
      ...describeAmbiguities(scene, found),
      ...(hasNoAlpha ? [] : ["the screenshot's alpha was not compared"]),
    ],
  });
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
    : markBlobs(trial, { levels, shift });
  return subject.compare(state, trial, marks, {
    maxPixels: allowance.maxPixels ?? (hasBugs ? 0 : SPECKS),
    ignore,
  });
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

/** A comparison with doubts is inconclusive, whatever its pixels. */
function withDiagnosis(
  comparison: Comparison,
  { faults = [], doubts = [], notes = [], ...fit }: Diagnosis,
): Comparison {
  const diagnosis = { ...fit, ...(faults.length > 0 && { faults }), ...(notes.length > 0 && { notes }) };
  const measured = comparison.verdict.status === 'changed' && { difference: comparison.verdict.difference };
  const verdict =
    doubts.length > 0 ? { status: 'inconclusive' as const, ...measured, doubts } : comparison.verdict;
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
