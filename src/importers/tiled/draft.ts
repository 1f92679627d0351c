// Helps to build the scene, and remembers where in Tiled's files each value came from, for error messages.

import { type Entries, hasKeys } from '../../base/entries.ts';
import type { Place } from '../../base/errors.ts';
import { pathFrom } from '../../io/identity.ts';
import type { ImportOptions } from '../../options/importing.ts';
import type { Path, SceneSource, Spot } from '../../scene/source.ts';
import type { Properties } from '../layered/properties.ts';
import type { SourceFile, SourceNode } from '../layered/source-node.ts';
import { ImportLog } from '../log.ts';

export class Draft extends ImportLog {
  private readonly origins = new Map<string, SourceNode>();
  private readonly nodePaths = new Map<SourceNode, Path>();

  constructor(
    private readonly folder: string,
    options: ImportOptions,
  ) {
    super(options);
  }

  /** A file's path relative to the scene. */
  pathTo(file: string): string {
    return pathFrom(this.folder, file);
  }

  /** Errors at or under `path` are shown at `node`. */
  setOrigin(path: Path, node: SourceNode): void {
    this.origins.set(path.join('\n'), node);
  }

  /** A path that is in no scene, and that the locator finds at `node`. */
  pathOf(node: SourceNode): Path {
    const path = this.nodePaths.get(node) ?? ['nodes', this.nodePaths.size];
    this.nodePaths.set(node, path);
    this.setOrigin(path, node);
    return path;
  }

  /** Copies into `target`, which is at `path` in the scene, the properties that start with one of `keys`. */
  apply(target: Entries, path: Path, properties: Properties, keys: readonly string[]): Entries {
    for (const [name, node] of properties) {
      const steps = name.split('.');
      const isOff = properties.get(steps[0])?.value === false && steps[0] !== 'glow';
      if (!keys.includes(steps[0]) || isOff || steps.includes('__proto__')) continue;
      const key = steps[steps.length - 1];
      let holder = target;
      for (const step of steps.slice(0, -1)) {
        const inner = { ...(hasKeys(holder[step]) && holder[step]) };
        holder[step] = inner;
        holder = inner;
      }
      const isSwitch = node.value === true && !['glow', 'door'].includes(key);
      const isPath = key === 'file' && typeof node.value === 'string';
      if (!isSwitch) holder[key] = isPath ? this.pathTo(node.file()) : node.value;
      else if (key === 'light') holder[key] ??= {};
      this.setOrigin([...path, ...steps], node);
    }
    return target;
  }

  /** A value with no origin is shown in `fallback`: at its own place in a scene file, or at the top of a Tiled map. */
  locator(fallback: SourceFile, isScene: boolean): SceneSource['locate'] {
    return (spots) => {
      const batches = new Map<SourceFile, { index: number; spot: Spot }[]>();
      for (const [index, spot] of spots.entries()) {
        const origin = this.originOf(spot.path);
        const document = origin?.document ?? fallback;
        const batch = batches.get(document) ?? [];
        batch.push({ index, spot: !origin && isScene ? spot : { path: origin?.path ?? [] } });
        batches.set(document, batch);
      }
      const places: (Place | undefined)[] = [];
      for (const [{ file, locate }, batch] of batches) {
        for (const [at, place] of (locate?.(batch.map(({ spot }) => spot)) ?? []).entries()) {
          places[batch[at].index] = place && { file, ...place };
        }
      }
      return places;
    };
  }

  private originOf(path: Path): SourceNode | undefined {
    if (path.length === 0) return undefined;
    return this.origins.get(path.join('\n')) ?? this.originOf(path.slice(0, -1));
  }
}
