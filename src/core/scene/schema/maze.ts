import * as z from 'zod/mini';
import { LIMITS } from '../../limits.ts';
import { between, expecting, positiveUpTo, seed, wholeBetween } from './values.ts';

const symbol = expecting('a symbol: a string or a number', z.union([z.string(), z.number()]));
const list = expecting('a list of one or more symbols', z.array(symbol).check(z.minLength(1)));
const weights = z
  .record(z.string(), positiveUpTo(1_000_000))
  .check(z.refine((all) => Object.keys(all).length > 0));
const symbols = expecting(
  'a symbol, a list of symbols, or symbols with weights above 0, such as { ".": 20, L: 1 }',
  z.union([...symbol.def.options, list, weights]),
);

export const mazeSchema = expecting(
  'a maze, such as { width: 21, height: 21 }',
  z.strictObject({
    width: wholeBetween(3, LIMITS.mapSide),
    height: wholeBetween(3, LIMITS.mapSide),
    seed: z.optional(seed),
    rooms: z.optional(wholeBetween(0, LIMITS.mazeRooms)),
    roomSize: z.optional(wholeBetween(3, LIMITS.mazeRoomSide)),
    loops: z.optional(between(0, 1)),
    wall: z.optional(symbols),
    open: z.optional(symbols),
    room: z.optional(symbols),
    door: z.optional(symbols),
  }),
);

export const mazeMapSchema = z.strictObject({ maze: mazeSchema });

export type MazeInput = z.input<typeof mazeSchema>;
