// What a golden knows of how it was made: the scene in its record, and the release that wrote it.

import { LONGEST_RECORD } from '../../base/limits.ts';
import { dimensions } from '../../base/words.ts';
import type { GoldenRecords, Outline } from '../../compare/explainers.ts';
import { toBitmap } from '../../formats/depth.ts';
import { splitRecord } from '../../formats/png/record-chunk.ts';
import { peekFile } from '../../io/read.ts';
import { stampOf } from '../../outputs/ownership.ts';
import type { FrameState, Player, Scene, Tile } from '../../render/model/scene.ts';
import { drawingChangesSince } from '../../render/revisions.ts';
import { blameGolden } from './causes.ts';
import { areaAround, rowsIn } from './excerpt.ts';
import { type GoldenRecord, RADII, readRecord, tileIndicesIn, writeRecord } from './record.ts';
import { unlessPastLimits } from './scene-review.ts';

export const GOLDEN_RECORDS: GoldenRecords = {
  write: writeRecord,
  consult: consultGolden,
  isStale: needsRecord,
  outlineOf: ({ grid, tiles }, { pose }) =>
    outline(rowsIn(grid, areaAround(grid, pose, RADII[0])), tiles, pose),
  outlineIn(file) {
    const scene = recordIn(file)?.scene;
    return scene && outline(scene.grid.rows.map(tileIndicesIn), scene.tiles, scene.player);
  },
};

function outline(
  rows: readonly Iterable<number>[],
  tiles: readonly Pick<Tile, 'symbol'>[],
  { x, y, angle, pitch }: Player,
): Outline {
  const texts = rows.map((row) => Array.from(row, (index) => tiles[index].symbol).join());
  return { rows: new Set(texts), pose: [x, y, angle, pitch].join() };
}

/** Call it only for a file that has been opened as an image, and so is not too large to read. */
function recordIn(file: string): GoldenRecord | undefined {
  const png = peekFile(file, Infinity);
  const record = png && splitRecord(png).record;
  return record && record.length <= LONGEST_RECORD ? readRecord(record.toString()) : undefined;
}

/** A golden whose metadata was stripped is left so. */
function needsRecord(file: string, scene: Scene): boolean {
  if (stampOf(file)?.role !== 'golden') return false;
  const record = recordIn(file);
  return !record || drawingChangesSince(record.release, scene).length > 0;
}

function consultGolden(file: string, scene: Scene, state: FrameState): ReturnType<GoldenRecords['consult']> {
  const record = recordIn(file);
  const stamp = stampOf(file);
  // Goldens have named their scenes since 0.2.0, and had records since the release after it.
  const release =
    record?.release ?? (stamp?.role === 'golden' ? (stamp.scene ? '0.2.0' : '0.1.0') : undefined);
  const redrawn = release === undefined ? [] : drawingChangesSince(release, scene);
  const heading = `gridcast ${release} wrote this golden, and may have drawn the scene differently:`;
  return {
    notes: [
      ...(redrawn.length > 0 ? [heading, ...redrawn.map((change) => `  ${change}`)] : []),
      ...(record ? [] : ['this golden has no record of its scene, so the edit cannot be named']),
    ],
    causes(mask, expected) {
      if (!record || dimensions(record.scene.camera) !== dimensions(expected)) return undefined;
      const pixels = new Uint32Array(new Uint8Array(toBitmap(expected).data).buffer);
      const golden = { record, pixels, isDrawnAlike: redrawn.length === 0 };
      return unlessPastLimits(() => blameGolden(golden, scene, state, mask));
    },
  };
}
