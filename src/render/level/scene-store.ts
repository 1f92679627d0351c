// What the kernels read of a scene, in their memory: its textures and its map. A bitmap or a grid is stored once, however
// many scenes and threads use it.

import { type Bitmap, onePixel } from '../../base/bitmap.ts';
import { MIB } from '../../base/limits.ts';
import { clamp } from '../../base/math/clamp.ts';
import {
  MIPMAP_BORDER,
  PICTURE_BYTES,
  PICTURE_HEIGHT,
  PICTURE_IS_OPAQUE,
  PICTURE_LAST,
  PICTURE_LAST_MIPMAP,
  PICTURE_MIPMAPS,
  PICTURE_STRIDE,
  PICTURE_TEXELS,
  PICTURE_WIDTH,
  PICTURE_WRAP,
} from '../kernels/layout.ts';
import type { Animation, Camera, Grid, Picture, Scene, Texture, TextureId } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import { Arena, type Memory } from '../wasm/memory.ts';
import { isPowerOfTwo, type Level } from './level.ts';
import { skyCapOf } from './sky-cap.ts';
import { type StoredTerrain, storeTerrain } from './terrain-records.ts';

/** A bitmap whose texels lie in the memory, so that posting it to a thread copies none of them. */
export interface StoredBitmap extends Bitmap {
  readonly address: Address;
  readonly isOpaque: boolean;
  /** Those of the rectangles that the smooth filter has needed. */
  readonly mipmaps: Map<string, Address>;
}

/** The same for a grid. */
interface StoredGrid extends Grid {
  readonly address: Address;
}

/** So that frame 3 at 30 a second, times a rate of 10, is not just short of 1. */
const ROUNDING_ROOM = 1e-9;

/** The frame that an animation shows at a moment. */
export function frameAt<Frame>({ frames, rate, loop }: Animation<Frame>, time: number): Frame {
  const step = Math.floor(time * rate + ROUNDING_ROOM);
  return frames.at(loop === false ? clamp(step, 0, frames.length - 1) : step % frames.length) as Frame;
}

export function pictureAt({ picture, animation }: Texture, time: number): Picture {
  return animation ? frameAt(animation, time) : picture;
}

/** The addresses of one scene's pictures. */
export class PictureTable {
  readonly background: Address;
  /** It follows the scene's own textures, if the sky has one. */
  readonly skyCap: TextureId;
  /** Two for each texture: what it shows now in even cells, and in odd ones. */
  private readonly current: Uint32Array;
  private readonly animations: (Animation<Address> & { texture: TextureId })[] = [];

  constructor(
    scene: Scene,
    readonly hasMipmaps: boolean,
    store: (picture: Picture) => Address,
  ) {
    const { background } = scene;
    const textures = scene.textures.concat(skyCapOf(scene) ?? []);
    this.skyCap = scene.textures.length;
    this.background = store({ bitmap: onePixel(background), x: 0, y: 0, width: 1, height: 1 });
    this.current = new Uint32Array(textures.length * 2);
    textures.forEach(({ picture, oddPicture, animation }: Texture, texture) => {
      const even = store(picture);
      this.current.set([even, oddPicture ? store(oddPicture) : even], texture * 2);
      if (animation) this.animations.push({ ...animation, texture, frames: animation.frames.map(store) });
    });
  }

  setTime(time: number): void {
    for (const animation of this.animations) {
      this.current.fill(frameAt(animation, time), animation.texture * 2, animation.texture * 2 + 2);
    }
  }

  /** `parity` is 1 in cells where i + j is odd. */
  pictureOf(texture: TextureId, parity: number): Address {
    return this.current[texture * 2 + parity];
  }
}

/** Of a picture that is turned into columns: enough to fill whole cache lines of each. */
const ROWS_AT_ONCE = 32;

const LEAST_BUDGET = 32 * MIB;
/** Leaves room for the largest scene, and for the threads that draw it. */
const MOST_BUDGET = 1024 * MIB;

/**
 * Nothing tells when a scene has gone, so the store is emptied whenever it passes its budget, and what is still in use
 * is stored again. The budget follows how much that is, as a garbage collector's does.
 */
export class SceneStore {
  /** While other threads draw from the store, it is not emptied. */
  borrowers = 0;
  private readonly arena: Arena;
  private bitmaps = new WeakMap<Bitmap, StoredBitmap>();
  private tables = new WeakMap<Scene, PictureTable>();
  private grids = new WeakMap<Grid, StoredGrid>();
  private terrains = new WeakMap<Level, StoredTerrain>();
  private readonly everStored = new WeakSet<ArrayBufferView>();
  private bytesStoredAgain = 0;
  private budget = LEAST_BUDGET;

  constructor(private readonly memory: Memory) {
    this.arena = new Arena(memory);
  }

  get usedBytes(): number {
    return this.arena.used;
  }

  /** Addresses that were handed out before this call may be gone after it. */
  tableOf(scene: Scene, { filter }: Camera): PictureTable {
    const isSmooth = filter === 'smooth';
    let table = this.tables.get(scene);
    if (table && (table.hasMipmaps || !isSmooth)) return table;
    this.emptyIfFull();
    table = new PictureTable(scene, isSmooth, (picture) => this.storePicture(picture, isSmooth));
    this.tables.set(scene, table);
    return table;
  }

