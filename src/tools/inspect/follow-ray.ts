// Follows one ray through the same casters and kernels that draw frames, so a probe always agrees with the frame.

import { type Color, SOLID_ALPHA } from '../../base/bitmap.ts';
import { columnAndRow } from '../../base/math/cells.ts';
import { clamp } from '../../base/math/clamp.ts';
import { length } from '../../base/math/trig.ts';
import { type FrameContext, spriteAt } from '../../render/frame/context.ts';
import {
  COLUMN_MIRROR,
  HAS_EXTRA,
  IS_ADDED,
  IS_BACKDROP,
  IS_HORIZONTAL,
  IS_MASKED,
  IS_REPEATING,
  MIRROR_HEIGHT,
  OFF_THE_MAP,
  PATCH_IS_BY_TEXEL,
  PATCH_SQUARES,
  PICTURE_HEIGHT,
  PICTURE_WIDTH,
  REFLECT_SHIFT,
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
  SQUARE_BYTES,
  SUN_SHADOW,
  SUN_WEIGHTS,
  TINT_ONE,
} from '../../render/kernels/layout.ts';
import type { Box } from '../../render/level/blocks.ts';
import { leavesOf, openingOf } from '../../render/level/leaves.ts';
import { levelOf } from '../../render/level/level.ts';
import { GROUND, looksEastOrWest, PANEL, readSurfaceId, SPRITE } from '../../render/level/surface-id.ts';
import { levelOfOne } from '../../render/light/levels.ts';
import { tileIndexAt } from '../../render/model/layout.ts';
import {
  type Brightness,
  FACES,
  type FrameState,
  OUTWARD,
  type Scene,
  type Sprite,
} from '../../render/model/scene.ts';
import { MOST_LAYERS, threadRenderer, tooManyLayers } from '../../render/renderer.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import { threadMemory } from '../../render/wasm/memory.ts';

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
  /** Absent for sky, background, horizontal surfaces and reflections. */
  readonly projection: Projection | undefined;
  readonly u: number;
  readonly v: number;
  readonly texel: readonly [column: number, row: number];
  readonly textureSize: readonly [width: number, height: number];
  /** The alpha of the nearest texel. */
  readonly alpha: number;
  /** How much it hides what is behind it, from 0 to 255, or for a sprite with `blend: add`, how much of it is added. */
  readonly cover: number;
  readonly isAdded?: boolean;
  /** `factor` multiplies the texel, and includes side shade, occlusion, exposure and `sun`. `isMapped` is true if the light map contributes. */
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

/** What a floor mirrors. */
export interface Reflection<Hit = SpanHit> {
  /** The floor's, and how much it reflects. */
  readonly height: number;
  readonly share: number;
  /** Every surface that contributes, farthest first. */
  readonly seen: readonly Hit[];
  readonly color: Color;
  /** The floor's colour with that mixed in. */
  readonly mixed: Color;
}

export interface Inspection {
  /** The ray is eye + depth · (x, y, slope). */
  readonly direction: { readonly x: number; readonly y: number; readonly slope: number };
  /** How many rows tall one unit is at depth 1. */
  readonly rowsPerUnit: number;
  /** The grid lines crossed before the hit. */
  readonly crossings: readonly Crossing[];
  /** Panels and sprites that the ray passed through at a transparent texel or because they are added, nearest first. */
  readonly passed: readonly SpanHit[];
  /** The surface that gives the pixel its depth and label. */
  readonly hit: SpanHit;
  /** If colours are blended: every surface that contributes to the pixel, farthest first. */
  readonly blended: readonly SpanHit[];
  /** If the pixel shows a floor that reflects. */
  readonly reflection?: Reflection;
  readonly color: Color;
}

