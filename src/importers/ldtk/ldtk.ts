// Imports an LDtk level as a grid.
//
// `readLdtk` shows the steps: project.ts reads the files; layers.ts fills the model of ../layered/; walls.ts has its
// layers stacked on one grid; and legend.ts turns that grid into rows of symbols and their tiles.

import { type Entries, given } from '../../base/entries.ts';
import { pathFrom } from '../../io/identity.ts';
import { parseColor } from '../../render/model/color.ts';
import type { GridLevel } from '../grid/level.ts';
import { imageTexture } from '../layered/footprint.ts';
import type { PlacedTile } from '../layered/model.ts';
import { warnOfTies } from '../layered/start.ts';
import type { ImportLog } from '../log.ts';
import { readLevel } from './layers.ts';
import { makeLegend } from './legend.ts';
import { openLevel } from './project.ts';
import { stackWithWalls } from './walls.ts';

interface Context {
  readonly log: ImportLog;
  /** Every file that is tried is added here. */
  readonly inputs: string[];
  /** The tiles of the scene that refers to the level, keyed by IntGrid value or name. */
  readonly ownTiles: Entries;
  /** The scene's folder, which image paths are made relative to. */
  readonly folder: string;
  readonly wanted?: string;
}

export async function readLdtk(
  file: string,
  { log, inputs, ownTiles, folder, wanted }: Context,
): Promise<GridLevel> {
  const project = openLevel(file, log, inputs, wanted);
  const { builder, starts } = await stackWithWalls(readLevel(project, log), log);
  const textureOf = (placed: PlacedTile): Entries =>
    imageTexture(placed, pathFrom(folder, placed.cutout.source.file()));
  const marker = builder.start;
  // The centre of the cell is used, because a large entity's own centre may lie on a wall's face.
  const start = marker && {
    x: Math.floor(marker.x) + 0.5,
    y: Math.floor(marker.y) + 0.5,
    angle: marker.angle,
  };
  if (start) log.notes.push(`start: ${marker.title}, at ${start.x}, ${start.y}`);
  warnOfTies(starts, log);
  const background = parseColor(project.level.__bgColor ?? '') && project.level.__bgColor;
  const legend = makeLegend(builder, textureOf, ownTiles);
  return { ...legend, start, leftOut: builder.leftOut(), settings: given({ background }) };
}
