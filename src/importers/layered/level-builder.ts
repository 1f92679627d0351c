// Accumulates the layers' cells, sprites and lights, and what had to be left out.

import type { Rectangle } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import type { ImportLog } from '../log.ts';
import type { CellGrid, CellSurface, Piece } from './cells.ts';
import { cutToCells } from './footprint.ts';
import {
  type Editor,
  isVisible,
  type Layer,
  layerName,
  type PlacedTile,
  type Placer,
  type Tiles,
} from './model.ts';
import type { Properties } from './properties.ts';
import type { SourceNode } from './source-node.ts';
import type { StartMarker } from './start.ts';

/** A sprite, a light or both. An entity without a tile is a sprite that needs a stand-in. */
export interface Thing {
  readonly box: Rectangle;
  readonly placed?: PlacedTile;
  readonly properties: Properties;
  readonly node: SourceNode;
  readonly layer: Layer;
}

/** A layer's extent is read first. Its content is read only once the whole map is known to fit. */
export interface LayerPlan {
  readonly areas: readonly (Rectangle & { readonly node: SourceNode })[];
  /** What it has for a role: tiles, or only shapes and values, or nothing. */
  holds(role: LayerRole): 'tiles' | 'shapes' | undefined;
  /** Only a tile layer that is in use has this. */
  readonly tiles?: Tiles;
  /** Whether its objects have roles of their own. */
  readonly hasEntities?: boolean;
  markers(): StartMarker[];
  /**
   * Adds the layer to the level. `isReplaced` says whether visible layers take its place in a role. Returns a note on
   * how it was read, or undefined if a warning says that.
   */
  lay(builder: LevelBuilder, isReplaced: (role: LayerRole) => boolean): string | undefined;
}

export interface StackOptions {
  /** Whether there is a texture for a surface that has no tile. */
  readonly hasDefault: (surface: CellSurface) => boolean;
  /** Where floor and walls share a layer: the names of the tiles that are walls. */
  readonly wallTiles?: ReadonlySet<string>;
}

/** What is known of the whole map before any layer is added. */
interface MapFacts extends StackOptions {
  readonly editor: Editor;
  /** Whether some layer has tiles for this surface. */
  readonly isPainted: (surface: CellSurface) => boolean;
  /** Whether values say where the walls are, so that tiles only texture them. */
  readonly hasWallValues: boolean;
}

const MOST_NAMED = 5;

export class LevelBuilder {
  readonly things: Thing[] = [];
  /** Tests of what is left out that must wait until all layers are added. */
  readonly lastChecks: (() => void)[] = [];
  /** By layer and then by reason: the objects, or none for the whole layer. */
  private readonly omissions = new Map<Layer, Map<string, string[]>>();
  /** How many cells tiles have covered besides their own. */
  private extraCells = 0;
  private readonly misplaced = new Set<string>();
  private readonly mentioned = new Set<string>();

  constructor(
    readonly cells: CellGrid,
    readonly start: StartMarker | undefined,
    readonly log: ImportLog,
    readonly facts: MapFacts,
  ) {}

  /** Lays a tile that is drawn in `box`, which is measured from the cell that the result is given. */
  tilePlacer(piece: Piece & { readonly placed: PlacedTile }, box: Rectangle): Placer {
    const { cells } = this;
    const tooLarge = (): GridcastError =>
      piece.node.error(
        'over-limit',
        `the tiles of layer ${piece.layer?.title} cover too many cells`,
        "Use smaller tiles, or make the map's cells as large as they are.",
      );
    if ((box.width + 1) * (box.height + 1) > LIMITS.tiles) throw tooLarge();
    const shares = cutToCells(piece.placed, box).map(({ x, y, placed, isOverhang }) => ({
      x,
      y,
      piece: { ...piece, placed, isOverhang },
    }));
    return (x, y) => {
      this.extraCells += shares.length - 1;
      if (this.extraCells > LIMITS.tiledCells) throw tooLarge();
      for (const share of shares) cells.lay(share.piece, x + share.x, y + share.y);
    };
  }

  /** Reports a layer that cannot be drawn where the editor shows it. */
  checkPlace(layer: Layer): void {
    const { effect, offGrid, title, node } = layer;
    const ignoreIt = this.facts.editor.ignoreIt(layerName(layer));
    if (effect) {
      const cause = `layer ${title} has ${effect.name}, which gridcast does not draw`;
      this.misplace(effect.node, cause, `Set it to ${effect.normal}, ${ignoreIt}.`);
    }
    if (!offGrid) return;
    const cause = `layer ${title} has an offset of ${offGrid.join(', ')} pixels, which takes it off the grid`;
    this.misplace(node, cause, `Offset it by whole cells, ${ignoreIt}.`);
  }

  /** An error, if the user chose what is drawn. Where every layer is, it is drawn as near as can be, and named. */
  misplace(node: SourceNode, cause: string, remedy: string): void {
    if (!this.facts.editor.drawsEveryLayer) throw node.error('unsupported-level', cause, remedy);
    if (this.misplaced.size < MOST_NAMED) this.misplaced.add(asWarning(cause, remedy));
  }

  /** True once for each name, so that a hundred entities of one type get one warning. */
  isFirstMention(name: string): boolean {
    return !this.mentioned.has(name) && Boolean(this.mentioned.add(name));
  }

  addThing(thing: Thing): void {
    if (this.things.push(thing) <= LIMITS.sprites) return;
    throw thing.node.error('over-limit', `the map has more than ${LIMITS.sprites} sprites`, 'Place fewer.');
  }

  /** `reason` ends with the remedy. Without a `label`, it is the whole layer that is left out. */
  leaveOut(layer: Layer, reason: string, label?: string): void {
    if (!isVisible(layer)) return;
    const reasons = this.omissions.get(layer) ?? new Map<string, string[]>();
    const labels = reasons.get(reason) ?? [];
    if (label) labels.push(label);
    this.omissions.set(layer, reasons.set(reason, labels));
  }

  /** For a tile that may be only an editor's marker: an error in drawing it becomes a warning. */
  drawIfAble(layer: Layer, label: string | undefined, draw: () => void): void {
    try {
      draw();
    } catch (error) {
      if (!(error instanceof GridcastError) || this.things.length > LIMITS.sprites) throw error;
      const [{ cause, remedy }] = error.faults;
      this.leaveOut(layer, asWarning(cause, remedy), label);
    }
  }

  /** One warning per layer and reason. Call it after all layers are added. */
  leftOut(): string[] {
    for (const check of this.lastChecks.splice(0)) check();
    const omitted = [...this.omissions].flatMap(([{ title }, reasons]) =>
      [...reasons].map(([reason, labels]) => {
        const named = [...new Set(labels)].slice(0, MOST_NAMED);
        const more = labels.length > named.length ? ` and ${labels.length - named.length} more` : '';
        const objects = labels.length > 0 ? `${named.join(', ')}${more} of ` : '';
        return `${objects}layer ${title} ${labels.length > 1 ? 'are' : 'is'} left out, since ${reason}`;
      }),
    );
    return [...omitted, ...this.misplaced];
  }
}

function asWarning(cause: string, remedy: string): string {
  return `${cause}; ${remedy[0].toLowerCase()}${remedy.slice(1, -1)}`;
}
