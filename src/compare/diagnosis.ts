// What a comparison of a scene with another raycaster's screenshot found, as plain data and as text.

import type { Lens } from '../render/model/scene.ts';

/** The camera that best explains a screenshot. */
export interface Fit {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
  readonly fov: number;
  readonly verticalFov: number;
  /** Only where it is not the scene's. */
  readonly lens?: Lens;
}

/** The extra fields of a verdict on a scene and an image. Each is absent if there is nothing to report. */
export interface Diagnosis {
  /** Where a fit was asked for. `null` if no pose fits. */
  readonly fit?: Fit | null;
  /** Other poses that show the same image, nearest first. */
  readonly equalFits?: readonly Pick<Fit, 'x' | 'y' | 'angle'>[];
  readonly faults?: readonly CasterFault[];
  /** Why it cannot be told whether the raycaster is right, each with what would settle it. */
  readonly doubts?: readonly string[];
  readonly notes?: readonly string[];
}

export interface CasterFault {
  readonly kind:
    | 'mirrored-textures'
    | 'swapped-textures'
    | 'flipped-textures'
    | 'transposed-textures'
    | 'floor-ceiling'
    | 'fisheye'
    | 'red-blue'
    | 'mirrored'
    | 'upside-down'
    | 'corner-start';
  readonly what: string;
  /** How much of the difference it explains, from 0 to 1. */
  readonly share: number;
  readonly remedy: string;
}

/** The lens and the fields of view, as flags. */
export function describeCamera({ fov, verticalFov, lens }: Fit): string {
  return `--fov ${fov} --vertical-fov ${verticalFov}${lens ? ` --lens ${lens}` : ''}`;
}

export function describeDiagnosis({ fit, faults = [], doubts = [], notes = [] }: Diagnosis): string[] {
  return [
    ...(fit ? [`fit: --pose ${[fit.x, fit.y, fit.angle].join()} ${describeCamera(fit)}`] : []),
    ...faults.flatMap(({ what, share, remedy }) => [
      `likely bug (explains ${Math.max(1, Math.floor(share * 100))}% of the difference): ${what}`,
      `  ${remedy}`,
    ]),
    ...doubts.map((doubt) => `cannot tell: ${doubt}`),
    ...notes,
  ];
}
