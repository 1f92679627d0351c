// The releases that draw some scenes differently from the release before. Add one whenever a scene's pixels, depths or
// any other layer change; test/render/revisions.test.ts fails until you do.

import type { Scene } from '../scene/scene.ts';

/** One way in which a release changed the picture. */
interface DrawingChange {
  /** Completes "since 0.2.0, …". */
  readonly what: string;
  /** It must be true of every scene whose picture changed, and should be of few others. */
  readonly affects: (scene: Scene) => boolean;
}

interface Revision {
  readonly release: string;
  /** Eight hexadecimal digits that no other revision has. Frames store them in their fingerprints. */
  readonly version: string;
  readonly changes: readonly DrawingChange[];
}

/** Oldest first. */
const REVISIONS: readonly Revision[] = [{ release: '0.2.0', version: '526113ba', changes: [] }];

/** The version of the last revision that changed this scene's picture, so that other scenes' frames stay fresh. */
export function drawingVersion(scene: Scene): string {
  const last = REVISIONS.findLast(({ changes }) => changes.some(({ affects }) => affects(scene)));
  return (last ?? REVISIONS[0]).version;
}
