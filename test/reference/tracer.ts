// The rules of docs/picture.md, one ray at a time. It shares only types with the renderer.

import type { Bitmap } from '../../src/core/image/bitmap.ts';
import type { FrameState, Picture, Scene, Texture } from '../../src/core/scene/scene.ts';
import { Boxes, hitBox } from './boxes.ts';
import { type Hit, isInFront } from './hit.ts';
import { Lighting } from './lighting.ts';
import { clamp, fraction, mix, modulo } from './numbers.ts';
import { hitPanel } from './panels.ts';
import { enters, leaves, type Ray, rayThrough } from './rays.ts';
import { hitSprite, spriteIn } from './sprites.ts';

export interface Sight {
  /** Red, green and blue, not rounded. */
  readonly color: readonly number[];
  /** Whether the colour is a stored value that no light, shade, fog or alpha has touched. */
  readonly untouched: boolean;
  /** Absent where the ray meets nothing. */
  readonly hit?: Hit;
  readonly isSky?: boolean;
}

function pictureAt({ picture, animation }: Texture, time: number): Picture {
  if (!animation) return picture;
  return animation.frames[modulo(Math.floor(time * animation.rate + 1e-9), animation.frames.length)];
}

function texelOf({ bitmap, x, y, width, height }: Picture, u: number, v: number): number[] {
  const column = x + clamp(Math.floor(u * width), 0, width - 1);
  const row = y + clamp(Math.floor(v * height), 0, height - 1);
  const at = (row * bitmap.width + column) * 4;
  return [bitmap.data[at], bitmap.data[at + 1], bitmap.data[at + 2], bitmap.data[at + 3]];
}

function skyToward({ direction: { x, y, z } }: Ray, picture: Picture): Sight {
  const u = fraction(Math.atan2(y, x) / (2 * Math.PI));
  const v = 1 - ((z / Math.hypot(x, y)) * picture.width) / (2 * Math.PI * picture.height);
  const [red, green, blue, alpha] = texelOf(picture, u, v);
  return {
    color: [red, green, blue].map((value) => (value * alpha) / 255),
    untouched: alpha === 255,
    isSky: true,
  };
}

/** The points of the frame whose rays make up a pixel. */
export function samplesOf({ camera: { samples = 1 } }: FrameState, x: number, y: number): [number, number][] {
  return Array.from({ length: samples * samples }, (_, index) => [
    x + ((index % samples) + 0.5) / samples,
    y + (Math.floor(index / samples) + 0.5) / samples,
  ]);
}

export function meanOf(sights: readonly Sight[]): number[] {
  return [0, 1, 2].map(
    (channel) => sights.reduce((sum, { color }) => sum + color[channel], 0) / sights.length,
  );
}

export class Tracer {
  readonly scene: Scene;
  private readonly boxes: Boxes;
  private readonly lighting: Lighting;

  constructor(scene: Scene) {
    this.scene = scene;
    this.boxes = new Boxes(scene);
    this.lighting = new Lighting(scene, this.boxes);
  }

  /** What shows at a point of the frame. The centre of the top left pixel is (0.5, 0.5). */
  trace(view: FrameState, frameX: number, frameY: number): Sight {
    const { sprites = [], sky, textures, background } = this.scene;
    const { time = 0 } = view;
    const ray = rayThrough(view, frameX, frameY);
    let nearest = this.nearestOnMap(view, ray);
    for (let index = 0; index < sprites.length; index++) {
      const sprite = spriteIn(view, this.scene, index);
      const hit = sprite && hitSprite(view, ray, sprite, index);
      if (hit && isInFront(hit, nearest) && this.isSolid(hit, time)) nearest = hit;
    }
    if (nearest) return this.shade(view, ray, nearest);
    if (sky !== undefined && ray.direction.z > 0) return skyToward(ray, pictureAt(textures[sky], time));
    return { color: background, untouched: true };
  }

  render(view: FrameState): Bitmap {
    const { width, height } = view.camera;
    const data = new Uint8Array(width * height * 4).fill(255);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const sights = samplesOf(view, x, y).map((sample) => this.trace(view, ...sample));
        data.set(meanOf(sights).map(Math.round), (y * width + x) * 4);
      }
    }
    return { width, height, data };
  }

  /** Cuts the ray into pieces a tile long, and tries every box and panel in the cells around each piece. */
  private nearestOnMap(view: FrameState, ray: Ray): Hit | undefined {
    const { time = 0 } = view;
    const { eye, direction } = ray;
    const { boxes } = this;
    const { width, height } = this.scene.grid;
    const first = Math.max(0, enters(eye.x, direction.x, 0, width), enters(eye.y, direction.y, 0, height));
    const last = Math.min(
      leaves(eye.x, direction.x, 0, width),
      leaves(eye.y, direction.y, 0, height),
      leaves(eye.z, direction.z, boxes.bottom, boxes.top),
    );
    const step = 1 / Math.max(Math.abs(direction.x), Math.abs(direction.y));
    const reachX = Math.abs(direction.x * step) / 2 + 0.001;
    const reachY = Math.abs(direction.y * step) / 2 + 0.001;

    let nearest: Hit | undefined;
    for (let from = first; from <= (nearest?.depth ?? last); from += step) {
      const x = eye.x + (from + step / 2) * direction.x;
      const y = eye.y + (from + step / 2) * direction.y;
      for (let j = Math.floor(y - reachY); j <= y + reachY; j++) {
        for (let i = Math.floor(x - reachX); i <= x + reachX; i++) {
          for (const box of boxes.inCell(i, j)) {
            const hit = hitBox(ray, i, j, box);
            if (hit && isInFront(hit, nearest)) nearest = hit;
          }
          const hit = hitPanel(this.scene, view, ray, i, j);
          if (hit && isInFront(hit, nearest) && this.isSolid(hit, time)) nearest = hit;
        }
      }
    }
    return nearest;
  }

  private texel(hit: Hit, time: number): number[] {
    const texture = this.scene.textures[hit.texture];
    const isOdd = hit.part !== 'sprite' && (hit.i + hit.j) % 2 === 1;
    return texelOf((isOdd && texture.oddPicture) || pictureAt(texture, time), hit.u, hit.v);
  }

  private isSolid(hit: Hit, time: number): boolean {
    return this.texel(hit, time)[3] >= 128;
  }

  private shade(view: FrameState, ray: Ray, hit: Hit): Sight {
    const { fog, sideShade, textures } = this.scene;
    const texel = this.texel(hit, view.time ?? 0);
    const cover = hit.part === 'panel' || hit.part === 'sprite' ? 1 : texel[3] / 255;
    const shade = hit.face === 'east' || hit.face === 'west' ? sideShade : 1;
    const light = textures[hit.texture].glows
      ? [1, 1, 1]
      : this.lighting.at(view, hit).map((level) => level * shade);
    const distance = hit.depth * Math.hypot(ray.direction.x, ray.direction.y);
    const haze = fog ? clamp((distance - fog.start) / (fog.end - fog.start), 0, 1) : 0;
    const color = light.map((level, channel) =>
      mix(
        Math.min(255, (level > 1 ? Math.round(texel[channel] * cover) : texel[channel] * cover) * level),
        fog?.color[channel] ?? 0,
        haze,
      ),
    );
    return { color, untouched: cover === 1 && haze === 0 && light.every((level) => level === 1), hit };
  }
}
