// A review's numbers on its maps. They are text over the image, so they are the same size at any zoom.

import { groupBy } from '../../../base/math/lists.ts';
import type { Pin } from '../../results.ts';
import { element, elements } from './dom.ts';
import { overlay } from './marks.ts';
import { pictureId } from './names.ts';

const MAP_SIDES = ['actual', 'expected'] as const;
type MapSide = (typeof MAP_SIDES)[number];

/** Within this share of a map's right edge, a pin is turned over so that the edge does not cut it off. */
const EDGE = 0.15;

const findings = elements('#findings article');

/** The map that shows where one change is: the newer one, unless only the older one has it. */
export interface Locator {
  readonly pictureId: string;
  readonly side: MapSide;
}

export function locatorOf(change: HTMLElement): Locator | undefined {
  const world = worldOf(change);
  const side = MAP_SIDES.find(
    (each) => pinsOf(change, each).length > 0 && world?.dataset.sides?.includes(each),
  );
  return world && side && { pictureId: pictureId(world.id, side), side };
}

/** A world's maps have the pins of all its changes, and a change's map has only its own. */
export function showPins(finding: HTMLElement, locator?: Locator): void {
  const changes = changesOf(finding);
  for (const side of MAP_SIDES) drawPins(`#${side}`, changes, side);
  drawPins('#locator', [finding], locator?.side ?? 'actual');
}

/** The entries of a world's changes follow its own, in order. */
function changesOf(world: HTMLElement): HTMLElement[] {
  const following = findings.slice(findings.indexOf(world) + 1);
  return following.filter(({ dataset }, index) => Number(dataset.number) === index + 1);
}

function worldOf(change: HTMLElement): HTMLElement | undefined {
  return findings[findings.indexOf(change) - Number(change.dataset.number)];
}

function pinsOf(change: HTMLElement, side: MapSide): Pin[] {
  return JSON.parse(change.dataset.pins ?? '{}')[side] ?? [];
}

/** Changes in the same place share a pin, since no zoom would part them. Each number links to its change. */
function drawPins(figure: string, changes: readonly HTMLElement[], side: MapSide): void {
  const layer = element(`${figure} .pins`);
  const map = document.querySelector<HTMLImageElement>(`${figure} img`);
  layer.replaceChildren();
  if (!map) return;
  const all = changes.flatMap((change) => pinsOf(change, side).map((at) => ({ change, at })));
  for (const here of groupBy(all, ({ at }) => String(at)).values()) {
    const [x, y] = here[0].at;
    const pin = layer.appendChild(overlay('pin', { x, y }));
    pin.classList.toggle('leftward', x > (1 - EDGE) * map.naturalWidth);
    for (const { change } of here) {
      const link = pin.appendChild(document.createElement('a'));
      const title = change.querySelector('h2')?.textContent;
      Object.assign(link, { href: `#${change.id}`, textContent: change.dataset.number, title, tabIndex: -1 });
    }
  }
}
