// Looks up the lines that made the surface under a pixel.

import { columnAndRow } from '../../../base/math/cells.ts';
import { hasCeiling, tileAt } from '../../../render/model/layout.ts';
import type { Scene, Tile } from '../../../render/model/scene.ts';
import { pathName } from '../../../scene/problems.ts';
import type { CellPart } from '../../../scene/source.ts';
import type { Hit } from '../../inspect/probe.ts';
import type { Mark, NamedMark, SourceLines } from '../contents.ts';

export interface Source extends NamedMark {
  /** Whether the mark's line is right, but not its column. */
  readonly isRough?: boolean;
  /** Whether the mark is on one character of a map, and not on a word. */
  readonly isCell?: boolean;
}

/** From the most particular to the most general. */
export function sourcesOf(scene: Scene, lines: SourceLines, hit: Hit): Source[] {
  const { kind, cell, sprite, listed, texture } = hit.surface;
  const { width } = scene.grid;
  const entry = (name: string): Source => ({ name, mark: lines.entries.get(name) });
  const ifWritten = (...path: string[]): Source[] => [entry(pathName(path))].filter(({ mark }) => mark);

  /** In a map with layers, these are the sources of the first of `parts` that the cell has. */
  function ofCell(i: number, j: number, parts: readonly CellPart[]): Source[] {
    const name = `map row ${j}, column ${i}`;
    if (lines.cellOrigins) {
      const origins = lines.cellOrigins.parts[lines.cellOrigins.ids[j * width + i]];
      const [first, ...others] = parts.map((part) => origins?.[part]).find(Boolean) ?? [];
      return first ? [{ ...first, name: `${name}: ${first.name}` }, ...others] : [{ name }];
    }
    const { symbol, title } = tileAt(scene, i, j);
    if (title !== undefined) return [{ ...entry(pathName(['tiles', symbol])), name: `${name}: ${title}` }];
    const at = 2 * (lines.isByRow ? j : j * width + i);
    const mark: Mark | undefined = lines.cells[at + 1] ? [lines.cells[at], lines.cells[at + 1]] : undefined;
    return [{ name, mark, isRough: lines.isByRow, isCell: true }];
  }

  const sources: Source[] = [];
  if (listed !== undefined) sources.push(entry(`sprites[${listed}]`));
  else if (sprite !== undefined) {
    const [entries, home] = lines.sprites.subarray(2 * sprite);
    sources.push(...lines.spriteEntries[entries].map(entry).filter(({ mark }) => mark));
    const part = hit.surface.prop === undefined ? 'sprite' : 'thing';
    if (home >= 0) sources.push(...ofCell(...columnAndRow(home, width), [part]));
  } else if (cell) {
    const tile = tileAt(scene, ...cell);
    const parts = partsBehind(tile, hit);
    sources.push(...ofCell(...cell, parts));
    if (tile.title === undefined) sources.push(...ifWritten('tiles', tile.symbol));
    if (lines.inherited.includes(`${parts[0]} ${tile.symbol}`)) sources.push(...ifWritten(parts[0]));
  } else sources.push(...ifWritten(kind));
  return texture === undefined ? sources : [...sources, ...ifWritten('textures', texture)];
}

/** The keys of a tile that make the box or panel that was hit. The first gives that face its texture. */
function partsBehind(tile: Tile, { surface: { kind }, point: [, , z] = [0, 0, 0] }: Hit): CellPart[] {
  if (kind === 'panel' || kind === 'ceiling') return [kind];
  const isOverhead = kind === 'wall' && hasCeiling(tile) && z > (tile.height + tile.ceilingHeight) / 2;
  const side = isOverhead ? 'lintel' : 'wall';
  const flat = isOverhead ? 'ceiling' : 'floor';
  const parts: CellPart[] = kind === 'wall' ? [side, flat] : [flat, side];
  return parts.filter((part) => part in tile);
}
