// Draws a box around each cluster of differing pixels, which could otherwise vanish when the image is scaled down.

import type { Rectangle } from '../../../base/bitmap.ts';
import type { Cluster } from './clusters.ts';
import { element, elements } from './dom.ts';
import { zoomTo } from './zoom.ts';

let clusters: readonly Rectangle[] = [];
/** The cluster that was last zoomed to. */
let visited: number | undefined;

export function markClusters(found: readonly Cluster[]): void {
  clusters = found;
  visited = undefined;
  element('#marks').replaceChildren(
    ...found.flatMap(({ parts }) => parts.map((part) => overlay('tint', part))),
    ...found.map((cluster) => overlay('mark', cluster)),
  );
  for (const button of elements<HTMLButtonElement>('#clusters button')) button.disabled = found.length === 0;
  showVisited();
}

/** Zooms to the next cluster or the one before, going round at the ends. */
export function visitCluster(by: 1 | -1): void {
  const from = visited ?? (by > 0 ? -1 : 0);
  visited = (from + by + clusters.length) % clusters.length;
  showVisited();
  zoomTo(clusters[visited]);
}

/** The visited cluster is boxed in all three images, since a change of one level is invisible otherwise. */
function showVisited(): void {
  for (const layer of elements('.visited')) {
    layer.replaceChildren(...(visited === undefined ? [] : [overlay('mark', clusters[visited])]));
  }
  const count = `${clusters.length} ${clusters.length === 1 ? 'area' : 'areas'}`;
  const place = visited === undefined ? count : `${visited + 1} of ${clusters.length}`;
  element('#cluster').textContent = clusters.length > 0 ? place : 'areas';
}

/** An element over an image, placed in the image's pixels. */
export function overlay(
  className: 'mark' | 'tint' | 'pin',
  { x, y, width = 0, height = 0 }: Partial<Rectangle>,
): HTMLElement {
  const box = document.createElement('div');
  box.className = className;
  for (const [name, value] of Object.entries({ x, y, width, height }))
    box.style.setProperty(`--${name}`, String(value));
  return box;
}
