// What one point of a panel holds in a frame, for whatever must not pass through it.

import { blockOf, openingOf } from '../../render/level/blocks.ts';
import { onPanel } from '../../render/level/placement.ts';
import { frameAt } from '../../render/level/scene-store.ts';
import { tileAt } from '../../render/model/layout.ts';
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
  const { panel } = blockOf(tileAt(scene, i, j), 0, scene.wallHeight);
  if (!panel || z < panel.bottom || z > panel.top) return 'nothing';
  const open = openingOf(panel, j * scene.grid.width + i, state);
  if (u < open || u >= 1) return 'nothing';
  const { picture, animation, placing } = scene.textures[panel.texture];
  const { shiftU, shiftV, scaleU, scaleV } = onPanel(placing, panel, isAlongY ? j : i, 0, open);
  const shown = animation ? frameAt(animation, state.time ?? 0) : picture;
  return isSolidAt(shown, (u + shiftU) * scaleU, (shiftV - z) * scaleV) ? 'solid' : 'clear';
}
