// The depth, labels, legend and transforms that go with one still.

import { dirname } from 'node:path';
import { GridcastError } from '../core/errors.ts';
import { scaledSize } from '../core/render/layers.ts';
import type { Scene } from '../core/scene/scene.ts';
import { resolveState } from '../core/scene/view/view.ts';
import { makeFolder, namesFolder } from '../node/files/folder.ts';
import { writeAtomically } from '../node/files/write.ts';
import { refuseClashes } from '../node/outputs/clashes.ts';
import { type DatasetFlags, planLayers } from '../node/sequence/datasets/plan.ts';
import { refuseForeignFile, type Sidecar, sidecars } from '../node/sequence/datasets/sidecars.ts';
import { extensionOf, writeLayer } from '../node/sequence/layers.ts';
import { interruptibly } from './interrupt.ts';
import { say } from './messages.ts';

/** Makes every check, and returns what then writes the files. There is no `picture` where it goes to stdout. */
export function planStillDataset(
  scene: Scene,
  picture: string | undefined,
  flags: DatasetFlags,
): () => Promise<void> {
  scaledSize(scene.camera, flags.scale);
  const state = resolveState(scene);
  const source = { kind: 'turn', start: state, count: 1 } as const;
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
        produce: (write) => writeLayer(scene, state, layer, { role: 'still' }, flags, write),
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
