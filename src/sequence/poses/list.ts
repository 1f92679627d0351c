import { lastAtMost } from '../../base/math/lists.ts';
import type { Layout } from '../../render/model/layout.ts';
import type { FrameState } from '../../render/model/scene.ts';
import { eyeHeight } from '../../scene/view/eye.ts';

export const FIELDS = ['x', 'y', 'z', 'angle', 'pitch', 'fov', 'time'] as const;
export type Field = (typeof FIELDS)[number];

/** Poses from a file, a column for each value that it uses. */
export interface PoseList {
  readonly kind: 'list';
  readonly start: FrameState;
  readonly count: number;
  /** The number of its first frame, if it is one piece of a longer list. */
  readonly firstFrame?: number;
  readonly fps: number;
  readonly file: string;
  /** A value is NaN or missing if the pose does not give it. */
  readonly columns: Readonly<Partial<Record<Field, Float64Array>>>;
  /**
   * One entry for each door that a pose sets, sorted by pose: the pose's index, the cell's index and how far it is
   * open.
   */
  readonly doors: Readonly<Record<'poses' | 'cells' | 'openings', Float64Array>>;
  /** The poses that follow a cut, by index. */
  readonly cuts: ReadonlySet<number>;
  /** The line of each pose, if they came from a file. */
  readonly lines?: Uint32Array;
  readonly layout: Layout;
  /** The player's eye height, if the scene gives one. */
  readonly z: number | undefined;
}

export function listedValue({ columns }: PoseList, field: Field, index: number): number | undefined {
  const value = columns[field]?.[index];
  return Number.isNaN(value) ? undefined : value;
}

function listedDoors({ doors: { poses, cells, openings } }: PoseList, index: number): Map<number, number> {
  const doors = new Map<number, number>();
  for (let at = lastAtMost(poses, index); poses[at] === index; at--) doors.set(cells[at], openings[at]);
  return doors;
}

export function listedState(list: PoseList, index: number): FrameState {
  const { camera, pose, time = 0 } = list.start;
  const value = (field: Field): number | undefined => listedValue(list, field, index);
  const place = { x: value('x') ?? pose.x, y: value('y') ?? pose.y, z: value('z') ?? list.z };
  const doors = listedDoors(list, index);
  return {
    camera: { ...camera, fov: value('fov') ?? camera.fov },
    pose: {
      x: place.x,
      y: place.y,
      z: eyeHeight(list.layout, place),
      angle: value('angle') ?? pose.angle,
      pitch: value('pitch') ?? pose.pitch,
    },
    time: time + (value('time') ?? (index + (list.firstFrame ?? 0)) / list.fps),
    ...(doors.size > 0 && { doors }),
  };
}
