// Illustrates changes: finds a view that shows one, and draws a map with all of them.

import type { Bitmap } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import { length } from '../../base/math/trig.ts';
import { rounded } from '../../base/words.ts';
import type { Pin } from '../../compare/results.ts';
import type { FrameState, Player, Scene } from '../../render/model/scene.ts';
import { eyeHeight, eyeProblem } from '../../scene/view/eye.ts';
import { pathStateAt } from '../../scene/view/path-tracks.ts';
import { followPath } from '../../sequence/poses/path.ts';
import type { Highlight } from '../inspect/map/highlights.ts';
import { type DrawnMap, drawMap } from '../inspect/map/map.ts';
import { lookAt, thumbnailOf, Viewpoints } from '../inspect/viewpoints.ts';
import { colorsOf } from './blame.ts';
import { boundingArea, type Change, sceneWithout } from './change.ts';
import { type Both, both } from './world.ts';

/** How many of a change's targets to try, and the width of the trial frames that test whether it is visible. */
const MOST_TARGETS = 6;
const TRIAL_WIDTH = 160;
/** A trial may draw every sprite. Once a review's trials add up to this many sprites, each change gets only one trial. */
const MOST_SPRITES_TRIED = 1_000_000;
/** A shot shows a change clearly if it covers this share of the frame. The search for a view stops at `AMPLE`. */
export const CLEARLY_VISIBLE = 0.005;
const AMPLE = 0.02;
/** Past these counts only a change's first place is marked. A common tile's marks would hide those of the other changes. */
const MOST_MARKS = 100_000;
const MOST_TILE_MARKS = 24;
/** A change's number is shown in at most this many places, which are at least this many cells apart. */
const MOST_PINS = 5;
const PIN_SPACING = 2;

/** The map of a large level shows only this many cells around the changes. */
const SURROUNDINGS = 16;

export interface PickedView {
  readonly pose: Player;
  readonly time: number;
  readonly states: Both<FrameState>;
  /** The share of the frame that the change covers, from 0 to 1. */
  readonly share: number;
}

/** Finds poses that are valid in both scenes, using the newer one's camera. `starts` are the scenes' own views. */
export class ViewPicker {
  private spritesTried = 0;
  private readonly finders = new Map<string, Viewpoints>();

  constructor(
    private readonly scenes: Both<Scene>,
    private readonly starts: Both<FrameState>,
  ) {}

  /** Returns nothing if it finds no view that would look different without this change. */
  pick(change: Change): PickedView | undefined {
    const { scenes, starts } = this;
    const { camera } = starts[1];
    const time = shortened(change.time ?? starts[1].time ?? 0);
    const undone = sceneWithout([change], scenes, time);
    const shareIn = (states: Both<FrameState>): number => {
      const [old, fresh] = both(scenes, (scene, side) => colorsOf(scene, states[side]));
      const without = colorsOf(undone, states[1]);
      return fresh.filter((color, at) => color !== without[at] && color !== old[at]).length / fresh.length;
    };
    const found: PickedView[] = [];
    for (const proposed of this.posesFor(change, time)) {
      const pose = this.asFlags(proposed);
      if (scenes.some((scene) => eyeProblem(scene, pose))) continue;
      const states = both(scenes, (scene) => ({
        camera,
        time,
        pose: { ...pose, z: eyeHeight(scene, pose) },
      }));
      const share = shareIn(
        both(states, (state) => ({ ...state, camera: thumbnailOf(camera, TRIAL_WIDTH) })),
      );
      if (share > 0) found.push({ pose, time, states, share });
      this.spritesTried += scenes[1].sprites?.length ?? 0;
      if (share >= AMPLE || this.spritesTried > MOST_SPRITES_TRIED) break;
    }
    // A thumbnail has other rays and no filter, so it may show a difference that the real frame does not.
    return found.sort((a, b) => b.share - a.share).find(({ states }) => shareIn(states) > 0);
  }

