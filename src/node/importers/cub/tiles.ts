// A tile for each letter of the map.

import type { Treatment } from '../../../core/scene/options.ts';
import { quote } from '../../../core/scene/report.ts';
import type { TileInput } from '../../../core/scene/schema/scene.ts';
import type { ImportLog } from '../log.ts';
import { STAND_INS } from '../stand-ins.ts';
import { isSky } from './identifiers.ts';
import { type Legend, standardName } from './legend.ts';
import type { Setting } from './lines.ts';
import type { TextureReader, Use } from './textures.ts';

type Extra = Legend['extras'][number];

interface Tiling {
  readonly tiles: Record<string, TileInput>;
  readonly floor?: string;
  readonly ceiling?: string;
  readonly sky?: string;
}

export function makeTiles(
  { standard, extras, letters }: Legend,
  reader: TextureReader,
  log: ImportLog,
): Tiling {
  const used = new Set<Setting>();
  const standardTexture = (name: string, use: Use): string | undefined => {
    const setting = standard.get(name);
    const frames = extras.filter((extra) => extra.kind === 'animation' && standardName(extra.name) === name);
    for (const frame of frames) used.add(frame);
    return setting && reader.use([setting, ...frames], use);
  };
  const textureOf = (extra: Extra | undefined, use: Use): string | undefined => {
    if (!extra) return undefined;
    const moves = extra.by === 'guess' || extra.kind === 'sprite' || extra.kind === 'animation';
    const lines = moves ? extras.filter(({ name }) => name === extra.name) : [extra];
    for (const line of lines) used.add(line);
    return reader.use(lines, use, `${extra.kind} ${extra.name}`);
  };
  /** The custom setting named after this letter. */
  const ownLine = (kind: Treatment, letter: string): Extra | undefined => {
    const ofKind = extras.filter(
      (extra) => extra.kind === kind || (extra.kind === 'animation' && !standard.has(extra.name)),
    );
    const isAlike = ({ name, by }: Extra): boolean =>
      (kind === 'sprite' && name === letter.toUpperCase()) ||
      (by === 'guess' && kind === 'wall' && name.replace(/^\D+/, '') === letter);
    return ofKind.find(({ name }) => name === letter) ?? ofKind.find(isAlike);
  };
  /** The custom settings that belong to no letter. */
  const spareLines = (kind: Treatment): Extra[] =>
    extras.filter((extra) => extra.kind === kind && !letters.get(extra.name)?.by);
  const faceTexture = (name: string, standIn: string): string => {
    const texture = standardTexture(name, 'wall') ?? textureOf(spareLines('wall')[0], 'wall');
    const remedy = `Add one before the map, such as: ${name} ./textures/wall.xpm`;
    if (!texture)
      log.guessOrReject({ cause: `the file has no ${name} line`, remedy }, 'a pattern is used instead');
    return texture ?? standIn;
  };
  // `NO` is the wall seen when looking north, which is the face that looks south.
  const faces = {
    north: faceTexture('SO', 'stone'),
    east: faceTexture('WE', 'mossy'),
    south: faceTexture('NO', 'stone'),
    west: faceTexture('EA', 'mossy'),
  };
  const owned = new Set(
    [...letters].map(([letter, { kind, by }]) => by && kind === 'sprite' && ownLine(kind, letter)?.name),
  );
  const spareSprites = [
    ...new Map(
      spareLines('sprite')
        .filter(({ name }) => !owned.has(name))
        .map((line) => [line.name, line]),
    ).values(),
  ];

  const tiles: Record<string, TileInput> = {};
  // In the order of their letters, 3 before 4, which is how spare sprite lines are most often meant.
  for (const [letter, { kind, by }] of [...letters].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (by === 'user')
      log.notes.push(`cell ${quote(letter)}: ${kind === 'ignore' ? 'ignored, so floor' : kind}`);
    const own = by || kind === 'door' ? ownLine(kind, letter) : undefined;
    if (kind === 'wall') {
      tiles[letter] = { wall: (by && textureOf(own ?? spareLines(kind)[0], 'wall')) || faces };
    } else if (kind === 'door') {
      const texture =
        textureOf(own ?? spareLines(kind)[0], 'panel') ?? standardTexture('DO', 'panel') ?? STAND_INS.panel;
      tiles[letter] = { panel: { texture, door: true } };
    } else if (kind === 'sprite') {
      const texture =
        (by && textureOf(own ?? spareSprites.shift(), 'sprite')) || standardTexture('S', 'sprite');
      const isStandIn = !texture || typeof reader.textures[texture] === 'string';
      tiles[letter] = {
        sprite:
          isStandIn && by ? { texture: texture ?? STAND_INS.sprite, height: 0.5 } : { texture, width: 1 },
      };
    } else if (kind === 'floor' || kind === 'ceiling') {
      const texture = textureOf(own, kind);
      tiles[letter] = texture ? { [kind]: texture } : {};
    } else if (kind !== 'player') tiles[letter] = {};
  }
  const floor = textureOf(spareLines('floor')[0], 'floor') ?? standardTexture('F', 'floor');
  const [above] = spareLines('ceiling');
  const overhead =
    above && isSky(above)
      ? { sky: textureOf(above, 'sky') }
      : { ceiling: textureOf(above, 'ceiling') ?? standardTexture('C', 'ceiling') };
  for (const extra of extras) {
    const use = extra.kind === 'animation' ? 'a frame' : `a ${extra.kind}'s texture`;
    const fate = used.has(extra) ? use : extra.kind === 'ignore' ? 'ignored' : 'not used';
    log.notes.push(`${quote(extra.name)} on line ${extra.line.line}: ${fate}`);
  }
  return { tiles, floor, ...overhead };
}
