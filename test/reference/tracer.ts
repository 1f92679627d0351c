// The rules of docs/picture.md, one ray at a time. It shares only types with the renderer.

import type { Bitmap } from '../../src/base/bitmap.ts';
import type { FrameState, Picture, Scene } from '../../src/render/model/scene.ts';
import { Boxes, hitBox, tileAt } from './boxes.ts';
import { type Hit, isInFront, isOnBox } from './hit.ts';
import { Lighting } from './lighting.ts';
import { clamp, fraction, mix, remembered } from './numbers.ts';
import { hitPanel } from './panels.ts';
import { type Ray, rayThrough, type Vector } from './rays.ts';
import { footprintOn, smoothTexels, turnsAt } from './smooth.ts';
import { hitSprite, spriteIn } from './sprites.ts';
import { mappingOf, nearestTexel, nearestTexels, pictureAt, pictureOn, texelAt } from './textures.ts';

/** What stops a ray, for depth and labels. */
export interface Stop {
  /** Absent where nothing does. */
  readonly hit?: Hit;
  readonly isSky?: boolean;
}

export interface Sight {
  /** Red, green and blue, not rounded. */
  readonly color: readonly number[];
  /** The least and the most that they can be, with the freedom that "How exact" gives a texel. */
  readonly least: readonly number[];
  readonly most: readonly number[];
  /** Whether the colour is a stored value that no filter, light, shade, fog or alpha has touched. */
  readonly untouched: boolean;
  /** How many layers were blended in. */
  readonly blends: number;
}

/** One surface along a ray. */
interface Layer {
  /** With colours times alpha: the exact one, and then any others that "How exact" allows. */
  readonly texels: readonly number[][];
  readonly isFiltered: boolean;
  /** Whether nothing shows through it, whatever its alpha. */
  readonly isBacked: boolean;
  readonly isAdded?: boolean;
  readonly light: readonly number[];
  readonly isRolledOff?: boolean;
  readonly haze: number;
}

const MEAN_LEVELS = 2;
const UNLIT = [1, 1, 1];
const EVERY_SIGN = Array.from({ length: 8 }, (_, bits) => [1, 2, 4].map((bit) => (bits & bit ? 1 : -1)));

const timesAlpha = ([red, green, blue, alpha]: number[]): number[] => [
  (red * alpha) / 255,
  (green * alpha) / 255,
  (blue * alpha) / 255,
  alpha,
];

const isAdded = ({ shown }: Hit): boolean => shown?.blend === 'add';

const isFiltered = ({ camera }: FrameState, { width, height }: Picture): boolean =>
  camera.filter === 'smooth' && width * height > 1;

const caps = new WeakMap<Picture, Picture>();

function capOf(picture: Picture): Picture {
  if (caps.has(picture)) return caps.get(picture);
  const { width } = picture;
  const height = Math.ceil(picture.height / 4);
  const rowAt = (row: number) =>
    Array.from({ length: width }, (_, x) => timesAlpha(texelAt(picture, x, row)));
  const mean = [0, 1, 2].map((channel) => rowAt(0).reduce((sum, texel) => sum + texel[channel], 0) / width);
  const rows = Array.from({ length: height }, (_, k) =>
    rowAt(k).flatMap((texel) => [
      ...mean.map((level, channel) =>
        Math.round(texel[channel] + ((level - texel[channel]) * (k + 1)) / height),
      ),
      255,
    ]),
  );
  const bitmap = { width, height, data: Uint8Array.from(rows.reverse().flat()) };
  caps.set(picture, { bitmap, x: 0, y: 0, width, height });
  return caps.get(picture);
}

function skyLayer(scene: Scene, view: FrameState, { direction: { x, y, z } }: Ray, turns: Vector[]): Layer {
  const texture = scene.textures[scene.sky];
  const own = pictureAt(texture, view.time ?? 0);
  const { repeat = 1, offset = texture.showsSun && scene.sun ? scene.sun.angle - 135 : 0 } =
    scene.skyPlacing ?? {};
  const rowsPerRise = (repeat * own.width) / (2 * Math.PI * Math.hypot(x, y));
  const isInCap = repeat > 1 && z * rowsPerRise > own.height;
  const picture = isInCap ? capOf(own) : own;
  const perRise = rowsPerRise / picture.height;
  const u = fraction(repeat * (Math.atan2(y, x) / (2 * Math.PI) + offset / 360));
  const place = { u, v: Math.max(0, 1 + (isInCap ? own.height / picture.height : 0) - z * perRise) };
  const layer = { isFiltered: isFiltered(view, picture), isBacked: true, light: UNLIT, haze: 0 };
  if (!layer.isFiltered) return { ...layer, texels: [timesAlpha(nearestTexel(picture, place))] };
  const across = (repeat * (x * turns[0].y - y * turns[0].x)) / (x * x + y * y) / (2 * Math.PI);
  const down = place.v > 0 ? -turns[1].z * perRise : 0;
  return {
    ...layer,
    texels: smoothTexels(
      picture,
      place,
      [
        [across, 0],
        [0, down],
      ],
      [true, false],
    ),
  };
}