  /** The pose that printed flags give. Without a `z` they would keep that of a scene's player. */
  private asFlags(proposed: Player): Player {
    const { scenes } = this;
    const hasZ = [proposed, ...scenes.map(({ player }) => player)].some(({ z }) => z !== undefined);
    const { x, y, angle, pitch } = proposed;
    return {
      x: shortened(x),
      y: shortened(y),
      ...(hasZ && { z: shortened(eyeHeight(scenes[1], proposed)) }),
      angle: shortened(angle),
      pitch: shortened(pitch),
    };
  }

  private *posesFor(change: Change, time: number): Generator<Player> {
    const { scenes, starts } = this;
    let looked = 0;
    for (const { side, target } of change.targets?.() ?? []) {
      const key = `${side} ${time}`;
      const finder =
        this.finders.get(key) ??
        new Viewpoints(scenes[side], { ...starts[side], camera: starts[1].camera, time });
      this.finders.set(key, finder);
      const pose = finder.find(target)?.player;

      if (pose) yield pose;
      if (++looked === MOST_TARGETS) break;
    }
    const [, scene] = scenes;
    for (const turn of [0, 90, 180, 270]) yield { ...scene.player, angle: (scene.player.angle + turn) % 360 };
    // From above, for the sky, the sun and the tops of walls.
    const { x: left = 0, y: top = 0, width, height } = { ...scene.grid, ...change.area };
    const middle = { x: left + width / 2, y: top + height / 2, z: scene.wallHeight };
    const eye = { x: middle.x, y: middle.y + Math.min(height, 8) + 1, z: scene.wallHeight + 2 };
    yield lookAt(scene, eye, middle, starts[1].camera);
  }
}

/** Rounded, so that the view that is tried is exactly the one that is printed. */
function shortened(value: number): number {
  return Number(rounded(value, 6));
}

/** The view along a scene's path at a time. Without a path, the camera stays at `start`. */
export function stateOnPath(scene: Scene, start: FrameState, time: number): FrameState {
  if (!scene.path) return start;
  const path = followPath(scene, start, { fps: 1, frames: 2 });
  return pathStateAt(path, clamp(time - path.from, 0, path.seconds));
}

/** The map with every change marked, and where each one's number goes. The page writes them, at a size that can be read. */
export function drawChangeMap(
  scenes: Both<Scene>,
  state: FrameState,
  changes: readonly Change[],
  side: 0 | 1,
): { map: Bitmap; pins: Pin[][] } {
  const highlights = changes.map((change) => {
    const marks: Highlight[] = [];
    const most = change.kind === 'tile' || change.kind === 'texture' ? MOST_TILE_MARKS : MOST_MARKS;
    for (const mark of change.kind === 'setting' ? [] : (change.marks?.(side) ?? [])) {
      if (marks.push({ ...mark, meaning: 'changed' }) > most) return marks.slice(0, 1);
    }
    return marks;
  });
  const { grid } = scenes[side];
  const area = changes.every((change) => change.area)
    ? boundingArea(changes.flatMap((change) => change.area ?? []))
    : undefined;
  const isLarge = Math.max(grid.width, grid.height) > 4 * SURROUNDINGS;
  const isOnGrid =
    area &&
    scenes.every(({ grid }) => area.x >= 0 && area.y >= 0 && area.x < grid.width && area.y < grid.height);
  const crop =
    isLarge && isOnGrid
      ? {
          x: area.x - SURROUNDINGS,
          y: area.y - SURROUNDINGS,
          width: area.width + 2 * SURROUNDINGS,
          height: area.height + 2 * SURROUNDINGS,
        }
      : undefined;
  const map = drawMap(scenes[side], state, { highlights: highlights.flat(), crop });
  return { map, pins: highlights.map((marks) => pinsOf(marks, map)) };
}

function pinsOf(marks: readonly Highlight[], map: DrawnMap): Pin[] {
  const pinned: { x: number; y: number; pixel: Pin }[] = [];
  for (const mark of marks) {
    const { x, y } = 'cell' in mark ? { x: mark.cell[0] + 0.5, y: mark.cell[1] + 0.5 } : mark;
    const pixel = map.pixelOf(x, y);
    if (!pixel || pinned.some((other) => length(other.x - x, other.y - y) < PIN_SPACING)) continue;
    if (pinned.push({ x, y, pixel }) === MOST_PINS) break;
  }
  return pinned.map(({ pixel }) => pixel);
}
