import type { View } from '../../src/scene/scene.ts';

export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** The points `eye + t · direction`, where t is depth. */
export interface Ray {
  readonly eye: Vector;
  readonly direction: Vector;
}

const radians = (degrees: number): number => (degrees * Math.PI) / 180;

/** The ray through a point of the frame. The centre of the top left pixel is (0.5, 0.5). */
export function rayThrough({ camera, pose }: View, frameX: number, frameY: number): Ray {
  const { width, height, lens, verticalFov } = camera;
  const fov = radians(camera.fov);
  const s = frameX - width / 2;
  const theta = (fov * s) / width;
  const f = lens === 'panorama' ? width / fov : width / 2 / Math.tan(fov / 2);
  const fy = verticalFov === undefined ? f : height / 2 / Math.tan(radians(verticalFov) / 2);

  const ahead = lens === 'panorama' ? Math.cos(theta) : 1;
  const right = lens === 'panorama' ? Math.sin(theta) : lens === 'angular' ? Math.tan(theta) : s / f;
  const cos = Math.cos(radians(pose.angle % 360));
  const sin = Math.sin(radians(pose.angle % 360));
  const direction = {
    x: ahead * cos + right * sin,
    y: right * cos - ahead * sin,
    z: (height / 2 - frameY) / fy + Math.tan(radians(pose.pitch)),
  };
  return { eye: pose, direction };
}
