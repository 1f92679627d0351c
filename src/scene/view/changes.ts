// Changes to sprites and doors that last for one frame.

import { hasKeys } from '../../base/entries.ts';
import { GridcastError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import { counted, describe, dimensions, quote, quoteSome } from '../../base/words.ts';
import { groundAt, isOnMap, tileAt, tileTitle } from '../../render/model/layout.ts';
import { movedSprites } from '../../render/model/motion.ts';
import type { FrameState, Scene, Sprite } from '../../render/model/scene.ts';
import { Problems, pathName } from '../problems.ts';
import { spriteChangeSchema } from '../schema/entities.ts';
import { openKeySchema } from '../schema/panel.ts';
import { sift } from '../schema/sift.ts';

/**
 * What it leaves out stays as in the scene at the frame's time. A sprite with no `z` stays on the ground wherever it goes.
 * Labels keep their numbers when a sprite is hidden, and the legend gives a moved sprite's new position.
 */
export interface SpriteChange {
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
  readonly angle?: number;
  readonly hidden?: boolean;
}

export interface Changes {
  /** By a sprite's `name`, or by its index in the scene's list of sprites. */
  readonly sprites?:
    | Readonly<Record<string, SpriteChange | undefined>>
    | readonly (SpriteChange | undefined)[];
  /** How far each door stands open, from 0 to 1, by its cell's column and row: "4,2". */
  readonly doors?: Readonly<Record<string, number | undefined>>;
}

export function withChanges(scene: Scene, state: FrameState, { sprites, doors }: Changes): FrameState {
  if (sprites === undefined && doors === undefined) return state;
  const report = new Problems(true);
  const changed = {
    ...state,
    sprites: sprites === undefined ? undefined : changeSprites(scene, state, sprites, report),
    doors:
      doors === undefined
        ? state.doors
        : new Map([...(state.doors ?? []), ...openDoors(scene, doors, report)]),
  };
  if (!report.isEmpty) throw new GridcastError(report.faults());
  return changed;
}

function changeSprites(
  scene: Scene,
  { time }: FrameState,
  changes: unknown,
  report: Problems,
): FrameState['sprites'] {
  const { sprites = [], spriteRoster } = scene;
  const keyed = movedSprites(scene, { time });
  const changed = new Map<number, Sprite | undefined>();
  const entries = Array.isArray(changes)
    ? Object.entries(changes)
    : entriesOf(changes, 'sprites', '{ guard: { x: 2.5 } }', report);
  for (const [key, value] of entries) {
    if (value === undefined) continue;
    const path = ['sprites', key];
    const indices = findSprites(scene, key, report);
    const change = sift(spriteChangeSchema, value, path, report);
    if (!indices || !change) continue;
    if (indices.length !== 1 && (change.x ?? change.y ?? null) !== null) {
      const cause = `${pathName(path)} refers to ${counted(indices.length, 'sprite')}, so it cannot take x or y`;
      report.add({
        path,
        code: 'conflicting-options',
        cause,
        remedy: "To move one, put it in the scene's list of sprites.",
      });
    }
    for (const index of indices) {
      if (changed.has(index)) {
        const cause = `${pathName(path)} is a sprite that is given twice, by its name and by its index`;
        report.add({
          path,
          code: 'duplicate-name',
          cause,
          remedy: 'Give all its changes under one of the two.',
        });
      }
      const sprite = keyed?.get(index) ?? sprites[index];
      const [x, y] = [change.x ?? sprite.x, change.y ?? sprite.y];
      const z = change.z ?? (spriteRoster?.isGrounded[index] ? groundAt(scene, x, y) : sprite.z);
      const angle = change.angle ?? sprite.angle;
      changed.set(index, change.hidden ? undefined : { ...sprite, x, y, z, angle });
    }
  }
  return changed;
}

function findSprites(scene: Scene, key: string, report: Problems): readonly number[] | undefined {
  const { sprites = [], firstListedSprite = sprites.length, spriteRoster } = scene;
  const named = spriteRoster?.named.get(key);
  if (named) return named;
  const path = ['sprites', key];
  if (/^-?\d+$/.test(key)) {
    const [index, count] = [Number(key), sprites.length - firstListedSprite];
    if (index >= 0 && index < count) return [firstListedSprite + index];
    const cause = `there is no sprites[${key}]: the scene lists ${counted(count, 'sprite')}`;
    report.add({
      path,
      code: 'out-of-range',
      cause,
      remedy: 'Indices count from 0. A sprite on a tile or in a prop has no index, so give it a name.',
    });
    return undefined;
  }
  const names = [...(spriteRoster?.named.keys() ?? [])];
  const choices =
    names.length > 0
      ? `The names are ${quoteSome(names)}.`
      : 'Give a sprite that name in the scene, or use its index in the list of sprites.';
  const remedy = didYouMean(key, names) ?? choices;
  report.add({ path, code: 'unknown-sprite', cause: `no sprite is named ${quote(key)}`, remedy });
  return undefined;
}

function openDoors(scene: Scene, doors: unknown, report: Problems): Map<number, number> {
  const openings = new Map<number, number>();
  for (const [key, value] of entriesOf(doors, 'doors', '{ "4,2": 0.5 }', report)) {
    if (value === undefined) continue;
    const path = ['doors', key];
    const open = sift(openKeySchema.shape.open, value, path, report);
    const [, i, j] = /^(\d+), ?(\d+)$/.exec(key)?.map(Number) ?? [];
    const cell = j * scene.grid.width + i;
    const problem = openings.has(cell) ? 'is a door that is given twice' : doorProblem(scene, i, j);
    if (problem) {
      const remedy =
        'Give each door once, by the column and then the row of its cell, counted from 0: "4,2".';
      report.add({ path, code: 'no-door', cause: `${pathName(path)} ${problem}`, remedy });
    } else if (open !== null) openings.set(cell, open);
  }
  return openings;
}

function doorProblem(scene: Scene, i: number | undefined, j: number): string | undefined {
  if (i === undefined) return 'is not a cell';
  if (!isOnMap(scene, i, j)) return `is off the ${dimensions(scene.grid)} map`;
  const tile = tileAt(scene, i, j);
  return tile.panel ? undefined : `is a cell with no panel, ${tileTitle(tile)}`;
}

function entriesOf(value: unknown, key: string, example: string, report: Problems): [string, unknown][] {
  if (hasKeys(value)) return Object.entries(value);
  const remedy = `It must be a plain object, such as ${example}.`;
  report.add({ path: [key], code: 'bad-value', cause: `${key} cannot be ${describe(value)}`, remedy });
  return [];
}
