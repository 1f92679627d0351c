// Compares tile definitions, and describes those that changed.

import { columnAndRow } from '../../base/math/cells.ts';
import { groupBy } from '../../base/math/lists.ts';
import { hex, quote } from '../../base/words.ts';
import { openingAt } from '../../render/level/blocks.ts';
import { hasCeiling, tileAt } from '../../render/model/layout.ts';
import { FACES, type Face, OUTWARD, type Panel, type Scene, type Tile } from '../../render/model/scene.ts';
import { PLAIN_PANEL } from '../../scene/schema/panel.ts';
import { PLAIN_TILE } from '../../scene/schema/scene.ts';
import type { Path } from '../../scene/source.ts';
import {
  bestTime,
  type Change,
  type Draft,
  merged,
  type ViewTarget,
  withTextures,
  withWallHeight,
} from './change.ts';
import {
  areAlike,
  describeMismatches,
  type Mismatch,
  mismatches,
  type NormalForm,
  type NormalFormOf,
  NormalValue,
  shortList,
  signatureOf,
  textOf,
} from './normal-form.ts';
import type { TextureEdits } from './textures.ts';
import { type Both, both, type World } from './world.ts';

/** The tile of some cells in the older scene, and that of the same cells in the newer. */
export interface TilePair {
  readonly indices: Both<number>;
  readonly found: readonly Mismatch[];
}

/** The keys that a tile takes from the scene, unless it has its own. */
const INHERITED = ['floor', 'ceiling', 'ambient'] as const;

function inherits(world: World, index: number, key: Path[number]): boolean {
  const { symbol } = world.scene.tiles[index];
  return INHERITED.some((each) => each === key) && !world.has(['tiles', symbol, key]);
}

/** Whether a tile takes this key from the scene in both versions. Only their files can tell. */
function isOfScene(worlds: Both<World>, indices: Both<number>, key: keyof Tile): boolean {
  return (
    worlds[1].origins !== undefined && worlds.every((world, side) => inherits(world, indices[side], key))
  );
}

function readTile(world: World, tile: Tile) {
  const { wall, panel, ambient = [1, 1, 1] } = tile;
  const isGrey = ambient.every((level) => level === ambient[0]);
  return {
    wall: wall && Object.fromEntries(FACES.map((face) => [face, world.look(wall[face])])),
    floor: world.look(tile.floor ?? wall?.north),
    ceiling: hasCeiling(tile) ? world.look(tile.ceiling) : undefined,
    class: tile.class,
    height: tile.height,
    ceilingHeight: tile.ceilingHeight,
    lintel: hasCeiling(tile) ? world.look(tile.lintel ?? tile.ceiling) : undefined,
    panel: panel && readPanel(world, panel),
    ambient: new NormalValue(
      signatureOf(ambient),
      isGrey ? textOf(ambient[0]) : hex(ambient.map((level) => level * 255)),
    ),
    ...PLAIN_TILE.withDefaults(tile),
  } satisfies NormalFormOf<Omit<Tile, 'symbol' | 'title'>>;
}

function readPanel(world: World, panel: Panel): NormalFormOf<Panel> {
  const { texture, offset, open } = panel;
  const isStill = open.every((key) => key.open === open[0].open);
  return {
    texture: world.look(texture),
    ...PLAIN_PANEL.withDefaults(panel),
    offset,
    open: isStill ? open[0].open : open,
  };
}

/** Leaves out what only follows from another key. `isTurned` says whether the panel of any cell runs another way. */
export function tileMismatches(worlds: Both<World>, indices: Both<number>, isTurned: boolean): Mismatch[] {
  const tiles = both(worlds, ({ scene }, side) => scene.tiles[indices[side]]);
  const isOnBoth = (test: (tile: Tile, scene: Scene) => boolean): boolean =>
    tiles.every((tile, side) => test(tile, worlds[side].scene));
  const follows: Record<string, boolean> = {
    floor: isOnBoth(({ floor }) => floor === undefined),
    ceiling: tiles[0].ceiling !== undefined && tiles[1].ceiling !== undefined && !isOnBoth(hasCeiling),
    lintel: isOnBoth(({ lintel }) => lintel === undefined),
    height: isOnBoth(({ height }, { wallHeight }) => height === wallHeight),
    ceilingHeight: isOnBoth(({ ceilingHeight }, { wallHeight }) => ceilingHeight === wallHeight),
  };
  const found = mismatches(...both(worlds, (world, side) => readTile(world, tiles[side])));
  return found.filter(({ path: [key, inner] }) => !follows[key] && (inner !== 'along' || isTurned));
}

