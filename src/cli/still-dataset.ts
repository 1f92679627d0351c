// The depth, labels, legend and transforms that go with one still.

import { dirname } from 'node:path';
import { GridcastError } from '../errors.ts';
import { makeFolder, namesFolder } from '../files/folder.ts';
import { writeAtomically } from '../files/write.ts';
import { refuseClashes } from '../outputs/clashes.ts';
import { scaledSize } from '../render/layers.ts';
import type { Scene } from '../scene/scene.ts';
import { resolveView } from '../scene/view/view.ts';
import { type DatasetFlags, planLayers } from '../sequence/datasets/plan.ts';
import { refuseForeignFile, type Sidecar, sidecars } from '../sequence/datasets/sidecars.ts';
import { extensionOf, writeLayer } from '../sequence/layers.ts';
import { interruptibly } from './interrupt.ts';
import { say } from './messages.ts';

/** Makes every check, and returns what then writes the files. There is no `picture` where it goes to stdout. */
export function planStillDataset(
  scene: Scene,
  picture: string | undefined,
  flags: DatasetFlags,
): () => Promise<void> {
  scaledSize(scene.camera, flags.scale);
  const view = resolveView(scene);
  const source = { kind: 'turn', start: view, count: 1 } as const;
  const layers = planLayers(scene, source, { first: 0, count: 1 }, flags).map(
    ({ layer, output }): Omit<Sidecar, 'role'> => {
      const extension = extensionOf(layer);
      if (namesFolder(output, extension)) {
        throw new GridcastError({
          file: output,
          cause: `for a still, --${layer.kind} takes a file, not a folder`,
          remedy: `Name a file, such as ${layer.kind}${extension}.`,
        });
      }
      return {
        file: output,
        produce: (write) => writeLayer(scene, view, layer, { role: 'still' }, flags, write),
      };
    },
  );
  const described = sidecars(scene, source, flags, (kind) => (kind === 'color' ? picture : flags[kind]));
  described.forEach(refuseForeignFile);
  const outputs = [...layers, ...described];
  const files = outputs.map(({ file }) => file);
  const all = picture === undefined ? files : [picture, ...files];
  refuseClashes(
    all.map((file) => ({ file, namedBy: 'user' })),
    scene.inputs,
  );
  for (const file of files) makeFolder(dirname(file));

  return () =>
    interruptibly(async () => {
      for (const { file, produce } of outputs) {
        writeAtomically(file, produce);
        say(`wrote ${file}`);
      }
    });
}
