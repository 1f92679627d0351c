// The cells from above: pale walls that cast shadows, on dim floors that brighten as they rise.

import { clamp } from '../../../base/math/clamp.ts';
import { rounded } from '../../../base/words.ts';
import { hasCeiling, tileAt } from '../../../render/model/layout.ts';
import type { Scene, Tile } from '../../../render/model/scene.ts';
import { INKS, tag } from './marks.ts';
import { type Plot, toSheet } from './plot.ts';
import { Sheet, textWidth } from './sheet.ts';
import { swatchOf } from './swatch.ts';

/** Smaller cells have no room for edges and grid lines. */
const DETAILED_CELL = 6;

function isWall({ wallHeight }: Scene, { wall, floor, height }: Tile): boolean {
  return wall ? height >= Math.min(wallHeight, 1) : floor !== undefined && height >= wallHeight;
}

export function hasLowCeiling(scene: Scene, tile: Tile): boolean {
  return hasCeiling(tile) && tile.ceilingHeight < scene.wallHeight && !isWall(scene, tile);
}

function hasOddHeight({ wallHeight }: Scene, { height }: Tile): boolean {
  return height !== 0 && height !== wallHeight;
}

export function hatch(sheet: Sheet, left: number, top: number, side: number): void {
  const period = side / Math.ceil(side / 10);
  sheet.shade({ x: left, y: top, width: side, height: side }, INKS.wall, (x, y) =>
    (x - left + y - top) % period < 1 ? 0.3 : 0,
  );
}

function drawTile(scene: Scene, tile: Tile, isOdd: boolean, cellSize: number): Sheet {
  const sheet = new Sheet(cellSize, cellSize, INKS.bareFloor);
  const standsTall = isWall(scene, tile);
  const shown = standsTall ? (tile.wall?.south ?? tile.floor) : (tile.floor ?? tile.wall?.north);
  if (shown !== undefined) {
    const { picture, oddPicture = picture } = scene.textures[shown];
    sheet.paste(swatchOf(isOdd ? oddPicture : picture, cellSize, cellSize), 0, 0);
  }
  // Smaller cells show less texture and outline, so their walls are made paler to stand out.
  if (standsTall) sheet.fill(0, 0, cellSize, cellSize, INKS.wall, Math.min(0.16 + 2.4 / cellSize, 0.7));
  else sheet.fill(0, 0, cellSize, cellSize, INKS.floor, clamp(0.6 - 0.35 * tile.height, 0.35, 0.9));
  if (cellSize < DETAILED_CELL) return sheet;
  if (hasLowCeiling(scene, tile)) hatch(sheet, 0, 0, cellSize);
  const [ink, opacity] = standsTall ? [INKS.outline, 0.35] : [INKS.wall, 0.11];
  sheet.fill(0, 0, cellSize, 1, ink, opacity);
  sheet.fill(0, 1, 1, cellSize - 1, ink, opacity);
  return sheet;
}

/** Visits the cells that are shown and are not void. */
export function forEachCell(
  { cells }: Plot,
  { grid, tiles }: Scene,
  visit: (tile: Tile, i: number, j: number) => void,
): void {
  const right = Math.min(cells.x + cells.width, grid.width);
  for (let j = Math.max(cells.y, 0); j < Math.min(cells.y + cells.height, grid.height); j++) {
    for (let i = Math.max(cells.x, 0); i < right; i++) {
      const tile = grid.cells[j * grid.width + i];
      if (tile !== 0) visit(tiles[tile], i, j);
    }
  }
}

/** A rim where the ground drops, and a shadow where it rises to the north or west. */
function drawRelief(plot: Plot, scene: Scene, tile: Tile, i: number, j: number): void {
  const { sheet, cellSize } = plot;
  const [left, top] = toSheet(plot, i, j);
  const riseTo = (east: number, south: number): number =>
    tileAt(scene, i + east, j + south).height - tile.height;
  const shadow = (rise: number): number => (cellSize / 4) * Math.min(rise + 0.2, 1);
  const [north, west] = [riseTo(0, -1), riseTo(-1, 0)];
  if (north > 0) {
    const height = shadow(north);
    sheet.shade(
      { x: left, y: top, width: cellSize, height },
      INKS.outline,
      (_, y) => 0.6 * (1 - (y - top) / height),
    );
  }
  if (west > 0) {
    const width = shadow(west);
    sheet.shade(
      { x: left, y: top, width, height: cellSize },
      INKS.outline,
      (x) => 0.6 * (1 - (x - left) / width),
    );
  }
  const [rim, opacity] = isWall(scene, tile) ? [cellSize >= 24 ? 2 : 1, 0.9] : [1, 0.5];
  if (north < 0) sheet.fill(left, top, cellSize, rim, INKS.wall, opacity);
  if (west < 0) sheet.fill(left, top, rim, cellSize, INKS.wall, opacity);
  if (riseTo(0, 1) < 0) sheet.fill(left, top + cellSize - rim, cellSize, rim, INKS.wall, opacity);
  if (riseTo(1, 0) < 0) sheet.fill(left + cellSize - rim, top, rim, cellSize, INKS.wall, opacity);
}

export function drawTerrain(plot: Plot, scene: Scene): void {
  const { sheet, cells, area, cellSize } = plot;
  const hasOddPictures = scene.textures.some(({ oddPicture }) => oddPicture);
  const drawn = [new Map<Tile, Sheet>(), new Map<Tile, Sheet>()];
  forEachCell(plot, scene, (tile, i, j) => {
    const parity = hasOddPictures ? (i + j) & 1 : 0;
    let picture = drawn[parity].get(tile);
    if (!picture) {
      picture = drawTile(scene, tile, parity === 1, cellSize);
      drawn[parity].set(tile, picture);
    }
    sheet.copy(picture, area.x + (i - cells.x) * cellSize, area.y + (j - cells.y) * cellSize);
    if (cellSize >= DETAILED_CELL) drawRelief(plot, scene, tile, i, j);
  });
}

/** Labels each area of one height at its north-west corners, where the number fits. Returns whether it drew any. */
export function drawHeights(plot: Plot, scene: Scene): boolean {
  const { sheet, cells, cellSize } = plot;
  let isAnyDrawn = false;
  if (cellSize < textWidth('0', 1) + 4) return false;
  forEachCell(plot, scene, (tile, i, j) => {
    if (!hasOddHeight(scene, tile)) return;
    if (i > cells.x && tileAt(scene, i - 1, j).height === tile.height) return;
    if (j > cells.y && tileAt(scene, i, j - 1).height === tile.height) return;
    const text = rounded(tile.height, 2);
    const size = cellSize >= 60 && textWidth(text, 2) + 8 <= cellSize ? 2 : 1;
    const width = textWidth(text, size) + 4;
    if (width > cellSize) return;
    const [left, top] = toSheet(plot, i, j);
    const inset = Math.min(cellSize - width, 3);
    tag(sheet, text, [left + inset, top + inset], size, INKS.text);
    isAnyDrawn = true;
  });
  return isAnyDrawn;
}
