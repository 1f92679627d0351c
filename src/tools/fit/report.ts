// Puts the camera and the bugs that were found into a diagnosis, with how to fix each bug.

import type { CasterFault, Fit } from '../../compare/diagnosis.ts';
import { FACES, type FrameState, type Scene } from '../../render/model/scene.ts';
import type { BugFindings } from './diagnose.ts';
import { type FaceTexture, isCubLevel, type Quirks } from './quirks.ts';

/** `own` is the scene's own view. */
export function fitOf({ pose: { x, y, angle }, camera }: FrameState, own: FrameState): Fit {
  const { fov, verticalFov = fov, lens } = camera;
  return { x, y, angle, fov, verticalFov, ...(lens !== own.camera.lens && { lens }) };
}

type BugText = Omit<CasterFault, 'share'>;

const BUG_TEXTS: Partial<Record<keyof Quirks, BugText>> = {
  swapsRedAndBlue: {
    kind: 'red-blue',
    what: 'red and blue are swapped',
    remedy:
      'Check the order of bytes where you pack or save a pixel: 0xRRGGBB is stored in memory, and in a BMP, as blue, green, red.',
  },
  isMirrored: {
    kind: 'mirrored',
    what: 'the image is mirrored left to right',
    remedy:
      'Negate the camera plane, or sweep the angles the other way: with y down the rows, the plane is (-dirY, dirX) times its length.',
  },
  isUpsideDown: {
    kind: 'upside-down',
    what: 'the image is upside down',
    remedy:
      'Write the rows in the other order: a BMP and OpenGL start with the bottom row, a PNG and a PPM with the top one.',
  },
  fisheye: {
    kind: 'fisheye',
    what: 'fisheye: walls are sized by their true distance',
    remedy:
      "Divide by the perpendicular distance: sideDist - deltaDist, or the distance times cos(ray's angle - player's angle).",
  },
  flipsTextures: {
    kind: 'flipped-textures',
    what: "the walls' textures are upside down",
    remedy: "Count texY from the wall's top, and check the order of rows where you load a texture.",
  },
  transposesTextures: {
    kind: 'transposed-textures',
    what: "the walls' textures lie on their side, with rows and columns exchanged",
    remedy:
      'Read the texel at texY * texWidth + texX, and store it at the same index when you load a texture.',
  },
  swapsFloorAndCeiling: {
    kind: 'floor-ceiling',
    what: 'the floor and the ceiling are swapped',
    remedy:
      'Row 0 is the top of the frame, so draw the ceiling from there to the wall, and the floor below it.',
  },
  startsOnCorner: {
    kind: 'corner-start',
    what: "the player starts on the cell's corner",
    remedy: 'Add 0.5 to the column and the row of the start.',
  },
};

const DOUBLE_CORRECTION: BugText = {
  kind: 'fisheye',
  what: 'the fisheye is corrected twice, so walls grow towards the sides',
  remedy:
    'Leave out the cosine: with a camera plane, sideDist - deltaDist is already the perpendicular distance.',
};

/** The rays that meet each face, with y down the rows, and the line of a .cub file that gives its texture. */
const RAYS = ['rayDirY > 0', 'rayDirX < 0', 'rayDirY < 0', 'rayDirX > 0'];
const CUB_LINES = ['SO', 'WE', 'NO', 'EA'];

export const listed = (items: readonly string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items[0];

/** As in "east", or "east (WE)" in a .cub level, with the line that the raycaster reads for that face. */
export function nameFace(scene: Scene, { readsOppositeFaces }: Quirks, face: number): string {
  const line = CUB_LINES[readsOppositeFaces ? (face + 2) % 4 : face];
  return isCubLevel(scene) ? `${FACES[face]} (${line})` : FACES[face];
}

/** The bugs that were found. A quirk of the faces can be two, swapped and mirrored textures, with the same share. */
export function describeBugs(scene: Scene, { plain, steps }: BugFindings): CasterFault[] {
  return steps.flatMap(({ change, share }) => {
    const words = change.faces
      ? describeFaces(change.faces, (face) => nameFace(scene, plain.quirks, face))
      : change.fisheye === 'reversed'
        ? [DOUBLE_CORRECTION]
        : Object.keys(change).flatMap((key) => BUG_TEXTS[key as keyof Quirks] ?? []);
    return words.map(({ kind, what, remedy }) => ({ kind, what, share, remedy }));
  });
}

function describeFaces(faces: readonly FaceTexture[], name: (face: number) => string): BugText[] {
  const swapped = [0, 1, 2, 3].filter((face) => faces[face].source !== face);
  const mirrored = [0, 1, 2, 3].filter((face) => faces[face].isMirrored);
  const words: BugText[] = [];
  if (swapped.length > 0) {
    const pairs = swapped.map(
      (face) => `${name(face)} faces show the texture of ${name(faces[face].source)} ones`,
    );
    const rays = swapped.map((face) => `a ray with ${RAYS[face]} meets the ${name(face)} face`);
    words.push({
      kind: 'swapped-textures',
      what: `textures are swapped between faces: ${listed(pairs)}`,
      remedy: `Check how you choose the texture: with y down the rows, ${listed(rays)}.`,
    });
  }
  if (mirrored.length > 0) {
    const hits = mirrored.map((face) => `${face % 2 ? 'an x' : 'a y'} side with ${RAYS[face]}`);
    words.push({
      kind: 'mirrored-textures',
      what: `textures are mirrored on ${listed(mirrored.map(name))} faces`,
      remedy: `Add or remove texX = texWidth - 1 - texX for ${listed(hits)}, with y down the rows.`,
    });
  }
  return words;
}
