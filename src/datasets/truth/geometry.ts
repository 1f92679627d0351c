// A frame as geometry: the surface that each pixel shows, how far away it is, and the way that it faces.

import { length } from '../../base/math/trig.ts';
import { isSameLens, type Optics, opticsOf } from '../../render/frame/lens.ts';
import { Ray } from '../../render/frame/ray.ts';
import { BACKGROUND, readSurfaceId, SKY, SPRITE } from '../../render/level/surface-id.ts';
import { movedSprites } from '../../render/model/motion.ts';
import type { FrameState, Scene, Sprite } from '../../render/model/scene.ts';
import { copyRows, type Fill, threadRenderer } from '../../render/renderer.ts';

/** The cells of one floor may share an id, so that the spans of the colours serve. */
const IDS: Fill = { numberOf: (id) => id };

/** By face, on the map: x is east, y south and z up. */
const FACE_X = [0, 1, 0, -1, 0, 0];
const FACE_Y = [-1, 0, 1, 0, 0, 0];
const FACE_Z = [0, 0, 0, 0, 1, -1];

export class Geometry {
  /** For each pixel, row by row. */
  readonly ids: Int32Array;
  readonly depths: Float32Array;
  /** Placed at the eye. */
  readonly ray: Ray;
  /** The ray through a pixel is (rayX[column], rayY[column], slopes[row]) for each unit of depth. */
  readonly rayX: Float64Array;
  readonly rayY: Float64Array;
  readonly slopes: Float64Array;
  /** What `findNormal` found last. */
  normalX = Number.NaN;
  normalY = Number.NaN;
  normalZ = Number.NaN;
  private moved: FrameState['sprites'];

  constructor(
    public scene: Scene,
    public state: FrameState,
    optics: Optics,
  ) {
    const { width, height } = optics;
    this.ids = new Int32Array(width * height);
    this.depths = new Float32Array(width * height);
    this.ray = new Ray(optics);
    this.rayX = new Float64Array(width);
    this.rayY = new Float64Array(width);
    this.slopes = new Float64Array(height);
  }

  /** Fills it for a frame of its own lens and size. */
  draw(scene: Scene, state: FrameState): void {
    const { ray } = this;
    const { width, height } = state.camera;
    this.scene = scene;
    this.state = state;
    this.moved = movedSprites(scene, state);
    ray.placeEye(state.pose);
    for (let column = 0; column < width; column++) {
      ray.aimAt(column);
      this.rayX[column] = ray.x;
      this.rayY[column] = ray.y;
    }
    for (let row = 0; row < height; row++) this.slopes[row] = ray.slopeOf(row);
    threadRenderer().draw(scene, state, IDS, copyRows(this.ids, width * 4));
    threadRenderer().draw(scene, state, 'depth', copyRows(this.depths, width * 4));
  }

  /** A sprite as it is in this frame, or nothing if it is hidden. */
  spriteAt(index: number): Sprite | undefined {
    return this.moved?.has(index) ? this.moved.get(index) : this.scene.sprites?.[index];
  }

  /** The unit vector out of a surface, on the eye's side. The sky and the background have (0, 0, 0). */
  findNormal(id: number): void {
    const { kind, face, place } = readSurfaceId(id);
    if (kind === SPRITE) this.findSpriteNormal(this.spriteAt(place) as Sprite);
    else if (kind === SKY || kind === BACKGROUND) this.normalX = this.normalY = this.normalZ = 0;
    else {
      this.normalX = FACE_X[face];
      this.normalY = FACE_Y[face];
      this.normalZ = FACE_Z[face];
    }
  }

  /** A sprite stands square to the view direction, or in a panorama to the line from the eye. */
  findSpriteNormal({ x, y }: Sprite): void {
    const { eyeX, eyeY, aheadX, aheadY, optics } = this.ray;
    const distance = optics.lens === 'panorama' ? length(eyeX - x, eyeY - y) : 0;
    this.normalX = distance > 0 ? (eyeX - x) / distance : -aheadX;
    this.normalY = distance > 0 ? (eyeY - y) / distance : -aheadY;
    this.normalZ = 0;
  }
}

/** The last two that were asked for, the later one last. In a run, each frame is first the next and then the current. */
const recent: Geometry[] = [];

/** It is valid until two others have been asked for. */
export function geometryOf(scene: Scene, state: FrameState): Geometry {
  const at = recent.findIndex((geometry) => geometry.state === state && geometry.scene === scene);
  let geometry = at >= 0 || recent.length === 2 ? recent.splice(Math.max(at, 0), 1)[0] : undefined;
  if (!geometry || at < 0) {
    if (!geometry || !isSameLens(geometry.state.camera, state.camera))
      geometry = new Geometry(scene, state, opticsOf(state.camera));
    geometry.draw(scene, state);
  }
  recent.push(geometry);
  return geometry;
}

/** In the world of the transforms, whose y is north. */
export function fillNormals(geometry: Geometry, normals: Float32Array): void {
  const { ids } = geometry;
  for (let pixel = 0; pixel < ids.length; ) {
    const id = ids[pixel];
    geometry.findNormal(id);
    // Neither sum gives −0.
    const east = 0 + geometry.normalX;
    const north = 0 - geometry.normalY;
    const up = geometry.normalZ;
    do {
      normals[pixel * 3] = east;
      normals[pixel * 3 + 1] = north;
      normals[pixel * 3 + 2] = up;
    } while (++pixel < ids.length && ids[pixel] === id);
  }
}
