// A reading is what a part of a scene means, free of names, indices and defaults. Two parts differ if their readings do.

import { pathName } from '../scene/report.ts';
import type { TextureId } from '../scene/scene.ts';
import type { Path } from '../scene/source.ts';
import { grouped, rounded } from '../words.ts';

/** A value that is compared by one thing, and shown as another. */
export class Worded {
  constructor(
    readonly key: string | number,
    readonly text: string,
    /** Where it stands for a texture. */
    readonly texture?: TextureId,
  ) {}
}

export type Reading = Worded | number | string | boolean | undefined | readonly Reading[] | Keyed;
type Keyed = { readonly [key: string]: Reading };

/** A reading of every key, the optional ones too. So a key that is added to a scene does not compile until it is read. */
export type ReadingOf<Part> = { readonly [Key in keyof Required<Part>]: Reading };

export interface Mismatch {
  /** In the newer reading. */
  readonly path: Path;
  readonly before: Reading;
  readonly after: Reading;
}

/** Numbers that were reached by different sums are the same to this many places. */
export const PLACES = 9;
const SCALE = 1e9;
const MOST_TOLD = 4;

function isBranch(reading: Reading): reading is Keyed {
  return typeof reading === 'object' && reading !== null && !(reading instanceof Worded);
}

function keyOf(reading: Reading): unknown {
  if (reading instanceof Worded) return reading.key;
  return typeof reading === 'number' ? Math.round(reading * SCALE) : reading;
}

/** Equal for equal readings of one kind of part. */
export function signatureOf(reading: Reading): string {
  return isBranch(reading) ? `[${Object.values(reading).map(signatureOf).join()}]` : String(keyOf(reading));
}

export function areAlike(a: Reading, b: Reading): boolean {
  if (!isBranch(a) || !isBranch(b)) return keyOf(a) === keyOf(b);
  for (const key in a) if (!areAlike(a[key], b[key])) return false;
  for (const key in b) if (a[key] === undefined && b[key] !== undefined) return false;
  return true;
}

/** How many items two lists share at their starts, and then at their ends. */
export function sharedEnds(
  lengths: readonly [number, number],
  isShared: (before: number, after: number) => boolean,
): [head: number, tail: number] {
  const most = Math.min(...lengths);
  let [head, tail] = [0, 0];
  while (head < most && isShared(head, head)) head++;
  while (head + tail < most && isShared(lengths[0] - 1 - tail, lengths[1] - 1 - tail)) tail++;
  return [head, tail];
}

export function mismatches(before: Reading, after: Reading, path: Path = []): Mismatch[] {
  if (areAlike(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listMismatches(before, after, path);
  if (!isBranch(before) || !isBranch(after)) return [{ path, before, after }];
  const keys = new Set([...Object.keys(after), ...Object.keys(before)]);
  const found = [...keys].flatMap((key) => mismatches(before[key], after[key], [...path, key]));
  // A colour and its intensity are compared as one product, and only the one that was edited is told.
  const isSilent = (each: Mismatch): boolean => textOf(each.before) === textOf(each.after);
  const isToldBeside = ({ after }: Mismatch): boolean =>
    after instanceof Worded && found.some((other) => !isSilent(other) && areAlike(other.after, after));
  return 'intensity' in after ? found.filter((each) => !isSilent(each) || !isToldBeside(each)) : found;
}

/** An item that is put into a list is one mismatch, and does not shift the rest. */
function listMismatches(before: readonly Reading[], after: readonly Reading[], path: Path): Mismatch[] {
  const [head, tail] = sharedEnds([before.length, after.length], (a, b) => areAlike(before[a], after[b]));
  const [old, fresh] = [before, after].map((list) => list.slice(head, list.length - tail));
  const timeOf = (item: Reading): number => Number(isBranch(item) ? item.time : Number.NaN);
  const found: Mismatch[][] = [];
  for (let [a, b] = [0, 0]; a < old.length || b < fresh.length; ) {
    const lead = old.length - a === fresh.length - b ? 0 : timeOf(old[a]) - timeOf(fresh[b]);
    const at = [...path, head + b];
    found.push(mismatches(lead > 0 ? undefined : old[a++], lead < 0 ? undefined : fresh[b++], at));
    [a, b] = [Math.min(a, old.length), Math.min(b, fresh.length)];
  }
  return found.flat();
}

export function textOf(reading: Reading): string {
  if (reading instanceof Worded) return reading.text;
  if (typeof reading === 'number') return rounded(reading, PLACES);
  if (!isBranch(reading)) return String(reading ?? 'none');
  if (Array.isArray(reading)) return `[${shortList(reading, textOf)}]`;
  const entries = Object.entries(reading).filter(([, value]) => value !== undefined);
  const texts = new Set(entries.map(([, value]) => textOf(value)));
  if ('north' in reading && texts.size === 1) return [...texts][0];
  return `{ ${entries.map(([key, value]) => `${key}: ${textOf(value)}`).join(', ')} }`;
}

/** As in "color orange → blue, radius 4 → 5". */
export function describeMismatches(found: readonly Mismatch[]): string {
  return shortList(found, ({ path, before, after }) => {
    const [old, fresh] = [textOf(before), textOf(after)];
    const change = old === fresh ? `${old} differs` : `${old} → ${fresh}`;
    return path.length > 0 ? `${pathName(path)} ${change}` : change;
  });
}

export function shortList<Item>(items: readonly Item[], word: (item: Item) => string): string {
  const rest = items.length > MOST_TOLD + 1 ? items.length - MOST_TOLD : 0;
  const told = items.slice(0, items.length - rest).map((item) => word(item));
  return told.join(', ') + (rest > 0 ? ` and ${grouped(rest)} more` : '');
}

/** A direction, however many turns it was written with. */
export function readAngle(degrees: number): Worded {
  return new Worded(Math.round(((degrees % 360) + 360) * SCALE) % (360 * SCALE), textOf(degrees));
}
