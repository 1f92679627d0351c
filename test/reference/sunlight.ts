// "The sun" of docs/light.md, for one frame.

import type { FrameState, Scene, Sprite } from '../../src/render/model/scene.ts';
import { type Boxes, NORMALS } from './boxes.ts';
import type { Hit } from './hit.ts';
import { modulo, remembered } from './numbers.ts';
import { hitPanel } from './panels.ts';
import { bilinear, type Patch } from './patches.ts';
import { aheadOf, dot, type Vector } from './rays.ts';
import { sized, spriteIn } from './sprites.ts';
import { mappingOf, nearestTexel, pictureOn } from './textures.ts';

const SQUARES = 64;
const STARTS = [
  [0.37, 0.13],
  [0.87, 0.38],
  [0.12, 0.63],
  [0.62, 0.88],
];

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;

export class Sunlight {
  private readonly scene: Scene;
  private readonly boxes: Boxes;
  private readonly view: FrameState;
  private readonly toSun: Vector;
  private readonly known = new Map<string, Map<number, number>>();

  constructor(scene: Scene, boxes: Boxes, view: FrameState) {
    this.scene = scene;
    this.boxes = boxes;
    this.view = view;
    const [onMap, upright] = [aheadOf(scene.sun.angle), aheadOf(scene.sun.elevation)];
    this.toSun = { x: onMap.x * upright.x, y: onMap.y * upright.x, z: -upright.y };
  }

  /** `facing` times `seen`. */
  shareAt(hit: Hit, patch: Patch): number {
    const facing = hit.face ? dot(NORMALS[hit.face], this.toSun) : 0.75;
    if (facing <= 0) return 0;
    const squares = remembered(this.known, patch.name, () => new Map<number, number>());
    const square = (column: number, row: number): number =>
      remembered(squares, row * SQUARES + column, () =>
        mean(
          STARTS.map(([x, y]) =>
            this.brought(patch.pointAt((column + x) / SQUARES, (row + y) / SQUARES), hit),
          ),
        ),
      );
    const touching = (at: number): number[] => [at - 1, at].filter((each) => each >= 0 && each < SQUARES);
    const [seen] = bilinear(patch, SQUARES, (column, row) => [
      mean(touching(column).flatMap((x) => touching(row).map((y) => square(x, y)))),
    ]);
    return facing * seen;
  }

  private brought(eye: Vector, from: Hit): number {
    const { scene, boxes, view } = this;
    const ray = { eye, direction: this.toSun };
    let share = 1;
    boxes.visitCells(ray, (i, j) => {
      if (boxes.stop(ray, Infinity, i, j)) share = 0;
      const isOwn = from.part === 'panel' && from.i === i && from.j === j;
      const hit = !isOwn && hitPanel(scene, view, ray, i, j);
      if (hit)
        share *= 1 - nearestTexel(pictureOn(scene, view, hit), mappingOf(scene, boxes, view, hit))[3] / 255;
      return share === 0 ? 0 : Infinity;
    });
    for (const index of scene.sprites?.keys() ?? [])
      share *= this.throughSprite(eye, spriteIn(view, scene, index));
    return share;
  }

  /** The sprite is what a camera far off in the sun's direction would see. */
  private throughSprite(eye: Vector, own: Sprite | undefined): number {
    const { scene, view, toSun } = this;
    if (!own?.castsShadow || scene.sun.elevation === 90) return 1;
    const { length: count } = own.views;
    const texture = own.views[modulo(Math.round(((scene.sun.angle - own.angle) * count) / 360), count)];
    const sprite = sized(scene, view, own, texture);
    const ahead = aheadOf(scene.sun.angle + 180);
    const away = (eye.x - sprite.x) * ahead.x + (eye.y - sprite.y) * ahead.y;
    const length = away / Math.hypot(toSun.x, toSun.y);
    const u = 0.5 + ((eye.y - sprite.y) * ahead.x - (eye.x - sprite.x) * ahead.y + 2 ** -20) / sprite.width;
    const v = 1 - (eye.z + length * toSun.z - sprite.z) / sprite.height;
    if (length <= 2 ** -20 || away >= 32 || Math.min(u, v) < 0 || Math.max(u, v) >= 1) return 1;
    return 1 - nearestTexel(pictureOn(scene, view, { part: 'sprite', texture }), { u, v })[3] / 255;
  }
}
