// Numbers a scene's surfaces: 0 for the background, then each kind with each of its textures, then each sprite.

import { GridcastError } from '../../errors.ts';
import { MOST_GREY } from '../../render/grey.ts';
import type { Scene, TextureId } from '../../scene/scene.ts';
import { type Block, type Box, blockOf, type PlacedPanel } from '../../world/blocks.ts';
import { BACKGROUND, GROUND, PANEL, readLabel, SKY, SPRITE, TOP } from '../../world/label.ts';
import type { World } from '../../world/world.ts';

const KINDS = ['sky', 'wall', 'floor', 'ceiling', 'panel'] as const;
type Kind = (typeof KINDS)[number];

/** What one label number stands for. */
export interface LegendEntry {
  readonly label: number;
  /** A `wall` is any upright side, a step's or a lintel's included. A `floor` is the top of any ground. */
  readonly kind: 'background' | Kind | 'sprite';
  /** For a sprite with several views, that of the front. */
  readonly texture?: string;
  /** The symbols of the tiles that have this surface. */
  readonly tiles?: readonly string[];
  /** A sprite's index in the scene, and the place of its foot. */
  readonly sprite?: number;
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
}

/** A kind and a texture, and the tiles that have them. */
interface SurfaceClass {
  readonly kind: Kind;
  readonly texture: TextureId;
  readonly tiles: Set<number>;
}

function keyOf(kind: Kind, texture: TextureId): number {
  return texture * KINDS.length + KINDS.indexOf(kind);
}

/** In the order of their numbers, from 1. */
function classesOf(blocks: readonly Block[], sky: TextureId | undefined): SurfaceClass[] {
  const classes = new Map<number, SurfaceClass>();
  const add = (kind: Kind, texture: TextureId | undefined, tile?: number): void => {
    if (texture === undefined) return;
    const found = classes.get(keyOf(kind, texture)) ?? { kind, texture, tiles: new Set() };
    classes.set(keyOf(kind, texture), found);
    if (tile !== undefined) found.tiles.add(tile);
  };
  add('sky', sky);
  for (const [tile, { ground, ceiling, panel }] of blocks.entries()) {
    for (const side of [...(ground?.sides ?? []), ...(ceiling?.sides ?? [])]) add('wall', side, tile);
    add('floor', ground?.level, tile);
    add('ceiling', ceiling?.level, tile);
    add('panel', panel?.texture, tile);
  }
  return [...classes.values()].sort(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.texture - b.texture,
  );
}

/** Entry n describes label n. A scene with more than 16 bits' worth is refused. */
export function labelLegend(scene: Scene): LegendEntry[] {
  const { tiles, textures, wallHeight, sky, sprites = [] } = scene;
  const blocks = tiles.map((tile) => blockOf(tile, 0, wallHeight));
  const classes = classesOf(blocks, sky);
  const needed = classes.length + sprites.length;
  if (needed > MOST_GREY) {
    throw new GridcastError({
      file: scene.file,
      cause: `${sprites.length} sprites and ${classes.length} other surfaces need ${needed} labels, and 16 bits hold ${MOST_GREY}`,
      remedy: 'Use fewer sprites or textures, or do without labels.',
    });
  }
  const entries: Omit<LegendEntry, 'label'>[] = [
    { kind: 'background' },
    ...classes.map(({ kind, texture, tiles: owners }) => ({
      kind,
      texture: textures[texture].name,
      ...(kind !== 'sky' && { tiles: Array.from(owners, (tile) => tiles[tile].symbol) }),
    })),
    ...sprites.map(
      ({ views, x, y, z }, sprite) =>
        ({ kind: 'sprite', texture: textures[views[0]].name, sprite, x, y, z }) as const,
    ),
  ];
  return entries.map((entry, label) => ({ label, ...entry }));
}

/** Turns the caster's labels, which tell every cell and face apart, into the legend's numbers. */
export function labelNumbering({ grid, blocks, sky }: World): (label: number) => number {
  const classes = classesOf(blocks, sky);
  const numbers = new Map(classes.map(({ kind, texture }, at) => [keyOf(kind, texture), at + 1]));
  const numberOf = (kind: Kind, texture: TextureId | undefined): number =>
    numbers.get(keyOf(kind, texture as TextureId)) as number;
  return (label) => {
    const { kind, face, place } = readLabel(label);
    if (kind === BACKGROUND) return 0;
    if (kind === SKY) return numberOf('sky', sky);
    if (kind === SPRITE) return classes.length + 1 + place;
    const { ground, ceiling, panel } = blocks[grid.cells[place]];
    if (kind === PANEL) return numberOf('panel', (panel as PlacedPanel).texture);
    const box = (kind === GROUND ? ground : ceiling) as Box;
    if (face < TOP) return numberOf('wall', box.sides[face]);
    return numberOf(kind === GROUND ? 'floor' : 'ceiling', box.level);
  };
}
