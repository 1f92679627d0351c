// Finds why a golden fails, by reviewing today's scene against the one in the golden's record. A change is named only
// if drawing the view with and without it shows that it matters, so an edit that the view does not show never is.

import { inheritedOriginsOf } from '../../loading/load.ts';
import type { FrameState, Scene, Shot } from '../../render/model/scene.ts';
import { type Blame, blame, colorsOf } from './blame.ts';
import { type Change, sceneWithout } from './change.ts';
import { excerptOf, sceneOf, stateIn } from './excerpt.ts';
import type { GoldenRecord } from './record.ts';
import { restore } from './restore.ts';
import { findChanges, locateChanges } from './review.ts';
import { type Both, both, type Version } from './world.ts';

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
  const cutFrom = { scene, origins: inheritedOriginsOf(scene) };
  const changes = withInheritedLines([{ scene: marked }, { scene: today, cutFrom }], scene.file);
  const counts = new Map<Change, number>();
  const left = mask.slice();

  // First the view is moved back, one key at a time.
  let view: Shot = { player: today.player, camera: today.camera, time: today.time, doors: today.doors };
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
  const excerpted = colorsOf(today, stateIn(today, view));
  const traceable = left.map((is, at) => is & explained[at] & Number(excerpted[at] === colors[at]));
  const world = blameEdits(
    [marked, today],
    changes.filter(({ undo }) => undo),
    view,
    traceable,
  );
  return {
    counts: new Map([...counts, ...world.counts]),
    rest: left.map((is, at) => (traceable[at] ? world.rest[at] : is)),
  };
}

/** The changes. A failure names the scene's own file, so only those that are written in another get their lines. */
function withInheritedLines(versions: Both<Version>, ownFile: string | undefined): Change[] {
  const changes = findChanges(versions);
  return locateChanges(versions, changes).map(([, place], index) => {
    const change = changes[index];
    const isElsewhere = place?.file !== undefined && place.file !== ownFile;
    return isElsewhere ? { ...change, what: `${place.file}:${place.line}: ${change.what}` } : change;
  });
}

/**
 * Spares an edit that would have passed on its own, even if it shows now, as a new sprite does once the wall in front of
 * it has gone. It may have been made long ago.
 */
function blameEdits(scenes: Both<Scene>, edits: readonly Change[], view: Shot, mask: Uint8Array): Blame {
  const states = both(scenes, (scene) => stateIn(scene, view));
  const blamed = blame(scenes, edits, { states }, mask);
  if (edits.length === 1) return blamed;
  const old = colorsOf(scenes[0], states[0]);
  let suspects = edits;
  for (const change of blamed.counts.keys()) {
    const others = suspects.filter((other) => other !== change);
    const alone = sceneWithout(others, scenes, view.time);
    if (colorsOf(alone, stateIn(alone, view)).every((color, at) => color === old[at])) suspects = others;
  }
  return suspects === edits ? blamed : blameEdits(scenes, suspects, view, mask);
}
