// Which picture each texture shows: by cell, by use, and over time.

import type { Picture, Scene, Texture, TextureId } from '../scene/scene.ts';
import { storePictures } from './atlas.ts';

/** A texture has four pictures: for even and odd cells, laid over black and then as cut-outs. */
export const PICTURES_PER_TEXTURE = 4;
export const CUT_OUT = 2;

interface Animation {
  readonly texture: TextureId;
  readonly rate: number;
  /** The texture's four pictures in each frame. */
  readonly frames: readonly (readonly number[])[];
}

export interface PictureTable {
  /** The addresses of each texture's four pictures at time 0. */
  readonly addresses: Uint32Array;
  readonly animations: readonly Animation[];
}

/** The even and odd picture of each frame. */
function framesOf({ picture, oddPicture, animation }: Texture): Picture[][] {
  return (animation?.frames ?? [picture]).map((frame) => [frame, oddPicture ?? frame]);
}

export function storeTextures(memory: WebAssembly.Memory, scene: Scene): PictureTable {
  const { textures, tiles, sprites = [] } = scene;
  const masked = new Set(tiles.flatMap(({ panel }) => panel?.texture ?? []));
  for (const { views } of sprites) for (const view of views) masked.add(view);
  const picturesOf = (used: readonly Texture[]): Picture[] => used.flatMap(framesOf).flat();
  const overBlack = storePictures(memory, picturesOf(textures), false);
  const cutOut = storePictures(memory, picturesOf([...masked].map((id) => textures[id])), true);

  const frames = textures.map((texture) =>
    framesOf(texture).map((pair) =>
      [overBlack, cutOut].flatMap((stored) => pair.map((picture) => stored.get(picture) ?? 0)),
    ),
  );
  return {
    addresses: Uint32Array.from(frames.flatMap(([first]) => first)),
    animations: textures.flatMap(({ animation }, texture) =>
      animation ? { texture, rate: animation.rate, frames: frames[texture] } : [],
    ),
  };
}

/** So that frame 3 at 30 a second, times a rate of 10, is not just short of 1. */
const ROUNDING_ROOM = 1e-9;

export function picturesAt({ addresses, animations }: PictureTable, time: number): Uint32Array {
  if (animations.length === 0) return addresses;
  const current = addresses.slice();
  for (const { texture, rate, frames } of animations) {
    const frame = frames.at(Math.floor(time * rate + ROUNDING_ROOM) % frames.length) as number[];
    current.set(frame, texture * PICTURES_PER_TEXTURE);
  }
  return current;
}
