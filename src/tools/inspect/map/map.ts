// A level from above, north at the top.

import type { Bitmap, Rectangle } from '../../../base/bitmap.ts';
import { GridcastError } from '../../../base/errors.ts';
import { LIMITS } from '../../../base/limits.ts';
import { rounded } from '../../../base/words.ts';
import { levelOf } from '../../../render/level/level.ts';
import type { FrameState, Scene } from '../../../render/model/scene.ts';
import type { Probe } from '../probe.ts';
import { drawHighlights, type Highlight } from './highlights.ts';
import {
  drawAxes,
  drawLines,
  type Item,
  type LegendEntry,
  LINE_HEIGHT,
  legend,
  numberWidth,
  words,
  wrap,
} from './margins.ts';
import { INKS } from './marks.ts';
import { contains, cropped, defaultCellSize, defaultCells, type Plot, toSheet } from './plot.ts';
import { drawEye, drawFieldOfView, drawRay } from './rays.ts';
import { type Point, Sheet } from './sheet.ts';
import { drawHeights, drawTerrain, hasLowCeiling } from './terrain.ts';
import { drawLights, drawPanels, drawPath, drawSprites } from './things.ts';

const MARGIN = 16;
const TOP_MARGIN = 58;
/** The minimum image width, which leaves room for the caption. */
const NARROWEST = 560;
/** More than the longest caption and legend take on the narrowest sheet. */
const MOST_LINES = 12;

export interface MapOptions {
  /** Pixels per cell. */
  readonly cell?: number;
  readonly crop?: Rectangle;
  /** Why the camera position is invalid, if it is. No rays are drawn then. */
  readonly trouble?: string;
  readonly probe?: Probe;
  /** Drawn instead of the camera's rays, which would hide them. */
  readonly highlights?: readonly Highlight[];
}

export interface DrawnMap extends Bitmap {
  /** The pixel that shows a point of the level, unless the map leaves it out. */
  pixelOf(x: number, y: number): Point | undefined;
}

function layOut({ grid }: Scene, { pose }: FrameState, options: MapOptions): Plot {
  const whole = defaultCells(grid, pose);
  const cells = options.crop ? cropped(whole, options.crop) : whole;
  const { cell: cellSize = defaultCellSize(cells) } = options;
  const [width, height] = [cells.width * cellSize, cells.height * cellSize];
  const left = numberWidth(cells) + 30 + MARGIN;
  const wanted = left + width + numberWidth(cells) / 2 + MARGIN;
  const sheetHeight = TOP_MARGIN + height + 2 * MARGIN + MOST_LINES * LINE_HEIGHT;
  if (Math.max(wanted, sheetHeight) > LIMITS.frameSide) {
    throw new GridcastError({
      code: 'over-limit',
      cause: `${cells.width}×${cells.height} cells of ${cellSize} pixels, with their margins, are over the limit of ${LIMITS.frameSide} pixels a side`,
      remedy: 'Use a smaller --cell, or show a part with --crop.',
    });
  }
  const sheet = new Sheet(Math.max(wanted, NARROWEST), sheetHeight, INKS.paper);
  const area = { x: left + Math.floor((sheet.width - wanted) / 2), y: TOP_MARGIN, width, height };
  return { sheet, cells, cellSize, area };
}

/** Draws the layers from bottom to top, and returns the legend entries that they need. */
function drawLevel(plot: Plot, scene: Scene, state: FrameState, options: MapOptions): LegendEntry[] {
  const { trouble, probe, highlights } = options;
  const hasRays = !trouble && !highlights;
  // Lights do not affect rays, and without them a scene that has too many to render still gets a map.
  const unlit = { ...scene, lights: undefined };
  drawTerrain(plot, scene);
  if (hasRays) drawFieldOfView(plot, unlit, state, probe ? 0.45 : 1);
  const drawn: [LegendEntry, boolean][] = [
    ['camera', !trouble],
    ['rays', hasRays],
    ['low ceiling', scene.tiles.some((tile) => hasLowCeiling(scene, tile))],
    ['panel', drawPanels(plot, scene, levelOf(unlit), state)],
    ['sprite', drawSprites(plot, scene, state)],
    ['light', drawLights(plot, scene)],
    ['height', drawHeights(plot, scene)],
    ['path', !probe && drawPath(plot, unlit, state)],
  ];
  if (highlights) drawHighlights(plot, highlights);
  if (probe) drawRay(plot, state.pose, probe.ray);
  const entries = drawn.filter(([, isDrawn]) => isDrawn).map(([entry]) => entry);
  return probe ? [...entries, 'x line', 'y line', 'hit'] : entries;
}

function captionOf({ pose, camera }: FrameState, { trouble, probe }: MapOptions): Item[] {
  // The message is cut before it quotes a map symbol, which the font may lack.
  if (trouble) return words(trouble.replace(/(?<=cell \(.*?\)), .*/s, ''), INKS.trouble);
  const [x, y, z, angle, fov] = [pose.x, pose.y, pose.z, pose.angle, camera.fov].map((n) => rounded(n, 2));
  const state = [`x ${x},`, `y ${y},`, `z ${z},`, `angle ${angle}°,`, `fov ${fov}°`];
  const phrases = probe ? [`pixel (${probe.pixel.join(', ')}):`, ...state] : state;
  return phrases.map((text) => ({ text, ink: INKS.text }));
}

function meaningsOf({ highlights = [] }: MapOptions): Item[] {
  const inks = new Map(highlights.map(({ meaning, ink = INKS.highlight }) => [meaning, ink]));
  return [...inks].flatMap(([text, ink]) => (text ? { text, ink, symbol: 'highlight' as const } : []));
}

export function drawMap(scene: Scene, state: FrameState, options: MapOptions = {}): DrawnMap {
  const plot = layOut(scene, state, options);
  const { sheet, area } = plot;
  const everywhere = sheet.clip;
  sheet.fill(area.x - 1, area.y - 1, area.width + 2, 1, INKS.bareFloor);
  sheet.fill(area.x - 1, area.y, 1, area.height + 1, INKS.bareFloor);
  sheet.clip = area;
  const entries = drawLevel(plot, scene, state, options);
  sheet.clip = everywhere;
  drawAxes(plot);
  drawEye(plot, state.pose, !options.trouble);

  const lines = [captionOf(state, options), [...legend(entries), ...meaningsOf(options)]].flatMap((items) =>
    wrap(items, sheet.width - MARGIN),
  );
  const top = area.y + area.height + MARGIN + 8;
  drawLines(sheet, lines, MARGIN, top);
  const height = top + lines.length * LINE_HEIGHT + 6;
  return {
    width: sheet.width,
    height,
    data: sheet.data.subarray(0, sheet.width * height * 4),
    pixelOf: (x, y) => (contains(plot.cells, x, y) ? toSheet(plot, x, y) : undefined),
  };
}
