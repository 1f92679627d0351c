// A frame's fingerprint covers all that decides its bytes, and nothing that differs between machines, parts or runs.

import type { Bitmap } from '../../image/bitmap.ts';
import type { Scene, View } from '../../scene/scene.ts';
import type { Layer } from '../layers.ts';

/** The build fills this in. */
declare const RENDERER_HASH: string;

const HEX_DIGITS = 32;

function digest(data: string | NodeJS.ArrayBufferView): string {
  // Loaded on first use, which a still never makes.
  return process.getBuiltinModule('node:crypto').hash('sha256', data).slice(0, HEX_DIGITS);
}

/** Of plain data. A bitmap that appears many times, as a sheet of textures does, is read once. */
function digestData(data: unknown): string {
  const bitmaps = new Map<Bitmap, unknown>();
  const text = JSON.stringify(data, (key, value) => {
    if (ArrayBuffer.isView(value)) return digest(value as NodeJS.ArrayBufferView);
    if (key !== 'bitmap') return value instanceof Map ? [...value] : value;
    if (!bitmaps.has(value)) bitmaps.set(value, [value.width, value.height, digest(value.data)]);
    return bitmaps.get(value);
  });
  return digest(text);
}

/** Leaves out what only leads to views, and the names of things. Whatever else a scene holds counts. */
export function sceneFingerprint(scene: Scene): string {
  const { notes, warnings, leftOut, guessedStart, firstListedSprite, ...described } = scene;
  const { file, inputs, player, camera, time, shots, path, tiles, textures, ...content } = described;
  return digestData({
    renderer: RENDERER_HASH,
    ...content,
    tiles: tiles.map(({ symbol, ...tile }) => tile),
    textures: textures.map(({ name, ...texture }) => texture),
  });
}

/** What all the frames of one layer have in common. */
export function layerFingerprint(ofScene: string, layer: Layer, scale: number): string {
  return digestData([ofScene, layer, scale]);
}

export function frameFingerprint(
  ofLayer: string,
  { camera, pose, time = 0, doors = new Map() }: View,
): string {
  const { width, height, fov, verticalFov, lens, samples = 1 } = camera;
  const { x, y, z, angle, pitch } = pose;
  const open = [...doors].sort(([one], [other]) => one - other);
  return digest(
    [ofLayer, width, height, fov, verticalFov, lens, samples, x, y, z, angle, pitch, time, open].join(' '),
  );
}
