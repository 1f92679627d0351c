// Follows one ray through the very casters and kernels that draw frames.

import type { Color } from '../image/bitmap.ts';
import { SOLID_ALPHA } from '../image/bitmap.ts';
import {
  COLUMN_BYTES,
  COLUMN_MASKED,
  COLUMN_OPAQUE,
  COLUMN_REACH,
  IS_BACKDROP,
  IS_LEVEL,
  NO_COPY,
  PATCH_COPY_STATE,
  PICTURE_HEIGHT,
  PICTURE_WIDTH,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_LABEL,
  SPAN_NEXT,
  SPAN_ORIGIN,
  SPAN_PATCH,
  SPAN_PATCH_SHIFT,
  SPAN_PICTURE,
  SPAN_STEP,
  SPAN_TINT,
  TINT_BITS,
} from '../kernels/layout.ts';
import type { Brightness, View } from '../scene/scene.ts';
import type { Address } from '../wasm/memory.ts';
import type { Box } from '../world/blocks.ts';
import { GROUND, looksEastOrWest, PANEL, readLabel, SPRITE } from '../world/label.ts';
import { tooManyLayers } from './caster.ts';
import type { Column } from './column.ts';
import { SpanOverflow } from './spans.ts';
import type { Stage } from './stage.ts';

/** How an upright surface stands in the ray's column. */
export interface Projection {
  /** Its height in tiles, and in pixels. */
  readonly size: number;
  readonly height: number;
  /** Its edges, in pixels below the top of the frame. They may be off it. */
  readonly top: number;
  readonly bottom: number;
  /** The first and last rows that it covers, unless something is in front. */
  readonly rows: readonly [first: number, last: number];
}

/** Where a ray meets a surface. */
export interface Meeting {
  readonly label: number;
  /** Absent for sky and background. */
  readonly depth: number | undefined;
  /** Absent for those too, and for level surfaces. */
  readonly projection: Projection | undefined;
  readonly u: number;
  readonly v: number;
  readonly texel: readonly [column: number, row: number];
  readonly textureSize: readonly [width: number, height: number];
  readonly alpha: number;
  /** What the texel is multiplied by, side shade included, and whether that comes from the light map. */
  readonly light: { readonly factor: Brightness; readonly isMapped: boolean };
  /** The texel (laid over black, unless on a panel or sprite), then with light and shade, and then with fog. */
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
  /** Those on the map, up to the hit. */
  readonly crossings: readonly Crossing[];
  /** Panels and sprites that the ray passed through by their clear texels, nearest first. */
  readonly passed: readonly Meeting[];
  readonly hit: Meeting;
}

function crossingsUpTo({ fan, walk }: Column, depth: number): Crossing[] {
  const crossings: Crossing[] = [];
  for (let isOnMap = walk.start(); isOnMap && walk.near <= depth; isOnMap = walk.advance()) {
    const { i, j, face, near } = walk;
    if (near === 0) continue;
    const byX = looksEastOrWest(face);
    const line = byX ? i + Number(fan.x < 0) : j + Number(fan.y < 0);
    crossings.push({ axis: byX ? 'x' : 'y', line, depth: near, cell: [i, j] });
  }
  return crossings;
}

function extentOf({ world }: Column, label: number): Pick<Box, 'bottom' | 'top'> {
  const { kind, place } = readLabel(label);
  if (kind === SPRITE) {
    const { z, height } = world.sprites[place];
    return { bottom: z, top: z + height };
  }
  const { ground, ceiling, panel } = world.blocks[world.grid.cells[place]];
  return (kind === PANEL ? panel : kind === GROUND ? ground : ceiling) as Box;
}

function projectionOf(column: Column, label: number, depth: number): Projection {
  const { fan } = column;
  const { bottom, top } = extentOf(column, label);
  const scale = fan.scaleAt(depth);
  // Row 0's ray is half a pixel below the top of the frame.
  const horizon = fan.slopeOf(-0.5) * fan.optics.rowsPerUnit;
  return {
    size: top - bottom,
    height: (top - bottom) * scale,
    top: horizon - (top - fan.eyeZ) * scale,
    bottom: horizon - (bottom - fan.eyeZ) * scale,
    rows: [fan.rowBelow(top, scale), fan.rowBelow(bottom, scale) - 1],
  };
}

/** Light is at most 4, so this grey never burns out. */
const DIM = 63;

