// The API's check for each row in the table of options.

import * as z from 'zod/mini';
import { LIMITS } from '../base/limits.ts';
import { TREATMENTS } from '../options/importing.ts';
import {
  type Bounds,
  describeBounds,
  isInBounds,
  isList,
  type Option,
  type Options,
} from '../options/option.ts';
import {
  between,
  coordinate,
  expectations,
  expecting,
  oneOf,
  wholeBetween,
  yesOrNo,
} from '../scene/schema/values.ts';

export function schemaFor({ flag, value }: Option): z.ZodMiniType {
  switch (value?.kind) {
    case undefined:
      return yesOrNo();
    case 'text':
      return expecting('a string', z.string());
    case 'path':
      // It may be a URL, and is checked as it is turned into a path.
      return z.unknown();
    case 'whole':
      return wholeBetween(value.least, value.most);
    case 'number':
      return numberIn(value);
    case 'interval':
      return expecting(
        `[least, most], each ${describeBounds(value)}`,
        z.tuple([numberIn(value), numberIn(value)]).check(z.refine(([least, most]) => least <= most)),
      );
    case 'choice':
      return oneOf(value.of);
    case 'range': {
      const index = wholeBetween(0, LIMITS.sequenceFrames);
      return z.strictObject({ first: index, last: index });
    }
    case 'shard': {
      const count = wholeBetween(1, LIMITS.shards);
      return z.strictObject({ number: count, of: count });
    }
    case 'point':
      return z.strictObject({ x: coordinate(), y: coordinate() });
    case 'rectangle': {
      const [place, side] = [0, 1].map((least) => wholeBetween(least, LIMITS.frameSide));
      return expecting(
        '{ x, y, width, height }',
        z.strictObject({ x: place, y: place, width: side, height: side }),
      );
    }
    case 'countOrShare':
      return expecting('a whole number, or a share such as "0.5%"', z.custom(isCountOrShare));
    case 'switchOrPercent':
      return expecting('true, false, or a number from 0 to 100', z.union([z.boolean(), between(0, 100)]));
    case 'doors':
      return expecting("such as { '4,2': 0.5 }", z.record(z.string(), between(0, 1)));
    case 'treatments':
      return expecting(
        "an object that says what each name is, such as { D: 'door' }",
        z.record(z.string(), oneOf(TREATMENTS)),
      );
    default:
      throw new TypeError(`the API has no schema for the value of ${flag}`);
  }
}

/** The schema of each of these options, by its key. */
export function schemasFor<Rows extends Options>(rows: Rows): Record<keyof Rows, z.ZodMiniType> {
  const entries = Object.entries(rows).map(([key, row]) => {
    const schema = schemaFor(row);
    return [
      key,
      isList(row) ? expecting(`a list, each ${expectations.get(schema)}`, z.array(schema)) : schema,
    ];
  });
  return Object.fromEntries(entries);
}

function numberIn(bounds: Bounds): z.ZodMiniNumber<number> {
  const schema = z.number().check(z.refine((number) => isInBounds(number, bounds)));
  return expecting(`a number ${describeBounds(bounds)}`.trim(), schema);
}

function isCountOrShare(value: unknown): boolean {
  if (typeof value === 'number') return Number.isInteger(value) && value >= 0;
  return typeof value === 'string' && Number(/^([\d.]+)%$/.exec(value)?.[1]) <= 100;
}
