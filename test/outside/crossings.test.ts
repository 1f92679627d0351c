import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { POSE_FILES, POSE_SOURCES } from '../cli/pose-sources.ts';
import { sandbox } from '../cli/sandbox.ts';

const COUNT_FRAMES = '-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0'.split(' ');

test.each(POSE_SOURCES)('%s, in part, as a video with depths', (source) => {
  const box = sandbox(POSE_FILES);
  for (const kind of ['mp4', 'webm']) {
    const { status, stderr } = box.run(`${source} -o a.${kind} --depth ${kind} --range 1-4`);
    expect(status, stderr).toBe(0);
    expect(Number.parseInt(execFileSync('ffprobe', [...COUNT_FRAMES, box.path(`a.${kind}`)]), 10)).toBe(4);
    expect(box.list(kind)).toEqual([1, 2, 3, 4].map((index) => `frame_000${index}.png`));
  }
});
