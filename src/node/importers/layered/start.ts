// The marker at which the player starts.

import type { Entries } from '../../../core/scene/entries.ts';
import type { Draft } from '../tiled/draft.ts';
import type { CellGrid } from './cells.ts';
import type { StartMarker } from './level-builder.ts';

/** The marker that is the start, and then any that rank as high. */
export function bestMarkers(markers: readonly StartMarker[]): StartMarker[] {
  const skipsHidden = markers.some(({ isVisible, isSpawn }) => isVisible && !isSpawn);
  const score = ({ rank, isVisible }: StartMarker): number =>
    isVisible ? rank + 0.5 : skipsHidden ? 0 : rank;
  const best = markers.reduce((most, marker) => Math.max(most, score(marker)), 0);
  return markers.filter((marker) => score(marker) === best);
}

export function markedStart(marker: StartMarker, { area }: CellGrid, draft: Draft): Entries {
  const pose = { x: marker.x - area.x, y: marker.y - area.y, angle: marker.angle };
  draft.notes.push(`start: ${marker.title}, at ${pose.x}, ${pose.y}`);
  draft.setOrigin(['player'], marker.node);
  return draft.apply(pose, ['player'], marker.properties, ['angle', 'pitch', 'z']);
}