function crossingsUpTo({ ray, level }: FrameContext, depth: number): Crossing[] {
  const { kernels } = threadMemory();
  const { width, height } = level.grid;
  const crossings: Crossing[] = [];
  const first = kernels.startWalk(width, height, ray.eyeX, ray.eyeY, ray.x, ray.y, 0);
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
  const { kind, face, place } = readSurfaceId(id);
  if (kind === SPRITE) {
    const { z, height } = spriteAt(frame, place) as Sprite;
    return { bottom: z, top: z + height };
  }
  if (kind === PANEL) return leavesOf(frame.level, place, openingOf(frame.level, place, frame.state))[0];
  const { ground, ceiling } = blocks[grid.cells[place]];
  if (kind !== GROUND) return ceiling as Box;
  // Every box reaches down to the level's deepest pit, but a wall is that tall only beside it.
  const { bottom, top } = ground as Box;
  const [[i, j], [east, south]] = [columnAndRow(place, grid.width), OUTWARD[FACES[face]]];
  const floor = blocks[tileIndexAt(grid, i + east, j + south)].ground?.top ?? bottom;
  return { bottom: Math.min(floor, 0), top };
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

/** Of a ray's layers, farthest first, those that contribute to its colour. */
function seenOf(layers: readonly SpanHit[]): SpanHit[] {
  const last = layers.findLastIndex(({ cover, isAdded }) => cover === 255 && !isAdded);
  return layers.slice(last).filter(({ cover }) => cover > 0);
}

function byChannel(levelOn: (channel: number) => number): Color {
  return [levelOn(0), levelOn(1), levelOn(2)];
}

/** `back` stands for the colour of the farthest. */
function blendOf([farthest, ...others]: readonly SpanHit[], back = farthest.colors.final): Color {
  return byChannel((channel) =>
    others.reduce((behind, { colors, cover, isAdded }) => {
      const level = (colors.final[channel] * cover + behind * (isAdded ? 255 : 255 - cover)) / 255;
      return Math.min(255, Math.round(level));
    }, back[channel]),
  );
}

/** The ray through the centre of pixel (x, y). */
export function inspect(scene: Scene, state: FrameState, x: number, y: number): Inspection {
  const renderer = threadRenderer();
  const frame = renderer.begin(scene, state, { hasMirrors: levelOf(scene).hasMirrors });
  const { caster, band } = renderer.workspace;
  if (!caster.cast(frame, { left: x, right: x + 1, top: y, bottom: y + 1 }, MOST_LAYERS))
    throw tooManyLayers();
  const { ray } = frame;
  ray.aimAt(x);
  const slope = ray.slopeOf(y);
  const memory = new DataView(renderer.memory.words.buffer);
  const word = (at: Address): number => memory.getUint32(at, true);
  const double = (at: Address): number => memory.getFloat64(at, true);
  const color = (at: Address): Color => byChannel((channel) => memory.getUint8(at + channel));
  const level = (at: Address): number => memory.getInt16(at, true);
  const one = levelOfOne(scene.exposure);
  const { kernels } = renderer.memory;

  function lightIn(patch: Address, point: number[]): Brightness {
    const [across, down] = point.map((place) => clamp(place * PATCH_SQUARES, 0, PATCH_SQUARES - 1e-9));
    const square = patch + (Math.floor(down) * PATCH_SQUARES + Math.floor(across)) * SQUARE_BYTES;
    const [u, v] = [across % 1, down % 1];
    return byChannel((channel) => {
      const [b, c, a, d] = [0, 2, 16, 18].map((offset) => level(square + channel * 4 + offset));
      return (a + b * u + c * v + d * u * v) / one;
    });
  }

  /** If the surface is lit per texel, the light is taken at the texel's `centre` instead of at `point`. */
  function lightOn(span: Address, point: number[], centre: number[]): SpanHit['light'] {
    const [patch, tint] = [word(span + SPAN_PATCH), word(span + SPAN_TINT)];
    if (patch === 0) {
      const unit = scene.exposure ? one : TINT_ONE;
      return {
        factor: byChannel((channel) => (tint ? level(tint + channel * 2) / unit : 1)),
        isMapped: false,
      };
    }
    const isByTexel = word(patch + PATCH_IS_BY_TEXEL) && frame.isLitByTexel;
    return { factor: lightIn(patch, isByTexel ? centre : point), isMapped: true };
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
    const sun = byChannel((channel) => (share * level(record + SUN_WEIGHTS + channel * 2)) / one);
    return { ...light, factor: byChannel((channel) => light.factor[channel] + sun[channel]), sun };
  }

  function hitOn(span: Address, isMirrored: boolean): SpanHit {
    const rise = isMirrored ? -slope : slope;
    const flags = word(span + SPAN_FLAGS);
    const w = flags & IS_HORIZONTAL ? 1 / rise : rise;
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
    kernels.paintSteps(span, length(ray.x, ray.y), isMirrored ? kernels.mirroredRow(y) : y, band);
    return {
      id,
      depth: flags & IS_BACKDROP ? undefined : depth,
      projection:
        isMirrored || flags & (IS_BACKDROP | IS_HORIZONTAL) ? undefined : projectionOf(frame, id, depth),
      u,
      v,
      texel,
      textureSize: [width, height],
      alpha: memory.getUint8(band + 15),
      cover: flags & IS_MASKED ? memory.getUint8(band + 3) : 255,
      ...(flags & IS_ADDED ? { isAdded: true } : {}),
      light,
      colors: { texel: color(band), lit: color(band + 4), final: color(band + 8) },
    };
  }

  /** `floor` is what the ray meets on that span. */
  function reflectionIn(span: Address, floor: SpanHit): Reflection | undefined {
    const mirror = word(caster.columnAt(x) + COLUMN_MIRROR);
    if (mirror === 0) return undefined;
    kernels.lookInto(mirror);
    const seen = seenOf(caster.spansIn(mirror).map((each) => hitOn(each, true)));
    kernels.lookDirectly();
    const [color, share] = [blendOf(seen), (word(span + SPAN_FLAGS) >> REFLECT_SHIFT) / 256];
    const mixed = byChannel((channel) =>
      Math.round(color[channel] * share + floor.colors.final[channel] * (1 - share)),
    );
    return { height: double(mirror + MIRROR_HEIGHT), share, seen, color, mixed };
  }

  const spans = caster.spansIn(caster.columnAt(x));
  const layers = spans.map((span) => hitOn(span, false));
  const hitAt = layers.findLastIndex(
    ({ alpha, isAdded }, index) => (alpha >= SOLID_ALPHA && !isAdded) || index === 0,
  );
  const hit = layers[hitAt];
  const seen = seenOf(layers);
  const reflection = seen[0] === layers[0] ? reflectionIn(spans[0], layers[0]) : undefined;
  return {
    direction: { x: ray.x, y: ray.y, slope },
    rowsPerUnit: ray.optics.rowsPerUnit,
    crossings: crossingsUpTo(frame, hit.depth ?? Number.POSITIVE_INFINITY),
    passed: layers.slice(hitAt + 1).reverse(),
    hit,
    blended: seen.length > 1 || seen[0] !== hit ? seen : [],
    ...(reflection && { reflection }),
    color: blendOf(seen, reflection?.mixed),
  };
}
