// Makes sure, before anything is written, that every depth fits in a 16-bit PNG.

import { GridcastError } from '../../../core/errors.ts';
import { cos, length, sin } from '../../../core/math/trig.ts';
import { refuseBadPoses } from '../../../core/poses/source.ts';
import { depthLevel, drawDepths, MOST_GREY } from '../../../core/render/layers.ts';
import type { FrameState, Scene } from '../../../core/scene/scene.ts';
import { attempt } from '../../files/identity.ts';
import { type Frames, frameAt, indicesOf } from '../frames.ts';

/** Far more than the caster's 32-bit depths can err by. */
const ROUNDING_ROOM = 1.001;

/** Gives a depth that no pixel of a frame passes, without casting it. */
function depthBound(scene: Scene): (state: FrameState) => number {
  // The rectangle that holds the map, and the sprites however they turn.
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
      return length(Math.max(x - west, east - x), Math.max(y - north, south - y)) * ROUNDING_ROOM;
    const aheadX = cos(angle);
    const aheadY = -sin(angle);
    const ahead = ((aheadX > 0 ? east : west) - x) * aheadX + ((aheadY > 0 ? south : north) - y) * aheadY;
    return ahead * ROUNDING_ROOM;
  };
}

/** Only the part's own poses have been checked. */
function canBeDrawn({ scene, poses }: Frames, index: number): boolean {
  return attempt(() => [refuseBadPoses(scene, poses, [index])]) !== undefined;
}

/** The largest scale of two significant digits at which this depth fits. */
function scaleFor(depth: number): number {
  const [digits, exponent] = (MOST_GREY / depth).toExponential().split('e');
  return Number(`${digits.slice(0, 3)}e${exponent}`);
}

/** Only frames that the bound cannot vouch for are cast. */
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

    // A sequence's advice goes by the bound, so that all its parts get the same without casting every frame.
    let deepest = depth;
    for (let other = 0; other < poses.count && poses.count > 1; other++) {
      const bound = boundOf(frameAt(frames, other, baseline).state);
      if (bound > deepest && canBeDrawn(frames, other)) deepest = bound;
    }
    const flag = `--depth-scale ${scaleFor(deepest)}`;
    const frame = poses.count === 1 ? 'the picture' : `frame ${index}`;
    throw new GridcastError({
      file: scene.file,
      cause: `${frame} has a depth of ${Number(depth.toPrecision(6))} tiles, which does not fit in 16 bits at ${levelsPerTile} levels a tile`,
      remedy:
        part.count === poses.count
          ? `Use ${flag}, or write .npy files, which hold any depth.`
          : `Use ${flag}, which fits the whole sequence, for every part: other parts may fit as they are, and must be rendered again to match.`,
    });
  }
}
