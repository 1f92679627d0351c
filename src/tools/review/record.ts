// What a golden records of its scene: an excerpt around the view, with a hash in place of each picture. From that,
// causes.ts draws the golden's scene again when the golden fails.

import * as z from 'zod/mini';
import type { Rectangle } from '../../base/bitmap.ts';
import { LIMITS, LONGEST_RECORD } from '../../base/limits.ts';
import type {
  Animation,
  Fog,
  FrameState,
  Light,
  Motion,
  Panel,
  Picture,
  Placing,
  Scene,
  Sprite,
  Stance,
  Sun,
  Texture,
  Tile,
} from '../../render/model/scene.ts';
import { LATEST_REVISION } from '../../render/revisions.ts';
import { PLAIN_LIGHT, PLAIN_SPRITE } from '../../scene/schema/entities.ts';
import { sunSchema } from '../../scene/schema/lighting.ts';
import { openKeySchema, PLAIN_PANEL } from '../../scene/schema/panel.ts';
import { cameraSchema, PLAIN_SCENE, PLAIN_TILE, playerSchema } from '../../scene/schema/scene.ts';
import { skyPlacingSchema } from '../../scene/schema/sky.ts';
import { glow } from '../../scene/schema/textures.ts';
import { between, coordinate, positiveUpTo, seconds, wholeBetween } from '../../scene/schema/values.ts';
import { colorsOf } from './blame.ts';
import { withTextures } from './change.ts';
import { areaAround, type Excerpt, emptyGrid, excerptOf, liesIn, rowsIn, sceneOf } from './excerpt.ts';
import { hashOf } from './pictures.ts';

/** How many cells around the eye to record. The first that fits is taken. */
export const RADII = [64, 32, 16, 8, 4, 2, 1, 0];
/** A row of the map is a string, in which this character code stands for tile 0. */
const FIRST_CODE = 0x30;

/** Requires a schema for every key, so that a new key of a scene does not compile until it is recorded. */
function part<Part>() {
  return <Shape extends Record<keyof Required<Part>, z.ZodMiniType>>(shape: Shape) => z.object(shape);
}

/** Built on demand, since a run in which every golden passes reads no record. */
function recordSchema() {
  const [number, text, flag] = [z.number(), z.string(), z.boolean()];
  const index = wholeBetween(0, LONGEST_RECORD);
  const triple = (most: number) => z.tuple([between(0, most), between(0, most), between(0, most)]);
  const some = <Item extends z.ZodMiniType>(item: Item) => z.array(item).check(z.minLength(1));
  const pair = z.tuple([number, number]);
  const rectangle = z.object({
    x: z.int(),
    y: z.int(),
    width: z.int().check(z.gte(1)),
    height: z.int().check(z.gte(1)),
  });
  const point = { x: number, y: number, z: number };
  const side = wholeBetween(1, LIMITS.mapSide);
  const panel = part<Panel>()({
    texture: index,
    offset: between(0, 1),
    open: some(openKeySchema),
    ...PLAIN_PANEL.shape,
  });
  const tile = part<Tile>()({
    symbol: text,
    title: z.optional(text),
    class: z.optional(text),
    wall: z.optional(z.object({ north: index, east: index, south: index, west: index })),
    floor: z.optional(index),
    ceiling: z.optional(index),
    height: coordinate(),
    ceilingHeight: coordinate(),
    lintel: z.optional(index),
    panel: z.optional(panel),
    ambient: z.optional(triple(1)),
    ...PLAIN_TILE.shape,
  });
  const texture = part<Texture>()({
    name: text,
    variant: z.optional(number),
    picture: text,
    oddPicture: z.optional(text),
    animation: z.optional(
      z.object({
        frames: some(text),
        rate: positiveUpTo(LIMITS.framesASecond),
        loop: z.optional(z.literal(false)),
      }),
    ),
    glows: glow.schema,
    showsSun: z.optional(flag),
    placing: z.optional(part<Placing>()({ size: pair, offset: pair, fit: flag })),
  });
  const sprite = part<Sprite>()({
    ...point,
    views: some(index),
    width: number,
    height: number,
    angle: number,
    castsShadow: z.optional(flag),
    class: z.optional(text),
    ...PLAIN_SPRITE.shape,
  });
  const motion = part<Motion>()({
    sprite: index,
    times: some(seconds),
    stances: some(part<Stance>()({ ...point, angle: number })),
    followsGround: flag,
  });
  const light = part<Light>()({
    ...point,
    brightness: triple(LIMITS.lightIntensity),
    ...z.required(z.object(PLAIN_LIGHT.shape), { radius: true }).shape,
  });
  const { angle, elevation } = z.required(sunSchema).shape;
  const scene = part<Excerpt>()({
    player: z.required(playerSchema, { angle: true, pitch: true }),
    camera: z.required(cameraSchema, { width: true, height: true, fov: true, lens: true }),
    time: z.optional(seconds),
    doors: z.optional(z.record(text, between(0, 1))),
    wallHeight: positiveUpTo(LIMITS.coordinate),
    background: triple(255),
    ...z.required(z.object(PLAIN_SCENE.shape), { sideShade: true }).shape,
    fog: z.optional(part<Fog>()({ color: triple(255), start: number, end: number })),
    sun: z.optional(part<Sun>()({ angle, elevation, brightness: triple(LIMITS.sunIntensity) })),
    sky: z.optional(index),
    skyPlacing: z.optional(skyPlacingSchema),
    grid: z.object({ width: side, height: side, rows: z.array(text) }),
    tiles: some(tile),
    textures: z.array(texture),
    sprites: z.array(sprite),
    motions: z.array(motion),
    lights: z.optional(z.array(light)),
  });
  return z.object({
    /** The last release that had changed how scenes are drawn. */
    release: text.check(z.regex(/^\d+\.\d+\.\d+$/)),
    /** The cells that the excerpt holds. */
    area: rectangle,
    /** Surrounds the pixels that depend on something outside the excerpt, if there are any. */
    beyond: z.optional(rectangle),
    scene,
  });
}

