// A change to a level, and the scene that is left when some changes are undone.

import type { Rectangle } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import type { ChangeKind } from '../../compare/results.ts';
import { tileIndexAt } from '../../render/model/layout.ts';
import { movedSprites } from '../../render/model/motion.ts';
import {
  FACES,
  type Light,
  type Scene,
  type Shot,
  type Sprite,
  type Texture,
  type TextureId,
  type Tile,
} from '../../render/model/scene.ts';
import type { Spot } from '../../scene/source.ts';
import type { Target } from '../inspect/viewpoints.ts';
import { type Both, both } from './world.ts';

/** Something to point a camera at, in one of the two scenes. */
export interface ViewTarget {
  readonly side: 0 | 1;
  readonly target: Target;
}

/** A cell or a point on the map. `cell?: never` keeps out sprites and lights, whose `cell` is an index. */
type Mark =
  | { readonly cell: readonly [i: number, j: number] }
  | { readonly x: number; readonly y: number; readonly cell?: never };

export interface Change {
  readonly kind: ChangeKind;
  readonly what: string;
  readonly spots: Both<Spot | undefined>;
  /** Its bounding box in cells, if it has a position on the map. */
  readonly area?: Rectangle;
  /** Where it is on the map of each scene. */
  marks?(side: 0 | 1): Iterable<Mark>;
  /** Where to look for it, most promising first. */
  targets?(): Iterable<ViewTarget>;
  /** A moment at which it shows, in seconds, if it does not always. */
  readonly time?: number;
  /** The shot that it changes. */
  readonly shot?: string;
  /** What it changes of the scene's own view. */
  readonly viewKey?: keyof Shot;
  /** Absent for a change to a view, which leaves the world as it is. */
  undo?(draft: Draft): void;
}

/** The newer scene at one moment, with parts of the older put back. It has the textures of both. */
export class Draft {
  readonly settings: { -readonly [Key in keyof Scene]?: Scene[Key] } = {};
  readonly textures: Texture[];
  readonly tiles: Tile[];
  /** By their indices in the newer scene. Those that are put back go at the end. */
  readonly sprites: (Sprite | undefined)[];
  readonly lights: (Light | undefined)[];
  private readonly moved: Both<ReturnType<typeof movedSprites>>;
  private readonly restored: number[] = [];
  private grid: Scene['grid'];

  constructor(
    private readonly scenes: Both<Scene>,
    time: number | undefined,
  ) {
    const [before, after] = scenes;
    this.moved = both(scenes, (scene) => movedSprites(scene, { time }));
    this.textures = [...after.textures, ...before.textures];
    this.tiles = [...after.tiles];
    this.sprites = (after.sprites ?? []).map((sprite, index) => this.moved[1]?.get(index) ?? sprite);
    this.lights = [...(after.lights ?? [])];
    this.grid = after.grid;
  }

  oldTexture<Id extends number | undefined>(id: Id): Id {
    return (id === undefined ? id : id + this.scenes[1].textures.length) as Id;
  }

  oldTile(index: number): Tile {
    return withTextures(this.scenes[0].tiles[index], (id) => this.oldTexture(id));
  }

  oldSprite(index: number): Sprite {
    const sprite = this.moved[0]?.get(index) ?? (this.scenes[0].sprites as Sprite[])[index];
    return { ...sprite, views: sprite.views.map((id) => this.oldTexture(id)) };
  }

  oldLight(index: number): Light {
    return (this.scenes[0].lights as Light[])[index];
  }

  /** `tileFor` gives the tile to put there, from its index in the older scene. */
  restoreCell(i: number, j: number, tileFor: (index: number) => Tile): void {
    const [{ grid: old }, { grid: fresh }] = this.scenes;
    if (this.grid === fresh) {
      const [width, height] = [Math.max(old.width, fresh.width), Math.max(old.height, fresh.height)];
      this.grid = { width, height, cells: new Uint16Array(width * height) };
      for (let row = 0; row < fresh.height; row++)
        this.grid.cells.set(fresh.cells.subarray(row * fresh.width, (row + 1) * fresh.width), row * width);
    }
    const index = tileIndexAt(old, i, j);
    this.restored[index] ??= index === 0 ? 0 : this.tiles.push(tileFor(index)) - 1;
    this.grid.cells[j * this.grid.width + i] = this.restored[index];
  }

  groundAt(x: number, y: number): number {
    return this.tiles[tileIndexAt(this.grid, Math.floor(x), Math.floor(y))].height;
  }