function rolledOff(color: number[], texel: number[]): number[] {
  const [lit, unlit] = [color, texel].map((each) => Math.max(...each) / 255);
  return color.map((level) => level / Math.sqrt(1 + Math.max(0, lit ** 2 - unlit ** 2)));
}

function laidOver(behind: Sight, layer: Layer, fog: readonly number[]): Sight {
  const { texels, isFiltered, isBacked, isAdded, isRolledOff, light, haze } = layer;
  const blended = (under: number, channel: number, values: readonly number[], alpha: number): number => {
    const cover = isBacked ? 1 : clamp(alpha, 0, 255) / 255;
    const own = light.map((level, at) => {
      const exact = cover > 0 ? clamp(values[at] / cover, 0, 255) : 0;
      return (level > 1 || isRolledOff) && !isFiltered ? Math.round(exact) : exact;
    });
    const products = own.map((value, at) => value * light[at]);
    const lit = isRolledOff ? rolledOff(products, own)[channel] : Math.min(255, products[channel]);
    return isAdded
      ? Math.min(255, under + lit * (1 - haze) * cover)
      : mix(under, mix(lit, fog[channel], haze), cover);
  };
  const error = isFiltered ? MEAN_LEVELS : 0;
  const extreme = (unders: readonly number[], pick: typeof Math.min, sign: number): number[] =>
    unders.map((under, channel) => {
      let best = -sign * Infinity;
      for (const texel of texels) {
        // How far one channel is rolled off depends on the others.
        for (const signs of isRolledOff && error ? EVERY_SIGN : [[sign, sign, sign]]) {
          const values = signs.map((way, at) => texel[at] + way * error);
          for (let alpha = -error; alpha <= error; alpha += MEAN_LEVELS)
            best = pick(best, blended(under, channel, values, texel[3] + alpha));
        }
      }
      return best;
    });
  const [texel] = texels;
  const color = behind.color.map((under, channel) => blended(under, channel, texel, texel[3]));
  const hides = !isAdded && texel[3] === 255;
  const isCertain = !isFiltered && texels.length === 1 && behind.least === behind.most;
  return {
    color,
    least: isCertain ? color : extreme(behind.least, Math.min, -1),
    most: isCertain ? color : extreme(behind.most, Math.max, 1),
    untouched: !isFiltered && hides && haze === 0 && light.every((level) => level === 1),
    blends: isBacked || hides ? 0 : behind.blends + 1,
  };
}

function mixed(floor: Sight, reflection: Sight, share: number): Sight {
  const [color, least, most] = (['color', 'least', 'most'] as const).map((key) =>
    floor[key].map((level, channel) => mix(level, reflection[key][channel], share)),
  );
  return { color, least, most, untouched: false, blends: reflection.blends + 1 };
}

/** The points of the frame whose rays make up a pixel. */
export function samplesOf({ camera: { samples = 1 } }: FrameState, x: number, y: number): [number, number][] {
  return Array.from({ length: samples * samples }, (_, index) => [
    x + ((index % samples) + 0.5) / samples,
    y + (Math.floor(index / samples) + 0.5) / samples,
  ]);
}

export function meanOf(sights: readonly Sight[], of: 'color' | 'least' | 'most' = 'color'): number[] {
  return [0, 1, 2].map(
    (channel) => sights.reduce((sum, sight) => sum + sight[of][channel], 0) / sights.length,
  );
}

export class Tracer {
  readonly scene: Scene;
  private readonly boxes: Boxes;
  private readonly lightings = new Map<FrameState, Lighting>();

  constructor(scene: Scene) {
    this.scene = scene;
    this.boxes = new Boxes(scene);
  }

  /** What shows at a point of the frame. The centre of the top left pixel is (0.5, 0.5). */
  trace(view: FrameState, frameX: number, frameY: number): Sight {
    const turns = view.camera.filter === 'smooth' ? turnsAt(view, frameX, frameY) : [];
    return this.sightAlong(view, rayThrough(view, frameX, frameY), turns);
  }

