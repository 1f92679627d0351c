// Turns an LDtk level's stacked layers into a grid's rows, tiles and sprites.

import { type Entries, given } from '../../base/entries.ts';
import { parseColor } from '../../render/model/color.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import { type GridLevel, tileOfKind } from '../grid/level.ts';
import { blendedPieces, type Piece, type Stack } from '../layered/cells.ts';
import { cellsOf, contains, footOf } from '../layered/footprint.ts';
import type { LevelBuilder, Thing } from '../layered/level-builder.ts';
import type { PlacedTile } from '../layered/model.ts';
import { STAND_INS } from '../stand-ins.ts';

type TextureOf = (placed: PlacedTile) => Entries;

/** `ownTiles` are those of the scene that refers to the level, keyed by a value's number or name. */
export function makeLegend(
  { cells, things }: LevelBuilder,
  textureOf: TextureOf,
  ownTiles: Entries,
): Pick<GridLevel, 'map' | 'tiles' | 'sprites'> {
  const { width, height } = cells.area;
  const sprites: Entries[] = [];
  // Sprite tiles that fill the same cell are blended into one sprite.
  const spriteTiles = new Map<number, PlacedTile[]>();
  for (const thing of things) {
    const { box, placed, layer } = thing;
    const cell = cellsOf(box);
    const isTile = placed && layer.type === 'tiles';
    if (isTile && !cells.holds(cell)) continue;
    if (isTile && box.width === 1 && contains(cell, box)) {
      const index = cell.y * width + cell.x;
      spriteTiles.set(index, [...(spriteTiles.get(index) ?? []), placed]);
    } else sprites.push(spriteOf(thing, textureOf));
  }

  const tiles: Record<string, Entries> = Object.create(null);
  const symbols = new Map<string, string>();
  const symbolOf = (stack: Stack, sprite: readonly PlacedTile[] = []): string => {
    const own = ownSymbol(stack, ownTiles);
    if (own !== undefined) return own;
    const tile = tileOf(stack, sprite, textureOf);
    const kind = kindOf(stack);
    // A scene already reads 0 as floor and other numbers as walls, so these need no tile.
    if (Object.keys(tile).length === 0)
      return kind === 'wall' ? String(valueWith(stack, 'walls')?.number) : '0';
    const key = JSON.stringify(tile);
    const symbol = symbols.get(key) ?? `${kind}${symbols.size + 1}`;
    symbols.set(key, symbol);
    tiles[symbol] = tile;
    return symbol;
  };
  const ofStack: string[] = [];
  const map = Array.from({ length: height }, (_, j) =>
    Array.from({ length: width }, (_, i) => {
      const id = cells.ids[j * width + i];
      const sprite = spriteTiles.get(j * width + i);
      if (sprite) return symbolOf(cells.stacks[id], sprite);
      ofStack[id] ??= symbolOf(cells.stacks[id]);
      return ofStack[id];
    }),
  );
  return { map, tiles, sprites };
}

/** An entity is at most one cell high, and as wide as its tile makes it. */
function spriteOf({ box, placed, layer }: Thing, textureOf: TextureOf): Entries {
  const { width, height } = box;
  if (placed && layer.type === 'tiles') return { ...footOf(box), texture: textureOf(placed), width, height };
  const centre = { x: box.x + width / 2, y: box.y + height / 2 };
  if (!placed) return { ...centre, ...(tileOfKind('sprite').sprite as Entries) };
  return { ...centre, texture: textureOf(placed), height: Math.min(1, height || 1) };
}

function tileOf(stack: Stack, sprite: readonly PlacedTile[], textureOf: TextureOf): Entries {
  const { wall, panel, floor, ceiling } = stack;
  const blend = (tiles: readonly PlacedTile[]): Entries | undefined =>
    tiles.length > 1 ? { layers: tiles.map(textureOf) } : tiles[0] && textureOf(tiles[0]);
  const look = (piece: Piece | undefined, role: LayerRole): unknown => {
    // An entity's own tile hides what is under it.
    const top = isEntity(piece) && !piece?.showing ? piece?.placed : undefined;
    const pieces = piece ? blendedPieces(piece, (placed) => placed === top) : [];
    const color = valueWith(stack, role)?.color;
    // Black is LDtk's default for a value, so it counts as no colour.
    const hasColor = role !== 'doors' && parseColor(color ?? '')?.some((level) => level > 0);
    return blend(pieces.flatMap(({ placed }) => placed ?? [])) ?? (hasColor ? color : undefined);
  };
  if (wall && !panel) {
    const isNumbered = wall.layer?.type === 'values';
    return given({ wall: look(wall, 'walls') ?? (isNumbered ? undefined : STAND_INS.wall) });
  }
  return given({
    panel: panel && {
      texture: look(panel, 'doors') ?? STAND_INS.panel,
      door: true,
      ...given({ along: panel.along }),
    },
    sprite: blend(sprite) ?? (valueWith(stack, 'sprites') && tileOfKind('sprite').sprite),
    floor: look(floor, 'floor'),
    ceiling: look(ceiling, 'ceiling'),
  });
}

/** The scene's symbol for the cell's value, if it has one. A door or wall entity outweighs the value. */
function ownSymbol(stack: Stack, ownTiles: Entries): string | undefined {
  const { wall, panel, values } = stack;
  if (isEntity(wall) || isEntity(panel) || (wall && !wall.layer)) return undefined;
  const value = valueWith(stack, 'doors') ?? valueWith(stack, 'walls') ?? values?.at(-1);
  if (wall && value?.role !== 'walls' && value?.role !== 'doors') return undefined;
  return [value?.name, String(value?.number ?? 0)].find(
    (name) => name !== undefined && Object.hasOwn(ownTiles, name),
  );
}

/** The word that starts a cell's symbol. */
function kindOf({ wall, panel, values }: Stack): string {
  if (panel || wall) return panel ? 'door' : 'wall';
  const role = values?.at(-1)?.role ?? 'floor';
  return role === 'start' ? 'player' : role === 'sprites' ? 'sprite' : role;
}

function valueWith({ values }: Stack, role: LayerRole): NonNullable<Stack['values']>[number] | undefined {
  return values?.findLast((value) => value.role === role);
}

function isEntity(piece: Piece | undefined): boolean {
  return piece?.layer?.type === 'objects';
}
