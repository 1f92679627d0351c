// cub3D scenes, the format of the 42 schools' raycaster project.

import { dirname } from 'node:path';
import { given } from '../../base/entries.ts';
import type { Place } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import type { ImportOptions, Treatment } from '../../options/importing.ts';
import { SceneError } from '../../scene/problems.ts';
import type { TileInput } from '../../scene/schema/scene.ts';
import type { SceneSource, Spot } from '../../scene/source.ts';
import type { ViewOverrides } from '../../scene/view/view.ts';
import { ImportLog } from '../log.ts';
import { STAND_INS } from '../stand-ins.ts';
import { guessedStart, longestView, type Start } from '../start.ts';
import { joinedToEdge, START_ANGLES } from '../symbols.ts';
import { type Cell, describeOpening, isWideDoorAlongY, LetterGrid } from './cells.ts';
import { type Legend, readLegend } from './legend.ts';
import { type Setting, splitFile } from './lines.ts';
import { TextureReader } from './textures.ts';
import { makeTiles } from './tiles.ts';

/** A camera plane of 0.66, and a wall one tile away that fills the height. */
const CAMERA = { fov: 66.85, verticalFov: 53.13 };

export async function importCub(
  file: string,
  text: string,
  options: ImportOptions & ViewOverrides,
): Promise<SceneSource> {
  const log = new ImportLog(options);
  const { settings, rows } = splitFile(text, log);
  const cells = new LetterGrid(rows);
  const legend = readLegend(settings, cells, log);
  const reader = new TextureReader(dirname(file), log);
  const { tiles, floor, ceiling, sky } = makeTiles(legend, reader, log);
  const camera = { ...readSize(legend.standard.get('R'), options.camera, log), ...CAMERA };
  const start = findStart(cells, lettersOf(legend, 'player'), log);
  const { faults, notes, warnings } = log;
  if (faults.length > 0) {
    faults.sort((a, b) => (a.place?.line ?? text.length) - (b.place?.line ?? text.length));
    throw new SceneError(faults, reader.missing);
  }
  await reader.makeBlackTransparent();

  const walls = lettersOf(legend, 'wall');
  if (log.mayGuess) fillRooms(cells, walls, log);
  const player = start?.angle === undefined ? aimedStart(cells, tiles, start) : start;
  const opening = describeOpening(cells, walls);
  turnWideDoors(cells, tiles, walls, lettersOf(legend, 'door'));
  const map = cells.toRows();
  // A scene requires void beside an open cell to be written out as spaces.
  const width = opening ? Math.max(...map.map((row) => [...row].length)) : 0;
  const padded = opening ? map.map((row) => row + ' '.repeat(width - [...row].length)) : map;

  const locateSpot = ({ path: [key, name], at }: Spot): Place | undefined => {
    if (key === 'textures') return reader.settings.get(String(name))?.valuePlace;
    if (key === 'player') return start && cells.placeInFile(start);
    if (key === 'map' && typeof at === 'number' && cells.at(at, Number(name)) !== ' ')
      return cells.placeInFile({ i: at, j: Number(name) });
    if (key === 'camera') return legend.standard.get('R')?.valuePlace;
    return key === 'map' || key === 'tiles' ? rows[0] : undefined;
  };
  const lacking = (name: string, surface: 'floor' | 'ceiling'): string | undefined => {
    const cause = `the file has no ${name} line`;
    if (log.mayGuess) log.guessed({ cause }, 'a pattern is used instead');
    else warnings.push(`${cause}, so there is no ${surface}`);
    return log.mayGuess ? STAND_INS[surface] : undefined;
  };
  return {
    data: given({
      map: padded,
      tiles,
      textures: reader.textures,
      floor: floor ?? lacking('F', 'floor'),
      ceiling: sky ? undefined : (ceiling ?? lacking('C', 'ceiling')),
      sky,
      sideShade: 1,
      player: player && { x: player.x, y: player.y, angle: player.angle },
      camera,
    }),
    file,
    folder: dirname(file),
    locate: (spots) => spots.map(locateSpot),
    notes: [
      ...notes,
      ...(cells.isSpacedOut ? ['the spaces between cells are ignored'] : []),
      opening ?? [],
    ].flat(),
    treated: log.treated,
    guessedStart: start ? undefined : true,
    warnings,
  };
}

function lettersOf({ letters }: Legend, kind: Treatment): Set<string> {
  return new Set([...letters.keys()].filter((letter) => letters.get(letter)?.kind === kind));
}

