// Guesses the meaning of a custom identifier from its name and its file name.

import type { Treatment } from '../../options/importing.ts';
import type { Suggestion } from '../symbols.ts';
import { COMMENT, type Setting } from './lines.ts';
import { imagesIn } from './textures.ts';

/** For each kind, the identifiers that people use for it and the words found in its file names. */
const CONVENTIONS: readonly (readonly [Treatment, RegExp, RegExp])[] = [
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

/** The kind that the setting's file name suggests, if any. */
function kindOfFile({ value }: Setting): Treatment | undefined {
  const name = (imagesIn(value)[0] ?? '').toLowerCase().split('/');
  return (CONVENTIONS.find(([, , words]) => words.test(name.at(-1) ?? '')) ??
    (name.includes('ui') ? CONVENTIONS[0] : []))[0];
}

/** What the settings suggest about a cell letter: `P door.xpm` makes `P` a door, and `WL7` makes `7` a wall. */
export function suggestLetter(letter: string, lines: readonly Setting[]): Suggestion | undefined {
  if (lines.some((line) => line.name === letter && kindOfFile(line) === 'door'))
    return { kind: 'door', reason: 'its file name suggests that' };
  const isWall = lines.some(({ name }) => /^(?:WALL|WL|WA)(\d)$/i.exec(name)?.[1] === letter);
  return isWall ? { kind: 'wall', reason: 'a wall texture has the same number' } : undefined;
}

/** The cell that an identifier such as `T_X` or `WALL3` is named after. */
export function letterIn(name: string): string | undefined {
  return /^(?:.+[_-](.)|\D+(\d)|(.))$/u.exec(name)?.slice(1).find(Boolean);
}

/** Whether a line gives the look of a door that is open. gridcast's doors slide, so it needs the closed one. */
export function isOpenDoor({ name, value }: Setting): boolean {
  return /open|^OD$/i.test(name) || /open[^/]*$/i.test(value);
}

export function isSky({ name, value }: Setting): boolean {
  return /^S[KB]/i.test(name) || /sky[^/]*$/i.test(value);
}

/** `letter` is the kind of the cells that it is named after. `hasSprites` tells whether any sprite still needs a texture. */
export function suggestIdentifier(
  setting: Setting,
  letter: Treatment | undefined,
  hasSprites: boolean,
): Suggestion {
  const { name, value } = setting;
  if (COMMENT.test(name)) return { kind: 'ignore', reason: 'it begins a comment' };
  if (letter && letter !== 'player') return { kind: letter, reason: 'it is named after cells of that kind' };
  const named = CONVENTIONS.find(([, names]) => names.test(name.toUpperCase()))?.[0];
  const isColor = /^\d+\s*,\s*\d+\s*,\s*\d+$/.test(value) && (named === 'floor' || named === 'ceiling');
  if (imagesIn(value).length === 0 && !isColor) return { kind: 'ignore', reason: 'it names no image' };
  if (named) return { kind: named, reason: 'that is what such a name usually means' };
  const kind = kindOfFile(setting);
  if (kind && (kind !== 'sprite' || hasSprites)) return { kind, reason: 'its file name suggests that' };
  return hasSprites
    ? { kind: 'sprite', reason: 'the map has sprites without a texture' }
    : { kind: 'ignore', reason: 'no cell needs it' };
}
