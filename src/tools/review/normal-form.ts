// The normal form of a part of a scene has its defaults filled in, and names and indices replaced by what they refer to.
// Two parts differ exactly when their normal forms do.

import { grouped, rounded } from '../../base/words.ts';
import type { TextureId } from '../../render/model/scene.ts';
import { pathName } from '../../scene/problems.ts';
import type { Path } from '../../scene/source.ts';

/** A value that is compared by `key` and printed as `text`, such as a texture, compared by pixels and printed by name. */
export class NormalValue {
  constructor(
    readonly key: string | number,
    readonly text: string,
    /** Set if the value is a texture. */
    readonly texture?: TextureId,
  ) {}
}

export type NormalForm = NormalValue | number | string | boolean | undefined | readonly NormalForm[] | Keyed;
type Keyed = { readonly [key: string]: NormalForm };

/** Requires every key, even optional ones, so that a new scene key does not compile until the review reads it. */
export type NormalFormOf<Part> = { readonly [Key in keyof Required<Part>]: NormalForm };

export interface Mismatch {
  /** The path in the newer form. */
  readonly path: Path;
  readonly before: NormalForm;
  readonly after: NormalForm;
}

/** Numbers are compared to this many decimal places, which hides floating-point rounding. */
const PLACES = 9;
const SCALE = 1e9;
const MOST_LISTED_ITEMS = 4;

function isBranch(form: NormalForm): form is Keyed {
  return typeof form === 'object' && form !== null && !(form instanceof NormalValue);
}

function keyOf(form: NormalForm): unknown {
  if (form instanceof NormalValue) return form.key;
  return typeof form === 'number' ? Math.round(form * SCALE) : form;
}

/** Equal for equal forms of one kind of part. */
export function signatureOf(form: NormalForm): string {
  return isBranch(form) ? `[${Object.values(form).map(signatureOf).join()}]` : String(keyOf(form));
}

export function areAlike(a: NormalForm, b: NormalForm): boolean {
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

export function mismatches(before: NormalForm, after: NormalForm, path: Path = []): Mismatch[] {
  if (areAlike(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listMismatches(before, after, path);
  if (!isBranch(before) || !isBranch(after)) return [{ path, before, after }];
  const keys = new Set([...Object.keys(after), ...Object.keys(before)]);
  const found = [...keys].flatMap((key) => mismatches(before[key], after[key], [...path, key]));
  // A colour and its intensity are compared as their product, and only the one that was edited is reported.
  const isSilent = (each: Mismatch): boolean => textOf(each.before) === textOf(each.after);
  const isReportedElsewhere = ({ after }: Mismatch): boolean =>
    after instanceof NormalValue && found.some((other) => !isSilent(other) && areAlike(other.after, after));
  return 'intensity' in after ? found.filter((each) => !isSilent(each) || !isReportedElsewhere(each)) : found;
}

/** Inserting an item into a list is one mismatch, not one for every item after it. */
function listMismatches(before: readonly NormalForm[], after: readonly NormalForm[], path: Path): Mismatch[] {
  const [head, tail] = sharedEnds([before.length, after.length], (a, b) => areAlike(before[a], after[b]));
  const [old, fresh] = [before, after].map((list) => list.slice(head, list.length - tail));
  const keyframeTime = (item: NormalForm): number => Number(isBranch(item) ? item.time : Number.NaN);
  const found: Mismatch[][] = [];
  for (let [a, b] = [0, 0]; a < old.length || b < fresh.length; ) {
    const lead = old.length - a === fresh.length - b ? 0 : keyframeTime(old[a]) - keyframeTime(fresh[b]);
    const at = [...path, head + b];
    found.push(mismatches(lead > 0 ? undefined : old[a++], lead < 0 ? undefined : fresh[b++], at));
    [a, b] = [Math.min(a, old.length), Math.min(b, fresh.length)];
  }
  return found.flat();
}

export function textOf(form: NormalForm): string {
  if (form instanceof NormalValue) return form.text;
  if (typeof form === 'number') return rounded(form, PLACES);
  if (!isBranch(form)) return String(form ?? 'none');
  if (Array.isArray(form)) return `[${shortList(form, textOf)}]`;
  const entries = Object.entries(form).filter(([, value]) => value !== undefined);
  const texts = new Set(entries.map(([, value]) => textOf(value)));
  if ('north' in form && texts.size === 1) return [...texts][0];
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
  const rest = items.length > MOST_LISTED_ITEMS + 1 ? items.length - MOST_LISTED_ITEMS : 0;
  const reported = items.slice(0, items.length - rest).map((item) => word(item));
  return reported.join(', ') + (rest > 0 ? ` and ${grouped(rest)} more` : '');
}

/** An angle, compared modulo 360. */
export function readAngle(degrees: number): NormalValue {
  return new NormalValue(Math.round(((degrees % 360) + 360) * SCALE) % (360 * SCALE), textOf(degrees));
}
