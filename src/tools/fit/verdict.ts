// Decides whether a screenshot with no difference is evidence of a right raycaster, and says what was compared.

import { indexOfGreatest } from '../../base/math/lists.ts';
import { counted, rounded } from '../../base/words.ts';
import type { Diagnosis } from '../../compare/diagnosis.ts';
import { focalLength, verticalFocalLength } from '../../render/frame/lens.ts';
import { looksEastOrWest } from '../../render/level/surface-id.ts';
import type { Camera, Scene } from '../../render/model/scene.ts';
import type { Trial } from './diagnose.ts';
import type { FoundCamera } from './locate.ts';
import { countByPart, FLOORS, PARTS, WALL_PARTS, wallTotal } from './parts.ts';
import { describeBugs, listed, nameFace } from './report.ts';
import { faceGains, gainAt, LEAST_GAIN } from './shading.ts';
import type { MapPose } from './view.ts';

/** The most by which pixels may be taller or wider than the scene's. It covers a `fov` of 60 in place of 66.85. */
const MOST_STRETCH = 1.2;
/** The factor by which a fitted focal length may be off. */
const FIT_ERROR = 1.03;
const FOCAL_LENGTHS = [focalLength, verticalFocalLength];
/** A view is of one flat wall if this share of its walls faces one way. */
const ONE_WALL = 0.99;
/** A part with less than this share of the frame says too little to be called compared. */
const LEAST_SEEN = 0.002;
const MOST_POSES_SHOWN = 3;

export const GIVE_CAMERA =
  'give --fov and --vertical-fov as your code has them: 2·atan(plane), and 2·atan(screenHeight / 2 / k) for walls k / distance high';
export const TOO_LITTLE =
  'too little of the view was compared; take a screenshot with a corner in it, and ignore less of it';

/** A screenshot in which no difference was found matches only if there is no doubt. */
export function judgeMatch(
  scene: Scene,
  found: FoundCamera,
  expected: ExpectedCamera,
  hasGuess: boolean,
): Diagnosis {
  const { fixed } = found.findings;
  // The first doubt is the one to settle. The camera means little if little was compared, and so on.
  const doubts = [
    ...doubtCoverage(fixed),
    ...doubtAlternatives(scene, found, hasGuess),
    ...doubtFlatWall(found, expected.camera),
    ...doubtPixelShape(found.state.camera, expected),
  ].slice(0, 1);
  const choices = describeChoices(scene, fixed);
  return { doubts, notes: doubts.length > 0 ? choices : [describeMatch(scene, fixed), ...choices] };
}

/** Counts each part's pixels that were compared: those that are neither ignored nor shaded to black. */
function countCompared({ pair: { screenshot, layout }, shading }: Trial): number[] {
  const counts = Array<number>(PARTS).fill(0);
  for (let pixel = 0; pixel < layout.parts.length; pixel++)
    if (screenshot.data[pixel * 4 + 3] > 0 && gainAt(shading, layout, pixel) >= LEAST_GAIN)
      counts[layout.parts[pixel]]++;
  return counts;
}

/** Whether the compared part of our frame is all one colour, which any raycaster can draw. */
function isBlank({ pair: { screenshot, ours } }: Trial): boolean {
  let first: number | undefined;
  for (let at = 0; at < ours.data.length; at += 4) {
    if (screenshot.data[at + 3] === 0) continue;
    const color = (ours.data[at] << 16) | (ours.data[at + 1] << 8) | ours.data[at + 2];
    first ??= color;
    if (color !== first) return false;
  }
  return true;
}

/** Doubts about whether enough was compared. */
export function doubtCoverage(trial: Trial): string[] {
  const { parts } = trial.pair.layout;
  const [walls, compared] = [countByPart(parts), countCompared(trial)].map(wallTotal);
  if (walls < LEAST_SEEN * parts.length || isBlank(trial)) return [TOO_LITTLE];
  if (compared > walls / 2) return [];
  return [
    `only ${Math.floor((100 * compared) / walls)}% of the walls were compared, since the rest is ignored or too dark; ignore less, or take a screenshot that shows more of them`,
  ];
}

/** How much taller than wide a camera draws a square that faces it. */
function pixelShape(camera: Camera): number {
  return verticalFocalLength(camera) / focalLength(camera);
}

/** The camera that the user has given. */
export interface ExpectedCamera {
  readonly camera: Camera;
  /** Whether a camera that distorts nothing is right too. */
  readonly mayBeSquare: boolean;
}

/** Whether two numbers differ by at most a factor. */
const isWithin = (one: number, other: number, factor: number): boolean =>
  Math.max(one / other, other / one) <= factor;

/** A wrong wall height looks just like another vertical field of view, so only the user can say which it is. */
export function doubtPixelShape(camera: Camera, { camera: own, mayBeSquare }: ExpectedCamera): string[] {
  const shape = pixelShape(camera);
  // A raycaster may choose another width or height of view. A bug that the camera has absorbed changes both.
  const keepsOne = FOCAL_LENGTHS.some((focal) => isWithin(focal(camera), focal(own), FIT_ERROR));
  if (isWithin(shape, pixelShape(own), keepsOne ? MOST_STRETCH : FIT_ERROR)) return [];
  if (mayBeSquare && isWithin(shape, 1, FIT_ERROR)) return [];
  const isHeightRight = isWithin(verticalFocalLength(camera), verticalFocalLength(own), FIT_ERROR);
  const suspect = isHeightRight ? 'the length of your camera plane' : 'your wall height';
  return [
    `the walls are ${rounded(shape / pixelShape(own), 2)} times as tall, for their width, as the level's camera draws them; check ${suspect}, or if your camera is meant to differ, ${GIVE_CAMERA}`,
  ];
}

