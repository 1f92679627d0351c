// Finds the source line of everything that can be clicked. This is done in advance, so that a click asks the server nothing.

import type { Place } from '../../base/errors.ts';
import { columnAndRow } from '../../base/math/cells.ts';
import type { Scene } from '../../render/model/scene.ts';
import type { Origins } from '../../scene/origins.ts';
import { pathName } from '../../scene/problems.ts';
import type { CellOrigins, NamedSpot, Path, Spot } from '../../scene/source.ts';
import type { Hit, Probe } from '../inspect/probe.ts';
import type { Mark, NamedMark, SourceExcerpt, SourceLines } from './contents.ts';
import { sourcesOf } from './page/sources.ts';

/** A larger map gets a mark for each row, so that a save stays quick. */
const MOST_MARKED_CELLS = 128 * 128;
const MOST_MARKED_SPRITES = 20_000;
const LONGEST_EXCERPT = 240;
const NOWHERE: Mark = [0, 0];
/** A key that no scene has. A missing key is located at its parent, so comparing with this one tells if a key is missing. */
const UNWRITTEN = '\0';

export function sourceLinesOf(scene: Scene, origins: Origins): SourceLines {
  const { source } = origins;
  const { cellOrigins } = source;
  const { sprites, spritePaths } = originsOfSprites(origins);
  const paths = [...new Map(entryPaths(scene, spritePaths).map((path) => [pathName(path), path])).values()];
  const isByRow = scene.grid.cells.length > MOST_MARKED_CELLS;
  const partPaths = new Set(
    cellOrigins?.parts.flatMap((parts) =>
      Object.values(parts ?? {}).flatMap((spots) => spots.map(({ path }) => path)),
    ),
  );
  const spots: Spot[] = [
    ...paths.map((path): Spot => ({ path, at: 'key' })),
    ...paths.map((path) => ({ path: [...path.slice(0, -1), UNWRITTEN] })),
    ...(cellOrigins ? Array.from(partPaths, (path) => ({ path })) : cellSpots(scene, origins, isByRow)),
  ];
  const places = source.locate?.(spots) ?? [];
  const { excerpts, markOf } = excerpter(source.file ?? '');

  const entries = new Map<string, Mark>();
  for (const [index, path] of paths.entries()) {
    const [place, parent] = [places[index], places[paths.length + index]];
    const isParents =
      place?.file === parent?.file && place?.line === parent?.line && place?.column === parent?.column;
    // A file's first key shares its place with the whole file.
    if (!place || (isParents && !place.text.startsWith(`${path[0]}:`, place.column - 1))) continue;
    if (isParents && path.length > 1) continue;
    // In a map with layers, a tile stands for cells that were written in many places.
    if (!cellOrigins || path[0] !== 'tiles') entries.set(pathName(path), markOf(place));
  }
  const marks = Array.from(places.slice(2 * paths.length), markOf);
  const cells = Uint32Array.from(cellOrigins ? [] : marks.flat());
  const partMarks = new Map(Array.from(partPaths, (path, index) => [path, marks[index]]));
  const spriteEntries = spritePaths.map((group) => group.map(pathName));
  const { tiles: written } = source.data as { tiles?: Record<string, Record<string, unknown> | undefined> };
  const inherited = scene.tiles.flatMap(({ symbol }) =>
    ['floor', 'ceiling']
      .filter((key) => written?.[symbol]?.[key] === undefined)
      .map((key) => `${key} ${symbol}`),
  );
  return {
    excerpts,
    entries,
    inherited,
    cells,
    isByRow,
    cellOrigins: cellOrigins && withMarks(cellOrigins, partMarks),
    sprites,
    spriteEntries,
  };
}

/** What the viewer's inspector lists for a hit, as `probe` gives it. */
export function linesBehind(hit: Hit, scene: Scene, origins: Origins): Probe['sources'] {
  const lines = sourceLinesOf(scene, origins);
  return sourcesOf(scene, lines, hit).flatMap(({ name, mark }) => {
    if (!mark?.[1]) return [];
    const { file, line } = lines.excerpts[mark[0]];
    return { name, file, line };
  });
}

function withMarks(
  { ids, parts }: CellOrigins<NamedSpot>,
  marks: ReadonlyMap<Path, Mark>,
): CellOrigins<NamedMark> {
  const marked = ([part, spots]: [string, readonly NamedSpot[]]): [string, NamedMark[]] => [
    part,
    spots.map(({ name, path }) => ({ name, mark: marks.get(path) })),
  ];
  return { ids, parts: parts.map((each) => each && Object.fromEntries(Object.entries(each).map(marked))) };
}

function entryPaths(scene: Scene, spritePaths: readonly Path[][]): Path[] {
  const { tiles, textures, sprites = [], firstListedSprite = sprites.length } = scene;
  const listed = Math.min(sprites.length - firstListedSprite, MOST_MARKED_SPRITES);
  return [
    ...['floor', 'ceiling', 'sky', 'background', 'shots'].map((key) => [key]),
    ...tiles.slice(1).map(({ symbol }) => ['tiles', symbol]),
    ...textures.map(({ name }) => ['textures', name]),
    ...spritePaths.flat(),
    ...Array.from({ length: listed }, (_, index) => ['sprites', index]),
  ];
}

/** Sprites defined in the same places share one list of paths. */
function originsOfSprites(origins: Origins): { sprites: Int32Array; spritePaths: Path[][] } {
  const numbers: number[] = [];
  const spritePaths: Path[][] = [];
  const known = new Map<string, number>();
  for (const { path, thing, cell = -1 } of origins.ofPlaced('sprite')) {
    const paths = thing ? [path, thing.path] : [path];
    const key = paths.join('\n');
    if (!known.has(key)) known.set(key, spritePaths.push(paths) - 1);
    numbers.push(known.get(key) as number, cell);
  }
  return { sprites: Int32Array.from(numbers), spritePaths };
}

function cellSpots({ grid }: Scene, origins: Origins, isByRow: boolean): Spot[] {
  const { width, height, cells } = grid;
  if (!isByRow) return Array.from(cells, (_, cell) => origins.ofCell(...columnAndRow(cell, width)));
  // Void may not have been written at all.
  const firstIn = (j: number): number => cells.subarray(j * width, (j + 1) * width).findIndex(Boolean);
  return Array.from({ length: height }, (_, j) => origins.ofCell(Math.max(0, firstIn(j)), j));
}

/** Stores each line once. Of a long line, it stores only the parts around marks. */
function excerpter(sceneFile: string): { excerpts: SourceExcerpt[]; markOf(place: Place | undefined): Mark } {
  const excerpts: SourceExcerpt[] = [];
  const indices = new Map<string, number>();
  function markOf(place: Place | undefined): Mark {
    if (!place) return NOWHERE;
    const { file = sceneFile, line, column, text } = place;
    const step = LONGEST_EXCERPT / 2;
    const skipped = text.length > LONGEST_EXCERPT ? Math.floor((column - 1) / step) * step : 0;
    const key = `${skipped} ${line} ${file}`;
    if (!indices.has(key)) {
      const shown = text.slice(skipped, skipped + LONGEST_EXCERPT);
      indices.set(key, excerpts.push({ file, line, skipped, text: shown }) - 1);
    }
    return [indices.get(key) as number, column];
  }
  return { excerpts, markOf };
}
