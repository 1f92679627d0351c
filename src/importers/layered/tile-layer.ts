// A layer of tiles: each becomes walls, floor, ceiling, a door, a sprite or the start, by the layer's role.

import { counted, quote } from '../../base/words.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import { cellSurfaceOf, SURFACES } from './cells.ts';
import { cellsOf, surfaceBox } from './footprint.ts';
import type { LayerPlan, LevelBuilder } from './level-builder.ts';
import {
  isVisible,
  layerName,
  type Placer,
  type Stamp,
  type TileLayer,
  type Tiles,
  tileName,
} from './model.ts';
import { mergeProperties } from './properties.ts';
import type { LayerUse } from './roles.ts';
import { markersOfTiles } from './start.ts';

type Use = LayerUse<TileLayer>;

export function planTileLayer(use: Use, tiles: Tiles): LayerPlan {
  const { layer, role, isPaint } = use;
  const roles = role || !isPaint ? [role] : ['walls', 'floor'];
  // The values themselves mark the start.
  const isStart = role === 'start' && !layer.values;
  return {
    areas: tiles.areas,
    holds: (asked) => (roles.includes(asked) && !tiles.isEmpty() ? 'tiles' : undefined),
    tiles,
    markers: () => (isStart ? markersOfTiles(use, tiles) : []),
    lay: (builder) => (role === 'start' ? layStarts : layTiles)(use, tiles, builder),
  };
}

function layTiles(use: Use, tiles: Tiles, builder: LevelBuilder): string | undefined {
  const { layer, role, isPaint } = use;
  const { wallTiles, editor, hasWallValues } = builder.facts;
  const isListed = ({ placed }: Stamp): boolean => wallTiles?.has(tileName(placed)) === true;
  const isShared =
    wallTiles && (role ? role === 'walls' || role === 'floor' : countTiles(tiles, isListed) > 0);
  const laidAs = isShared || isPaint ? 'floor' : role;
  if (!laidAs) {
    if (tiles.isEmpty()) return 'empty';
    builder.leaveOut(layer, `its name does not say what it is; ${editor.giveRole(layerName(layer))}`);
    return undefined;
  }
  const count = tiles.visit(
    (stamp) => {
      const place = placer(use, isShared && isListed(stamp) ? 'walls' : laidAs, stamp, builder);
      if (!isPaint) return place;
      const placeOnWall = placer(use, 'walls', stamp, builder);
      return (x, y) => {
        place(x, y);
        placeOnWall(x, y);
      };
    },
    laidAs in SURFACES,
  );
  if (count === 0) return 'empty';
  builder.checkPlace(layer);
  if (laidAs === 'walls' && hasWallValues && !use.isStated)
    builder.lastChecks.push(() => reportWallless(layer, tiles, builder));
  return `${isShared || isPaint ? 'floor and walls' : role} (${counted(count, 'tile')})`;
}

/** Once it is known where the player is, the other tiles of a start layer are sprites. */
function layStarts(use: Use, tiles: Tiles, builder: LevelBuilder): string | undefined {
  const { layer } = use;
  const { start } = builder;
  const isHere = start?.node === layer.node;
  const count = countTiles(tiles, () => true);
  const others = count - (isHere ? 1 : 0);
  if (others <= 0) return isHere ? 'start' : 'empty';
  if (!isVisible(layer)) return isHere ? 'start' : 'left out: hidden';
  if (!start && count > 1) {
    const remedy = builder.facts.editor.markStart(layerName(layer));
    builder.leaveOut(layer, `it has ${count} tiles, but a start is a single tile; ${remedy}`);
    return undefined;
  }
  let takenAs = isHere ? 'start' : undefined;
  builder.drawIfAble(layer, undefined, () => {
    builder.checkPlace(layer);
    tiles.visit((stamp) => {
      const place = placer(use, 'sprites', stamp, builder);
      return (x, y) => (isHere && x + 0.5 === start.x && y + 0.5 === start.y ? undefined : place(x, y));
    });
    takenAs = `${isHere ? 'start, ' : ''}sprites (${counted(others, 'tile')})`;
  });
  return takenAs;
}

/** Walls, floors and ceilings are cut along the grid lines. Doors and sprites stand upright, and stay whole. */
function placer({ layer, isPaint }: Use, role: LayerRole, stamp: Stamp, builder: LevelBuilder): Placer {
  const { placed, box, slot, drawingOffset } = stamp;
  const { node } = layer;
  const properties = mergeProperties(layer.properties, placed.properties);
  const surface = cellSurfaceOf(role, properties, placed);
  if (!surface)
    return (x, y) =>
      builder.addThing({ box: { ...box, x: box.x + x, y: box.y + y }, placed, properties, node, layer });
  if (drawingOffset) {
    const cause = `tileset ${quote(placed.tileset.name)} has a drawing offset (tileoffset), which takes layer ${layer.title} off the grid`;
    throw drawingOffset.error(
      'unsupported-level',
      cause,
      `Set it to 0, 0, ${builder.facts.editor.ignoreIt(layerName(layer))}.`,
    );
  }
  const piece = { surface, placed, properties, node, layer };
  if (surface === 'panel') {
    const area = cellsOf(slot);
    return (x, y) => builder.cells.fill(piece, { ...area, x: area.x + x, y: area.y + y });
  }
  const isOnlyPaint = surface === 'wall' && (isPaint || builder.facts.hasWallValues);
  return builder.tilePlacer({ ...piece, isPaint: isOnlyPaint }, surfaceBox(stamp));
}

/** Where values say what the walls are, a wall tile on an open cell has nothing to texture. */
function reportWallless(layer: TileLayer, tiles: Tiles, builder: LevelBuilder): void {
  const count = countTiles(tiles, ({ slot }, x, y) => {
    const cell = cellsOf(slot);
    const { wall, panel } = builder.cells.at(x + cell.x, y + cell.y);
    return !wall && !panel && builder.cells.holds({ ...cell, x: x + cell.x, y: y + cell.y });
  });
  if (count === 0) return;
  const remedy = `paint wall values there, or to accept that, ${builder.facts.editor.giveRole(layerName(layer), 'wall')}`;
  builder.leaveOut(layer, `the values put no wall under ${counted(count, 'tile')}; ${remedy}`, 'part');
}

function countTiles(tiles: Tiles, test: (stamp: Stamp, x: number, y: number) => boolean): number {
  let count = 0;
  tiles.visit((stamp) => (x, y) => {
    if (test(stamp, x, y)) count++;
  });
  return count;
}
