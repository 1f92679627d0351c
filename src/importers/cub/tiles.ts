// A tile for each letter of the map.

import { quote, quoteSome } from '../../base/words.ts';
import type { Treatment } from '../../options/importing.ts';
import type { TileInput } from '../../scene/schema/scene.ts';
import type { ImportLog } from '../log.ts';
import { STAND_INS } from '../stand-ins.ts';
import { isOpenDoor, isSky, letterIn } from './identifiers.ts';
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
  const isCustom = (letter: string | undefined, kind: Treatment): boolean =>
    letters.get(letter ?? '')?.by !== undefined && letters.get(letter ?? '')?.kind === kind;
  // In `S2` and `S3` the number may count the sprites. It names a cell only if all such numbers can.
  const numbersAreCells = extras.every(
    ({ name, kind }) => kind !== 'sprite' || !/^\p{L}+\d$/u.test(name) || isCustom(letterIn(name), kind),
  );
  /** The custom cell that a setting is named after. */
  const cellOf = ({ name, kind }: Extra): string | undefined => {
    if (letters.get(name)?.by) return name;
    if (kind === 'sprite' && /^\p{L}+\d$/u.test(name) && !numbersAreCells) return undefined;
    const letter = letterIn(name);
    return [letter, letter?.toLowerCase()].find((each) => isCustom(each, kind));
  };
  const ownLine = (kind: Treatment, letter: string): Extra | undefined => {
    const ofKind = extras.filter(
      (extra) => extra.kind === kind || (extra.kind === 'animation' && !standard.has(extra.name)),
    );
    return ofKind.find(({ name }) => name === letter) ?? ofKind.find((extra) => cellOf(extra) === letter);
  };
  /** The custom settings that belong to no letter. */
  const spareLines = (kind: Treatment): Extra[] =>
    extras.filter((extra) => extra.kind === kind && cellOf(extra) === undefined);
  const cellsByName = new Map<string, string[]>();
  /** Like `textureOf`, for the cells of one letter. A pairing that the file does not spell out is a guess. */
  const cellTexture = (letter: string, extra: Extra | undefined, use: Use): string | undefined => {
    if (!extra) return undefined;
    cellsByName.set(extra.name, [...(cellsByName.get(extra.name) ?? []), letter]);
    if (log.mayGuess && extra.name !== letter) {
      const reason = cellOf(extra) ? 'is named after' : `is the first ${extra.kind} texture that is left for`;
      const cause = `${quote(extra.name)} ${reason} cell ${quote(letter)}`;
      log.guessed({ place: extra.line, cause }, 'that cell gets its texture');
    }
    return textureOf(extra, use);
  };
  const faceTexture = (name: string, standIn: string): string => {
    const texture = standardTexture(name, 'wall') ?? textureOf(spareLines('wall')[0], 'wall');
    const remedy = `Add one before the map, such as: ${name} ./textures/wall.xpm`;
    if (!texture)
      log.guessOrReject(
        { code: 'missing-key', cause: `the file has no ${name} line`, remedy },
        'a pattern is used instead',
      );
    return texture ?? standIn;
  };
  // `NO` is the wall seen when looking north, which is the face that looks south.
  const faces = {
    north: faceTexture('SO', 'stone'),
    east: faceTexture('WE', 'mossy'),
    south: faceTexture('NO', 'stone'),
    west: faceTexture('EA', 'mossy'),
  };
  const spareSprites = [...new Map(spareLines('sprite').map((line) => [line.name, line])).values()];

  const tiles: Record<string, TileInput> = {};
  // In the order of their letters, 3 before 4, which is how spare sprite lines are most often meant.
  for (const [letter, { kind, by }] of [...letters].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (by === 'user')
      log.notes.push(`cell ${quote(letter)}: ${kind === 'ignore' ? 'ignored, so floor' : kind}`);
    const own = by || kind === 'door' ? ownLine(kind, letter) : undefined;
    if (kind === 'wall') {
      tiles[letter] = { wall: (by && cellTexture(letter, own ?? spareLines(kind)[0], 'wall')) || faces };
    } else if (kind === 'door') {
      const closed = spareLines(kind).find((line) => !isOpenDoor(line));
      const texture =
        cellTexture(letter, own ?? closed, 'panel') ??
        standardTexture('DO', 'panel') ??
        cellTexture(letter, spareLines(kind)[0], 'panel') ??
        STAND_INS.panel;
      tiles[letter] = { panel: { texture, door: true } };
    } else if (kind === 'sprite') {
      const texture =
        (by && cellTexture(letter, own ?? spareSprites.shift(), 'sprite')) || standardTexture('S', 'sprite');
      const isStandIn = !texture || typeof reader.textures[texture] === 'string';
      tiles[letter] = {
        sprite:
          isStandIn && by ? { texture: texture ?? STAND_INS.sprite, height: 0.5 } : { texture, width: 1 },
      };
    } else if (kind === 'floor' || kind === 'ceiling') {
      const texture = cellTexture(letter, own, kind);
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
    const cells = cellsByName.get(extra.name);
    const texture = `a ${extra.kind}'s texture${cells ? `, for ${quoteSome(cells)}` : ''}`;
    const use = extra.kind === 'animation' ? 'a frame' : texture;
    const fate = used.has(extra) ? use : extra.kind === 'ignore' ? 'ignored' : 'not used';
    log.notes.push(`${quote(extra.name)} on line ${extra.line.line}: ${fate}`);
  }
  return { tiles, floor, ...overhead };
}
