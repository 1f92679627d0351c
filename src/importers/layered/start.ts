// Which of a map's objects, tiles and values is the player's start.

import type { ImportLog } from '../log.ts';
import { isVisible, layerName, type MapObject, type Tiles } from './model.ts';
import { isSpawn, startRank } from './names.ts';
import { mergeProperties, type Properties } from './properties.ts';
import { type LayerUse, roleOfObject } from './roles.ts';
import type { SourceNode } from './source-node.ts';

/** Something that may be the start, in the editor's coordinates. */
export interface StartMarker {
  readonly x: number;
  readonly y: number;
  /** Absent if the map does not say. */
  readonly angle?: number;
  readonly title: string;
  readonly node: SourceNode;
  readonly properties: Properties;
  /** The highest wins. `startRank` gives 1 and 2. */
  readonly rank: number;
  readonly isVisible: boolean;
  /** Whether only the word "spawn" marks it, which may mean a monster's place. */
  readonly isSpawn: boolean;
}

/** The ranks that no name gives. A mention is a name such as `PlayerShip`. */
export const RANKS = { stated: 3, mention: 0.4, value: 0.2 };
/** An entity was placed as a marker, so it wins a tie with a painted tile. */
const ENTITY_LEAD = 0.05;

/** The marker that is the start, and then any that rank as high. */
export function bestMarkers(markers: readonly StartMarker[]): StartMarker[] {
  const skipsHidden = markers.some(({ isVisible, isSpawn, rank }) => isVisible && !isSpawn && rank >= 1);
  const score = ({ rank, isVisible }: StartMarker): number =>
    isVisible ? rank + 0.1 : skipsHidden ? 0 : rank;
  const best = markers.reduce((most, marker) => Math.max(most, score(marker)), 0);
  return markers.filter((marker) => score(marker) === best);
}

export function warnOfTies(starts: readonly StartMarker[], log: ImportLog): void {
  if (starts.length < 2) return;
  log.warnings.push(
    `several things could be the start, so the first is used: ${starts[0].title}; name only one of them "player"`,
  );
}

/** An object may be the start by its name or class, or as the only one on a start layer. */
export function markerOfObject(object: MapObject, use: LayerUse, isAlone: boolean): StartMarker | undefined {
  const { layer, role, isStated } = use;
  const { name, className, box, tile, title, node, properties, angle, statedRole } = object;
  const ofLayer = layerName(layer);
  let rank = Math.max(startRank(name), startRank(className));
  if (rank === 0 && object.isEntity && roleOfObject(object, { ...use, isStated: false }) === 'start')
    rank = /^hero/i.test(name) ? startRank(name.replace(/^hero/i, 'Player')) || RANKS.mention : RANKS.mention;
  // Monsters spawn too: a goblin on a layer "Spawns" is no start.
  const mayBeMonster = isSpawn(ofLayer) && (tile !== undefined || /s$/i.test(ofLayer));
  const isMonster = rank === 0 && !isStated && mayBeMonster && name + className !== '';
  if (role === 'start' && (rank > 0 || isAlone) && !isMonster) {
    rank = isStated ? RANKS.stated : Math.max(rank, startRank(ofLayer), 1);
  }
  if (statedRole) rank = statedRole === 'start' ? RANKS.stated : 0;
  if (rank === 0) return undefined;
  return {
    title,
    node,
    properties,
    rank: object.isEntity ? rank + ENTITY_LEAD : rank,
    isVisible: object.isVisible && (isVisible(layer) || use.isNamed || !!statedRole),
    isSpawn: rank === 1 && [name, className, ofLayer].some(isSpawn),
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
    angle,
  };
}

/** A start layer's only tile, or else those whose class says that they are the player. */
export function markersOfTiles({ layer, isStated, isNamed }: LayerUse, tiles: Tiles): StartMarker[] {
  const found: (StartMarker & { className: string })[] = [];
  const count = tiles.visit(({ placed: { className, properties } }) => {
    const marker = {
      title: `the tile of layer ${layer.title}`,
      node: layer.node,
      properties: mergeProperties(layer.properties, properties),
      rank: startRank(className),
      isVisible: isVisible(layer) || isNamed,
      isSpawn: isSpawn(className),
    };
    let isFirst = true;
    return (x, y) => {
      if (isFirst) found.push({ ...marker, className, x: x + 0.5, y: y + 0.5 });
      isFirst = false;
    };
  });
  if (count !== 1) return found.filter(({ rank }) => rank > 0);
  const [only] = found;
  const name = layerName(layer);
  const isMonster = !isStated && isSpawn(name) && only.rank === 0 && only.className !== '';
  return isMonster ? [] : [{ ...only, rank: startRank(name) || 1, isSpawn: isSpawn(name) }];
}
