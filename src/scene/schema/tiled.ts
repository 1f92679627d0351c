import * as z from 'zod/mini';
import { objectOf, optional, required } from './keys.ts';
import { textureSchema } from './textures.ts';
import { expecting, oneOf } from './values.ts';

export const LAYER_ROLES = ['walls', 'floor', 'ceiling', 'doors', 'sprites', 'start', 'ignore'] as const;
export type LayerRole = (typeof LAYER_ROLES)[number];

export const tiledMapSchema = objectOf({
  tiled: required(
    expecting('the path of a Tiled map', z.string().check(z.minLength(1))),
    'The path of a Tiled map, relative to the scene file.',
  ),
  layers: optional(
    expecting(
      'an object that gives each layer a role, such as { Ground: floor }',
      z.record(z.string(), oneOf(LAYER_ROLES)),
    ),
    'The role of each layer or group whose name does not make it clear.',
  ),
  walls: optional(
    expecting(
      "a layer's name, floorless, or a list of tiles such as [atlas-0, atlas-13]",
      z.union([
        z.string(),
        z.array(expecting("a tile's tileset and ID, such as atlas-13", z.string())).check(z.minLength(1)),
      ]),
    ),
    'Which cells are walls: the name of a layer, a list of tiles such as [atlas-0], or floorless for every cell without a floor.',
  ),
  wall: optional(textureSchema, 'The texture for walls that have no tile image.'),
});
