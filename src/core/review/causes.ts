// Finds why a golden fails, by reviewing today's scene against the one in the golden's record. A change is named only
// if drawing the view with and without it shows that it matters, so an edit that the view does not show never is.

import type { FrameState, Scene } from '../scene/scene.ts';
import { type Blame, blame, colorsOf } from './blame.ts';
import type { Change } from './change.ts';
import { excerptOf, sceneOf, stateIn } from './excerpt.ts';
import type { GoldenRecord } from './record.ts';
import { restore } from './restore.ts';
import { findChanges } from './review.ts';

export interface FailedGolden {
  readonly record: GoldenRecord;
  readonly pixels: Uint32Array;
  /** Whether the release that wrote it drew its scene as this one does. */
  readonly isDrawnAlike: boolean;
}

/** Blames the pixels that are 1 in `mask`, in which a view of `scene` differs from its golden. */
export function blameGolden(golden: FailedGolden, scene: Scene, state: FrameState, mask: Uint8Array): Blame {
  const { record, pixels, isDrawnAlike } = golden;
  const { closest, reproduced, marked, explained } = restore(record, scene, pixels, isDrawnAlike);
  const today = sceneOf(excerptOf(scene, state, record.area));
  const changes = findChanges([{ scene: marked }, { scene: today }]);
  const counts = new Map<Change, number>();
  const left = mask.slice();

  // First the view is moved back, one key at a time.
  let view = { player: today.player, camera: today.camera, time: today.time };
  let colors = colorsOf(scene, state);
  for (const change of changes) {
    const key = change.viewKey;
    if (!key) continue;
    const moved = colorsOf(closest, stateIn(closest, { ...closest, [key]: today[key] }));
    if (!moved.some((color, at) => reproduced[at] && color !== pixels[at])) continue;
    view = { ...view, [key]: closest[key] };
    const back = colorsOf(scene, stateIn(scene, view));
    for (let at = 0; at < left.length; at++) {
      if (!left[at] || back[at] === colors[at]) continue;
      counts.set(change, (counts.get(change) ?? 0) + 1);
      left[at] = 0;
    }
    colors = back;
  }

  // Then the world's changes are undone, in the pixels that the two excerpts account for.
  const states = [stateIn(marked, view), stateIn(today, view)] as const;
  const excerpted = colorsOf(today, states[1]);
  const traceable = left.map((is, at) => is & explained[at] & Number(excerpted[at] === colors[at]));
  const edits = changes.filter(({ undo }) => undo);
  const world = blame([marked, today], edits, { states }, traceable);
  return {
    counts: new Map([...counts, ...world.counts]),
    rest: left.map((is, at) => (traceable[at] ? world.rest[at] : is)),
  };
}
