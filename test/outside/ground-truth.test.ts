// numpy, OpenCV and pycocotools read what gridcast writes. python-vision is a Python that has them.

import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { sandbox } from '../cli/sandbox.ts';
import { YARD } from '../datasets/yard.ts';

const PRELUDE = `
import json, cv2, numpy as np
grey = lambda file: cv2.imread(file, cv2.IMREAD_UNCHANGED)
`;

/** Runs the commands and then the script, which prints its result last, as JSON. */
function resultOf(commands, script, lens = 'flat') {
  const box = sandbox({ 'yard.json': { ...YARD, camera: { lens, ...YARD.camera } } });
  for (const command of commands) expect(box.run(command).status, command).toBe(0);
  const { status, stdout, stderr } = spawnSync('python-vision', ['-c', PRELUDE + script], {
    cwd: box.path('.'),
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout.trim().split('\n').at(-1));
}

test.each([
  ['flat', 2],
  ['angular', 1],
  ['panorama', 1],
])('OpenCV warps a frame onto the one before by its flow, with the %s lens at scale %i', (lens, scale) => {
  const film = `animate yard.json --frames 3 --size 640x400 --filter smooth --scale ${scale} -o rgb --classes classes`;
  const errors = resultOf(
    [`${film} --flow flow`, `${film} --flow f#.npy --resume`],
    `
flow = cv2.readOpticalFlow('flow/frame_0000.flo')
assert flow.dtype == np.load('f0.npy').dtype and np.array_equal(flow, np.load('f0.npy'))
mask = grey('flow/frame_0000_mask.png')
first, second = (cv2.imread(f'rgb/frame_000{i}.png') for i in (0, 1))
classes, after = (grey(f'classes/frame_000{i}.png') for i in (0, 1))
y, x = np.indices(mask.shape, np.float32)
warp = lambda image, how, off=0: cv2.remap(image, x + flow[..., 0] + off, y + flow[..., 1] + off, how)
same = warp(after, cv2.INTER_NEAREST) == classes
assert same[mask == 0].mean() > 0.99 and same[mask == 1].mean() < 0.5
error = lambda where, off: cv2.absdiff(warp(second, cv2.INTER_LINEAR, off), first)[where].mean()
shown = [(each['name'], (classes == each['class']) & (mask == 0)) for each in json.load(open('classes/legend.json'))['classes']]
print(json.dumps({name: [error(where, off) for off in (0, -1, 1)] for name, where in shown if where.sum() > 500}))`,
    lens,
  );
  expect(Object.keys(errors)).toEqual(
    expect.arrayContaining(['panel door', 'sprite urn', 'sprite urn (2)', 'sky day', 'floor stone']),
  );
  for (const [name, [error, ...offByOne]] of Object.entries(errors)) {
    // Levels of 255, lost in resampling. Enlarged pixels have harder edges.
    expect(error, name).toBeLessThan(4 * scale);
    expect(error, name).toBeLessThan(Math.min(...offByOne));
  }
});

test('the normals are those of the depths, and the right view is where the disparity says', () => {
  const { normals, stereo } = resultOf(
    [
      'render yard.json --size 640x400 --pose 1.5,3.1,12 --time 0.1 -o c.png --depth d.npy --normals n.npy --stereo 0.2 --transforms t.json',
    ],
    `
top = json.load(open('t.json'))
depth, normals = np.load('d.npy').astype(float), np.load('n.npy')
assert normals.shape == (400, 640, 3) and normals.dtype == np.float32
v, u = np.indices(depth.shape) + 0.5
points = np.stack([(u - top['cx']) / top['fl_x'], (top['cy'] - v) / top['fl_y'], -np.ones_like(u)], -1) * depth[..., None]
hit = depth > 0
found = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))[hit]
ours = (normals @ np.array(top['frames'][0]['transform_matrix'])[:3, :3])[hit]
there = np.floor(u[hit] - top['fl_x'] * 0.2 / depth[hit]).astype(int)
ratio = (np.load('d_right.npy')[v[hit].astype(int), there] / depth[hit])[there >= 0]
print(json.dumps({'normals': ((found * ours).sum(-1) > 0.999 * np.linalg.norm(found, axis=-1)).mean(), 'stereo': (abs(ratio - 1) < 0.01).mean()}))`,
  );
  // The rest lie on an edge, or are hidden from the right eye.
  expect(normals).toBeGreaterThan(0.95);
  expect(stereo).toBeGreaterThan(0.95);
});

test.each(['--size 333x201', '--scale 3', '--size 64x8'])(
  "pycocotools finds the labels' and classes' pixels in the masks, with %s",
  (flags) => {
    const { objects, precision } = resultOf(
      [
        `animate yard.json --frames 6 ${flags} -o set/rgb --labels ids --classes classes --coco set/coco.json`,
      ],
      `
from pycocotools import coco, cocoeval, mask as rle
truth = coco.COCO('set/coco.json')
legend = json.load(open('ids/legend.json'))['labels']
assert len(truth.anns) == len(truth.dataset['annotations'])
for image in truth.imgs.values():
    assert cv2.imread('set/' + image['file_name']).shape[:2] == (image['height'], image['width'])
    labels, classes = (grey(f"{folder}/frame_000{image['id']}.png") for folder in ('ids', 'classes'))
    covered = np.zeros(labels.shape, int)
    for found in truth.imgToAnns[image['id']]:
        mask = truth.annToMask(found)
        covered += mask
        assert rle.encode(mask)['counts'].decode() == found['segmentation']['counts']
        assert list(rle.toBbox(found['segmentation'])) == found['bbox'] and mask.sum() == found['area']
        assert (classes[mask == 1] == found['category_id']).all() and 0 < found['visible_share'] <= 1
        assert all(legend[label].get('sprite') == found.get('sprite') for label in np.unique(labels[mask == 1]))
    assert (covered == np.isin(labels, [each['label'] for each in legend if each['kind'] in ('sprite', 'panel')])).all()
scores = cocoeval.COCOeval(truth, truth.loadRes([{**found, 'score': 1} for found in truth.anns.values()]), 'segm')
scores.evaluate(); scores.accumulate(); scores.summarize()
print(json.dumps({'objects': len({found['object_id'] for found in truth.anns.values()}), 'precision': scores.stats[0]}))`,
    );
    expect([objects, precision]).toEqual([4, expect.closeTo(1, 9)]);
  },
);
