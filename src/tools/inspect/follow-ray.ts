// Follows one ray through the same casters and kernels that draw frames, so a probe always agrees with the frame.

import { type Color, SOLID_ALPHA } from '../../base/bitmap.ts';
import { columnAndRow } from '../../base/math/cells.ts';
import { clamp } from '../../base/math/clamp.ts';
import { length } from '../../base/math/trig.ts';
import { type FrameContext, spriteAt } from '../../render/frame/context.ts';
import {
  HAS_EXTRA,
  IS_BACKDROP,
  IS_HORIZONTAL,
  IS_MASKED,
  IS_REPEATING,
  LIGHT_ONE,
  OFF_THE_MAP,
  PATCH_IS_BY_TEXEL,
  PICTURE_HEIGHT,
  PICTURE_WIDTH,
  SHADOW_SQUARES,
  SHADOW_STRIDE,
  SPAN_BYTES,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_ORIGIN,
  SPAN_PATCH,
  SPAN_PICTURE,
  SPAN_STEP,
  SPAN_SUN,
  SPAN_SURFACE,
  SPAN_TINT,
  SUN_SHADOW,
  SUN_WEIGHTS,
  TINT_BITS,
} from '../../render/kernels/layout.ts';
import type { Box } from '../../render/level/blocks.ts';
import { GROUND, looksEastOrWest, PANEL, readSurfaceId, SPRITE } from '../../render/level/surface-id.ts';
import type { Brightness, FrameState, Scene, Sprite } from '../../render/model/scene.ts';
import { MOST_LAYERS, threadRenderer, tooManyLayers } from '../../render/renderer.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import { type Memory, threadMemory } from '../../render/wasm/memory.ts';

/** Where a vertical surface appears in the ray's column. */
export interface Projection {
  /** Its height in tiles, and in pixels. */
  readonly size: number;
  readonly height: number;
  /** Its edges, in pixels from the top of the frame. They may lie outside the frame. */
  readonly top: number;
  readonly bottom: number;
  /** The first and last rows that it covers, unless something is in front. */
  readonly rows: readonly [first: number, last: number];
}

/** Where a ray meets a surface. */
export interface SpanHit {
  readonly id: number;
  /** Absent for sky and background. */
  readonly depth: number | undefined;
  /** Absent for sky, background and horizontal surfaces. */
  readonly projection: Projection | undefined;
  readonly u: number;
  readonly v: number;
  readonly texel: readonly [column: number, row: number];
  readonly textureSize: readonly [width: number, height: number];
  /** The alpha of the nearest texel. */
  readonly alpha: number;
  /** How much it hides what is behind it, from 0 to 255. */
  readonly cover: number;
  /** `factor` multiplies the texel, and includes side shade and `sun`. `isMapped` is true if the light map contributes. */
  readonly light: { readonly factor: Brightness; readonly isMapped: boolean; readonly sun?: Brightness };
  /** The texture's colour (laid over black, unless on a panel or sprite), then with light and shade, and then with fog. */
  readonly colors: { readonly texel: Color; readonly lit: Color; readonly final: Color };
}

export interface Crossing {
  /** The grid line is `axis` = `line`. */
  readonly axis: 'x' | 'y';
  readonly line: number;
  readonly depth: number;
  /** The cell beyond it. */
  readonly cell: readonly [i: number, j: number];
}

export interface Inspection {
  /** The ray is eye + depth · (x, y, slope). */
  readonly direction: { readonly x: number; readonly y: number; readonly slope: number };
  /** How many rows tall one unit is at depth 1. */
  readonly rowsPerUnit: number;
  /** The grid lines crossed before the hit. */
  readonly crossings: readonly Crossing[];
  /** Panels and sprites that the ray passed through at a transparent texel, nearest first. */
  readonly passed: readonly SpanHit[];
  /** The surface that gives the pixel its depth and label. */
  readonly hit: SpanHit;
  /** If colours are blended: every surface that contributes to the pixel, farthest first. */
  readonly blended: readonly SpanHit[];
  readonly color: Color;
}

