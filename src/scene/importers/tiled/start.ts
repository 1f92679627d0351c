// Where the player starts.

import type { Entries } from '../../entries.ts';
import type { Cells } from './cells.ts';
import type { Draft } from './draft.ts';
import type { Legend } from './legend.ts';
import { middleOfOpenArea, type Pose } from './open-area.ts';
import type { Part } from './part.ts';
import type { Properties } from './properties.ts';

/** An object or tile that may be the start, at its place as Tiled counts. */
export interface Marker extends Pose {
  readonly title: string;
  readonly part: Part;
  readonly properties: Properties;
  /** The highest wins. */
  readonly rank: number;
}

export function markedStart(markers: readonly Marker[], { area }: Cells, draft: Draft): Entries | undefined {
  const [best, next] = markers.toSorted((a, b) => b.rank - a.rank);
  if (!best) return undefined;
  const pose = { x: best.x - area.x, y: best.y - area.y, angle: best.angle };
  draft.notes.push(`start: ${best.title}, at ${pose.x}, ${pose.y}`);
  if (next?.rank === best.rank) {
    draft.warnings.push(
      `several things could be the start, so the first is taken: ${best.title}; name only one of them "player"`,
    );
  }
  draft.credit(['player'], best.part);
  return draft.apply(pose, ['player'], best.properties, ['angle', 'pitch', 'z']);
}

export function guessedStart(
  cells: Cells,
  { tileOf }: Legend,
  sprites: readonly Entries[],
): Pose | undefined {
  const { width, height } = cells.area;
  const hasFloors = tileOf.some((tile) => tile?.floor);
  const isOpen = tileOf.map((tile) => tile && !tile.wall && !tile.panel && (tile.floor || !hasFloors));
  const stride = width + 2;
  const open = new Uint8Array(stride * (height + 2));
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) if (isOpen[cells.ids[j * width + i]]) open[(j + 1) * stride + i + 1] = 1;
  }
  const clear = open.slice();
  for (const { x, y } of sprites) {
    const [i, j] = [Math.floor(Number(x)), Math.floor(Number(y))];
    if (i >= 0 && i < width) clear[(j + 1) * stride + i + 1] = 0;
  }
  return middleOfOpenArea(clear, stride, hasFloors) ?? middleOfOpenArea(open, stride, hasFloors);
}
