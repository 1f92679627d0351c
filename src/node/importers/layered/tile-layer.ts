import { quote } from '../../../core/scene/report.ts';
import type { LayerRole } from '../../../core/scene/schema/tiled.ts';
import { counted } from '../../../core/words.ts';
import { type Chunk, chunksOf, isBlank } from '../tiled/chunks.ts';
import { IGNORE_IT, lookOf, rejectEffects, type TiledLayer } from '../tiled/layers.ts';
import { type MapContext, pictureIn } from '../tiled/objects.ts';
import { mergeProperties } from '../tiled/properties.ts';
import { isEmpty, type PlacedTile, placedTileOf, sizeOf, tileName } from '../tiled/tilesets.ts';
import { cellSurfaceOf } from './cells.ts';
import type { LayerPlan, LevelBuilder, Placer, StartMarker, TileVisit } from './level-builder.ts';
import { GIVE_A_ROLE, isSpawn, type LayerUse, startRank } from './roles.ts';

export async function planTileLayer(use: LayerUse, context: MapContext): Promise<LayerPlan> {
  const { layer, role } = use;
  const [dx, dy] = [layer.offsetX / context.cellWidth, layer.offsetY / context.cellHeight];
  const chunks = (await chunksOf(layer))
    .filter((chunk) => !isBlank(chunk))
    .map((chunk) => ({ ...chunk, x: chunk.x + Math.round(dx), y: chunk.y + Math.round(dy) }));
  const visitTiles: TileVisit = (placerOf) =>
    visit(chunks, (gid, { data }) =>
      placerOf({ ...placedTileOf(context.tilesets, gid, data, `layer ${layer.title}`), ...lookOf(layer) }),
    );
  let isFilled: boolean | undefined;
  const hasTiles = (): boolean => {
    isFilled ??= chunks.some((chunk) => chunk.decode().some((gid) => !isEmpty(gid)));
    return isFilled;
  };
  const rejectLayer = (): void => {
    rejectEffects(layer);
    if (Number.isInteger(dx) && Number.isInteger(dy)) return;
    const cause = `layer ${layer.title} has an offset of ${layer.offsetX}, ${layer.offsetY} pixels, which takes it off the grid`;
    throw layer.node.error(cause, `Offset it by whole cells, ${IGNORE_IT}.`);
  };

  /** Once it is known where the player is, the other tiles of a start layer are sprites. */
  const layStarts = (builder: LevelBuilder): string | undefined => {
    const { start } = builder;
    const isHere = start?.node === layer.node;
    const count = visit(chunks, () => () => {});
    const others = count - (isHere ? 1 : 0);
    if (others === 0) return isHere ? 'start' : 'empty';
    if (!layer.isVisible) return isHere ? 'start' : 'left out: hidden';
    if (!start && count > 1) {
      const remedy = `give the player's tile the class "player", or ${GIVE_A_ROLE}`;
      builder.leaveOut(layer, `it has ${count} tiles, but a start is a single tile; ${remedy}`);
      return undefined;
    }
    let takenAs = isHere ? 'start' : undefined;
    builder.drawIfAble(layer, undefined, () => {
      rejectLayer();
      visitTiles((placed) => {
        const place = placer(layer, 'sprites', placed, context, builder);
        return (x, y) => (isHere && x + 0.5 === start.x && y + 0.5 === start.y ? undefined : place(x, y));
      });
      takenAs = `${isHere ? 'start, ' : ''}sprites (${counted(others, 'tile')})`;
    });
    return takenAs;
  };

  const hasWallTiles = (): boolean => {
    let isFound = false;
    visitTiles((placed) => {
      isFound ||= context.wallTiles?.has(tileName(placed)) === true;
      return () => {};
    });
    return isFound;
  };

  const lay = (builder: LevelBuilder): string | undefined => {
    if (role === 'start') return layStarts(builder);
    const isShared = context.wallTiles && (role ? role === 'walls' || role === 'floor' : hasWallTiles());
    const laidAs = isShared ? 'floor' : role;
    if (!laidAs) {
      if (!hasTiles()) return 'empty';
      builder.leaveOut(layer, `its name does not say what it is; ${GIVE_A_ROLE}`);
      return undefined;
    }
    const count = visitTiles((placed) =>
      placer(
        layer,
        isShared && context.wallTiles?.has(tileName(placed)) ? 'walls' : laidAs,
        placed,
        context,
        builder,
      ),
    );
    if (count === 0) return 'empty';
    rejectLayer();
    return `${isShared ? 'floor and walls' : role} (${counted(count, 'tile')})`;
  };
  return {
    areas: chunks.map((chunk) => ({ ...chunk, node: chunk.data })),
    hasTiles,
    visitTiles,
    hasShapes: false,
    markers: () => (role === 'start' ? markersOf(use, visitTiles) : []),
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

function placer(
  layer: TiledLayer,
  role: LayerRole,
  placed: PlacedTile,
  context: MapContext,
  builder: LevelBuilder,
): Placer {
  const { node } = layer;
  const { tileset, id } = placed;
  const properties = mergeProperties(layer.properties, tileset.propertiesOf(id));
  const surface = cellSurfaceOf(role, properties, placed);
  const offset = tileset.node.at('tileoffset');
  const dx = offset.at('x').number(0) / context.cellWidth;
  const dy = offset.at('y').number(0) / context.cellHeight;
  if (surface) {
    if (dx !== 0 || dy !== 0) {
      const cause = `tileset ${quote(tileset.name)} has a drawing offset (tileoffset), which takes layer ${layer.title} off the grid`;
      throw offset.error(cause, `Set it to 0, 0, ${IGNORE_IT}.`);
    }
    const piece = { surface, placed, properties, node, layer };
    return (x, y) => builder.cells.lay(piece, x, y);
  }
  const size = sizeOf(placed);
  const fitsGrid = tileset.node.at('tilerendersize').text('tile') === 'grid';
  const [width, height] = fitsGrid ? [1, 1] : [size[0] / context.cellWidth, size[1] / context.cellHeight];
  // Tiled draws a tile from its cell's bottom left corner.
  const box = pictureIn({ x: dx, y: dy + 1 - height, width, height }, placed, context);
  return (x, y) =>
    builder.addThing({ box: { ...box, x: box.x + x, y: box.y + y }, placed, properties, node });
}

/** The layer's only tile, or else those whose class says that they are the player. */
function markersOf({ layer, isStated, isNamed }: LayerUse, visitTiles: TileVisit): StartMarker[] {
  const found: (StartMarker & { className: string })[] = [];
  const count = visitTiles(({ tileset, id }) => {
    const className = tileset.classOf(id);
    const marker = {
      title: `the tile of layer ${layer.title}`,
      node: layer.node,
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
