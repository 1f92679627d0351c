// Compares two maps cell by cell. It distinguishes cells that were given another tile from tiles whose definition
// changed.

import type { Rectangle } from '../../base/bitmap.ts';
import { groupBy } from '../../base/math/lists.ts';
import { counted, dimensions, grouped } from '../../base/words.ts';
import { runsAlongY, terrainOf } from '../../render/level/blocks.ts';
import { tileAt, tileIndexAt } from '../../render/model/layout.ts';
import type { Panel, Tile } from '../../render/model/scene.ts';
import type { Change, Draft } from './change.ts';
import { describeMismatches, mismatches, shortList } from './normal-form.ts';
import type { TextureEdits } from './textures.ts';
import { describeTile, exposedFaces, restoredTile, type TilePair, tileMismatches } from './tiles.ts';
import { type Both, both, type World } from './world.ts';

/** With more separate patches of changed cells than this, the map changed as a whole. */
const MOST_PATCHES = 30;
/** The mark of a changed cell that is in no patch yet. Patches are numbered from 1. */
const CHANGED = 255;
/** If one tile replaced another everywhere, in more cells than this, it counts as renamed and redefined. */
const FEW_CELLS = 8;

interface Overlap extends TilePair {
  readonly cells: number;
}

export interface MapChanges {
  readonly patches: readonly Change[];
  /** Whether the one patch is the whole map, as when a maze has a new seed. */
  readonly isWholesale: boolean;
  readonly redefined: readonly TilePair[];
  /** The newer scene's tiles that lie only in changed cells. */
  readonly newTiles: readonly number[];
  /** Whether some cell has the one tile in the older scene, and the other in the newer. */
  shareCell(indices: Both<number>): boolean;
}

const keyOf = (before: number, after: number): number => (before << 16) | after;

export function compareMaps(worlds: Both<World>, textures: TextureEdits): MapChanges {
  const [before, after] = both(worlds, ({ scene }) => scene.grid);
  const overlay = new Overlay(
    worlds,
    Math.max(before.width, after.width),
    Math.max(before.height, after.height),
    (draft, index) => restoredTile(worlds, redefined, textures, draft, index),
  );
  const overlaps = overlay.overlaps();
  const shared = new Set(overlaps.map(({ indices }) => keyOf(...indices)));
  const shareCell = (indices: Both<number>): boolean => shared.has(keyOf(...indices));
  const [from, to] = [0, 1].map((side) => groupBy(overlaps, ({ indices }) => indices[side]));
  const isRedefined = ({ indices, found, cells }: Overlap): boolean => {
    if (found.every((mismatch) => textures.explains(mismatch))) return true;
    const rivals = [from.get(indices[0]), to.get(indices[1])] as Overlap[][];
    const [old, fresh] = both(worlds, ({ scene }, side) => scene.tiles[indices[side]]);
    const isWhole = !indices.includes(0) && rivals.every(({ length }) => length === 1);
    // A tile with a title has a symbol that an importer made up.
    if (old.title || fresh.title) return isWhole && (old.title === fresh.title || cells > FEW_CELLS);
    if (old.symbol !== fresh.symbol) return isWhole && cells > FEW_CELLS;
    // Symbols may have been reassigned, so that the same symbol now means an unrelated tile.
    return !rivals.some((some) => some.some((rival) => rival.found.length === 0 && rival.cells > cells));
  };
  const differing = groupBy(
    overlaps.filter(({ found }) => found.length > 0),
    isRedefined,
  );
  const redefined: TilePair[] = differing.get(true) ?? [];
  const replaced = differing.get(false);
  const isReplaced = new Set(replaced);
  const newTiles = [...to].flatMap(([index, some]) =>
    some.every((each) => isReplaced.has(each)) ? index : [],
  );
  const tiles = { redefined, newTiles, shareCell };
  if (!replaced) return { patches: [], isWholesale: false, ...tiles };

  overlay.mark(new Set(replaced.map(({ indices }) => keyOf(...indices))));
  const mazes = both(worlds, (world) => world.written(['map', 'maze']));
  const mazeEdits = mazes.includes(undefined) ? [] : mismatches(...mazes);
  const patches = mazeEdits.length > 0 ? undefined : overlay.patches();
  if (patches) return { patches, isWholesale: false, ...tiles };

  const cells = counted(
    replaced.reduce((total, overlap) => total + overlap.cells, 0),
    'cell',
  );
  const whole = overlay.changeIn(
    { x: 0, y: 0, width: overlay.width, height: overlay.height },
    (mark) => mark > 0,
  );
  const change: Change =
    mazeEdits.length > 0
      ? {
          ...whole,
          what: `maze: ${describeMismatches(mazeEdits)}, which changes ${cells}`,
          spots: both(worlds, (world) => world.spot(['map', 'maze', ...mazeEdits[0].path])),
        }
      : { ...whole, what: `${cells} in more than ${MOST_PATCHES} places: ${overlay.describe(replaced)}` };
  return { patches: [change], isWholesale: true, ...tiles };
}

