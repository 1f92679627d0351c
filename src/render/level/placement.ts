// Where a texture lies on a surface. A span first gets the (u, v) of its patch, which runs from 0 to 1 over one cell
// and one storey. These turn that into the (u, v) of the texture, by the rule in docs/picture.md.

import type { Placing } from '../model/scene.ts';
import type { PlacedPanel } from './blocks.ts';
import type { Leaf } from './leaves.ts';
import { looksEastOrWest, SOUTH } from './surface-id.ts';

/** The texture's u is `(u + shiftU) · scaleU`, and its v likewise. */
export interface Placement {
  readonly shiftU: number;
  readonly shiftV: number;
  readonly scaleU: number;
  readonly scaleV: number;
  /** Whether those may pass the end of the texture within a patch. */
  readonly repeats: boolean;
}

export const AS_IT_IS: Placement = { shiftU: 0, shiftV: 0, scaleU: 1, scaleV: 1, repeats: false };

/** `u` and `v` are how far the patch's corner is from where the texture starts, and `height` is what `fit` covers. */
function placed({ size, offset }: Placing, u: number, v: number, height = 1): Placement {
  return {
    shiftU: u - offset[0],
    shiftV: v - offset[1] * height,
    scaleU: 1 / size[0],
    scaleV: 1 / (size[1] * height),
    repeats: true,
  };
}

export function onFlat(placing: Placing | undefined, i: number, j: number): Placement {
  if (!placing) return AS_IT_IS;
  return placing.fit ? placed(placing, 0, 0) : placed(placing, i, j);
}

/** `open` is the part of the side that is not hidden by the cell that it looks into. */
export function onSide(
  placing: Placing | undefined,
  i: number,
  j: number,
  face: number,
  storey: number,
  open: { readonly bottom: number; readonly top: number },
): Placement {
  if (!placing) return AS_IT_IS;
  if (placing.fit) return placed(placing, 0, open.top - storey, open.top - open.bottom);
  const along = looksEastOrWest(face) ? j : i;
  return placed(placing, face >= SOUTH ? along : -1 - along, -storey);
}

/** `along` is the cell's place along the panel. The texture starts at the leaf's foot, and slides with it. */
export function onPanel(
  placing: Placing | undefined,
  { bottom, top }: PlacedPanel,
  along: number,
  storey: number,
  { from, to, slid, risen }: Leaf,
): Placement {
  const foot = bottom + risen;
  if (placing?.fit) return placed(placing, -slid, top + risen - storey, top - bottom);
  if (placing) return placed(placing, along - slid, foot - storey);
  const repeats = !Number.isInteger(foot) || from < slid || to - slid > 1;
  if (slid === 0 && !repeats) return AS_IT_IS;
  return { shiftU: -slid, shiftV: repeats ? foot - storey : 0, scaleU: 1, scaleV: 1, repeats };
}
