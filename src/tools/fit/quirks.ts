// A quirk is one way in which another raycaster's output can differ from ours. Each is simulated by changing our scene
// or our frame, or by undoing it in the screenshot.

import type { Bitmap } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import { atan2, length, tan } from '../../base/math/trig.ts';
import { type Orientation, orient, shownSize } from '../../base/orientation.ts';
import { drawColors, drawSurfaceIds } from '../../render/draw.ts';
import { opticsOf, verticalFocalLength } from '../../render/frame/lens.ts';
import { readSurfaceId, TOP } from '../../render/level/surface-id.ts';
import {
  FACES,
  type FrameState,
  type Picture,
  type Scene,
  type Texture,
  type Tile,
} from '../../render/model/scene.ts';

/** What one face of every wall shows: the texture of the face `source`, an index into `FACES`. */
export interface FaceTexture {
  readonly source: number;
  readonly isMirrored: boolean;
}

export interface Quirks {
  /** Reads `NO` in a .cub file as the face that looks north, and so on. Like the next, this is a choice and no bug. */
  readonly readsOppositeFaces?: boolean;
  /** Rounds to the nearest row of a wall's texture, and not down, which moves it up by half a texel. */
  readonly roundsTexelRows?: boolean;
  readonly isMirrored?: boolean;
  readonly isUpsideDown?: boolean;
  readonly swapsRedAndBlue?: boolean;
  /** A raycaster that draws its floor row by row bends only its `walls`. One that corrects twice has it `reversed`. */
  readonly fisheye?: 'walls' | 'all' | 'reversed';
  /** In the order of `FACES`. */
  readonly faces?: readonly FaceTexture[];
  readonly flipsTextures?: boolean;
  readonly transposesTextures?: boolean;
  readonly swapsFloorAndCeiling?: boolean;
  readonly startsOnCorner?: boolean;
}

export function isCubLevel({ file = '' }: Scene): boolean {
  return /\.cub$/i.test(file);
}

/** The right ways to read a level. A .cub file does not say which side of a wall is its north, so it has two. */
export function readingsOf(scene: Scene): Quirks[] {
  return isCubLevel(scene) ? [{}, { readsOppositeFaces: true }] : [{}];
}

/** Every face shows the texture of the face `turns` quarter turns further round. */
export function turnedFaces(turns: number, isMirrored = false): FaceTexture[] {
  return FACES.map((_, face) => ({ source: (face + turns) % 4, isMirrored }));
}

/** Undoes the quirks that affect the whole image: mirroring, flipping and swapped channels. */
export function undoImageQuirks(
  screenshot: Bitmap,
  { isMirrored, isUpsideDown, swapsRedAndBlue }: Quirks,
): Bitmap {
  const turned = orient(screenshot, { mirrorX: isMirrored, mirrorY: isUpsideDown });
  if (!swapsRedAndBlue) return turned;
  const data = turned.data.slice();
  for (let at = 0; at < data.length; at += 4) {
    data[at] = turned.data[at + 2];
    data[at + 2] = turned.data[at];
  }
  return { ...turned, data };
}

/** Renders our frame with the quirks that affect textures and the lens. */
export function drawWithQuirks(scene: Scene, state: FrameState, quirks: Quirks): Bitmap {
  const changed = sceneWithQuirks(scene, quirks);
  const { width, height } = state.camera;
  const pixels = withFisheye(
    scene,
    state,
    quirks,
    (each) => new Uint32Array(drawColors(changed, each).data.buffer),
  );
  return { width, height, data: new Uint8Array(pixels.buffer) };
}

/** Renders a layer as a raycaster would that divides by the true distance: outer columns shrink towards the horizon. */
export function withFisheye<Layer extends Uint32Array | Float32Array>(
  scene: Scene,
  state: FrameState,
  { fisheye }: Quirks,
  draw: (state: FrameState) => Layer,
): Layer {
  if (!fisheye) return draw(state);
  const { camera } = state;
  const { width, height } = camera;
  const { ahead, right } = opticsOf(camera);
  const stretchAt = (x: number): number =>
    fisheye === 'reversed' ? 1 / length(ahead[x], right[x]) : length(ahead[x], right[x]);
  const margin = Math.ceil((height / 2) * (clamp(stretchAt(0), 1, 3) - 1));
  const rows = height + 2 * margin;
  const verticalFov = 2 * atan2(rows / 2, verticalFocalLength(camera));
  const taller = { ...state, camera: { ...camera, height: rows, verticalFov } };
  const source = draw(taller);
  const ids = fisheye === 'walls' ? drawSurfaceIds(scene, taller) : undefined;
  const layer = source.slice(margin * width, (margin + height) * width) as Layer;
  const horizon = height / 2 + verticalFocalLength(camera) * tan(state.pose.pitch);
  for (let x = 0; x < width; x++) {
    const stretch = stretchAt(x);
    for (let y = 0; y < height; y++) {
      if (ids && readSurfaceId(ids[(y + margin) * width + x]).face >= TOP) continue;
      const row = Math.floor(margin + horizon + (y + 0.5 - horizon) * stretch);
      layer[y * width + x] = source[clamp(row, 0, rows - 1) * width + x];
    }
  }
  return layer;
}