  /** A reflected ray comes from the eye's mirror image, and sees only what is above the `mirror`. */
  private sightAlong(view: FrameState, ray: Ray, turns: Vector[], mirror?: number): Sight {
    const { scene } = this;
    const { background, fog } = scene;
    const steps: ((behind: Sight) => Sight)[] = [];
    const layOver = (layer: Layer): number =>
      steps.push((behind) => laidOver(behind, layer, fog?.color ?? background));
    const isCovered = this.hitsAlong(view, ray, mirror).some((hit) => {
      const { reflect, height } = tileAt(scene, hit.i, hit.j);
      if (reflect && hit.part === 'ground' && hit.face === 'top' && mirror === undefined) {
        const { eye, direction } = ray;
        const onward = {
          eye: { x: eye.x, y: eye.y, z: 2 * height - eye.z },
          direction: { ...direction, z: -direction.z },
        };
        steps.push((floor) => mixed(floor, this.sightAlong(view, onward, turns, height), reflect));
      }
      const layer = this.layerAt(view, ray, turns, hit);
      if (layer) layOver(layer);
      return layer && (layer.isBacked || (!layer.isFiltered && !layer.isAdded && layer.texels[0][3] === 255));
    });
    if (!isCovered && this.isSky(ray)) layOver(skyLayer(scene, view, ray, turns));
    const last: Sight = {
      color: background,
      least: background,
      most: background,
      untouched: true,
      blends: 0,
    };
    return steps.reduceRight((behind, step) => step(behind), last);
  }

  stopAt(view: FrameState, frameX: number, frameY: number): Stop {
    const ray = rayThrough(view, frameX, frameY);
    const hit = this.hitsAlong(view, ray).find(
      (each) => isOnBox(each) || (!isAdded(each) && this.alphaAt(view, each) >= 128),
    );
    return hit ? { hit } : { isSky: this.isSky(ray) };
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

  private isSky({ direction }: Ray): boolean {
    return this.scene.sky !== undefined && direction.z > 0;
  }

  alphaAt(view: FrameState, hit: Hit): number {
    return nearestTexel(pictureOn(this.scene, view, hit), mappingOf(this.scene, this.boxes, view, hit))[3];
  }

  /** Nearest first, up to the first that is sure to hide all behind it. Those that are sure to be clear are left out. */
  private hitsAlong(view: FrameState, ray: Ray, mirror?: number): Hit[] {
    const { scene, boxes } = this;
    const hits: Hit[] = [];
    let last: Hit | undefined;
    const add = (hit: Hit | undefined): void => {
      if (!hit || !isInFront(hit, last)) return;
      if (
        mirror !== undefined &&
        (hit.point.z <= mirror || (hit.part === 'ground' && hit.face === 'underside'))
      )
        return;
      if (isOnBox(hit)) last = hit;
      else if (isAdded(hit) || isFiltered(view, pictureOn(scene, view, hit))) hits.push(hit);
      else {
        const alpha = this.alphaAt(view, hit);
        if (alpha === 255) last = hit;
        else if (alpha > 0) hits.push(hit);
      }
    };
    boxes.visitCells(ray, (i, j) => {
      for (const box of boxes.inCell(i, j)) add(hitBox(ray, i, j, box));
      add(hitPanel(scene, view, ray, i, j));
      return last?.depth ?? Infinity;
    });
    for (let index = 0; index < (scene.sprites?.length ?? 0); index++) {
      const sprite = spriteIn(view, scene, index);
      add(sprite && hitSprite(scene, view, ray, sprite, index));
    }
    const inFront = hits.filter((hit) => isInFront(hit, last)).sort((a, b) => (isInFront(a, b) ? -1 : 1));
    return last ? [...inFront, last] : inFront;
  }

  /** A clear texel of a panel or sprite makes none. */
  private layerAt(view: FrameState, ray: Ray, turns: Vector[], hit: Hit): Layer | undefined {
    const { scene, boxes } = this;
    const { fog, exposure } = scene;
    const [picture, mapping] = [pictureOn(scene, view, hit), mappingOf(scene, boxes, view, hit)];
    const isBacked = isOnBox(hit);
    const texels = isFiltered(view, picture)
      ? smoothTexels(picture, mapping, footprintOn(mapping, ray, hit.depth, turns), [isBacked, isBacked])
      : (isBacked ? nearestTexels(picture, mapping) : [nearestTexel(picture, mapping)]).map(timesAlpha);
    if (!isBacked && texels.every((texel) => texel[3] === 0)) return undefined;

    const lighting = remembered(this.lightings, view, () => new Lighting(scene, boxes, view));
    const light = lighting.at(hit);
    const distance = hit.depth * Math.hypot(ray.direction.x, ray.direction.y);
    const haze = fog ? clamp((distance - fog.start) / (fog.end - fog.start), 0, 1) : 0;
    return {
      texels,
      isFiltered: isFiltered(view, picture),
      isBacked,
      isAdded: isAdded(hit),
      light,
      isRolledOff: exposure !== undefined,
      haze,
    };
  }
}
