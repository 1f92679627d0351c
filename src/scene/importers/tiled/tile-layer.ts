import { counted } from '../../../words.ts';
import { quote } from '../../report.ts';
import type { LayerRole } from '../../schema/tiled.ts';
import { type Chunk, chunksOf, isBlank } from './chunks.ts';
import { IGNORE_IT, type Layer, refuseEffects } from './layers.ts';
import { addThing, type LayerPlan, type Level, surfaceOf } from './level.ts';
import { pictureIn, type Surroundings } from './objects.ts';
import type { Part } from './part.ts';
import { mergeProperties } from './properties.ts';
import { startRank } from './roles.ts';
import type { Marker } from './start.ts';
import { isEmpty, type Stamp, sizeOf, stampOf } from './tilesets.ts';

type Placer = (x: number, y: number) => void;

export function planTileLayer(layer: Layer, role: LayerRole | undefined, around: Surroundings): LayerPlan {
  const isDrawn = role !== undefined && role !== 'start';
  const [dx, dy] = [layer.offsetX / around.cellWidth, layer.offsetY / around.cellHeight];
  const chunks = chunksOf(layer)
    .filter((chunk) => !isBlank(chunk))
    .map((chunk) => ({ ...chunk, x: chunk.x + Math.round(dx), y: chunk.y + Math.round(dy) }));
  const stampIn = (gid: number, { data }: Chunk): Stamp =>
    stampOf(around.tilesets, gid, data, `layer ${layer.title}`);

  const lay = (level: Level): string | undefined => {
    if (role === 'start') return markStart(layer, chunks, stampIn, level);
    const count = visit(chunks, (gid, chunk) =>
      role ? placer(layer, role, stampIn(gid, chunk), around, level) : () => {},
    );
    if (count === 0) return 'empty';
    if (!isDrawn) {
      level.warnings.push(
        `layer ${layer.title} is left out, since its name does not tell what it is; give it a custom property gridcast: walls, floor, ceiling, doors, sprites or ignore`,
      );
      return undefined;
    }
    refuseEffects(layer);
    if (!Number.isInteger(dx) || !Number.isInteger(dy)) {
      const cause = `layer ${layer.title} has an offset of ${layer.offsetX}, ${layer.offsetY} pixels, which takes it off the grid`;
      throw layer.part.error(cause, `Offset it by whole cells, ${IGNORE_IT}.`);
    }
    return `${role} (${counted(count, 'tile')})`;
  };
  return { areas: chunks.map((chunk) => ({ ...chunk, part: chunk.data })), lay };
}

/** Asks for one placer for each different tile, and gives the number of tiles. */
function visit(chunks: readonly Chunk[], placerOf: (gid: number, chunk: Chunk) => Placer): number {
  const placers = new Map<number, Placer>();
  let count = 0;
  for (const chunk of chunks) {
    const gids = chunk.decode();
    for (let index = 0; index < gids.length; index++) {
      const gid = gids[index];
      if (isEmpty(gid)) continue;
      let place = placers.get(gid);
      if (!place) {
        place = placerOf(gid, chunk);
        placers.set(gid, place);
      }
      place(chunk.x + (index % chunk.width), chunk.y + Math.floor(index / chunk.width));
      count++;
    }
  }
  return count;
}

function placer(layer: Layer, role: LayerRole, stamp: Stamp, around: Surroundings, level: Level): Placer {
  const { part } = layer;
  const { tileset, id } = stamp;
  const properties = mergeProperties(layer.properties, tileset.propertiesOf(id));
  const surface = surfaceOf(role, properties, stamp);
  const offset = tileset.part.at('tileoffset');
  const [dx, dy] = [
    offset.at('x').number(0) / around.cellWidth,
    offset.at('y').number(0) / around.cellHeight,
  ];
  if (surface) {
    if (dx !== 0 || dy !== 0) throw offsetError(offset, tileset.name, layer);
    const piece = { surface, stamp, properties, part, layer };
    return (x, y) => level.cells.lay(piece, x, y);
  }
  const size = sizeOf(stamp);
  const fitsGrid = tileset.part.at('tilerendersize').text('tile') === 'grid';
  const [width, height] = fitsGrid ? [1, 1] : [size[0] / around.cellWidth, size[1] / around.cellHeight];
  // Tiled draws a tile from its cell's bottom left corner.
  const box = pictureIn({ x: dx, y: dy + 1 - height, width, height }, stamp, around);
  return (x, y) => addThing(level, { box: { ...box, x: box.x + x, y: box.y + y }, stamp, properties, part });
}

function offsetError(offset: Part, name: string, layer: Layer): Error {
  const cause = `tileset ${quote(name)} has a drawing offset (tileoffset), which takes layer ${layer.title} off the grid`;
  return offset.error(cause, `Set it to 0, 0, ${IGNORE_IT}.`);
}

/** The layer's only tile, or else the one whose class says that it is the player. */
function markStart(
  layer: Layer,
  chunks: readonly Chunk[],
  stampIn: (gid: number, chunk: Chunk) => Stamp,
  level: Level,
): string | undefined {
  const found: Marker[] = [];
  const count = visit(chunks, (gid, chunk) => {
    const { tileset, id } = stampIn(gid, chunk);
    const properties = mergeProperties(layer.properties, tileset.propertiesOf(id));
    const common = { title: `the tile of layer ${layer.title}`, part: layer.part, properties, angle: 0 };
    const rank = startRank(tileset.classOf(id));
    let isFirst = true;
    return (x, y) => {
      if (isFirst) found.push({ ...common, rank, x: x + 0.5, y: y + 0.5 });
      isFirst = false;
    };
  });
  if (count === 0) return 'empty';
  const layerRank = startRank(layer.names.at(-1) ?? '') || 1;
  const markers = count === 1 ? [{ ...found[0], rank: layerRank }] : found.filter(({ rank }) => rank > 0);
  for (const marker of markers) level.markers.push(marker);
  if (markers.length > 0)
    return count === 1 ? 'start' : `start (${counted(count - 1, 'other tile')} left out)`;
  level.warnings.push(
    `layer ${layer.title} is left out: it has ${count} tiles, and a start is one; give the player's tile the class "player"`,
  );
  return undefined;
}
