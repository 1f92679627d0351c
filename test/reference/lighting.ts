// The rules of docs/light.md, for one frame.

import type { FrameState, Light, Picture, Scene } from '../../src/render/model/scene.ts';
import { type Boxes, NORMALS, tileAt } from './boxes.ts';
import { type Hit, isOnBox } from './hit.ts';
import { clamp, remembered } from './numbers.ts';
import { leftAt } from './occlusion.ts';
import { alongOf, coverOf, hitPanel } from './panels.ts';
import { bilinear, E, type Patch, patchOf, within } from './patches.ts';
import { dot, minus, type Ray, type Vector } from './rays.ts';
import { spriteIn } from './sprites.ts';
import { Sunlight } from './sunlight.ts';
import { pictureOn, texelAt } from './textures.ts';

const [P, Q] = [0.171, 0.073];
const SOURCES = [
  [P, Q],
  [-Q, P],
  [-P, -Q],
  [Q, -P],
];
const BRIGHTEST = 4;
const BRIGHTEST_EXPOSED = 30;

function gainOf({ x, y, z, flicker = 0 }: Light, time: number): number {
  const wave = (cycles: number): number =>
    Math.sin(2 * Math.PI * cycles * ((time % 4) / 4 + 0.618 * x + 0.414 * y + 0.732 * z));
  return 1 + flicker * (0.4 * wave(5) + 0.35 * wave(13) + 0.25 * wave(29));
}

function solidityOf(picture: Picture): number {
  let sum = 0;
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) sum += texelAt(picture, x, y)[3];
  }
  return sum / 255 / (picture.width * picture.height);
}

export class Lighting {
  private readonly scene: Scene;
  private readonly boxes: Boxes;
  private readonly view: FrameState;
  private readonly sunlight?: Sunlight;
  private readonly known = new Map<string, number[][]>();
  private readonly solidities = new Map<Picture, number>();

  constructor(scene: Scene, boxes: Boxes, view: FrameState) {
    this.scene = scene;
    this.boxes = boxes;
    this.view = view;
    this.sunlight = scene.sun && new Sunlight(scene, boxes, view);
  }

  /** The factors for red, green and blue. */
  at(hit: Hit): readonly number[] {
    const { scene, boxes, view } = this;
    const { glows } = scene.textures[hit.texture];
    if (glows) return this.limited([1, 1, 1], Number(glows));
    const shade = hit.face === 'east' || hit.face === 'west' ? scene.sideShade : 1;
    const into = hit.face && hit.part !== 'panel' ? NORMALS[hit.face] : { x: 0, y: 0 };
    const { ambient = [1, 1, 1] } = tileAt(scene, hit.i + into.x, hit.j + into.y);
    if (!scene.lights?.length && !scene.sun && !scene.occlusion) return this.limited(ambient, shade);
    const patch = patchOf(scene, boxes, hit);
    const lattice = remembered(this.known, patch.name, (): number[][] => []);
    const mapped = bilinear(this.atTexelCentre(hit, patch), 4, (column, row) => {
      const point = patch.pointAt(column / 4, row / 4);
      lattice[row * 5 + column] ??= this.limited(
        this.sumAt(point, hit, ambient),
        shade * leftAt(scene, boxes, view, hit, point),
      );
      return lattice[row * 5 + column];
    });
    if (!scene.sun) return mapped;
    const share = this.sunlight.shareAt(hit, patch) * shade * (scene.exposure ?? 1);
    return mapped.map((level, channel) => level + scene.sun.brightness[channel] * share);
  }

  private limited(sum: readonly number[], factor: number): number[] {
    const { exposure } = this.scene;
    if (!exposure) return sum.map((level) => Math.min(BRIGHTEST, level) * factor);
    const exposed = sum.map((level) => level * factor * exposure);
    return exposed.map((level) => level / Math.max(1, Math.max(...exposed) / BRIGHTEST_EXPOSED));
  }

