// The scene that an exported page holds: what it takes to draw and walk the level, and nothing else of its author's.

import { onePixel } from '../../base/bitmap.ts';
import { terrainOf } from '../../render/level/blocks.ts';
import type { Remarks, Scene, Seeding, Texture, TextureId } from '../../render/model/scene.ts';
import { PLAIN_SCENE } from '../../scene/schema/scene.ts';
import { trimTextures } from './trim-textures.ts';

/** Takes the place of a texture that nothing shows, so that the others keep their ids. */
const UNUSED: Texture = {
  name: '',
  picture: { bitmap: onePixel([0, 0, 0]), x: 0, y: 0, width: 1, height: 1 },
};

/** Whatever follows the last slash of either kind, since a scene may have been written on another system. */
export function withoutFolders(name: string): string {
  return name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
}

type PrivateKey = 'file' | keyof Remarks | keyof Seeding | 'spriteKinds' | 'spriteRoster';

/** A new key of a `Scene` does not compile until it is plain, copied here, or listed as private. */
export function publicScene(scene: Scene): Scene {
  const shown = shownTextures(scene);
  const textures = scene.textures.map(({ name, variant: _variant, ...texture }, id) =>
    shown.has(id) ? { name: withoutFolders(name), ...texture } : UNUSED,
  );
  return {
    inputs: [],
    grid: scene.grid,
    tiles: scene.tiles.map(({ title: _title, class: _class, ...tile }) => tile),
    textures: trimTextures(textures),
    player: scene.player,
    camera: scene.camera,
    time: scene.time,
    doors: scene.doors,
    shots: scene.shots,
    path: scene.path && { ...scene.path, places: undefined },
    wallHeight: scene.wallHeight,
    background: scene.background,
    ...PLAIN_SCENE.pick(scene),
    fog: scene.fog,
    sky: scene.sky,
    skyPlacing: scene.skyPlacing,
    sprites: scene.sprites?.map(({ class: _class, ...sprite }) => sprite),
    firstListedSprite: scene.firstListedSprite,
    motions: scene.motions,
    lights: scene.lights,
    sun: scene.sun,
  } satisfies Record<Exclude<keyof Scene, PrivateKey>, unknown>;
}

/** Those on a box, a panel, a sprite or the sky. A scene has others too, such as the ceilings that --no-ceiling removed. */
function shownTextures(scene: Scene): Set<TextureId | undefined> {
  const { blocks, grid } = terrainOf(scene);
  const isOnMap = new Uint8Array(blocks.length);
  for (const tile of grid.cells) isOnMap[tile] = 1;
  const ofCells = blocks
    .filter((_, tile) => isOnMap[tile])
    .flatMap(({ ground, ceiling, panel }) => [
      ...[ground, ceiling].flatMap((box) => (box ? [box.flat, ...box.sides] : [])),
      panel?.texture,
    ]);
  return new Set([scene.sky, ...ofCells, ...(scene.sprites ?? []).flatMap(({ views }) => views)]);
}
