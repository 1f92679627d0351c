// One side of a review: a scene, where its parts are in its file, and its textures identified by their appearance.

import type { Color } from '../../base/bitmap.ts';
import { dimensions, hex, rounded } from '../../base/words.ts';
import type { Brightness, Picture, Placing, Scene, Texture, TextureId } from '../../render/model/scene.ts';
import type { Origins } from '../../scene/origins.ts';
import { type Path, type Spot, valueAt } from '../../scene/source.ts';
import type { TexturePlan } from '../../scene/textures/plan.ts';
import { ChoiceNumbers } from './choices.ts';
import { type NormalForm, type NormalFormOf, NormalValue, signatureOf, textOf } from './normal-form.ts';
import { PictureNumbers } from './pictures.ts';

/** A scene that a program loaded has no origins, so its changes have no lines. */
export interface Version {
  readonly scene: Scene;
  readonly origins?: Origins;
  /** For an excerpt: the scene that it is part of. It gives the changes their lines, and nothing else. */
  readonly cutFrom?: Version;
}

/** The older, and then the newer. */
export type Both<Value> = readonly [before: Value, after: Value];

export function both<From, To>([before, after]: Both<From>, make: (from: From, side: 0 | 1) => To): Both<To> {
  return [make(before, 0), make(after, 1)];
}

export function worldsOf(versions: Both<Version>): Both<World> {
  const pictures = new PictureNumbers();
  const choices = new Map<string, number>();
  return both(
    versions,
    ({ scene, origins, cutFrom }) => new World(scene, origins, pictures, choices, cutFrom),
  );
}

export class World {
  /**
   * Each texture's appearance on a box or a panel (`placed`), and on a sprite or the sky (`whole`), which ignore its
   * placing.
   */
  private readonly placed: readonly NormalValue[];
  private readonly whole: readonly NormalValue[];
  private readonly choices?: ChoiceNumbers;

  constructor(
    readonly scene: Scene,
    readonly origins: Origins | undefined,
    private readonly pictures: PictureNumbers,
    numbers: Map<string, number>,
    readonly cutFrom?: Version,
  ) {
    const { plans, bitmaps } = origins?.everyChoice ?? {};
    const choices = bitmaps && new ChoiceNumbers(bitmaps, (texture) => this.read(texture), numbers);
    this.choices = choices;
    const looks = (isWhole: boolean): NormalValue[] =>
      scene.textures.map((texture, id) => {
        const now = this.read(isWhole ? { ...texture, placing: undefined } : texture);
        const always = plans && choices?.numberOf(plans[id], isWhole);
        return new NormalValue(signatureOf([now, always]), texture.name, id);
      });
    this.placed = looks(false);
    this.whole = looks(true);
  }

  /** For a sprite that this seed does not place. */
  plannedLook(plan: TexturePlan): NormalValue {
    return new NormalValue(this.choices?.numberOf(plan, true) ?? '', plan.name);
  }

  look(id: TextureId | undefined): NormalValue | undefined {
    return id === undefined ? undefined : this.placed[id];
  }

  wholeLook(id: TextureId | undefined): NormalValue | undefined {
    return id === undefined ? undefined : this.whole[id];
  }

  read({ picture, oddPicture, animation, glows = false, placing }: Texture) {
    const pixels = (each: Picture): NormalValue =>
      new NormalValue(this.pictures.numberOf(each), dimensions(each));
    const { size = [1, 1], offset = [0, 0], fit = false } = placing ?? {};
    return {
      picture: animation ? undefined : pixels(picture),
      oddPicture: oddPicture && pixels(oddPicture),
      animation: animation && { ...animation, frames: animation.frames.map(pixels) },
      glows,
      placing: { size, offset, fit } satisfies NormalFormOf<Placing>,
    } satisfies NormalFormOf<Omit<Texture, 'name' | 'variant' | 'showsSun'>>;
  }

  /** What the file has there, if anything. */
  written(path: Path): NormalForm {
    return valueAt(this.origins?.source.data, path) as NormalForm;
  }

  /** Whether the file has a value there, or for an excerpt the file of the whole scene. */
  has(path: Path): boolean {
    return valueAt((this.cutFrom ?? this).origins?.source.data, path) !== undefined;
  }

  /** Where `path` is in the file. Nothing if the file lacks its top-level key, since a default has no line. */
  spot(path: Path): Spot | undefined {
    return this.has(path.slice(0, 1)) ? { path, at: 'key' } : undefined;
  }

  cellSpot(i: number, j: number): Spot | undefined {
    return j < this.scene.grid.height ? (this.cutFrom ?? this).origins?.ofCell(i, j) : undefined;
  }

  /** As it was typed at `path`, or else in hexadecimal. */
  color(color: Color, path: Path): NormalValue {
    return new NormalValue(color.join(), textOf(this.written(path) ?? hex(color)));
  }

  /** The colour and intensity of the light or sun at `path`. `usual` holds their defaults. */
  brightness(brightness: Brightness, path: Path | undefined, usual: { color: string; intensity: number }) {
    const most = Math.max(...brightness);
    const { color, intensity } =
      path && this.origins
        ? { ...usual, ...(this.written(path) as object) }
        : { color: hex(brightness.map((level) => (255 * level) / (most || 1))), intensity: most };
    const key = signatureOf(brightness);
    return { color: new NormalValue(key, color), intensity: new NormalValue(key, rounded(intensity)) };
  }
}
