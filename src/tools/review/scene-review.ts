// Reviews two versions of a level: what changed, which shots show each change, and images of it for the report.

import { GridcastError } from '../../base/errors.ts';
import { dimensions } from '../../base/words.ts';
import type { ReviewedScene, SceneReview } from '../../compare/explainers.ts';
import type { Gallery } from '../../compare/gallery.ts';
import { compareSides } from '../../compare/pair.ts';
import { toOutcome } from '../../compare/pictures.ts';
import type { Edited, WorldChange } from '../../compare/results.ts';
import { type Side, sceneSide } from '../../compare/side.ts';
import { pngBytes } from '../../formats/png/write.ts';
import { scaledSize } from '../../render/draw.ts';
import { levelOf } from '../../render/level/level.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { type Blame, blame, pixelsTouched, type ViewPair } from './blame.ts';
import { type Change, sceneWithout } from './change.ts';
import { findChanges, locateChanges } from './review.ts';
import { CLEARLY_VISIBLE, drawChangeMap, stateOnPath, ViewPicker } from './show.ts';
import { type Both, both } from './world.ts';

interface Appearance {
  readonly shot?: string;
  readonly pixels: number;
  readonly share: number;
}

export class Review implements SceneReview {
  private readonly scenes: Both<Scene>;
  private readonly starts: Both<FrameState>;
  private found?: Change[];
  private readonly changedShots = new Set<string | undefined>();
  private readonly appearances = new Map<Change, Appearance[]>();

  constructor(
    private readonly versions: Both<ReviewedScene>,
    private readonly scale: number,
  ) {
    this.scenes = both(versions, ({ scene }) => scene);
    this.starts = both(versions, (version) => version.stateForShot() as FrameState);
  }

  /** Computed on first use, since a single view that matches never needs them. */
  private get changes(): Change[] {
    this.found ??= findChanges(this.versions);
    return this.found;
  }

  causesIn(shot: string | undefined, mask: Uint8Array): Blame | undefined {
    const states = both(this.versions, (version) => version.stateForShot(shot)) as ViewPair['states'];
    this.changedShots.add(shot);
    const blamed = unlessPastLimits(() =>
      blame(this.scenes, this.changes, { states, shot, scale: this.scale }, mask),
    );
    for (const [change, pixels] of blamed?.counts ?? [])
      this.appearances.set(change, [
        ...(this.appearances.get(change) ?? []),
        { shot, pixels, share: pixels / mask.length },
      ]);
    return blamed;
  }

  async verdict(gallery?: Gallery): Promise<Edited | undefined> {
    const { changes, scenes, starts } = this;
    if (changes.length === 0) return undefined;
    const places = locateChanges(this.versions, changes);
    const differing = this.differingViews();
    const picker = new ViewPicker(scenes, starts);
    const reported: WorldChange[] = [];
    for (const [index, change] of changes.entries()) {
      const { kind, what, area } = change;
      const seen = this.appearances.get(change) ?? this.sharedAppearances(change, differing);
      const best = seen.toSorted((a, b) => b.share - a.share).at(0);
      const isHardToSee = change.undo && (best?.share ?? 0) < CLEARLY_VISIBLE;
      const found = isHardToSee ? unlessPastLimits(() => picker.pick(change)) : undefined;
      const picked = found && found.share > (best?.share ?? 0) ? found : undefined;
      const [expected, actual] = both(
        places[index],
        (place, side) => place && { file: place.file ?? scenes[side].file, line: place.line },
      );
      const states = gallery && (picked?.states ?? this.statesShowing(change, best));
      reported.push({
        kind,
        what,
        ...(expected && { expected }),
        ...(actual && { actual }),
        ...(area && { area }),
        ...(change.undo && {
          seenIn: seen.map(({ shot, pixels }) => ({ ...(shot !== undefined && { shot }), pixels })),
        }),
        ...(picked && { view: { pose: picked.pose, time: picked.time } }),
        ...(states && { pictures: await this.picturesOf(change, states, gallery) }),
      });
    }
    if (!gallery) return { status: 'edited', changes: reported };
    const maps = both(scenes, (_, side) => drawChangeMap(scenes, starts[side], changes, side));
    const [expected, actual] = both(maps, ({ map }) => gallery.add(pngBytes(map)));
    const pins = { expected: maps[0].pins, actual: maps[1].pins };
    return { status: 'edited', changes: reported, pictures: { expected, actual, pins } };
  }

