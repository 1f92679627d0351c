// The main canvas. At rest it holds the frame, pixel for pixel. While the view moves, it may hold a smaller one.

import { dimensions } from '../../../base/words.ts';
import { drawColors, scaledSize } from '../../../render/draw.ts';
import type { FrameState } from '../../../render/model/scene.ts';
import { element } from './dom.ts';
import type { Viewer } from './viewer.ts';

/** The time allowed for a frame while moving, which gives 60 frames a second with some to spare. */
const BUDGET_MS = 12;
/** The resolutions to choose from, as fractions of the frame's width and height. */
const SHARES = [1, 3 / 4, 1 / 2, 3 / 8, 1 / 4, 1 / 6, 1 / 8, 1 / 16];
/** No moving frame is made narrower than this. */
const LEAST_WIDTH = 160;
/** The resolution follows the fastest of this many frames, because a slow one may have been baking light. */
const FRAMES_JUDGED = 4;

export function addPicture(viewer: Viewer): void {
  const canvas = element<HTMLCanvasElement>('#picture');
  const context = canvas.getContext('2d', { alpha: false }) as CanvasRenderingContext2D;
  let image = new ImageData(1, 1);
  let step = 0;
  let times: number[] = [];

  function draw(state: FrameState, scale: number): number {
    const started = performance.now();
    const size = scaledSize(state.camera, scale);
    if (size.width !== image.width || size.height !== image.height)
      image = new ImageData(size.width, size.height);
    drawColors(viewer.scene, state, { scale, into: new Uint8Array(image.data.buffer) });
    if (size.width !== canvas.width || size.height !== canvas.height) Object.assign(canvas, size);
    context.putImageData(image, 0, 0);
    return performance.now() - started;
  }

  function drawMoving({ camera, ...state }: FrameState): void {
    const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * SHARES[step]));
    times.push(draw({ ...state, camera: { ...camera, width, height, samples: undefined } }, 1));
    if (times.length < FRAMES_JUDGED) return;
    const quickest = Math.min(...times);
    times = [];
    if (quickest > BUDGET_MS && camera.width * SHARES[step + 1] >= LEAST_WIDTH) step++;
    else if (quickest < BUDGET_MS / 3 && step > 0) step--;
  }

  viewer.watch(['state'], () => {
    const { state, isMoving, contents } = viewer;
    element('#frame').style.setProperty('--aspect', String(state.camera.width / state.camera.height));
    if (isMoving) drawMoving(state);
    else {
      // The benchmark reads this.
      canvas.dataset.milliseconds = draw(state, contents.scale).toFixed(1);
      element('#size').textContent = dimensions(canvas);
    }
    canvas.setAttribute('aria-busy', String(isMoving));
  });
}
