// By custom a number or a colour is a wall. This finds those that the level's shape shows may be floor instead.

import { quote } from '../../base/words.ts';
import type { Treatment } from '../../options/importing.ts';
import type { Grid } from '../../render/model/scene.ts';
import type { SymbolMap } from '../../scene/map/map.ts';
import { flood } from '../flood.ts';
import { countOnEdge, countSymbols, edgeOf, type Suggestion, suggestSymbols } from '../symbols.ts';
import { findPieces, isLevel, type Pieces, type Shape } from './shape.ts';

export interface Verdict {
  /** The grid's shape once the doubtful symbols are open. */
  readonly shape: Shape;
  /** By symbol index. */
  readonly doubts: ReadonlyMap<number, Suggestion>;
}

/** The grid with some symbols taken for something else. */
interface Mended {
  readonly pieces: Pieces;
  readonly doubts: Map<number, Suggestion>;
}

/** The cells of one wall symbol. */
interface Wall {
  readonly id: number;
  cells: number;
  /** Cells that have their own symbol both in their row and in their column. */
  inPatch: number;
  /** Cells that are open on two opposite sides only. */
  inGap: number;
  /** The sides of its cells that touch open cells, and those that touch other walls. */
  openSides: number;
  wallSides: number;
  /** How often it touches the grid's edge, or what lies outside the level. */
  outer: number;
}

const FILLS_ROOM: Suggestion = { kind: 'floor', reason: 'it fills an area that is walled in like a room' };
/** Walls are doubted if they hide this share of the floor. A level may well have a few sealed rooms. */
const HIDDEN_SHARE = 1 / 5;
/** A symbol with more than this share of the outer wall is certainly a wall. */
const OUTER_SHARE = 1 / 20;
/** In cells. */
const SMALLEST_ROOM = 16;
/** Each costs a pass over the grid. */
const MOST_BARRIERS = 6;

/** Tests a grid whose symbols have these `kinds`. Those that the user has `settled` are never doubted. */
export function judgeGrid(map: SymbolMap, kinds: readonly Treatment[], settled: readonly boolean[]): Verdict {
  const pieces = findPieces(map.grid, openKinds(kinds));
  const mended = openHiddenFloor(map, kinds, settled, pieces);
  const best = [mended, { pieces, doubts: new Map<number, Suggestion>() }].find((each) =>
    isLevel(each.pieces.shape),
  );
  const found = best ?? swapFloor(map, kinds, settled) ?? openRoomsInField(map.grid, kinds, pieces);
  // A wall that the user has confirmed was still opened for the test, so that the answer raises no new question.
  const doubts = new Map([...(found?.doubts ?? [])].filter(([id]) => !settled[id]));
  return { shape: (found?.pieces ?? pieces).shape, doubts };
}

function openKinds(kinds: readonly Treatment[]): boolean[] {
  return kinds.map((kind) => kind !== 'wall');
}

/** The cause of the error, or of the guess, for a symbol that is in doubt. */
export function describeDoubt(symbol: string): string {
  return `the shape of the level leaves it unclear what ${quote(symbol)} is`;
}

