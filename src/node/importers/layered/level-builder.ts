// Accumulates the layers' cells, sprites and lights, and what had to be left out.

import { GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { TiledLayer } from '../tiled/layers.ts';
import type { Properties } from '../tiled/properties.ts';
import type { TiledNode } from '../tiled/tiled-node.ts';
import type { PlacedTile } from '../tiled/tilesets.ts';
import type { Area, CellGrid, CellSurface } from './cells.ts';

/** A sprite, a light or both. */
export interface Thing {
  readonly box: Area;
  readonly placed?: PlacedTile;
  readonly properties: Properties;
  readonly node: TiledNode;
}

/** An object or tile that may be the start, in Tiled's coordinates. */
export interface StartMarker {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
  readonly title: string;
  readonly node: TiledNode;
  readonly properties: Properties;
  /** The highest wins. */
  readonly rank: number;
  readonly isVisible: boolean;
  /** Whether only the word "spawn" marks it, which may mean a monster's place. */
  readonly isSpawn: boolean;
}

/** A shape with no texture. It gets a warning unless tiles already cover its cells. */
interface Outline {
  readonly layer: TiledLayer;
  readonly label: string;
  readonly surface: CellSurface;
  /** Absent for a point or a line. */
  readonly area?: Area;
}

export type Placer = (x: number, y: number) => void;
/** Calls `placerOf` once for each different tile, and its result at each of that tile's cells. Gives the number of cells. */
export type TileVisit = (placerOf: (placed: PlacedTile) => Placer) => number;

/** A layer's extent is read first. Its content is read only once the whole map is known to fit. */
export interface LayerPlan {
  readonly areas: readonly (Area & { readonly node: TiledNode })[];
  hasTiles(): boolean;
  /** Only a tile layer that is in use has this. */
  readonly visitTiles?: TileVisit;
  /** Whether it has objects that stand for walls, floors, ceilings or doors. */
  readonly hasShapes: boolean;
  markers(): StartMarker[];
  /** Adds the layer to the level. Returns a note on how it was read, or undefined if a warning says that. */
  lay(builder: LevelBuilder): string | undefined;
}

const MOST_NAMED = 5;

export class LevelBuilder {
  readonly things: Thing[] = [];
  readonly outlines: Outline[] = [];
  /** By layer and then by reason: the objects, or none for the whole layer. */
  private readonly omissions = new Map<TiledLayer, Map<string, string[]>>();

  constructor(
    readonly cells: CellGrid,
    readonly start: StartMarker | undefined,
    /** Whether some layer has tiles for this surface. */
    readonly isPainted: (surface: CellSurface) => boolean,
    /** Whether the scene has a texture for this surface. */
    readonly hasDefault: (surface: CellSurface) => boolean,
  ) {}

  addThing(thing: Thing): void {
    if (this.things.push(thing) <= LIMITS.sprites) return;
    throw thing.node.error(`the map has more than ${LIMITS.sprites} sprites`, 'Place fewer.');
  }

  /** `reason` ends with the remedy. Without a `label`, it is the whole layer that is left out. */
  leaveOut(layer: TiledLayer, reason: string, label?: string): void {
    if (!layer.isVisible) return;
    const reasons = this.omissions.get(layer) ?? new Map<string, string[]>();
    const labels = reasons.get(reason) ?? [];
    if (label) labels.push(label);
    this.omissions.set(layer, reasons.set(reason, labels));
  }

  /** For a tile that may be only an editor's marker: an error in drawing it becomes a warning. */
  drawIfAble(layer: TiledLayer, label: string | undefined, draw: () => void): void {
    try {
      draw();
    } catch (error) {
      if (!(error instanceof GridcastError) || this.things.length > LIMITS.sprites) throw error;
      const [{ cause, remedy }] = error.faults;
      this.leaveOut(layer, `${cause}; ${remedy[0].toLowerCase()}${remedy.slice(1, -1)}`, label);
    }
  }

  /** One warning per layer and reason. Call it after all layers are added. */
  leftOut(): string[] {
    for (const { layer, label, surface, area } of this.outlines.splice(0)) {
      if (area && this.cells.showsAll(surface, area)) continue;
      const remedy = `give the layer a custom property ${surface} with a texture, or gridcast: ignore`;
      this.leaveOut(layer, `no tile or texture is there to show; ${remedy}`, label);
    }
    return [...this.omissions].flatMap(([{ title }, reasons]) =>
      [...reasons].map(([reason, labels]) => {
        const named = [...new Set(labels)].slice(0, MOST_NAMED);
        const more = labels.length > named.length ? ` and ${labels.length - named.length} more` : '';
        const objects = labels.length > 0 ? `${named.join(', ')}${more} of ` : '';
        return `${objects}layer ${title} ${labels.length > 1 ? 'are' : 'is'} left out, since ${reason}`;
      }),
    );
  }
}
