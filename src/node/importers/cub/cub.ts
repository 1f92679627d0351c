// cub3D scenes, the format of the 42 schools' raycaster project.

import { dirname } from 'node:path';
import type { Fault, Place } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import { given } from '../../../core/scene/entries.ts';
import type { ImportOptions } from '../../../core/scene/options.ts';
import { quote, type Report, SceneError } from '../../../core/scene/report.ts';
import type { TileInput } from '../../../core/scene/schema/scene.ts';
import type { SceneSource, Spot } from '../../../core/scene/source.ts';
import { type Cell, describeOpening, isLeafAlongY, LetterGrid } from './cells.ts';
import { type Kind, type Legend, readLegend } from './legend.ts';
import { type Setting, splitFile } from './lines.ts';
import { TextureReader } from './textures.ts';
import { makeTiles } from './tiles.ts';

/** A camera plane of 0.66, and a wall one tile away that fills the height. */
const CAMERA = { fov: 66.85, verticalFov: 53.13 };
const ANGLES: Readonly<Record<string, number>> = { E: 0, N: 90, W: 180, S: 270 };

export async function importCub(
  file: string,
  text: string,
  _report: Report,
  { treat = {} }: ImportOptions,
): Promise<SceneSource> {
  const treatments = new Map(Object.entries(treat));
  const { settings, rows } = splitFile(text, treatments);
  const cells = new LetterGrid(rows);
  const faults: Fault[] = [];
  const legend = readLegend(settings, cells, treatments, faults);
  const reader = new TextureReader(dirname(file), faults);
  const { tiles, floor, ceiling, notes } = makeTiles(legend, reader, faults);
  const camera = { ...readSize(legend.standard.get('R'), faults), ...CAMERA };
  const start = findStart(cells, lettersOf(legend, 'player'), faults);
  if (!start || faults.length > 0) {
    faults.sort((a, b) => (a.place?.line ?? text.length) - (b.place?.line ?? text.length));
    throw new SceneError(faults, reader.missing);
  }

  const player = { x: start.i + 0.5, y: start.j + 0.5, angle: ANGLES[cells.at(start.i, start.j)] };
  cells.set(start, '0');
  const walls = lettersOf(legend, 'wall');
  const opening = describeOpening(cells, walls);
  turnWideDoors(cells, tiles, walls, lettersOf(legend, 'door'));
  const map = cells.toRows();
  // A native map has to spell out a void that lies beside an open cell.
  const width = opening ? Math.max(...map.map((row) => [...row].length)) : 0;
  const padded = opening ? map.map((row) => row + ' '.repeat(width - [...row].length)) : map;

  const placeOf = ({ path: [key, name] }: Spot): Place | undefined => {
    if (key === 'textures') return reader.settings.get(String(name))?.valuePlace;
    if (key === 'player') return cells.placeOf(start);
    return key === 'map' || key === 'tiles' ? rows[0] : undefined;
  };
  return {
    data: given({
      map: padded,
      tiles,
      textures: reader.textures,
      floor,
      ceiling,
      sideShade: 1,
      player,
      camera,
    }),
    file,
    folder: dirname(file),
    locate: (spots) => spots.map(placeOf),
    notes: [
      ...notes,
      ...(cells.isSpacedOut ? ['the gaps between all cells are left out'] : []),
      opening ?? [],
    ].flat(),
    warnings: [
      floor ? [] : 'the file has no F line, so there is no floor',
      ceiling ? [] : 'the file has no C line, so there is no ceiling',
    ].flat(),
  };
}

function lettersOf({ letters }: Legend, kind: Kind): Set<string> {
  return new Set([...letters.keys()].filter((letter) => letters.get(letter)?.kind === kind));
}

function readSize(setting: Setting | undefined, faults: Fault[]): { width?: number; height?: number } {
  if (!setting) return {};
  const [width, height] = /^(\d+)\s+(\d+)$/.exec(setting.value)?.slice(1).map(Number) ?? [0, 0];
  if (Math.min(width, height) < 1 || Math.max(width, height) > LIMITS.frameSide) {
    faults.push({
      place: setting.valuePlace,
      cause: `the resolution cannot be ${quote(setting.value)}`,
      remedy: `Give a width and a height from 1 to ${LIMITS.frameSide}, such as: R 1280 720`,
    });
  }
  return { width, height };
}

function findStart(cells: LetterGrid, players: ReadonlySet<string>, faults: Fault[]): Cell | undefined {
  const starts: Cell[] = [];
  cells.forEach((letter, i, j) => {
    if (starts.length < 2 && players.has(letter)) starts.push({ i, j });
  });
  const [first, second] = starts;
  if (!first) {
    faults.push({ cause: 'the map has no player', remedy: 'Put N, S, E or W in the cell to start from.' });
  } else if (second) {
    const { line, column } = cells.placeOf(first);
    faults.push({
      place: cells.placeOf(second),
      cause: `the map has a second player, after that on line ${line}, column ${column}`,
      remedy: 'Keep one of N, S, E and W. If a letter means something else here, say what with --treat.',
    });
  }
  return first;
}

/** Gives the leaves that need `along: y` a symbol of their own. */
function turnWideDoors(
  cells: LetterGrid,
  tiles: Record<string, TileInput>,
  walls: ReadonlySet<string>,
  doors: Set<string>,
): void {
  const twins = new Map<string, string>();
  let spare = '|'.charCodeAt(0);
  cells.forEach((letter, i, j) => {
    if (!doors.has(letter) || !isLeafAlongY(cells, { i, j }, walls, doors)) return;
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
