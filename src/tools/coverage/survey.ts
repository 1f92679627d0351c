// Coverage: which surfaces a player could see, which of them the scene's shots show, and which new shots would show the rest.

import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { atan2, length } from '../../base/math/trig.ts';
import { grouped } from '../../base/words.ts';
import type { ProposedShot } from '../../compare/results.ts';
import { drawDepths, drawSurfaceIds } from '../../render/draw.ts';
import { opticsOf } from '../../render/frame/lens.ts';
import { openingAt } from '../../render/level/blocks.ts';
import { GROUND, PANEL, readSurfaceId, SPRITE, surfaceId } from '../../render/level/surface-id.ts';
import { hasCeiling, tileAt } from '../../render/model/layout.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { eyeHeight } from '../../scene/view/eye.ts';
import { resolveState } from '../../scene/view/view.ts';
import { type Standpoint, WalkableArea } from '../inspect/viewpoints.ts';

/** The survey and the proposed shots both use this panorama, so a few shots show everything that the survey saw. */
const ALL_ROUND = { lens: 'panorama', fov: 360, verticalFov: 105, width: 480, height: 200 } as const;
/** A floor or ceiling further than this above or below the camera barely shows without a pitch. */
const LARGEST_UNPITCHED_RISE = 0.75;
/** A pitched view aims this far from the centre of its cell. */
const AIM_DISTANCE = 0.35;

/** Here both sides of a panel share one id. */
type SurfaceId = number;

interface Sighting {
  readonly shot: ProposedShot;
  /** The surfaces that this shot shows and the scene's own views do not. */
  readonly parts: Uint32Array;
}

export interface Survey {
  /** Every surface that a player could see. */
  readonly visible: ReadonlySet<SurfaceId>;
  /** Shots that together show the visible surfaces not yet `shown`, most useful first. */
  readonly shots: readonly ProposedShot[];
}

/** The surfaces that cover at least one pixel of a view and are not completely hidden by fog. */
export function partsShown(scene: Scene, state: FrameState): Set<SurfaceId> {
  const ids = drawSurfaceIds(scene, state);
  if (scene.fog) eraseFogged(ids, scene, state, scene.fog.end);
  const { width } = state.camera;
  const parts = new Set<SurfaceId>();
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at];
    if (at > width && (id === ids[at - 1] || id === ids[at - width])) continue;
    const { kind, place } = readSurfaceId(id);
    if (kind >= GROUND && kind <= SPRITE) parts.add(kind === PANEL ? surfaceId(PANEL, 0, place) : id);
  }
  return parts;
}

function eraseFogged(ids: Uint32Array, scene: Scene, state: FrameState, end: number): void {
  const { ahead, right, width } = opticsOf(state.camera);
  const farthest = ahead.map((part, column) => end / length(part, right[column]));
  const depths = drawDepths(scene, state);
  for (let row = 0; row < ids.length; row += width) {
    for (let column = 0; column < width; column++) {
      if (depths[row + column] >= farthest[column]) ids[row + column] = 0;
    }
  }
}

/** Looks round from every place that the player can walkable. */
export function surveyLevel(scene: Scene, shown: ReadonlySet<SurfaceId>): Survey {
  const visible = new Set<SurfaceId>();
  const sightings: Sighting[] = [];
  for (const standpoint of standpointsOf(scene)) {
    for (const shot of shotsFrom(scene, standpoint)) {
      const parts = [...partsShown(scene, resolveState(scene, { ...shot, pose: shot.player }))];
      for (const part of parts) visible.add(part);
      const unseen = parts.filter((part) => !shown.has(part));
      if (unseen.length > 0) sightings.push({ shot, parts: Uint32Array.from(unseen) });
    }
  }
  return { visible, shots: withoutRedundant(greedyCover(sightings)).map(({ shot }) => shot) };
}

function standpointsOf(scene: Scene): Standpoint[] {
  const walkable = new WalkableArea(scene, resolveState(scene).pose);
  const found: Standpoint[] = [];
  for (let j = 0; j < scene.grid.height; j++) {
    for (let i = 0; i < scene.grid.width; i++) found.push(...walkable.standpointsIn(i, j));
    if (found.length <= LIMITS.coveragePlaces) continue;
    throw new GridcastError({
      file: scene.file,
      code: 'over-limit',
      cause: `the player can reach more than ${grouped(LIMITS.coveragePlaces)} places, which is the limit for coverage`,
      remedy: 'Test this scene without --coverage.',
    });
  }
  return found;
}

/** One horizontal view, plus views of what it misses in its own cell: a distant floor or ceiling, or a door that starts open. */
function shotsFrom(scene: Scene, standpoint: Standpoint): ProposedShot[] {
  const tile = tileAt(scene, Math.floor(standpoint.x), Math.floor(standpoint.y));
  const z = eyeHeight(scene, standpoint);
  // A shot inherits whatever it leaves out from the scene's player.
  const shotAt = (pitch: number): ProposedShot => ({
    player: {
      ...standpoint,
      ...(scene.player.z !== undefined && { z }),
      angle: 0,
      ...((pitch !== 0 || scene.player.pitch !== 0) && { pitch }),
    },
    camera: ALL_ROUND,
  });
  const rises = [tile.height - z, ...(hasCeiling(tile) ? [tile.ceilingHeight - z] : [])];
  const pitches = rises
    .filter((rise) => Math.abs(rise) > LARGEST_UNPITCHED_RISE)
    .map((rise) => Math.trunc(atan2(rise, AIM_DISTANCE)));
  const shots = [0, ...pitches].map(shotAt);
  const keys = tile.panel?.open ?? [];
  const mostClosed = keys.length > 0 && keys.reduce((best, key) => (key.open < best.open ? key : best));
  if (mostClosed && mostClosed.open < openingAt(keys, 0)) shots.push({ ...shotAt(0), time: mostClosed.time });
  return shots;
}

/** Greedy set cover. Sightings are bucketed by their last known gain, which can only fall, and rechecked when their turn comes. */
function greedyCover(sightings: readonly Sighting[]): Sighting[] {
  const byGain: Sighting[][] = [];
  const file = (sighting: Sighting, gain: number): void => {
    byGain[gain] ??= [];
    byGain[gain].push(sighting);
  };
  for (const sighting of sightings) file(sighting, sighting.parts.length);
  const covered = new Set<SurfaceId>();
  const chosen: Sighting[] = [];
  for (let best = byGain.length - 1; best > 0; best--) {
    for (const sighting of byGain[best] ?? []) {
      let gain = 0;
      for (const part of sighting.parts) if (!covered.has(part)) gain++;
      if (gain < best) file(sighting, gain);
      else {
        chosen.push(sighting);
        for (const part of sighting.parts) covered.add(part);
      }
    }
  }
  return chosen;
}

/** Drops a shot if the others already show everything that it does. */
function withoutRedundant(chosen: readonly Sighting[]): Sighting[] {
  const counts = new Map<SurfaceId, number>();
  const count = ({ parts }: Sighting, by: number): void => {
    for (const part of parts) counts.set(part, (counts.get(part) ?? 0) + by);
  };
  for (const sighting of chosen) count(sighting, 1);
  return chosen.filter((sighting) => {
    const isNeeded = sighting.parts.some((part) => counts.get(part) === 1);
    if (!isNeeded) count(sighting, -1);
    return isNeeded;
  });
}
