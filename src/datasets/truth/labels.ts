// Numbers a scene's surfaces: 0 for the background, then each kind with each of its textures, then each sprite.

import { GridcastError } from '../../base/errors.ts';
import { type Block, textureOn } from '../../render/level/blocks.ts';
import { levelOf } from '../../render/level/level.ts';
import { BACKGROUND, kindName, readSurfaceId, SKY, SPRITE } from '../../render/level/surface-id.ts';
import type { Scene, TextureChoice, TextureId } from '../../render/model/scene.ts';
import { choicesIn } from './choices.ts';

export const MOST_LABELS = 0xffff;

const KINDS = ['sky', 'wall', 'floor', 'ceiling', 'panel'] as const;
type Kind = (typeof KINDS)[number];

/** What one label number stands for. */
export interface LegendEntry {
  readonly label: number;
  /** A `wall` is any upright side, a step's or a lintel's included. A `floor` is the top of any ground. */
  readonly kind: 'background' | Kind | 'sprite';
  /** For a sprite with several views, that of the front. */
  readonly texture?: string;
  /** What the seed chose, if the texture has a `oneOf` in it. For a sprite, those of all its views. */
  readonly choices?: readonly TextureChoice[];
  /** The symbols of the tiles that have this surface. */
  readonly tiles?: readonly string[];
  /** A sprite's index in the scene, and the place of its foot. */
  readonly sprite?: number;
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
}

/** A kind and a texture, and the tiles that have them. */
interface SurfaceGroup {
  readonly kind: Kind;
  readonly texture: TextureId;
  readonly tiles: Set<number>;
}

function keyOf(kind: Kind, texture: TextureId): number {
  return texture * KINDS.length + KINDS.indexOf(kind);
}

/** In the order of their numbers, from 1. */
function groupsOf(blocks: readonly Block[], sky: TextureId | undefined): SurfaceGroup[] {
  const groups = new Map<number, SurfaceGroup>();
  const add = (kind: Kind, texture: TextureId | undefined, tile?: number): void => {
    if (texture === undefined) return;
    const found = groups.get(keyOf(kind, texture)) ?? { kind, texture, tiles: new Set() };
    groups.set(keyOf(kind, texture), found);
    if (tile !== undefined) found.tiles.add(tile);
  };
  add('sky', sky);
  for (const [tile, { ground, ceiling, panel }] of blocks.entries()) {
    for (const side of [...(ground?.sides ?? []), ...(ceiling?.sides ?? [])]) add('wall', side, tile);
    add('floor', ground?.flat, tile);
    add('ceiling', ceiling?.flat, tile);
    add('panel', panel?.texture, tile);
  }
  return [...groups.values()].sort(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.texture - b.texture,
  );
}

export interface Labels {
  /** Entry n describes label n. */
  readonly legend: readonly LegendEntry[];
  /** The label of the surface with this id. */
  readonly labelOf: (id: number) => number;
}

const known = new WeakMap<Scene, Labels>();

/** A scene with more labels than 16 bits hold is refused. */
export function labelsOf(scene: Scene): Labels {
  let labels = known.get(scene);
  if (!labels) {
    const groups = groupsOf(levelOf(scene).blocks, scene.sky);
    labels = { legend: legendOf(scene, groups), labelOf: numbering(scene, groups) };
    known.set(scene, labels);
  }
  return labels;
}

function legendOf(scene: Scene, groups: readonly SurfaceGroup[]): LegendEntry[] {
  const { tiles, textures, sprites = [] } = scene;
  const needed = groups.length + sprites.length;
  if (needed > MOST_LABELS) {
    throw new GridcastError({
      file: scene.file,
      code: 'over-limit',
      cause: `${sprites.length} sprites and ${groups.length} other surfaces need ${needed} labels, and 16 bits hold ${MOST_LABELS}`,
      remedy: 'Use fewer sprites or textures, or do without labels.',
    });
  }
  const entries: Omit<LegendEntry, 'label'>[] = [
    { kind: 'background' },
    ...groups.map(({ kind, texture, tiles: owners }) => ({
      kind,
      texture: textures[texture].name,
      ...choicesIn(scene, [texture]),
      ...(kind !== 'sky' && { tiles: Array.from(owners, (tile) => tiles[tile].symbol) }),
    })),
    ...sprites.map(({ views, x, y, z }, sprite) => {
      const texture = textures[views[0]].name;
      return { kind: 'sprite', texture, ...choicesIn(scene, views), sprite, x, y, z } as const;
    }),
  ];
  return entries.map((entry, label) => ({ label, ...entry }));
}

function numbering(scene: Scene, groups: readonly SurfaceGroup[]): Labels['labelOf'] {
  const { grid, blocks } = levelOf(scene);
  const labels = new Uint16Array(scene.textures.length * KINDS.length);
  for (const [at, { kind, texture }] of groups.entries()) labels[keyOf(kind, texture)] = at + 1;
  return (id) => {
    const { kind, face, place } = readSurfaceId(id);
    if (kind === BACKGROUND) return 0;
    if (kind === SKY) return labels[keyOf('sky', scene.sky as TextureId)];
    if (kind === SPRITE) return groups.length + 1 + place;
    return labels[keyOf(kindName(kind, face), textureOn(blocks[grid.cells[place]], kind, face) as TextureId)];
  };
}