/** The two maps, aligned at their north-west corners. Beyond its edge, a map is void. */
class Overlay {
  private marks = new Uint8Array();

  constructor(
    private readonly worlds: Both<World>,
    readonly width: number,
    readonly height: number,
    private readonly restoredTile: (draft: Draft, index: number) => Tile,
  ) {}

  private keyAt(i: number, j: number): number {
    const { worlds } = this;
    return keyOf(tileIndexAt(worlds[0].scene.grid, i, j), tileIndexAt(worlds[1].scene.grid, i, j));
  }

  /** Each pair of tiles that share a cell. */
  overlaps(): Overlap[] {
    const { worlds, width, height } = this;
    const terrains = both(worlds, ({ scene }) => terrainOf(scene));
    const tallyOf = (key: number, cells = 0) => {
      const indices = [key >>> 16, key & 0xffff] as const;
      const panels = both(worlds, ({ scene }, side) => scene.tiles[indices[side]].panel as Panel);
      const mayTurn = panels.every(Boolean) && panels[0].along !== panels[1].along;
      return { indices, cells, panels, mayTurn, isTurned: false };
    };
    const tallies = new Map([[0, tallyOf(0)]]);
    for (let j = 0; j < height; j++) {
      for (let i = 0; i < width; i++) {
        const key = this.keyAt(i, j);
        let tally = tallies.get(key);
        if (!tally) {
          tally = tallyOf(key);
          tallies.set(key, tally);
        }
        tally.cells++;
        if (tally.mayTurn)
          tally.isTurned ||=
            runsAlongY(terrains[0], tally.panels[0], i, j) !== runsAlongY(terrains[1], tally.panels[1], i, j);
      }
    }
    // Void comes last, since it is the worst place to look at a change that all tiles share.
    return Array.from(tallies.values(), ({ indices, cells, isTurned }) => ({
      indices,
      cells,
      found: tileMismatches(worlds, indices, isTurned),
    })).sort((a, b) => Number(a.indices[1] === 0) - Number(b.indices[1] === 0));
  }

  mark(keys: ReadonlySet<number>): void {
    const { width, height } = this;
    this.marks = new Uint8Array(width * height);
    for (let j = 0; j < height; j++)
      for (let i = 0; i < width; i++) if (keys.has(this.keyAt(i, j))) this.marks[j * width + i] = CHANGED;
  }

  /** Marked cells that touch, at a side or a corner, are one change. Gives nothing if there are too many. */
  patches(): Change[] | undefined {
    const patches: Change[] = [];
    for (let start = this.marks.indexOf(CHANGED); start >= 0; start = this.marks.indexOf(CHANGED, start)) {
      if (patches.length === MOST_PATCHES) return undefined;
      patches.push(this.flood(start, patches.length + 1));
    }
    return patches;
  }

