// Finds views whose walls have the same outline as a screenshot's. Each takes one ray per column and no pixels, so
// millions can be tried.

import { randomStream } from '../../base/math/random.ts';
import { atan2, cos, RADIANS_PER_DEGREE, shortTurn, sin, tan } from '../../base/math/trig.ts';
import { OFF_THE_MAP } from '../../render/kernels/layout.ts';
import { groundAt } from '../../render/model/layout.ts';
import { threadMemory } from '../../render/wasm/memory.ts';
import { EYE_ABOVE_GROUND } from '../../scene/view/eye.ts';
import { MOST_SCALE, OUTLINE_COLUMNS, OUTLINE_ROWS, type Outline } from './outline.ts';
import {
  canStandAt,
  isNear,
  type MapPose,
  moved,
  type SearchContext,
  type Spread,
  type View,
} from './view.ts';

export interface ScoredView {
  readonly view: View;
  readonly cost: number;
}

/** A place to look from, and the angles to try there: `turns` of them from `angle` on. */
export interface Station extends MapPose {
  readonly turns: number;
}

/** A view whose outline costs more than this does not have the screenshot's walls. */
export const WORST_OUTLINE = 0.3;

/** Degrees from one angle to the next, and from one ray to the next. */
export const TURN = 2;
export const FULL_CIRCLE = 360 / TURN;
const [SINES, COSINES] = [sin, cos].map((wave) =>
  Float64Array.from({ length: FULL_CIRCLE }, (_, index) => wave(index * TURN)),
);

/** The tangent of an angle in radians, by a Padé approximant that is good to a thousandth up to 60°. */
const roughTan = (angle: number): number => (angle * (15 - angle * angle)) / (15 - 6 * angle * angle);

export const byCost = (one: { cost: number }, other: { cost: number }): number => one.cost - other.cost;

/** The `most` cheapest candidates, leaving out any that is close to a cheaper one. */
export function distinct<Item extends ScoredView>(
  items: readonly Item[],
  most: number,
  tiles: number,
  degrees: number,
): Item[] {
  const kept: Item[] = [];
  for (const item of items.toSorted(byCost)) {
    if (kept.length >= most) break;
    if (!kept.some(({ view }) => isNear(view, item.view, tiles, degrees))) kept.push(item);
  }
  return kept;
}

export class OutlineSearch {
  private readonly kernels = threadMemory().kernels;
  /** For each tile: 1 if it has a panel that is mostly closed. */
  private readonly isClosed: Uint8Array;
  private readonly heights: Float64Array;
  private eyeX = Number.NaN;
  private eyeY = Number.NaN;
  private eyeZ = Number.NaN;
  /** The mean of 1 ÷ depth in the view that was last costed. */
  private nearness = Number.NaN;

  constructor(
    private readonly context: SearchContext,
    private readonly outline: Outline,
    private readonly hasEqualAngles: boolean,
    private readonly hasFisheye: boolean,
  ) {
    const { tiles } = context.scene;
    this.isClosed = Uint8Array.from(tiles, ({ panel }) =>
      Number(panel !== undefined && panel.open[0].open < 0.5),
    );
    this.heights = Float64Array.from(tiles, ({ height }) => height);
  }

  /** The best `most` views from the stations, with any of the spreads. */
  sweep(stations: readonly Station[], spreads: readonly Spread[], most: number): ScoredView[] {
    const fans = spreads.map((spread) => this.fanOf(spread));
    const widest = Math.max(...fans.map(({ reach }) => reach));
    const nearness = new Float64Array(FULL_CIRCLE + 2 * widest);
    const { outline } = this;
    let found: ScoredView[] = [];
    let bound = Infinity;
    for (const { x, y, angle, turns } of stations) {
      this.standAt(x, y);
      const [c, s] = [cos(angle - widest * TURN), sin(angle - widest * TURN)];
      for (let ray = 0; ray < turns + 2 * widest; ray++) {
        nearness[ray] =
          ray < FULL_CIRCLE
            ? this.cast(c * COSINES[ray] - s * SINES[ray], -s * COSINES[ray] - c * SINES[ray])
            : nearness[ray - FULL_CIRCLE];
      }
      for (const { spread, reach, starts, focals } of fans) {
        const rays = starts.length;
        for (let turn = 0; turn < turns; turn++) {
          const [first, limit] = [turn + widest - reach, bound * rays];
          let total = 0;
          for (let ray = 0; ray < rays && total < limit; ray++)
            total +=
              outline[starts[ray] + (Math.min(focals[ray] * nearness[first + ray] + 0.5, MOST_SCALE) | 0)];
          if (total < limit)
            found.push({ view: { x, y, angle: angle + turn * TURN, ...spread }, cost: total / rays });
        }
      }
      if (found.length > 2 * most) {
        found = found.sort(byCost).slice(0, most);
        bound = found[most - 1].cost;
      }
    }
    return found.sort(byCost).slice(0, most);
  }

