// Blames each differing pixel on a change, by undoing the changes one after another and rendering the result. That way
// a shadow, a tint or something seen through glass is blamed on the change that caused it, not on the surface under it.

import { drawColors, drawDepths } from '../../render/draw.ts';
import { groundAt } from '../../render/model/layout.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { type Change, inUndoOrder, sceneWithout } from './change.ts';
import { areAlike } from './normal-form.ts';
import { type Both, both } from './world.ts';

interface Drawing {
  /** How many changes are undone in it. */
  readonly undone: number;
  readonly colors: Uint32Array;
  readonly depths: Float32Array;
}

export interface ViewPair {
  readonly states: Both<FrameState>;
  readonly shot?: string;
  readonly scale?: number;
}

/** A frame, with one number for each pixel. */
export function colorsOf(scene: Scene, state: FrameState, scale?: number): Uint32Array {
  return new Uint32Array(drawColors(scene, state, { scale }).data.buffer);
}

export interface Blame {
  /** How many pixels each change explains. Those that explain none are left out. */
  readonly counts: ReadonlyMap<Change, number>;
  /** 1 for each pixel that no change explains. */
  readonly rest: Uint8Array;
}

/** Shares out the pixels that are 1 in `mask`, in which the two scenes differ. */
export function blame(
  scenes: Both<Scene>,
  changes: readonly Change[],
  view: ViewPair,
  mask: Uint8Array,
): Blame {
  const { states, scale } = view;
  const steps = inUndoOrder(changes);
  const culprit = viewChangeOf(changes, view) ?? (steps.length === 1 ? steps[0] : undefined);
  if (!mask.includes(1) || (!culprit && steps.length === 0)) return { counts: new Map(), rest: mask };
  if (culprit) {
    const pixels = mask.reduce((count, differs) => count + differs, 0);
    return { counts: new Map([[culprit, pixels]]), rest: new Uint8Array(mask.length) };
  }

  const groundIn = (scene: Scene): number => groundAt(scene, states[1].pose.x, states[1].pose.y);
  const draw = (undone: number): Drawing => {
    const scene = undone === 0 ? scenes[1] : sceneWithout(steps.slice(0, undone), scenes, states[1].time);
    // The eye goes back with the floor under it, or else with the last change, as it does in a new maze.
    const isBack = groundIn(scene) !== groundIn(scenes[1]) || undone === steps.length;
    const state = states[isBack ? 0 : 1];
    return { undone, colors: colorsOf(scene, state, scale), depths: drawDepths(scene, state, { scale }) };
  };
  const [fresh, old] = [draw(0), draw(steps.length)];
  const blamed = new Int16Array(mask.length).fill(-1);
  const isSettled = new Uint8Array(mask.length);
  const differs = (a: Drawing, b: Drawing): boolean =>
    a.colors.some((color, at) => mask[at] && color !== b.colors[at]);

  // Bisects the list of changes, since one view shows only a few of them.
  const visit = (from: Drawing, to: Drawing): void => {
    if (!differs(from, to)) return;
    if (to.undone - from.undone > 1) {
      const middle = draw((from.undone + to.undone) >> 1);
      visit(from, middle);
      visit(middle, to);
      return;
    }
    for (let at = 0; at < mask.length; at++) {
      if (!mask[at] || isSettled[at] || from.colors[at] === to.colors[at]) continue;
      blamed[at] = from.undone;
      const isDepthChanged = from.depths[at] !== to.depths[at];
      // What is new and in front hides whatever else changed behind it.
      if (isDepthChanged && (fresh.depths[at] || Infinity) < (old.depths[at] || Infinity)) isSettled[at] = 1;
    }
  };
  visit(fresh, old);

  const counts = new Uint32Array(steps.length);
  for (const step of blamed) if (step >= 0) counts[step]++;
  return {
    counts: new Map(
      steps.flatMap((change, step): [Change, number][] => (counts[step] > 0 ? [[change, counts[step]]] : [])),
    ),
    rest: mask.map((differs, at) => Number(differs && blamed[at] < 0)),
  };
}

/** How many pixels of each view would be different without this change, whichever change they were blamed on. */
export function pixelsTouched(scenes: Both<Scene>, change: Change, views: readonly ViewPair[]): number[] {
  return views.map(({ states: [, state], scale }) => {
    const scene = sceneWithout([change], scenes, state.time);
    const [fresh, without] = [scenes[1], scene].map((each) => colorsOf(each, state, scale));
    return fresh.reduce((count, color, at) => count + Number(color !== without[at]), 0);
  });
}

/** The change that moved this view, if one did. */
function viewChangeOf(changes: readonly Change[], { states, shot }: ViewPair): Change | undefined {
  const isMoved = !areAlike(...both(states, ({ pose }) => ({ ...pose })));
  const isCameraChanged = !areAlike(...both(states, ({ camera, time = 0 }) => ({ ...camera, time })));
  if (!isMoved && !isCameraChanged) return undefined;
  // If the camera only rose, the cause may be a raised floor and not the path.
  const isLifted = !isCameraChanged && areAlike(...both(states, ({ pose }) => ({ ...pose, z: 0 })));
  return (
    changes.find((change) => shot !== undefined && change.shot === shot) ??
    changes.find(({ kind }) => (kind === 'player' && isMoved) || (kind === 'camera' && isCameraChanged)) ??
    changes.find(({ kind }) => kind === 'path' && shot !== undefined && !isLifted)
  );
}