  private flood(start: number, number: number): Change {
    const { marks, width, height } = this;
    const counts = new Map<number, number>();
    let [left, top, right, bottom, total] = [width, height, 0, 0, 0];
    marks[start] = number;
    for (let front = [start], next: number[] = []; front.length > 0; [front, next] = [next, []]) {
      for (const at of front) {
        const i = at % width;
        const j = (at - i) / width;
        const key = this.keyAt(i, j);
        counts.set(key, (counts.get(key) ?? 0) + 1);
        total++;
        left = Math.min(left, i);
        right = Math.max(right, i);
        top = Math.min(top, j);
        bottom = Math.max(bottom, j);
        for (let y = Math.max(j - 1, 0); y <= Math.min(j + 1, height - 1); y++) {
          for (let x = Math.max(i - 1, 0); x <= Math.min(i + 1, width - 1); x++) {
            if (marks[y * width + x] !== CHANGED) continue;
            marks[y * width + x] = number;
            next.push(y * width + x);
          }
        }
      }
    }
    const area = { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
    const where =
      total === 1
        ? `cell (${left}, ${top})`
        : `${grouped(total)} cells from (${left}, ${top}) to (${right}, ${bottom})`;
    const overlaps = Array.from(counts, ([key, cells]) => ({
      indices: [key >>> 16, key & 0xffff] as const,
      cells,
    }));
    const [old, fresh] = both(this.worlds, ({ scene }) => scene.grid);
    const isOnEdge =
      right >= Math.min(old.width, fresh.width) || bottom >= Math.min(old.height, fresh.height);
    const size = isOnEdge ? `; the map ${dimensions(old)} → ${dimensions(fresh)}` : '';
    const change = this.changeIn(area, (mark) => mark === number);
    const move = overlaps.length === 2 && !isOnEdge && this.describeMove(overlaps, area, number);
    return { ...change, what: move || `${where}: ${this.describe(overlaps)}${size}` };
  }

  /** Describes two replacements as one move, if a wall or a panel kept its shape and changed places with open cells. */
  private describeMove(
    overlaps: Pick<Overlap, 'indices' | 'cells'>[],
    area: Rectangle,
    patch: number,
  ): string | undefined {
    const { worlds } = this;
    const isSolid = (side: 0 | 1, index: number): boolean => {
      const { wall, panel } = worlds[side].scene.tiles[index];
      return Boolean(wall ?? panel);
    };
    const left = overlaps.find(({ indices }) => isSolid(0, indices[0]) && !isSolid(1, indices[1]));
    const entered = overlaps.find((overlap) => overlap !== left);
    if (!left || left.cells !== entered?.cells) return undefined;
    const [was, is] = [left, entered].map(({ indices }) =>
      both(worlds, (world, side) => describeTile(world, indices[side])),
    );
    if (was[0] !== is[1] || was[1] !== is[0]) return undefined;
    const cells = Array.from(
      this.cellsIn(area, (mark) => mark === patch),
      ({ cell }) => cell,
    );
    const [from, to] = [left, entered].map(({ indices }) =>
      cells.filter((cell) => this.keyAt(...cell) === keyOf(...indices)),
    );
    const keptShape = from.every((cell, at) =>
      [0, 1].every((axis) => to[at][axis] - cell[axis] === to[0][axis] - from[0][axis]),
    );
    const count = from.length > 1 ? `, in ${counted(from.length, 'cell')},` : '';
    return keptShape
      ? `${was[0]}${count} moved from (${from[0].join(', ')}) to (${to[0].join(', ')})`
      : undefined;
  }

  /** Lists the replacements, most common first. */
  describe(overlaps: Pick<Overlap, 'indices' | 'cells'>[]): string {
    return shortList(
      overlaps.sort((a, b) => b.cells - a.cells),
      ({ indices, cells }) =>
        both(this.worlds, (world, side) => describeTile(world, indices[side])).join(' → ') +
        (overlaps.length > 1 && cells > 1 ? ` in ${counted(cells, 'cell')}` : ''),
    );
  }

  private *cellsIn(area: Rectangle, isOwn: (mark: number) => boolean): Generator<{ cell: [number, number] }> {
    for (let j = area.y; j < area.y + area.height; j++)
      for (let i = area.x; i < area.x + area.width; i++)
        if (isOwn(this.marks[j * this.width + i])) yield { cell: [i, j] };
  }

  changeIn(area: Rectangle, isOwn: (mark: number) => boolean): Omit<Change, 'what'> {
    const { worlds, marks, width, restoredTile } = this;
    const cells = () => this.cellsIn(area, isOwn);
    const [{ cell: first }] = cells();
    return {
      kind: 'cells',
      spots: both(worlds, (world) => world.cellSpot(...first)),
      area,
      marks: cells,
      *targets() {
        for (const { cell } of cells()) {
          const [old, fresh] = both(worlds, ({ scene }) => tileAt(scene, ...cell));
          // A camera that fits beside the taller of the two tiles fits in both scenes.
          const side = old.height > fresh.height || fresh === worlds[1].scene.tiles[0] ? 0 : 1;
          const faces = exposedFaces(worlds[side].scene, cell);
          for (const face of faces) yield { side, target: { cell, face } };
          if (faces.length === 0) yield { side, target: { cell } };
        }
      },
      undo(draft) {
        for (let j = area.y; j < area.y + area.height; j++)
          for (let i = area.x; i < area.x + area.width; i++)
            if (isOwn(marks[j * width + i])) draft.restoreCell(i, j, (index) => restoredTile(draft, index));
      },
    };
  }
}