  finish(): Scene {
    const { motions, spriteRoster, firstListedSprite, ...after } = this.scenes[1];
    const { grid, tiles, textures } = this;
    const sprites = this.sprites.filter((sprite) => sprite !== undefined);
    const lights = this.lights.filter((light) => light !== undefined);
    return { ...after, ...this.settings, grid, tiles, textures, sprites, lights };
  }
}

/** A tile whose wall or ceiling follows the scene's `wallHeight` from one value to another. */
export function withWallHeight(tile: Tile, from: number, to: number): Tile {
  const [height, ceilingHeight] = [tile.height, tile.ceilingHeight].map((z) => (z === from ? to : z));
  return { ...tile, height, ceilingHeight };
}

/** A tile with each of its textures replaced. */
export function withTextures(tile: Tile, replace: (id: TextureId) => TextureId): Tile {
  const { wall, panel } = tile;
  const [floor, ceiling, lintel] = [tile.floor, tile.ceiling, tile.lintel].map((id) =>
    id === undefined ? id : replace(id),
  );
  const faces = wall && Object.fromEntries(FACES.map((face) => [face, replace(wall[face])]));
  return {
    ...tile,
    wall: faces as Tile['wall'],
    floor,
    ceiling,
    lintel,
    panel: panel && { ...panel, texture: replace(panel.texture) },
  };
}

/** If several changes affect a pixel, the one undone last gets the blame, so the broadest kinds come first. */
const UNDO_ORDER: readonly ChangeKind[] = [
  'setting',
  'light',
  'texture',
  'thing',
  'sprite',
  'door',
  'tile',
  'cells',
];

/** Leaves out the changes to views. */
export function inUndoOrder(changes: readonly Change[]): Change[] {
  return UNDO_ORDER.flatMap((kind) => changes.filter((change) => change.kind === kind));
}

interface Undone {
  readonly changes: readonly Change[];
  readonly time?: number;
  readonly scene: Scene;
}

/** For each pair of scenes, the latest results of `sceneWithout`, the newest first. */
const latestUndone = new WeakMap<Both<Scene>, Undone[]>();
const MOST_KEPT_SCENES = 32;
/** The cells and sprites of those scenes together. */
const MOST_KEPT_PARTS = 1_500_000;

/** Every shot asks for the same few scenes. They are kept, since each new one needs its level built and its light baked. */
export function sceneWithout(changes: readonly Change[], scenes: Both<Scene>, time?: number): Scene {
  const kept = latestUndone.get(scenes) ?? [];
  const isWanted = (each: Undone): boolean =>
    each.time === time &&
    each.changes.length === changes.length &&
    each.changes.every((change, at) => change === changes[at]);
  const wanted = kept.find(isWanted) ?? { changes, time, scene: undo(changes, scenes, time) };
  const { grid, sprites = [], shots } = wanted.scene;
  const fitting = MOST_KEPT_PARTS / (grid.cells.length + sprites.length);
  const most = shots ? clamp(fitting, 1, MOST_KEPT_SCENES) : 1;
  latestUndone.set(scenes, [wanted, ...kept.filter((each) => each !== wanted)].slice(0, most));
  return wanted.scene;
}

function undo(changes: readonly Change[], scenes: Both<Scene>, time?: number): Scene {
  const draft = new Draft(scenes, time);
  for (const change of inUndoOrder(changes)) change.undo?.(draft);
  return draft.finish();
}

export function boundingArea(areas: Iterable<Rectangle>): Rectangle | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const area of areas) {
    left = Math.min(left, area.x);
    top = Math.min(top, area.y);
    right = Math.max(right, area.x + area.width);
    bottom = Math.max(bottom, area.y + area.height);
  }
  return left < right ? { x: left, y: top, width: right - left, height: bottom - top } : undefined;
}

/** Combines several changes into one, which has the source line of the first. */
export function merged(changes: readonly Change[], what: string): Change {
  const [first] = changes;
  return {
    ...first,
    what,
    area: boundingArea(changes.flatMap(({ area }) => area ?? [])),
    *marks(side) {
      for (const change of changes) yield* change.marks?.(side) ?? [];
    },
    *targets() {
      for (const change of changes) yield* change.targets?.() ?? [];
    },
    undo: first.undo && ((draft) => changes.forEach((change) => void change.undo?.(draft))),
  };
}

/** The time at which `measure` is greatest, or nothing if it is never positive. */
export function bestTime(times: Iterable<number>, measure: (time: number) => number): number | undefined {
  let [best, most]: [number | undefined, number] = [undefined, 0];
  for (const time of times) {
    const amount = measure(time);
    if (amount > most) [best, most] = [time, amount];
  }
  return best;
}
