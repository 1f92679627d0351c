// Draws the example scenes that the manual shows beside their text. In a built checkout: npx tsx docs/images/examples.ts

import { readFileSync, writeFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { createScene, encodePng, render, type SceneInput } from '../../src/api/index.ts';

const EXAMPLES = [
  { page: '../README.md', image: 'yard.png', camera: {} },
  { page: 'scenes.md', image: 'room.png', camera: { width: 480, height: 300, samples: 2 } },
  { page: 'textures.md', image: 'placing.png', camera: { samples: 2 } },
];

for (const { page, image, camera } of EXAMPLES) {
  const text = readFileSync(new URL(`../${page}`, import.meta.url), 'utf8');
  // The scene is the last YAML block before the image.
  const [yaml] = text
    .slice(0, text.indexOf(`images/${image})`))
    .split('```yaml')
    .slice(-1)[0]
    .split('```');
  const scene = await createScene(load(yaml) as SceneInput);
  const frame = render(scene, { camera });
  writeFileSync(new URL(image, import.meta.url), encodePng(frame));
}
