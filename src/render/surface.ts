// Reads a surface's id back into the terms of the scene.

import { columnAndRow } from '../base/math/cells.ts';
import { rounded } from '../base/words.ts';
import { textureOn } from './level/blocks.ts';
import { levelOf } from './level/level.ts';
import { BACKGROUND, kindName, PANEL, readSurfaceId, SKY, SPRITE } from './level/surface-id.ts';
import { type Moment, movedSprites } from './model/motion.ts';
import { FACES, type Owner, type Scene, type TextureId } from './model/scene.ts';

const BOX_FACES = [...FACES, 'top', 'underside'] as const;

export interface Surface extends Partial<Owner> {
  /** A `wall` is any upright side of a box, a step's or a lintel's included. */
  readonly kind: 'wall' | 'floor' | 'ceiling' | 'panel' | 'sprite' | 'sky' | 'background';
  readonly cell?: readonly [i: number, j: number];
  readonly face?: (typeof BOX_FACES)[number];
  /** An index into the scene's sprites, of which those that tiles place come first. */
  readonly sprite?: number;
  /** A sprite's index in the scene file's list. One that a tile or a thing placed has none. */
  readonly listed?: number;
  /** Where a sprite stands. */
  readonly position?: readonly [x: number, y: number];
  /** The texture's name. For a sprite with several views, it is that of the front. */
  readonly texture?: string;
}

/** A sprite is told as it is at `moment`, which is by default that of the scene's own view. */
export function surfaceOf(scene: Scene, id: number, moment: Moment = { time: scene.time }): Surface {
  const { kind, face, place } = readSurfaceId(id);
  const nameOf = (texture: TextureId | undefined): string => scene.textures[texture as TextureId].name;
  if (kind === BACKGROUND) return { kind: 'background' };
  if (kind === SKY) return { kind: 'sky', texture: nameOf(scene.sky) };
  if (kind === SPRITE) {
    const { sprites = [], firstListedSprite = Infinity } = scene;
    const { x, y, views } = movedSprites(scene, moment)?.get(place) ?? sprites[place];
    const owner = scene.spriteRoster?.owners.get(place);
    const listed = place >= firstListedSprite && { listed: place - firstListedSprite };
    return {
      kind: 'sprite',
      sprite: place,
      ...listed,
      ...owner,
      position: [x, y],
      texture: nameOf(views[0]),
    };
  }

  const { width, cells } = scene.grid;
  const cell = columnAndRow(place, width);
  const texture = nameOf(textureOn(levelOf(scene).blocks[cells[place]], kind, face));
  return { kind: kindName(kind, face), cell, ...(kind !== PANEL && { face: BOX_FACES[face] }), texture };
}

/** As in "wall (3, 4), north face, texture brick", or "sprites[0] at (3.5, 2.5), texture barrel". */
export function describeSurface({
  kind,
  cell,
  face,
  listed,
  prop,
  thing,
  position,
  texture,
}: Surface): string {
  const name =
    listed !== undefined ? `sprites[${listed}]` : thing !== undefined ? `sprite of things[${thing}]` : kind;
  const at = position ? ` at (${position.map((value) => rounded(value)).join(', ')})` : '';
  const isUsualFace = face === (kind === 'floor' ? 'top' : kind === 'ceiling' ? 'underside' : undefined);
  return [
    cell ? `${kind} (${cell.join(', ')})` : name + at,
    ...(isUsualFace ? [] : [`${face} face`]),
    ...(prop === undefined ? [] : [`prop ${prop}`]),
    ...(texture === undefined ? [] : [`texture ${texture}`]),
  ].join(', ');
}
