// Compares a scene with a screenshot from another raycaster, finding its camera and checking it for common bugs.

import { verticalFocalLength } from '../../core/cast/lens.ts';
import { type BugFindings, findBugs } from '../../core/fit/diagnose.ts';
import { type FoundCamera, locate, REACH } from '../../core/fit/locate.ts';
import { countMarked, findOverlays, markDifferences, markPatches } from '../../core/fit/match.ts';
import { findHorizon } from '../../core/fit/outline.ts';
import { type CasterFault, type Diagnosis, describeQuirk, type Fit } from '../../core/fit/report.ts';
import { cornerOf, isNear, type MapPose } from '../../core/fit/view.ts';
import type { Bitmap, Raster } from '../../core/image/bitmap.ts';
import { sum } from '../../core/math/lists.ts';
import { atan2, tan } from '../../core/math/trig.ts';
import type { FrameState, Scene } from '../../core/scene/scene.ts';
import { proposeState, type ViewOverrides } from '../../core/scene/view/view.ts';
import { counted, rounded } from '../../core/words.ts';
import { toBitmap } from '../image/depth.ts';
import { type Allowance, type Comparison, compareSides } from './pair.ts';
import { eachIgnoredRow } from './pixels.ts';
import { type Side, sceneSide } from './side.ts';

/** The default for `maxPixels` after a fit. It allows for specks where a ray grazes a corner. */
const SPECKS = '0.1%';
const MOST_RIVALS_SHOWN = 3;

interface Subject {
  readonly scene: Scene;
  readonly state: FrameState;
  readonly scale: number;
  /** Scaled to the camera's size, with an alpha of 0 in exactly the pixels to ignore. */
  readonly screenshot: Bitmap;
  /** Compares the screenshot with the scene in some state. `marks` are the pixels that count. */
  compare(state: FrameState, allowance: Allowance, marks?: Uint8Array): Promise<Comparison>;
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
    compare(other, limits, marks) {
      const drawn = sceneSide(scene, other, scale);
      const counts =
        marks &&
        ((x: number, y: number) =>
          marks[Math.floor(y / scale) * other.camera.width + Math.floor(x / scale)] > 0);
      return compareSides(expected.drawn ? drawn : image, expected.drawn ? image : drawn, {
        ...limits,
        counts,
      });
    },
  };
  if (guess) return fitAndCompare(subject, plain, allowance, guess, isOpaque(pixels));

  const findings = findBugs(scene, state, subject.screenshot, true);
  const faults = bugsOf(scene, findings);
  if (faults.length > 0) return withDiagnosis(plain, { faults });
  const marks = findings.rest;
  if (countMarked(marks) === 0 && isOpaque(pixels))
    return withDiagnosis(plain, { notes: [`${matchNote(findings)}; --fit allows for that`] });
  const isLost = (verdict.difference?.share ?? 0) > 0.5 || findings.left > 0.1;
  const notes = isLost
    ? ['no common bug explains it; if the screenshot may be from another camera position, add --fit']
    : overlayNotes(subject, marks);
  return withDiagnosis(plain, { notes });
}

async function fitAndCompare(
  subject: Subject,
  plain: Comparison,
  allowance: Allowance,
  { pose, lookAt }: ViewOverrides,
  hasNoAlpha: boolean,
): Promise<Comparison> {
  const { scene, screenshot } = subject;
  // A guess may well be inside a wall.
  const guessed = proposeState(scene, { pose, lookAt }).state.pose;
  const own = subject.state;
  const guess = (pose?.x ?? pose?.y ?? pose?.angle ?? lookAt) === undefined ? undefined : guessed;
  const start = { ...own, pose: { ...own.pose, pitch: guessed.pitch } };
  const location = locate({ scene, state: start, z: pose?.z ?? scene.player.z }, screenshot, guess);
  if (!location) {
    const notes = [
      "no pose fits: no view of this level looks like the screenshot, so the scene's own view was compared",
      pitchNote(screenshot, start) ??
        `check that the level has your textures, floor, ceiling and eye height, and crop the screenshot to the 3D view${guess ? '' : '; or give a first guess with --pose'}`,
    ];
    return withDiagnosis(plain, { fit: null, notes });
  }

  const { state, findings } = detectCornerStart(subject, location, [own.pose, guessed]) ?? location;
  const faults = bugsOf(scene, findings);
  const {
    tolerance: levels = findings.tolerance.levels,
    shift = findings.tolerance.shift,
    ignore,
  } = allowance;
  const { plain: trial } = findings;
  // A bug on distant walls may show only as scattered pixels, so every pixel counts once a bug is found.
  const marks =
    faults.length > 0
      ? markDifferences(trial.pair, trial.shading, { levels, shift })
      : markPatches(trial, { levels, shift });
  const maxPixels = allowance.maxPixels ?? (faults.length > 0 ? 0 : SPECKS);
  const comparison = await subject.compare(state, { maxPixels, ignore }, marks);
  const isMatch = comparison.verdict.status === 'same';
  const notes = [
    ...(guess && !isNear(location.state.pose, guess, REACH.tiles, REACH.degrees)
      ? ['that is far from the first guess, but nothing near the guess fits as well']
      : []),
    ...ambiguities(scene, location),
    ...(isMatch && faults.length === 0 ? [matchNote(findings)] : []),
    ...(isMatch ? [] : remainderNotes(subject, start, faults, marks)),
    ...(hasNoAlpha ? [] : ["the screenshot's alpha was not compared"]),
  ];
  const equalFits = location.rivals.length > 0 && { equalFits: location.rivals };
  return withDiagnosis(comparison, { fit: fitOf(location.state, own), ...equalFits, faults, notes });
}