/** Opens the walls that fill rooms or, if there are none, those that cut the floor into pieces. */
function openHiddenFloor(
  map: SymbolMap,
  kinds: readonly Treatment[],
  settled: readonly boolean[],
  first: Pieces,
): Mended {
  const { grid } = map;
  const isOpen = openKinds(kinds);
  const doubts = new Map<number, Suggestion>();
  let pieces = first;
  const isMuch = (hidden: number): boolean =>
    hidden > 0 && hidden >= HIDDEN_SHARE * (pieces.sizes[pieces.main] + hidden);
  const open = (id: number, suggestion: Suggestion): void => {
    doubts.set(id, suggestion);
    isOpen[id] = true;
  };

  const rooms = findInnerWalls(grid, isOpen, pieces).filter(
    ({ id, cells, inPatch, openSides, wallSides }) =>
      !settled[id] && 2 * inPatch > cells && wallSides >= 2 * openSides,
  );
  if (isMuch(rooms.reduce((sum, { cells }) => sum + cells, 0))) {
    for (const { id } of rooms) open(id, FILLS_ROOM);
    // This level does not keep the custom, so no other symbol in its rooms is sure to be a wall.
    const others = findInnerWalls(grid, isOpen, findPieces(grid, isOpen)).filter(({ outer }) => outer === 0);
    const known = kinds.map((kind, id): Treatment | undefined => doubts.get(id)?.kind ?? kind);
    for (const { id } of others) known[id] = undefined;
    const suggestions = suggestSymbols(map, known);
    for (const { id, openSides, wallSides } of others.filter((wall) => wall.openSides > 0)) {
      const suggestion = suggestions.get(id) as Suggestion;
      const isPassage = suggestion.kind === 'wall' && wallSides > 3 * openSides;
      doubts.set(
        id,
        isPassage ? { kind: 'floor', reason: 'it runs between walls like a corridor' } : suggestion,
      );
      isOpen[id] = doubts.get(id)?.kind !== 'wall';
    }
    return { pieces: findPieces(grid, isOpen), doubts };
  }

  for (let round = 0; round < MOST_BARRIERS && isMuch(pieces.cutOff); round++) {
    const barrier = findBarrier(grid, findInnerWalls(grid, isOpen, pieces), pieces);
    if (!barrier) break;
    open(barrier.id, suggestBarrier(barrier));
    pieces = findPieces(grid, isOpen);
  }
  return { pieces, doubts };
}

/** What looks like open ground may be the margin around a level, whose floor then fills the rooms of a solid building. */
function openRoomsInField(grid: Grid, kinds: readonly Treatment[], pieces: Pieces): Mended | undefined {
  if (pieces.shape !== 'field') return undefined;
  const rooms = measureWalls(grid, openKinds(kinds), pieces).filter(
    ({ cells, inPatch, openSides, wallSides, outer }) =>
      cells >= SMALLEST_ROOM && 2 * inPatch > cells && wallSides > openSides + outer && wallSides < 2 * cells,
  );
  return { pieces, doubts: new Map(rooms.map(({ id }) => [id, FILLS_ROOM])) };
}

/** The walls that are not part of the outer wall. */
function findInnerWalls(grid: Grid, isOpen: readonly boolean[], pieces: Pieces): Wall[] {
  const walls = measureWalls(grid, isOpen, pieces);
  const mostOuter = OUTER_SHARE * walls.reduce((sum, { outer }) => sum + outer, 0);
  return walls.filter(({ cells, outer }) => cells > 0 && outer <= mostOuter);
}

function measureWalls(grid: Grid, isOpen: readonly boolean[], { labels, outside }: Pieces): Wall[] {
  const { width, height, cells } = grid;
  const walls = isOpen.map(
    (_, id): Wall => ({ id, cells: 0, inPatch: 0, inGap: 0, openSides: 0, wallSides: 0, outer: 0 }),
  );
  for (const cell of edgeOf(grid)) if (!isOpen[cells[cell]]) walls[cells[cell]].outer++;
  const steps = [1, -1, width, -width];
  // These look at the two neighbours along a row or a column.
  const hasLike = (cell: number, step: number): boolean =>
    cells[cell + step] === cells[cell] || cells[cell - step] === cells[cell];
  const countOpen = (cell: number, step: number): number =>
    Number(labels[cell + step] > 0) + Number(labels[cell - step] > 0);
  for (let j = 1; j < height - 1; j++) {
    for (let cell = j * width + 1; cell < (j + 1) * width - 1; cell++) {
      const id = cells[cell];
      if (isOpen[id]) continue;
      const wall = walls[id];
      for (const step of steps) {
        const label = labels[cell + step];
        if (cells[cell + step] === id) continue;
        if (label === 0) wall.wallSides++;
        else if (outside.has(label)) wall.outer++;
        else wall.openSides++;
      }
      wall.cells++;
      if (hasLike(cell, 1) && hasLike(cell, width)) wall.inPatch++;
      if (countOpen(cell, 1) + countOpen(cell, width) === 2 && countOpen(cell, 1) !== 1) wall.inGap++;
    }
  }
  return walls;
}