function nameOf({ symbol, title }: Tile): string {
  return title?.replace(/^tile /, '') ?? quote(symbol);
}

/** As in `"D" (panel gate)`. */
export function describeTile({ scene }: World, index: number): string {
  const { wall, panel, floor } = scene.tiles[index];
  if (index === 0) return 'void';
  const [role, id] = panel ? ['panel', panel.texture] : wall ? ['wall', wall.north] : ['floor', floor];
  return `${nameOf(scene.tiles[index])} (${id === undefined ? 'open' : `${role} ${scene.textures[id].name}`})`;
}

/** One change for each key of a tile. Tiles that changed in the same way, as by the scene's `floor`, share one. */
export function tileChanges(
  worlds: Both<World>,
  pairs: readonly TilePair[],
  newTiles: readonly number[],
  textures: TextureEdits,
): Change[] {
  const edits = pairs.flatMap(({ indices, found }) => {
    const tiles = both(worlds, ({ scene }, side) => scene.tiles[indices[side]]);
    const isOwn = ([key]: Path, side: 0 | 1): boolean => !inherits(worlds[side], indices[side], key);
    const pathsOf = (path: Path): Both<Path> =>
      both(tiles, ({ symbol }, side) => (isOwn(path, side) ? ['tiles', symbol, ...path] : path));
    const placesOf = (path: Path): Pick<Change, 'marks' | 'targets'> => ({
      marks: (side) => cellsOf(worlds[side].scene, indices[side]),
      targets: () => targetsOf(worlds[1].scene, indices[1], path),
    });
    const rest = textures.extract(found, ({ path }) => {
      const paths = both(pathsOf(path), (each, side) =>
        path[0] === 'wall' && !worlds[side].has(each) ? each.slice(0, -1) : each,
      );
      return { paths, ...placesOf(path) };
    });
    return Array.from(
      groupBy(rest, ({ path }) => path[0] as keyof Tile),
      ([key, some]) => {
        const [{ path }] = some;
        const isScenes = isOfScene(worlds, indices, key);
        const isDoor = some.every(({ path: [, inner] }) => inner === 'open' || inner === 'door');
        const change: Change = {
          kind: isScenes ? 'setting' : isDoor ? 'door' : 'tile',
          what: describeMismatches(isScenes ? [sceneMismatch(worlds, some[0])] : withoutFaces(some)),
          spots: both(pathsOf(path), (each, side) => worlds[side].spot(each)),
          time: isDoor ? doorTime(both(tiles, ({ panel }) => (panel as Panel).open)) : undefined,
          ...placesOf(path),
          undo(draft) {
            // New tiles have no pair of their own, but inherited the same edit.
            const heirs = (isScenes ? newTiles : []).filter(
              (index) =>
                areAlike(draft.tiles[index][key] as NormalForm, tiles[1][key] as NormalForm) &&
                inherits(worlds[1], index, key),
            );
            for (const index of [indices[1], ...heirs])
              draft.tiles[index] = { ...draft.tiles[index], [key]: draft.oldTile(indices[0])[key] };
          },
        };
        return { change, name: indices[1] === 0 ? 'void' : nameOf(tiles[1]), key };
      },
    );
  });
  const groups = groupBy(edits, ({ change, key }) => (change.kind === 'setting' ? key : change.what));
  return Array.from(groups.values(), (group) => {
    const { kind, what } = group[0].change;
    const subject = `${kind}${group.length > 1 ? 's' : ''} ${shortList(group, ({ name }) => name)}`;
    return merged(
      group.map(({ change }) => change),
      kind === 'setting' ? what : `${subject}: ${what}`,
    );
  });
}

