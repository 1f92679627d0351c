import { type Color, onePixel } from '../image/bitmap.ts';
import { TINT_BITS } from '../kernels/layout.ts';
import type { Brightness, Fog, Picture, Scene, Sprite, Texture, TextureId } from '../scene/scene.ts';
import { type Address, createMemory } from '../wasm/memory.ts';
import { repeats, storePictures } from './atlas.ts';
import { type Block, type Terrain, terrainOf } from './blocks.ts';
import { bakeLights, FULL_LIGHT, type LightMap } from './light/light-map.ts';
import { type PictureTable, storeTextures } from './pictures.ts';
import { binSprites, type SpriteBins } from './sprite-bins.ts';

/** A scene made ready to cast. Posting it to a thread shares its large parts and copies the rest. */
export interface World extends Terrain {
  readonly memory: WebAssembly.Memory;
  /** By tile: 1 where a run of its cells can be cast as if it were one cell. */
  readonly merges: Uint8Array;
  readonly pictures: PictureTable;
  /** By texture: 1 where it takes no light or shade. */
  readonly glows: Uint8Array;
  /** Two for each tile: its ambient light, and that times `sideShade`. */
  readonly tints: Int32Array;
  readonly lightMap: LightMap | undefined;
  readonly sprites: readonly Sprite[];
  readonly spriteBins: SpriteBins;
  readonly background: Address;
  readonly sky: TextureId | undefined;
  readonly fog: Fog | undefined;
}

function storeColor(memory: WebAssembly.Memory, color: Color): Address {
  const picture: Picture = { bitmap: onePixel(color), x: 0, y: 0, width: 1, height: 1 };
  return storePictures(memory, [picture], false).get(picture) as Address;
}

function tintOf(brightness: Brightness, shade: number): number {
  return brightness.reduce(
    (tint, level, channel) => tint | (Math.round(level * shade * 256) << (channel * TINT_BITS)),
    0,
  );
}

function canMerge({ ground, ceiling, panel }: Block, textures: readonly Texture[]): boolean {
  const tilesItself = ({ picture, oddPicture, animation }: Texture): boolean =>
    !oddPicture && (animation?.frames ?? [picture]).every(repeats);
  return !panel && [ground, ceiling].every((box) => !box || tilesItself(textures[box.level]));
}

export function buildWorld(scene: Scene): World {
  const { grid, tiles, textures, sideShade, fog, sky, sprites = [] } = scene;
  const memory = createMemory();
  const terrain = terrainOf(scene);
  const lightMap = bakeLights(memory, scene, terrain);
  return {
    memory,
    ...terrain,
    merges: Uint8Array.from(terrain.blocks, (block) => Number(!lightMap && canMerge(block, textures))),
    pictures: storeTextures(memory, scene),
    glows: Uint8Array.from(textures, ({ glows }) => Number(glows === true)),
    tints: Int32Array.from(
      tiles.flatMap(({ ambient = FULL_LIGHT }) => [tintOf(ambient, 1), tintOf(ambient, sideShade)]),
    ),
    lightMap,
    sprites,
    spriteBins: binSprites(sprites, grid),
    background: storeColor(memory, scene.background),
    sky,
    fog,
  };
}
