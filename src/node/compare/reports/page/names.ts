// What the page's writer and its script agree on.

export const SIDES = ['expected', 'actual', 'diff'] as const;

export type Side = (typeof SIDES)[number];

export function pictureId(failureId: string, side: Side): string {
  return `${failureId}-${side}`;
}
