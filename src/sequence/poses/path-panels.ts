// Finds the panels that a path goes through without opening them. It still renders, so these are only warnings.

import { rounded } from '../../base/words.ts';
import { terrainOf } from '../../render/level/blocks.ts';
import { tileAt, tileTitle } from '../../render/model/layout.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { cellOf, footingAt, type Ground, groundFor } from '../../scene/view/ground.ts';
import { type PanelPoint, panelAt } from '../../scene/view/panel-point.ts';
import { crossingsOf } from '../../scene/view/path-crossings.ts';
import { pathStateAt, trackPath } from '../../scene/view/path-tracks.ts';
import { resolveState } from '../../scene/view/view.ts';
import { placeOnPath } from './path.ts';

const MOST_WARNINGS = 20;
const PROBES = 64;

/** The scene with a likely mistake for each such panel. */
export function withPathMistakes(scene: Scene): Scene {
  const found = panelWarnings(scene).map(({ key, cause, remedy }) => {
    const place = scene.path?.places?.[key];
    return `${place ? `line ${place.line}: ` : ''}${cause}; ${remedy}`;
  });
  return found.length > 0 ? { ...scene, mistakes: [...(scene.mistakes ?? []), ...found] } : scene;
}

interface PanelWarning {
  /** The key that the camera is at or heading for. */
  readonly key: number;
  readonly cause: string;
  readonly remedy: string;
}

/** One for each cell, at the first time that the scene's path goes through its panel. */
export function panelWarnings(scene: Scene): PanelWarning[] {
  if (!scene.path) return [];
  const path = trackPath(scene, resolveState(scene), scene.path);
  const [terrain, ground] = [terrainOf(scene), groundFor(scene)];
  const warnings = new Map<number, PanelWarning>();
  for (const take of path.takes) {
    for (const { seconds, ...point } of crossingsOf(terrain, take.tracks)) {
      const { i, j } = point;
      const cell = cellOf(ground, { x: i, y: j });
      if (warnings.has(cell) || warnings.size === MOST_WARNINGS) continue;
      if (!isInTheWay(scene, ground, pathStateAt(path, seconds, take), point)) continue;
      const { where, key } = placeOnPath(path, seconds, take);
      const tile = tileAt(scene, i, j);
      const hasKeys = tile.panel && tile.panel.open.length > 1;
      warnings.set(cell, {
        key,
        cause: `the path goes through the panel of cell (${i}, ${j}), ${tileTitle(tile)}, at ${rounded(path.from + seconds, 2)} s, ${where}`,
        remedy: hasKeys
          ? 'time its open keys to let the camera pass, or remove them'
          : 'go around it, or give it door: true',
      });
    }
  }
  return [...warnings.values()];
}

/** The camera does not fit between a grate's bars, or through a window's glass. It does pass an archway, or over a fence. */
function isInTheWay(scene: Scene, ground: Ground, state: FrameState, point: PanelPoint): boolean {
  const met = panelAt(scene, state, point);
  if (met !== 'clear' || footingAt(ground, point.i, point.j).panel?.passage === 'archway')
    return met === 'solid';
  const across = Array.from({ length: PROBES }, (_, probe) => (probe + 0.5) / PROBES);
  return across.some((u) => panelAt(scene, state, { ...point, u }) === 'solid');
}
