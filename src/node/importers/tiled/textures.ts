// Tiles as named textures.

import type { Bitmap } from '../../../core/image/bitmap.ts';
import { LIMITS } from '../../../core/limits.ts';
import { parseColor } from '../../../core/scene/color.ts';
import { type Entries, given } from '../../../core/scene/entries.ts';
import { quote } from '../../../core/scene/report.ts';
import { retouch } from '../../../core/scene/textures/retouch.ts';
import { openImage } from '../../image/decode.ts';
import type { Draft } from './draft.ts';
import type { PlacedTile, Tileset } from './tilesets.ts';

/** By flip bits. Tiled swaps x and y first and then mirrors; a texture flips first and then turns. */
const TURNS = [
  {},
  { flip: 'y', rotate: 90 },
  { flip: 'y' },
  { rotate: 270 },
  { flip: 'x' },
  { rotate: 90 },
  { rotate: 180 },
  { flip: 'x', rotate: 90 },
] as const;

export class TileTextures {
  readonly textures: Entries = {};
  private readonly prefixes = new Map<Tileset, string>();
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
    const { tileset, id } = placed;
    const texture = isAnimated(placed)
      ? animation([placed], (time) => this.frameAt(placed, time))
      : this.still(placed);
    this.draft.setOrigin(['textures', name], tileset.cutout(id).source);
    this.textures[name] = this.draft.apply(texture, ['textures', name], tileset.propertiesOf(id), ['glow']);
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
    const { tileset, id } = tiles[tiles.length - 1];
    this.draft.setOrigin(['textures', name], tileset.cutout(id).source);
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
    for (const id of new Set([placed.id, ...this.frameIds(placed)])) {
      const { source, rect, transparent } = placed.tileset.cutout(id);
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

  private nameOf({ tileset, id, flips, tint, opacity }: PlacedTile): string {
    let prefix = this.prefixes.get(tileset);
    if (prefix === undefined) {
      const plain = tileset.prefix;
      const count = (this.uses.get(plain) ?? 0) + 1;
      prefix = count > 1 ? `${plain}~${count}` : plain;
      this.uses.set(plain, count);
      this.prefixes.set(tileset, prefix);
    }
    const changes = given({ ...TURNS[flips], tint: tint?.slice(1), opacity });
    return [prefix, id, ...Object.entries(changes).map(([key, value]) => key + value)].join('-');
  }

  private still({ tileset, id, flips, tint, opacity }: PlacedTile): Entries {
    const { source, rect, transparent } = tileset.cutout(id);
    const file = this.draft.pathTo(source.file());
    return { file, ...(rect && { rect }), ...TURNS[flips], ...given({ transparent, tint, opacity }) };
  }

  private frameIds({ tileset, id }: PlacedTile): number[] {
    return tileset.framesOf(id).map((frame) => {
      const shown = frame.at('tileid').whole(0);
      if (tileset.has(shown)) return shown;
      throw frame.error(`a frame shows tile ${shown}, which tileset ${quote(tileset.name)} does not have`);
    });
  }

  /** What an animated tile shows after so many milliseconds. */
  private frameAt(placed: PlacedTile, time: number): Entries {
    const durations = durationsOf(placed);
    let left = time % durations.reduce((sum, duration) => sum + duration);
    let index = 0;
    for (; left >= durations[index]; index++) left -= durations[index];
    return this.still({ ...placed, id: this.frameIds(placed)[index] });
  }
}

function isAnimated({ tileset, id }: PlacedTile): boolean {
  return tileset.framesOf(id).length > 0;
}

function durationsOf({ tileset, id }: PlacedTile): number[] {
  return tileset.framesOf(id).map((frame) => frame.at('duration').whole(1));
}

/** One loop of tiles animated together. A scene's frames all last equally long, so longer ones are repeated. */
function animation(tiles: readonly PlacedTile[], stillAt: (time: number) => Entries): Entries {
  const tick = tiles.flatMap(durationsOf).reduce(commonDivisor);
  let count = 1;
  for (const placed of tiles) {
    const ticks = durationsOf(placed).reduce((sum, duration) => sum + duration) / tick;
    count *= ticks / commonDivisor(count, ticks);
    if (count <= LIMITS.animationFrames) continue;
    const ids = tiles.map(({ id }) => id).join(' under ');
    const cause = `the animation of tile ${ids} needs more than ${LIMITS.animationFrames} frames of equal length`;
    throw placed.tileset
      .framesOf(placed.id)[0]
      .error(cause, 'Round its durations, to multiples of 50 ms for example.');
  }
  return { frames: Array.from({ length: count }, (_, index) => stillAt(index * tick)), rate: 1000 / tick };
}

function commonDivisor(a: number, b: number): number {
  return b === 0 ? a : commonDivisor(b, a % b);
}
