// Describes the sprites, lights and things that were added, removed, moved or changed.

import { columnAndRow } from '../../base/math/cells.ts';
import { groupBy } from '../../base/math/lists.ts';
import { length, shortTurn } from '../../base/math/trig.ts';
import { counted, grouped, rounded } from '../../base/words.ts';
import type { ChangeKind } from '../../compare/results.ts';
import { groundAt } from '../../render/model/layout.ts';
import { movedSprites } from '../../render/model/motion.ts';
import type { Sprite } from '../../render/model/scene.ts';
import { pathName } from '../../scene/problems.ts';
import type { Path } from '../../scene/source.ts';
import { bestTime, boundingArea, type Change, type Draft, type ViewTarget } from './change.ts';
import { type Entity, type Match, matchEntities, spotInWhole } from './entities.ts';
import { areAlike, describeMismatches, type Mismatch, mismatches, type NormalForm } from './normal-form.ts';
import type { TextureEdits } from './textures.ts';
import { type Both, both, type World } from './world.ts';

/** More identical changes than this are reported as one. */
const MOST_ALIKE = 5;

interface Edit {
  readonly match: Match;
  readonly verb: 'added' | 'removed' | 'moved' | 'changed';
  /** What differs, apart from its position. */
  readonly found: readonly Mismatch[];
}

/**
 * If the map changed `wholesale`, the sprites and lights that its tiles place come and go with it. They are not listed
 * as changes of their own, and `undoWithMap` undoes them. `followGround` puts back those whose floor has been put back.
 */
export function entityChanges(
  worlds: Both<World>,
  textures: TextureEdits,
  wholesale: boolean,
): { changes: Change[] } & Record<'undoWithMap' | 'followGround', (draft: Draft) => void> {
  const [sprites, lights] = [matchEntities(worlds, 'sprite'), matchEntities(worlds, 'light')];
  const isWithMap = (match: Match): boolean =>
    wholesale && match[0]?.cell !== match[1]?.cell && match.every((each) => !each || each.cell !== undefined);
  const sorted = groupBy([...sprites.matches, ...lights.matches], isWithMap);
  const edits = (sorted.get(false) ?? []).flatMap((match) => editOf(worlds, match, textures) ?? []);

  const byThing = groupBy(edits, (edit) => thingKey(worlds, edit));
  const things = [...byThing].flatMap(([key, some]) =>
    key !== undefined && isWholeThing(worlds, some) ? [some] : [],
  );
  const inThings = new Set(things.flat());
  const lone = edits.filter((edit) => !inThings.has(edit)).map((edit) => [edit]);
  const changes = [
    ...groupEdits(things, (some) => describeThingEdit(worlds, some), 'thing'),
    ...groupEdits(lone, ([edit]) => describeEdit(edit)),
  ].map(({ kind, what, edits, path }) =>
    changeOf(
      worlds,
      kind,
      what,
      edits.map(({ match }) => match),
      path,
    ),
  );
  const swaps = sprites.swapped.map((match) =>
    changeOf(
      worlds,
      'sprite',
      `sprite ${match[1].looks} at ${describePosition(match[1])} is now in front of another there`,
      [match],
      [],
    ),
  );
  const carried = [...sprites.carried, ...lights.carried];
  const hasOldGround = (draft: Draft, { x, y }: Entity): boolean =>
    draft.groundAt(x, y) === groundAt(worlds[0].scene, x, y);
  return {
    changes: [...changes, ...swaps],
    undoWithMap: (draft) => undo(draft, sorted.get(true) ?? []),
    followGround: (draft) =>
      undo(
        draft,
        carried.filter(([old]) => hasOldGround(draft, old)),
      ),
  };
}

const newest = ([old, fresh]: Match): Entity => (fresh ?? old) as Entity;
const describePosition = ({ x, y }: { x: number; y: number }): string => `(${rounded(x)}, ${rounded(y)})`;

