// A fingerprint is a hash of everything that determines a frame's bytes, and of nothing that differs between
// machines, parts or runs. It is stored in the frame's file, so that --resume and --verify can tell if that is up to
// date.

import type { Bitmap } from '../base/bitmap.ts';
import type { Camera, FrameState, Remarks, Scene, Seeding } from '../render/model/scene.ts';
import { drawingVersion } from '../render/revisions.ts';
import { type Frames, frameAt, indicesOf, type Part, stateAfter } from './frames.ts';
import type { Layer, LayerKind } from './layers.ts';

const HEX_DIGITS = 32;
/** The hexadecimal digits of a fingerprint's shorter fields. */
const SHORT = 8;

function digest(data: string | NodeJS.ArrayBufferView): string {
  // Loaded on first use, since most stills never need it.
  return process.getBuiltinModule('node:crypto').hash('sha256', data).slice(0, HEX_DIGITS);
}

/** A bitmap is read only once, however many textures and scenes share it. */
const bitmaps = new WeakMap<Bitmap, unknown>();

/** Hashes plain data. */
export function digestData(data: unknown): string {
  const text = JSON.stringify(data, (key, value) => {
    if (ArrayBuffer.isView(value)) return digest(value as NodeJS.ArrayBufferView);
    if (key !== 'bitmap') return value instanceof Map ? [...value] : value;
    if (!bitmaps.has(value)) bitmaps.set(value, [value.width, value.height, digest(value.data)]);
    return bitmaps.get(value);
  });
  return digest(text);
}

const sceneFingerprints = new WeakMap<Scene, string>();

/**
 * Hashes everything in a scene except names and its views (player, camera, shots and path), which each frame covers.
 */
export function sceneFingerprint(scene: Scene): string {
  const fingerprint = sceneFingerprints.get(scene) ?? digestScene(scene);
  sceneFingerprints.set(scene, fingerprint);
  return fingerprint;
}

/** JSON leaves out what is undefined. */
const UNHASHED: Record<keyof Remarks | keyof Seeding, undefined> = {
  notes: undefined,
  mistakes: undefined,
  summary: undefined,
  warnings: undefined,
  leftOut: undefined,
  guessedStart: undefined,
  maze: undefined,
  choices: undefined,
};

function digestScene(scene: Scene): string {
  const { firstListedSprite, spriteKinds, spriteRoster, ...described } = { ...scene, ...UNHASHED };
  const { file, inputs, player, camera, time, doors, shots, path, tiles, textures, ...content } = described;
  return digestData({
    ...content,
    sprites: content.sprites?.map(({ class: _class, ...sprite }) => sprite),
    tiles: tiles.map(({ symbol, title, class: _class, ...tile }) => tile),
    // Where `showsSun` matters, the scene has another drawing version.
    textures: textures.map(({ name, variant, showsSun, ...texture }) => texture),
  });
}

/** What all the frames of one layer have in common. */
export interface LayerFingerprint {
  readonly scene: string;
  readonly scale: number;
  readonly layer: string;
  /** The scene's `drawingVersion`. */
  readonly renderer: string;
}

export function layerDigest(layer: Layer, { hashedAs }: LayerKind): string {
  return digestData(hashedAs ?? layer).slice(0, SHORT);
}

export function layerFingerprint({ scene, scale }: Frames, layer: Layer, kind: LayerKind): LayerFingerprint {
  return {
    scene: sceneFingerprint(scene),
    scale,
    layer: layerDigest(layer, kind),
    renderer: drawingVersion(scene),
  };
}

/** The fingerprint of a layer's file for a frame. With a `baseline`, it is that of the right view. */
export function fingerprintAt(
  frames: Frames,
  { baseline, fingerprint }: { readonly baseline?: number; readonly fingerprint: LayerFingerprint },
  kind: LayerKind,
  index: number,
): string {
  const next = kind.needsNextFrame ? stateAfter(frames, index, baseline) : undefined;
  return frameFingerprint(fingerprint, frameAt(frames, index, baseline).state, index, next);
}

/** A fingerprint is these fields joined together, so that two frames can be compared field by field. */
export interface FingerprintFields {
  /** A hash of the scene, the view and the scale. All the layers of a frame share it. */
  readonly subject: string;
  readonly layer: string;
  readonly renderer: string;
  readonly index: number;
}

/** `next` is the following frame's state, on which optical flow also depends. */
export function frameFingerprint(
  run: LayerFingerprint,
  state: FrameState,
  index: number,
  next?: FrameState,
): string {
  const layer = next ? digest(run.layer + subjectOf(run, next)) : run.layer;
  return joinFields({ subject: subjectOf(run, state), layer, renderer: run.renderer, index });
}

export function subjectOf(
  { scene, scale }: Pick<LayerFingerprint, 'scene' | 'scale'>,
  { camera, pose, time = 0, doors = new Map(), sprites }: FrameState,
): string {
  const { width, height, fov, verticalFov, lens, samples = 1, filter } = camera;
  const { x, y, z, angle, pitch } = pose;
  const open = [...doors].sort(([one], [other]) => one - other);
  // Stored fingerprints have this order. A new key must add nothing where it is absent, or they all become stale.
  const optics: Record<keyof Camera, unknown> = { width, height, fov, verticalFov, filter, lens, samples };
  const facts = [scene, scale, ...Object.values(optics), x, y, z, angle, pitch, time, open];
  if (sprites?.size) facts.push(digestData([...sprites].sort(([one], [other]) => one - other)));
  return digest(facts.join(' '));
}

/** One hash of the subjects of a part's frames. */
export function subjectsDigest(frames: Frames, part: Part): string {
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  const run = { scene: sceneFingerprint(frames.scene), scale: frames.scale };
  for (const index of indicesOf(part)) hash.update(subjectOf(run, frameAt(frames, index).state));
  return hash.digest('hex');
}

export function joinFields({ subject, layer, renderer, index }: FingerprintFields): string {
  return subject + layer.slice(0, SHORT) + renderer + index.toString(16).padStart(SHORT, '0');
}

/** Splits a fingerprint. Returns undefined for one from version 0.1.0, which is a single hash. */
export function fieldsOf(fingerprint = ''): FingerprintFields | undefined {
  if (fingerprint.length !== HEX_DIGITS + 3 * SHORT) return undefined;
  const [layer, renderer, index] = [0, 1, 2].map((at) =>
    fingerprint.slice(HEX_DIGITS + at * SHORT, HEX_DIGITS + (at + 1) * SHORT),
  );
  return { subject: fingerprint.slice(0, HEX_DIGITS), layer, renderer, index: Number.parseInt(index, 16) };
}
