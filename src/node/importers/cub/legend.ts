// What each setting and each letter of the map means: by the format, or else by the user's word.

import type { Fault, Place } from '../../../core/errors.ts';
import type { Treatment } from '../../../core/scene/options.ts';
import { quote } from '../../../core/scene/report.ts';
import type { Cell, LetterGrid } from './cells.ts';
import { IDENTIFIERS, type Setting, type Treatments } from './lines.ts';

export type Kind = Treatment | 'sprite' | 'player';

export interface Legend {
  /** The first line of each standard identifier, with `D` under `DO`. */
  readonly standard: ReadonlyMap<string, Setting>;
  /** Private and repeated identifiers, in file order. */
  readonly extras: readonly (Setting & { readonly kind: Treatment })[];
  readonly letters: ReadonlyMap<string, { readonly kind: Kind; readonly isTreated: boolean }>;
}

interface Unknown {
  readonly name: string;
  readonly place: Place;
  readonly cause: string;
  /** The kind that the message offers first. */
  readonly likely: Treatment;
}

const MOST_UNKNOWNS = 20;
const LONGEST_NAME = 20;
const STANDARD_LETTERS = new Map<string, Kind>([
  ['0', 'floor'],
  ['1', 'wall'],
  ['D', 'door'],
  ...[...'NSEW'].map((letter): [string, Kind] => [letter, 'player']),
]);

export function readLegend(
  settings: readonly Setting[],
  cells: LetterGrid,
  treatments: Treatments,
  faults: Fault[],
): Legend {
  const standard = new Map<string, Setting>();
  const extras: Legend['extras'][number][] = [];
  const repeated = new Set<string>();
  const unknowns: Unknown[] = [];
  for (const setting of settings) {
    const { name, line } = setting;
    const key = name === 'D' ? 'DO' : name;
    const first = standard.get(key);
    const kind = treatments.get(name);
    if (first) repeated.add(name);
    if (!first && IDENTIFIERS.includes(name)) standard.set(key, setting);
    else if (kind) extras.push({ ...setting, kind });
    else {
      const cause = first
        ? `the identifier ${quote(name)} repeats the ${first.name} of line ${first.line.line}`
        : `unknown identifier ${quote(name)}`;
      unknowns.push({ name, place: line, cause, likely: 'ignore' });
    }
  }

  const letters = new Map<string, { kind: Kind; isTreated: boolean }>();
  for (const [letter, cell] of firstUses(
    cells,
    treatments.size + STANDARD_LETTERS.size + MOST_UNKNOWNS + 2,
  )) {
    const usual = letter === '2' && standard.has('S') ? 'sprite' : STANDARD_LETTERS.get(letter);
    // With two `S` lines, --treat S=ignore means the second line, not the player who looks south.
    const treated = usual && repeated.has(letter) ? undefined : treatments.get(letter);
    const kind = treated ?? usual;
    if (kind) letters.set(letter, { kind, isTreated: treated !== undefined });
    else {
      const cause = `unknown cell ${quote(letter)}${letter === '2' ? ', which is a sprite only with an S line' : ''}`;
      unknowns.push({ name: letter, place: cells.placeOf(cell), cause, likely: 'wall' });
    }
  }
  faults.push(...refuse(unknowns));
  return { standard, extras, letters };
}

function firstUses(cells: LetterGrid, most: number): Map<string, Cell> {
  const uses = new Map<string, Cell>();
  cells.forEach((letter, i, j) => {
    if (!uses.has(letter) && uses.size < most) uses.set(letter, { i, j });
  });
  return uses;
}

/** A fault for each. All suggest the same --treat flag, which names every unknown. */
function refuse(unknowns: readonly Unknown[]): Fault[] {
  const shown = unknowns.slice(0, MOST_UNKNOWNS);
  const likely = new Map(shown.map(({ name, likely }) => [name, likely]));
  const pairs = [...likely]
    .filter(([name]) => name.length <= LONGEST_NAME && /^[^\p{C}'][^\p{C}',=]*$/u.test(name))
    .map((pair) => pair.join('='))
    .join();
  const flag = `--treat ${/^\w[\w=,]*$/.test(pairs) ? pairs : `'${pairs}'`}`;
  const remedy = pairs
    ? `Say whether it is a wall, floor or door, or to ignore it, as in: ${flag}`
    : 'Delete it, or say with --treat whether it is a wall, floor or door, or to ignore it.';
  const faults: Fault[] = shown.map(({ place, cause }) => ({ place, cause, remedy }));
  if (unknowns.length > shown.length) {
    faults.push({ cause: 'and more like these', remedy: 'Put these right, then check the scene again.' });
  }
  return faults;
}
