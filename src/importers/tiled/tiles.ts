// The tiles of a tile layer, with their places in cells.

import { contains, sizeOf } from '../layered/footprint.ts';
import type { Placer, Stamp, Tiles } from '../layered/model.ts';
import { type Chunk, chunksOf, isBlank } from './chunks.ts';
import { type LayerContext, pictureIn } from './objects.ts';
import { isEmpty, placedTileOf, type TiledTile } from './tilesets.ts';

/** One row of a chunk. */
interface Row {
  readonly chunk: Chunk;
  readonly y: number;
  readonly gids: Uint32Array;
}

const SLOT = { x: 0, y: 0, width: 1, height: 1 };

export async function readTiles(context: LayerContext): Promise<Tiles> {
  const { node, title, offset, tilesets, renderOrder } = context;
  const [dx, dy] = [Math.round(offset[0] / context.cellWidth), Math.round(offset[1] / context.cellHeight)];
  const chunks = (await chunksOf(node, title))
    .filter((chunk) => !isBlank(chunk))
    .map((chunk) => ({ ...chunk, x: chunk.x + dx, y: chunk.y + dy }));

  const visit: Tiles['visit'] = (placerOf, asDrawn) => {
    const isReordered = asDrawn && (chunks.length > 1 || renderOrder !== 'right-down') && mayOverlap();
    const isLeftward = isReordered && renderOrder.startsWith('left');
    const rows = isReordered ? drawnRows(chunks, renderOrder) : storedRows(chunks);
    const placers = new Map<number, Placer>();
    let count = 0;
    for (const { chunk, y, gids } of rows) {
      for (let step = 0; step < gids.length; step++) {
        const column = isLeftward ? gids.length - 1 - step : step;
        const gid = gids[column];
        if (isEmpty(gid)) continue;
        let place = placers.get(gid);
        if (!place) {
          const placed = { ...placedTileOf(tilesets, gid, chunk.data, `layer ${title}`), ...context.tint() };
          place = placerOf(stampOf(placed, context));
          placers.set(gid, place);
        }
        place(chunk.x + column, y);
        count++;
      }
    }
    return count;
  };
  const mayOverlap = (): boolean => {
    let isInCell = true;
    visit(({ box }) => {
      isInCell &&= contains(SLOT, box);
      return () => {};
    });
    return !isInCell;
  };
  let isFilled: boolean | undefined;
  return {
    areas: chunks.map((chunk) => ({ ...chunk, node: chunk.data })),
    isEmpty() {
      isFilled ??= chunks.some((chunk) => chunk.decode().some((gid) => !isEmpty(gid)));
      return !isFilled;
    },
    visit,
  };
}

function* storedRows(chunks: readonly Chunk[]): Generator<Row> {
  for (const chunk of chunks) {
    const { y, width } = chunk;
    const gids = chunk.decode();
    for (let row = 0; row * width < gids.length; row++)
      yield { chunk, y: y + row, gids: gids.subarray(row * width, (row + 1) * width) };
  }
}

/** Tiled draws a whole row of the map at a time, so the chunks that lie side by side are decoded together. */
function* drawnRows(chunks: readonly Chunk[], renderOrder: string): Generator<Row> {
  const [across, down] = [renderOrder.startsWith('left') ? -1 : 1, renderOrder.endsWith('up') ? -1 : 1];
  const sorted = chunks.toSorted((a, b) => down * (a.y - b.y) || across * (a.x - b.x));
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (sorted[end]?.y === sorted[first].y) end++;
    yield* [...storedRows(sorted.slice(first, end))].sort((a, b) => down * (a.y - b.y));
  }
}

/** Tiled draws a tile from its cell's bottom left corner. */
function stampOf(placed: TiledTile, context: LayerContext): Stamp {
  const { cellWidth, cellHeight } = context;
  const { node } = placed.tileset;
  const offset = node.at('tileoffset');
  const [dx, dy] = [offset.at('x').number(0) / cellWidth, offset.at('y').number(0) / cellHeight];
  const [across, down] = sizeOf(placed);
  const fitsGrid = node.at('tilerendersize').text('tile') === 'grid';
  const [width, height] = fitsGrid ? [1, 1] : [across / cellWidth, down / cellHeight];
  const box = pictureIn({ x: dx, y: dy + 1 - height, width, height }, placed, context);
  return { placed, slot: SLOT, box, drawingOffset: dx !== 0 || dy !== 0 ? offset : undefined };
}
