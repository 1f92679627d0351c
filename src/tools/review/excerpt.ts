// The part of a scene around one view, as a scene of its own. A golden records one, however large its level is.

import type { Rectangle } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import type {
  FrameState,
  Grid,
  Pose,
  Scene,
  Shot,
  Sprite,
  TextureId,
  Tile,
} from '../../render/model/scene.ts';
import { PLAIN_SCENE } from '../../scene/schema/scene.ts';
import { doorsByCell, namedDoors } from '../../scene/view/doors.ts';
import { eyeHeight } from '../../scene/view/eye.ts';
import type { Point } from '../../sequence/poses/turn.ts';
import { withTextures } from './change.ts';
import type { NotOfTheWorld } from './settings.ts';

/** All that a frame depends on. Its `player`, `camera`, `time` and `doors` are those of the view. */
export type Excerpt = Omit<Scene, NotOfTheWorld | 'shots' | 'path'>;

/** The cells within `radius` of the eye, or of the nearest cell to an eye that is off the map. */
export function areaAround({ width, height }: Grid, { x, y }: Pose, radius: number): Rectangle {
  const [i, j] = [clamp(Math.floor(x), 0, width - 1), clamp(Math.floor(y), 0, height - 1)];
  return { x: i - radius, y: j - radius, width: 2 * radius + 1, height: 2 * radius + 1 };
}

/** The cells of each row of the map that lie in an area. Writing to them changes the map. */
export function rowsIn({ width, height, cells }: Grid, area: Rectangle): Uint16Array[] {
  const [left, right] = [area.x, area.x + area.width].map((i) => clamp(i, 0, width));
  const [top, bottom] = [area.y, area.y + area.height].map((j) => clamp(j, 0, height));
  return Array.from({ length: bottom - top }, (_, row) =>
    cells.subarray((top + row) * width + left, (top + row) * width + right),
  );
}

export function liesIn(area: Rectangle, { x, y }: Point): boolean {
  return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
}

export function emptyGrid({ width, height }: Omit<Grid, 'cells'>): Grid {
  return { width, height, cells: new Uint16Array(width * height) };
}

/** Everything keeps its place. The map is void outside `area`, and the tiles and textures that are not used are gone. */
export function excerptOf(scene: Scene, { pose, camera, time, doors }: FrameState, area: Rectangle): Excerpt {
  const [tileIndices, textureIds] = [new Renumbering(), new Renumbering()];
  const renumbered = (id: TextureId): TextureId => textureIds.of(id);
  const grid = emptyGrid(scene.grid);
  // Void stays the first tile.
  tileIndices.of(0);
  const rows = rowsIn(grid, area);
  for (const [at, row] of rowsIn(scene.grid, area).entries())
    rows[at].set(row.map((index) => tileIndices.of(index)));
  const tiles = tileIndices.kept.map((index): Tile => withTextures(scene.tiles[index], renumbered));

  const isInside = (point: Point): boolean => liesIn(area, point);
  const spriteIndices = new Renumbering();
  const motions = (scene.motions ?? []).filter(({ stances }) => stances.some(isInside));
  const visitors = new Set(motions.map(({ sprite }) => sprite));
  const sprites: Sprite[] = [];
  scene.sprites?.forEach((sprite, index) => {
    if (!isInside(sprite) && !visitors.has(index)) return;
    spriteIndices.of(index);
    sprites.push({ ...sprite, views: sprite.views.map(renumbered) });
  });

  const { wallHeight, background, fog, sun, skyPlacing } = scene;
  const sky = scene.sky === undefined ? undefined : renumbered(scene.sky);
  const { x, y, z, angle, pitch } = pose;
  return {
    // An eye at the usual height has no `z`, so that a raised floor is not taken for a moved camera.
    player: { x, y, z: z === eyeHeight(scene, { x, y }) ? undefined : z, angle, pitch },
    camera,
    time,
    doors: doors && namedDoors(grid, doors),
    wallHeight,
    background,
    ...PLAIN_SCENE.pick(scene),
    fog,
    sun,
    sky,
    skyPlacing,
    grid,
    tiles,
    textures: textureIds.kept.map((id) => scene.textures[id]),
    sprites,
    motions: motions.map((motion) => ({ ...motion, sprite: spriteIndices.of(motion.sprite) })),
    lights: scene.lights?.filter(isInside),
  } satisfies Record<keyof Excerpt, unknown>;
}

export function sceneOf(excerpt: Excerpt): Scene {
  return { ...excerpt, inputs: [] };
}

/** A view as a frame's state, with its eye on the ground of `scene` unless it has a `z`. */
export function stateIn(scene: Scene, { player, camera, time, doors }: Shot): FrameState {
  return {
    camera,
    time,
    doors: doors && doorsByCell(scene.grid, doors),
    pose: { ...player, z: eyeHeight(scene, player) },
  };
}

/** Gives indices new ones, from 0, in the order in which they are met. */
class Renumbering {
  /** The old index of each new one. */
  readonly kept: number[] = [];
  private readonly numbers: number[] = [];

  of(index: number): number {
    this.numbers[index] ??= this.kept.push(index) - 1;
    return this.numbers[index];
  }
}
