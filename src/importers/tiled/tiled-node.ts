// Tiled's files are read in the shape of its JSON format, whichever format they were saved in.

import { hasKeys } from '../../base/entries.ts';
import type { ErrorCode } from '../../base/error-codes.ts';
import type { GridcastError } from '../../base/errors.ts';
import { DECIMAL, describe } from '../../base/words.ts';
import { SourceNode } from '../layered/source-node.ts';

const RESAVE = 'Open the file in Tiled and save it again.';

/** XML holds only text, so text is converted on demand. */
export class TiledNode extends SourceNode {
  get exists(): boolean {
    return this.value !== undefined;
  }

  get keys(): string[] {
    return hasKeys(this.value) ? Object.keys(this.value) : [];
  }

  at(key: string): TiledNode {
    const value = hasKeys(this.value) && Object.hasOwn(this.value, key) ? this.value[key] : undefined;
    return new TiledNode(this.document, value, [...this.path, key]);
  }

  list(): TiledNode[] {
    const items = this.value ?? [];
    if (!Array.isArray(items)) throw this.wrongType('a list');
    return items.map((item, index) => {
      const node = new TiledNode(this.document, item, [...this.path, index]);
      if (!hasKeys(item)) throw node.wrongType('a set of keys');
      return node;
    });
  }

  override text(fallback?: string): string {
    const value = this.value ?? fallback;
    if (typeof value !== 'string') throw this.wrongType('text');
    return value;
  }

  number(fallback?: number): number {
    const { value = fallback } = this;
    const number = typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : value;
    if (typeof number !== 'number' || !Number.isFinite(number)) throw this.wrongType('a number');
    return number;
  }

  whole(least: number, fallback?: number): number {
    const number = this.number(fallback);
    if (Number.isInteger(number) && number >= least && number <= 0xffff_ffff) return number;
    throw this.wrongType(`a whole number of 32 bits, from ${least}`);
  }

  flag(fallback: boolean): boolean {
    const text = String(hasKeys(this.value) || Array.isArray(this.value) ? '' : (this.value ?? fallback));
    if (!/^(0|1|true|false)$/.test(text)) throw this.wrongType('true or false');
    return text === '1' || text === 'true';
  }

  /** Tiled writes #RRGGBB or #AARRGGBB, at times without the #. This gives all eight digits. */
  argb(): string {
    const digits = /^#?([\da-f]{6}|[\da-f]{8})$/i.exec(this.text())?.[1];
    if (!digits) throw this.wrongType('a colour, #RRGGBB or #AARRGGBB');
    return digits.toLowerCase().padStart(8, 'f');
  }

  override error(code: ErrorCode, cause: string, remedy = RESAVE): GridcastError {
    return super.error(code, cause, remedy);
  }

  private wrongType(expected: string): GridcastError {
    const key = this.path.findLast((step) => typeof step === 'string');
    const cause = this.exists ? `${key} cannot be ${describe(this.value)}` : `${key} is missing`;
    return this.error('bad-level', cause, `It must be ${expected}. ${RESAVE}`);
  }
}
