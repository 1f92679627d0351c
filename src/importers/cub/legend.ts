// The meaning of each setting and map letter, which comes from the format, from --treat or from a guess.

import { quote } from '../../base/words.ts';
import type { Treatment } from '../../options/importing.ts';
import type { SymbolMap } from '../../scene/map/map.ts';
import type { ImportLog, Unknown } from '../log.ts';
import { countSymbols, suggestSymbols } from '../symbols.ts';
import type { LetterGrid } from './cells.ts';
import { letterIn, suggestIdentifier, suggestLetter } from './identifiers.ts';
import { IDENTIFIERS, type Setting } from './lines.ts';
import { imagesIn } from './textures.ts';

export interface Meaning {
  readonly kind: Treatment;
  /** Absent if the format defines the meaning. */
  readonly by?: 'user' | 'guess';
}

export interface Legend {
  /** The first line of each standard identifier, with `D` under `DO`. */
  readonly standard: ReadonlyMap<string, Setting>;
  /** Custom and repeated identifiers, in file order. */
  readonly extras: readonly (Setting & Meaning)[];
  readonly letters: ReadonlyMap<string, Meaning>;
}

const PLAYERS = [...'NSEW'];
const STANDARD_LETTERS = new Map<string, Treatment>([
  ['0', 'floor'],
  ['1', 'wall'],
  ['D', 'door'],
  ...PLAYERS.map((letter): [string, Treatment] => [letter, 'player']),
]);

export function standardName(name: string): string {
  return name === 'D' ? 'DO' : name;
}

export function readLegend(settings: readonly Setting[], cells: LetterGrid, log: ImportLog): Legend {
  const standard = new Map<string, Setting>();
  const others: Setting[] = [];
  for (const setting of settings) {
    const key = standardName(setting.name);
    if (IDENTIFIERS.includes(key) && !standard.has(key)) standard.set(key, setting);
    else others.push(setting);
  }
  const { letters, unknowns: unknownLetters } = readLetters(cells, standard, others, log);

  const named = new Set(others.map(({ name }) => name.toUpperCase()));
  const hasSprites = [...letters].some(
    ([letter, { kind, by }]) => kind === 'sprite' && by && !named.has(letter.toUpperCase()),
  );
  const unknowns = new Map<string, Unknown>();
  const extras = others.map((setting): Setting & Meaning => {
    const { name, line, value } = setting;
    const treated = log.treat(name);
    if (treated) return { ...setting, kind: treated, by: 'user' };
    const first = standard.get(standardName(name));
    // A number at the end of a name may only count the textures, as in `S2` and `S3`.
    const cell = /^\p{L}+\d$/u.test(name) ? name : (letterIn(name) ?? name);
    const letter = letters.get(cell)?.by ? letters.get(cell) : letters.get(cell.toLowerCase());
    const unknown: Unknown = unknowns.get(name) ?? {
      name,
      place: line,
      ...(first
        ? {
            cause: `the identifier ${quote(name)} repeats the ${first.name} of line ${first.line.line}`,
            ...(imagesIn(value).length > 0 && imagesIn(first.value).length > 0
              ? { kind: 'animation', reason: 'each line names an image' }
              : { kind: 'ignore', reason: 'the first line already sets it' }),
          }
        : {
            cause: `unknown identifier ${quote(name)}`,
            ...suggestIdentifier(setting, letter?.by && letter.kind, hasSprites),
          }),
    };
    unknowns.set(name, unknown);
    return { ...setting, kind: unknown.kind, by: 'guess' };
  });
  log.reportUnknowns([...unknowns.values(), ...unknownLetters]);
  return { standard, extras, letters };
}

function readLetters(
  cells: LetterGrid,
  standard: Legend['standard'],
  others: readonly Setting[],
  log: ImportLog,
): { letters: Map<string, Meaning>; unknowns: Unknown[] } {
  const map = cells.toSymbolMap();
  const counts = countSymbols(map);
  const lone = onlyStartLetter(map, counts, log);
  const meanings = map.symbols.map(({ symbol: letter }): Meaning | undefined => {
    const usual = letter === '2' && standard.has('S') ? 'sprite' : STANDARD_LETTERS.get(letter);
    // With two `S` lines, --treat S=ignore means the second line, not the player who looks south.
    const isRepeated = standard.has(standardName(letter)) && others.some(({ name }) => name === letter);
    const isForSetting = log.treatments.get(letter) === 'animation' || (usual && isRepeated);
    const treated = !isForSetting && log.treat(letter);
    if (treated) return { kind: treated, by: 'user' };
    return usual && !(usual === 'player' && lone && letter !== lone) ? { kind: usual } : undefined;
  });
  const kinds = meanings.map((meaning) => meaning?.kind);
  const suggestions = kinds.includes(undefined, 1)
    ? [...suggestSymbols(map, kinds)].sort(([a], [b]) => a - b)
    : [];
  const unknowns = suggestions.map(([id, suggested]): Unknown => {
    const letter = map.symbols[id].symbol;
    const { kind, reason } = suggestLetter(letter, others) ?? suggested;
    meanings[id] = { kind, by: 'guess' };
    const cell = map.grid.cells.indexOf(id);
    const place = cells.placeInFile({ i: cell % map.grid.width, j: Math.floor(cell / map.grid.width) });
    const cause = PLAYERS.includes(letter)
      ? `the player is ${lone}, and the map has ${quote(letter)} too`
      : `unknown cell ${quote(letter)}${letter === '2' ? ', which is a sprite only with an S line' : ''}`;
    return { name: letter, place, cause, kind, reason };
  });
  const letters = new Map(
    map.symbols.map(({ symbol }, id) => [symbol, meanings[id] as Meaning]).slice(1) as [string, Meaning][],
  );
  return { letters, unknowns };
}

/** If one of N, S, E and W appears once and another several times, the single one is the player. */
function onlyStartLetter(
  { symbols }: SymbolMap,
  counts: Uint32Array,
  { treatments }: ImportLog,
): string | undefined {
  const countOf = (letter: string): number =>
    treatments.has(letter) ? 0 : (counts[symbols.findIndex(({ symbol }) => symbol === letter)] ?? 0);
  return PLAYERS.some((letter) => countOf(letter) > 1)
    ? PLAYERS.find((letter) => countOf(letter) === 1)
    : undefined;
}