  /** For fine textures. The bound of 2²⁶ lit texels is left to light.test.ts: no traced scene comes near it. */
  private atTexelCentre({ part, sprite, texture }: Hit, patch: Patch): Patch {
    const { scene, view } = this;
    const { picture, animation, oddPicture, placing } = scene.textures[texture];
    const { width, height } = picture;
    const isFine = height >= 32 && (width >= 32 || part === 'sprite') && Math.max(width, height) <= 128;
    const turns = part === 'sprite' && spriteIn(view, scene, sprite).views.length > 1;
    if (!isFine || animation || oddPicture || part === 'panel' || turns) return patch;
    if (view.camera.filter === 'smooth' || (placing && part !== 'sprite') || (scene.sun && scene.exposure))
      return patch;
    const centre = (share: number, texels: number): number =>
      (clamp(Math.floor(share * texels), 0, texels - 1) + 0.5) / texels;
    return { ...patch, across: centre(patch.across, width), down: centre(patch.down, height) };
  }

  private sumAt(point: Vector, hit: Hit, ambient: readonly number[]): readonly number[] {
    let sum = ambient;
    for (const light of this.scene.lights ?? []) {
      const share = this.shareOf(light, point, hit) * gainOf(light, this.view.time ?? 0);
      sum = sum.map((level, channel) => level + light.brightness[channel] * share);
    }
    return sum;
  }

  private shareOf(light: Light, point: Vector, hit: Hit): number {
    const toLight = minus(light, point);
    const distance = Math.hypot(toLight.x, toLight.y, toLight.z);
    const cos = hit.face ? dot(toLight, NORMALS[hit.face]) / distance : 1;
    if (distance >= light.radius || !(cos > 0)) return 0;

    const inOwnCell = (at: number, move: number): number =>
      within(at + move, Math.floor(at), Math.floor(at) + 1);
    let seen = 0;
    for (const [p, q] of SOURCES) {
      const source = { x: inOwnCell(light.x, p), y: inOwnCell(light.y, q), z: light.z };
      seen += this.reaching(source, point, hit) / SOURCES.length;
    }
    return (1 - (distance / light.radius) ** 2) ** 2 * ((1 + cos) / 2) * seen;
  }

  /** Tries every cell of the rectangle around the line. */
  private reaching(source: Vector, point: Vector, hit: Hit): number {
    const { scene, view } = this;
    const line = { eye: point, direction: minus(source, point) };
    let share = 1;
    for (let j = Math.floor(Math.min(source.y, point.y)); j <= Math.max(source.y, point.y); j++) {
      for (let i = Math.floor(Math.min(source.x, point.x)); i <= Math.max(source.x, point.x); i++) {
        if (this.boxes.stop(line, 1, i, j, source.z)) return 0;
        const { panel } = tileAt(scene, i, j);
        if (!panel || (hit.part === 'panel' && hit.i === i && hit.j === j)) continue;
        if (this.crossesPanel(line, i, j) || (isOnBox(hit) && this.isByPanel(point, i, j))) {
          const picture = pictureOn(scene, view, { part: 'panel', i, j, texture: panel.texture });
          const solidity = remembered(this.solidities, picture, () => solidityOf(picture));
          share *= 1 - coverOf(scene, view, i, j) * solidity;
        }
      }
    }
    return share;
  }

  /** As if it were shut. A line along its foot is not through it. */
  private crossesPanel(line: Ray, i: number, j: number): boolean {
    const hit = hitPanel(this.scene, this.view, line, i, j, 0);
    return hit?.depth < 1 && hit.point.z > tileAt(this.scene, i, j).height;
  }

  private isByPanel({ x, y, z }: Vector, i: number, j: number): boolean {
    const { panel, height, ceilingHeight } = tileAt(this.scene, i, j);
    if (Math.floor(x) !== i || Math.floor(y) !== j || z <= height || z >= ceilingHeight) return false;
    const fromPlane = (alongOf(this.scene, i, j) === 'x' ? y - j : x - i) - panel.offset;
    return panel.offset > 0 && panel.offset < 1 && Math.abs(fromPlane) < 0.25 - 2 * E;
  }
}
