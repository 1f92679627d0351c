// Names shared by the code that writes the report and the script that runs in it.

export const SIDES = ['expected', 'actual', 'diff'] as const;

export type Side = (typeof SIDES)[number];

export function pictureId(failureId: string, side: Side): string {
  return `${failureId}-${side}`;
}