  /** Call it after `tableOf`, which may empty the store. */
  terrainOf(level: Level): StoredTerrain {
    let terrain = this.terrains.get(level);
    if (terrain) return terrain;
    terrain = storeTerrain(level, this.storeGrid(level.grid).address, this.memory, this.arena);
    this.terrains.set(level, terrain);
    return terrain;
  }

  emptyIfFull(): void {
    this.budget = Math.min(Math.max(this.budget, 2 * this.bytesStoredAgain), MOST_BUDGET);
    if (this.arena.used <= this.budget || this.borrowers > 0) return;
    this.arena.clear();
    this.bitmaps = new WeakMap();
    this.tables = new WeakMap();
    this.grids = new WeakMap();
    this.terrains = new WeakMap();
    this.budget = Math.max(LEAST_BUDGET, 2 * this.bytesStoredAgain);
    this.bytesStoredAgain = 0;
  }

  storeBitmap(bitmap: Bitmap): StoredBitmap {
    const known = this.bitmaps.get(bitmap);
    if (known) return known;
    if ('address' in bitmap) {
      // Another thread has lent it. Mipmaps that this one adds must be forgotten when its own store is emptied.
      const lent = bitmap as StoredBitmap;
      const own = { ...lent, mipmaps: new Map(lent.mipmaps) };
      this.bitmaps.set(bitmap, own);
      return own;
    }
    const { width, height } = bitmap;
    const data = this.copyIn(bitmap.data);
    const address = data.byteOffset;
    const isOpaque = this.memory.kernels.isOpaque(address, width * height) !== 0;
    const stored = { width, height, data, address, isOpaque, mipmaps: new Map() };
    this.bitmaps.set(bitmap, stored);
    return stored;
  }

  storeGrid(grid: Grid): StoredGrid {
    if ('address' in grid) return grid as StoredGrid;
    const known = this.grids.get(grid);
    if (known) return known;
    const { buffer, byteOffset } = this.copyIn(grid.cells);
    const cells = new Uint16Array(buffer, byteOffset, grid.cells.length);
    const stored = { ...grid, cells, address: byteOffset };
    this.grids.set(grid, stored);
    return stored;
  }

  private copyIn(array: ArrayBufferView): Uint8Array {
    const { buffer, byteOffset, byteLength } = array;
    const copy = this.memory.bytesAt(this.arena.take(byteLength), byteLength);
    copy.set(new Uint8Array(buffer, byteOffset, byteLength));
    if (this.everStored.has(array)) this.bytesStoredAgain += byteLength;
    this.everStored.add(array);
    return copy;
  }

  private storePicture({ bitmap, x, y, width, height }: Picture, isSmooth: boolean): Address {
    const { address, isOpaque, mipmaps } = this.storeBitmap(bitmap);
    const record = this.arena.take(PICTURE_BYTES);
    const { words, doubles } = this.memory;
    doubles[(record + PICTURE_WIDTH) / 8] = width;
    doubles[(record + PICTURE_HEIGHT) / 8] = height;
    words[(record + PICTURE_TEXELS) / 4] = address + (y * bitmap.width + x) * 4;
    words[(record + PICTURE_STRIDE) / 4] = bitmap.width;
    words[(record + PICTURE_LAST) / 4] = (width - 1) | ((height - 1) << 16);
    words[(record + PICTURE_IS_OPAQUE) / 4] = Number(isOpaque);
    words[(record + PICTURE_WRAP) / 4] = isPowerOfTwo(width) ? width - 1 : 0xffff;
    words[(record + PICTURE_WRAP) / 4 + 1] = isPowerOfTwo(height) ? height - 1 : 0xffff;
    words[(record + PICTURE_LAST_MIPMAP) / 4] = mipmapCount(width, height) - 1;
    const key = [x, y, width, height].join();
    if (isSmooth && width * height > 1 && !mipmaps.has(key))
      mipmaps.set(key, this.storeMipmaps(record, width, height));
    this.memory.words[(record + PICTURE_MIPMAPS) / 4] = mipmaps.get(key) ?? 0;
    return record;
  }

  private storeMipmaps(picture: Address, width: number, height: number): Address {
    const { memory, arena } = this;
    const { kernels } = memory;
    const count = mipmapCount(width, height);
    const list = arena.take(count * 4);
    const sideAt = (side: number, level: number): number => Math.ceil(side / (1 << level));
    for (let level = 0, before = 0; level < count; level++) {
      const [columns, rows] = [sideAt(width, level), sideAt(height, level)];
      const columnBytes = (rows + 2 * MIPMAP_BORDER) * 4;
      const mipmap = arena.takeWithMargin((columns + 2 * MIPMAP_BORDER) * columnBytes);
      // The filter counts from the texel above and left of the first.
      memory.words[list / 4 + level] = mipmap + (MIPMAP_BORDER - 1) * (columnBytes + 4);
      if (level === 0) {
        for (let top = 0; top < rows; top += ROWS_AT_ONCE)
          kernels.fillFirstMipmap(picture, mipmap, columns, rows, top, Math.min(top + ROWS_AT_ONCE, rows));
      } else {
        for (let x = 0; x < columns; x++)
          kernels.shrinkMipmap(before, sideAt(width, level - 1), sideAt(height, level - 1), mipmap, x);
      }
      kernels.addMipmapBorder(mipmap, columns, rows);
      before = mipmap;
    }
    return list;
  }
}

/** Down to one texel. */
function mipmapCount(width: number, height: number): number {
  return 33 - Math.clz32(Math.max(width, height) - 1);
}
