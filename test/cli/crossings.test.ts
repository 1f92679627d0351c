// Every source of poses, with every output and flag. Videos need ffmpeg, and are in test/outside.

import { rmSync, symlinkSync } from 'node:fs';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { fault } from '../faults.ts';
import { FRAMES, POSE_FILES, POSE_SOURCES } from './pose-sources.ts';
import { expectFailure, isRecord, sandbox } from './sandbox.ts';

const layers = (folder) => `--depth ${folder}/depth --labels ${folder}/ids`;
const dataset = (folder) => `-o ${folder}/rgb ${layers(folder)} --transforms ${folder}/t.json`;

function pixelsOfStream(bytes) {
  const files = bytes.toString('latin1').split(/(?<=IEND\xaeB`\x82)/);
  return files.map((file) => PNG.sync.read(Buffer.from(file, 'latin1')).data);
}

test.each(POSE_SOURCES)('%s', async (source) => {
  const box = sandbox(POSE_FILES);
  function succeed(flags) {
    const result = box.run(`${source} --scale 2 --samples 2 --fps 10 ${flags}`);
    expect(result.status, `${flags}: ${result.stderr}`).toBe(0);
    return result;
  }
  succeed(dataset('whole'));
  const whole = box.digests('whole');
  // A record says how its run was asked for, which is different for a replay.
  const withoutRecords = (digests) => Object.entries(digests).filter(([name]) => !isRecord(name));
  expect(withoutRecords(whole)).toHaveLength(3 * FRAMES + 2);
  const frames = box.list('whole/rgb').map((name) => box.picture(`whole/rgb/${name}`).data);
  expect(new Set(frames.map((pixels) => pixels.toString('latin1'))).size).toBe(FRAMES);

  expect(box.run(`animate room.json --poses whole/t.json ${dataset('replay')}`).stderr).toMatch(/^wrote/);
  expect(withoutRecords(box.digests('replay'))).toEqual(withoutRecords(whole));

  succeed(`${dataset('parts')} --shard 3/3 --jobs 2`);
  succeed(`${dataset('parts')} --range 0-2`);
  expect(succeed(`${dataset('parts')} --resume --clean`).stderr).toContain('wrote 1 frame and kept 5');
  succeed(`${dataset('parts')} --verify`);
  expect(box.digests('parts')).toEqual(whole);

  const streamed = pixelsOfStream(succeed('-o - --shard 2/2').stdout);
  expect(Buffer.concat(streamed).equals(Buffer.concat(frames.slice(3)))).toBe(true);
  const raw = succeed(`-o - --raw --range 1-2 ${layers('raw')}`).stdout;
  expect(raw.equals(Buffer.concat(frames.slice(1, 3)))).toBe(true);
  expect(box.list('raw/depth')).toEqual(['frame_0001.png', 'frame_0002.png']);

  succeed(`-o films/a.gif ${layers('gif')}`);
  const { pages, width } = await sharp(box.read('films/a.gif')).metadata();
  expect([pages, width]).toEqual([FRAMES, 128]);
  for (const layer of ['depth', 'ids'])
    expect(box.digests(`gif/${layer}`)).toEqual(box.digests(`whole/${layer}`));
});

test('an edit to one pose, or to a path that is not followed, costs no other frame', () => {
  const box = sandbox(POSE_FILES);
  const command = 'animate room.json --poses poses.csv -o out --resume';
  box.run(command);
  box.write('poses.csv', POSE_FILES['poses.csv'].replace(',80', ',81'));
  box.write('room.json', { ...POSE_FILES['room.json'], path: undefined });
  expect(box.run(command).stderr).toContain('wrote 1 frame and kept 5');
});

test.skipIf(process.platform === 'win32')('no output replaces the poses file', () => {
  const box = sandbox(POSE_FILES);
  for (const [link, flags] of [
    ['a.gif', '-o a.gif'],
    ['d1.png', '-o out --depth d#.png'],
  ]) {
    symlinkSync('poses.csv', box.path(link));
    expectFailure(
      box.run(`animate room.json --poses poses.csv ${flags}`),
      fault('replaces-input', link, 'poses.csv'),
    );
    rmSync(box.path(link));
  }
  expect(box.list()).toEqual(['poses.csv', 'room.json']);
  expect(box.read('poses.csv').toString()).toBe(POSE_FILES['poses.csv']);
});
