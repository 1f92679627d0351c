import * as z from 'zod/mini';
import { textureSchema } from './textures.ts';
import { expecting, oneOf } from './values.ts';

export const LAYER_ROLES = ['walls', 'floor', 'ceiling', 'doors', 'sprites', 'start', 'ignore'] as const;
export type LayerRole = (typeof LAYER_ROLES)[number];

export const tiledMapSchema = z.strictObject({
  tiled: expecting('the path of a Tiled map', z.string().check(z.minLength(1))),
  layers: z.optional(
    expecting(
      'an object that gives each layer a role, such as { Ground: floor }',
      z.record(z.string(), oneOf(LAYER_ROLES)),
    ),
  ),
  walls: z.optional(
    expecting(
      "a layer's name, floorless, or a list of tiles such as [atlas-0, atlas-13]",
      z.union([
        z.string(),
        z.array(expecting("a tile's tileset and ID, such as atlas-13", z.string())).check(z.minLength(1)),
      ]),
    ),
  ),
  wall: z.optional(textureSchema),
});
