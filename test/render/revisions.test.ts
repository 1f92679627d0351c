// Frames count as fresh while their scene's drawing version is the same, so a version must always give the same pixels.

import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drawClasses, drawFlow, drawLabels, drawNormals } from '../../src/datasets/truth/draw.ts';
import { loadScene } from '../../src/loading/load.ts';
import { drawColors, drawDepths } from '../../src/render/draw.ts';
import { drawingVersion } from '../../src/render/revisions.ts';
import { resolveState } from '../../src/scene/view/view.ts';

/** Never change an entry. If a picture is meant to change, add a revision that affects its scene, and an entry for that. */
const KNOWN = {
  '526113ba': {
    'room.yaml': '7118985ea57ac575',
    'maze.yaml': '5a82384449c18454',
    'crypt.yaml': '36ce617b3b9d3107',
    'courtyard.yaml': '5b633319441324c3',
  },
  '8f41c7d2': { 'courtyard.yaml': '5026ecc4733ca692' },
};

const CAMERAS = [
  { lens: 'flat', filter: 'nearest' },
  { lens: 'flat', filter: 'smooth', samples: 2 },
  { lens: 'angular', filter: 'nearest', samples: 3 },
  { lens: 'panorama', filter: 'smooth', fov: 360 },
] as const;

function hashOfPictures(scene) {
  const hash = createHash('sha256');
  for (const shot of [undefined, ...(scene.shots?.keys() ?? [])]) {
    for (const [index, camera] of CAMERAS.entries()) {
      const view = { shot, camera: { ...camera, width: 96, height: 60 }, time: index * 1.7 };
      const state = resolveState(scene, { ...view, pose: { pitch: index * 7 - 10 } });
      const next = { ...state, pose: { ...state.pose, angle: state.pose.angle + 3 }, time: view.time + 0.1 };
      const { flow, mask } = drawFlow(scene, state, next);
      hash.update(flow).update(mask).update(drawColors(scene, state).data);
      for (const draw of [drawDepths, drawLabels, drawClasses, drawNormals]) hash.update(draw(scene, state));
    }
  }
  return hash.digest('hex').slice(0, 16);
}

test.each(Object.keys(KNOWN['526113ba']))(
  'every layer of %s is what its drawing version gives',
  async (name) => {
    const scene = await loadScene(join(import.meta.dirname, '../stored', name));
    expect(hashOfPictures(scene)).toBe(KNOWN[drawingVersion(scene)]?.[name]);
  },
);

test("with an offset of 0, the courtyard's sky is as it was before it turned with the sun", async () => {
  const scene = await loadScene(join(import.meta.dirname, '../stored/courtyard.yaml'));
  expect(hashOfPictures({ ...scene, skyPlacing: { offset: 0 } })).toBe(KNOWN['526113ba']['courtyard.yaml']);
});
