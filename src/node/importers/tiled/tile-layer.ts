import { quote } from '../../../core/scene/report.ts';
import type { LayerRole } from '../../../core/scene/schema/tiled.ts';
import { counted } from '../../../core/words.ts';
import { type Chunk, chunksOf, isBlank } from './chunks.ts';
import { IGNORE_IT, type Layer, refuseEffects } from './layers.ts';
import { type LayerPlan, type Level, type Marker, surfaceOf } from './level.ts';
import { pictureIn, type Surroundings } from './objects.ts';
import type { Part } from './part.ts';
import { mergeProperties } from './properties.ts';
import { type Casting, GIVE_A_ROLE, isSpawn, startRank } from './roles.ts';
import { isEmpty, type Stamp, sizeOf, stampOf } from './tilesets.ts';

type Placer = (x: number, y: number) => void;
/** Asks for one placer for each different tile, and gives the number of tiles. */
type TileVisit = (placerOf: (stamp: Stamp) => Placer) => number;

export function planTileLayer(casting: Casting, around: Surroundings): LayerPlan {
  const { layer, role } = casting;
  const [dx, dy] = [layer.offsetX / around.cellWidth, layer.offsetY / around.cellHeight];
  const chunks = chunksOf(layer)
    .filter((chunk) => !isBlank(chunk))
    .map((chunk) => ({ ...chunk, x: chunk.x + Math.round(dx), y: chunk.y + Math.round(dy) }));
  const visitTiles: TileVisit = (placerOf) =>
    visit(chunks, (gid, { data }) => placerOf(stampOf(around.tilesets, gid, data, `layer ${layer.title}`)));
  let isFilled: boolean | undefined;
  const hasTiles = (): boolean => {
    isFilled ??= chunks.some((chunk) => chunk.decode().some((gid) => !isEmpty(gid)));
    return isFilled;
  };
  const refuseLayer = (): void => {
    refuseEffects(layer);
    if (Number.isInteger(dx) && Number.isInteger(dy)) return;
    const cause = `layer ${layer.title} has an offset of ${layer.offsetX}, ${layer.offsetY} pixels, which takes it off the grid`;
    throw layer.part.error(cause, `Offset it by whole cells, ${IGNORE_IT}.`);
  };

  /** Once it is known where the player is, the other tiles of a start layer are sprites. */
  const layStarts = (level: Level): string | undefined => {
    const { start } = level;
    const isHere = start?.part === layer.part;
    const count = visit(chunks, () => () => {});
    const others = count - (isHere ? 1 : 0);
    if (others === 0) return isHere ? 'start' : 'empty';
    if (!layer.isVisible) return isHere ? 'start' : 'left out: hidden';
    if (!start && count > 1) {
      const remedy = `give the player's tile the class "player", or ${GIVE_A_ROLE}`;
      level.leaveOut(layer, `it has ${count} tiles, and a start is one; ${remedy}`);
      return undefined;
    }
    let takenAs = isHere ? 'start' : undefined;
    level.drawIfAble(layer, undefined, () => {
      refuseLayer();
      visitTiles((stamp) => {
        const place = placer(layer, 'sprites', stamp, around, level);
        return (x, y) => (isHere && x + 0.5 === start.x && y + 0.5 === start.y ? undefined : place(x, y));
      });
      takenAs = `${isHere ? 'start, ' : ''}sprites (${counted(others, 'tile')})`;
    });
    return takenAs;
  };

  const lay = (level: Level): string | undefined => {
    if (role === 'start') return layStarts(level);
    if (!role) {
      if (!hasTiles()) return 'empty';
      level.leaveOut(layer, `its name does not tell what it is; ${GIVE_A_ROLE}`);
      return undefined;
    }
    const count = visitTiles((stamp) => placer(layer, role, stamp, around, level));
    if (count === 0) return 'empty';
    refuseLayer();
    return `${role} (${counted(count, 'tile')})`;
  };
  return {
    areas: chunks.map((chunk) => ({ ...chunk, part: chunk.data })),
    hasTiles,
    hasShapes: false,
    markers: () => (role === 'start' ? markersOf(casting, visitTiles) : []),
    lay,
  };
}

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
  return (x, y) => level.addThing({ box: { ...box, x: box.x + x, y: box.y + y }, stamp, properties, part });
}

function offsetError(offset: Part, name: string, layer: Layer): Error {
  const cause = `tileset ${quote(name)} has a drawing offset (tileoffset), which takes layer ${layer.title} off the grid`;
  return offset.error(cause, `Set it to 0, 0, ${IGNORE_IT}.`);
}

/** The layer's only tile, or else those whose class says that they are the player. */
function markersOf({ layer, isStated, isNamed }: Casting, visitTiles: TileVisit): Marker[] {
  const found: (Marker & { className: string })[] = [];
  const count = visitTiles(({ tileset, id }) => {
    const className = tileset.classOf(id);
    const marker = {
      title: `the tile of layer ${layer.title}`,
      part: layer.part,
      properties: mergeProperties(layer.properties, tileset.propertiesOf(id)),
      rank: startRank(className),
      isVisible: layer.isVisible || isNamed,
      isSpawn: isSpawn(className),
    };
    let isFirst = true;
    return (x, y) => {
      if (isFirst) found.push({ ...marker, className, x: x + 0.5, y: y + 0.5, angle: 0 });
      isFirst = false;
    };
  });
  if (count !== 1) return found.filter(({ rank }) => rank > 0);
  const [only] = found;
  const name = layer.names.at(-1) ?? '';
  const isMonster = !isStated && isSpawn(name) && only.rank === 0 && only.className !== '';
  return isMonster ? [] : [{ ...only, rank: startRank(name) || 1, isSpawn: isSpawn(name) }];
}
