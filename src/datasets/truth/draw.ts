// The layers that say what a frame shows: labels, classes, normals and flow.

import { drawNumbers } from '../../render/draw.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { classesOf } from './classes.ts';
import { type Flow, fillFlow } from './flow.ts';
import { fillNormals, geometryOf } from './geometry.ts';
import { labelsOf } from './labels.ts';

/** Each pixel's index in the scene's legend. */
export function drawLabels(scene: Scene, state: FrameState, into?: Uint16Array): Uint16Array {
  return drawNumbers(scene, state, labelsOf(scene).labelOf, into);
}

/** Each pixel's index in the names of the scene's classes. */
export function drawClasses(scene: Scene, state: FrameState, into?: Uint16Array): Uint16Array {
  return drawNumbers(scene, state, classesOf(scene).classOf, into);
}

/** Three for each pixel: how far its surface faces east, north and up. All are 0 where its ray meets nothing. */
export function drawNormals(scene: Scene, state: FrameState, into?: Float32Array): Float32Array {
  const { width, height } = state.camera;
  const normals = into ?? new Float32Array(width * height * 3);
  fillNormals(geometryOf(scene, state), normals);
  return normals;
}

/**
 * Where each pixel's point is in the next frame, and whether it is seen there. That frame is cast, and its spans serve
 * its own layers if the same state object is given for them. So draw a frame's flow after its other layers.
 */
export function drawFlow(scene: Scene, state: FrameState, next: FrameState, into: Partial<Flow> = {}): Flow {
  const pixels = state.camera.width * state.camera.height;
  const { flow = new Float32Array(pixels * 2), mask = new Uint8Array(pixels) } = into;
  fillFlow(geometryOf(scene, state), geometryOf(scene, next), { flow, mask });
  return { flow, mask };
}
