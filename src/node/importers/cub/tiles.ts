// A tile for each letter of the map.

import type { Fault } from '../../../core/errors.ts';
import type { Treatment } from '../../../core/scene/options.ts';
import { quote } from '../../../core/scene/report.ts';
import type { TileInput } from '../../../core/scene/schema/scene.ts';
import type { Legend } from './legend.ts';
import type { Setting } from './lines.ts';
import type { TextureReader } from './textures.ts';

/** `NO` is the wall seen when looking north, which is the face that looks south. */
const FACE_SETTINGS = { north: 'SO', east: 'WE', south: 'NO', west: 'EA' } as const;

interface Tiling {
  readonly tiles: Record<string, TileInput>;
  readonly floor?: string;
  readonly ceiling?: string;
  /** What became of each private letter and identifier. */
  readonly notes: string[];
}

export function makeTiles(
  { standard, extras, letters }: Legend,
  reader: TextureReader,
  faults: Fault[],
): Tiling {
  const used = new Set<Setting>();
  const standardTexture = (name: string): string | undefined => {
    const setting = standard.get(name);
    return setting && reader.use(setting);
  };
  /** From the private setting with this letter's name or, without a letter, the first that belongs to no letter. */
  const extraTexture = (kind: Treatment, letter?: string): string | undefined => {
    const isFor = (name: string): boolean => (letter ? name === letter : !letters.get(name)?.isTreated);
    const extra = extras.find((other) => other.kind === kind && isFor(other.name));
    if (extra) used.add(extra);
    return extra && reader.use(extra, `${kind} ${extra.name}`);
  };
  const faceTexture = (name: string): string => {
    const texture = standardTexture(name) ?? extraTexture('wall');
    const remedy = `Add one before the map, such as: ${name} ./textures/wall.xpm`;
    if (!texture) faults.push({ cause: `the file has no ${name} line`, remedy });
    return texture ?? name;
  };
  const { north, east, south, west } = FACE_SETTINGS;
  const faces = {
    north: faceTexture(north),
    east: faceTexture(east),
    south: faceTexture(south),
    west: faceTexture(west),
  };

  const tiles: Record<string, TileInput> = {};
  const notes: string[] = [];
  for (const [letter, { kind, isTreated }] of letters) {
    if (isTreated) notes.push(`cell ${quote(letter)}: ${kind === 'ignore' ? 'ignored, so floor' : kind}`);
    if (kind === 'wall') {
      tiles[letter] = { wall: (isTreated && (extraTexture(kind, letter) ?? extraTexture(kind))) || faces };
    } else if (kind === 'door') {
      const texture = extraTexture(kind, letter) ?? extraTexture(kind) ?? standardTexture('DO') ?? 'door';
      tiles[letter] = { panel: { texture, door: true } };
    } else if (kind === 'sprite') {
      tiles[letter] = { sprite: { texture: standardTexture('S'), width: 1 } };
    } else if (kind !== 'player') {
      const floor = isTreated ? extraTexture('floor', letter) : undefined;
      tiles[letter] = floor ? { floor } : {};
    }
  }
  const floor = extraTexture('floor') ?? standardTexture('F');
  for (const extra of extras) {
    const fate = used.has(extra)
      ? `a ${extra.kind}'s texture`
      : extra.kind === 'ignore'
        ? 'ignored'
        : 'not used';
    notes.push(`${quote(extra.name)} on line ${extra.line.line}: ${fate}`);
  }
  return { tiles, floor, ceiling: standardTexture('C'), notes };
}
