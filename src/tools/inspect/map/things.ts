// Draws panels, sprites, lights and the path. Each function returns whether it drew anything, for the legend.

import type { Bitmap, Color } from '../../../base/bitmap.ts';
import { sum } from '../../../base/math/lists.ts';
import { runsAlongY, type Terrain } from '../../../render/level/blocks.ts';
import { leavesWithin, openingOf } from '../../../render/level/leaves.ts';
import { shownSprites } from '../../../render/model/motion.ts';
import type { FrameState, Scene } from '../../../render/model/scene.ts';
import { pathStateAt, type Take } from '../../../scene/view/path-tracks.ts';
import { followPath } from '../../../sequence/poses/path.ts';
import { dot, INKS, stepFrom, stroke, sun, tag } from './marks.ts';
import { contains, type Plot, toSheet } from './plot.ts';
import type { Point } from './sheet.ts';
import { swatchOf } from './swatch.ts';
import { forEachCell } from './terrain.ts';

/** Smaller cells show a sprite as a dot. */
const PICTURED_CELL = 20;
const MOST_NUMBERED_KEYS = 50;
/** A path is drawn with about this many straight segments, and at least one per keyframe. */
const PATH_PIECES = 2048;

/** The part that has slid away is a thin line, and so is a panel that is more than half raised or lowered. */
export function drawPanels(plot: Plot, scene: Scene, terrain: Terrain, state: FrameState): boolean {
  const { sheet, cellSize } = plot;
  let isAnyDrawn = false;
  if (!scene.tiles.some(({ panel }) => panel)) return false;
  forEachCell(plot, scene, ({ panel, height, ceilingHeight }, i, j) => {
    if (!panel || height >= ceilingHeight) return;
    const alongY = runsAlongY(terrain, panel, i, j);
    const at = (share: number): Point =>
      alongY ? toSheet(plot, i + panel.offset, j + share) : toSheet(plot, i + share, j + panel.offset);
    const cell = j * scene.grid.width + i;
    const open = openingOf(terrain, cell, state);
    if (open > 0) sheet.line(at(0), at(1), 1, INKS.door, 0.7);
    for (const { from, to, risen } of leavesWithin(terrain, cell, open)) {
      if (from < to && (risen === 0 || open <= 0.5))
        stroke(sheet, [at(from), at(to)], Math.max(cellSize / 10, 1), INKS.door);
    }
    isAnyDrawn = true;
  });
  return isAnyDrawn;
}

export function drawSprites(plot: Plot, scene: Scene, state: FrameState): boolean {
  const { sheet, cellSize } = plot;
  const shown = shownSprites(scene, state).filter(({ x, y }) => contains(plot.cells, x, y));
  const radius = cellSize * 0.32;
  const swatches = new Map<number, Bitmap>();
  // A halo goes under its torch.
  shown.sort((a, b) => Number(b.blend === 'add') - Number(a.blend === 'add'));
  for (const { x, y, angle, views } of shown) {
    const at = toSheet(plot, x, y);
    if (cellSize < PICTURED_CELL) {
      dot(sheet, at, Math.max(cellSize / 4, 0.75), INKS.sprite);
      continue;
    }
    const { picture } = scene.textures[views[0]];
    const shrink = (radius * 1.6) / Math.max(picture.width, picture.height);
    const swatch =
      swatches.get(views[0]) ??
      swatchOf(picture, Math.ceil(picture.width * shrink), Math.ceil(picture.height * shrink));
    swatches.set(views[0], swatch);
    if (views.length > 1) {
      stroke(sheet, [stepFrom(at, angle, radius), stepFrom(at, angle, radius * 1.5)], 2, INKS.sprite);
    }
    sheet.disc(at, radius, INKS.floor, 0.85);
    sheet.ring(at, radius, 1.5, INKS.sprite);
    sheet.paste(swatch, Math.round(at[0] - swatch.width / 2), Math.round(at[1] - swatch.height / 2));
  }
  return shown.length > 0;
}

export function drawLights(plot: Plot, { lights = [] }: Scene): boolean {
  const { sheet, cellSize } = plot;
  const shown = lights.filter(({ x, y }) => contains(plot.cells, x, y));
  for (const { x, y, brightness } of shown) {
    const level = (channel: number): number =>
      64 + (191 * brightness[channel]) / Math.max(...brightness, 1e-9);
    const hue: Color = [level(0), level(1), level(2)];
    const at = toSheet(plot, x, y);
    sheet.around(at, cellSize, hue, (distance) => 0.3 * (1 - distance / cellSize));
    sun(sheet, at, cellSize < PICTURED_CELL ? Math.max(cellSize / 6, 1) : Math.max(cellSize / 14, 3), hue);
  }
  return shown.length > 0;
}

/** Draws the camera's path, with the number and direction of each keyframe. */
export function drawPath(plot: Plot, scene: Scene, start: FrameState): boolean {
  if (!scene.path) return false;
  const { sheet, cellSize } = plot;
  const path = followPath(scene, start, { fps: 1, frames: 1 });
  const placeAt = (take: Take, seconds: number): Point => {
    const { x, y } = pathStateAt(path, seconds, take).pose;
    return toSheet(plot, x, y);
  };
  const knots = sum(path.takes.map(({ tracks }) => tracks.x.times.length));
  const pieces = Math.ceil(PATH_PIECES / knots);
  for (const take of path.takes) {
    const { times } = take.tracks.x;
    const points = [placeAt(take, times[0])];
    for (let knot = 1; knot < times.length; knot++) {
      const step = (times[knot] - times[knot - 1]) / pieces;
      for (let left = pieces - 1; left >= 0; left--) points.push(placeAt(take, times[knot] - left * step));
    }
    stroke(sheet, points, cellSize < PICTURED_CELL ? 1.2 : 2, INKS.path);
  }
  if (path.keys > MOST_NUMBERED_KEYS) return true;

  // In reverse order, so that the first number is on top where keyframes share a position.
  for (let key = path.keys - 1; key >= 0; key--) {
    const take = path.takes.findLast(({ firstKey }) => firstKey <= key) as Take;
    const { x, y, angle } = pathStateAt(path, take.tracks.x.times[key - take.firstKey], take).pose;
    const at = toSheet(plot, x, y);
    stroke(sheet, [at, stepFrom(at, angle, 13)], 1.5, INKS.path);
    dot(sheet, at, 3.5, INKS.path);
    tag(sheet, String(key), [at[0] + 6, at[1] + 6], cellSize >= 48 ? 2 : 1, INKS.path);
  }
  return true;
}
