import type { Grid } from '../scene/scene.ts';
import { EAST, NORTH, SOUTH, WEST } from '../world/label.ts';
import type { Fan } from './fan.ts';

/** The depth for each unit crossed, for a ray that runs along the grid lines and never crosses one. */
const NEVER = 1e200;

/** Steps along a column's line on the map, from grid line to grid line. */
export class GridWalk {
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

  private depthPerX = Number.NaN;
  private depthPerY = Number.NaN;
  private leavesByX = false;

  constructor(
    private readonly grid: Grid,
    private readonly fan: Fan,
  ) {}

  /** Goes to the first cell on the line: the eye's, or where it enters the map. False if there is none. */
  start(): boolean {
    const { width, height } = this.grid;
    const { eyeX, eyeY, x, y } = this.fan;
    this.depthPerX = x === 0 ? NEVER : 1 / x;
    this.depthPerY = y === 0 ? NEVER : 1 / y;

    const enterX = ((x < 0 ? width : 0) - eyeX) * this.depthPerX;
    const enterY = ((y < 0 ? height : 0) - eyeY) * this.depthPerY;
    const leaveX = ((x < 0 ? 0 : width) - eyeX) * this.depthPerX;
    const leaveY = ((y < 0 ? 0 : height) - eyeY) * this.depthPerY;
    const near = Math.max(0, enterX, enterY);
    this.exit = Math.min(leaveX, leaveY);
    if (!(near < this.exit)) return false;

    this.i = Math.max(0, Math.min(Math.floor(eyeX + near * x), width - 1)) | 0;
    this.j = Math.max(0, Math.min(Math.floor(eyeY + near * y), height - 1)) | 0;
    this.face = near === enterX ? (x < 0 ? EAST : WEST) : y < 0 ? SOUTH : NORTH;
    this.near = near;
    this.findExit();
    return true;
  }

  /** Goes to the next cell. False once the line has left the map. */
  advance(): boolean {
    const { x, y } = this.fan;
    if (this.leavesByX) {
      this.i += x < 0 ? -1 : 1;
      this.face = x < 0 ? EAST : WEST;
    } else {
      this.j += y < 0 ? -1 : 1;
      this.face = y < 0 ? SOUTH : NORTH;
    }
    this.near = this.far;
    this.findExit();
    return this.i >= 0 && this.j >= 0 && this.i < this.grid.width && this.j < this.grid.height;
  }

  /** Goes on through up to `most` more cells of the same tile. It still counts as entered where it was. */
  crossRun(most: number): void {
    const { width, height, cells } = this.grid;
    const { eyeX, eyeY, x, y } = this.fan;
    const { depthPerX, depthPerY } = this;
    const stepI = x < 0 ? -1 : 1;
    const stepJ = y < 0 ? -1 : 1;
    const lineI = x < 0 ? 0 : 1;
    const lineJ = y < 0 ? 0 : 1;
    let { i, j } = this;
    const tile = cells[j * width + i];
    for (let left = most; left > 0; left--) {
      const byX = (i + lineI - eyeX) * depthPerX <= (j + lineJ - eyeY) * depthPerY;
      const nextI = byX ? i + stepI : i;
      const nextJ = byX ? j : j + stepJ;
      if (nextI < 0 || nextJ < 0 || nextI >= width || nextJ >= height) break;
      if (cells[nextJ * width + nextI] !== tile) break;
      i = nextI;
      j = nextJ;
    }
    this.i = i;
    this.j = j;
    this.findExit();
  }

  /** Measured from the eye each time, so that no error builds up along the way. */
  private findExit(): void {
    const { eyeX, eyeY, x, y } = this.fan;
    const byX = ((x < 0 ? this.i : this.i + 1) - eyeX) * this.depthPerX;
    const byY = ((y < 0 ? this.j : this.j + 1) - eyeY) * this.depthPerY;
    this.leavesByX = byX <= byY;
    this.far = this.leavesByX ? byX : byY;
  }
}