/** The wall that cuts off the most floor for each of its cells, as doors do. It must cut off more than it covers. */
function findBarrier(grid: Grid, walls: readonly Wall[], pieces: Pieces): Wall | undefined {
  const { width, cells } = grid;
  const { labels, sizes, outside } = pieces;
  /** For each wall, the pieces that lie on both sides of some stretch of it. */
  const parted = new Map(walls.map(({ id }) => [id, new Set<number>()]));
  const seen = new Uint8Array(cells.length);
  const included: boolean[] = [];
  const steps = [1, -1, width, -width];
  for (let seed = 0; seed < cells.length; seed++) {
    const found = labels[seed] || seen[seed] ? undefined : parted.get(cells[seed]);
    if (!found) continue;
    let first = 0;
    included[cells[seed]] = true;
    flood(grid, seed, included, seen, 1, (cell) => {
      for (const step of steps) {
        const label = labels[cell + step];
        if (!label || outside.has(label)) continue;
        first ||= label;
        if (label !== first) found.add(first).add(label);
      }
    });
    included[cells[seed]] = false;
  }
  let [best, bestRatio]: [Wall | undefined, number] = [undefined, 1];
  for (const wall of walls) {
    const parts = [...(parted.get(wall.id) ?? [])].map((label) => sizes[label]);
    const hidden = parts.reduce((sum, size) => sum + size, 0) - parts.reduce((a, b) => Math.max(a, b), 0);
    const isWorthAsking = hidden >= HIDDEN_SHARE * pieces.cutOff;
    if (isWorthAsking && hidden / wall.cells > bestRatio) [best, bestRatio] = [wall, hidden / wall.cells];
  }
  return best;
}

function suggestBarrier({ cells, inGap, openSides, wallSides, outer }: Wall): Suggestion {
  // Each door has a wall at both ends, and is at most three cells wide.
  if (4 * inGap > 3 * cells && outer < cells && 3 * wallSides >= 2 * cells)
    return { kind: 'door', reason: 'it is in a gap between two walls' };
  return outer > 0 || openSides > wallSides
    ? { kind: 'wall', reason: 'it stands like one, though it cuts the floor into pieces' }
    : { kind: 'floor', reason: 'it joins the pieces of the floor' };
}

/** Some programs write 0 for the walls, and other numbers for the floor. This tries the grid the other way round. */
function swapFloor(
  map: SymbolMap,
  kinds: readonly Treatment[],
  settled: readonly boolean[],
): Mended | undefined {
  const counts = countSymbols(map);
  const edge = edgeOf(map.grid);
  const onEdge = countOnEdge(map);
  const ids = [...kinds.keys()].slice(1);
  const floors = ids.filter((id) => kinds[id] === 'floor');
  const [floor] = ids
    .filter((id) => kinds[id] === 'wall' && !settled[id] && onEdge[id] <= OUTER_SHARE * edge.length)
    .sort((a, b) => counts[b] - counts[a]);
  if (floor === undefined || floors.some((id) => settled[id] || 2 * onEdge[id] <= edge.length))
    return undefined;
  const swapped = kinds.map((kind, id) => (floors.includes(id) ? 'wall' : kind));
  const countCells = (some: readonly number[]): number =>
    some.reduce((sum, id) => sum + counts[id] - onEdge[id], 0);
  const withWalls = ({ pieces, doubts }: Mended): Mended | undefined => {
    for (const id of floors) doubts.set(id, { kind: 'wall', reason: 'it is part of the outer wall' });
    return isLevel(pieces.shape) ? { pieces, doubts } : undefined;
  };

  // A field with a small block in it is not a small room in solid rock, so one floor must fill much of the grid.
  if (2 * counts[floor] > countCells(floors)) {
    const pieces = findPieces(map.grid, openKinds(swapped.with(floor, 'floor')));
    const doubts = new Map<number, Suggestion>([[floor, { kind: 'floor', reason: 'it fills the rooms' }]]);
    if (isLevel(pieces.shape)) return withWalls({ pieces, doubts });
  }
  // Or else several floors must make up most of what is drawn, and be joined to each other.
  if (floors.length === 0) return undefined;
  const mended = openHiddenFloor(map, swapped, settled, findPieces(map.grid, openKinds(swapped)));
  const rooms = ids.filter((id) => mended.doubts.get(id) === FILLS_ROOM);
  const { sizes, main, cutOff } = mended.pieces;
  const isMost = 2 * countCells(rooms) > countCells(ids) - countCells(floors);
  return rooms.length > 1 && isMost && cutOff < HIDDEN_SHARE * sizes[main] ? withWalls(mended) : undefined;
}
