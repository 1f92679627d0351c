// Records which layers, objects and properties made each part of a cell, for the viewer.

import type { Entries } from '../../base/entries.ts';
import { quote } from '../../base/words.ts';
import { CELL_PARTS, type NamedSpot, type PartOrigins } from '../../scene/source.ts';
import { hasTexture, type Piece, textureProperty } from '../layered/cells.ts';
import { tileName } from '../layered/model.ts';
import type { SourceNode } from '../layered/source-node.ts';
import type { Draft } from './draft.ts';

/**
 * The origins of the parts that the pieces of one surface wrote into a tile, which held `before` until then. They
 * write their own surface, and through their properties any other part. `pieces` go from the bottom up.
 */
export function originsOfParts(
  pieces: readonly Piece[],
  before: Entries,
  tile: Entries,
  draft: Draft,
): PartOrigins<NamedSpot> {
  const fromTop = pieces.toReversed().flatMap((piece) => [piece, piece.showing ?? []].flat());
  const own = pieces.find(hasTexture)?.surface;
  const origins: PartOrigins<NamedSpot> = {};
  for (const part of CELL_PARTS.filter((key) => key === own || tile[key] !== before[key])) {
    const names = new Map<SourceNode, string>();
    for (const piece of fromTop) if (!names.has(piece.node)) names.set(piece.node, nameOf(piece));
    for (const { properties } of fromTop) {
      const [name, node] = textureProperty(properties, part) ?? [];
      if (name && node) names.set(node, `the property ${quote(name)}`);
    }
    origins[part] = Array.from(names, ([node, name]) => ({ name, path: draft.pathOf(node) }));
  }
  return origins;
}

function nameOf({ layer, placed, showing }: Piece): string {
  if (!layer) return 'a cell without a floor';
  return `${placed && !showing ? `tile ${tileName(placed)}` : 'an object'} of layer ${layer.title}`;
}
