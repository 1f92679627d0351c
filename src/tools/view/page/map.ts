// The minimap, drawn with the code of `gridcast map`.

import type { Rectangle } from '../../../base/bitmap.ts';
import { clamp } from '../../../base/math/clamp.ts';
import { rounded } from '../../../base/words.ts';
import { levelOf } from '../../../render/level/level.ts';
import type { Scene } from '../../../render/model/scene.ts';
import { eyeProblem } from '../../../scene/view/eye.ts';
import { WALKER_RADIUS } from '../../../scene/view/ground.ts';
import { resolveState } from '../../../scene/view/view.ts';
import { stepWalker } from '../../../sequence/poses/walk/step.ts';
import { INKS } from '../../inspect/map/marks.ts';
import type { Plot } from '../../inspect/map/plot.ts';
import { Sheet } from '../../inspect/map/sheet.ts';
import { drawTerrain } from '../../inspect/map/terrain.ts';
import { drawPanels, drawPath, drawSprites } from '../../inspect/map/things.ts';
import { element } from './dom.ts';
import type { Viewer } from './viewer.ts';
import { groundOf, standingAt } from './walker.ts';

/** In pixels, along the map's longer side. */
const SIDE = 420 * Math.min(devicePixelRatio, 1.5);
/** In cells. A larger level is shown around the camera. */
const [USUAL_SPAN, LEAST_SPAN] = [48, 12];
/** While the view moves, doors and sprites are redrawn this often. */
const REDRAW_MS = 150;
const ARROWS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function addMap(viewer: Viewer): void {
  const canvas = element<HTMLCanvasElement>('#map');
  let span = USUAL_SPAN;
  let terrain: { scene: Scene; plot: Plot } | undefined;
  let timer: number | undefined;

  /** The cells shown stay as they are until the camera nears their edge. */
  function cellsToShow(): Rectangle {
    const [{ grid }, { pose }] = [viewer.scene, viewer.state];
    const [width, height] = [Math.min(grid.width, span), Math.min(grid.height, span)];
    const startOf = (at: number, shown: number, side: number, old: number | undefined): number => {
      const isKept = old !== undefined && Math.abs(at - old - shown / 2) < shown / 3;
      return clamp(isKept ? old : Math.round(at - shown / 2), 0, side - shown);
    };
    const old = terrain?.plot.cells;
    const [left, top] = [
      startOf(pose.x, width, grid.width, old?.x),
      startOf(pose.y, height, grid.height, old?.y),
    ];
    return { x: left, y: top, width, height };
  }

  function draw(): void {
    timer = undefined;
    const { scene, state, draft, path = draft ?? scene.path } = viewer;
    const cells = cellsToShow();
    if (terrain?.scene !== scene || JSON.stringify(terrain.plot.cells) !== JSON.stringify(cells)) {
      const cellSize = clamp(Math.ceil(SIDE / Math.max(cells.width, cells.height)), 1, 64);
      const sheet = new Sheet(cells.width * cellSize, cells.height * cellSize, INKS.paper);
      terrain = { scene, plot: { sheet, cells, cellSize, area: sheet.clip } };
      drawTerrain(terrain.plot, scene);
    }
    const { width, height, data } = terrain.plot.sheet;
    const plot = { ...terrain.plot, sheet: new Sheet(width, height, INKS.paper) };
    plot.sheet.data.set(data);
    drawPanels(plot, scene, levelOf(scene), state);
    drawSprites(plot, scene, state);
    drawPath(plot, { ...scene, path }, resolveState(scene));
    Object.assign(canvas, { width, height });
    const pixels = new Uint8ClampedArray(plot.sheet.data.buffer as ArrayBuffer);
    canvas.getContext('2d')?.putImageData(new ImageData(pixels, width), 0, 0);
    element('#plan').style.setProperty('--aspect', String(width / height));
    const longest = Math.max(scene.grid.width, scene.grid.height);
    element<HTMLButtonElement>('#zoom-out').disabled = span >= longest;
    element<HTMLButtonElement>('#zoom-in').disabled = Math.min(span, longest) <= LEAST_SPAN;
    placeEye();
  }

  function placeEye(): void {
    const { pose, camera } = viewer.state;
    element('#pose').textContent =
      `${rounded(pose.x, 1)}, ${rounded(pose.y, 1)}, ${Math.round((pose.angle % 360) + 360) % 360}°`;
    if (!terrain) return;
    const { x: left, y: top, width, height } = terrain.plot.cells;
    // A camera off the map is shown at its edge.
    const percent = (share: number): string => `${100 * clamp(share, 0, 1)}%`;
    const { style } = element('#eye');
    Object.assign(style, { left: percent((pose.x - left) / width), top: percent((pose.y - top) / height) });
    style.setProperty('--angle', `${pose.angle}deg`);
    style.setProperty('--fov', `${camera.fov}deg`);
  }

  /** Deferred, so that the main frame is drawn first. */
  function redraw(): void {
    if (timer === undefined) timer = window.setTimeout(draw, viewer.isMoving ? REDRAW_MS : 20);
    placeEye();
  }

  function goTo(x: number, y: number): void {
    const { scene, state } = viewer;
    const clear = (at: number): number =>
      Number(rounded(Math.floor(at) + clamp(at - Math.floor(at), WALKER_RADIUS, 1 - WALKER_RADIUS), 2));
    const wanted = { ...state.pose, x: clear(x), y: clear(y) };
    const pose = viewer.isFlying && !eyeProblem(scene, wanted) ? wanted : standingAt(scene, wanted);
    if (!pose) {
      viewer.notify(`There is no room for the camera in cell (${Math.floor(x)}, ${Math.floor(y)}).`);
      return;
    }
    const ground = viewer.isFlying ? undefined : groundOf(scene);
    viewer.steer(ground ? stepWalker(ground, { ...state, pose }, { x: 0, y: 0 }) : { ...state, pose });
    viewer.settle();
  }

  canvas.onclick = ({ clientX, clientY }) => {
    if (!terrain) return;
    const [box, { x: left, y: top, width, height }] = [canvas.getBoundingClientRect(), terrain.plot.cells];
    goTo(
      left + ((clientX - box.left) / box.width) * width,
      top + ((clientY - box.top) / box.height) * height,
    );
  };
  canvas.onkeydown = (event) => {
    if (!Object.hasOwn(ARROWS, event.code)) return;
    event.preventDefault();
    const [[east, south], { x, y }] = [ARROWS[event.code], viewer.state.pose];
    goTo(Math.floor(x) + 0.5 + east, Math.floor(y) + 0.5 + south);
  };
  const zoom = (factor: number) => (): void => {
    const { width, height } = viewer.scene.grid;
    span = Math.max(LEAST_SPAN, Math.ceil(Math.min(span, Math.max(width, height)) * factor));
    terrain = undefined;
    draw();
  };
  element('#zoom-in').onclick = zoom(1 / 2);
  element('#zoom-out').onclick = zoom(2);
  viewer.watch(['state', 'draft', 'path'], redraw);
}