/** Detects the corner-start bug: the camera was found on the corner of the start cell, facing the starting direction. */
function detectCornerStart(
  { scene, screenshot }: Subject,
  { state, rivals, findings: found }: FoundCamera,
  starts: readonly MapPose[],
): Pick<FoundCamera, 'state' | 'findings'> | undefined {
  const start = starts.find((each) => {
    const corner = cornerOf(each);
    return corner && [state.pose, ...rivals].some((pose) => isNear(pose, corner, 0.03, 0.3));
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

function bugsOf(scene: Scene, { steps }: BugFindings): CasterFault[] {
  return steps.flatMap(({ change, share }) => describeQuirk(scene, change, share));
}

function matchNote({ plain }: BugFindings): string {
  return `it matches, apart from your raycaster's rounding${plain.shading ? ' and its shading by distance' : ''}`;
}

function ambiguities(scene: Scene, location: FoundCamera): string[] {
  const { rivals, isFovAmbiguous, mayHideSwap, otherFindings } = location;
  const others = otherFindings ? bugsOf(scene, otherFindings) : [];
  const shown = rivals
    .slice(0, MOST_RIVALS_SHOWN)
    .map(({ x, y, angle }) => `--pose ${[x, y, angle].map((value) => rounded(value))}`);
  const more = rivals.length > shown.length ? ', …' : '';
  return [
    ...(shown.length > 0
      ? [`several poses fit equally, ${counted(rivals.length, 'other')}: ${shown.join(', ')}${more}`]
      : []),
    ...others.map(
      ({ what }) =>
        `another pose fits equally well with this bug, and a screenshot of a corner would settle it: ${what}`,
    ),
    ...(mayHideSwap
      ? [
          'swapped textures would look the same from the opposite direction; give a first guess with --pose to rule that out',
        ]
      : []),
    ...(isFovAmbiguous
      ? ['several fields of view fit equally, each from its own pose, as when only one wall is in view']
      : []),
  ];
}

/** Advice on a difference that remains after a fit, unless the bugs that were found explain most of it. */
function remainderNotes(
  subject: Subject,
  start: FrameState,
  faults: readonly CasterFault[],
  marks: Uint8Array,
): string[] {
  if (sum(faults.map(({ share }) => share)) >= 0.5) return [];
  const overlays = faults.length > 0 ? [] : overlayNotes(subject, marks);
  if (overlays.length > 0) return overlays;
  return [
    pitchNote(subject.screenshot, start) ??
      `no common bug explains ${faults.length > 0 ? 'the rest' : 'it'}; check that the fit is where you stood, and that the screenshot shows only the 3D view`,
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

function overlayNotes({ screenshot, scale }: Subject, marks: Uint8Array): string[] {
  const flags = findOverlays(marks, screenshot).map(
    ({ x, y, width, height }) => `--ignore ${[x, y, width, height].map((side) => side * scale)}`,
  );
  return flags.length > 0
    ? [`the rest matches; if that is a minimap or a weapon, add ${flags.join(' ')}`]
    : [];
}

function withDiagnosis(comparison: Comparison, { faults = [], notes = [], ...fit }: Diagnosis): Comparison {
  const diagnosis = { ...fit, ...(faults.length > 0 && { faults }), ...(notes.length > 0 && { notes }) };
  return { ...comparison, verdict: { ...comparison.verdict, ...diagnosis } };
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
