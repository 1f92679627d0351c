// A map's cell, as whatever moves about it sees it.

import { hasCeiling } from '../../../render/model/layout.ts';
import type { Scene, Tile } from '../../../render/model/scene.ts';
import { EYE_ABOVE_GROUND } from '../../../scene/view/eye.ts';
import { type Passage, passageOf } from '../../../scene/view/ground.ts';

export interface Cell {
  readonly symbol: string;
  /** A `wall` reaches the scene's `wallHeight`. A step or a low wall is `open`, with a `height`. */
  readonly kind: 'open' | 'wall' | 'void';
  /** The top of its ground. */
  readonly height: number;
  /** The underside of its ceiling, if it has one. */
  readonly ceilingHeight?: number;
  /** Whether its panel, if it has one, can be opened, passed through or neither. */
  readonly panel?: Passage;
}

export function describeTile(scene: Scene, tile: Tile): Cell {
  const { symbol, height, ceilingHeight, panel } = tile;
  return {
    symbol,
    kind: tile === scene.tiles[0] ? 'void' : height >= scene.wallHeight ? 'wall' : 'open',
    height,
    ...(hasCeiling(tile) && { ceilingHeight }),
    ...(panel && { panel: passageOf(scene, panel, ceilingHeight - height, EYE_ABOVE_GROUND) }),
  };
}
