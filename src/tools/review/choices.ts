// Compares textures across all seeds, since a `oneOf` can differ in choices that this seed does not pick.

import type { Bitmap } from '../../base/bitmap.ts';
import type { Texture } from '../../render/model/scene.ts';
import {
  followsSeed,
  framesOf,
  isOneFrame,
  layersOf,
  makeTextures,
  placingOf,
  restyled,
  type TexturePlan,
  withGlow,
} from '../../scene/textures/plan.ts';
import { type NormalForm, signatureOf } from './normal-form.ts';

/** Gives two textures the same number if every seed makes them alike. Both scenes share `numbers`. */
export class ChoiceNumbers {
  /** A cache. Lists can refer to each other, so one list may be reached many times. */
  private readonly lists = new Map<string, number>();

  constructor(
    private readonly bitmaps: ReadonlyMap<string, Bitmap>,
    private readonly read: (texture: Texture) => NormalForm,
    private readonly numbers: Map<string, number>,
  ) {}

  /** `isWhole` is for sprites and the sky, which ignore a texture's size and offset. */
  numberOf(plan: TexturePlan, isWhole: boolean): number {
    const { list, paint } = plan;
    if (list) {
      const key = JSON.stringify([list.path, list.style, isWhole]);
      const number = this.lists.get(key) ?? this.ofList(list, isWhole);
      this.lists.set(key, number);
      return number;
    }
    const placing = isWhole ? undefined : placingOf(plan);
    const drawn = (some: TexturePlan['paint']): NormalForm =>
      this.read(makeTextures([{ ...plan, paint: some, placing }], this.bitmaps)[0]);
    if (!followsSeed(plan)) return this.numbered(drawn(paint));
    if ('pattern' in paint)
      return this.numbered(['scene', drawn({ pattern: { ...paint.pattern, seed: 0 } })]);
    const parts = isOneFrame(plan) ? layersOf(plan) : framesOf(plan);
    return this.numbered({
      parts: parts.map((part) => this.numberOf(withGlow(part, plan.glows), true)),
      rate: 'frames' in paint ? paint.rate : undefined,
      loop: 'frames' in paint ? paint.loop : undefined,
      placing: { ...placing },
    });
  }

  /** A list's pick depends on its path in the scene file, so the path counts too, unless all its choices look the same. */
  private ofList({ plans, path, style }: NonNullable<TexturePlan['list']>, isWhole: boolean): number {
    const choices = plans.map((plan) => this.numberOf(restyled(plan, style), isWhole));
    return new Set(choices).size === 1 ? choices[0] : this.numbered([JSON.stringify(path), choices]);
  }

  private numbered(form: NormalForm): number {
    const signature = signatureOf(form);
    const number = this.numbers.get(signature) ?? this.numbers.size;
    this.numbers.set(signature, number);
    return number;
  }
}