/** Reads the R line. An invalid one is ignored if the caller gives a size. */
function readSize(
  setting: Setting | undefined,
  asked: ViewOverrides['camera'],
  log: ImportLog,
): { width?: number; height?: number } {
  if (!setting) return {};
  const [width, height] = /^(\d+)\s+(\d+)$/.exec(setting.value)?.slice(1).map(Number) ?? [0, 0];
  if (Math.min(width, height) >= 1 && Math.max(width, height) <= LIMITS.frameSide) return { width, height };
  if (asked?.width === undefined || asked.height === undefined) {
    const cause = `the resolution cannot be ${quote(setting.value)}`;
    const remedy = `Give a width and a height from 1 to ${LIMITS.frameSide}, such as R 1280 720, here or with --size.`;
    log.guessOrReject(
      { place: setting.valuePlace, code: 'bad-value', cause, remedy },
      'the default size is used',
    );
  }
  return {};
}

type Marked = Cell & Omit<Start, 'angle'> & { readonly angle?: number };

/** Returns the first player, and turns every player cell into floor. */
function findStart(cells: LetterGrid, players: ReadonlySet<string>, log: ImportLog): Marked | undefined {
  const starts: Marked[] = [];
  cells.forEach((letter, i, j) => {
    if (!players.has(letter)) return;
    if (starts.length < 2) starts.push({ i, j, x: i + 0.5, y: j + 0.5, angle: START_ANGLES.get(letter) });
    cells.set({ i, j }, '0');
  });
  const [first, second] = starts;
  if (!first) {
    const remedy = 'Put N, S, E or W in the cell to start from.';
    log.guessOrReject(
      { code: 'no-start', cause: 'the map has no player', remedy },
      'one is placed in the middle of the largest open area',
    );
  } else if (second) {
    const { line, column } = cells.placeInFile(first);
    const cause = `the map has a second player, after the one on line ${line}, column ${column}`;
    const remedy = 'Keep one of N, S, E and W. If a letter means something else here, say what with --treat.';
    log.guessOrReject(
      { place: cells.placeInFile(second), code: 'two-players', cause, remedy },
      'the first is used',
    );
  }
  return first;
}

/** Chooses a start for a map with no player, or an angle for a player without one. */
function aimedStart(
  grid: LetterGrid,
  tiles: Readonly<Record<string, TileInput>>,
  marked: Marked | undefined,
): Start | undefined {
  const map = grid.toSymbolMap();
  const tileOf = map.symbols.map(({ symbol }, id) => {
    const { wall, panel, sprite } = tiles[symbol] ?? {};
    return id === 0 || sprite ? undefined : { wall, panel };
  });
  const cells = { ...map.grid, ids: map.grid.cells, tileOf };
  return marked ? { ...marked, angle: longestView(cells, marked) } : guessedStart(cells);
}

/** Some programs read a space within the walls as floor. */
function fillRooms(cells: LetterGrid, walls: ReadonlySet<string>, log: ImportLog): void {
  const { grid, symbols } = cells.toSymbolMap();
  const outdoors = joinedToEdge(grid, 0);
  const isHole = (cell: number): boolean => grid.cells[cell] === 0 && !outdoors[cell];
  const isOpen = (cell: number): boolean =>
    grid.cells[cell] > 0 && !walls.has(symbols[grid.cells[cell]].symbol);
  const steps = [1, -1, grid.width, -grid.width];
  if (!grid.cells.some((_, cell) => isHole(cell) && steps.some((step) => isOpen(cell + step)))) return;
  log.guessed({ cause: 'the map has spaces within its rooms' }, 'they are floor');
  for (let cell = 0; cell < grid.cells.length; cell++) {
    if (isHole(cell)) cells.set({ i: cell % grid.width, j: Math.floor(cell / grid.width) }, '0');
  }
}

/** Gives door cells that need `along: y` a symbol of their own. */
function turnWideDoors(
  cells: LetterGrid,
  tiles: Record<string, TileInput>,
  walls: ReadonlySet<string>,
  doors: Set<string>,
): void {
  const twins = new Map<string, string>();
  let spare = '|'.charCodeAt(0);
  cells.forEach((letter, i, j) => {
    if (!doors.has(letter) || !isWideDoorAlongY(cells, { i, j }, walls, doors)) return;
    let twin = twins.get(letter);
    if (twin === undefined) {
      while (String.fromCodePoint(spare) in tiles || /[\p{C}\s]/u.test(String.fromCodePoint(spare))) spare++;
      twin = String.fromCodePoint(spare);
      const { panel } = tiles[letter];
      tiles[twin] = { panel: panel && { ...panel, along: 'y' } };
      twins.set(letter, twin);
      doors.add(twin);
    }
    cells.set({ i, j }, twin);
  });
}
