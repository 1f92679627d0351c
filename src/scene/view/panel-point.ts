// What one point of a panel holds in a frame, for whatever must not pass through it.

import { terrainOf } from '../../render/level/blocks.ts';
import { leavesWithin, openingOf } from '../../render/level/leaves.ts';
import { onPanel } from '../../render/level/placement.ts';
import { pictureAt } from '../../render/level/scene-store.ts';
import { tileIndexAt } from '../../render/model/layout.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { isSolidAt } from './ground.ts';

/** A point in the plane of the panel of cell (i, j). */
export interface PanelPoint {
  readonly i: number;
  readonly j: number;
  readonly isAlongY: boolean;
  /** From 0 at the cell's west or north edge to 1 at the other. */
  readonly u: number;
  readonly z: number;
}

/** A `solid` texel stops a ray, and a `clear` one does not. There is `nothing` where the panel ends or has slid away. */
export function panelAt(
  scene: Scene,
  state: FrameState,
  { i, j, isAlongY, u, z }: PanelPoint,
): 'solid' | 'clear' | 'nothing' {
  const terrain = terrainOf(scene);
  const { panel } = terrain.blocks[tileIndexAt(scene.grid, i, j)];
  if (!panel) return 'nothing';
  const cell = j * scene.grid.width + i;
  const leaf = leavesWithin(terrain, cell, openingOf(terrain, cell, state)).find(
    ({ from, to, bottom, top }) => u >= from && u < to && z >= bottom && z <= top,
  );
  if (!leaf) return 'nothing';
  const texture = scene.textures[panel.texture];
  const { shiftU, shiftV, scaleU, scaleV } = onPanel(texture.placing, panel, isAlongY ? j : i, 0, leaf);
  const shown = pictureAt(texture, state.time ?? 0);
  return isSolidAt(shown, (u + shiftU) * scaleU, (shiftV - z) * scaleV) ? 'solid' : 'clear';
}
