import type { Level } from '../level/level.ts';
import type { PictureTable } from '../level/scene-store.ts';
import type { BakedLight } from '../light/light-map.ts';
import type { FrameState, Sprite } from '../model/scene.ts';
import type { Ray } from './ray.ts';

/** The frame that is being cast. Its state has one ray for each pixel. */
export interface FrameContext extends BakedLight {
  readonly level: Level;
  readonly state: FrameState;
  /** The sprites that keys or the state have moved or hidden. */
  readonly movedSprites: FrameState['sprites'];
  readonly pictures: PictureTable;
  readonly isSmooth: boolean;
  /** Whether one span may cross several cells. It then has the id of the first. */
  readonly mayMerge: boolean;
  readonly ray: Ray;
}

/** A sprite as it is in a frame, or nothing if it is hidden. */
export function spriteAt({ level, movedSprites }: FrameContext, index: number): Sprite | undefined {
  return movedSprites?.has(index) ? movedSprites.get(index) : level.sprites[index];
}