/** Lights a white pixel and a dim one, and reads the factor off them. */
function gaugeLight(
  { kernels, world }: Stage,
  patch: Address,
  u: number,
  v: number,
  at: Address,
): Brightness {
  const pixels = new Uint8Array(world.memory.buffer, at, 8).fill(255).fill(DIM, 4);
  kernels.lightAt(patch, u, v, at);
  const factor = (channel: number): number =>
    pixels[channel] < 255 ? pixels[channel] / 255 : Math.max(pixels[channel + 4] / DIM, 1);
  return [factor(0), factor(1), factor(2)];
}

/** The ray through the centre of pixel (x, y). */
export function inspect(stage: Stage, view: View, x: number, y: number): Inspection {
  const { column, records, band } = stage.set(view, 'color', true);
  try {
    stage.geometry.cast(column, { left: x, right: x + 1, top: y, bottom: y + 1 }, records);
  } catch (error) {
    if (!(error instanceof SpanOverflow)) throw error;
    if (!stage.enlarge()) throw tooManyLayers();
    return inspect(stage, view, x, y);
  }
  const { fan } = column;
  const slope = fan.slopeOf(y);
  const memory = new DataView(stage.world.memory.buffer);
  const word = (at: Address): number => memory.getUint32(at, true);
  const double = (at: Address): number => memory.getFloat64(at, true);
  const color = (at: Address): Color => [
    memory.getUint8(at),
    memory.getUint8(at + 1),
    memory.getUint8(at + 2),
  ];
  const record = records.byteOffset + x * COLUMN_BYTES;

  /** Where a patch keeps a lit copy of the texture, a texel has the light of its `centre`. */
  function lightOn(span: Address, [u, v]: number[], centre: number[]): Meeting['light'] {
    const patch = word(span + SPAN_PATCH);
    if (patch === 0) {
      const tint = (channel: number): number =>
        ((word(span + SPAN_TINT) >> (channel * TINT_BITS)) % (1 << TINT_BITS)) / 256;
      return { factor: [tint(0), tint(1), tint(2)], isMapped: false };
    }
    const isByTexel = memory.getInt32(patch + PATCH_COPY_STATE, true) !== NO_COPY;
    const [across, down] = isByTexel ? centre : [u + memory.getFloat32(span + SPAN_PATCH_SHIFT, true), v];
    return { factor: gaugeLight(stage, patch, across, down, band), isMapped: true };
  }

  function meetingWith(span: Address): Meeting {
    const flags = word(span + SPAN_FLAGS);
    const w = flags & IS_LEVEL ? 1 / slope : slope;
    const [u, v] = [0, 8].map(
      (axis) => double(span + SPAN_ORIGIN + axis) + double(span + SPAN_STEP + axis) * w,
    );
    const [width, height] = [PICTURE_WIDTH, PICTURE_HEIGHT].map((side) =>
      double(word(span + SPAN_PICTURE) + side),
    );
    const texelAt = (share: number, size: number): number =>
      Math.max(0, Math.min(Math.floor(share * size), size - 1));
    const texel = [texelAt(u, width), texelAt(v, height)] as const;
    const light = lightOn(span, [u, v], [(texel[0] + 0.5) / width, (texel[1] + 0.5) / height]);
    const label = word(span + SPAN_LABEL);
    const depth = double(span + SPAN_DEPTH) * (flags & IS_LEVEL ? w : 1);
    stage.kernels.paintSteps(span, double(record + COLUMN_REACH), y, band);
    return {
      label,
      depth: flags & IS_BACKDROP ? undefined : depth,
      projection: flags & (IS_BACKDROP | IS_LEVEL) ? undefined : projectionOf(column, label, depth),
      u,
      v,
      texel,
      textureSize: [width, height],
      alpha: memory.getUint8(band + 3),
      light,
      colors: { texel: color(band), lit: color(band + 4), final: color(band + 8) },
    };
  }

  const masked: Meeting[] = [];
  for (let span = word(record + COLUMN_MASKED); span !== 0; span = word(span + SPAN_NEXT)) {
    masked.push(meetingWith(span));
  }
  const solid = masked.reverse().findIndex(({ alpha }) => alpha >= SOLID_ALPHA);
  const hit = solid < 0 ? meetingWith(word(record + COLUMN_OPAQUE)) : masked[solid];
  return {
    direction: { x: fan.x, y: fan.y, slope },
    rowsPerUnit: fan.optics.rowsPerUnit,
    crossings: crossingsUpTo(column, hit.depth ?? Number.POSITIVE_INFINITY),
    passed: solid < 0 ? masked : masked.slice(0, solid),
    hit,
  };
}
