// The job that writes each episode to its file.

import { type Producer, writeAtomically } from '../outputs/write.ts';
import { digestData, joinFields } from '../sequence/fingerprint.ts';
import type { Part } from '../sequence/frames.ts';
import { type FrameNames, frameFile } from '../sequence/series/frame-names.ts';
import { flawOf, tagOf } from '../sequence/series/series.ts';
import type { Job } from '../threads/job.ts';
import { episodeWriter } from './arrays.ts';
import { type EpisodeSet, episodeMaker } from './set.ts';

/** Changes whenever the same settings would give other worlds or steps. */
const EPISODES_VERSION = 'c859da3c';

export interface EpisodeWork {
  readonly set: EpisodeSet;
  readonly fingerprint: string;
  readonly names: FrameNames;
  readonly part: Part;
  /** Whether to keep the files that are right already. */
  readonly resume?: boolean;
}

/**
 * Hashes everything that a set's episodes depend on, so that a file can be checked without building its world. The
 * number of episodes is not included.
 */
export function setFingerprint({ worlds, ...set }: EpisodeSet): string {
  const { text, images, view, ceiling } = worlds;
  const bitmaps = images.opened.map(({ decoded }) => decoded);
  return digestData([text, bitmaps, [...(images.standIns ?? [])], view.shot, view.pose, ceiling, set]);
}

export function episodeFingerprint(ofSet: string, index: number): string {
  return joinFields({ subject: ofSet, layer: ofSet, renderer: EPISODES_VERSION, index });
}

/** Each item returns the number of bytes that it wrote, which is 0 if its file was kept. */
export const episodesJob: Job<EpisodeWork, number> = {
  name: 'episodes',
  start({ set, fingerprint: ofSet, names, part, resume }, checkpoint) {
    const withEpisode = episodeMaker(set);
    const writeEpisode = episodeWriter(set, checkpoint);
    return (item) => {
      const index = part.first + item;
      const file = frameFile(names, index);
      const fingerprint = episodeFingerprint(ofSet, index);
      if (resume && !flawOf(file, fingerprint)) return 0;
      return withEpisode(index, (episode) => {
        let size = 0;
        const produce: Producer = (write) => {
          size = writeEpisode(episode, { role: 'episode', fingerprint }, write);
        };
        writeAtomically(file, produce, tagOf(names) + index);
        return size;
      });
    };
  },
};