function editOf(worlds: Both<World>, match: Match, textures: TextureEdits): Edit | undefined {
  const [old, fresh] = match;
  if (!old || !fresh) return { match, verb: old ? 'removed' : 'added', found: [] };
  const all = mismatches(old.form, fresh.form);
  const isMoved = all.some(({ path: [key] }) => key === 'x' || key === 'y');
  // A width follows from the height and the picture, unless it is given.
  const isSized = both(worlds, (world, side) => world.written([...(match[side]?.path ?? []), 'width'])).some(
    Boolean,
  );
  const isResized = all.some(({ path: [key] }) => key === 'height' || key === 'views');
  const reported = all
    .filter(({ path: [key] }) => key !== 'x' && key !== 'y' && (key !== 'width' || isSized || !isResized))
    .filter(({ path: [key] }) => key !== 'followsGround' || !all.some(({ path }) => path[0] === 'keys'))
    .map((each) => (each.path.join() === 'views' ? { ...each, path: ['texture'] } : each));
  const found = textures.extract(reported, ({ path }) => ({
    paths: both(worlds, (world, side) => {
      const own = match[side]?.path;
      return own && (world.written([...own, ...path]) === undefined ? own : [...own, ...path]);
    }),
    marks: (side) => marksOf([match], side),
    targets: () => targetsOf([match]),
    undo(draft) {
      const sprite = draft.sprites[fresh.index];
      if (sprite && !isSized)
        draft.sprites[fresh.index] = { ...sprite, width: draft.oldSprite(old.index).width };
    },
  }));
  if (!isMoved && found.length === 0) return undefined;
  return { match, verb: isMoved ? 'moved' : 'changed', found };
}

/** Where a thing stands and how it is turned, as far as that was written. */
function stanceOf(
  world: World,
  { thing, cell }: Entity,
): { x: number; y: number; z: NormalForm; angle: NormalForm } {
  const { x = 0, y = 0, offset = [0, 0] } = Object(world.written(thing?.path ?? []));
  const { width } = world.scene.grid;
  const [left, top] = cell === undefined ? [x, y] : [(cell % width) + 0.5, Math.floor(cell / width) + 0.5];
  return { x: left + offset[0], y: top + offset[1], z: thing?.z, angle: thing?.angle };
}

/** A key shared by all the parts of a thing that was added, removed or moved. */
function thingKey(worlds: Both<World>, { match }: Edit): string | undefined {
  if (match.some((each) => each && !each.thing)) return undefined;
  const [old, fresh] = both(match, (each, side) => each && stanceOf(worlds[side], each));
  if (areAlike(old, fresh)) return undefined;
  const { thing, cell } = newest(match);
  return JSON.stringify([!old, !fresh, thing?.path, cell]);
}

/** False if a prop only gained or lost one part, which does not make it a new thing. */
function isWholeThing(worlds: Both<World>, edits: readonly Edit[]): boolean {
  const [{ match }] = edits;
  const prop = Object(worlds[match[1] ? 1 : 0].written(['props', newest(match).thing?.owner.prop ?? '']));
  return !match.includes(undefined) || edits.length === [prop.sprite ?? [], prop.light ?? []].flat().length;
}

interface EditText {
  /** As in "oak". */
  readonly name: string;
  readonly places: Both<string | undefined>;
  readonly verb: Edit['verb'];
  readonly how: string;
  /** The path to its first changed key. */
  readonly path: Path;
  /** The path of its definition, if a tile or a prop places it many times. */
  readonly definition?: string;
}

function describeEdit({ match, verb, found }: Edit): EditText {
  const { looks, path, kind } = newest(match);
  const isShared = path !== undefined && path[0] !== `${kind}s`;
  return {
    name: (match[0] ?? { looks }).looks,
    places: both(match, (each) => each && describePosition(each)),
    verb,
    how: describeMismatches(found),
    path: found[0]?.path ?? [],
    definition: isShared && match[0] && match[0].cell === match[1]?.cell ? pathName(path) : undefined,
  };
}

function describeThingEdit(worlds: Both<World>, [{ match, verb }]: readonly Edit[]): EditText {
  const stances = both(match, (each, side) => each && stanceOf(worlds[side], each));
  const places = both(stances, (stance) => stance && describePosition(stance));
  const name = newest(match).thing?.owner.prop ?? '';
  if (match.includes(undefined)) return { name, places, verb, how: '', path: [] };
  const how = describeMismatches(mismatches(...both(stances, (stance) => ({ ...stance, x: 0, y: 0 }))));
  return { name, places, verb: places[0] === places[1] ? 'changed' : 'moved', how, path: [] };
}

