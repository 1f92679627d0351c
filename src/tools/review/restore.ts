// Makes a golden's scene again from its record. The record has only hashes of pictures, so they are taken from today's
// scene. One that is no longer there is *lost*, and something must stand in for it.

import type { FrameState, Picture, Scene, Texture, TextureId } from '../../render/model/scene.ts';
import { colorsOf } from './blame.ts';
import { stateIn } from './excerpt.ts';
import { hashOf } from './pictures.ts';
import { type GoldenRecord, picturesOf, untexturedScene, withPictures } from './record.ts';

/** Each lost texture costs a few frames. With more than this many, none is named. */
const MOST_LOST = 64;
/** How many of today's textures to try in place of a lost one. */
const MOST_CANDIDATES = 4;

/** Pictures to show in place of a texture's lost ones, by slot. */
type StandIn = readonly Picture[];

function plain(...texel: number[]): StandIn {
  return [{ bitmap: { width: 1, height: 1, data: Uint8Array.from(texel) }, x: 0, y: 0, width: 1, height: 1 }];
}

const CLEAR = plain(0, 0, 0, 0);
const BLACK = plain(0, 0, 0, 255);
const WHITE = plain(255, 255, 255, 255);
/** A colour that no texture is likely to have, so that the review finds the texture changed. */
const MARKER = plain(253, 2, 251, 255);

export interface Restored {
  /** The scene that comes closest to the golden, and 1 for each pixel that it gets right. */
  readonly closest: Scene;
  readonly reproduced: Uint8Array;
  /** The same, with a marker on each lost texture that is proven to have looked different in the golden. */
  readonly marked: Scene;
  /** 1 for each pixel that is reproduced, or that a marked texture reaches. */
  readonly explained: Uint8Array;
}

/** Unless `isDrawnAlike`, the renderer may be why a pixel cannot be reproduced, so that proves nothing about a texture. */
export function restore(
  record: GoldenRecord,
  today: Scene,
  golden: Uint32Array,
  isDrawnAlike: boolean,
): Restored {
  const trials = new Trials(record, today, golden);
  const reaches = new Map<TextureId, Uint8Array>();
  if (isDrawnAlike && trials.lost.length <= MOST_LOST && trials.wrongPixels().includes(1))
    for (const id of trials.lost) reaches.set(id, trials.reachOf(id));
  for (const [id, reach] of reaches) trials.chooseStandIn(id, reach);

  const wrong = trials.wrongPixels();
  const suspects = new Uint8Array(golden.length);
  for (const reach of reaches.values()) for (let at = 0; at < reach.length; at++) suspects[at] += reach[at];
  const { x = 0, y = 0, width = 0, height = 0 } = record.beyond ?? {};
  const { camera } = record.scene;
  for (let row = y; row < Math.min(y + height, camera.height); row++)
    suspects.fill(0, row * camera.width + x, row * camera.width + x + width);
  // A wrong pixel that only one lost texture reaches has no other explanation.
  const proven = [...reaches].filter(([, reach]) =>
    reach.some((is, at) => is && wrong[at] && suspects[at] === 1),
  );
  const reproduced = wrong.map((is) => 1 - is);
  return {
    closest: trials.sceneWith([]),
    reproduced,
    marked: trials.sceneWith(proven.map(([id]) => [id, MARKER])),
    explained: reproduced.map((is, at) => Number(is || proven.some(([, reach]) => reach[at]))),
  };
}

/** Draws the recorded scene with different stand-ins. */
class Trials {
  /** The recorded textures that have lost a picture. */
  readonly lost: readonly TextureId[];
  private readonly standIns = new Map<TextureId, StandIn>();
  private readonly pictures: ReadonlyMap<string, Picture>;
  /** Today's textures with a picture that the record lacks. */
  private readonly newcomers: readonly Texture[];
  private readonly untextured: Scene;
  private readonly state: FrameState;

  constructor(
    private readonly record: GoldenRecord,
    today: Scene,
    private readonly golden: Uint32Array,
  ) {
    const { textures } = record.scene;
    const recorded = new Set(textures.flatMap(picturesOf));
    this.pictures = new Map(today.textures.flatMap(picturesOf).map((picture) => [hashOf(picture), picture]));
    this.newcomers = today.textures.filter((each) =>
      picturesOf(each).some((one) => !recorded.has(hashOf(one))),
    );
    this.lost = [...textures.keys()].filter((id) =>
      picturesOf(textures[id]).some((hash) => !this.pictures.has(hash)),
    );
    for (const id of this.lost) this.standIns.set(id, this.candidatesFor(id)[0]);
    this.untextured = untexturedScene(record);
    this.state = stateIn(this.untextured, record.scene);
  }

  sceneWith(others: readonly (readonly [TextureId, StandIn])[]): Scene {
    const standIns = new Map([...this.standIns, ...others]);
    const textures = this.record.scene.textures.map((texture, id) => {
      const standIn = standIns.get(id) ?? [];
      return withPictures(texture, (hash, slot) => this.pictures.get(hash) ?? standIn[slot % standIn.length]);
    });
    return { ...this.untextured, textures };
  }

  /** 1 for each pixel that differs from the golden. */
  wrongPixels(...others: [TextureId, StandIn][]): Uint8Array {
    const colors = colorsOf(this.sceneWith(others), this.state);
    return new Uint8Array(colors.length).map((_, at) => Number(colors[at] !== this.golden[at]));
  }

  /** 1 for each pixel that a lost texture can affect: by its colour, by hiding something or by its shadow. */
  reachOf(id: TextureId): Uint8Array {
    const [clear, black, white] = [CLEAR, BLACK, WHITE].map((standIn) =>
      colorsOf(this.sceneWith([[id, standIn]]), this.state),
    );
    return new Uint8Array(clear.length).map((_, at) =>
      Number(black[at] !== clear[at] || black[at] !== white[at]),
    );
  }

  /** Takes the candidate that gets the most pixels right. One that gets all right shows that the edit was unseen. */
  chooseStandIn(id: TextureId, reach: Uint8Array): void {
    let fewest = reach.includes(1) ? Infinity : 0;
    for (const standIn of this.candidatesFor(id)) {
      if (fewest === 0) return;
      const count = this.wrongPixels([id, standIn]).reduce((sum, is, at) => sum + (is & reach[at]), 0);
      if (count >= fewest) continue;
      fewest = count;
      this.standIns.set(id, standIn);
    }
  }

  /** Likeliest first: the texture was edited, or removed, or replaced by one of another name. */
  private candidatesFor(id: TextureId): StandIn[] {
    const { name } = this.record.scene.textures[id];
    const [edited, others] = [true, false].map((isNamesake) =>
      this.newcomers.filter((texture) => (texture.name === name) === isNamesake).slice(0, MOST_CANDIDATES),
    );
    return [...edited.map(picturesOf), CLEAR, ...others.map(picturesOf)];
  }
}