  private differingViews(): ViewPair[] {
    const names = [undefined, ...(this.scenes[1].shots?.keys() ?? [])];
    return names.flatMap((shot) => {
      const [old, fresh] = both(this.versions, (version) => version.stateForShot(shot));
      const isNewView = fresh && (!old || dimensions(old.camera) !== dimensions(fresh.camera));
      return fresh && (isNewView || this.changedShots.has(shot))
        ? { shot, states: [old ?? fresh, fresh] as const, scale: this.scale }
        : [];
    });
  }

  /** A shot can show a change even though its pixels were all blamed on another, as when the camera also moved. */
  private sharedAppearances(change: Change, views: readonly ViewPair[]): Appearance[] {
    const counts = change.undo && unlessPastLimits(() => pixelsTouched(this.scenes, change, views));
    return (counts ?? []).flatMap((pixels, at) => {
      const { shot, states } = views[at];
      const { width, height } = scaledSize(states[1].camera, this.scale);
      return pixels > 0 ? { shot, pixels, share: pixels / (width * height) } : [];
    });
  }

  /** A change to the world that no shot shows has none: any view would show only the other changes. */
  private statesShowing(
    { kind, shot, time = 0, undo }: Change,
    best?: { shot?: string },
  ): Both<FrameState | undefined> | undefined {
    if (undo && !best) return undefined;
    if (kind === 'path')
      return both(this.scenes, (scene, side) => stateOnPath(scene, this.starts[side], time));
    return both(this.versions, (version) => version.stateForShot(best ? best.shot : shot));
  }

  /** The newer scene with only this change undone. One that cannot be undone in the world has moved the view. */
  private viewWithout(
    change: Change,
    [old, fresh]: Both<FrameState | undefined>,
  ): [Scene, FrameState | undefined] | undefined {
    if (!change.undo) return old && [this.scenes[1], { ...old, doors: fresh?.doors }];
    const scene = unlessPastLimits(() => levelOf(sceneWithout([change], this.scenes, fresh?.time)).scene);
    return scene && [scene, fresh];
  }

  /** The before and after images show all the changes, but the diff image marks only this one. */
  private async picturesOf(
    change: Change,
    states: Both<FrameState | undefined>,
    gallery: Gallery,
  ): Promise<WorldChange['pictures']> {
    const sideOf = (scene: Scene, state?: FrameState): Side | undefined =>
      state && { ...sceneSide(scene, state, this.scale), surfaces: undefined };
    const [expected, actual] = both(states, (state, side) => sideOf(this.scenes[side], state));
    const undone = this.changes.length > 1 && this.viewWithout(change, states);
    const without = undone ? sideOf(...undone) : expected;
    const { verdict, drawDiff } = (without && actual && (await compareSides(without, actual))) ?? {};
    const { pictures } = await toOutcome(
      '',
      { verdict: { status: 'added' }, expected, actual, drawDiff },
      gallery,
    );
    return { ...pictures, bounds: verdict?.status === 'changed' ? verdict.difference.bounds : undefined };
  }
}

/**
 * A scene that mixes both versions can exceed a limit that neither does alone. The changes are then still listed, but
 * without blaming pixels on them.
 */
export function unlessPastLimits<Value>(draw: () => Value): Value | undefined {
  try {
    return draw();
  } catch (error) {
    if (error instanceof GridcastError) return undefined;
    throw error;
  }
}
