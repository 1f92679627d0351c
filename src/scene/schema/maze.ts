import * as z from 'zod/mini';
import { LIMITS } from '../../base/limits.ts';
import { defaultsOf, objectOf, optional, required } from './keys.ts';
import { between, expecting, positiveUpTo, seed, wholeBetween } from './values.ts';

const symbol = expecting('a symbol: a string or a number', z.union([z.string(), z.number()]));
const list = expecting('a list of one or more symbols', z.array(symbol).check(z.minLength(1)));
const weights = z
  .record(z.string(), positiveUpTo(LIMITS.mazeWeight))
  .check(z.refine((all) => Object.keys(all).length > 0));
const symbols = expecting(
  `a symbol, a list of symbols, or symbols with weights above 0 and up to ${LIMITS.mazeWeight}, such as { ".": 20, L: 1 }`,
  z.union([...symbol.def.options, list, weights]),
);

const mazeKeys = {
  width: required(
    wholeBetween(3, LIMITS.mapSide),
    'The width in cells, including the outer walls. An even width makes the east wall two cells thick.',
  ),
  height: required(
    wholeBetween(3, LIMITS.mapSide),
    'The height in cells, including the outer walls. An even height makes the south wall two cells thick.',
  ),
  seed: optional(seed, 'Selects the maze, and any textures that depend on the seed. --seed overrides it.', 0),
  rooms: optional(wholeBetween(0, LIMITS.mazeRooms), 'How many rooms to carve out. They may overlap.', 0),
  roomSize: optional(
    wholeBetween(3, LIMITS.mazeRoomSide),
    'The greatest length of the side of a room, in cells.',
    7,
  ),
  loops: optional(between(0, 1), 'The chance, from 0 to 1, that a wall between two passages is removed.', 0),
  wall: optional(
    symbols,
    'The symbol for walls: one symbol, a list to pick from, or symbols with weights.',
    '#',
  ),
  open: optional(
    symbols,
    'The symbol for passages: one symbol, a list to pick from, or symbols with weights.',
    '.',
  ),
  room: optional(symbols, 'The symbol or symbols for the cells of rooms. Defaults to the value of open.'),
  door: optional(symbols, 'The symbol or symbols for the entrances of rooms. Defaults to the value of open.'),
};
export const MAZE_DEFAULTS = defaultsOf(mazeKeys);

export const mazeSchema = expecting('a maze, such as { width: 21, height: 21 }', objectOf(mazeKeys));

export const mazeMapSchema = objectOf({
  maze: required(mazeSchema, 'Generates a connected maze. A seed gives the same maze on every machine.'),
});

export type MazeInput = z.input<typeof mazeSchema>;
