// Draws the camera, its field of view, and the ray of a probe.

import { clamp } from '../../../base/math/clamp.ts';
import { atan2, length } from '../../../base/math/trig.ts';
import { drawDepths } from '../../../render/draw.ts';
import { columnTowards, opticsOf } from '../../../render/frame/lens.ts';
import { Ray } from '../../../render/frame/ray.ts';
import type { FrameState, Pose, Scene } from '../../../render/model/scene.ts';
import type { Trace } from '../probe.ts';
import { dot, eyeMark, INKS, stepFrom, stroke, tag } from './marks.ts';
import { contains, type Plot, toSheet } from './plot.ts';
import { type Point, textWidth } from './sheet.ts';

/** The field of view is shaded from this many rays. Only a few of them are drawn as lines. */
const COLUMNS = 2049;
/** The length in tiles of a ray that hits nothing, which is enough to leave any image. */
const FAR_AWAY = 1e7;
const MOST_NUMBERED_CROSSINGS = 40;

/** Renders a frame one row high at eye height, whose depths tell where each ray ends. */
export function drawFieldOfView(plot: Plot, scene: Scene, state: FrameState, strength: number): void {
  const { sheet, cellSize } = plot;
  const { camera, pose } = state;
  const row: FrameState = {
    ...state,
    camera: { width: COLUMNS, height: 1, fov: camera.fov, lens: camera.lens },
    pose: { ...pose, pitch: 0 },
  };
  const depths = drawDepths(scene, row);
  const ray = new Ray(opticsOf(row.camera));
  ray.placeEye(row.pose);
  const eye = toSheet(plot, pose.x, pose.y);
  const ends = Array.from(depths, (depth, column) => {
    ray.aimAt(column);
    return toSheet(plot, pose.x + (depth || FAR_AWAY) * ray.x, pose.y + (depth || FAR_AWAY) * ray.y);
  });
  const lengths = ends.map(([x, y]) => length(x - eye[0], y - eye[1]));

  const [xs, ys] = [0, 1].map((axis) => [eye, ...ends].map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const bounds = { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
  sheet.shade(bounds, INKS.view, (x, y) => {
    const [east, south] = [x - eye[0], y - eye[1]];
    const ahead = east * ray.aheadX + south * ray.aheadY;
    if (ahead <= 0 && camera.lens !== 'panorama') return 0;
    const column = Math.floor(columnTowards(ray.optics, ahead, south * ray.aheadX - east * ray.aheadY));
    if (column < 0 || column >= COLUMNS) return 0;
    const distance = length(east, south);
    return (
      strength * (0.12 + 0.2 / (1 + distance / (4 * cellSize))) * Math.min(lengths[column] - distance, 1)
    );
  });

  const lines = camera.fov > 120 ? 32 : 16;
  for (let column = 0; column < COLUMNS; column += (COLUMNS - 1) / lines) {
    const isEdge = column % (COLUMNS - 1) === 0;
    sheet.line(eye, ends[column], 1, INKS.view, strength * (isEdge ? 0.95 : 0.45));
    sheet.disc(ends[column], Math.min(cellSize / 8, 2), INKS.view, strength);
  }
}

function eyeRadius({ cellSize }: Plot): number {
  return clamp(cellSize / 6, 5, 9);
}

/** A camera outside the image is drawn as an arrow at the edge that points to it. */
export function drawEye(plot: Plot, { x, y, angle }: Pose, isValid: boolean): void {
  const { sheet, area, cellSize } = plot;
  const ink = isValid ? INKS.eye : INKS.trouble;
  const at = toSheet(plot, x, y);
  if (contains(plot.cells, x, y)) {
    // A ring makes the camera easy to find on a large map.
    if (!isValid || cellSize < 12) {
      sheet.ring(at, eyeRadius(plot) * 4, 4, INKS.outline);
      sheet.ring(at, eyeRadius(plot) * 4, 2, ink);
    }
    eyeMark(sheet, at, angle, eyeRadius(plot), ink);
    return;
  }
  const middle: Point = [area.x + area.width / 2, area.y + area.height / 2];
  const [east, south] = [at[0] - middle[0], at[1] - middle[1]];
  const share = Math.min(area.width / Math.abs(east), area.height / Math.abs(south)) / 2;
  const bearing = atan2(-south, east);
  const tip = stepFrom([middle[0] + east * share, middle[1] + south * share], bearing, -4);
  const back = (turn: number, distance: number): Point => stepFrom(tip, bearing + turn, -distance);
  stroke(sheet, [back(0, 36), tip, back(30, 16), tip, back(-30, 16)], 4, ink);
}

/** Crossings are numbered as in the probe's text. */
export function drawRay(plot: Plot, pose: Pose, { direction, crossings, passed, hit }: Trace): void {
  const { sheet, cellSize } = plot;
  const at = (depth: number): Point =>
    toSheet(plot, pose.x + depth * direction.x, pose.y + depth * direction.y);
  stroke(sheet, [at(0), at(hit.depth ?? FAR_AWAY)], 2, INKS.ray);
  for (const { depth = 0 } of passed) sheet.ring(at(depth), 5, 1.5, INKS.ray);
  if (hit.depth !== undefined) {
    sheet.ring(at(hit.depth), 9, 4, INKS.outline);
    sheet.ring(at(hit.depth), 9, 2, INKS.ray);
  }
  if (cellSize < 8) return;
  const size = cellSize >= 48 ? 2 : 1;
  for (const [index, { axis, depth }] of crossings.entries()) {
    const ink = axis === 'x' ? INKS.xLine : INKS.yLine;
    dot(sheet, at(depth), Math.min(cellSize / 8, 4), ink);
    if (cellSize < 20 || index >= MOST_NUMBERED_CROSSINGS) continue;
    // Labels of x and y crossings go on opposite sides of the ray, because they can be close together.
    const [x, y] = stepFrom(at(depth), direction.angle + (axis === 'x' ? 90 : -90), 8 + 8 * size);
    const text = String(index + 1);
    tag(sheet, text, [x - textWidth(text, size) / 2 - 2, y - 3.5 * size - 2], size, ink);
  }
}
