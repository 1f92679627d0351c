// Follows one ray through the very casters and kernels that draw frames.

import type { Color } from '../image/bitmap.ts';
import {
  COLUMN_BYTES,
  COLUMN_MASKED,
  COLUMN_OPAQUE,
  COLUMN_REACH,
  IS_BACKDROP,
  IS_LEVEL,
  PICTURE_HEIGHT,
  PICTURE_WIDTH,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_LABEL,
  SPAN_NEXT,
  SPAN_ORIGIN,
  SPAN_PICTURE,
  SPAN_STEP,
} from '../kernels/layout.ts';
import type { View } from '../scene/scene.ts';
import type { Address } from '../wasm/memory.ts';
import { EAST, WEST } from '../world/label.ts';
import type { Column } from './column.ts';
import type { Stage } from './stage.ts';

/** Where a ray meets a surface. */
export interface Meeting {
  readonly label: number;
  /** Absent for sky and background. */
  readonly depth: number | undefined;
  readonly u: number;
  readonly v: number;
  readonly texel: readonly [column: number, row: number];
  readonly textureSize: readonly [width: number, height: number];
  readonly alpha: number;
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
    const byX = face === EAST || face === WEST;
    const line = byX ? i + Number(fan.x < 0) : j + Number(fan.y < 0);
    crossings.push({ axis: byX ? 'x' : 'y', line, depth: near, cell: [i, j] });
  }
  return crossings;
}

/** The ray through the centre of pixel (x, y). */
export function inspect(stage: Stage, view: View, x: number, y: number): Inspection {
  const { column, records, band } = stage.set(view, 'color', true);
  stage.geometry.cast(column, { left: x, right: x + 1, top: y, bottom: y + 1 }, records);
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
    stage.kernels.paintSteps(span, double(record + COLUMN_REACH), y, band);
    return {
      label: word(span + SPAN_LABEL),
      depth: flags & IS_BACKDROP ? undefined : double(span + SPAN_DEPTH) * (flags & IS_LEVEL ? w : 1),
      u,
      v,
      texel: [texelAt(u, width), texelAt(v, height)],
      textureSize: [width, height],
      alpha: memory.getUint8(band + 3),
      colors: { texel: color(band), lit: color(band + 4), final: color(band + 8) },
    };
  }

  const masked: Meeting[] = [];
  for (let span = word(record + COLUMN_MASKED); span !== 0; span = word(span + SPAN_NEXT)) {
    masked.push(meetingWith(span));
  }
  const solid = masked.reverse().findIndex(({ alpha }) => alpha >= 128);
  const hit = solid < 0 ? meetingWith(word(record + COLUMN_OPAQUE)) : masked[solid];
  return {
    direction: { x: fan.x, y: fan.y, slope },
    rowsPerUnit: fan.optics.rowsPerUnit,
    crossings: crossingsUpTo(column, hit.depth ?? Number.POSITIVE_INFINITY),
    passed: solid < 0 ? masked : masked.slice(0, solid),
    hit,
  };
}
