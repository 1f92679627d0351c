// Reads a pixel's label back into the terms of the scene.

import { BACKGROUND, GROUND, readLabel, TOP } from '../cast/label.ts';
import { FACES, type Scene } from '../scene/scene.ts';
import { type Box, boxesOf } from '../world/boxes.ts';

const BOX_FACES = [...FACES, 'top', 'underside'] as const;

export interface Surface {
  /** A `wall` is any upright side of a box, a step's or a lintel's included. */
  readonly kind: 'wall' | 'floor' | 'ceiling' | 'background';
  readonly cell?: readonly [i: number, j: number];
  readonly face?: (typeof BOX_FACES)[number];
  /** The texture's name. */
  readonly texture?: string;
}

export function surfaceOf(scene: Scene, label: number): Surface {
  const { kind, face, place } = readLabel(label);
  if (kind === BACKGROUND) return { kind: 'background' };
  const { width, cells } = scene.grid;
  const { ground, ceiling } = boxesOf(scene.tiles[cells[place]], 0, scene.wallHeight);
  const box = (kind === GROUND ? ground : ceiling) as Box;
  return {
    kind: face < TOP ? 'wall' : kind === GROUND ? 'floor' : 'ceiling',
    cell: [place % width, Math.floor(place / width)],
    face: BOX_FACES[face],
    texture: scene.textures[face < TOP ? box.sides[face] : box.level].name,
  };
}

/** As in "wall (3, 4), north face, texture brick". */
export function describeSurface({ kind, cell, face, texture }: Surface): string {
  const isUsualFace = face === (kind === 'floor' ? 'top' : kind === 'ceiling' ? 'underside' : undefined);
  return [
    cell ? `${kind} (${cell.join(', ')})` : kind,
    ...(isUsualFace ? [] : [`${face} face`]),
    ...(texture === undefined ? [] : [`texture ${texture}`]),
  ].join(', ');
}
