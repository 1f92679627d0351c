// Tiles as named textures.

import type { Bitmap } from '../../base/bitmap.ts';
import { type Entries, given } from '../../base/entries.ts';
import { LIMITS } from '../../base/limits.ts';
import { openImage } from '../../formats/decode.ts';
import { parseColor } from '../../render/model/color.ts';
import { retouch } from '../../scene/textures/retouch.ts';
import { cropOf, imageTexture, TURNS } from '../layered/footprint.ts';
import type { PlacedTile, Tile, TileFrame } from '../layered/model.ts';
import type { Draft } from './draft.ts';

export class TileTextures {
  readonly textures: Entries = {};
  private readonly prefixes = new Map<Tile['tileset'], string>();
  private readonly uses = new Map<string, number>();
  private readonly solid = new Map<string, boolean>();
  private readonly bitmaps = new Map<string, Bitmap>();
  private decodedBytes = 0;

  /** The scene's own textures take the place of tiles with the same names. */
  constructor(
    private readonly draft: Draft,
    private readonly ownNames: ReadonlySet<string>,
  ) {}

  /** Defines the tile's texture, once, and gives its name. */
  use(placed: PlacedTile): string {
    const name = this.nameOf(placed);
    if (name in this.textures || this.ownNames.has(name)) return name;
    const texture = isAnimated(placed)
      ? animation([placed], (time) => this.frameAt(placed, time))
      : this.still(placed);
    this.draft.setOrigin(['textures', name], placed.cutout.source);
    this.textures[name] = this.draft.apply(texture, ['textures', name], placed.properties, ['glow']);
    return name;
  }

  /** The texture of tiles that lie over a tile, or over a texture that a property gives. */
  blend(base: PlacedTile | { texture: unknown }, above: readonly PlacedTile[]): unknown {
    const [own, tiles] = 'texture' in base ? [[base.texture], above] : [[], [base, ...above]];
    const names = tiles.map((placed) => this.use(placed));
    // A tile whose texture the scene replaces is no longer animated.
    const moving = tiles.filter((placed) => isAnimated(placed) && !this.ownNames.has(this.nameOf(placed)));
    const stillAt = (time: number): Entries => ({
      layers: [
        ...own,
        ...tiles.map((placed, index) =>
          moving.includes(placed) ? this.frameAt(placed, time) : names[index],
        ),
      ],
    });
    const name = names.join('+');
    if (own.length === 0 && (name in this.textures || this.ownNames.has(name))) return name;
    const texture = moving.length > 0 ? animation(moving, stillAt) : stillAt(0);
    if (own.length > 0) return texture;
    // Many layers may share it, so it is shown at its top tile's image.
    this.draft.setOrigin(['textures', name], tiles[tiles.length - 1].cutout.source);
    this.textures[name] = {
      ...texture,
      ...(names.every((part) => (this.textures[part] as Entries)?.glow === true) && { glow: true }),
    };
    return name;
  }

  /** Whether the tile hides all of one beneath it. It must have been given to `findSolid`. */
  isSolid(placed: PlacedTile): boolean {
    return this.solid.get(this.nameOf(placed)) === true;
  }

  async findSolid(tiles: Iterable<PlacedTile>): Promise<void> {
    for (const placed of tiles) {
      const name = this.nameOf(placed);
      if (!this.solid.has(name))
        this.solid.set(name, placed.opacity === undefined && (await this.isOpaque(placed)));
    }
  }

  private async isOpaque(placed: PlacedTile): Promise<boolean> {
    let isSolid = true;
    for (const { cutout } of [placed, ...framesOf(placed)]) {
      const { source, transparent } = cutout;
      const { rect, pad } = cropOf({ ...placed, cutout });
      if (pad) return false;
      const bitmap = await this.decode(source.file()).catch((error) =>
        Promise.reject(source.blame('image', error)),
      );
      const [x, y, width, height] = rect ?? [0, 0, bitmap.width, bitmap.height];
      // A rectangle outside its image is reported when the scene is validated.
      if (x + width > bitmap.width || y + height > bitmap.height) continue;
      const { data } = retouch(
        { bitmap, x, y, width, height },
        { transparent: parseColor(transparent ?? '') },
      );
      isSolid &&= data.every((sample, index) => index % 4 !== 3 || sample === 255);
    }
    return isSolid;
  }

