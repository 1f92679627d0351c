// A comparison finds that two pictures differ. The tools say why, and the command and the API hand them in.

import type { FrameState, Scene } from '../render/model/scene.ts';
import type { Origins } from '../scene/origins.ts';
import type { ViewOverrides } from '../scene/view/view.ts';
import type { Gallery } from './gallery.ts';
import type { Allowance, Comparison } from './pair.ts';
import type { Edited, SceneCoverage } from './results.ts';
import type { Causes, Side } from './side.ts';

/** Each loads its tool when it is first called. */
export interface Explainers {
  /** Starts a review of what changed between an older scene and a newer one. */
  reviewScenes(versions: readonly [ReviewedScene, ReviewedScene], scale: number): Promise<SceneReview>;
  /** Compares a scene with an image, and names the other raycaster's bugs. With a `guess`, it fits the camera first. */
  compareScreenshot(
    expected: Side,
    actual: Side,
    allowance: Allowance,
    guess?: ViewOverrides,
  ): Promise<Comparison>;
  goldenRecords(): Promise<GoldenRecords>;
  /** `passes` says whether the golden of a shot, or of the scene's own view, exists and matches. */
  measureCoverage(
    title: string,
    scene: Scene,
    passes: (shot: string | undefined) => boolean,
    gallery?: Gallery,
  ): Promise<SceneCoverage>;
}

export interface ReviewedScene {
  readonly scene: Scene;
  readonly origins?: Origins;
  /** The view of a shot, if the scene has it. With no name, the scene's own. */
  stateForShot(shot?: string): FrameState | undefined;
}

export interface SceneReview {
  /** The changes that made a shot's pixels differ. Also records that the shot shows them. */
  causesIn(shot: string | undefined, mask: Uint8Array): Causes | undefined;
  /** Call this after every shot has been compared. Returns nothing if the two scenes have the same contents. */
  verdict(gallery?: Gallery): Promise<Edited | undefined>;
}

/** A golden holds a record of the scene that it shows, so that a failure can name the edit. */
export interface GoldenRecords {
  /** Returns nothing if the record would be too long. */
  write(scene: Scene, state: FrameState): Uint8Array | undefined;
  /** What a golden can tell about a view that differs from it. */
  consult(file: string, scene: Scene, state: FrameState): { causes: Side['causes']; notes: string[] };
  /** Whether a golden that passes should be written again, since it could not tell why it failed. */
  isStale(file: string, scene: Scene): boolean;
  outlineOf(scene: Scene, state: FrameState): Outline;
  /** Returns nothing for a golden without a record. */
  outlineIn(file: string): Outline | undefined;
}

/** Enough of a view to know it under another name, whatever its pixels are. */
export interface Outline {
  /** The map's rows around the eye, in the scene's symbols. */
  readonly rows: ReadonlySet<string>;
  readonly pose: string;
}
