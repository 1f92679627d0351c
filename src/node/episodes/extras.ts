/** The arrays that --with can add to an episode. */
export const EXTRAS = ['depth', 'labels', 'classes', 'normals', 'flow'] as const;

export type Extra = (typeof EXTRAS)[number];
