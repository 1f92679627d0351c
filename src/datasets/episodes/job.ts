// The job that writes each episode to its file.

import type { Job } from '../../io/threads/job.ts';
import { type Producer, writeAtomically } from '../../outputs/write.ts';
import { digestData, joinFields } from '../../sequence/fingerprint.ts';
import type { Part } from '../../sequence/frames.ts';
import { flawOf } from '../../sequence/series/flaws.ts';
import { type FrameNames, frameFile } from '../../sequence/series/frame-names.ts';
import { tagOf } from '../../sequence/series/series.ts';
import { episodeWriter } from './arrays.ts';
import { type EpisodeSet, episodeMaker } from './set.ts';
import type { Worlds } from './worlds.ts';

/** What version 0.2.0 put in every episode's fingerprint. */
export const VERSION_0_2_0 = 'c859da3c';

/**
 * Change these whenever the same settings would give other worlds, steps or arrays. The first gives `VERSION_0_2_0`,
 * since the default seed's episodes are still that version's.
 */
const RULES_VERSIONS = { defaultSeed: 0x9a38c986, otherSeeds: 0x00000002 };

export interface EpisodeWork {
  readonly set: EpisodeSet;
  readonly fingerprint: string;
  readonly version: string;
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
  const { view, ceiling } = worlds;
  return digestData([...sceneData(worlds), view.shot, view.pose, ceiling, set]);
}

/** The scene's data and images, whatever the seed. */
export function sceneData({ text, images }: Worlds): unknown[] {
  return [text, images.opened.map(({ decoded }) => decoded), [...(images.standIns ?? [])]];
}

/** It covers how worlds and steps are made, as well as how they are drawn. */
export function setVersion({ worlds, seed }: EpisodeSet): string {
  const rules = seed === 0 ? RULES_VERSIONS.defaultSeed : RULES_VERSIONS.otherSeeds;
  const { drawing } = worlds;
  return ((rules ^ Number.parseInt(drawing, 16)) >>> 0).toString(16).padStart(drawing.length, '0');
}

export function episodeFingerprint({ fingerprint, version }: EpisodeWork, index: number): string {
  return joinFields({ subject: fingerprint, layer: fingerprint, renderer: version, index });
}

/** Each item returns the number of bytes that it wrote, which is 0 if its file was kept. */
export const episodesJob: Job<EpisodeWork, number> = {
  name: 'episodes',
  start(work, checkpoint) {
    const { set, names, part, resume } = work;
    const withEpisode = episodeMaker(set);
    const writeEpisode = episodeWriter(set, checkpoint);
    return (item) => {
      const index = part.first + item;
      const file = frameFile(names, index);
      const fingerprint = episodeFingerprint(work, index);
      if (resume && !flawOf(file, fingerprint, index)) return 0;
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
