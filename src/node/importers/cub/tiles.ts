// A tile for each letter of the map.

import type { Fault } from '../../../core/errors.ts';
import { quote } from '../../../core/scene/report.ts';
import type { TileInput } from '../../../core/scene/schema/scene.ts';
import type { Treatment } from '../options.ts';
import type { Legend } from './legend.ts';
import type { Setting } from './lines.ts';
import type { Looks } from './looks.ts';

/** `NO` is the wall seen when looking north, which is the face that looks south. */
const FACE_SETTINGS = { north: 'SO', east: 'WE', south: 'NO', west: 'EA' } as const;

interface Dressing {
  readonly tiles: Record<string, TileInput>;
  readonly floor?: string;
  readonly ceiling?: string;
  /** What became of each private letter and identifier. */
  readonly notes: string[];
}

export function dress({ standard, extras, letters }: Legend, looks: Looks, faults: Fault[]): Dressing {
  const used = new Set<Setting>();
  const standardLook = (name: string): string | undefined => {
    const setting = standard.get(name);
    return setting && looks.use(setting);
  };
  /** That of the line named as the letter is, or with no letter, of the first line that is named as none is. */
  const extraLook = (kind: Treatment, letter?: string): string | undefined => {
    const isFor = (name: string): boolean => (letter ? name === letter : !letters.get(name)?.isTreated);
    const extra = extras.find((other) => other.kind === kind && isFor(other.name));
    if (extra) used.add(extra);
    return extra && looks.use(extra, `${kind} ${extra.name}`);
  };
  const faceLook = (name: string): string => {
    const look = standardLook(name) ?? extraLook('wall');
    const remedy = `Add one before the map, such as: ${name} ./textures/wall.xpm`;
    if (!look) faults.push({ cause: `the file has no ${name} line`, remedy });
    return look ?? name;
  };
  const { north, east, south, west } = FACE_SETTINGS;
  const faces = {
    north: faceLook(north),
    east: faceLook(east),
    south: faceLook(south),
    west: faceLook(west),
  };

  const tiles: Record<string, TileInput> = {};
  const notes: string[] = [];
  for (const [letter, { kind, isTreated }] of letters) {
    if (isTreated) notes.push(`cell ${quote(letter)}: ${kind === 'ignore' ? 'ignored, so floor' : kind}`);
    if (kind === 'wall') {
      tiles[letter] = { wall: (isTreated && (extraLook(kind, letter) ?? extraLook(kind))) || faces };
    } else if (kind === 'door') {
      const texture = extraLook(kind, letter) ?? extraLook(kind) ?? standardLook('DO') ?? 'door';
      tiles[letter] = { panel: { texture, door: true } };
    } else if (kind === 'sprite') {
      tiles[letter] = { sprite: { texture: standardLook('S'), width: 1 } };
    } else if (kind !== 'player') {
      const floor = isTreated ? extraLook('floor', letter) : undefined;
      tiles[letter] = floor ? { floor } : {};
    }
  }
  const floor = extraLook('floor') ?? standardLook('F');
  for (const extra of extras) {
    const fate = used.has(extra)
      ? `a ${extra.kind}'s texture`
      : extra.kind === 'ignore'
        ? 'ignored'
        : 'not used';
    notes.push(`${quote(extra.name)} on line ${extra.line.line}: ${fate}`);
  }
  return { tiles, floor, ceiling: standardLook('C'), notes };
}
