// Turns the merged layers into a scene's map rows, tiles, sprites and lights.

import type { Entries } from '../../base/entries.ts';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { tileSchema } from '../../scene/schema/scene.ts';
import type { CellOrigins, NamedSpot, PartOrigins } from '../../scene/source.ts';
import {
  blendedPieces,
  type CellGrid,
  hasOwnTexture,
  hasTexture,
  type Piece,
  type Stack,
} from '../layered/cells.ts';
import { footOf } from '../layered/footprint.ts';
import type { LevelBuilder } from '../layered/level-builder.ts';
import { tileName } from '../layered/model.ts';
import { isSet, type Properties } from '../layered/properties.ts';
import type { Draft } from './draft.ts';
import { originsOfParts } from './origins.ts';
import type { TileTextures } from './textures.ts';
import type { TiledNode } from './tiled-node.ts';

export interface Legend {
  readonly map: string[];
  readonly tiles: Record<string, Entries>;
  /** What messages call each symbol. */
  readonly titles: Record<string, string>;
  /** The tile of each stack of the grid. */
  readonly tileOf: readonly (Entries | undefined)[];
  readonly origins: CellOrigins<NamedSpot>;
}

const SYMBOLS = {
  wall: '#ABCEFGHIJKLMNOPQRSTUVWXYZ@%&$',
  panel: 'D123456789+=',
  open: '.abcdefghijklmnopqrstuvwxyz',
  empty: '_',
};
/** For a door that is drawn as a plain rectangle. */
const DOOR = 'planks';

/** `wall` is the scene's texture for walls that have none. */
export function makeLegend(
  cells: CellGrid,
  tileTextures: TileTextures,
  draft: Draft,
  wall?: TiledNode,
): Legend {
  const counts = new Uint32Array(cells.stacks.length);
  for (const id of cells.ids) counts[id]++;
  const used = [...counts.keys()].filter((id) => counts[id] > 0).sort((a, b) => counts[b] - counts[a]);
  /** Writes the pieces of one surface, from the bottom up, into a tile that is at `path` in the scene. */
  const writeSurface = (tile: Entries, path: string[], pieces: readonly Piece[]): void => {
    const [bottom, ...above] = pieces;
    const top = pieces[pieces.length - 1];
    const { surface, placed, node, properties } = bottom;
    const along = top.along ?? bottom.along;
    const texture = placed && tileTextures.use(placed);
    if (surface === 'panel') tile.panel = { texture: texture ?? DOOR, ...(along && { along }) };
    else if (surface === 'wall') tile.wall = texture ?? wall?.value;
    else if (texture) tile[surface] = texture;
    draft.setOrigin(path, node);
    if (surface === 'wall' && !placed && wall?.exists) draft.setOrigin([...path, 'wall'], wall);
    draft.apply(tile, path, properties, Object.keys(tileSchema.shape));
    if (above.length === 0) return;
    for (const piece of above) draft.apply(tile, path, piece.properties, Object.keys(tileSchema.shape));
    const [holder, key] = surface === 'panel' ? [tile.panel as Entries, 'texture'] : [tile, surface];
    const base = placed && !hasOwnTexture(bottom) ? placed : { texture: holder[key] };
    holder[key] = tileTextures.blend(
      base,
      above.flatMap((piece) => piece.placed ?? []),
    );
  };
  const write = (stack: Stack, path: string[]): { tile: Entries; origins: PartOrigins<NamedSpot> } => {
    const [tile, origins] = [{}, {}];
    for (const top of shownPieces(stack)) {
      const [pieces, before] = [blendedPieces(top, (placed) => tileTextures.isSolid(placed)), { ...tile }];
      writeSurface(tile, path, pieces);
      Object.assign(origins, originsOfParts(pieces, before, tile, draft));
    }
    return { tile, origins };
  };

  const nextSymbol = symbolSupply();
  const byContent = new Map<string, string>();
  const tiles: Legend['tiles'] = {};
  const titles: Legend['titles'] = {};
  const symbolOf: string[] = [];
  const parts: PartOrigins<NamedSpot>[] = [];
  for (const id of used) {
    const stack = cells.stacks[id];
    const { tile, origins } = write(stack, ['unnamed']);
    parts[id] = origins;
    const content = JSON.stringify(tile);
    let symbol = byContent.get(content);
    if (symbol === undefined) {
      if (byContent.size === LIMITS.tiles) {
        const cause = `the map has more than ${LIMITS.tiles} different kinds of cell`;
        throw new GridcastError({ code: 'over-limit', cause, remedy: 'Use fewer different tiles.' });
      }
      const isEmpty = content === '{}' && cells.stacks.some(({ floor }) => floor);
      symbol = nextSymbol(SYMBOLS[tile.wall ? 'wall' : tile.panel ? 'panel' : isEmpty ? 'empty' : 'open']);
      byContent.set(content, symbol);
      tiles[symbol] = write(stack, ['tiles', symbol]).tile;
      titles[symbol] = titleOf(stack);
    }
    symbolOf[id] = symbol;
  }
  const { width, height } = cells.area;
  const map = Array.from({ length: height }, (_, j) =>
    Array.from(cells.ids.subarray(j * width, (j + 1) * width), (id) => symbolOf[id]).join(''),
  );
  return {
    map,
    tiles,
    titles,
    tileOf: symbolOf.map((symbol) => tiles[symbol]),
    origins: { ids: cells.ids, parts },
  };
}

