// The results of a comparison. They are plain data, since they cross threads and every report is made from them.

import type { Size } from '../base/bitmap.ts';
import type { ListedError } from '../base/errors.ts';
import type { Camera, Player } from '../render/model/scene.ts';
import type { Surface } from '../render/surface.ts';
import type { Diagnosis } from './diagnosis.ts';

/** How two images of the same size differ, beyond what `tolerance` and `shift` allow. */
export interface Difference extends Size {
  readonly pixels: number;
  /** The differing pixels as a share of all pixels, from 0 to 1. */
  readonly share: number;
  /** The largest difference in one channel, in levels of `bitDepth`. */
  readonly largest: number;
  readonly bitDepth: 8 | 16;
  /** The bounding box of the differing pixels. Absent if there are none. */
  readonly bounds?: Size & { readonly x: number; readonly y: number };
  /** The differing pixels in a few groups. Present if a side is a scene or only alpha differs. */
  readonly changes?: readonly PixelGroup[];
}

/** The kinds of edit, in the order that they are listed. */
export const CHANGE_KINDS = [
  'cells',
  'tile',
  'door',
  'texture',
  'thing',
  'sprite',
  'light',
  'setting',
  'player',
  'camera',
  'shot',
  'path',
] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** Some differing pixels: those that one edit explains, or else those on some surfaces. */
export interface PixelGroup {
  /** The kind of edit. Absent if `what` only says where the pixels are. */
  readonly kind?: ChangeKind;
  readonly what: string;
  readonly pixels: number;
}

/** One change between two scenes. */
export interface WorldChange {
  readonly kind: ChangeKind;
  /** As in "light at (3.5, 2.5): color orange → blue". */
  readonly what: string;
  /** Its line in each scene file. Absent if the file does not spell it out, and for a `Scene` that a program loaded. */
  readonly expected?: { readonly file?: string; readonly line: number };
  readonly actual?: { readonly file?: string; readonly line: number };
  /** Its bounding box in cells, if it has a position on the map. */
  readonly area?: Size & { readonly x: number; readonly y: number };
  /** The views that show it. The scene's own view has no `shot`. Absent for a change to a view or to the path. */
  readonly seenIn?: readonly { readonly shot?: string; readonly pixels: number }[];
  /** A view that gridcast found for it, if no shot shows it clearly. */
  readonly view?: { readonly pose: Player; readonly time: number };
  readonly pictures?: Pictures & Pick<Difference, 'bounds'>;
}

/** Two scenes whose contents differ, whether or not their frames do. `pictures` are their maps. */
export interface Edited {
  readonly status: 'edited';
  readonly changes: readonly WorldChange[];
  readonly pictures?: Pictures & {
    /** For each map, the pins of each change. */
    readonly pins?: Readonly<Record<'expected' | 'actual', readonly (readonly Pin[])[]>>;
  };
}

/** A pixel of a map where a change's number is shown. */
export type Pin = readonly [x: number, y: number];

export type Verdict =
  | Edited
  /** `difference` is there when some pixels differ, but no more than are allowed. */
  | ({ readonly status: 'same'; readonly difference?: Difference } & Diagnosis)
  | ({ readonly status: 'changed'; readonly difference: Difference } & Diagnosis)
  /** Only after a fit: the screenshot shows the raycaster to be neither right nor wrong. */
  | ({ readonly status: 'inconclusive'; readonly difference?: Difference } & Diagnosis)
  | { readonly status: 'resized'; readonly expectedSize: Size; readonly actualSize: Size }
  /** Files with no pixels to compare, such as videos and arrays. `offset` is that of the first differing byte. */
  | {
      readonly status: 'unequal';
      readonly offset: number;
      readonly expectedBytes: number;
      readonly actualBytes: number;
      /** For NumPy arrays: how their types, shapes or values differ, or why they could not be read. */
      readonly reason?: string;
    }
  /** There is no expected image: a new file, or a missing golden. */
  | { readonly status: 'added' }
  /** There is no actual image: a deleted file, or an obsolete golden. A renamed scene has its new path. */
  | { readonly status: 'removed'; readonly renamedTo?: string }
  /** `message` is ready to print, and `errors` has the same as data. */
  | { readonly status: 'error'; readonly message: string; readonly errors: readonly ListedError[] };

/** Paths of PNG files, which exist only until the reports have been written. */
interface Pictures {
  readonly expected?: string;
  readonly actual?: string;
  readonly diff?: string;
  /** Equal for views of one scene from one camera. Absent for image files. */
  readonly camera?: string;
}

export type Outcome = Verdict & {
  /** The pair's path within its folder, or the golden's name. */
  readonly name: string;
  /** The shot's name, when two scenes are compared in every shot. */
  readonly shot?: string;
  /** The file of a golden's scene, if it is known. */
  readonly scene?: string;
  /** The golden that was compared, if it still has the name that it had before its scene or shot was renamed. */
  readonly renamedFrom?: string;
  /** For a failing view: another golden that it is more like than its own, and how the two compare. */
  readonly resembles?: Verdict & { readonly name: string };
  /** Only for failures, and only when a report shows them. */
  readonly pictures?: Pictures;
};

/** Of the `total` parts that a walking player could see, `covered` appear in at least one golden. */
export interface Share {
  readonly covered: number;
  readonly total: number;
}

/** A shot in the form that a scene file uses. */
export interface ProposedShot {
  readonly player?: Partial<Player>;
  readonly camera?: Partial<Camera>;
  readonly time?: number;
}

export interface SceneCoverage extends Share, Readonly<Record<'surfaces' | 'sprites' | 'doors', Share>> {
  /** The scene's file. */
  readonly scene: string;
  readonly unseen: readonly Surface[];
  /** The shots to add, by name. */
  readonly shots: Readonly<Record<string, ProposedShot>>;
  /** Whether the scene has shots already. */
  readonly hasShots: boolean;
  /** Whether the level's format has no place for shots. */
  readonly needsImport?: boolean;
  /** A PNG file with the unseen parts marked, only when a report shows it. */
  readonly map?: string;
}

export interface Coverage extends Share {
  /** The percentage that was asked for. */
  readonly minimum?: number;
  readonly passed: boolean;
  readonly scenes: readonly SceneCoverage[];
}

export interface Run {
  readonly command: 'diff' | 'test';
  /** The two sides of the comparison, as the user named them. */
  readonly expected: string;
  readonly actual: string;
  /** The pairs of scenes whose worlds differ. Absent where there is none. */
  readonly worlds?: readonly (Outcome & Edited)[];
  readonly outcomes: readonly Outcome[];
  /** Messages that do not fail the run. Absent if there are none. */
  readonly warnings?: readonly string[];
  /** What `update` wrote and removed, in words. Present only after an update. */
  readonly updates?: readonly string[];
  /** The shell command that accepts the changes, where there is one. */
  readonly accept?: string;
  /** Present only if `test` was asked to measure it. */
  readonly coverage?: Coverage;
}

export type Findings = Pick<Run, 'worlds' | 'outcomes' | 'warnings'>;