const variants = new WeakMap<Scene, Map<string, Scene>>();

/** Cached, since the renderer builds a level for each scene object that it sees. */
export function sceneWithQuirks(scene: Scene, quirks: Quirks): Scene {
  const changes = [
    quirks.readsOppositeFaces,
    quirks.roundsTexelRows,
    quirks.faces,
    quirks.flipsTextures,
    quirks.transposesTextures,
    quirks.swapsFloorAndCeiling,
  ];
  if (!changes.some(Boolean)) return scene;
  const known = variants.get(scene) ?? new Map<string, Scene>();
  variants.set(scene, known);
  const key = JSON.stringify(changes);
  const variant = known.get(key) ?? retexture(scene, quirks);
  known.set(key, variant);
  return variant;
}

function retexture(scene: Scene, quirks: Quirks): Scene {
  const { faces = turnedFaces(0), flipsTextures: mirrorY, transposesTextures: swap } = quirks;
  const textures = [...scene.textures];
  const copies = new Map<number, number>();
  function turned(id: number, mirrorX: boolean): number {
    if (!mirrorX && !mirrorY && !swap && !quirks.roundsTexelRows) return id;
    const key = id * 2 + Number(mirrorX);
    if (!copies.has(key)) {
      const texture = textures[id];
      const turn = (picture: Picture): Picture =>
        turnPicture(turnPicture(picture, { swap }), { mirrorX, mirrorY });
      const animation = texture.animation && {
        ...texture.animation,
        frames: texture.animation.frames.map(turn),
      };
      const copy = { ...texture, picture: turn(texture.picture), animation };
      copies.set(key, textures.push(quirks.roundsTexelRows ? halfTexelUp(copy) : copy) - 1);
    }
    return copies.get(key) as number;
  }
  const tiles = scene.tiles.map((own): Tile => {
    const tile = quirks.swapsFloorAndCeiling ? { ...own, floor: own.ceiling, ceiling: own.floor } : own;
    const { wall } = tile;
    if (!wall) return tile;
    const [north, east, south, west] = faces.map(({ source, isMirrored }) =>
      turned(wall[FACES[quirks.readsOppositeFaces ? (source + 2) % 4 : source]], isMirrored),
    );
    return { ...tile, wall: { north, east, south, west } };
  });
  return { ...scene, tiles, textures };
}

function halfTexelUp(texture: Texture): Texture {
  const { size, offset, fit } = texture.placing ?? { size: [1, 1], offset: [0, 0], fit: false };
  return {
    ...texture,
    placing: { size, fit, offset: [offset[0], offset[1] - size[1] / texture.picture.height / 2] },
  };
}

const turnedBitmaps = new WeakMap<Bitmap, Bitmap[]>();

/** The whole bitmap is turned, once, since many pictures may be cut from it. */
function turnPicture(picture: Picture, orientation: Orientation): Picture {
  const { swap = false, mirrorX = false, mirrorY = false } = orientation;
  const way = Number(mirrorX) + 2 * Number(mirrorY) + 4 * Number(swap);
  if (way === 0) return picture;
  const { bitmap, width, height } = picture;
  const known = turnedBitmaps.get(bitmap) ?? [];
  turnedBitmaps.set(bitmap, known);
  // The copy starts on a whole word, as `orient` needs.
  known[way] ??= orient({ ...bitmap, data: new Uint8Array(bitmap.data) }, orientation);
  const x = mirrorX ? bitmap.width - picture.x - width : picture.x;
  const y = mirrorY ? bitmap.height - picture.y - height : picture.y;
  return { bitmap: known[way], x: swap ? y : x, y: swap ? x : y, ...shownSize(picture, orientation) };
}
