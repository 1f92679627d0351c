// Checks a path at every moment, so that it renders at any frame rate.

import type { Fault } from '../../base/errors.ts';
import { clamp } from '../../base/math/clamp.ts';
import { lastAtMost } from '../../base/math/lists.ts';
import type { Pose, Scene } from '../../render/model/scene.ts';
import { steadyStretches } from '../../scene/view/path-crossings.ts';
import { pathStateAt, type Take } from '../../scene/view/path-tracks.ts';
import { type KeyedPath, placeOnPath } from './path.ts';
import { poseProblem } from './source.ts';

const MOST_FAULTS = 20;

/**
 * Errors for the keys at which the camera is in an invalid place, and for the legs between valid keys that pass
 * through one.
 */
export function pathFaults(scene: Scene, path: KeyedPath): Fault[] {
  const ofTiles = scene.tiles.flatMap(({ height, ceilingHeight }) => [height, ceilingHeight]);
  const heights = Float64Array.from(new Set([-Infinity, 0, scene.wallHeight, ...ofTiles])).sort();
  const faults: Fault[] = [];
  for (const take of path.takes) {
    const { times } = take.tracks.x;
    const search = new LegSearch(scene, heights, path, take);
    let isLastKeyGood = false;
    for (let knot = 0; knot < times.length && faults.length < MOST_FAULTS; knot++) {
      const atKey = search.faultAt(times[knot]);
      // A loop's last knot is its first key again.
      if (atKey && knot < path.keys) faults.push(atKey);
      if (!atKey && isLastKeyGood) {
        const onLeg = search.faultAlong(steadyStretches(take.tracks, knot - 1));
        if (onLeg) faults.push(onLeg);
      }
      isLastKeyGood = !atKey;
    }
  }
  return faults;
}

/**
 * Grid lines and tile heights divide space into zones, each of which is entirely solid or entirely free. As long as
 * no coordinate changes direction, bisecting the time finds every zone that the camera enters, however briefly.
 */
class LegSearch {
  constructor(
    private readonly scene: Scene,
    private readonly heights: Float64Array,
    private readonly path: KeyedPath,
    private readonly take: Take,
  ) {}

  faultAt(seconds: number, change?: Partial<Pose>): Fault | undefined {
    const { where, key, isGrounded } = placeOnPath(this.path, seconds, this.take);
    const pose = { ...pathStateAt(this.path, seconds, this.take).pose, ...change };
    const problem = poseProblem(this.scene, pose, isGrounded);
    if (!problem) return undefined;
    const place = this.scene.path?.places?.[key];
    return {
      file: this.scene.file,
      place,
      code: 'path-blocked',
      cause: `${where}: ${problem.cause}`,
      remedy: problem.remedy,
    };
  }

  /** The first and last moments must be valid, and no coordinate may change direction between two consecutive ones. */
  faultAlong(moments: readonly number[]): Fault | undefined {
    for (let at = 1; at < moments.length; at++) {
      const fault = this.faultAt(moments[at]) ?? this.faultBetween(moments[at - 1], moments[at]);
      if (fault) return fault;
    }
    return undefined;
  }

  private faultBetween(from: number, to: number): Fault | undefined {
    const [one, other] = [this.zoneAt(from), this.zoneAt(to)];
    const steps = one.reduce((sum, index, axis) => sum + Math.abs(index - other[axis]), 0);
    const middle = (from + to) / 2;
    if (steps > 1 && from < middle && middle < to)
      return this.faultAt(middle) ?? this.faultBetween(from, middle) ?? this.faultBetween(middle, to);
    // A floor has no thickness, so it may lie between two free zones.
    if (one[2] === other[2]) return undefined;
    return this.faultAt(middle, { z: this.heights[Math.max(one[2], other[2])] });
  }

  /** All that lies beyond one edge of the map counts as one row or column. */
  private zoneAt(seconds: number): number[] {
    const { x, y, z } = pathStateAt(this.path, seconds, this.take).pose;
    const { width, height } = this.scene.grid;
    return [clamp(Math.floor(x), -1, width), clamp(Math.floor(y), -1, height), lastAtMost(this.heights, z)];
  }
}
