// Makes sure, before anything is written, that every depth fits in a 16-bit PNG.

import { GridcastError } from '../../../core/errors.ts';
import { cos, length, sin } from '../../../core/math/trig.ts';
import { type PoseSource, refuseBadPoses, stateAt } from '../../../core/poses/source.ts';
import { depthLevel, drawDepths, MOST_GREY } from '../../../core/render/layers.ts';
import type { FrameState, Scene } from '../../../core/scene/scene.ts';
import { indicesOf, type Part } from '../part.ts';

/** Far more than the caster's 32-bit depths can err by. */
const ROUNDING_ROOM = 1.001;
/** A second or two of casting. For a sequence with more pixels, advice goes by the bound alone. */
const MOST_PIXELS_FOR_ADVICE = 200_000_000;

interface Gauge {
  /** No pixel of the view is deeper. It costs next to nothing. */
  bound(state: FrameState): number;
  /** The depth of the view's deepest pixel. */
  deepest(state: FrameState): number;
}

function gaugeOf(scene: Scene): Gauge {
  // The rectangle that holds the map, and the sprites however they turn.
  let [west, east, north, south] = [0, scene.grid.width, 0, scene.grid.height];
  for (const { x, y, width } of scene.sprites ?? []) {
    west = Math.min(west, x - width / 2);
    east = Math.max(east, x + width / 2);
    north = Math.min(north, y - width / 2);
    south = Math.max(south, y + width / 2);
  }
  return {
    bound({ camera, pose: { x, y, angle } }) {
      if (camera.lens === 'panorama')
        return length(Math.max(x - west, east - x), Math.max(y - north, south - y)) * ROUNDING_ROOM;
      const aheadX = cos(angle);
      const aheadY = -sin(angle);
      const ahead = ((aheadX > 0 ? east : west) - x) * aheadX + ((aheadY > 0 ? south : north) - y) * aheadY;
      return ahead * ROUNDING_ROOM;
    },
    deepest(state) {
      const depths = drawDepths(scene, state);
      let deepest = 0;
      for (let at = 0; at < depths.length; at++) if (depths[at] > deepest) deepest = depths[at];
      return deepest;
    },
  };
}

/** Only the part's own poses have been checked. */
function canBeDrawn(scene: Scene, source: PoseSource, index: number): boolean {
  try {
    refuseBadPoses(scene, source, [index]);
    return true;
  } catch (error) {
    if (error instanceof GridcastError) return false;
    throw error;
  }
}

/** A depth that no frame passes. It is the same whichever part asks, so all parts get the same advice. */
function deepestOfAll(scene: Scene, source: PoseSource, gauge: Gauge): number {
  const { width, height } = source.start.camera;
  const mayCast = source.count === 1 || source.count * width * height <= MOST_PIXELS_FOR_ADVICE;
  let deepest = 0;
  for (let index = 0; index < source.count; index++) {
    const state = stateAt(source, index);
    const bound = gauge.bound(state);
    if (bound > deepest && canBeDrawn(scene, source, index))
      deepest = Math.max(deepest, mayCast ? gauge.deepest(state) : bound);
  }
  return deepest;
}

/** The largest scale of two significant digits at which this depth fits. */
function scaleFor(depth: number): number {
  const [digits, exponent] = (MOST_GREY / depth).toExponential().split('e');
  return Number(`${digits.slice(0, 3)}e${exponent}`);
}

/** Only frames that the bound cannot vouch for are cast. */
export function refuseDeepFrames(scene: Scene, source: PoseSource, part: Part, levelsPerTile: number): void {
  const gauge = gaugeOf(scene);
  const fits = (depth: number): boolean => depthLevel(depth, levelsPerTile) <= MOST_GREY;
  for (const index of indicesOf(part)) {
    const state = stateAt(source, index);
    if (fits(gauge.bound(state))) continue;
    const depth = gauge.deepest(state);
    if (fits(depth)) continue;

    const flag = `--depth-scale ${scaleFor(deepestOfAll(scene, source, gauge))}`;
    const frame = source.count === 1 ? 'the picture' : `frame ${index}`;
    throw new GridcastError({
      file: scene.file,
      cause: `${frame} has a depth of ${Number(depth.toPrecision(6))} tiles, which does not fit in 16 bits at ${levelsPerTile} levels a tile`,
      remedy:
        part.count === source.count
          ? `Use ${flag}, or write .npy files, which hold any depth.`
          : `Use ${flag}, which fits the whole sequence, for every part: other parts may fit as they are, and must be rendered again to match.`,
    });
  }
}
