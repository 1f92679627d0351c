// An edit to a named texture is reported as one change, however many tiles and sprites use it.

import { frameAt } from '../../render/level/scene-store.ts';
import type { Animation, TextureId } from '../../render/model/scene.ts';
import type { Path } from '../../scene/source.ts';
import { bestTime, type Change, merged } from './change.ts';
import { areAlike, describeMismatches, type Mismatch, mismatches, NormalValue } from './normal-form.ts';
import { type Both, both, type World } from './world.ts';

/**
 * A tile or a sprite that uses the texture. `paths` lead to where it names the texture in each scene, and `undo` puts back
 * what follows from the texture, such as a sprite's width.
 */
interface User extends Pick<Change, 'marks' | 'targets' | 'undo'> {
  readonly paths: Both<Path | undefined>;
}

export class TextureEdits {
  private readonly uses = new Map<string, { ids: Both<TextureId>; user: User }[]>();
  /** Every combination of appearance and name among the newer scene's textures. */
  private readonly kept: ReadonlySet<string>;

  constructor(private readonly worlds: Both<World>) {
    const [, after] = worlds;
    this.kept = new Set(after.scene.textures.map(({ name }, id) => `${after.look(id)?.key} ${name}`));
  }

  explains({ before, after }: Mismatch): boolean {
    if (!(before instanceof NormalValue && after instanceof NormalValue) || before.texture === undefined)
      return false;
    return (
      before.text === after.text &&
      !this.kept.has(`${this.worlds[0].look(before.texture)?.key} ${before.text}`)
    );
  }

  /** Collects the mismatches that are texture edits, and returns the others. */
  extract(found: readonly Mismatch[], userOf: (mismatch: Mismatch) => User): Mismatch[] {
    return found.filter((mismatch) => {
      if (!this.explains(mismatch)) return true;
      const [before, after] = [mismatch.before, mismatch.after] as NormalValue[];
      const uses = this.uses.get(after.text) ?? [];
      uses.push({ ids: [before.texture as TextureId, after.texture as TextureId], user: userOf(mismatch) });
      this.uses.set(after.text, uses);
      return false;
    });
  }

  /** What an edit made of one of the older scene's textures, if it was edited. */
  editedFrom(old: TextureId): TextureId | undefined {
    const uses = this.uses.get(this.worlds[0].scene.textures[old].name);
    return uses?.find(({ ids }) => ids[0] === old)?.ids[1];
  }

  changes(): Change[] {
    const { worlds } = this;
    return Array.from(this.uses, ([name, uses]) => {
      const [{ ids, user }] = uses;
      const paths = both(worlds, (world, side) =>
        world.has(['textures', name]) ? ['textures', name] : user.paths[side],
      );
      const written = both(worlds, (world, side) => paths[side] && world.written(paths[side]));
      const forms = both(worlds, (world, side) => world.read(world.scene.textures[ids[side]]));
      const [typed, found] = [mismatches(...written), mismatches(...forms)];
      const isRepainted = found.every(({ before }) => before instanceof NormalValue);
      // Where the text is the same, an image file or another texture was edited.
      const how =
        typed.length > 0
          ? describeMismatches(typed)
          : found.length === 0
            ? 'it differs with other seeds'
            : isRepainted
              ? 'its pixels differ'
              : describeMismatches(found);
      const spots = both(worlds, (world, side) => paths[side] && world.spot(paths[side]));
      const time = timeOfFirstDifference(both(forms, ({ animation }) => animation));
      const each = uses.map(
        ({ ids: [old, fresh], user: { marks, targets, undo } }): Change => ({
          kind: 'texture',
          what: name,
          spots,
          time,
          marks,
          targets,
          undo(draft) {
            draft.textures[fresh] = draft.textures[draft.oldTexture(old)];
            undo?.(draft);
          },
        }),
      );
      return merged(each, `texture ${name}: ${how}`);
    });
  }
}

/** When two animations first show different frames. */
function timeOfFirstDifference([one, other]: Both<Animation<NormalValue> | undefined>): number | undefined {
  if (!one || !other) return undefined;
  const count = 2 * Math.max(one.frames.length, other.frames.length);
  const times = [one, other].flatMap(({ rate }) =>
    Array.from({ length: count }, (_, at) => (at + 0.5) / rate),
  );
  return bestTime(times, (time) => {
    const [a, b] = [one, other].map((animation) => frameAt(animation, time));
    return Number(!areAlike(a, b));
  });
}
