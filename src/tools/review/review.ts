// Lists what changed between two scenes, in the terms of the scene file.

import type { Place } from '../../base/errors.ts';
import { groupBy } from '../../base/math/lists.ts';
import { grouped } from '../../base/words.ts';
import { CHANGE_KINDS } from '../../compare/results.ts';
import { compareMaps } from './cells.ts';
import { type Change, type Draft, merged } from './change.ts';
import { entityChanges } from './entity-changes.ts';
import { mazeChanges } from './maze.ts';
import { settingChanges, viewChanges } from './settings.ts';
import { TextureEdits } from './textures.ts';
import { tileChanges } from './tiles.ts';
import { type Both, both, type Version, worldsOf } from './world.ts';

/** The most changes of one kind to list. Any more are counted in one line. */
const MOST_LISTED = 30;

export function findChanges(versions: Both<Version>): Change[] {
  const worlds = worldsOf(versions);
  const textures = new TextureEdits(worlds);
  const maps = compareMaps(worlds, textures);
  const { patches, isWholesale, redefined, newTiles } = maps;
  const maze = mazeChanges(worlds, maps);
  const entities = entityChanges(worlds, textures, isWholesale);
  const withGround = (change: Change): Change => andUndo(change, entities.followGround);
  const isNewMaze = isWholesale && worlds.every((world) => world.written(['map', 'maze']) !== undefined);
  const changes = [
    ...patches.map((patch) => withGround(andUndo(patch, entities.undoWithMap))),
    ...tileChanges(worlds, [...redefined, ...maze.redefined], newTiles, textures).map(withGround),
    ...maze.changes,
    ...entities.changes,
    ...settingChanges(worlds, textures).map(withGround),
    ...viewChanges(worlds, isNewMaze),
    // This comes last, since the calls above collect the texture edits.
    ...textures.changes(),
  ];
  const byKind = groupBy(changes, ({ kind }) => kind);
  return CHANGE_KINDS.flatMap((kind) => {
    const listed = byKind.get(kind) ?? [];
    if (listed.length <= MOST_LISTED) return listed;
    const rest = listed.splice(MOST_LISTED - 1);
    return [
      ...listed,
      merged(rest, `${grouped(rest.length)} more changes to ${kind === 'cells' ? kind : `${kind}s`}`),
    ];
  });
}

/** The same change, with more to undo after it. */
function andUndo(change: Change, more: (draft: Draft) => void): Change {
  return {
    ...change,
    undo(draft) {
      change.undo?.(draft);
      more(draft);
    },
  };
}

/** Where each change was written, in each scene. */
export function locateChanges(
  versions: Both<Version>,
  changes: readonly Change[],
): Both<Place | undefined>[] {
  const places = both(versions, (version, side) => {
    const { origins } = version.cutFrom ?? version;
    const written = changes.filter(({ spots }) => spots[side]);
    const found =
      written.length > 0 ? origins?.source.locate?.(written.flatMap(({ spots }) => spots[side] ?? [])) : [];
    return new Map(written.map((change, at) => [change, found?.[at]]));
  });
  return changes.map((change) => both(places, (byChange) => byChange.get(change)));
}
