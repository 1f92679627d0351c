// Finds which lamps reach which surfaces. That is quick beside baking them, so the limits are applied here.

import { GridcastError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import type { Grid, Scene } from '../../scene/scene.ts';
import type { Terrain } from '../blocks.ts';
import { type Lamp, lampOf, mayReach } from './lamp.ts';
import { facesOf, isUpright, type LitFace, type Patch, spritePatch } from './patches.ts';

/** A face that lamps reach, from the top of its `first` lit storey to that of its `last`. */
export interface ReachedFace {
  readonly face: LitFace;
  readonly lamps: readonly Lamp[];
  readonly first: number;
  readonly last: number;
}

export interface LightSurvey {
  /** By cell, for the cells that have any. */
  readonly faces: ReadonlyMap<number, readonly ReachedFace[]>;
  /** By sprite. */
  readonly spriteLamps: readonly (readonly Lamp[])[];
}

/** The lamps that come near each cell, for the cells that have any. */
function lampsByCell({ width, height }: Grid, lamps: readonly Lamp[]): Map<number, Lamp[]> {
  const byCell = new Map<number, Lamp[]>();
  for (const lamp of lamps) {
    const { x, y, radius } = lamp;
    for (let j = Math.max(0, Math.floor(y - radius)); j < Math.min(height, y + radius); j++) {
      for (let i = Math.max(0, Math.floor(x - radius)); i < Math.min(width, x + radius); i++) {
        const near = byCell.get(j * width + i);
        if (near) near.push(lamp);
        else byCell.set(j * width + i, [lamp]);
      }
    }
  }
  return byCell;
}

function litStoreys(face: Patch, lamps: readonly Lamp[]): Pick<ReachedFace, 'first' | 'last'> {
  if (!isUpright(face)) return { first: 0, last: 0 };
  const lowest = lamps.reduce((least, { z, radius }) => Math.min(least, z - radius), face.high[2]);
  const highest = lamps.reduce((most, { z, radius }) => Math.max(most, z + radius), face.low[2]);
  return {
    first: Math.ceil(Math.max(face.low[2], lowest)),
    last: Math.ceil(Math.min(face.high[2], highest)),
  };
}

/** Adds up what baking will cost, and refuses a scene as soon as that is too much. */
function budget(file: string | undefined): (patches: number, lamps: number) => void {
  let [allPatches, lightings] = [0, 0];
  return (patches, lamps) => {
    allPatches += patches;
    lightings += patches * lamps;
    if (allPatches <= LIMITS.lightPatches && lightings <= LIMITS.lightings) return;
    throw new GridcastError({
      file,
      cause:
        allPatches > LIMITS.lightPatches
          ? `the lights reach more than ${LIMITS.lightPatches} square tiles of surface`
          : `the square tiles and sprites that each light reaches add up to more than ${LIMITS.lightings}`,
      remedy: 'Use fewer lights, smaller radii or lower walls.',
    });
  };
}

export function surveyLights(scene: Scene, terrain: Terrain): LightSurvey {
  const { grid, textures, lights = [], sprites = [] } = scene;
  const allLamps = lights.map(lampOf);
  const byCell = lampsByCell(grid, allLamps);
  const spend = budget(scene.file);

  const faces = new Map<number, ReachedFace[]>();
  for (const [cell, near] of byCell) {
    const reached: ReachedFace[] = [];
    for (const face of facesOf(terrain, cell % grid.width, Math.floor(cell / grid.width))) {
      const lamps = near.filter((lamp) => mayReach(lamp, face));
      if (lamps.length === 0 || textures[face.texture].glows) continue;
      const { first, last } = litStoreys(face, lamps);
      spend(last - first + 1, lamps.length);
      reached.push({ face, lamps, first, last });
    }
    if (reached.length > 0) faces.set(cell, reached);
  }

  const spriteLamps = sprites.map((sprite) => {
    const i = Math.floor(sprite.x);
    const j = Math.floor(sprite.y);
    const isOnMap = i >= 0 && j >= 0 && i < grid.width && j < grid.height;
    const near = isOnMap ? (byCell.get(j * grid.width + i) ?? []) : allLamps;
    const patch = spritePatch(sprite);
    const lamps = near.filter((lamp) => mayReach(lamp, patch));
    if (lamps.length > 0) spend(1, lamps.length);
    return lamps;
  });
  return { faces, spriteLamps };
}