/** Each item is reported separately, unless the change is to a shared definition or many items changed in the same way. */
function groupEdits(items: readonly Edit[][], describe: (item: Edit[]) => EditText, forced?: ChangeKind) {
  const worded = items.map((edits) => ({
    edits,
    kind: forced ?? newest(edits[0].match).kind,
    ...describe(edits),
  }));
  const groups = groupBy(worded, ({ kind, name, verb, how, definition }) =>
    [kind, name, verb, how, definition].join('\n'),
  );
  return [...groups.values()].flatMap((group) => {
    const [{ kind, name, verb, how, definition, path }] = group;
    const details = how ? `: ${how}` : '';
    if (group.length > (definition ? 1 : MOST_ALIKE)) {
      const subject = definition
        ? `${definition}, in ${counted(group.length, 'place')},`
        : `${grouped(group.length)} ${kind}s ${name}`;
      return [
        { kind, path, what: `${subject} ${verb}${details}`, edits: group.flatMap(({ edits }) => edits) },
      ];
    }
    return group.map(({ edits, places: [from, to] }) => {
      const action =
        verb === 'moved'
          ? `moved from ${from} to ${to}`
          : verb === 'changed'
            ? `at ${to}`
            : `at ${to ?? from} ${verb}`;
      const subject = kind === 'light' && verb === 'changed' ? kind : `${kind} ${name}`;
      return { kind, path, what: `${subject} ${action}${details}`, edits };
    });
  });
}

function changeOf(
  worlds: Both<World>,
  kind: ChangeKind,
  what: string,
  matches: readonly Match[],
  inner: Path,
): Change {
  const [first] = matches;
  const sideOf = (side: 0 | 1): Entity[] => matches.flatMap((match) => match[side] ?? []);
  const tiles = both(worlds, ({ scene }) => scene.tiles);
  const spots = both(worlds, (world, side) => {
    if (world.cutFrom) return spotInWhole(world.cutFrom, first);
    const { path, thing, cell } = first[side] ?? newest(first);
    const owner = first[side] ? side : 1 - side;
    if (cell !== undefined) {
      // What a tile places comes and goes by an edit of the map, unless the cell kept its symbol.
      const { width } = worlds[owner].scene.grid;
      const [i, j] = columnAndRow(cell, width);
      const symbols = both(
        worlds,
        ({ scene: { grid } }, each) => tiles[each][grid.cells[j * grid.width + i]]?.symbol,
      );
      if (symbols[0] !== symbols[1] && first[0]?.cell !== first[1]?.cell) return world.cellSpot(i, j);
    }
    if (!first[side] || !path) return undefined;
    return world.spot(kind === 'thing' && thing ? thing.path : [...path, ...inner]);
  });
  const cellOf = ({ x, y }: Entity) => ({ x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 });
  return {
    kind,
    what,
    spots,
    area: boundingArea([...sideOf(0), ...sideOf(1)].map(cellOf)),
    time: timeOfLargestMove(worlds, first),
    marks: (side) => marksOf(matches, side),
    targets: () => targetsOf(matches),
    undo: (draft) => undo(draft, matches),
  };
}

function marksOf(matches: readonly Match[], side: 0 | 1): { x: number; y: number }[] {
  return matches.map((match) => match[side] ?? newest(match)).map(({ x, y }) => ({ x, y }));
}

function* targetsOf(matches: readonly Match[]): Generator<ViewTarget> {
  for (const match of matches) {
    for (const side of [1, 0] as const) {
      if (!match[side]) continue;
      const { kind, index, x, y, z } = match[side];
      yield { side, target: kind === 'sprite' ? { sprite: index } : { x, y, z } };
      if (kind === 'light') yield { side, target: { x, y } };
    }
  }
}

function undo(draft: Draft, matches: readonly Match[]): void {
  for (const match of matches) {
    const [old, fresh] = match;
    if (newest(match).kind === 'light')
      draft.lights[fresh?.index ?? draft.lights.length] = old && draft.oldLight(old.index);
    else draft.sprites[fresh?.index ?? draft.sprites.length] = old && draft.oldSprite(old.index);
  }
}

/** When a sprite with keys is furthest from where it was. */
function timeOfLargestMove(worlds: Both<World>, [old, fresh]: Match): number | undefined {
  if (old?.kind !== 'sprite' || !fresh) return undefined;
  const indices = [old.index, fresh.index];
  const scenes = both(worlds, ({ scene }, side) => ({
    ...scene,
    motions: scene.motions?.filter(({ sprite }) => sprite === indices[side]),
  }));
  const times = scenes.flatMap(({ motions = [] }) => motions.flatMap((motion) => motion.times));
  return bestTime(times, (time) => {
    const [a, b] = both(
      scenes,
      (scene, side) =>
        movedSprites(scene, { time })?.get(indices[side]) ?? (scene.sprites as Sprite[])[indices[side]],
    );
    return length(a.x - b.x, a.y - b.y) + Math.abs(a.z - b.z) + Math.abs(shortTurn(a.angle, b.angle)) / 360;
  });
}