function crossingsUpTo({ ray, level }: FrameContext, depth: number): Crossing[] {
  const { kernels } = threadMemory();
  const { width, height } = level.grid;
  const crossings: Crossing[] = [];
  const first = kernels.startWalk(width, height, ray.eyeX, ray.eyeY, ray.x, ray.y);
  for (let cell = first; cell !== OFF_THE_MAP && kernels.walkNear() <= depth; cell = kernels.stepWalk()) {
    const [i, j, near] = [...columnAndRow(cell, width), kernels.walkNear()];
    if (near === 0) continue;
    const byX = looksEastOrWest(kernels.walkFace());
    const line = byX ? i + Number(ray.x < 0) : j + Number(ray.y < 0);
    crossings.push({ axis: byX ? 'x' : 'y', line, depth: near, cell: [i, j] });
  }
  return crossings;
}

function extentOf(frame: FrameContext, id: number): Pick<Box, 'bottom' | 'top'> {
  const { blocks, grid } = frame.level;
  const { kind, place } = readSurfaceId(id);
  if (kind === SPRITE) {
    const { z, height } = spriteAt(frame, place) as Sprite;
    return { bottom: z, top: z + height };
  }
  const { ground, ceiling, panel } = blocks[grid.cells[place]];
  return (kind === PANEL ? panel : kind === GROUND ? ground : ceiling) as Box;
}

function projectionOf(frame: FrameContext, id: number, depth: number): Projection {
  const { ray } = frame;
  const { bottom, top } = extentOf(frame, id);
  const { kernels } = threadMemory();
  const scale = kernels.scaleAt(depth);
  // Row 0's ray is half a pixel below the top of the frame.
  const horizon = ray.slopeOf(-0.5) * ray.optics.rowsPerUnit;
  return {
    size: top - bottom,
    height: (top - bottom) * scale,
    top: horizon - (top - ray.eyeZ) * scale,
    bottom: horizon - (bottom - ray.eyeZ) * scale,
    rows: [kernels.rowBelow(top, scale), kernels.rowBelow(bottom, scale) - 1],
  };
}

/** Light multiplies by at most 4, so this grey never saturates. */
const DIM = 63;

/** Measures the light factor by lighting a white pixel, and a dim one for factors above 1. */
function measureLight(memory: Memory, patch: Address, u: number, v: number, at: Address): Brightness {
  const pixels = memory.bytesAt(at, 8).fill(255).fill(DIM, 4);
  memory.kernels.lightAt(patch, u, v, at);
  const factor = (channel: number): number =>
    pixels[channel] < 255 ? pixels[channel] / 255 : Math.max(pixels[channel + 4] / DIM, 1);
  return [factor(0), factor(1), factor(2)];
}

