import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { Lighting } from '../light/lighting.ts';
import type { Picture, Placing, Scene, Sprite, Texture } from '../model/scene.ts';
import { type Block, type Terrain, terrainOf } from './blocks.ts';
import { binSprites, type SpriteBins } from './sprite-bins.ts';
import { greatestWidthOf, hasResizedSprites } from './sprite-sizes.ts';

/** A scene as the casters want it. It holds no texels and no baked light, so it is cheap to build and to drop. */
export interface Level extends Terrain {
  readonly scene: Scene;
  /** By tile: 1 where a run of its cells can be cast as if it were one cell. */
  readonly merges: Uint8Array;
  /** By texture. */
  readonly placings: readonly (Placing | undefined)[];
  readonly hasMirrors: boolean;
  readonly lighting: Lighting | undefined;
  readonly sprites: readonly Sprite[];
  readonly spriteBins: SpriteBins;
  /** Whether any sprite has pictures of different sizes. */
  readonly hasResizedSprites: boolean;
}

const levels = new WeakMap<Scene, Level>();

/** Built once for each scene. Lights and shadows that would cost too much to bake are refused here. */
export function levelOf(scene: Scene): Level {
  const level = levels.get(scene) ?? buildLevel(scene);
  levels.set(scene, level);
  return level;
}

function buildLevel(scene: Scene): Level {
  const { tiles, textures, lights = [], sprites = [] } = scene;
  refuseCostlyShadows(scene);
  const terrain = terrainOf(scene);
  const { grid, blocks, base, top } = terrain;
  return {
    scene,
    grid,
    blocks,
    base,
    top,
    merges: Uint8Array.from(blocks, (block) => Number(!scene.sun && canMerge(block, textures))),
    placings: textures.map(({ placing }) => placing),
    hasMirrors: tiles.some(({ reflect }) => reflect),
    lighting: lights.length > 0 ? new Lighting(scene, terrain) : undefined,
    sprites,
    spriteBins: binSprites(scene),
    hasResizedSprites: hasResizedSprites(scene),
  };
}

function refuseCostlyShadows({ file, textures, sprites = [] }: Scene): void {
  const { shadowSprites, spriteShadow } = LIMITS;
  const casters = sprites.filter(({ castsShadow }) => castsShadow);
  const wide = casters.find((sprite) => greatestWidthOf(textures, sprite) > spriteShadow);
  if (!wide && casters.length <= shadowSprites) return;
  throw new GridcastError({
    file,
    code: 'over-limit',
    cause: wide
      ? `the sprite at x ${wide.x}, y ${wide.y} is ${greatestWidthOf(textures, wide)} wide, and one that casts a shadow may be ${spriteShadow}`
      : `${casters.length} sprites cast shadows, past the limit of ${shadowSprites}`,
    remedy: `Take shadow: true away from ${wide ? 'it' : 'some'}.`,
  });
}

export function isPowerOfTwo(side: number): boolean {
  return (side & (side - 1)) === 0;
}

/** Unless a texture is placed, the kernels can repeat it within a span only if its sides are powers of two. */
function canMerge({ ground, ceiling, panel }: Block, textures: readonly Texture[]): boolean {
  const repeats = ({ width, height }: Picture): boolean => isPowerOfTwo(width) && isPowerOfTwo(height);
  const tilesItself = ({ picture, oddPicture, animation, placing }: Texture): boolean =>
    !oddPicture && (placing ? !placing.fit : (animation?.frames ?? [picture]).every(repeats));
  return !panel && [ground, ceiling].every((box) => !box || tilesItself(textures[box.flat]));
}
