// Which boxes and panels may shade a patch from the sun.

import { type Box, type PlacedPanel, runsAlongY } from '../level/blocks.ts';
import type { Leaf } from '../level/leaves.ts';
import type { Level } from '../level/level.ts';
import { onPanel } from '../level/placement.ts';
import type { Picture } from '../model/scene.ts';
import { numberOf, type Occluder, type Sheet } from './occluders.ts';
import type { Forget, PanelWatch } from './panel-watch.ts';
import type { Patch, Vector } from './patches.ts';

const [X, Y, Z] = [0, 1, 2];

/** A patch's rays to the sun, from the length at which the first enters some place to that at which the last leaves it. */
class Beam {
  constructor(
    private readonly patch: Patch,
    private readonly toSun: Vector,
    private readonly enter = 0,
    private readonly leave = Number.POSITIVE_INFINITY,
  ) {}

  get isEmpty(): boolean {
    return this.enter > this.leave;
  }

  /** The part in which some ray is between two places on an axis. */
  between(axis: number, from: number, to: number): Beam {
    const { patch, toSun } = this;
    const near = from - patch.high[axis];
    const far = to - patch.low[axis];
    const rate = toSun[axis];
    if (rate === 0) return near <= 0 && far >= 0 ? this : new Beam(patch, toSun, 1, 0);
    const enter = Math.max(this.enter, Math.min(near / rate, far / rate));
    return new Beam(patch, toSun, enter, Math.min(this.leave, Math.max(near / rate, far / rate)));
  }

  /** The first of the map's columns or rows that it passes over. */
  firstCell(axis: number): number {
    const least = Math.min(this.enter * this.toSun[axis], this.leave * this.toSun[axis]);
    return Math.max(0, Math.ceil(this.patch.low[axis] + least) - 1);
  }

  /** The last of `count` such columns or rows, or −1 if it is empty. */
  lastCell(axis: number, count: number): number {
    const most = Math.max(this.enter * this.toSun[axis], this.leave * this.toSun[axis]);
    return this.isEmpty ? -1 : Math.min(count - 1, Math.floor(this.patch.high[axis] + most));
  }

  /** Whether it meets something that fills a row of the map between two heights. */
  meets(row: number, { bottom, top }: Pick<Box, 'bottom' | 'top'>): boolean {
    return top >= this.patch.low[Z] && !this.between(Y, row, row + 1).between(Z, bottom, top).isEmpty;
  }
}

export interface TerrainOccluders {
  readonly boxes: Occluder[];
  readonly panels: Sheet[];
  /** The same for the same occluders, and empty for none. */
  key: string;
}

export class TerrainShadows {
  constructor(
    private readonly level: Level,
    private readonly toSun: Vector,
    private readonly panels: PanelWatch,
  ) {}

  /**
   * What may lie between the patch and the sun, from the corner of cell (`homeI`, `homeJ`). The panel of `ownCell` is
   * left out, and `forget` is called once any other of them changes.
   */
  over(patch: Patch, homeI: number, homeJ: number, ownCell: number, forget: Forget): TerrainOccluders {
    const { grid, blocks, base, top } = this.level;
    const found: TerrainOccluders = { boxes: [], panels: [], key: '' };
    const beam = new Beam(patch, this.toSun).between(Z, base, top);
    for (let i = beam.firstCell(X), lastI = beam.lastCell(X, grid.width); i <= lastI; i++) {
      const inColumn = beam.between(X, i, i + 1);
      for (let j = inColumn.firstCell(Y), lastJ = inColumn.lastCell(Y, grid.height); j <= lastJ; j++) {
        const cell = j * grid.width + i;
        const { ground, ceiling, panel } = blocks[grid.cells[cell]];
        if (ground && inColumn.meets(j, ground)) addBox(found, ground, i - homeI, j - homeJ);
        if (ceiling && inColumn.meets(j, ceiling)) addBox(found, ceiling, i - homeI, j - homeJ);
        if (!panel || cell === ownCell || !inColumn.meets(j, panel)) continue;
        const { leaves, picture } = this.panels.consult(cell, forget);
        for (const leaf of leaves)
          addPanel(found, this.sheetOf(panel, leaf, picture, i, j, i - homeI, j - homeJ));
      }
    }
    return found;
  }

  /** A leaf of the panel of cell (i, j), with that cell's corner at (x, y). */
  private sheetOf(
    panel: PlacedPanel,
    leaf: Leaf,
    picture: Picture,
    i: number,
    j: number,
    x: number,
    y: number,
  ): Sheet {
    const { offset } = panel;
    const { from, to, bottom, top } = leaf;
    const alongY = runsAlongY(this.level, panel, i, j);
    return {
      low: alongY ? [x + offset, y + from, bottom] : [x + from, y + offset, bottom],
      high: alongY ? [x + offset, y + to, top] : [x + to, y + offset, top],
      picture,
      corner: alongY ? [x + offset, y] : [x, y + offset],
      along: alongY ? [0, 1] : [1, 0],
      // With a storey of 0, a patch's v is minus the height.
      placement: onPanel(this.level.placings[panel.texture], panel, alongY ? j : i, 0, leaf),
      farthest: undefined,
    };
  }
}

function addBox(found: TerrainOccluders, { bottom, top }: Box, x: number, y: number): void {
  found.boxes.push({ low: [x, y, bottom], high: [x + 1, y + 1, top] });
  found.key += `${x} ${y} ${bottom} ${top};`;
}

function addPanel(found: TerrainOccluders, sheet: Sheet): void {
  const { low, high, picture, along, placement } = sheet;
  const { shiftU, shiftV, scaleU, scaleV } = placement;
  found.panels.push(sheet);
  found.key += `${low} ${high} ${along[0]} ${shiftU} ${shiftV} ${scaleU} ${scaleV} ${numberOf(picture)};`;
}
