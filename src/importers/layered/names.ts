// What the name of a layer, a value or an entity says that it is.

import type { Treatment } from '../../options/importing.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import { kindOfWords } from '../symbols.ts';

/** The role that each kind of --treat stands for. */
export const ROLE_OF_KIND: Readonly<Record<Treatment, LayerRole>> = {
  wall: 'walls',
  floor: 'floor',
  ceiling: 'ceiling',
  door: 'doors',
  sprite: 'sprites',
  player: 'start',
  animation: 'ignore',
  ignore: 'ignore',
};

const ROLE_WORDS: readonly [LayerRole, RegExp][] = [
  ['walls', /^walls?$/],
  ['floor', /^(floor|ground)s?$/],
  ['ceiling', /^(ceiling|ceil|roof)s?$/],
  ['doors', /^doors?$/],
  ['start', /^(player|spawn|start|playerstart|playerspawn|spawnpoint)s?$/],
  ['sprites', /^((sprite|object|item|prop|thing|pickup|monster|decor|decoration)s?|(enem|entit)(y|ies))$/],
];
const START_FILLERS = /^(spot|point|pos|position|location|marker|tile|layer|info|level|map|the|one|p)s?$/;
/** A "door trigger" is not a door. */
const UNSEEN = /^(trigger|sensor)s?$/;
/** Words that follow a noun to tell one variety of it from another: a way, a state, a size, a colour or a material. */
const QUALIFIER = new RegExp(
  `^(${[
    '.|...+ed|...+[ai]ble|open|shut|broken|hidden|secret|fake|auto|normal|final|moving|sliding',
    'entity|tile|exit|entrance|boss',
    'north|south|east|west|left|right|up|down|top|bottom|front|back|side|corner|in|out|ns|ew|hor|horiz|ver|vert',
    'horizontal|vertical|big|small|large|wide|tall|thin|single|double',
    'red|green|blue|yellow|orange|purple|pink|brown|gr[ae]y|black|white|gold|silver|bronze',
    'wood|wooden|metal|iron|steel|stone|brick|glass|ice',
  ].join('|')})$`,
);
const STOREY =
  /\bfloor \d+\b|\b(\d+( st| nd| rd| th)?|ground|first|second|third|upper|lower|top|bottom) floor\b|\bfloor (one|two|three)\b/;

/** `PlayerStart_2` is "player start 2". */
function spaced(name: string): string {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/\p{L}+|\d+/gu);
  return words?.join(' ') ?? '';
}

function wordsInName(name: string): string[] {
  return spaced(name).match(/\p{L}+/gu) ?? [];
}

function roleOfWord(word: string): LayerRole | undefined {
  return ROLE_WORDS.find(([, pattern]) => pattern.test(word))?.[0];
}

/** The role that a name leaves no doubt of. Undefined for an ambiguous one, such as `wall decorations`. */
export function roleOfName(name: string): LayerRole | undefined {
  // "Floor 1 walls" is walls, but "floor 1" is a floor.
  const rest = spaced(name).replace(STOREY, '');
  const telling = wordsInName(rest).some(roleOfWord) ? rest : name;
  const words = wordsInName(telling);
  const roles = new Set(words.flatMap((word) => roleOfWord(word) ?? []));
  if ((roles.has('start') && startRank(telling) === 0) || words.some((word) => UNSEEN.test(word)))
    roles.clear();
  return roles.size === 1 ? [...roles][0] : undefined;
}

/** How surely a name means the player's start: 2 for `player`, 1 for `spawn point`, 0 for `bat spawn`. */
export function startRank(name: string): number {
  const words = wordsInName(name).filter((word) => !START_FILLERS.test(word));
  if (words.length === 0 || words.some((word) => roleOfWord(word) !== 'start')) return 0;
  return words.some((word) => word.startsWith('player')) ? 2 : 1;
}

/** Whether a name says "spawn", and neither "player" nor "start". */
export function isSpawn(name: string): boolean {
  return startRank(name) === 1 && !/start/i.test(name);
}

/** Whether a name is like "Floor 1" or "Upper floor". */
export function namesStorey(name: string): boolean {
  return STOREY.test(spaced(name));
}

/** The role that a name suggests, also by looser words such as "collisions" or "grass". */
export function likelyRoleOfName(name: string): LayerRole | undefined {
  const kind = kindOfWords(name);
  return kind ? ROLE_OF_KIND[kind] : roleOfName(name);
}

/**
 * What an entity is. That is said by the last noun of its name: `RedDoor`, `Door_locked` and `DoorToCellar` are doors,
 * and `DoorKey` is a key. Anything that is not built, a start or unseen is a sprite.
 */
export function roleOfEntity(name: string, hasTile: boolean): LayerRole {
  const words = wordsInName(name);
  const likely = likelyRoleOfName(name);
  const head = words
    .join(' ')
    .split(/ (?:to|of|with|from) /)[0]
    .split(' ');
  const role = likelyRoleOfName(head.findLast((word) => !QUALIFIER.test(word)) ?? '');
  // A `ShadowBeast` with a tile is meant to be seen.
  if (likely === 'ignore')
    return hasTile && !role && !words.some((word) => UNSEEN.test(word)) ? 'sprites' : likely;
  if (role === 'walls' || role === 'doors') return role;
  return likely === 'start' ? likely : 'sprites';
}
