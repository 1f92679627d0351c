import { cos, sin, tan } from '../math/trig.ts';
import type { Pose } from '../scene/scene.ts';
import type { Optics } from './lens.ts';

/** The ray of one column, on the map. Each row of the column looks along it at a slope of its own. */
export class Ray {
  // Fields that hold fractions start as NaN, so that the engine stores them as plain doubles from the first.
  eyeX = Number.NaN;
  eyeY = Number.NaN;
  eyeZ = Number.NaN;
  /** The view direction. The camera plane runs to its right, along (−aheadY, aheadX). */
  aheadX = Number.NaN;
  aheadY = Number.NaN;
  /** The column's direction: depth t is at eye + t · (x, y). */
  x = Number.NaN;
  y = Number.NaN;
  /** How much that changes from this column to the next. */
  rateX = Number.NaN;
  rateY = Number.NaN;
  /** The row number, fractional, that looks neither up nor down. */
  private horizon = Number.NaN;
  private rowsPerUnit = Number.NaN;

  constructor(readonly optics: Optics) {}

  placeEye(pose: Pose): void {
    const { optics } = this;
    this.eyeX = pose.x;
    this.eyeY = pose.y;
    this.eyeZ = pose.z;
    this.aheadX = cos(pose.angle);
    this.aheadY = -sin(pose.angle);
    this.rowsPerUnit = optics.rowsPerUnit;
    this.horizon = optics.middleRow + optics.rowsPerUnit * tan(pose.pitch);
  }

  /** Points the ray through a column's place on the camera plane. */
  aimAt(column: number): void {
    const ahead = this.optics.ahead[column];
    const right = this.optics.right[column];
    this.x = this.aheadX * ahead - this.aheadY * right;
    this.y = this.aheadY * ahead + this.aheadX * right;
    const aheadRate = this.optics.aheadRate[column];
    const rightRate = this.optics.rightRate[column];
    this.rateX = this.aheadX * aheadRate - this.aheadY * rightRate;
    this.rateY = this.aheadY * aheadRate + this.aheadX * rightRate;
  }

  /** How far east or south along an upright plane the next column meets it, for each unit of this one's depth. */
  sweepAlong(runsAlongY: boolean): number {
    return (this.x * this.rateY - this.y * this.rateX) / (runsAlongY ? this.x : -this.y);
  }

  /** How far a row's ray rises for each unit of depth. */
  slopeOf(row: number): number {
    return (this.horizon - row) / this.rowsPerUnit;
  }

  /** The row number, fractional, whose ray has this slope. */
  rowOfSlope(slope: number): number {
    return this.horizon - slope * this.rowsPerUnit;
  }

  /** How many rows tall one unit is at depth `t`. It stays finite at the eye, so that no row is NaN. */
  scaleAt(t: number): number {
    return this.rowsPerUnit / (t + 1e-100);
  }

  /** The first row whose ray passes below height `z` where a unit is `scale` rows tall, within the frame. */
  rowBelow(z: number, scale: number): number {
    return this.rowAfter(this.horizon - (z - this.eyeZ) * scale);
  }

  rowBelowSlope(slope: number): number {
    return this.rowAfter(this.rowOfSlope(slope));
  }

  /** The whole height just above where a row's ray is at depth `t`, on a face that reaches up to `top`. */
  storeyAt(row: number, t: number, top: number): number {
    // Rounding up can give -0, for which the engine would keep every storey as a fraction.
    return Math.ceil(Math.min(this.eyeZ + t * this.slopeOf(row), top)) | 0;
  }

  /** Where that storey ends: always after `row`, whatever the rounding. */
  rowAfterStorey(row: number, storey: number, scale: number): number {
    return Math.max(this.rowBelow(storey - 1, scale), row + 1);
  }

  private rowAfter(row: number): number {
    const { height } = this.optics;
    return row <= 0 ? 0 : row >= height ? height : Math.ceil(row) | 0;
  }
}
