// Tiles as named textures.

import type { Bitmap } from '../../../core/image/bitmap.ts';
import { LIMITS } from '../../../core/limits.ts';
import { parseColor } from '../../../core/scene/color.ts';
import type { Entries } from '../../../core/scene/entries.ts';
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
    const texture = tileset.framesOf(id).length > 0 ? this.animation(placed) : this.still(placed);
    this.draft.setOrigin(['textures', name], tileset.cutout(id).source);
    this.textures[name] = this.draft.apply(texture, ['textures', name], tileset.propertiesOf(id), ['glow']);
    return name;
  }

  /** Whether the tile hides all of one beneath it. */
  async isSolid(placed: PlacedTile): Promise<boolean> {
    const name = this.nameOf(placed);
    let isSolid = this.solid.get(name);
    if (isSolid !== undefined) return isSolid;
    isSolid = true;
    for (const id of new Set([placed.id, ...this.frameIds(placed)])) {
      const { source, rect, transparent } = placed.tileset.cutout(id);
      const bitmap = await this.decode(source.file()).catch((error) =>
        Promise.reject(source.blame('image', error)),
      );
      const [x, y, width, height] = rect ?? [0, 0, bitmap.width, bitmap.height];
      // A rectangle outside its image is reported with the scene's other faults.
      if (x + width > bitmap.width || y + height > bitmap.height) continue;
      const { data } = retouch(
        { bitmap, x, y, width, height },
        { transparent: parseColor(transparent ?? '') },
      );
      isSolid &&= data.every((sample, index) => index % 4 !== 3 || sample === 255);
    }
    this.solid.set(name, isSolid);
    return isSolid;
  }

  private async decode(file: string): Promise<Bitmap> {
    const bitmap = this.bitmaps.get(file);
    if (bitmap) return bitmap;
    const image = openImage(file);
    const isTooBig = Math.max(image.width, image.height) > LIMITS.textureSide;
    this.decodedBytes += 4 * image.width * image.height;
    // The scene will be refused for these.
    if (isTooBig || this.decodedBytes > LIMITS.textureBytes)
      return { width: 0, height: 0, data: new Uint8Array() };
    const decoded = await image.decode();
    this.bitmaps.set(file, decoded);
    return decoded;
  }

  private nameOf({ tileset, id, flips }: PlacedTile): string {
    let prefix = this.prefixes.get(tileset);
    if (prefix === undefined) {
      const plain = tileset.prefix;
      const count = (this.uses.get(plain) ?? 0) + 1;
      prefix = count > 1 ? `${plain}~${count}` : plain;
      this.uses.set(plain, count);
      this.prefixes.set(tileset, prefix);
    }
    return [prefix, id, ...Object.entries(TURNS[flips]).map(([key, value]) => key + value)].join('-');
  }

  private still({ tileset, id, flips }: PlacedTile): Entries {
    const { source, rect, transparent } = tileset.cutout(id);
    const file = this.draft.pathTo(source.file());
    return { file, ...(rect && { rect }), ...TURNS[flips], ...(transparent && { transparent }) };
  }

  private frameIds({ tileset, id }: PlacedTile): number[] {
    return tileset.framesOf(id).map((frame) => {
      const shown = frame.at('tileid').whole(0);
      if (tileset.has(shown)) return shown;
      throw frame.error(`a frame shows tile ${shown}, which tileset ${quote(tileset.name)} does not have`);
    });
  }

  /** Our frames are equally long, so a longer one is repeated. */
  private animation(placed: PlacedTile): Entries {
    const frames = placed.tileset.framesOf(placed.id);
    const durations = frames.map((frame) => frame.at('duration').whole(1));
    const tick = durations.reduce(commonDivisor);
    if (durations.reduce((sum, duration) => sum + duration) / tick > LIMITS.animationFrames) {
      const cause = `the animation of tile ${placed.id} needs more than ${LIMITS.animationFrames} frames of equal length`;
      throw frames[0].error(cause, 'Round its durations, to multiples of 50 ms for example.');
    }
    const stills = this.frameIds(placed).flatMap((id, index) =>
      Array.from({ length: durations[index] / tick }, () => this.still({ ...placed, id })),
    );
    return { frames: stills, rate: 1000 / tick };
  }
}

function commonDivisor(a: number, b: number): number {
  return b === 0 ? a : commonDivisor(b, a % b);
}
