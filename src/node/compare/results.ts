// What comparing pictures finds out. Plain data: it crosses threads, and every report is made from it.

import type { Diagnosis } from '../../core/fit/report.ts';
import type { Size } from '../../core/image/bitmap.ts';
import type { ProposedShot } from '../../core/inspect/coverage.ts';
import type { Surface } from '../../core/render/surface.ts';
import type { Kind } from '../../core/review/change.ts';
import type { Player } from '../../core/scene/scene.ts';
import type { Guard } from '../outputs/executor.ts';
import type { Output } from '../outputs/plan.ts';
import type { Gallery } from './gallery.ts';

/** How two pictures of one size differ, beyond what `tolerance` and `shift` excuse. */
export interface Difference extends Size {
  readonly pixels: number;
  /** Of all pixels, from 0 to 1. */
  readonly share: number;
  /** The largest difference in one channel, in levels of `bitDepth`. */
  readonly largest: number;
  readonly bitDepth: 8 | 16;
  /** Around the differing pixels. Absent where there are none. */
  readonly bounds?: Size & { readonly x: number; readonly y: number };
  /** Where a side is a scene, or alpha differs: what the differing pixels show, largest first, and never more than a few lines. */
  readonly changes?: readonly { readonly what: string; readonly pixels: number }[];
}

/** One change between two scenes. */
export interface WorldChange {
  readonly kind: Kind;
  /** As in "light at (3.5, 2.5): color orange → blue". */
  readonly what: string;
  /** Where it is written in each scene. Absent where it is not, and for a scene that a program loaded. */
  readonly expected?: { readonly file?: string; readonly line: number };
  readonly actual?: { readonly file?: string; readonly line: number };
  /** The cells around it, where it has a place. */
  readonly area?: Size & { readonly x: number; readonly y: number };
  /** The views that show it. The scene's own has no `shot`. Absent for a change to a view or the path. */
  readonly seenIn?: readonly { readonly shot?: string; readonly pixels: number }[];
  /** A view that shows it, where no shot does, or hardly. */
  readonly view?: { readonly pose: Player; readonly time?: number };
  readonly pictures?: Pictures & Pick<Difference, 'bounds'>;
}

/** Two scenes whose worlds differ, whether or not their pictures do. The pictures are their maps. */
export interface Edited {
  readonly status: 'edited';
  readonly changes: readonly WorldChange[];
  readonly pictures?: Pictures;
}

export type Verdict =
  | Edited
  /** `difference` is there when some pixels differ, but no more than are allowed. */
  | ({ readonly status: 'same'; readonly difference?: Difference } & Diagnosis)
  | ({ readonly status: 'changed'; readonly difference: Difference } & Diagnosis)
  | { readonly status: 'resized'; readonly expectedSize: Size; readonly actualSize: Size }
  /** Files that gridcast has no pixels for, such as films and arrays, and whose bytes differ. `offset` is that of the first. */
  | {
      readonly status: 'unequal';
      readonly offset: number;
      readonly expectedBytes: number;
      readonly actualBytes: number;
    }
  /** There is no expected picture: a new file, or a missing golden. */
  | { readonly status: 'added' }
  /** There is no actual picture: a deleted file, or an obsolete golden. */
  | { readonly status: 'removed' }
  | { readonly status: 'error'; readonly message: string };

/** PNG files on disk, there for as long as the reports take to write. */
interface Pictures {
  readonly expected?: string;
  readonly actual?: string;
  readonly diff?: string;
}

export type Outcome = Verdict & {
  /** The pair's path within its folder, or the golden's name. */
  readonly name: string;
  /** Where two scenes are compared in every shot: which one. */
  readonly shot?: string;
  /** Only for failures, and only when a report shows them. */
  readonly pictures?: Pictures;
};

/** Of the `total` parts that a walker could see, how many are in some golden. */
export interface Share {
  readonly covered: number;
  readonly total: number;
}

export interface SceneCoverage extends Share, Readonly<Record<'surfaces' | 'sprites' | 'doors', Share>> {
  /** The scene's file. */
  readonly scene: string;
  readonly unseen: readonly Surface[];
  /** By name: the shots to add. `start` is among them where the scene has none yet, and keeps its own view. */
  readonly shots: Readonly<Record<string, ProposedShot>>;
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
  /** What was held against what, as the user named them. */
  readonly expected: string;
  readonly actual: string;
  /** The pairs of scenes whose worlds differ. Absent where there is none. */
  readonly worlds?: readonly (Outcome & Edited)[];
  readonly outcomes: readonly Outcome[];
  /** What the user should know though it fails nothing, each a whole message. Absent where there is none. */
  readonly warnings?: readonly string[];
  /** The shell command that accepts the changes, where there is one. */
  readonly accept?: string;
  /** Only where `test` was asked for it. */
  readonly coverage?: Coverage;
}

export type Findings = Pick<Run, 'worlds' | 'outcomes' | 'warnings'>;

/** What a command lends to a run. */
export interface RunContext {
  /** The reports that will be written afterwards, for the run to check with its own plan. */
  readonly reports?: readonly Output[];
  /** Where there is one, failures get their `pictures`. */
  readonly gallery?: Gallery;
  readonly guard?: Guard;
  /** Takes messages that are no result. */
  readonly say?: (message: string) => void;
}
