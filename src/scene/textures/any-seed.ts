// A revision of the drawing may affect the world of one seed, and not that of another.

import type { Scene, Sprite, Texture } from '../../render/model/scene.ts';
import { choicesOf, type FramePlan, followsSeed, framesOf, isOneFrame, makeTextures } from './plan.ts';
import type { EveryChoice } from './table.ts';

const SOMEWHERE = { x: 0, y: 0, z: 0, width: 1, height: 1, angle: 0 };

/**
 * A scene to ask that of, and not to draw. It has every kind of sprite that a seed may place. Its sky, and each of its
 * sprites that changes its picture, goes through all the pictures that any seed gives it.
 */
export function sceneOfAnySeed(scene: Scene, { plans, bitmaps }: EveryChoice): Scene {
  const kinds = (scene.spriteKinds ?? []).map((kind): Sprite => ({ ...SOMEWHERE, ...kind }));
  const sprites = [...kinds, ...(scene.sprites ?? [])];
  const changing = new Set([scene.sky]);
  for (const { views } of sprites)
    for (const id of views) if (views.length > 1 || !choicesOf(plans[id]).every(isOneFrame)) changing.add(id);
  const textures = scene.textures.map((texture, id): Texture => {
    const plan = plans[id];
    if (!changing.has(id) || !followsSeed(plan)) return texture;
    const frames = choicesOf(plan).flatMap(framesOf).flatMap(choicesOf) as FramePlan[];
    return makeTextures([{ ...plan, paint: { frames, rate: 1 } }], bitmaps)[0];
  });
  return { ...scene, sprites, textures };
}
