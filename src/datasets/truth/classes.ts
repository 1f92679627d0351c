// Numbers a scene's surfaces by what they are. The numbers come from names alone, so every world of a scene shares them.

import { GridcastError } from '../../base/errors.ts';
import { textureOn } from '../../render/level/blocks.ts';
import { levelOf } from '../../render/level/level.ts';
import {
  BACKGROUND,
  CEILING,
  FACES_PER_CELL,
  faceIndex,
  GROUND,
  kindName,
  PANEL,
  readSurfaceId,
  SKY,
  SPRITE,
  TOP,
  UNDERSIDE,
} from '../../render/level/surface-id.ts';
import type { Scene, SpriteKind, TextureId } from '../../render/model/scene.ts';
import { MOST_LABELS } from './labels.ts';

export interface Classes {
  /** Entry n is the name of class n. Class 0 is the background. */
  readonly names: readonly string[];
  /** The textures that each class has, by its name. */
  readonly texturesOf: ReadonlyMap<string, ReadonlySet<TextureId>>;
  /** The classes that sprites and panels have, rising. */
  readonly ofObjects: readonly number[];
  /** The class of each face of each tile, and then of each sprite. */
  readonly numbers: Uint16Array;
  /** The class of the surface with this id. */
  readonly classOf: (id: number) => number;
}

const known = new WeakMap<Scene, Classes>();

/** A scene with more classes than 16 bits hold is refused. */
export function classesOf(scene: Scene): Classes {
  const classes = known.get(scene) ?? numberClasses(scene);
  known.set(scene, classes);
  return classes;
}

/** No pixel belongs to a sprite that is added to what is behind it. */
const hasClass = ({ blend }: SpriteKind): boolean => blend !== 'add';

function numberClasses(scene: Scene): Classes {
  const { tiles, textures, sky, sprites = [], spriteKinds = [] } = scene;
  const { grid, blocks } = levelOf(scene);
  const byDefault = (kind: string, texture: TextureId): string => {
    const { name, variant } = textures[texture];
    return `${kind} ${name}${variant ? ` (${variant + 1})` : ''}`;
  };
  const texturesOf = new Map<string, Set<TextureId>>();
  /** Names the class of a surface, and notes its textures. */
  const classify = (kind: string, own: string | undefined, shown: readonly TextureId[]): string => {
    const name = own ?? byDefault(kind, shown[0]);
    const all = texturesOf.get(name) ?? new Set();
    for (const texture of shown) all.add(texture);
    texturesOf.set(name, all);
    return name;
  };
  const ofSprite = (sprite: SpriteKind): string => classify('sprite', sprite.class, sprite.views);

  const firstSprite = tiles.length * FACES_PER_CELL;
  const named = new Map<number, string>();
  for (const [index, sprite] of sprites.entries())
    if (hasClass(sprite)) named.set(firstSprite + index, ofSprite(sprite));
  const skyName = sky === undefined ? 'background' : classify('sky', undefined, [sky]);
  const objects = new Set([...spriteKinds.filter(hasClass).map(ofSprite), ...named.values()]);
  const below = [skyName, ...objects];
  const overhead: string[] = [];
  for (const [tile, block] of blocks.entries()) {
    for (const kind of [GROUND, CEILING, PANEL]) {
      const own = kind === (tiles[tile].panel ? PANEL : GROUND) ? tiles[tile].class : undefined;
      for (let face = 0; face <= (kind === PANEL ? TOP - 1 : UNDERSIDE); face++) {
        const texture = textureOn(block, kind, face);
        if (texture === undefined) continue;
        const name = classify(kindName(kind, face), own, [texture]);
        named.set(tile * FACES_PER_CELL + faceIndex(kind, face), name);
        if (kind === PANEL) objects.add(name);
        (kind === CEILING ? overhead : below).push(name);
      }
    }
  }

  // What only ceilings have comes last, so that taking them away changes no other number.
  const names = [...new Set(['background', ...[...new Set(below)].sort(), ...overhead.sort()])];
  if (names.length > MOST_LABELS + 1) {
    throw new GridcastError({
      file: scene.file,
      code: 'over-limit',
      cause: `the scene has ${names.length - 1} classes, and 16 bits hold ${MOST_LABELS}`,
      remedy: 'Let more tiles and sprites share a class.',
    });
  }
  const numberOf = new Map(names.map((name, number) => [name, number]));
  const numbers = new Uint16Array(firstSprite + sprites.length);
  for (const [at, name] of named) numbers[at] = numberOf.get(name) as number;
  const skyClass = numberOf.get(skyName) as number;
  const classOf = (id: number): number => {
    const { kind, face, place } = readSurfaceId(id);
    if (kind === BACKGROUND) return 0;
    if (kind === SKY) return skyClass;
    return numbers[
      kind === SPRITE ? firstSprite + place : grid.cells[place] * FACES_PER_CELL + faceIndex(kind, face)
    ];
  };
  const ofObjects = [...names.keys()].filter((at) => objects.has(names[at]));
  return { names, texturesOf, ofObjects, numbers, classOf };
}
