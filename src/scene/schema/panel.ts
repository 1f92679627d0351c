// A thin wall across a cell: a window, a fence or a door.

import * as z from 'zod/mini';
import { SLIDES } from '../../render/model/scene.ts';
import { time } from './common-keys.ts';
import { defaultsOf, objectOf, optional, plain, plainKeysOf, required } from './keys.ts';
import { textureSchema } from './textures.ts';
import { between, expecting, oneOf, share, yesOrNo } from './values.ts';

export const openKeySchema = objectOf({
  time,
  open: required(between(0, 1), 'How far the panel is open at this time, from 0 (closed) to 1.'),
});
const openKeys = expecting(
  'a list of one or more { time, open }',
  z.array(openKeySchema).check(z.minLength(1)),
);

const panelKeys = {
  texture: required(textureSchema, "The panel's texture, which may be transparent."),
  along: plain(
    oneOf(['x', 'y']),
    'x runs the panel from west to east, and y from north to south. Defaults to y if there are walls to the north and south, and otherwise x.',
  ),
  offset: optional(share, "The panel's distance from the north or west edge of its cell, from 0 to 1.", 0.5),
  door: plain(
    yesOrNo(),
    'Whether a walk or a path may open the panel. By default it may if the panel is solid, has a slide or is ever open.',
  ),
  slide: plain(
    oneOf(SLIDES),
    'The way that the panel opens. apart makes a double door of it and any such panels beside it. Defaults to east or south.',
  ),
  open: optional(
    expecting('a number from 0 to 1, or a list of { time, open }', z.union([share, openKeys])),
    'How far the panel has slid open, from 0 (closed) to 1 (open). Give a list of { time, open } to animate it.',
    0,
  ),
};
export const PANEL_DEFAULTS = defaultsOf(panelKeys);
export const PLAIN_PANEL = plainKeysOf(panelKeys);

export const panelSchema = expecting('a panel, such as { texture: door }', objectOf(panelKeys));

export type PanelInput = z.input<typeof panelSchema>;