/**
 * One of the older scene's tiles, to put back in a cell. It has the draft's textures, wall height and inherited keys,
 * since edits to those are other changes, which are undone first or not at all.
 */
export function restoredTile(
  worlds: Both<World>,
  redefined: readonly TilePair[],
  textures: TextureEdits,
  draft: Draft,
  index: number,
): Tile {
  const [old, fresh] = both(worlds, ({ scene }) => scene);
  const tile = withTextures(old.tiles[index], (id) => textures.editedFrom(id) ?? draft.oldTexture(id));
  for (const key of INHERITED.filter((each) => inherits(worlds[0], index, each))) {
    // A tile that kept its cells, and inherited the same value, has what this one would have now.
    const peer = redefined.find(
      ({ indices, found }) =>
        found.some(({ path }) => path[0] === key) &&
        areAlike(old.tiles[indices[0]][key], old.tiles[index][key]) &&
        isOfScene(worlds, indices, key),
    );
    if (peer) Object.assign(tile, { [key]: draft.tiles[peer.indices[1]][key] });
  }
  return withWallHeight(tile, old.wallHeight, draft.settings.wallHeight ?? fresh.wallHeight);
}

/** An ambient light also follows from the sun, and from whether there are lights. */
function sceneMismatch(worlds: Both<World>, mismatch: Mismatch): Mismatch {
  if (mismatch.path[0] !== 'ambient') return mismatch;
  const typed = both(worlds, (world) => world.written(['ambient']));
  const indoors = both(worlds, (world): NormalForm => world.written(['sun', 'indoors']) ?? 'default');
  if (typed[0] === typed[1] && indoors[0] !== indoors[1])
    return { path: ['sun', 'indoors'], before: indoors[0], after: indoors[1] };
  if (typed[0] === typed[1]) return mismatch;
  return { ...mismatch, before: typed[0] ?? 'default', after: typed[1] ?? 'default' };
}

/** If all four faces changed in the same way, reports one change to the wall. */
function withoutFaces(found: readonly Mismatch[]): readonly Mismatch[] {
  const ways = new Set(found.map((mismatch) => describeMismatches([{ ...mismatch, path: [] }])));
  const isWhole = found[0].path[0] === 'wall' && found.length === FACES.length && ways.size === 1;
  return isWhole ? [{ ...found[0], path: ['wall'] }] : found;
}

function doorTime(keys: Both<Panel['open']>): number | undefined {
  const times = [0, ...keys.flat().map(({ time }) => time)];
  return bestTime(times, (time) => Math.abs(openingAt(keys[0], time) - openingAt(keys[1], time)));
}

function* cellsOf({ grid: { cells, width } }: Scene, index: number): Generator<{ cell: [number, number] }> {
  for (let at = cells.indexOf(index); at >= 0; at = cells.indexOf(index, at + 1))
    yield { cell: columnAndRow(at, width) };
}

/** The faces of a cell that border a lower cell, and so can be seen. */
export function exposedFaces(scene: Scene, [i, j]: readonly [number, number]): Face[] {
  return FACES.filter((face) => {
    const beside = tileAt(scene, i + OUTWARD[face][0], j + OUTWARD[face][1]);
    return beside !== scene.tiles[0] && beside.height < tileAt(scene, i, j).height;
  });
}

function* targetsOf(scene: Scene, index: number, [key, inner]: Path): Generator<ViewTarget> {
  const isWall = key === 'wall' || (scene.tiles[index].wall && (key === 'height' || key === 'ambient'));
  const kind =
    key === 'panel' || key === 'floor' ? key : String(key).startsWith('ceiling') ? 'ceiling' : undefined;
  for (const { cell } of cellsOf(scene, index)) {
    if (!isWall)
      yield {
        side: 1,
        target: { cell, kind: kind === 'ceiling' && !hasCeiling(scene.tiles[index]) ? undefined : kind },
      };
    else
      for (const face of exposedFaces(scene, cell))
        if (face === (inner ?? face)) yield { side: 1, target: { cell, face } };
  }
}