/**
 * A door opens the wall that it lies on, and shows that wall's tile if it has no texture itself.
 * A wall hides the floor, and the ceiling unless it is low.
 */
function shownPieces({ wall, floor, ceiling, panel }: Stack): Piece[] {
  const door =
    panel && !hasTexture(panel)
      ? {
          ...panel,
          placed: wall?.placed,
          under: wall?.under,
          showing: wall?.placed && (wall.showing ?? wall),
        }
      : panel;
  const pieces =
    wall && !panel ? [wall.properties.has('height') ? ceiling : undefined, wall] : [floor, ceiling, door];
  return pieces.filter((piece) => piece !== undefined);
}

function titleOf({ panel, wall, floor, ceiling }: Stack): string {
  const piece = panel ?? wall ?? floor ?? ceiling;
  if (!piece?.layer) return 'which has no tile';
  return piece.placed ? `tile ${tileName(piece.placed)}` : `an object of layer ${piece.layer.title}`;
}

/** Gives the first unused symbol of a kind, and letters of other alphabets when those run out. */
function symbolSupply(): (kind: string) => string {
  const taken = new Map<string, number>();
  let codePoint = 0xbf;
  return (kind) => {
    const index = taken.get(kind) ?? 0;
    taken.set(kind, index + 1);
    if (index < kind.length) return kind[index];
    do codePoint++;
    while (!/[\p{Lu}\p{Ll}\p{sc=Han}]/u.test(String.fromCodePoint(codePoint)));
    return String.fromCodePoint(codePoint);
  };
}

const SPRITE_KEYS = ['z', 'height', 'width', 'glow'];

/** Sprites and lights. They come after the scene's own, so that those keep their indices. */
export function placeThings(
  builder: LevelBuilder,
  tileTextures: TileTextures,
  draft: Draft,
  own: Entries,
): Record<string, Entries[]> {
  const [sprites, lights] = [own.sprites, own.lights].map((list) => (Array.isArray(list) ? [...list] : []));
  const { area } = builder.cells;
  for (const { box, placed, properties, node } of builder.things) {
    const foot = footOf(box);
    const [x, y] = [foot.x - area.x, foot.y - area.y];
    if (placed) {
      const path = ['sprites', sprites.length];
      const keys = new Map([...properties, ...membersOf(properties, 'sprite')]);
      // A height of 0 or less makes no sense for a sprite, so the property belongs to the game.
      if (Number(keys.get('height')?.value) <= 0) keys.delete('height');
      const size = keys.has('height') ? {} : { height: box.height, width: box.width };
      draft.setOrigin(path, node);
      sprites.push(
        draft.apply({ texture: tileTextures.use(placed), x, y, ...size }, path, keys, SPRITE_KEYS),
      );
    }
    if (isSet(properties, 'light')) {
      const path = ['lights', lights.length];
      const keys = membersOf(properties, 'light');
      draft.setOrigin(path, node);
      lights.push(draft.apply({ x, y }, path, keys, [...keys.keys()]));
    }
  }
  return { sprites, lights };
}

function membersOf(properties: Properties, key: string): Properties {
  const members = [...properties].filter(([name]) => name.startsWith(`${key}.`));
  return new Map(members.map(([name, node]) => [name.slice(key.length + 1), node]));
}
