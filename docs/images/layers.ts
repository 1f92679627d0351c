// Draws layers.png beside this file. In a built checkout: npx tsx docs/images/layers.ts

import { fileURLToPath } from 'node:url';
import { loadScene, render, renderClasses, renderDepth, renderNormals } from 'gridcast';
import sharp from 'sharp';

const [WIDTH, HEIGHT, GAP, CAPTION] = [288, 180, 8, 22];
const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

const scene = await loadScene(pathOf('../../scenes/crypt.yaml'), {
  camera: { width: WIDTH, height: HEIGHT },
});
const { data: colors } = render(scene, { camera: { samples: 3 } });
const { data: depths } = renderDepth(scene);
const { data: classes } = renderClasses(scene);
const { data: normals } = renderNormals(scene);

/** Each gives one channel of one pixel. */
const panels: Record<string, (pixel: number, channel: number) => number> = {
  colour: (pixel, channel) => colors[pixel * 4 + channel],
  '--depth': (pixel) => 255 / (1 + depths[pixel] / 4),
  '--classes': (pixel, channel) => 48 + ((classes[pixel] * [67, 151, 109][channel]) % 192),
  '--normals': (pixel, channel) => (normals[pixel * 3 + channel] + 1) * 127.5,
};

const layers = Object.entries(panels).flatMap(([caption, valueAt], index) => {
  const left = GAP + index * (WIDTH + GAP);
  const pixels = Buffer.alloc(WIDTH * HEIGHT * 3).map((_, at) => valueAt(Math.floor(at / 3), at % 3));
  const label = `<svg width="${WIDTH}" height="${CAPTION}"><text y="16" font-family="monospace" font-size="14" fill="#ddd">${caption}</text></svg>`;
  return [
    {
      input: Buffer.from(pixels),
      raw: { width: WIDTH, height: HEIGHT, channels: 3 as const },
      left,
      top: GAP,
    },
    { input: Buffer.from(label), left, top: GAP + HEIGHT },
  ];
});

const size = { width: GAP + Object.keys(panels).length * (WIDTH + GAP), height: GAP + HEIGHT + CAPTION };
await sharp({ create: { ...size, channels: 3, background: '#24242c' } })
  .composite(layers)
  .png({ compressionLevel: 9 })
  .toFile(pathOf('layers.png'));
