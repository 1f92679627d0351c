// Makes sure, before anything is written, that every depth fits in a 16-bit PNG.

import { GridcastError } from '../base/errors.ts';
import { cos, length, sin } from '../base/math/trig.ts';
import { attempt } from '../io/identity.ts';
import { named } from '../options/names.ts';
import { depthLevel, drawDepths, MOST_GREY } from '../render/draw.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';
import { type Frames, frameAt, indicesOf } from '../sequence/frames.ts';
import { refuseBadPoses } from '../sequence/poses/source.ts';

/** A margin well above the rounding error of 32-bit depths. */
const ROUNDING_MARGIN = 1.001;

/** Makes a function that gives an upper bound on a frame's depths, without casting it. */
function depthBound(scene: Scene): (state: FrameState) => number {
  // The bounding box of the map and of the sprites, whichever way they face.
  let [west, east, north, south] = [0, scene.grid.width, 0, scene.grid.height];
  const { sprites = [], motions = [] } = scene;
  const keyed = motions.flatMap(({ sprite, stances }) =>
    stances.map((at) => ({ ...sprites[sprite], ...at })),
  );
  for (const { x, y, width } of [...sprites, ...keyed]) {
    west = Math.min(west, x - width / 2);
    east = Math.max(east, x + width / 2);
    north = Math.min(north, y - width / 2);
    south = Math.max(south, y + width / 2);
  }
  return ({ camera, pose: { x, y, angle } }) => {
    if (camera.lens === 'panorama')
      return length(Math.max(x - west, east - x), Math.max(y - north, south - y)) * ROUNDING_MARGIN;
    const aheadX = cos(angle);
    const aheadY = -sin(angle);
    const ahead = ((aheadX > 0 ? east : west) - x) * aheadX + ((aheadY > 0 ? south : north) - y) * aheadY;
    return ahead * ROUNDING_MARGIN;
  };
}

/** Poses outside this part have not been checked yet, and may be invalid. */
function canBeDrawn({ scene, poses }: Frames, index: number): boolean {
  return attempt(() => [refuseBadPoses(scene, poses, [index])]) !== undefined;
}

/** The largest scale of two significant digits at which this depth fits. */
function scaleFor(depth: number): number {
  const [digits, exponent] = (MOST_GREY / depth).toExponential().split('e');
  return Number(`${digits.slice(0, 3)}e${exponent}`);
}

/** Throws if a depth would not fit. A frame is cast only if its upper bound is too large. */
export function refuseDeepFrames(frames: Frames, levelsPerTile: number, baseline?: number): void {
  const { part, poses } = frames;
  const boundOf = depthBound(frames.scene);
  const fits = (depth: number): boolean => depthLevel(depth, levelsPerTile) <= MOST_GREY;
  let depths: Float32Array | undefined;
  for (const index of indicesOf(part)) {
    const { scene, state } = frameAt(frames, index, baseline);
    if (fits(boundOf(state))) continue;
    depths = drawDepths(scene, state, { into: depths });
    let depth = 0;
    for (let at = 0; at < depths.length; at++) if (depths[at] > depth) depth = depths[at];
    if (fits(depth)) continue;

    // For a sequence, the suggested scale comes from the upper bound, so that every part suggests the same one
    // without casting every frame.
    let deepest = depth;
    for (let other = 0; other < poses.count && poses.count > 1; other++) {
      const bound = boundOf(frameAt(frames, other, baseline).state);
      if (bound > deepest && canBeDrawn(frames, other)) deepest = bound;
    }
    const flag = `${named('depthScale')} ${scaleFor(deepest)}`;
    const frame = poses.count === 1 ? 'the frame' : `frame ${index}`;
    throw new GridcastError({
      file: scene.file,
      code: 'depth-overflow',
      cause: `${frame} has a depth of ${Number(depth.toPrecision(6))} tiles, which does not fit in 16 bits at ${levelsPerTile} levels a tile`,
      remedy:
        part.count === poses.count
          ? `Use ${flag}, or write .npy files, which hold any depth.`
          : `Use ${flag}, which fits the whole sequence, for every part. Parts that are already written must be rendered again to match.`,
    });
  }
}
