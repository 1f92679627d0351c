import type { Fog, Grid, Scene } from '../scene/scene.ts';
import { type Address, createMemory } from '../wasm/memory.ts';
import { colorPicture, repeats, storePictures } from './atlas.ts';
import { type Boxes, boxesOf } from './boxes.ts';

/** A scene made ready to cast. Posting it to a thread shares its large parts and copies the rest. */
export interface World {
  readonly memory: WebAssembly.Memory;
  readonly grid: Grid;
  /** By tile. */
  readonly boxes: readonly Boxes[];
  /** By tile: 1 where a run of its cells can be cast as if it were one cell. */
  readonly merges: Uint8Array;
  /** No box reaches below `base` or above `summit`. */
  readonly base: number;
  readonly summit: number;
  /** Two for each texture: for cells where i + j is even, and where it is odd. */
  readonly pictures: Uint32Array;
  readonly background: Address;
  readonly sideShade: number;
  readonly fog: Fog | undefined;
}

export function buildWorld(scene: Scene): World {
  const { grid, tiles, wallHeight, sideShade, fog } = scene;
  const memory = createMemory();
  const [background, ...pictures] = storePictures(memory, [
    colorPicture(scene.background),
    ...scene.textures.flatMap(({ picture, oddPicture = picture }) => [picture, oddPicture]),
  ]);
  const base = tiles.reduce((lowest, { height }) => Math.min(lowest, height), 0);
  const summit = tiles.reduce((highest, { height }) => Math.max(highest, height), wallHeight);
  const boxes = tiles.map((tile) => boxesOf(tile, base, wallHeight));
  const merges = Uint8Array.from(boxes, ({ ground, ceiling }) =>
    Number([ground, ceiling].every((box) => !box || repeats(scene.textures[box.level]))),
  );
  return {
    memory,
    grid,
    boxes,
    merges,
    base,
    summit,
    pictures: Uint32Array.from(pictures),
    background,
    sideShade,
    fog,
  };
}
