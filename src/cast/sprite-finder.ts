import { length } from '../math/trig.ts';
import { BIN_MARGIN, binAlong } from '../world/sprite-bins.ts';
import type { World } from '../world/world.ts';
import type { Fan } from './fan.ts';

/** Collects the sprites that lie near the columns' lines, so that a frame's cost follows what is in view. */
export class SpriteFinder {
  /** The search in which each bin, and each sprite, was last met. Nothing has to be cleared between searches. */
  private readonly binMet: Uint32Array;
  private readonly spriteMet: Uint32Array;
  private search = 0;
  /** Sprites' numbers. */
  found: number[] = [];

  constructor(private readonly world: World) {
    this.binMet = new Uint32Array(world.spriteBins.strays + 1);
    this.spriteMet = new Uint32Array(world.sprites.length);
  }

  begin(): void {
    this.search++;
    this.found = [];
    this.lookIn(this.world.spriteBins.strays);
  }

  /** Looks along a column's line, between two depths on the map. */
  lookAlong(fan: Fan, near: number, far: number): void {
    const { grid, spriteBins } = this.world;
    const step = (2 * BIN_MARGIN) / length(fan.x, fan.y);
    for (let depth = near + step / 2; depth < far + step / 2; depth += step) {
      const row = binAlong(fan.eyeY + depth * fan.y, grid.height);
      this.lookIn(row * spriteBins.across + binAlong(fan.eyeX + depth * fan.x, grid.width));
    }
  }

  private lookIn(bin: number): void {
    if (this.binMet[bin] === this.search) return;
    this.binMet[bin] = this.search;
    const { starts, members } = this.world.spriteBins;
    for (let at = starts[bin]; at < starts[bin + 1]; at++) {
      if (this.spriteMet[members[at]] !== this.search) this.found.push(members[at]);
      this.spriteMet[members[at]] = this.search;
    }
  }
}
