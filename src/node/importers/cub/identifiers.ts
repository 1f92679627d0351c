// What a private identifier most likely is, told by its name and by the name of its file.

import type { Treatment } from '../../../core/scene/options.ts';
import type { Advice } from '../evidence.ts';
import type { Setting } from './lines.ts';
import { imagesIn } from './textures.ts';

/** Each kind, with the identifiers that people give it and the words in its files' names. */
const CUSTOMS: readonly (readonly [Treatment, RegExp, RegExp])[] = [
  [
    'ignore',
    /^(GUN|HUD|WEAPON|OD$)/,
    /gun|weapon|pistol|knife|hand|hud|crosshair|menu|game.?over|open|(^|\/)ui\//,
  ],
  ['floor', /^(F[LTOX]|FLR|FLOOR.*|GR|GROUND)$/, /floor|ground/],
  ['ceiling', /^(C[ETLX]|CEI.*|SK|SB|SKY.*)$/, /ceil|roof|sky/],
  ['door', /^(DOOR.*|D[RC\d]\d?|CD)$/, /door|porte|puerta|gate/],
  ['wall', /^(WALL.*|W[LA]\d*)$/, /wall|brick/],
  ['sprite', /^(S\d+|SP.*)$/, /sprite/],
];

/** What the name of a line's file says, where that says anything. */
function kindOfFile({ value }: Setting): Treatment | undefined {
  const name = (imagesIn(value)[0] ?? '').toLowerCase().split('/');
  return (CUSTOMS.find(([, , words]) => words.test(name.at(-1) ?? '')) ??
    (name.includes('ui') ? CUSTOMS[0] : []))[0];
}

/** What a line says of a letter's cells: `P door.xpm` of `P`, or `WL7` of `7`. */
export function adviseLetter(letter: string, lines: readonly Setting[]): Advice | undefined {
  if (lines.some((line) => line.name === letter && kindOfFile(line) === 'door'))
    return { kind: 'door', reason: "its file's name says so" };
  const isWall = lines.some(({ name }) => /^(?:WALL|WL|WA)(\d)$/i.exec(name)?.[1] === letter);
  return isWall ? { kind: 'wall', reason: "a wall's line has its number" } : undefined;
}

export function isSky({ name, value }: Setting): boolean {
  return /^S[KB]/i.test(name) || /sky[^/]*$/i.test(value);
}

/** `letter` is the kind of the cells of the same name. `hasSprites` tells whether any sprite still needs a texture. */
export function adviseIdentifier(
  setting: Setting,
  letter: Treatment | undefined,
  hasSprites: boolean,
): Advice {
  const { name, value } = setting;
  if (/^(#|\/\/|;)/.test(name)) return { kind: 'ignore', reason: 'it begins a comment' };
  if (letter && letter !== 'player') return { kind: letter, reason: 'cells of that name are' };
  const named = CUSTOMS.find(([, names]) => names.test(name.toUpperCase()))?.[0];
  const isColor = /^\d+\s*,\s*\d+\s*,\s*\d+$/.test(value) && (named === 'floor' || named === 'ceiling');
  if (imagesIn(value).length === 0 && !isColor) return { kind: 'ignore', reason: 'it names no image' };
  if (named) return { kind: named, reason: 'such a name usually is' };
  const kind = kindOfFile(setting);
  if (kind && (kind !== 'sprite' || hasSprites)) return { kind, reason: "its file's name says so" };
  return hasSprites
    ? { kind: 'sprite', reason: 'the map has sprites without a texture' }
    : { kind: 'ignore', reason: 'no cell needs it' };
}