  private async decode(file: string): Promise<Bitmap> {
    const bitmap = this.bitmaps.get(file);
    if (bitmap) return bitmap;
    const image = openImage(file);
    const isTooBig = Math.max(image.width, image.height) > LIMITS.textureSide;
    this.decodedBytes += 4 * image.width * image.height;
    // Validation will reject the scene, so there is no need to decode the image.
    if (isTooBig || this.decodedBytes > LIMITS.textureBytes)
      return { width: 0, height: 0, data: new Uint8Array() };
    const decoded = await image.decode();
    this.bitmaps.set(file, decoded);
    return decoded;
  }

  private nameOf(placed: PlacedTile): string {
    const { tileset, id, flips, tint, opacity } = placed;
    let prefix = this.prefixes.get(tileset);
    if (prefix === undefined) {
      const plain = tileset.prefix;
      const count = (this.uses.get(plain) ?? 0) + 1;
      prefix = count > 1 ? `${plain}~${count}` : plain;
      this.uses.set(plain, count);
      this.prefixes.set(tileset, prefix);
    }
    const changes = given({ ...TURNS[flips], tint: tint?.slice(1), opacity });
    const name = [prefix, id, ...Object.entries(changes).map(([key, value]) => key + value)].join('-');
    // A scene's own texture for a large tile is shown in each of its cells.
    if (!placed.part || this.ownNames.has(name)) return name;
    return `${name}-part${cropOf(placed).rect?.join('x')}`;
  }

  private still(placed: PlacedTile): Entries {
    return imageTexture(placed, this.draft.pathTo(placed.cutout.source.file()));
  }

  /** What an animated tile shows after so many milliseconds. */
  private frameAt(placed: PlacedTile, time: number): Entries {
    const frames = framesOf(placed);
    let left = stops(frames) ? time : time % lengthOf(frames);
    let index = 0;
    for (; index < frames.length - 1 && left >= frames[index].duration; index++)
      left -= frames[index].duration;
    return this.still({ ...placed, cutout: frames[index].cutout });
  }
}

/** The frames that are ever shown: none follows one with a duration of 0. */
function framesOf(tile: Tile): TileFrame[] {
  const frames = tile.frames?.() ?? [];
  const last = frames.findIndex(({ duration }) => duration === 0);
  return last < 0 ? frames : frames.slice(0, last + 1);
}

function isAnimated(tile: Tile): boolean {
  return framesOf(tile).length > 0;
}

function stops(frames: readonly TileFrame[]): boolean {
  return frames.at(-1)?.duration === 0;
}

/** In milliseconds. */
function lengthOf(frames: readonly TileFrame[]): number {
  return frames.reduce((sum, { duration }) => sum + duration, 0);
}

/** Tiles animated together. A scene's frames all last equally long, so longer ones are repeated. */
function animation(tiles: readonly PlacedTile[], stillAt: (time: number) => Entries): Entries {
  const animations = tiles.map(framesOf).filter((frames) => lengthOf(frames) > 0);
  if (animations.length === 0) return stillAt(0);
  const tick = animations.flat().reduce((divisor, { duration }) => commonDivisor(divisor, duration), 0);
  const playsOnce = stops(animations[0]);
  const subject = `the animation of tile ${tiles.map(({ id }) => id).join(' under ')}`;
  let count = 1;
  for (const frames of animations) {
    const [{ node }] = frames;
    if (stops(frames) !== playsOnce)
      throw node.error(
        'unsupported-level',
        `${subject} both stops and repeats`,
        'Give every frame a duration above 0.',
      );
    const ticks = lengthOf(frames) / tick;
    count = playsOnce ? Math.max(count, ticks + 1) : (count * ticks) / commonDivisor(count, ticks);
    if (count <= LIMITS.animationFrames) continue;
    const cause = `${subject} needs more than ${LIMITS.animationFrames} frames of equal length`;
    throw node.error('over-limit', cause, 'Round its durations, to multiples of 50 ms for example.');
  }
  const frames = Array.from({ length: count }, (_, index) => stillAt(index * tick));
  return { frames, rate: 1000 / tick, ...(playsOnce && { loop: false }) };
}

function commonDivisor(a: number, b: number): number {
  return b === 0 ? a : commonDivisor(b, a % b);
}