export type GoldenRecord = z.infer<ReturnType<typeof recordSchema>>;

/** As JSON of at most `LONGEST_RECORD` bytes. Nothing if even the eye's own cell holds too much. */
export function writeRecord(scene: Scene, state: FrameState): Uint8Array | undefined {
  for (const radius of RADII) {
    const area = areaAround(scene.grid, state.pose, radius);
    if (isTooFull(scene, area)) continue;
    const excerpt = excerptOf(scene, state, area);
    const { width, height } = excerpt.grid;
    const rows = rowsIn(excerpt.grid, area).map((row) =>
      String.fromCharCode(...row.map((at) => at + FIRST_CODE)),
    );
    const textures = excerpt.textures.map((texture) => withPictures(texture, hashOf));
    const record = {
      release: LATEST_REVISION,
      area,
      scene: { ...excerpt, grid: { width, height, rows }, textures },
    };
    const encode = (beyond?: Rectangle): Uint8Array =>
      new TextEncoder().encode(JSON.stringify({ ...record, beyond }));
    if (encode().length > LONGEST_RECORD) continue;
    const bytes = encode(differingArea(scene, sceneOf(excerpt), state));
    if (bytes.length <= LONGEST_RECORD) return bytes;
  }
  return undefined;
}

/** Whether an area's tiles and sprites alone are too long for a record. It stops there, however many more it has. */
function isTooFull({ grid, tiles, sprites = [] }: Scene, area: Rectangle): boolean {
  let room = LONGEST_RECORD;
  const overflows = (part: Tile | Sprite): boolean => {
    room -= JSON.stringify(part).length;
    return room < 0;
  };
  const met = new Set<number>();
  const isNew = (tile: number): boolean => !met.has(tile) && met.add(tile).has(tile);
  // A texture's number in the excerpt is not known yet, and is at least as long as 0.
  return (
    sprites.some((sprite) => liesIn(area, sprite) && overflows({ ...sprite, views: [0] })) ||
    rowsIn(grid, area).some((row) =>
      row.some((tile) => isNew(tile) && overflows(withTextures(tiles[tile], () => 0))),
    )
  );
}

/** Nothing for a record that is damaged or of another format. The golden's pixels can be compared without it. */
export function readRecord(text: string): GoldenRecord | undefined {
  try {
    const record = recordSchema().parse(JSON.parse(text));
    return hasValidIndices(record) ? record : undefined;
  } catch {
    return undefined;
  }
}

function hasValidIndices({
  scene: { grid, tiles, textures, sky, sprites, motions },
  area,
}: GoldenRecord): boolean {
  const used = [sky ?? [], ...sprites.map(({ views }) => views)].flat();
  for (const tile of tiles) withTextures(tile, (id) => used.push(id));
  const rows = rowsIn(emptyGrid(grid), area);
  const isTile = (index: number): boolean => index >= 0 && index < tiles.length;
  return (
    used.every((id) => id < textures.length) &&
    motions.every(
      ({ sprite, times, stances }) => sprite < sprites.length && times.length === stances.length,
    ) &&
    rows.length === grid.rows.length &&
    grid.rows.every((row, at) => row.length === rows[at].length && tileIndicesIn(row).every(isTile))
  );
}

export function tileIndicesIn(row: string): number[] {
  return row.split('').map((character) => character.charCodeAt(0) - FIRST_CODE);
}

/** The recorded scene, which lacks only its textures. */
export function untexturedScene({ scene, area }: GoldenRecord): Scene {
  const grid = emptyGrid(scene.grid);
  for (const [at, row] of rowsIn(grid, area).entries()) row.set(tileIndicesIn(scene.grid.rows[at]));
  return sceneOf({ ...scene, grid, textures: [] });
}

/** A texture whose pictures are of another type, such as their hashes. */
export type TextureWith<Slot> = Omit<Texture, 'picture' | 'oddPicture' | 'animation'> & {
  readonly picture: Slot;
  readonly oddPicture?: Slot;
  readonly animation?: Animation<Slot>;
};

/** In the order of their slots. */
export function picturesOf<Slot = Picture>({
  picture,
  oddPicture,
  animation,
}: TextureWith<Slot>): readonly Slot[] {
  return animation?.frames ?? (oddPicture ? [picture, oddPicture] : [picture]);
}

export function withPictures<From, To>(
  texture: TextureWith<From>,
  replace: (picture: From, slot: number) => To,
): TextureWith<To> {
  const { picture, oddPicture, animation } = texture;
  return {
    ...texture,
    picture: replace(picture, 0),
    oddPicture: oddPicture === undefined ? undefined : replace(oddPicture, 1),
    animation: animation && { ...animation, frames: animation.frames.map(replace) },
  };
}

/** The bounding box of the pixels in which two scenes differ. */
function differingArea(one: Scene, other: Scene, state: FrameState): Rectangle | undefined {
  const [a, b] = [colorsOf(one, state), colorsOf(other, state)];
  const { width } = state.camera;
  let [left, top, right, bottom] = [width, -1, -1, -1];
  for (let at = 0; at < a.length; at++) {
    if (a[at] === b[at]) continue;
    bottom = Math.floor(at / width);
    if (top < 0) top = bottom;
    left = Math.min(left, at % width);
    right = Math.max(right, at % width);
  }
  return top < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}
