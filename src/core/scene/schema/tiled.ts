import * as z from 'zod/mini';
import { textureSchema } from './textures.ts';
import { expecting, oneOf } from './values.ts';

export const LAYER_ROLES = ['walls', 'floor', 'ceiling', 'doors', 'sprites', 'start', 'ignore'] as const;
export type LayerRole = (typeof LAYER_ROLES)[number];

export const tiledMapSchema = z.strictObject({
  tiled: expecting('the path of a Tiled map', z.string().check(z.minLength(1))),
  layers: z.optional(
    expecting("a set of layers' names, each with its role", z.record(z.string(), oneOf(LAYER_ROLES))),
  ),
  walls: z.optional(expecting("a layer's name, or floorless", z.string())),
  wall: z.optional(textureSchema),
});
