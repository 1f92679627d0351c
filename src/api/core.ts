// gridcast/core: the API that needs no Node. It runs in a page, a worker or Bun.

import type { BitmapInput } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { encodeStill } from '../formats/png/still.ts';
import type { Scene } from '../render/model/scene.ts';
import { assembleScene } from '../scene/assemble.ts';
import { copyData, type SceneInMemory } from '../scene/in-memory.ts';
import type { MapOptions } from '../scene/options.ts';
import { Problems } from '../scene/problems.ts';
import type { ImageSource } from '../scene/source.ts';
import { isTiledMap, namesTiledMap } from '../scene/source.ts';
import { checkEncodable, checkOptions, checkSceneData, MAP_OPTIONS, publish } from './arguments.ts';

export type { Bitmap, BitmapInput } from '../base/bitmap.ts';
export type { ErrorCode } from '../base/error-codes.ts';
export { type Fault, GridcastError, type Place } from '../base/errors.ts';
export type { Action } from '../datasets/episodes/agent.ts';
export type { Split } from '../datasets/episodes/splits.ts';
export type { LegendEntry } from '../datasets/truth/labels.ts';
export type { Camera, Lens, Player, Pose, TextureChoice } from '../render/model/scene.ts';
export type { SpriteChange } from '../scene/view/changes.ts';
export type { Target } from '../scene/view/look-at.ts';
export type { ViewOverrides } from '../scene/view/view.ts';
export type { Point } from '../sequence/poses/turn.ts';
export type { Cell } from '../sequence/poses/walk/cell.ts';
export {
  type FlowOptions,
  type PixelMap,
  type RenderOptions,
  render,
  renderClasses,
  renderDepth,
  renderFlow,
  renderLabels,
  renderNormals,
} from './frames.ts';
export {
  type Agent,
  type AgentView,
  type CameraMatrices,
  cameraMatrices,
  canStand,
  createAgent,
  episodeSeed,
  findRoute,
  mapCells,
  type RandomOptions,
  randomPoses,
  type SplitOptions,
  splitOf,
} from './moving.ts';
export type { MapOptions, Scene, SceneInMemory as SceneInput };

const NO_FILES: ImageSource = {
  resolve: (typed) => typed,
  exists: () => false,
  isFile: () => false,
  open() {
    throw new GridcastError({
      code: 'needs-node',
      cause: 'gridcast/core reads no files',
      remedy:
        "Pass a Bitmap instead of the path, such as a canvas's ImageData. In Node, import createScene from gridcast.",
    });
  },
};

/** Makes a scene from what a scene file would hold, with bitmaps in place of image files. */
export async function createScene(data: SceneInMemory, options: MapOptions = {}): Promise<Scene> {
  checkSceneData(data);
  checkOptions('createScene', options, MAP_OPTIONS);
  if (isTiledMap(data) || namesTiledMap(data)) {
    throw new GridcastError({
      code: 'needs-node',
      cause: 'gridcast/core reads no Tiled maps',
      remedy: 'Turn the map into a scene with gridcast import. In Node, import createScene from gridcast.',
    });
  }
  if (data.extends !== undefined) {
    throw new GridcastError({
      code: 'needs-node',
      cause: 'gridcast/core reads no files, so a scene cannot extend one',
      remedy: 'Join the files with gridcast import. In Node, import createScene from gridcast.',
    });
  }
  const copied = copyData(data);
  const source = { data: copied.data, inputs: [], images: copied.imagesWith(NO_FILES) };
  const chosen = { seed: options.seed, ceiling: options.ceiling };
  return publish(await assembleScene(source, new Problems(), chosen), chosen);
}

/** A bitmap as a PNG file. Frames are opaque, so alpha is left out. */
export function encodePng(bitmap: BitmapInput): Uint8Array {
  return encodeStill(checkEncodable(bitmap));
}