  /** A seeded random descent. Its moves keep the walls about where they are, so it can follow a narrow valley. */
  improve(start: View, tries: number, isLensFree: boolean): ScoredView {
    const random = randomStream(1);
    let best = { view: start, cost: this.costOf(start) };
    let depth = 1 / Math.max(this.nearness, 0.05);
    for (let tried = 0, size = 0.1; tried < tries && best.cost > 0; tried++) {
      const step = (): number => size * (random() - random());
      const [ahead, right, turn] = [step(), step(), step() / 2];
      const [zoom, widen] = isLensFree ? [step(), step() / 2] : [0, 0];
      const degrees = (right + turn) / RADIANS_PER_DEGREE;
      const view = moved(best.view, (ahead / 2 + zoom) * depth, right * depth, degrees, zoom + widen, zoom);
      const cost = this.costOf(view);
      if (cost < best.cost && canStandAt(this.context, view)) {
        best = { view, cost };
        depth = 1 / Math.max(this.nearness, 0.05);
        size = Math.min(size * 1.5, 0.2);
      } else size *= 0.94;
    }
    return best;
  }

  depthAhead({ x, y, angle }: MapPose): number {
    this.standAt(x, y);
    return 1 / Math.max(this.cast(cos(angle), -sin(angle)), 0.05);
  }

  /** The view with another `across` that sees the wall ahead just as this one does, as in a dolly zoom. */
  zoomed(view: View, across: number): View {
    const depth = this.depthAhead(view);
    const zoom = view.across / across;
    const square = [270, 180, 90, 0][this.kernels.walkFace()];
    const slant = shortTurn(square, view.angle);
    // The wall keeps its vanishing point, and its size in the middle of the frame.
    const newSlant = atan2(sin(slant) * zoom, cos(slant));
    const growth = (zoom * cos(newSlant)) / cos(slant);
    const onWall = { ...moved(view, depth, 0, newSlant - slant), across, up: view.up / growth };
    return moved(onWall, -depth * growth, 0, 0);
  }

  costOf({ x, y, angle, across, up }: View): number {
    this.standAt(x, y);
    const [c, s, focal] = [cos(angle), sin(angle), OUTLINE_ROWS / 2 / up];
    const rays = OUTLINE_COLUMNS / 2;
    const half = this.hasEqualAngles ? atan2(across, 1) * RADIANS_PER_DEGREE : 0;
    let [total, near] = [0, 0];
    for (let column = 0; column < OUTLINE_COLUMNS; column += 2) {
      const place = (column + 0.5) / rays - 1;
      const right = this.hasEqualAngles ? roughTan(place * half) : across * place;
      const nearness = this.cast(c + right * s, right * c - s);
      const bulge = this.hasFisheye ? Math.sqrt(1 + right * right) : 1;
      const scale = Math.min((focal * nearness) / bulge, MOST_SCALE - 1);
      const at = column * (MOST_SCALE + 1) + (scale | 0);
      total += this.outline[at] + (this.outline[at + 1] - this.outline[at]) * (scale - (scale | 0));
      near += nearness;
    }
    this.nearness = near / rays;
    return total / rays;
  }

  /** The columns that lie whole `TURN`s from the middle, from right to left. */
  private fanOf(spread: Spread): { spread: Spread; reach: number; starts: Int32Array; focals: Float64Array } {
    let reach = 0;
    while (tan((reach + 1) * TURN) < spread.across) reach++;
    const angles = Array.from({ length: 2 * reach + 1 }, (_, ray) => (reach - ray) * TURN);
    const columnAt = (angle: number): number =>
      Math.floor(
        ((1 + (this.hasEqualAngles ? angle / atan2(spread.across, 1) : tan(angle) / spread.across)) *
          OUTLINE_COLUMNS) /
          2,
      );
    return {
      spread,
      reach,
      starts: Int32Array.from(angles, (angle) => columnAt(angle) * (MOST_SCALE + 1)),
      focals: Float64Array.from(
        angles,
        (angle) => OUTLINE_ROWS / 2 / spread.up / (this.hasFisheye ? 1 : cos(angle)),
      ),
    };
  }

  private standAt(x: number, y: number): void {
    this.eyeX = x;
    this.eyeY = y;
    this.eyeZ = this.context.z ?? groundAt(this.context.scene, x, y) + EYE_ABOVE_GROUND;
  }

  /** 1 ÷ the depth of the first thing at eye height. A panel is taken to be halfway through its cell. */
  private cast(x: number, y: number): number {
    const { kernels, heights, isClosed, eyeZ } = this;
    const { cells, width, height } = this.context.scene.grid;
    if (kernels.startWalk(width, height, this.eyeX, this.eyeY, x, y, 0) === OFF_THE_MAP) return 0;
    for (let cell = kernels.stepWalk(); cell !== OFF_THE_MAP; cell = kernels.stepWalk()) {
      const tile = cells[cell];
      if (heights[tile] > eyeZ) return 1 / (kernels.walkNear() + 1e-9);
      if (isClosed[tile]) return 2 / (kernels.walkNear() + kernels.walkFar() + 1e-9);
    }
    return 0;
  }
}
