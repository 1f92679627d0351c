import { cos, sin, tan } from '../../base/math/trig.ts';
import type { Pose } from '../model/scene.ts';
import type { Optics } from './lens.ts';

/** A frame's eye, and the ray of one of its columns on the map. Each row looks along that at a slope of its own. */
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
  /** The row number, fractional, that looks neither up nor down. */
  horizon = Number.NaN;

  constructor(readonly optics: Optics) {}

  placeEye(pose: Pose): void {
    const { optics } = this;
    this.eyeX = pose.x;
    this.eyeY = pose.y;
    this.eyeZ = pose.z;
    this.aheadX = cos(pose.angle);
    this.aheadY = -sin(pose.angle);
    this.horizon = optics.middleRow + optics.rowsPerUnit * tan(pose.pitch);
  }

  /** Points the ray through a column's place on the camera plane. */
  aimAt(column: number): void {
    const ahead = this.optics.ahead[column];
    const right = this.optics.right[column];
    this.x = this.aheadX * ahead - this.aheadY * right;
    this.y = this.aheadY * ahead + this.aheadX * right;
  }

  /** How far a row's ray rises for each unit of depth. */
  slopeOf(row: number): number {
    return (this.horizon - row) / this.optics.rowsPerUnit;
  }

  /** The row number, fractional, whose ray has this slope. */
  rowOfSlope(slope: number): number {
    return this.horizon - slope * this.optics.rowsPerUnit;
  }
}