/** The ray through the centre of pixel (x, y). */
export function inspect(scene: Scene, state: FrameState, x: number, y: number): Inspection {
  const renderer = threadRenderer();
  const frame = renderer.begin(scene, state, false);
  const { caster, band } = renderer.workspace;
  if (!caster.cast(frame, { left: x, right: x + 1, top: y, bottom: y + 1 }, MOST_LAYERS))
    throw tooManyLayers();
  const { ray } = frame;
  ray.aimAt(x);
  const slope = ray.slopeOf(y);
  const memory = new DataView(renderer.memory.words.buffer);
  const word = (at: Address): number => memory.getUint32(at, true);
  const double = (at: Address): number => memory.getFloat64(at, true);
  const color = (at: Address): Color => [
    memory.getUint8(at),
    memory.getUint8(at + 1),
    memory.getUint8(at + 2),
  ];

  /** If the surface is lit per texel, the light is taken at the texel's `centre` instead of at `point`. */
  function lightOn(span: Address, point: number[], centre: number[]): SpanHit['light'] {
    const patch = word(span + SPAN_PATCH);
    if (patch === 0) {
      const tint = (channel: number): number =>
        ((word(span + SPAN_TINT) >> (channel * TINT_BITS)) % (1 << TINT_BITS)) / 256;
      return { factor: [tint(0), tint(1), tint(2)], isMapped: false };
    }
    const isByTexel =
      word(patch + PATCH_IS_BY_TEXEL) &&
      !frame.isSmooth &&
      frame.level.lighting?.isByTexel(frame.movedSprites);
    const [across, down] = isByTexel ? centre : point;
    return { factor: measureLight(renderer.memory, patch, across, down, band), isMapped: true };
  }

  /** The fraction of sunlight at a point, interpolated bilinearly from the shadow map. */
  function sunShare(shadow: Address, point: number[]): number {
    const [u, v] = point.map((place) => clamp(place * SHADOW_SQUARES, 0, SHADOW_SQUARES - 1e-9));
    const square = shadow + Math.floor(v) * SHADOW_STRIDE + Math.floor(u) * 2;
    const side = (at: Address): number =>
      memory.getUint8(at) * (1 - (v % 1)) + memory.getUint8(at + 1) * (v % 1);
    return (side(square) * (1 - (u % 1)) + side(square + 2) * (u % 1)) / 256;
  }

  function withSun(span: Address, point: number[], light: SpanHit['light']): SpanHit['light'] {
    const record = word(span + SPAN_SUN);
    if (record === 0) return light;
    const share = word(record + SUN_SHADOW) === 0 ? 1 : sunShare(word(record + SUN_SHADOW), point);
    const [red, green, blue] = [0, 2, 4].map(
      (at) => (share * memory.getInt16(record + SUN_WEIGHTS + at, true)) / LIGHT_ONE,
    );
    const { factor } = light;
    return {
      ...light,
      factor: [factor[0] + red, factor[1] + green, factor[2] + blue],
      sun: [red, green, blue],
    };
  }

  function hitOn(span: Address): SpanHit {
    const flags = word(span + SPAN_FLAGS);
    const w = flags & IS_HORIZONTAL ? 1 / slope : slope;
    const placeIn = (record: Address): number[] =>
      [0, 8].map((axis) => double(record + SPAN_ORIGIN + axis) + double(record + SPAN_STEP + axis) * w);
    const [u, v] = placeIn(span).map((place) => (flags & IS_REPEATING ? place - Math.floor(place) : place));
    const inPatch = placeIn(flags & HAS_EXTRA ? span + SPAN_BYTES : span);
    const [width, height] = [PICTURE_WIDTH, PICTURE_HEIGHT].map((side) =>
      double(word(span + SPAN_PICTURE) + side),
    );
    const texelAt = (share: number, size: number): number => clamp(Math.floor(share * size), 0, size - 1);
    const texel = [texelAt(u, width), texelAt(v, height)] as const;
    const light = withSun(
      span,
      inPatch,
      lightOn(span, inPatch, [(texel[0] + 0.5) / width, (texel[1] + 0.5) / height]),
    );
    const id = word(span + SPAN_SURFACE);
    const depth = double(span + SPAN_DEPTH) * (flags & IS_HORIZONTAL ? w : 1);
    renderer.memory.kernels.paintSteps(span, length(ray.x, ray.y), y, band);
    return {
      id,
      depth: flags & IS_BACKDROP ? undefined : depth,
      projection: flags & (IS_BACKDROP | IS_HORIZONTAL) ? undefined : projectionOf(frame, id, depth),
      u,
      v,
      texel,
      textureSize: [width, height],
      alpha: memory.getUint8(band + 15),
      cover: flags & IS_MASKED ? memory.getUint8(band + 3) : 255,
      light,
      colors: { texel: color(band), lit: color(band + 4), final: color(band + 8) },
    };
  }

  const layers = [...caster.opaqueSpans(x), ...caster.maskedSpans(x)].map(hitOn);
  const hitAt = layers.findLastIndex(({ alpha }, index) => alpha >= SOLID_ALPHA || index === 0);
  const hit = layers[hitAt];
  const seen = layers
    .slice(layers.findLastIndex(({ cover }) => cover === 255))
    .filter(({ cover }) => cover > 0);
  const blend = (channel: number): number =>
    seen.reduce(
      (behind, { colors, cover }) =>
        Math.round((colors.final[channel] * cover + behind * (255 - cover)) / 255),
      0,
    );
  return {
    direction: { x: ray.x, y: ray.y, slope },
    rowsPerUnit: ray.optics.rowsPerUnit,
    crossings: crossingsUpTo(frame, hit.depth ?? Number.POSITIVE_INFINITY),
    passed: layers.slice(hitAt + 1).reverse(),
    hit,
    blended: seen.length > 1 || seen[0] !== hit ? seen : [],
    color: [blend(0), blend(1), blend(2)],
  };
}
