import type { Level } from '../level/level.ts';
import { type PictureTable, pictureAt } from '../level/scene-store.ts';
import { viewFacing } from '../level/sprite-bins.ts';
import { sizedFor } from '../level/sprite-sizes.ts';
import type { BakedLight } from '../light/light-cache.ts';
import type { Tints } from '../light/tints.ts';
import type { FrameState, Sprite } from '../model/scene.ts';
import type { Ray } from './ray.ts';

/** The frame that is being cast. Its state has one ray for each pixel. */
export interface FrameContext extends BakedLight {
  readonly level: Level;
  readonly state: FrameState;
  /** The sprites that keys or the state have moved or hidden. */
  readonly movedSprites: FrameState['sprites'];
  readonly pictures: PictureTable;
  readonly tints: Tints;
  readonly isSmooth: boolean;
  /** Whether fine textures are lit a texel at a time. */
  readonly isLitByTexel: boolean;
  /** Whether floors reflect. Only colours show that. */
  readonly hasMirrors: boolean;
  /** Whether one span may cross several cells. It then has the id of the first. */
  readonly mayMerge: boolean;
  readonly ray: Ray;
}

/** A sprite as it is in a frame, with the size of the picture that it shows, or nothing if it is hidden. */
export function spriteAt(
  { level, state, movedSprites, ray }: FrameContext,
  index: number,
): Sprite | undefined {
  const sprite = movedSprites?.has(index) ? movedSprites.get(index) : level.sprites[index];
  if (!sprite || !level.hasResizedSprites) return sprite;
  const { textures } = level.scene;
  const view = textures[viewFacing(sprite, ray.eyeX, ray.eyeY)];
  return sizedFor(textures, sprite, pictureAt(view, state.time ?? 0));
}
