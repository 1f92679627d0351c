// Loaded scenes and views made directly, so that a test of the picture depends on no file and no loader.

import type { Bitmap } from '../../src/base/bitmap.ts';
import type {
  Camera,
  FrameState,
  Panel,
  Picture,
  Pose,
  Scene,
  Sprite,
  Texture,
  TextureId,
  Tile,
} from '../../src/render/model/scene.ts';

export interface Sketch
  extends Partial<
    Pick<Scene, 'wallHeight' | 'background' | 'sideShade' | 'fog' | 'sky' | 'sprites' | 'lights' | 'sun'>
  > {
  /** Rows of equal length. A space is void. */
  readonly map: readonly string[];
  readonly tiles: Readonly<Record<string, Partial<Tile>>>;
  readonly textures: readonly Texture[];
}

/** Texels without an alpha are opaque. */
export function paint(
  width: number,
  height: number,
  texel: (x: number, y: number) => readonly number[],
): Picture {
  const bitmap: Bitmap = { width, height, data: new Uint8Array(width * height * 4).fill(255) };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) bitmap.data.set(texel(x, y), (y * width + x) * 4);
  }
  return { bitmap, x: 0, y: 0, width, height };
}

export function plain(color: readonly number[]): Texture {
  return { name: `${color}`, picture: paint(1, 1, () => color) };
}

/** Each texel's colour is its column times 16, its row times 16, and `blue`. */
export function graph(width: number, height: number, blue: number): Texture {
  return { name: `graph ${blue}`, picture: paint(width, height, (x, y) => [x * 16, y * 16, blue]) };
}

export function wallOf(texture: TextureId): Tile['wall'] {
  return { north: texture, east: texture, south: texture, west: texture };
}

export function panelOf(texture: TextureId, more: Partial<Panel> = {}): Panel {
  return { texture, offset: 0.5, open: [{ time: 0, open: 0 }], ...more };
}

export function spriteOf(texture: TextureId, more: Partial<Sprite>): Sprite {
  return { views: [texture], x: 0.5, y: 0.5, z: 0, width: 1, height: 1, angle: 0, ...more };
}

export function viewOf(pose: Partial<Pose>, camera: Partial<Camera> = {}): FrameState {
  return {
    pose: { x: 0.5, y: 0.5, z: 0.5, angle: 0, pitch: 0, ...pose },
    camera: { width: 320, height: 200, fov: 60, lens: 'flat', ...camera },
  };
}

function emptyGrid(width: number, height: number): Scene['grid'] {
  return { width, height, cells: new Uint16Array(new SharedArrayBuffer(width * height * 2)) };
}

export function sceneOf({ map, tiles, wallHeight = 1, ...rest }: Sketch): Scene {
  const symbols = [...new Set(` ${map.join('')}`)];
  const grid = emptyGrid(map[0].length, map.length);
  grid.cells.set([...map.join('')].map((symbol) => symbols.indexOf(symbol)));
  const { pose, camera } = viewOf({});
  return {
    inputs: [],
    grid,
    tiles: symbols.map((symbol) => ({
      symbol,
      height: tiles[symbol]?.wall ? wallHeight : 0,
      ceilingHeight: wallHeight,
      ...tiles[symbol],
    })),
    player: pose,
    camera,
    wallHeight,
    background: [0, 0, 0],
    sideShade: 0.75,
    ...rest,
  };
}

/** The scene with its map moved to the south-east corner of a square one, the rest of which is one tile. */
export function inFarCorner(scene: Scene, side: number, filler: string): Scene {
  const { width, height, cells } = scene.grid;
  const grid = emptyGrid(side, side);
  grid.cells.fill(scene.tiles.findIndex((tile) => tile.symbol === filler));
  for (let j = 0; j < height; j++) {
    grid.cells.set(cells.subarray(j * width, (j + 1) * width), (side - height + j + 1) * side - width);
  }
  const move = <Thing extends { x: number; y: number }>(thing: Thing): Thing => ({
    ...thing,
    x: thing.x + side - width,
    y: thing.y + side - height,
  });
  return { ...scene, grid, sprites: scene.sprites?.map(move), lights: scene.lights?.map(move) };
}