/**
 * One flat wall does not pin the camera down, so the camera can absorb a bug. A skewed camera plane then looks like
 * other fields of view, and a texture that slides with the player looks like a camera on a grid line.
 */
function doubtFlatWall({ state, findings, isFovAmbiguous }: FoundCamera, own: Camera): string[] {
  const faces = countCompared(findings.fixed).slice(0, FLOORS);
  const face = indexOfGreatest(faces);
  if (!isFovAmbiguous && faces[face] < ONE_WALL * wallTotal(faces)) return [];
  const remedy = 'take a screenshot with a corner near its middle';
  const along = looksEastOrWest(face) ? state.pose.y : state.pose.x;
  if (isFovAmbiguous && Math.abs(along - Math.round(along)) < 0.01)
    return [`on one flat wall, a texture that slides with the player would look the same; ${remedy}`];
  const isOwn = FOCAL_LENGTHS.every((focal) => isWithin(focal(state.camera), focal(own), 1.01));
  return isOwn
    ? []
    : [
        `the camera is not the level's, and on one flat wall a skewed camera plane would look the same; ${remedy}, or ${GIVE_CAMERA}`,
      ];
}

const poseFlag = ({ x, y, angle }: MapPose): string =>
  `--pose ${[rounded(x), rounded(y), rounded(((angle % 360) + 360) % 360, 2)]}`;

/** Doubts about a match, from the other explanations that fit as well. */
function doubtAlternatives(
  scene: Scene,
  { alternative, otherFindings }: FoundCamera,
  hasGuess: boolean,
): string[] {
  const remedy = hasGuess
    ? 'take a screenshot that faces a corner'
    : 'give a first guess of where you stood with --pose x,y,angle';
  if (alternative) {
    const quirk = alternative.quirk === 'mirrored' ? 'mirrors the image' : 'puts the textures on other faces';
    return [`a raycaster that ${quirk} would draw the same from ${poseFlag(alternative.view)}; ${remedy}`];
  }
  const bugs = otherFindings ? describeBugs(scene, otherFindings) : [];
  return bugs.slice(0, 1).map(({ what }) => `another pose fits as well with a bug (${what}); ${remedy}`);
}

/** The other cameras that fit as well, but would not change the verdict. */
export function describeAmbiguities(scene: Scene, found: FoundCamera): string[] {
  const { equalPoses = [], isFovAmbiguous, otherFindings, findings } = found;
  const shown = equalPoses.slice(0, MOST_POSES_SHOWN).map(poseFlag);
  const more = equalPoses.length > shown.length ? ', …' : '';
  const otherBugs = otherFindings && findings.steps.length > 0 ? describeBugs(scene, otherFindings) : [];
  return [
    ...(shown.length > 0
      ? [`several poses fit equally, ${counted(equalPoses.length, 'other')}: ${shown.join(', ')}${more}`]
      : []),
    ...otherBugs.map(
      ({ what }) =>
        `another pose fits equally well with this bug, and a screenshot of a corner would settle it: ${what}`,
    ),
    ...(isFovAmbiguous
      ? ['several fields of view fit equally, each from its own pose, as when only one wall is in view']
      : []),
  ];
}

function seenFaces(trial: Trial): number[] {
  const compared = countCompared(trial);
  return WALL_PARTS.filter((face) => compared[face] >= LEAST_SEEN * trial.pair.layout.parts.length);
}

/** Says that the screenshot matches, and on which faces, since a bug on the others would not show. */
export function describeMatch(scene: Scene, trial: Trial): string {
  const names = seenFaces(trial).map((face) => nameFace(scene, trial.quirks, face));
  const where = names.length > 0 ? `, on the ${listed(names)} faces that are in view` : '';
  return `it matches${where}, apart from your raycaster's rounding`;
}

/** The choices in which the raycaster differs from the scene. They are not bugs. */
export function describeChoices(scene: Scene, trial: Trial): string[] {
  const { quirks, shading } = trial;
  const gains = faceGains(shading);
  const shades = seenFaces(trial)
    .filter((face) => Math.abs(gains[face] - 1) > 0.03)
    .map((face) => `${nameFace(scene, quirks, face)} faces are ${rounded(gains[face], 2)}`);
  const shadingNotes = shading.fadesWith
    ? ['your raycaster shades by distance']
    : shades.length > 0
      ? [`your raycaster shades its walls: ${listed(shades)} times as bright as the level's`]
      : [];
  const readingNotes = quirks.readsOppositeFaces
    ? [
        'your raycaster reads NO as the face that looks north, where gridcast reads it as the wall that you see when you look north',
      ]
    : [];
  const roundingNotes = quirks.roundsTexelRows
    ? ['your raycaster rounds texY to the nearest row; check that it stays within the texture']
    : [];
  return [...shadingNotes, ...readingNotes, ...roundingNotes].map((note) => `a choice, not a bug: ${note}`);
}
