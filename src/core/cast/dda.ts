import { EAST, NORTH, SOUTH, WEST } from '../level/surface-id.ts';
import type { Grid } from '../scene/scene.ts';
import type { Ray } from './ray.ts';

/** The depth for each unit crossed, for a ray that runs along the grid lines and never crosses one. */
const NEVER = 1e200;

/**
 * The digital differential analyser, or DDA: it walks a ray across the map, from grid line to grid line. All four
 * directions run the same operations, since the engine throws optimised code away when it meets one that it has not seen.
 */
export class Dda {
  /** The cell that the walk is in. */
  i = 0;
  j = 0;
  /** The depths at which it enters and leaves that cell. */
  near = Number.NaN;
  far = Number.NaN;
  /** The depth at which it leaves the map. */
  exit = Number.NaN;
  /** The face of the cell by which it entered. */
  face = NORTH;

  /** 1 where the line runs east, or south, and else 0: a cell is left by the grid line at i + this, or j + this. */
  private eastward = 0;
  private southward = 0;
  private depthPerX = Number.NaN;
  private depthPerY = Number.NaN;
  private leavesByX = false;

  constructor(
    private readonly ray: Ray,
    public grid: Grid,
  ) {}

  /** Goes to the first cell on the line: the eye's, or where it enters the map. False if there is none. */
  start(): boolean {
    const { width, height } = this.grid;
    const { eyeX, eyeY, x, y } = this.ray;
    this.eastward = x < 0 ? 0 : 1;
    this.southward = y < 0 ? 0 : 1;
    this.depthPerX = x === 0 ? NEVER : 1 / x;
    this.depthPerY = y === 0 ? NEVER : 1 / y;

    const enterX = (width * (1 - this.eastward) - eyeX) * this.depthPerX;
    const enterY = (height * (1 - this.southward) - eyeY) * this.depthPerY;
    const leaveX = (width * this.eastward - eyeX) * this.depthPerX;
    const leaveY = (height * this.southward - eyeY) * this.depthPerY;
    const near = Math.max(0, enterX, enterY);
    this.exit = Math.min(leaveX, leaveY);
    if (!(near < this.exit)) return false;

    this.i = Math.max(0, Math.min(Math.floor(eyeX + near * x), width - 1)) | 0;
    this.j = Math.max(0, Math.min(Math.floor(eyeY + near * y), height - 1)) | 0;
    this.face = this.faceEntered(near === enterX);
    this.near = near;
    this.findExit();
    return true;
  }

  /** Goes to the next cell. False once the line has left the map. */
  step(): boolean {
    const { leavesByX } = this;
    const stepI = 2 * this.eastward - 1;
    const stepJ = 2 * this.southward - 1;
    this.i += leavesByX ? stepI : 0;
    this.j += leavesByX ? 0 : stepJ;
    this.face = this.faceEntered(leavesByX);
    this.near = this.far;
    this.findExit();
    return this.i >= 0 && this.j >= 0 && this.i < this.grid.width && this.j < this.grid.height;
  }

  /**
   * Goes on through up to `most` more cells of the same tile. It still counts as entered where it was.
   * A cell that is not 0 in `lit` has light of its own, and is in no run.
   */
  crossRun(most: number, lit: Int32Array | undefined): void {
    const { width, height, cells } = this.grid;
    const { eyeX, eyeY } = this.ray;
    const { eastward, southward, depthPerX, depthPerY } = this;
    const stepI = 2 * eastward - 1;
    const stepJ = 2 * southward - 1;
    let { i, j } = this;
    if (lit?.[j * width + i]) return;
    const tile = cells[j * width + i];
    for (let left = most; left > 0; left--) {
      const byX = (i + eastward - eyeX) * depthPerX <= (j + southward - eyeY) * depthPerY;
      const nextI = i + (byX ? stepI : 0);
      const nextJ = j + (byX ? 0 : stepJ);
      if (nextI < 0 || nextJ < 0 || nextI >= width || nextJ >= height) break;
      if (cells[nextJ * width + nextI] !== tile || lit?.[nextJ * width + nextI]) break;
      i = nextI;
      j = nextJ;
    }
    this.i = i;
    this.j = j;
    this.findExit();
  }

  private faceEntered(byX: boolean): number {
    const { eastward, southward } = this;
    return byX ? (eastward ? WEST : EAST) : southward ? NORTH : SOUTH;
  }

  /** Measured from the eye each time, so that no error builds up along the way. */
  private findExit(): void {
    const byX = (this.i + this.eastward - this.ray.eyeX) * this.depthPerX;
    const byY = (this.j + this.southward - this.ray.eyeY) * this.depthPerY;
    this.leavesByX = byX <= byY;
    this.far = this.leavesByX ? byX : byY;
  }
}
